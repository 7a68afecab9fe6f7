//! A template's properties, with their choices, conditions and constraints.

use bpmn_expr::feel;
use bpmn_model::{Kind, closest, marks};
use bpmn_semantics::CAMUNDA_8;
use bpmn_syntax::json::Json;
use regex_lite::RegexBuilder;
use rustc_hash::FxHashMap;

use super::Reader;
use super::binding::Scope;
use super::fields::{head, quoted};
use crate::condition::{Clause, Test};
use crate::constraints::{Constraints, Pattern};
use crate::{Binding, Choice, Condition, Feel, Input, Property, Scalar, Spot};

const INPUTS: [(&str, Input); 7] = [
    ("String", Input::Text),
    ("Text", Input::Text),
    ("Dropdown", Input::Dropdown),
    ("Boolean", Input::Boolean),
    ("Hidden", Input::Hidden),
    ("Number", Input::Number),
    ("Configuration", Input::Text),
];
/// Camunda 7 has only the first so many.
const INPUTS_OF_CAMUNDA_7: usize = 5;
const FEELS: [(&str, Feel); 3] = [("optional", Feel::Optional), ("required", Feel::Required), ("static", Feel::Static)];

/// The index of the first property with each id.
type Ids<'j> = FxHashMap<&'j str, usize>;

impl Reader {
    /// None if any cannot be read.
    pub(super) fn properties(&mut self, sources: &[(&Json, Scope<'_>)]) -> Option<Vec<Property>> {
        let ids = sources.iter().enumerate().rev();
        let ids = ids.filter_map(|(index, (json, _))| Some((json.get("id")?.as_str()?, index))).collect();
        let all: Vec<_> = sources.iter().map(|&(json, scope)| self.property(json, scope, &ids)).collect();
        all.into_iter().collect()
    }

    fn property(&mut self, json: &Json, scope: Scope<'_>, ids: &Ids<'_>) -> Option<Property> {
        self.object(json, "A property")?;
        let is_for_camunda_8 = *self.engine == CAMUNDA_8;
        let id = self.text(json, "id");
        let input = self.one_of(json, "type", if is_for_camunda_8 { &INPUTS } else { &INPUTS[..INPUTS_OF_CAMUNDA_7] });
        let binding = self.required(json, "binding").and_then(|binding| self.binding(binding, scope));
        let (name, binding) = binding?;
        let input = input.unwrap_or(Input::Text);
        let mut property = Property {
            key: id.unwrap_or(name).to_owned(),
            has_id: id.is_some(),
            label: self.text(json, "label").filter(|label| !label.trim().is_empty()).map(str::to_owned),
            description: self.text(json, "description").or_else(|| self.text(json, "tooltip")).map(without_tags),
            input,
            binding,
            default: json.get("value").and_then(|value| self.scalar(value)),
            feel: None,
            choices: self.choices(json, input, ids),
            condition: None,
            is_optional: false,
            is_editable: self.flag(json, "editable") != Some(false),
            is_generated: false,
            constraints: json.get("constraints").map(|it| self.constraints(it)).unwrap_or_default(),
        };
        if is_for_camunda_8 {
            self.add_fields_of_camunda_8(&mut property, json, ids);
        }
        identify_listener_by_value(&mut property);
        property.is_editable &= property.input != Input::Hidden;
        self.check_default(&property, json);
        Some(property)
    }

    fn add_fields_of_camunda_8(&mut self, property: &mut Property, json: &Json, ids: &Ids<'_>) {
        use Kind::{ZeebeHeader, ZeebeInput, ZeebeOutput, ZeebeProperty};
        property.feel = self.one_of(json, "feel", &FEELS);
        property.condition = self.condition(json, ids);
        property.is_generated = json.get("generatedValue").is_some();
        property.is_optional = self.flag(json, "optional") == Some(true);
        if let Some(optional) = json.get("optional").filter(|_| property.is_optional) {
            if !matches!(property.binding.holder_kind(), Some(ZeebeInput | ZeebeOutput | ZeebeProperty | ZeebeHeader)) {
                self.refuse(optional.range, "Only an input, an output, a header or a `zeebe:property` can be optional");
            } else if property.is_required() {
                self.refuse(optional.range, "A property that must not be empty cannot be optional");
            }
        }
        if let Some(feel) = json.get("feel").filter(|_| matches!(property.input, Input::Dropdown | Input::Hidden)) {
            self.refuse(feel.range, "Only a `String`, `Text`, `Number` or `Boolean` can have `feel`");
        }
        let unstated = match property.input {
            Input::Dropdown if !property.is_optional => property.choices.first().map(|it| it.value.as_str().into()),
            Input::Boolean if property.is_written_as_feel() => Some(Scalar::Boolean(false)),
            _ => None,
        };
        property.default = property.default.take().or(unstated).map(|value| property.written(value));
    }

    fn check_default(&mut self, property: &Property, json: &Json) {
        let Some(text) = json.get("value").and_then(Json::as_text).filter(|text| !text.as_str().is_empty()) else {
            return;
        };
        let value = text.as_str();
        if property.input == Input::Dropdown && property.choices.iter().all(|choice| choice.value != value) {
            self.warn(text.range(), format!("{} is none of the choices", quoted(value)));
        }
        let may_be_feel = property.feel.is_some() || property.binding.holder_kind() == Some(Kind::ZeebeInput);
        let unmarked = (property.feel == Some(Feel::Required)).then_some(value);
        let expression = marks::feel_in(value).filter(|_| may_be_feel).or(unmarked).filter(|it| !it.trim().is_empty());
        if let Some((expression, error)) = expression.and_then(|it| Some((it, feel::check(it).err()?))) {
            let lead = value.len() - expression.len();
            self.warn(text.source_range(lead + error.range.start..lead + error.range.end), error.message);
        }
    }

    fn choices(&mut self, property: &Json, input: Input, ids: &Ids<'_>) -> Vec<Choice> {
        let listed = if input == Input::Dropdown { self.required(property, "choices") } else { None };
        let choice = |reader: &mut Self, json: &Json| {
            reader.object(json, "A choice")?;
            let [name, value] =
                ["name", "value"].map(|key| reader.required(json, key).and_then(|it| reader.string(it)));
            let condition = if *reader.engine == CAMUNDA_8 { reader.condition(json, ids) } else { None };
            Some(Choice { name: name?.to_owned(), value: value?.to_owned(), condition })
        };
        self.items(listed).iter().filter_map(|json| choice(self, json)).collect()
    }

    fn condition(&mut self, owner: &Json, ids: &Ids<'_>) -> Option<Condition> {
        let json = self.object(owner.get("condition")?, "A condition")?;
        let clauses = match json.get("allMatch") {
            None => std::slice::from_ref(json),
            all => self.items(all),
        };
        let own_id = owner.get("id").and_then(Json::as_str);
        Some(Condition(clauses.iter().filter_map(|clause| self.clause(clause, own_id, ids)).collect()))
    }

    fn clause(&mut self, json: &Json, own_id: Option<&str>, ids: &Ids<'_>) -> Option<Clause> {
        let named = self.required(json, "property")?;
        let id = self.string(named)?;
        if own_id == Some(id) {
            self.refuse(named.range, "A property's condition cannot be about that property");
        } else if !ids.contains_key(id) {
            let meant = bpmn_model::suggestion(closest(id, itertools::sorted(ids.keys().copied())));
            self.warn(named.range, format!("No property has the id {}{meant}", quoted(id)));
        }
        let test = if let Some(wanted) = self.flag(json, "isActive") {
            Test::IsActive(wanted)
        } else if let Some(wanted) = self.flag(json, "isEmpty") {
            Test::IsEmpty(wanted)
        } else if let Some(value) = json.get("equals") {
            Test::OneOf(self.scalar(value).into_iter().collect())
        } else if let Some(values) = json.get("oneOf") {
            Test::OneOf(self.items(Some(values)).iter().filter_map(|value| self.scalar(value)).collect())
        } else {
            self.refuse(head(json), "A condition needs `equals`, `oneOf`, `isActive` or `isEmpty`");
            return None;
        };
        Some(Clause { id: id.to_owned(), property: ids.get(id).copied(), test })
    }

    fn constraints(&mut self, json: &Json) -> Constraints {
        self.object(json, "`constraints`");
        let mut length = |key| self.whole_number(json, key).and_then(|it| it.try_into().ok()).filter(|&it| it > 0);
        let (min_length, max_length) = (length("minLength"), length("maxLength"));
        let pattern = json.get("pattern").and_then(|pattern| self.pattern(pattern));
        Constraints { not_empty: self.flag(json, "notEmpty") == Some(true), min_length, max_length, pattern }
    }

    /// Matching never backtracks, so no pattern can hang an editor. Those that need to are not checked.
    fn pattern(&mut self, json: &Json) -> Option<Pattern> {
        let source = if json.as_str().is_some() { json } else { json.get("value")? };
        let regex = RegexBuilder::new(self.string(source)?).size_limit(1 << 20).build().map_err(|why| {
            self.warn(source.range, format!("Values are not checked against this pattern: {why}"));
        });
        Some(Pattern { regex: regex.ok()?, message: self.text(json, "message").map(str::to_owned) })
    }
}

/// Nothing but its value tells a listener from another for the same event, and that value is a constant. So it becomes
/// a part of the step that finds the listener.
fn identify_listener_by_value(property: &mut Property) {
    use Kind::{CamundaExecutionListener, ZeebeExecutionListener, ZeebeTaskListener};
    let Binding { steps, spot, .. } = &mut property.binding;
    let is_listener = |kind| matches!(kind, CamundaExecutionListener | ZeebeExecutionListener | ZeebeTaskListener);
    let Some(listener) = steps.last_mut().filter(|step| is_listener(step.kind)) else { return };
    let value = property.default.as_ref().map(Scalar::to_string).unwrap_or_default();
    match (std::mem::replace(spot, Spot::Presence), listener.children.first_mut()) {
        (Spot::Attribute(_, name), _) => {
            listener.attributes.extend(listener.kind.attribute(&name).map(|spec| (spec.name, value)));
        }
        (_, Some(script)) => script.text = Some(value),
        _ => {}
    }
    property.input = Input::Hidden;
}

/// Descriptions are HTML, mostly for links. Only their text is kept.
fn without_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('>').filter(|(tag, _)| tag.starts_with(|c: char| c == '/' || c.is_ascii_alphabetic())) {
            Some((tag, rest)) => text.extend([if tag.starts_with("br") || tag == "/p" { " " } else { "" }, rest]),
            None => text.extend(["<", part]),
        }
    }
    text
}
