//! Writes git's conflict markers, around each disputed element alone.

use bpmn_model::{Element, Kind, TextRange, TextSize};
use bpmn_syntax::{TextEdit, apply_edits, indentation};

use super::check::Loss;
use super::{Attempt, Dispute, Extent, Options};
use crate::diff::comments::comments;
use crate::diff::content::is_unit;
use crate::diff::order::members_with;
use crate::diff::pairing::Pairing;

/// A range of the merged text, and what the base, our side and their side have there.
pub(super) struct Hunk {
    range: TextRange,
    versions: [String; 3],
}

/// The hunks in the result of `ours`. The two attempts differ in the side that wins every dispute.
pub(super) fn of_disputes<'m>(ours: &'m Attempt, theirs: &'m Attempt) -> Vec<Hunk> {
    let to_ours = Pairing::of(&ours.versions[1], &ours.merged);
    let to_theirs = Pairing::of(&theirs.versions[2], &theirs.merged);
    let results = Results {
        across: Pairing::of(&ours.merged, &theirs.merged),
        from_base: [ours, theirs].map(|attempt| Pairing::of(&attempt.versions[0], &attempt.merged)),
    };
    let hunks = |dispute: &Dispute| {
        let our_own = dispute.ours.and_then(|key| to_ours.new_of(ours.versions[1].element(key)));
        let their_own = dispute.theirs.and_then(|key| to_theirs.new_of(theirs.versions[2].element(key)));
        if dispute.extent != Extent::Sequence {
            return results.hunks(our_own, their_own, dispute.extent);
        }
        let [our_order, their_order] = [our_own, their_own].map(|member| member.map(members_with).unwrap_or_default());
        let places = our_order.into_iter().zip(their_order).filter(|&(a, b)| results.across.new_of(a) != Some(b));
        places.flat_map(|(ours, theirs)| results.hunks(Some(ours), Some(theirs), Extent::Whole)).collect()
    };
    ours.disputes.iter().flat_map(hunks).collect()
}

/// The merge cannot be trusted with an element of which it lost a change, so each side gets its own text back.
pub(super) fn of_losses(attempt: &Attempt, losses: &[Loss]) -> Vec<Hunk> {
    let (models, merged) = (&attempt.versions, &*attempt.merged);
    let pairings =
        models.each_ref().map(|from| [&*models[0], &models[1], &models[2], merged].map(|to| Pairing::of(from, to)));
    let hunk = |loss: &Loss| {
        let (element, pairings) = (shown(models[loss.version].element(loss.element)), &pairings[loss.version]);
        let [base, ours, theirs, result] = pairings.each_ref().map(|pairing| pairing.new_of(element));
        let is_open = |it: Option<Element<'_>>| {
            it.is_some_and(|it| it.xml().name() == element.xml().name() && !it.xml().is_self_closing())
        };
        let is_tag_enough =
            loss.is_in_start_tag && is_container(element) && [ours, theirs, result].into_iter().all(is_open);
        let extent = |it: Element<'_>| if is_tag_enough { it.xml().start_tag_range() } else { it.range() };
        let versions = [base, ours, theirs].map(|it| it.map(|it| lines(it, extent(it))).unwrap_or_default());
        let open_parent =
            || element.ancestors().filter_map(|it| pairings[3].new_of(it)).find(|it| !it.xml().is_self_closing());
        let inside = || {
            TextRange::empty(open_parent().map_or(TextSize::of(merged.text()), |it| it.xml().content_range().start()))
        };
        Hunk { range: result.map_or_else(inside, extent), versions }
    };
    losses.iter().map(hunk).collect()
}

/// How the results of the two attempts relate to each other, and to the base.
struct Results<'m> {
    across: Pairing<'m>,
    from_base: [Pairing<'m>; 2],
}

impl<'m> Results<'m> {
    fn hunks(&self, our_own: Option<Element<'m>>, their_own: Option<Element<'m>>, extent: Extent) -> Vec<Hunk> {
        let (our_unit, their_unit) = (our_own.map(shown), their_own.map(shown));
        let our_unit = our_unit.or_else(|| self.across.old_of(their_unit?).filter(|_| their_unit != their_own));
        let their_unit = their_unit.or_else(|| self.across.new_of(our_unit?).filter(|_| our_unit != our_own));
        match (our_unit, their_unit) {
            (Some(ours), Some(theirs)) if !self.across.has_moved(ours, theirs) => {
                vec![self.against(ours, Some(theirs), extent)]
            }
            _ => {
                let removal = our_unit.map(|ours| self.against(ours, None, Extent::Whole));
                removal.into_iter().chain(their_unit.and_then(|theirs| self.insertion(theirs))).collect()
            }
        }
    }

    fn against(&self, ours: Element<'m>, theirs: Option<Element<'m>>, extent: Extent) -> Hunk {
        let spelling = |element: Element<'m>| (element.xml().name(), element.xml().is_self_closing());
        let is_tag_enough =
            extent == Extent::Values && is_container(ours) && theirs.map(spelling) == Some(spelling(ours));
        let range = |element: Element<'m>| match theirs {
            None => with_silencers(element),
            Some(_) if is_tag_enough => element.xml().start_tag_range(),
            Some(_) => element.range(),
        };
        let versions = [self.from_base[0].old_of(ours), Some(ours), theirs];
        Hunk { range: range(ours), versions: versions.map(|it| it.map(|it| lines(it, range(it))).unwrap_or_default()) }
    }

    /// Their element goes after the nearest sibling before it that our text has.
    fn insertion(&self, theirs: Element<'m>) -> Option<Hunk> {
        let parent = theirs.parent()?;
        let Some(our_parent) = self.across.old_of(parent) else { return self.insertion(parent) };
        if our_parent.xml().is_self_closing() {
            return Some(self.against(our_parent, Some(parent), Extent::Whole));
        }
        let before = parent.children().take_while(|&sibling| sibling != theirs).filter_map(|it| self.across.old_of(it));
        let previous = before.filter(|sibling| sibling.parent() == Some(our_parent)).last();
        let at = previous.map_or(our_parent.xml().start_tag_range(), Element::range).end();
        let versions = [self.from_base[1].old_of(theirs), None, Some(theirs)];
        let versions = versions.map(|it| it.map(|it| lines(it, with_silencers(it))).unwrap_or_default());
        Some(Hunk { range: TextRange::empty(at), versions })
    }
}

/// The unit that an element is or lies in. Of a unit that holds others, only the part concerned is shown.
fn shown(element: Element<'_>) -> Element<'_> {
    let mut chain = std::iter::once(element).chain(element.ancestors());
    chain.find(|&at| is_unit(at) || at.parent().is_some_and(is_container)).unwrap_or(element)
}

fn is_container(element: Element<'_>) -> bool {
    [Kind::Definitions, Kind::Process, Kind::Collaboration, Kind::SubProcess, Kind::Lane, Kind::Diagram, Kind::Plane]
        .iter()
        .any(|&kind| element.is(kind))
}

/// An element that may go, with the comments that silence rules on it. They would silence them on the next one.
fn with_silencers(element: Element<'_>) -> TextRange {
    let silencers = comments(element.model()).filter(|comment| comment.silenced == Some(element));
    silencers.fold(element.range(), |range, comment| range.cover(comment.range))
}

/// The text of `range`, with its indentation.
fn lines(element: Element<'_>, range: TextRange) -> String {
    let text = element.model().text();
    format!("{}{}", indentation(text, range.start()).unwrap_or_default(), &text[range])
}

/// Markers need lines of their own, so a line that a hunk shares is broken. A hunk inside another is left out.
pub(super) fn write(text: &str, mut hunks: Vec<Hunk>, options: &Options) -> String {
    hunks.sort_by_key(|hunk| (hunk.range.start(), !hunk.range.is_empty(), std::cmp::Reverse(hunk.range.end())));
    hunks.dedup_by(|inner, outer| match outer.range.is_empty() {
        true => inner.range == outer.range && inner.versions == outer.versions,
        false => inner.range.start() < outer.range.end(),
    });
    let newline = bpmn_syntax::newline_of(text);
    let section = |sign: &str, label: &str, content: &str| {
        let marker = format!("{} {label}", sign.repeat(options.marker_size));
        let end = if content.is_empty() { "" } else { newline };
        format!("{}{newline}{content}{end}", marker.trim_end())
    };
    let [base_label, our_label, their_label] = &options.labels;
    let edit = |Hunk { range, versions: [base, ours, theirs] }: &Hunk| {
        let indent = indentation(text, range.start()).filter(|_| !range.is_empty());
        let start = range.start() - indent.map_or(TextSize::new(0), TextSize::of);
        let mut block = if indent.is_some() { String::new() } else { newline.to_owned() };
        block += &section("<", our_label, ours);
        if options.shows_base {
            block += &section("|", base_label, base);
        }
        block += &(section("=", "", theirs) + &section(">", their_label, ""));
        if text[usize::from(range.end())..].starts_with(['\r', '\n']) {
            block.truncate(block.len() - newline.len());
        }
        TextEdit::replace(TextRange::new(start, range.end()), block)
    };
    apply_edits(text, &hunks.iter().map(edit).collect::<Vec<_>>())
}
