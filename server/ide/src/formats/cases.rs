//! Files of test cases. Any other JSON file comes here too, and gets nothing.

mod completion;

#[cfg(test)]
mod tests;

use bpmn_lint::Details;
use bpmn_model::{Format, Model, Role, TextRange, TextSize};
use bpmn_run::cases::{Named, Shape, Slot, slots, tested_processes};
use bpmn_semantics::Semantics;
use bpmn_syntax::LineIndex;
use itertools::Itertools;

use super::Features;
use crate::Analysis;
use crate::completion::Completion;
use crate::hover::Page;
use crate::test_names::name_at;
use crate::wording::{capitalised, one_line};
use crate::workspace::{SharedName, Span, Summary, Viewpoint};

pub(super) struct Cases;

impl Features for Cases {
    fn summary(&self, semantics: &Semantics<'_>, lines: &LineIndex) -> Summary {
        let (all, mut details) = (slots_of(semantics.model()), Details::default());
        details.has_tests = Format::Tests.claims(semantics.model().text());
        details.tested.extend(tested_processes(&all).into_iter().map(Into::into));
        let mut summary = Summary::with_details(details);
        for (slot, name) in all.iter().filter_map(|slot| Some((slot, shared_name_of(slot)?))) {
            let case = slot.case.and_then(|case| case.get("name")?.as_str()).map(|name| one_line(name, 80));
            summary.add_use(name.subject, &name.name, case, Span::new(name.range, lines));
        }
        summary
    }

    fn complete(&self, analysis: &Analysis, offset: TextSize) -> Vec<Completion> {
        let is_claimed = analysis.format().claims(analysis.text());
        is_claimed.then(|| completion::complete(analysis, offset)).flatten().unwrap_or_default()
    }

    fn hover(
        &self,
        page: &mut Page,
        analysis: &Analysis,
        workspace: Viewpoint<'_>,
        offset: TextSize,
    ) -> Option<TextRange> {
        write_name(page, analysis, workspace, offset)
            .or_else(|| slots_of(analysis.model()).iter().find_map(|slot| write_word(page, slot, offset)))
    }

    fn shared_name(&self, model: &Model, offset: TextSize) -> Option<SharedName> {
        slots_of(model).iter().filter_map(shared_name_of).find(|name| name.range.contains_inclusive(offset))
    }
}

/// None for a file that is not one of test cases, which is then not even parsed.
pub(crate) fn slots_of(model: &Model) -> Vec<Slot<'_>> {
    let is_tests = model.format() == Format::Tests && model.format().claims(model.text());
    is_tests.then(|| model.json().root.as_ref()).flatten().map(slots).unwrap_or_default()
}

fn shared_name_of(slot: &Slot<'_>) -> Option<SharedName> {
    let (named, text) = slot.name()?;
    let subject = named.subject()?;
    Some(SharedName { subject, role: Role::Uses, name: text.as_str().to_owned(), range: text.range() })
}

/// What a model has under the name at the cursor.
fn write_name(page: &mut Page, analysis: &Analysis, workspace: Viewpoint<'_>, offset: TextSize) -> Option<TextRange> {
    if let Some(name) = Cases.shared_name(analysis.model(), offset) {
        let definitions = workspace.definitions(name.subject, &name.name);
        let first = definitions.first()?.entry;
        page.title(&capitalised(name.subject.words().to_owned()), first.label.as_deref(), Some(&name.name));
        page.list("File", definitions.iter().map(|found| workspace.show(found.path)));
        if let Some(grid) = first.grid.as_deref() {
            page.grid(grid);
        }
        return Some(name.range);
    }
    let name = name_at(analysis, offset)?;
    let (_, first) = name.holders.first()?;
    if matches!(name.named, Named::ElementId | Named::ElementName) {
        page.title(&capitalised(first.kind.words()), first.name.as_deref(), Some(&first.id));
    } else {
        page.title(&capitalised(name.named.words().to_owned()), None, Some(name.text));
        page.list("At", name.holders.iter().map(|(_, it)| it.name.as_ref().unwrap_or(&it.id).to_string()).unique());
    }
    page.list("File", name.holders.iter().map(|(path, _)| workspace.show(path)).unique());
    Some(name.range)
}

/// What the `type` or the key at the cursor means.
fn write_word(page: &mut Page, slot: &Slot<'_>, offset: TextSize) -> Option<TextRange> {
    let kind = slot.json.get("type").filter(|it| matches!(slot.shape, Shape::Tagged(_)) && it.range.contains(offset));
    let (range, about) = match kind {
        Some(kind) => (kind.range, slot.variant()?.about),
        None => {
            let (name, _) = slot.json.members().iter().find(|(name, _)| name.range().contains_inclusive(offset))?;
            (name.range(), slot.keys().iter().find(|key| key.name == name.as_str())?.about)
        }
    };
    page.own_words(about);
    Some(range)
}
