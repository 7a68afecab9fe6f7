//! The expressions of a decision.

use bpmn_decision::{Cell, Content, Role, Table};
use bpmn_edit::FixOp;
use bpmn_edit::xml::{Name, NewElement};
use bpmn_expr::value::Kind;
use bpmn_expr::{Language, Surroundings, Tree, juel};

use super::Conversion;
use crate::Topic;
use crate::conversion::code;
use crate::expressions::{name, reads, translated};

impl Conversion<'_> {
    pub(super) fn convert_cell(&mut self, cell: &Cell) {
        let unknown = Surroundings::new(&|_| None);
        let feel = match &cell.content {
            Content::Empty if matches!(cell.role, Role::Test(_)) => {
                return self.unset(cell.element, "expressionLanguage");
            }
            Content::Empty => self.fill(cell),
            Content::Script { language, text } => {
                self.task(Topic::Script, format!("Rewrite the {} cell {} in FEEL", code(language), code(text)))
                    .with_original(text);
                return;
            }
            Content::Parsed(tree) if tree.language() != Language::Juel => cell.text().to_owned(),
            Content::Parsed(tree) => match juel::translate(tree.text(), &unknown) {
                // A condition that does not read the input would be compared with it.
                Ok(new) if self.decision.input_variable(cell).is_some_and(|input| !reads(&new.feel, input)) => {
                    self.change(translated("the cell", cell.text(), &new));
                    format!("? = ? and ({})", new.feel)
                }
                Ok(new) => {
                    self.change(translated("the cell", cell.text(), &new));
                    new.feel
                }
                Err(why) => {
                    self.task(Topic::Script, format!("Rewrite the cell {} in FEEL: {why}", code(cell.text())))
                        .with_original(cell.text());
                    return;
                }
            },
        };
        self.explain_conversion(cell, &feel);
        let feel = self.with_new_names(cell, feel);
        self.unset(cell.element, "expressionLanguage");
        let element = self.model.element(cell.element);
        self.plan.ops.push(match cell.holder {
            Some(holder) => FixOp::SetText { element: holder, text: feel },
            None => {
                let text = NewElement::new(Name::beside(element, "text"));
                FixOp::Insert { parent: cell.element, child: text.text(feel) }
            }
        });
    }

    /// Camunda 8 refuses an empty expression.
    fn fill(&mut self, cell: &Cell) -> String {
        let collects =
            |table: &Table| table.outputs.len() == 1 && (table.gives_a_list() || table.aggregation().is_some());
        match matches!(cell.role, Role::Result(_)) && self.decision.table().is_some_and(collects) {
            true => {
                _ = self.task(Topic::Decision, "Remove the rules that give `null`: Camunda 7 collected no empty output")
            }
            false => self.change("An empty cell is now `null`"),
        }
        "null".into()
    }

    /// Camunda 7 converts an output to the type of its column.
    fn explain_conversion(&mut self, cell: &Cell, feel: &str) {
        let Role::Result(column) = cell.role else { return };
        let Some(output) = self.decision.table().and_then(|table| table.outputs.get(column)) else { return };
        let converted = self.file.enforced_type(output.type_ref.as_deref()).kind();
        let Some(wanted @ (Kind::String | Kind::Number | Kind::Boolean)) = converted else { return };
        let found = Tree::parse(feel, Language::Feel).typed(&Surroundings::new(&|_| None)).result.kind();
        if found.is_some_and(|found| found != wanted) {
            let message = format!(
                "Make each {} {wanted}, or change its type: Camunda 8 does not convert outputs",
                code(output.title())
            );
            self.task(Topic::Decision, message);
        }
    }

    /// Spells the input as `?`, and the outputs of required decisions as Camunda 8 knows them.
    fn with_new_names(&mut self, cell: &Cell, feel: String) -> String {
        let (file, decision) = (self.file, self.decision);
        let input = decision.input_variable(cell);
        let tree = Tree::parse(&feel, if input.is_some() { Language::UnaryTests } else { Language::Feel });
        let (names, provided) = (tree.names(), file.provided_to(decision));
        let mut new = feel.clone();
        for read in names.free_reads().collect::<Vec<_>>().into_iter().rev() {
            let old = read.variable();
            let spelling = match provided.iter().rfind(|it| it.name == old.name) {
                _ if Some(old.name) == input => "?".to_owned(),
                Some(source) => {
                    if !file.required_by(decision).any(|direct| direct.element == source.by.element) {
                        let message =
                            format!("Require the decision {} directly: Camunda 8 shows no other", code(&source.by.id));
                        self.task(Topic::Decision, message);
                    }
                    let has_several = source.by.table().is_some_and(|table| table.outputs.len() > 1);
                    name(source.by.result_name())
                        + &if has_several { format!(".{}", name(old.name)) } else { String::new() }
                }
                None if file.required_by(decision).any(|direct| direct.result_name() == old.name) => {
                    let message = format!(
                        "Rename the required decision {}: it now hides the variable of that name",
                        code(old.name)
                    );
                    self.task(Topic::Decision, message);
                    continue;
                }
                None => continue,
            };
            let ticks = usize::from(feel[..old.range.start].ends_with('`'));
            new.replace_range(old.range.start - ticks..old.range.end + ticks, &spelling);
        }
        if new != feel {
            self.change(format!("The cell {} is now {}, by Camunda 8's names", code(&feel), code(&new)));
        }
        new
    }
}
