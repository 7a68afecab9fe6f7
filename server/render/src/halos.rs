//! Halos on chosen or changed elements, and the closer view on an edit in a large diagram.

use bpmn_layout::Item;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::display_list::{DisplayList, Part, view_on};
use crate::error::find;
use crate::{Changes, Options, RenderError, notes};

const FOCUS_MARGIN: f64 = 40.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halo {
    Created,
    Removed,
    Changed,
    Moved,
    Highlight,
    /// A flow that a run took.
    Taken,
    /// Where a run goes wrong.
    Fault,
}

pub(crate) struct Look {
    /// The value of `data-halo`.
    pub(crate) name: &'static str,
    pub(crate) colour: &'static str,
    pub(crate) opacity: f64,
}

impl Halo {
    pub(crate) fn look(self) -> Look {
        let (name, colour, opacity) = match self {
            Self::Created => ("created", "#2f9e44", 0.55),
            Self::Removed => ("removed", "#e03131", 0.55),
            Self::Changed => ("changed", "#f76707", 0.55),
            Self::Moved => ("moved", "#1c7ed6", 0.3),
            Self::Highlight => ("highlight", "#f76707", 0.55),
            Self::Taken => ("taken", "#1c7ed6", 0.4),
            Self::Fault => ("fault", "#e03131", 0.45),
        };
        Look { name, colour, opacity }
    }
}

impl Changes {
    /// Each id with its halo, the gravest first.
    pub(crate) fn halos(&self) -> impl DoubleEndedIterator<Item = (&str, Halo)> {
        let lists = [
            (&self.created, Halo::Created),
            (&self.removed, Halo::Removed),
            (&self.changed, Halo::Changed),
            (&self.moved, Halo::Moved),
        ];
        lists.into_iter().flat_map(|(ids, halo)| ids.iter().map(move |id| (id.as_str(), halo)))
    }
}

/// Gives the parts their halos. Returns a note if a highlighted element is not in the picture.
pub(crate) fn mark(display: &mut DisplayList<'_>, options: &Options) -> Result<Option<String>, RenderError> {
    let highlighted: Vec<_> = options.highlight.iter().map(|id| find(display.model, id)).try_collect()?;
    let mut halos = FxHashMap::default();
    // The gravest change comes last, and wins.
    for (id, halo) in options.changes.iter().flat_map(Changes::halos).rev() {
        halos.extend(display.model.by_id(id).map(|element| (element.key(), halo)));
    }
    if let Some(run) = &options.run {
        halos.extend(run.halos());
        display.tokens = run.tokens(display);
    }
    halos.extend(highlighted.iter().map(|element| (element.key(), Halo::Highlight)));
    for part in &mut display.parts {
        let is_frame = part.shape().is_some_and(|id| !display.drawing[id].is_leaf());
        part.halo = halos.get(&part.element.key()).copied().filter(|&halo| !(is_frame && halo == Halo::Moved));
    }
    let shown = display.within(display.view).filter(|part| part.halo.is_some());
    let shown: FxHashSet<_> = shown.map(|part| part.element.key()).collect();
    let hidden = highlighted.iter().filter(|element| !shown.contains(&element.key())).filter_map(|it| it.id());
    Ok(notes::list(hidden).map(|list| format!("Highlighted, but not in the picture: {list}.")))
}

/// Narrows the view to what an edit did, and its neighbours. What only moved counts if nothing else happened, for
/// making room can move half the diagram.
pub(crate) fn focus(display: &mut DisplayList<'_>) -> Option<String> {
    let with = |halos: &[Halo]| -> FxHashSet<Item> {
        let parts = display.parts.iter().filter(|part| part.halo.is_some_and(|halo| halos.contains(&halo)));
        parts.map(|part| part.item).collect()
    };
    let mut affected = with(&[Halo::Created, Halo::Removed, Halo::Changed, Halo::Fault]);
    if affected.is_empty() {
        affected = with(&[Halo::Moved]);
    }
    let mut shown = affected.clone();
    for part in &display.parts {
        let tied: Vec<_> = match part.item {
            Item::Shape(id) => display.drawing[id].host.into_iter().collect(),
            Item::Edge(id) => [display.drawing[id].source, display.drawing[id].target]
                .map(|end| end.shape())
                .into_iter()
                .flatten()
                .collect(),
        };
        if affected.contains(&part.item) || tied.iter().any(|&shape| affected.contains(&shape.into())) {
            let nodes = tied.into_iter().filter(|&shape| display.drawing[shape].kind != bpmn_layout::ShapeKind::Pool);
            shown.extend(nodes.map(Item::Shape));
        }
    }
    let view = view_on(display.parts.iter().filter(|part| shown.contains(&part.item)).map(Part::extent), FOCUS_MARGIN)?;
    (!view.encloses(display.view)).then(|| {
        display.view = view;
        "The whole plane would be too small to read, so this shows only what is marked and its neighbours.".to_owned()
    })
}
