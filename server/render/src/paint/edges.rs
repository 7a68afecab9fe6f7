//! Paints flows and associations. Their heads are plain paths: SVG markers need ids, which clash when a page holds
//! several pictures.

use std::fmt::{self, Display};

use bpmn_layout::{Edge, EdgeKind, Point, Segment, geometry};
use bpmn_model::Kind;
use itertools::Itertools;

use super::{Align, Painter, dashes, glyphs};
use crate::display_list::{ENVELOPE, Message};
use crate::svg::{At, Tag};

const WIDTH: f64 = 1.5;
const CORNER: f64 = 5.0;
const HALO: f64 = 9.0;

/// Figures at an end of a line: how far along it from that end, and how far beside it.
const HEAD: &[(f64, f64)] = &[(11.0, 4.0), (0.0, 0.0), (11.0, -4.0)];
const OPEN_HEAD: &[(f64, f64)] = &[(9.0, 5.0), (0.5, 0.0), (9.0, -5.0)];
const DIAMOND: &[(f64, f64)] = &[(0.0, 0.0), (8.0, 5.0), (16.0, 0.0), (8.0, -5.0)];
const SLASH: &[(f64, f64)] = &[(7.0, -5.0), (13.0, 5.0)];

impl Painter<'_> {
    pub(super) fn edge(&mut self, edge: &Edge) {
        let points: Vec<_> = edge.waypoints.iter().copied().dedup_by(|a, b| a.distance(*b) < 0.01).collect();
        let pattern = match edge.kind {
            EdgeKind::Sequence | EdgeKind::Other => None,
            EdgeKind::Message => Some("10 6"),
            EdgeKind::Association | EdgeKind::DataAssociation => Some("0 5"),
        };
        let length = geometry::segments(&points).map(Segment::length).sum();
        self.halo(HALO, |svg| svg.path(Rounded(&points)));
        // Dots need more weight than a line to be seen.
        let width = if pattern == Some("0 5") { 2.0 } else { WIDTH };
        let line = self.svg.path(Rounded(&points)).set("fill", "none").number("stroke-width", width);
        line.set_if("stroke-dasharray", dashes(pattern, length)).end();
        let mut segments = geometry::segments(&points);
        if let Some(first) = segments.next() {
            let last = segments.next_back().unwrap_or(first);
            self.ends(edge, first, Segment::new(last.to, last.from));
        }
        self.part.message.iter().for_each(|message| self.message(message));
    }

    /// `start` and `end` both lead from an end into the line.
    fn ends(&mut self, edge: &Edge, start: Segment, end: Segment) {
        let element = self.part.element;
        match (edge.kind, element.value("associationDirection")) {
            (EdgeKind::Sequence, _) => {
                let ink = self.colours.stroke;
                self.figure(end, HEAD, "Z").set("fill", ink).end();
                let leaves_activity = element.ends().0.is_some_and(|source| source.is(Kind::Activity));
                if edge.is_default {
                    self.figure(start, SLASH, "").number("stroke-width", WIDTH).end();
                } else if leaves_activity && element.child(Kind::ConditionExpression).is_some() {
                    self.figure(start, DIAMOND, "Z").number("stroke-width", WIDTH).end();
                }
            }
            (EdgeKind::Message, _) => {
                self.svg.circle(start.from, 4.0).number("stroke-width", WIDTH).end();
                self.figure(end, HEAD, "Z").number("stroke-width", WIDTH).end();
            }
            (EdgeKind::DataAssociation, _) | (EdgeKind::Association, Some("One")) => self.open_head(end),
            (EdgeKind::Association, Some("Both")) => [start, end].into_iter().for_each(|end| self.open_head(end)),
            _ => {}
        }
    }

    fn open_head(&mut self, end: Segment) {
        self.figure(end, OPEN_HEAD, "").set("fill", "none").number("stroke-width", WIDTH).end();
    }

    fn figure(&mut self, end: Segment, corners: &[(f64, f64)], closing: &str) -> Tag<'_> {
        let unit = end.at(1.0 / end.length()) - end.from;
        let corners = corners.iter().map(|&(along, beside)| {
            At(end.from + Point::new(along * unit.x - beside * unit.y, along * unit.y + beside * unit.x))
        });
        self.svg.path(format_args!("M{}{closing}", corners.format("L")))
    }

    fn message(&mut self, message: &Message) {
        let id = self.part.element.target("messageRef").and_then(|message| message.id()).unwrap_or_default();
        let is_reply = self.part.di.and_then(|di| di.value("messageVisibleKind")) == Some("non_initiating");
        self.svg.tag("g").id("data-message", id).open();
        self.glyph(glyphs::ENVELOPE, message.centre, ENVELOPE.width / 20.0, is_reply);
        message.name.iter().for_each(|name| self.text(name, Align::Centre));
        self.svg.close("g");
    }
}

/// The path data of a line without repeated points, with its corners rounded.
struct Rounded<'p>(&'p [Point]);

impl Display for Rounded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(&first), Some(&last)) = (self.0.first(), self.0.last()) else { return Ok(()) };
        write!(f, "M{}", At(first))?;
        for (&before, &corner, &after) in self.0.iter().tuple_windows() {
            let (back, on) = (Segment::new(corner, before), Segment::new(corner, after));
            let radius = CORNER.min(back.length() / 2.0).min(on.length() / 2.0);
            let (from, to) = (back.at(radius / back.length()), on.at(radius / on.length()));
            write!(f, "L{}Q{} {}", At(from), At(corner), At(to))?;
        }
        write!(f, "L{}", At(last))
    }
}
