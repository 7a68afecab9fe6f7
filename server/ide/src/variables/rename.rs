//! Gives a variable another name in every expression and file, and says where it cannot follow.

use bpmn_edit::{EditError, FixOp, text_edits};
use bpmn_expr::feel::is_plain_name;
use bpmn_expr::{Binding, Language, Tree};
use bpmn_model::{Element, Kind, Subject, TextRange};
use bpmn_semantics::Semantics;
use bpmn_semantics::variables::{Origin, Outside, Variable, may_set_anything};
use bpmn_syntax::TextEdit;
use itertools::Itertools;

use super::{SharedVariable, SharingFile, occurrences_in, occurrences_of};
use crate::cursor::is_word_character;
use crate::expressions::keywords;
use crate::formats::{dmn, features_of};
use crate::navigation::Occurrence;
use crate::wording::display_name;

/// A longer list in a note ends in "and 3 more".
const MOST_NAMED: usize = 4;

#[non_exhaustive]
pub struct Renaming<'v> {
    pub edits: Vec<(&'v SharingFile, Vec<TextEdit>)>,
    /// What may still use the old name, as one message.
    pub note: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("The engine sets `{0}`, so it cannot be renamed")]
    BuiltIn(String),
    #[error("`{0}` cannot name a variable: use letters, digits and `_`, begin with a letter, and avoid keywords")]
    Invalid(String),
    #[error("`{name}` already means something else at {at}")]
    Taken { name: String, at: String },
    #[error(transparent)]
    Edit(#[from] EditError),
}

/// The places that a rename does not reach, by their names.
#[derive(Default)]
struct Unreached {
    scripts: Vec<String>,
    forms: Vec<String>,
    decisions: Vec<String>,
    code: Vec<String>,
    is_set: bool,
}

impl SharedVariable {
    pub fn rename(&self, new_name: &str) -> Result<Renaming<'_>, Refusal> {
        let (mut edits, mut unreached) = (Vec::new(), Unreached::default());
        for file in self.files.iter().filter(|_| new_name != self.name) {
            let semantics = file.analysis.semantics();
            let variables: Vec<_> = file.variables(&semantics, &self.name).collect();
            variables.iter().try_for_each(|variable| check(&semantics, variable, new_name))?;
            if !file.found.is_empty() {
                self.check_outside_scopes(file, new_name)?;
            }
            let found = occurrences_of(variables.iter().copied());
            let ranges: Vec<_> = found.iter().chain(&file.found).map(|found| found.range).collect();
            let ops: Vec<_> =
                ranges.iter().map(|&range| FixOp::ReplaceValue { range, text: new_name.to_owned() }).collect();
            if !ops.is_empty() {
                edits.push((file, text_edits(semantics.model(), &ops)?));
            }
            file.scopes
                .iter()
                .for_each(|&scope| unreached.add_within(semantics.model().element(scope).owner(), &self.name, &ranges));
            variables.iter().for_each(|variable| unreached.add_setters(variable));
        }
        // A decision or form that is known has been renamed too, or does not name the variable.
        let is_known = |subject, id: &str| self.files.iter().any(|file| knows(file, subject, id));
        unreached.decisions.retain(|id| !is_known(Subject::Decision, id));
        unreached.forms.retain(|id| !is_known(Subject::Form, id));
        unreached.is_set |= self.is_output || self.files.iter().any(|file| has_field(&file.found));
        let copies = self.is_output.then(|| "copies of the result, and the code that reads it".to_owned());
        let unread: Vec<_> = self.unread.iter().cloned().chain(copies).collect();
        let note = unreached.note(&self.name, &unread).filter(|_| !edits.is_empty());
        Ok(Renaming { edits, note })
    }

    fn check_outside_scopes(&self, file: &SharingFile, new_name: &str) -> Result<(), Refusal> {
        if !is_valid(new_name, file.analysis.semantics().profile().nearest_engine().language == Language::Juel) {
            return Err(Refusal::Invalid(new_name.to_owned()));
        }
        let is_taken = match features_of(file.analysis.model()) {
            Some(_) if self.is_output => {
                dmn::is_taken_for_output(&file.analysis, file.found[0].range.start(), new_name)
            }
            Some(features) => {
                features.binds(&file.analysis, new_name)
                    || (has_field(&file.found) && has_field(&occurrences_in(&file.analysis, new_name)))
            }
            None => false,
        };
        let at = file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if is_taken { Err(Refusal::Taken { name: new_name.to_owned(), at }) } else { Ok(()) }
    }
}

/// Whether a file that is not BPMN sets the variable in one of these places.
fn has_field(places: &[Occurrence]) -> bool {
    places.iter().any(|place| place.is_declaration)
}

fn knows(file: &SharingFile, subject: Subject, id: &str) -> bool {
    let known = file.analysis.surroundings().and_then(|around| around.interface(subject, id));
    known.is_some_and(|known| !known.has_unread_inputs)
}

/// Whether FEEL, and JUEL if that is asked for, can read the name as it is.
pub(crate) fn is_valid(name: &str, in_juel: bool) -> bool {
    let is_name_in_juel = || {
        let tree = Tree::parse(&format!("${{{name}}}"), Language::Juel);
        tree.names().free_reads().any(|read| read.variable().name == name)
    };
    is_plain_name(name) && !keywords(Language::Feel).contains(&name) && (!in_juel || is_name_in_juel())
}

fn check<'m>(semantics: &Semantics<'m>, variable: &Variable<'m>, new_name: &str) -> Result<(), Refusal> {
    if variable.is_built_in() {
        return Err(Refusal::BuiltIn(variable.name.to_owned()));
    }
    let is_juel = semantics.expressions().iter().any(|expression| expression.site.language == Language::Juel);
    if !is_valid(new_name, is_juel) {
        return Err(Refusal::Invalid(new_name.to_owned()));
    }
    let taken = |at: Element<'_>| Err(Refusal::Taken { name: new_name.to_owned(), at: at.described() });
    // A name that nothing sets may be a slip, and become the name of a variable that is there.
    let meets_another = |place| !variable.writes.is_empty() && semantics.variables().find(new_name, place).is_some();
    if let Some(mention) = variable.mentions().find(|mention| meets_another(mention.place)) {
        return taken(mention.place.node);
    }
    let is_set = |place| semantics.variables().find(new_name, place).is_some_and(|other| !other.writes.is_empty());
    if let Some(field) = variable.writes.iter().find(|write| write.through().is_some() && is_set(write.place)) {
        return taken(field.place.node);
    }
    let reading = semantics
        .expressions()
        .iter()
        .filter(|it| variable.reads.iter().any(|read| read.place.holder == it.site.holder));
    let binds_it = |tree: &Tree| {
        tree.names()
            .reads
            .iter()
            .any(|read| read.variable().name == new_name && matches!(read.binding, Binding::Local(_)))
    };
    reading.filter(|it| binds_it(&it.tree)).try_for_each(|it| taken(it.site.holder.owner()))
}

impl Unreached {
    fn add_setters(&mut self, variable: &Variable<'_>) {
        self.is_set |= variable.writes.iter().any(|write| write.origin != Origin::ExampleData);
    }

    fn add_within(&mut self, scope: Element<'_>, name: &str, renamed: &[TextRange]) {
        for element in std::iter::once(scope).chain(scope.descendants()) {
            let value = element.text();
            let text = value.as_str();
            let is_left = |(at, word): (usize, &str)| {
                let is_whole =
                    !text[..at].ends_with(is_word_character) && !text[at + word.len()..].starts_with(is_word_character);
                is_whole && !renamed.contains(&value.range_of(word))
            };
            let is_script =
                element.is(Kind::Script) || element.is(Kind::InlineScript) || element.attribute("language").is_some();
            if is_script && text.match_indices(name).any(is_left) {
                self.scripts.push(display_name(element.owner()));
            }
            for link in element.links() {
                match link.subject {
                    Subject::Form => self.forms.push(link.name.to_owned()),
                    Subject::Decision => self.decisions.push(link.name.to_owned()),
                    subject if subject.is_code() && link.owner().cast().is_none_or(may_set_anything) => {
                        self.code.push(display_name(link.owner()))
                    }
                    _ => {}
                }
            }
        }
    }

    fn note(&self, name: &str, unread: &[String]) -> Option<String> {
        let listed = |lead: &str, items: &[String]| {
            let items: Vec<_> = items.iter().unique().collect();
            let more = items.len().saturating_sub(MOST_NAMED);
            let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
            (!items.is_empty()).then(|| format!("{lead}{}{rest}", items.iter().take(MOST_NAMED).join(", ")))
        };
        let scripts = listed("The scripts of ", &self.scripts).map(|scripts| format!("{scripts} still say `{name}`."));
        let others = [
            (!self.is_set).then(|| "whatever sets it from outside".to_owned()),
            listed("the code behind ", &self.code),
            listed("the forms ", &self.forms),
            listed("the decisions ", &self.decisions),
            listed("", unread),
        ];
        let others = Some(others.into_iter().flatten().join("; ")).filter(|others| !others.is_empty());
        let others = others.map(|others| format!("Not changed, and may still use `{name}`: {others}."));
        Some(scripts.into_iter().chain(others).join(" ")).filter(|note| !note.is_empty())
    }
}
