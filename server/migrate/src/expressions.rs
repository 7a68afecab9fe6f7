//! Turns the values that Camunda 7 evaluates into FEEL, with the types that the model gives its variables.

use bpmn_expr::juel::{self, Translation};
use bpmn_expr::{Language, Tree, Value, feel};
use bpmn_model::{Attribute, Element, Kind, TextSize, marks};
use bpmn_semantics::Site;
use bpmn_semantics::variables::Place;
use itertools::Itertools;

use crate::Topic;
use crate::conversion::{Conversion, code};

/// An attribute, or else the text of its holder.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'m> {
    pub(crate) holder: Element<'m>,
    pub(crate) attribute: Option<Attribute<'m>>,
}

impl<'m> Slot<'m> {
    pub(crate) fn of(holder: Element<'m>, attribute: Attribute<'m>) -> Self {
        Self { holder, attribute: Some(attribute) }
    }

    pub(crate) fn text_of(holder: Element<'m>) -> Self {
        Self { holder, attribute: None }
    }

    pub(crate) fn text(self) -> &'m str {
        self.attribute.map_or_else(|| self.holder.text().trimmed(), Attribute::as_str)
    }

    pub(crate) fn start(self) -> TextSize {
        self.attribute.map_or(self.holder.range(), |attribute| attribute.range()).start()
    }
}

/// FEEL without its `=`, or why there is none.
pub(crate) type Feel = Result<String, String>;

impl<'m> Conversion<'_, 'm> {
    /// Translates `juel`, which is evaluated at `slot`, and notes nothing.
    pub(crate) fn translation(&self, slot: Slot<'m>, juel: &str) -> Result<Translation, String> {
        let semantics = &self.migrator.semantics;
        let site = Site::at(slot.holder, slot.attribute, semantics.profile()).filter(|_| marks::is_juel(juel));
        let place = site.and_then(|site| Place::all_of(site).first().copied());
        let translated = semantics.surroundings_at(place, |surroundings| juel::translate(juel, surroundings));
        let translation = translated.map_err(|error| error.message)?;
        match feel::variables(&translation.feel).iter().find(|name| is_count_of_instances(name.name, "numberOf")) {
            Some(count) if !slot.holder.is(Kind::CompletionCondition) && !juel.contains(count.name) => {
                Err(format!("Camunda 8 has `{}` only in a completion condition", count.name))
            }
            _ => Ok(translation),
        }
    }

    /// Translates `juel`, and notes the change. `what` names the value, as in `the condition`.
    pub(crate) fn translate(&mut self, slot: Slot<'m>, juel: &str, what: &str) -> Result<Translation, String> {
        self.note_taken(slot.start());
        let translation = self.translation(slot, juel)?;
        if marks::is_juel(juel) {
            self.change(translated(what, juel, &translation));
        }
        Ok(translation)
    }

    /// The FEEL of a script, if it is in FEEL or JUEL.
    pub(crate) fn script(&mut self, slot: Slot<'m>, language: &str, what: &str) -> Feel {
        self.note_taken(slot.start());
        match language.to_lowercase().as_str() {
            "juel" => self.translate(slot, slot.text(), what).map(|translation| translation.feel),
            "feel" => portable_feel(slot.text()).inspect(|_| self.change(format!("Kept the FEEL of {what}"))),
            _ => Err(format!("Camunda 8 runs no {} scripts", code(language))),
        }
    }

    /// A value that Camunda 8 takes as plain text or as FEEL after a `=`. Without a translation it is a task.
    pub(crate) fn value(&mut self, slot: Slot<'m>, what: &str) -> Option<String> {
        let text = slot.text();
        if !marks::is_juel(text) && !text.starts_with('=') && !text.contains('\\') {
            return Some(text.to_owned());
        }
        let translated = self.translate(slot, text, what);
        translated.map(|it| format!("={}", it.feel)).map_err(|why| self.untranslated(what, &why, text)).ok()
    }

    /// [`Self::value`] for a value that must be there. Left empty, it keeps the file from being deployed.
    pub(crate) fn required_value(&mut self, slot: Slot<'m>, what: &str) -> String {
        self.value(slot, what).unwrap_or_default()
    }

    pub(crate) fn untranslated(&mut self, what: &str, why: &str, original: &str) {
        self.task(Topic::Expression, advice_to_rewrite(what, why)).with_original(original);
    }
}

/// What to do about a value without a translation.
pub(crate) fn advice_to_rewrite(what: &str, why: &str) -> String {
    format!("Write {what} in FEEL, or have a worker compute it first: {why}")
}

pub(crate) fn translated(what: &str, juel: &str, translation: &Translation) -> String {
    let condition = match &translation.assumptions[..] {
        [] => String::new(),
        [only] => format!(", which is the same while {only}"),
        [most @ .., last] => format!(", which is the same while {} and {last}", most.join(", ")),
    };
    format!("Translated {what} {} to {}{condition}", code(juel), code(&translation.feel))
}

/// FEEL that Camunda 7 ran, if it means the same to Camunda 8.
fn portable_feel(text: &str) -> Feel {
    feel::check(text).map_err(|error| error.message)?;
    let is_from_the_engine =
        |name: &str| matches!(name, "execution" | "loopCounter") || is_count_of_instances(name, "nrOf");
    match feel::variables(text).into_iter().find(|variable| is_from_the_engine(variable.name)) {
        Some(variable) => Err(format!("`{}` is not the same in Camunda 8", variable.name)),
        None => Ok(text.to_owned()),
    }
}

fn is_count_of_instances(name: &str, prefix: &str) -> bool {
    matches!(name.strip_prefix(prefix), Some("Instances" | "ActiveInstances" | "CompletedInstances"))
}

/// JUEL that reads a variable of any name.
pub(crate) fn read_of(name: &str) -> String {
    format!("${{execution.getVariable('{}')}}", name.replace('\\', "\\\\").replace('\'', "\\'"))
}

pub(crate) fn quoted(text: &str) -> String {
    format!("{:#}", Value::from(text))
}

/// A name as FEEL spells a variable or a field. The engine would read `if iffy then` as two `if`s.
pub(crate) fn name(name: &str) -> String {
    if feel::is_plain_name(name) && !name.starts_with("if") { name.to_owned() } else { format!("`{name}`") }
}

/// `feel` where an operand may stand.
pub(crate) fn operand(feel: &str) -> String {
    let tree = Tree::parse(feel, Language::Feel);
    if tree.path(tree.root()).is_some() { feel.to_owned() } else { format!("({feel})") }
}

pub(crate) fn reads(feel: &str, variable: &str) -> bool {
    feel::variables(feel).iter().map(|name| name.name).contains(variable)
}
