//! A run of the process on its diagram: the way that the tokens took, and where they are in the end.

use bpmn_layout::{Item, Point, geometry};
use bpmn_model::ElementId;
use rustc_hash::FxHashMap;

use crate::Run;
use crate::display_list::{DisplayList, Part};
use crate::halos::Halo;
use crate::svg::Svg;

const RADIUS: f64 = 7.0;
/// From the end of a flow to the first token on it, which leaves the arrowhead free.
const CLEARANCE: f64 = 20.0;

pub(crate) struct Token {
    element: ElementId,
    centre: Point,
    /// Whether it only marks the place of one that never comes.
    is_awaited: bool,
}

impl Run {
    /// Where an element is in several lists, the later counts.
    pub(crate) fn halos(&self) -> impl Iterator<Item = (ElementId, Halo)> {
        let taken = self.path.iter().map(|&flow| (flow, Halo::Taken));
        taken.chain(self.awaited.iter().chain([&self.fault]).map(|&element| (element, Halo::Fault)))
    }

    pub(crate) fn tokens(&self, display: &DisplayList<'_>) -> Vec<Token> {
        let mut parts: FxHashMap<_, _> = display.parts.iter().map(|part| (part.element.key(), (part, 0.0))).collect();
        let tokens = self.tokens.iter().map(|&at| (at, false)).chain(self.awaited.iter().map(|&at| (at, true)));
        let place = |(element, is_awaited)| {
            let (part, queue) = parts.get_mut(&element)?;
            let centre = spot(display, part, *queue)?;
            *queue += 2.0 * RADIUS + 2.0;
            Some(Token { element, centre, is_awaited })
        };
        tokens.filter_map(place).collect()
    }
}

/// Tokens queue up backwards from the end of a flow, or along the top of a node.
fn spot(display: &DisplayList<'_>, part: &Part<'_>, queue: f64) -> Option<Point> {
    let Item::Edge(edge) = part.item else { return Some(part.bounds.origin() + Point::new(queue, 0.0)) };
    let (points, mut left) = (&display.drawing[edge].waypoints, CLEARANCE + queue);
    for segment in geometry::segments(points).rev() {
        if left < segment.length() {
            return Some(segment.at(1.0 - left / segment.length()));
        }
        left -= segment.length();
    }
    points.first().copied()
}

pub(crate) fn paint(svg: &mut Svg, display: &DisplayList<'_>) {
    for token in &display.tokens {
        let (hook, halo) = if token.is_awaited { ("data-awaited", Halo::Fault) } else { ("data-token", Halo::Taken) };
        let colour = halo.look().colour;
        let disc =
            svg.circle(token.centre, RADIUS).id(hook, display.model.element(token.element).id().unwrap_or_default());
        match token.is_awaited {
            true => disc.set("fill", "#ffffff").set("stroke", colour).set("stroke-dasharray", "2 3.5"),
            false => disc.set("fill", colour).set("stroke", "#ffffff"),
        }
        .set("stroke-width", 2)
        .end();
        svg.new_line();
    }
}
