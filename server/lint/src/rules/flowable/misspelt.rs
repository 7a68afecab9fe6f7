//! Names that are nearly the engine's. It keeps unknown names for plugins, so it never complains of one.

use bpmn_edit::FixOp;
use bpmn_edit::xml::Name;
use bpmn_expr::Slips;
use bpmn_model::{Attribute, Element, Kind, Namespace, TextRange, TextSize};
use bpmn_syntax::TextEdit;

use crate::context::{Context, Report};

rules! {
    /// Finds a `flowable:` attribute or element that the engine does not have, while it has one of nearly that name.
    ///
    /// The engine passes over it without a word. A name that is like none of the engine's is taken for one of your own.
    MISSPELT = "flowable/misspelt", Warning,
    wrong: r#"<userTask id="Review" flowable:asignee="${owner}"/>"#,
    right: r#"<userTask id="Review" flowable:assignee="${owner}"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let engine = cx.engine().title;
    for element in cx.model.elements() {
        for (typed, meant) in attributes(element) {
            cx.report(&MISSPELT, element, format!("{engine} ignores `{}`: did you mean `{meant}`?", typed.name()))
                .at(typed.name_range())
                .fix_by_renaming(typed, meant);
        }
        if let Some(meant) = meant_element(element) {
            let rename = FixOp::Rename { element: element.key(), name: Name::new(element.namespace(), meant) };
            cx.report(
                &MISSPELT,
                element,
                format!("{engine} ignores `{}`: did you mean `{meant}`?", element.xml().name()),
            )
            .unsafe_fix(format!("Change to `{meant}`"), [rename]);
        }
    }
}

/// The misspelt attributes of `element`, each with the name that was meant.
pub(super) fn attributes(element: Element<'_>) -> impl Iterator<Item = (Attribute<'_>, &'static str)> {
    let is_extension = is_own(element.namespace());
    let candidates = element.attributes().filter(move |it| is_extension || is_own(it.namespace()));
    candidates.filter_map(move |attribute| {
        let of_extension = if is_extension { own_kind(element).attributes() } else { &[] };
        let known = || {
            of_extension.iter().copied().chain(element.kind().vendor_attributes(Namespace::Flowable)).map(|it| it.name)
        };
        if known().any(|name| name == attribute.local_name()) {
            return None;
        }
        let unused = known().filter(|&name| element.attributes().all(|other| other.local_name() != name));
        Some((attribute, slip_of(attribute.local_name(), unused)?))
    })
}

fn meant_element(element: Element<'_>) -> Option<&'static str> {
    let parent = element.parent().filter(|_| is_own(element.namespace()) && own_kind(element) == Kind::Unknown)?;
    let fits = |kind: &Kind| match element.extension_host() {
        Some(host) => kind.hosts().iter().any(|&allowed| host.is(allowed)),
        None => own_kind(parent).slot_for(*kind).is_some(),
    };
    let kinds = Kind::all().filter(|kind| kind.namespace() == Namespace::Flowable && !kind.is_abstract());
    slip_of(element.xml().local_name(), kinds.filter(fits).map(Kind::tag))
}

fn slip_of(typed: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    Slips::among(known.map(|name| (name, name))).of(typed).next()
}

fn is_own(namespace: Namespace) -> bool {
    matches!(namespace, Namespace::Flowable | Namespace::Activiti)
}

fn own_kind(element: Element<'_>) -> Kind {
    Kind::of(Namespace::Flowable, element.xml().local_name())
}

impl Report<'_> {
    /// Gives an attribute another local name.
    pub(super) fn fix_by_renaming(&mut self, attribute: Attribute<'_>, name: &str) -> &mut Self {
        let end = attribute.name_range().end();
        let local = TextRange::new(end - TextSize::of(attribute.local_name()), end);
        self.unsafe_fix(format!("Change to `{name}`"), [FixOp::Text(TextEdit::replace(local, name))])
    }
}
