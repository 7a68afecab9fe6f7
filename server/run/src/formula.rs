//! How a model says what a value is.

use bpmn_expr::Language;
use bpmn_model::Attribute;
use bpmn_semantics::Site;

use crate::Node;

#[derive(Clone, Debug, Default)]
pub(crate) enum Formula<'p> {
    #[default]
    Null,
    Text(&'p str),
    Expression(&'p str, Language),
    /// The variable of this name, or null.
    Variable(&'p str),
    /// The variable of this name if it is set, and else the formula.
    UnlessSet(&'p str, Box<Self>),
    List(Vec<Self>),
    Map(Vec<(Self, Self)>),
    /// A script in this language, which only the engine can run.
    Foreign(&'p str),
}

impl<'p> Node<'p> {
    /// The attribute of this name without a prefix.
    pub(crate) fn formula(self, name: &str) -> Option<Formula<'p>> {
        Some(self.formula_in(self.element.attribute(name)?))
    }

    /// The same, unless the attribute is blank.
    pub(crate) fn filled_formula(self, name: &str) -> Option<Formula<'p>> {
        self.setting(name).and(self.formula(name))
    }

    pub(crate) fn formula_in(self, attribute: Attribute<'p>) -> Formula<'p> {
        self.expression(Some(attribute)).unwrap_or(Formula::Text(attribute.as_str()))
    }

    pub(crate) fn text_formula(self) -> Formula<'p> {
        self.expression(None).unwrap_or(Formula::Text(self.element.text().trimmed()))
    }

    /// The text of a script or condition. It is in `language`, if that is named, and else an expression or plain text.
    pub(crate) fn script(self, language: Option<&'p str>) -> Formula<'p> {
        match language.filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("juel")) {
            Some(name) if !name.eq_ignore_ascii_case("feel") => Formula::Foreign(name),
            _ => self.text_formula(),
        }
    }

    fn expression(self, attribute: Option<Attribute<'p>>) -> Option<Formula<'p>> {
        let site = Site::at(self.element, attribute, self.file.profile)?;
        Some(Formula::Expression(site.expression()?, site.language))
    }
}

impl<'p> Formula<'p> {
    /// As a message shows it.
    pub(crate) fn source(&self) -> &'p str {
        match *self {
            Self::Text(text) | Self::Expression(text, _) | Self::Variable(text) | Self::Foreign(text) => text.trim(),
            Self::UnlessSet(name, _) => name,
            Self::Null => "null",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
        }
    }
}
