//! The elements that may stand between two siblings.

use bpmn_model::{Element, Kind, Model, TextRange, TextSize};
use bpmn_semantics::Profile;
use bpmn_semantics::legality::can_have_trigger;
use bpmn_template::Library;

use super::{Completion, CompletionKind, Speller, is_in_use, snippets, template};

/// A place among the children of `parent`.
pub(super) struct Gap<'m> {
    pub(super) parent: Element<'m>,
    /// What a completion replaces: the word, without the `<` before it.
    pub(super) word: TextRange,
    pub(super) has_bracket: bool,
    pub(super) profile: Profile,
    before: Vec<Kind>,
    after: Vec<Kind>,
}

pub(super) fn after_bracket(model: &Model, word: TextRange, profile: Profile, templates: &Library) -> Vec<Completion> {
    let Some(found) = model.element_at(word.start() - TextSize::of('<')) else { return Vec::new() };
    let typed = Some(found).filter(|found| found.tag_range() == word);
    let Some(parent) = typed.map_or(Some(found), Element::parent) else { return Vec::new() };
    let gap = Gap::new(parent, word, true, profile);
    let rest = &model.text()[word.end().into()..];
    let is_whole_tag = typed.is_some_and(|typed| typed.xml().start_tag_range().end() > word.end());
    if is_whole_tag || rest.starts_with('>') {
        return gap.kinds().map(|kind| gap.name_only(kind)).collect();
    }
    gap.complete(templates)
}

pub(super) fn in_content(
    parent: Element<'_>,
    word: TextRange,
    profile: Profile,
    templates: &Library,
) -> Vec<Completion> {
    Gap::new(parent, word, false, profile).complete(templates)
}

impl<'m> Gap<'m> {
    fn new(parent: Element<'m>, word: TextRange, has_bracket: bool, profile: Profile) -> Self {
        let siblings = || parent.children().filter(|sibling| sibling.tag_range() != word);
        let is_before = |sibling: &Element<'_>| sibling.range().start() < word.start();
        let before = siblings().filter(is_before).map(|it| profile.kind_of(it)).collect();
        let after = siblings().filter(|sibling| !is_before(sibling)).map(|it| profile.kind_of(it)).collect();
        Self { parent, word, has_bracket, profile, before, after }
    }

    fn complete(&self, templates: &Library) -> Vec<Completion> {
        let kinds: Vec<_> = self.kinds().collect();
        let elements = kinds.iter().map(|&kind| snippets::element(self, kind)).chain(snippets::patterns(self, &kinds));
        template::entries(self, templates).into_iter().chain(elements).collect()
    }

    pub(super) fn name_only(&self, kind: Kind) -> Completion {
        let mut speller = Speller::new(self.parent);
        let name = speller.element(kind.namespace(), kind.tag());
        // Some editors match only from the start, and few people type the prefix first.
        let types_prefix =
            self.parent.model().text()[self.word].split(':').next().is_some_and(|typed| name.starts_with(typed));
        Completion {
            documentation: kind.documentation(),
            filter: (!types_prefix || self.word.is_empty()).then(|| format!("{} {name}", kind.tag())),
            declaration: speller.declaration(),
            ..Completion::new(name, CompletionKind::Element, self.word)
        }
    }

    /// Those that people write most come first.
    fn kinds(&self) -> impl Iterator<Item = Kind> {
        let model = self.parent.model();
        let span = self.open_slots();
        let mut kinds: Vec<_> = Kind::all()
            .filter(|kind| !kind.is_abstract() && is_in_use(kind.namespace(), model, self.profile))
            .filter(|&kind| {
                if self.parent.is(Kind::ExtensionElements) { self.extends(kind) } else { self.has_room(kind, &span) }
            })
            .filter(|&kind| self.makes_sense(kind))
            .collect();
        kinds.sort_by_key(|kind| (!kind.is(Kind::FlowElement), kind.documentation().is_empty()));
        kinds.into_iter()
    }

    fn extends(&self, kind: Kind) -> bool {
        self.parent.parent().is_some_and(|host| kind.hosts().iter().any(|&allowed| host.is(allowed)))
            && (kind.is_repeatable() || !self.siblings().any(|sibling| sibling == kind))
    }

    /// The slots from that of the sibling before to that of the sibling after. Engines read their own elements in
    /// any order.
    fn open_slots(&self) -> std::ops::RangeInclusive<usize> {
        let slot = |&kind: &Kind| self.parent.kind().slot_for(kind).filter(|_| self.parent.namespace().is_standard());
        let first = self.before.iter().rev().find_map(slot).unwrap_or(0);
        first..=self.after.iter().find_map(slot).unwrap_or(usize::MAX).max(first)
    }

    fn has_room(&self, kind: Kind, open: &std::ops::RangeInclusive<usize>) -> bool {
        let parent = self.profile.kind_of(self.parent);
        let Some(index) = parent.slot_for(kind).filter(|index| open.contains(index)) else { return false };
        let slot = parent.slots()[index];
        slot.max == usize::MAX || self.siblings().filter(|&sibling| slot.accepts(sibling)).count() < slot.max
    }

    /// What the schema allows, but BPMN's own rules or the engine do not.
    fn makes_sense(&self, kind: Kind) -> bool {
        use Kind::*;
        let in_choreography = self.parent.is(Choreography) || self.parent.is(SubChoreography);
        match kind {
            ImplicitThrowEvent => false,
            _ if self.profile.engine.is_some_and(|engine| !engine.supports(kind)) => false,
            StandardLoopCharacteristics => self.profile.engine.is_none(),
            TimeDate | TimeDuration | TimeCycle => !self.siblings().any(|sibling| sibling.is(Expression)),
            _ if kind.is(ChoreographyActivity) => in_choreography,
            _ if kind.is(Activity) => !in_choreography,
            _ if kind.is(EventDefinition) && self.parent.is(Event) => {
                self.parent.cast().is_some_and(|event| can_have_trigger(event, Some(kind)))
            }
            _ => true,
        }
    }

    fn siblings(&self) -> impl Iterator<Item = Kind> {
        self.before.iter().chain(&self.after).copied()
    }
}
