//! Why an edit was refused, and what an accepted one warns of.

use std::fmt;

use bpmn_model::{Element, Model, closest};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct EditError {
    pub code: ErrorCode,
    pub message: String,
    /// What to do instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The id of the element concerned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    /// The index of the op in its batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub op: Option<usize>,
}

macro_rules! codes {
    ($name:ident { $($(#[$doc:meta])* $variant:ident $text:literal,)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

codes!(ErrorCode {
    /// The request itself is wrong.
    Usage "E_USAGE",
    NotFound "E_NOT_FOUND",
    /// The text is not well-formed XML, or not BPMN.
    Syntax "E_SYNTAX",
    /// The result has errors that the file did not have.
    Validation "E_VALIDATION",
    /// The result has a new warning, and none was allowed.
    Strict "E_STRICT",
    FileExists "E_FILE_EXISTS",
    UnknownAlias "E_UNKNOWN_ALIAS",
    DuplicateAlias "E_DUPLICATE_ALIAS",
    DuplicateId "E_DUPLICATE_ID",
    /// The op does not apply to that kind of element.
    WrongKind "E_WRONG_KIND",
    HasSuccessor "E_HAS_SUCCESSOR",
    HasPredecessor "E_HAS_PREDECESSOR",
    NoFlow "E_NO_FLOW",
    AmbiguousFlow "E_AMBIGUOUS_FLOW",
    AmbiguousScope "E_AMBIGUOUS_SCOPE",
    InvalidHost "E_INVALID_HOST",
    InvalidPlacement "E_INVALID_PLACEMENT",
    CrossScope "E_CROSS_SCOPE",
    InvalidSource "E_INVALID_SOURCE",
    InvalidTarget "E_INVALID_TARGET",
    AmbiguousBridge "E_AMBIGUOUS_BRIDGE",
    AmbiguousBranch "E_AMBIGUOUS_BRANCH",
    InvalidBridge "E_INVALID_BRIDGE",
    /// The nodes to wrap have more than one way in or out.
    NotARun "E_NOT_A_RUN",
    WouldDropContent "E_WOULD_DROP_CONTENT",
    UnknownKey "E_UNKNOWN_KEY",
    WrongHost "E_WRONG_HOST",
    UnknownNamespace "E_UNKNOWN_NAMESPACE",
    DuplicateExtension "E_DUPLICATE_EXTENSION",
    LeavesContainer "E_LEAVES_CONTAINER",
    NoRoom "E_NO_ROOM",
    NoMatch "E_NO_MATCH",
    NoShape "E_NO_SHAPE",
    NoLabel "E_NO_LABEL",
    DifferentDiagram "E_DIFFERENT_DIAGRAM",
});

codes!(WarningCode {
    LaneInherited "W_LANE_INHERITED",
    ImplicitSplit "W_IMPLICIT_SPLIT",
    ImplicitJoin "W_IMPLICIT_JOIN",
    DuplicateFlow "W_DUPLICATE_FLOW",
    EventGatewayTarget "W_EVENT_GATEWAY_TARGET",
    PropertyDropped "W_PROPERTY_DROPPED",
    PropertyInapplicable "W_PROPERTY_INAPPLICABLE",
    IdSuffixed "W_ID_SUFFIXED",
    FlowIdStale "W_FLOW_ID_STALE",
    IdPrefixStale "W_ID_PREFIX_STALE",
    ConfigIgnored "W_CONFIG_IGNORED",
    /// The drawing could not be kept, and was made anew.
    LayoutFallback "W_LAYOUT_FALLBACK",
});

impl EditError {
    /// Refuses a model of which only a part was read, and names the limit that it is past.
    pub fn unless_within_limits(model: &bpmn_model::Model) -> Result<(), Self> {
        model.document().exceeded_limit().map_or(Ok(()), |limit| Err(Self::new(ErrorCode::Syntax, limit.to_string())))
    }

    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None, element: None, op: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Usage, message)
    }

    /// `model` has no element with this id. The hint names the one that was probably meant.
    pub fn not_found(model: &Model, id: &str) -> Self {
        let known = model.elements().filter(|element| element.is(bpmn_model::Kind::BaseElement));
        let by_name = || known.clone().find(|element| element.name().is_some_and(|name| name.eq_ignore_ascii_case(id)));
        let (ids, lower) = (known.clone().filter_map(Element::id), id.to_lowercase());
        let by_part = || ids.clone().find(|known| known.to_lowercase().contains(&lower));
        let body = |id: &str| id.split_once('_').map(|(_, body)| body.to_lowercase());
        let by_body = || body(id).and_then(|wanted| ids.clone().find(|known| body(known).as_ref() == Some(&wanted)));
        let near = closest(id, ids.clone()).or_else(|| by_name()?.id()).or_else(by_part).or_else(by_body);
        let hint = near.map_or("`bpmn-lsp find` searches ids and names".into(), |id| format!("Did you mean `{id}`?"));
        let error = Self::new(ErrorCode::NotFound, format!("No element has the id `{id}`"));
        Self { element: Some(id.to_owned()), ..error }.with_hint(hint)
    }

    /// `element` is not what the request needs. `why` follows its kind and name, as in "is not a pool".
    pub fn wrong_kind<'m>(element: impl Into<Element<'m>>, why: &str) -> Self {
        let element = element.into();
        Self::new(ErrorCode::WrongKind, format!("{} {why}", element.title())).about(element)
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn about<'m>(self, element: impl Into<Element<'m>>) -> Self {
        Self { element: element.into().id().map(str::to_owned), ..self }
    }

    pub(crate) fn in_op(self, index: usize) -> Self {
        Self { op: Some(index), ..self }
    }
}

/// Something that an op did which its author may not have meant.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    pub code: WarningCode,
    pub message: String,
    /// The id of the element concerned.
    pub element: Option<String>,
    /// The index of the op in its batch.
    pub op: Option<usize>,
}

impl Warning {
    pub fn new(code: WarningCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), element: None, op: None }
    }
}
