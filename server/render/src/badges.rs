//! The problems overlay: which layout problems a picture lists, and where their numbers go.

use bpmn_layout::metrics::{Metrics, Problem};
use bpmn_layout::{Point, Rect, SpatialIndex};
use rustc_hash::FxHashSet;

use crate::display_list::{DisplayList, Role};
use crate::{ListedProblem, Options};

/// In pixels of the image, at any scale.
pub(crate) const RADIUS: f64 = 9.0;
/// How many badge widths one may step aside.
const REACH: i32 = 4;

pub(crate) struct Badge {
    pub(crate) number: usize,
    pub(crate) centre: Point,
}

/// Whether the options need the drawing measured.
pub(crate) fn wanted(options: &Options) -> bool {
    options.problems || options.changes.as_ref().is_some_and(|changes| !changes.problems.is_empty())
}

pub(crate) fn list(display: &DisplayList<'_>, mut metrics: Metrics, options: &Options) -> Vec<ListedProblem> {
    if options.problems && !display.model.document().errors().is_empty() {
        metrics.add_failed();
    }
    let mut problems = metrics.problems;
    if let Some(changes) = options.changes.as_ref().filter(|_| !options.problems) {
        let added: FxHashSet<_> = changes.problems.iter().collect();
        problems.retain(|problem| added.contains(&problem.key()));
    }
    if display.is_cropped {
        let full: FxHashSet<_> = display.parts.iter().filter(|it| it.role == Role::Full).map(|it| it.item).collect();
        problems.retain(|problem| problem.items.iter().any(|item| full.contains(item)));
    }
    problems.into_iter().zip(1..).map(|(problem, n)| listed(display, problem, n)).collect()
}

fn listed(display: &DisplayList<'_>, problem: Problem, n: usize) -> ListedProblem {
    let drawing = display.drawing;
    let is_here = problem.items.first().is_some_and(|&item| Some(drawing.plane(item)) == display.plane);
    let spot = problem.spot.filter(|&spot| is_here && display.view.contains(spot));
    let boxes = problem.items.iter().flat_map(|&item| [drawing.extent(item), drawing.label(item)]).flatten();
    let room = Rect::around(boxes.chain(spot.map(Rect::at))).unwrap_or_default();
    ListedProblem { n, problem, drawn: spot.is_some(), tile: None, room }
}

/// Puts each badge on its spot or, if an earlier one is there, as near to it as is free.
pub(crate) fn place<'p>(problems: impl Iterator<Item = &'p ListedProblem>, view: Rect, scale: f64) -> Vec<Badge> {
    let radius = RADIUS / scale;
    let inner = view.grown_by(-radius.min(view.width / 2.0), -radius.min(view.height / 2.0));
    let mut steps: Vec<_> = itertools::iproduct!(-REACH..=REACH, -REACH..=REACH).collect();
    steps.sort_by_key(|&(x, y)| (x * x + y * y, -x, -y));
    let mut taken = SpatialIndex::<Point>::new([]);
    let badges = problems.filter(|listed| listed.drawn).filter_map(|listed| {
        let spot = listed.problem.spot?;
        let aside = |&(x, y): &(i32, i32)| Point::new(f64::from(x) * 2.1 * radius, f64::from(y) * 2.1 * radius);
        let is_free = |centre: &Point| {
            let mut is_free = true;
            taken.search(Rect::at(*centre).grown(2.0 * radius), |other| {
                is_free &= centre.distance(*other) >= 2.0 * radius
            });
            is_free
        };
        let free = steps.iter().map(|step| inner.clamp(listed.room.clamp(spot + aside(step)))).find(is_free);
        // Only free spots are recorded, which keeps each search short where problems are heaped up.
        if let Some(centre) = free {
            taken.insert(Rect::at(centre), centre);
        }
        Some(Badge { number: listed.n, centre: free.unwrap_or(inner.clamp(spot)) })
    });
    badges.collect()
}
