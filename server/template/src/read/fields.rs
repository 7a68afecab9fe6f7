//! The fields of a JSON object, each of the type that it must have.

use bpmn_model::wording::one_line;
use bpmn_model::{TextRange, suggestion};
use bpmn_syntax::json::{Json, Kind};

use super::{Fault, Reader};
use crate::Scalar;

impl Reader {
    pub(super) fn report(&mut self, range: TextRange, message: impl Into<String>, is_fatal: bool) {
        self.faults.push(Fault { range, message: message.into(), is_fatal });
    }

    pub(super) fn refuse(&mut self, range: TextRange, message: impl Into<String>) {
        self.report(range, message, true);
    }

    /// For what the Modeler loads, and its author cannot have meant.
    pub(super) fn warn(&mut self, range: TextRange, message: impl Into<String>) {
        self.report(range, message, false);
    }

    pub(super) fn required<'j>(&mut self, object: &'j Json, key: &str) -> Option<&'j Json> {
        let field = object.get(key);
        if field.is_none() {
            self.refuse(head(object), format!("`{key}` is missing"));
        }
        field
    }

    fn typed<T>(&mut self, json: &Json, value: Option<T>, wanted: &str) -> Option<T> {
        if value.is_none() {
            self.refuse(head(json), format!("This must be {wanted}"));
        }
        value
    }

    pub(super) fn object<'j>(&mut self, json: &'j Json, what: &str) -> Option<&'j Json> {
        let is_object = matches!(json.kind, Kind::Object(_));
        if !is_object {
            self.refuse(head(json), format!("{what} must be an object"));
        }
        is_object.then_some(json)
    }

    pub(super) fn items<'j>(&mut self, json: Option<&'j Json>) -> &'j [Json] {
        let items = |json: &'j Json| matches!(json.kind, Kind::Array(_)).then(|| json.items());
        json.and_then(|json| self.typed(json, items(json), "a list")).unwrap_or_default()
    }

    pub(super) fn string<'j>(&mut self, json: &'j Json) -> Option<&'j str> {
        self.typed(json, json.as_str(), "a string")
    }

    pub(super) fn scalar(&mut self, json: &Json) -> Option<Scalar> {
        let value = json.as_str().map(Scalar::from).or(json.as_bool().map(Scalar::Boolean));
        self.typed(json, value.or(json.as_f64().map(Scalar::Number)), "a string, a number, `true` or `false`")
    }

    pub(super) fn text<'j>(&mut self, object: &'j Json, key: &str) -> Option<&'j str> {
        self.string(object.get(key)?)
    }

    pub(super) fn flag(&mut self, object: &Json, key: &str) -> Option<bool> {
        let json = object.get(key)?;
        self.typed(json, json.as_bool(), "`true` or `false`")
    }

    pub(super) fn whole_number(&mut self, object: &Json, key: &str) -> Option<i64> {
        let json = object.get(key)?;
        let number = json.as_f64().filter(|number| number.fract() == 0.0);
        self.typed(json, number.map(|number| number as i64), "a whole number")
    }

    /// What the string at `key` stands for among `known`.
    pub(super) fn one_of<T: Copy>(&mut self, object: &Json, key: &str, known: &[(&str, T)]) -> Option<T> {
        let name = self.text(object, key)?;
        let found = known.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
        if found.is_none() {
            self.refuse_name(object.get(key)?, known.iter().map(|(known, _)| *known));
        }
        found
    }

    pub(super) fn refuse_name<'k>(&mut self, json: &Json, known: impl Iterator<Item = &'k str> + Clone) {
        let name = json.as_str().unwrap_or_default();
        let advice = match bpmn_model::closest(name, known.clone()) {
            None => format!("; use one of `{}`", known.collect::<Vec<_>>().join("`, `")),
            meant => suggestion(meant),
        };
        self.refuse(json.range, format!("{} is not known here{advice}", quoted(name)));
    }
}

/// The place for a finding about a value as a whole: of an object or list, only the opening bracket.
pub(super) fn head(json: &Json) -> TextRange {
    match json.kind {
        Kind::Object(_) | Kind::Array(_) => TextRange::at(json.range.start(), 1.into()),
        _ => json.range,
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", one_line(text, 60))
}
