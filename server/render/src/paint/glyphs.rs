//! The small pictures in events, gateways, activities and data. Each is drawn around its own centre: a trigger for an
//! event of 36, a gateway's sign for a gateway of 50, a task's icon within 20, a marker within 14.

use bpmn_layout::Point;
use bpmn_model::Kind;

use self::Stroke::{Body, Detail, Line, Solid};
use super::Painter;
use crate::svg::{At, Number};

pub(super) type Glyph = &'static [Stroke];

pub(super) enum Stroke {
    /// An outline that is hollow or filled, as the glyph is.
    Body(&'static str),
    /// A line on a body, which stands out from it either way.
    Detail(&'static str),
    /// A line of this width.
    Line(f64, &'static str),
    /// An area that is always filled.
    Solid(&'static str),
    /// Another glyph, moved by this much.
    Shifted(f64, f64, Glyph),
}

impl Painter<'_> {
    pub(super) fn glyph(&mut self, glyph: Glyph, centre: Point, scale: f64, is_filled: bool) {
        let zoom = if scale == 1.0 { String::new() } else { format!(" scale({})", Number(scale)) };
        self.svg.tag("g").set("transform", format_args!("translate({}){zoom}", At(centre))).open();
        for stroke in glyph {
            let (ink, paper) = (self.fill(is_filled), is_filled.then_some(self.colours.fill));
            match *stroke {
                Body(data) => self.svg.path(data).set_if("fill", ink).end(),
                Detail(data) => self.svg.path(data).set("fill", "none").set_if("stroke", paper).end(),
                Line(width, data) => self.svg.path(data).set("fill", "none").number("stroke-width", width).end(),
                Solid(data) => self.svg.path(data).set("fill", self.colours.stroke).set("stroke", "none").end(),
                Stroke::Shifted(x, y, glyph) => self.glyph(glyph, Point::new(x, y), 1.0, is_filled),
            }
        }
        self.svg.close("g");
    }
}

/// The glyph for an event definition.
pub(super) fn trigger(kind: Kind) -> Option<Glyph> {
    Some(match kind {
        Kind::MessageEventDefinition | Kind::FlowableEventType => ENVELOPE,
        Kind::TimerEventDefinition => CLOCK,
        Kind::ConditionalEventDefinition | Kind::FlowableVariableListenerEventDefinition => {
            &[Body("M-7 -9H7V9H-7Z"), Detail("M-4.5 -6h9M-4.5 -2h9M-4.5 2h9M-4.5 6h9")]
        }
        Kind::SignalEventDefinition => &[Body("M0 -11L9.5 6H-9.5Z")],
        Kind::ErrorEventDefinition => &[Body("M-9 9L-4 -9L3 1L9 -9L4 9L-3 -0.5Z")],
        Kind::EscalationEventDefinition => &[Body("M0 -11L8 9L0 2L-8 9Z")],
        Kind::LinkEventDefinition => &[Body("M-9 -4H2V-8.5L10.5 0L2 8.5V4H-9Z")],
        Kind::CompensateEventDefinition => &[Body("M-11 0L-2 -6.5V6.5ZM-2 0L7 -6.5V6.5Z")],
        Kind::CancelEventDefinition => {
            &[Body("M0 -3.5L6 -9.5L9.5 -6L3.5 0L9.5 6L6 9.5L0 3.5L-6 9.5L-9.5 6L-3.5 0L-9.5 -6L-6 -9.5Z")]
        }
        Kind::TerminateEventDefinition => &[Solid("M-11 0a11 11 0 1 0 22 0a11 11 0 1 0 -22 0Z")],
        _ => return None,
    })
}

/// The icon of a kind of task, and whether it is filled.
pub(super) fn task(kind: Kind) -> Option<(Glyph, bool)> {
    let glyph = match kind {
        Kind::UserTask => PERSON,
        Kind::ServiceTask => &[Stroke::Shifted(-2.5, -2.5, GEAR), Stroke::Shifted(2.5, 2.5, GEAR)],
        Kind::ManualTask => HAND,
        Kind::ScriptTask => SCROLL,
        Kind::BusinessRuleTask => TABLE,
        Kind::SendTask | Kind::ReceiveTask => ENVELOPE,
        _ => return None,
    };
    Some((glyph, kind == Kind::SendTask))
}

pub(super) const ENVELOPE: Glyph = &[Body("M-10 -7H10V7H-10Z"), Detail("M-10 -7L0 0.5L10 -7")];
const CLOCK: Glyph = &[
    Line(2.0, "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0 -22 0Z"),
    Line(
        1.0,
        "M0 -10.5v3M0 10.5v-3M-10.5 0h3M10.5 0h-3M5.2 -9l-1.4 2.5M9 -5.2l-2.5 1.4M9 5.2l-2.5 -1.4M5.2 9l-1.4 -2.5\
               M-5.2 9l1.4 -2.5M-9 5.2l2.5 -1.4M-9 -5.2l2.5 1.4M-5.2 -9l1.4 2.5",
    ),
    Line(1.7, "M2 -6.5L0 0H5"),
];
const FIVE_CORNERS: &str = "M0 -10.5L10 -3.2L6.2 8.5H-6.2L-10 -3.2Z";
pub(super) const PENTAGON: Glyph = &[Body(FIVE_CORNERS)];
pub(super) const BOLD_PENTAGON: Glyph = &[Line(2.2, FIVE_CORNERS)];
pub(super) const HOLLOW_PLUS: Glyph = &[Body("M-3 -10H3V-3H10V3H3V10H-3V3H-10V-3H-3Z")];

pub(super) const CROSS: Glyph =
    &[Solid("M0 -3L5.5 -10.5H10L2.2 0L10 10.5H5.5L0 3L-5.5 10.5H-10L-2.2 0L-10 -10.5H-5.5Z")];
pub(super) const PLUS: Glyph = &[Solid("M-2.5 -14H2.5V-2.5H14V2.5H2.5V14H-2.5V2.5H-14V-2.5H-2.5Z")];
pub(super) const RING: Glyph = &[Line(2.5, "M-12.5 0a12.5 12.5 0 1 0 25 0a12.5 12.5 0 1 0 -25 0Z")];
pub(super) const ASTERISK: Glyph = &[Line(3.6, "M0 -12V12M-12 0H12M-8.5 -8.5L8.5 8.5M-8.5 8.5L8.5 -8.5")];

const PERSON: Glyph = &[
    Body("M-8.5 9.5V4.5Q-8.5 1 -3 -0.8H3Q8.5 1 8.5 4.5V9.5Z"),
    Detail("M-5 9.5V5.5M5 9.5V5.5M-4 -0.4Q0 5.5 4 -0.4"),
    Body("M-4.4 -4.6a4.4 4.6 0 1 0 8.8 0a4.4 4.6 0 1 0 -8.8 0Z"),
    Solid("M-4.4 -4.4a4.4 4.8 0 0 1 8.8 0Q2 -4.6 0.8 -6.2Q-1.5 -4.2 -4.4 -4.4Z"),
];
const GEAR: Glyph = &[
    Body(
        "M4.9 -1.2 6.9 -1.1 6.9 1.1 4.9 1.2 4.4 2.6 5.7 4.1 4.1 5.7 2.6 4.4 1.2 4.9 1.1 6.9 -1.1 6.9 -1.2 4.9 -2.6 4.4 \
         -4.1 5.7 -5.7 4.1 -4.4 2.6 -4.9 1.2 -6.9 1.1 -6.9 -1.1 -4.9 -1.2 -4.4 -2.6 -5.7 -4.1 -4.1 -5.7 -2.6 -4.4 \
         -1.2 -4.9 -1.1 -6.9 1.1 -6.9 1.2 -4.9 2.6 -4.4 4.1 -5.7 5.7 -4.1 4.4 -2.6Z",
    ),
    Detail("M-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0 -4.8 0Z"),
];
const HAND: Glyph = &[
    Body(
        "M-9.5 -1.5Q-9.5 -2.5 -8.5 -3.4L-5.2 -6.4Q-4.6 -7 -3.6 -7H2a1.4 1.4 0 0 1 0 2.8H8.6a1.4 1.4 0 0 1 0 2.8\
         a1.4 1.4 0 0 1 0 2.8H7.2a1.4 1.4 0 0 1 0 2.8H5.2a1.4 1.4 0 0 1 0 2.8H-6.5Q-9.5 7 -9.5 4Z",
    ),
    Detail("M-3 -4.2H2M1 -1.4H8.6M1 1.4H7.2M1 4.2H5.2"),
];
const SCROLL: Glyph = &[
    Body("M-3 -8.5H8C2.5 -5.5 3 -2.8 4.8 0S8 6 3 8.5H-8C-3 6 -4.4 2.8 -6.2 0S-8.5 -5.5 -3 -8.5Z"),
    Detail("M-4.4 -5H1M-4.4 -1.7H1M-2.4 1.7H3M-2 5H3.4"),
];
const TABLE: Glyph =
    &[Body("M-9.5 -7H9.5V7H-9.5Z"), Line(1.0, "M-9.5 2H9.5M-4.5 -3V7"), Solid("M-9.5 -7H9.5V-3H-9.5Z")];

pub(super) const LOOP: Glyph = &[Line(1.5, "M-3.6 4.6A5.8 5.8 0 1 1 1 5.7M-7 5.2H-3.2V1.2")];
pub(super) const UPRIGHT_BARS: Glyph = &[Solid("M-5 -6h2v12h-2ZM-1 -6h2v12h-2ZM3 -6h2v12h-2Z")];
pub(super) const FLAT_BARS: Glyph = &[Solid("M-6 -5v2h12v-2ZM-6 -1v2h12v-2ZM-6 3v2h12v-2Z")];
pub(super) const BOXED_PLUS: Glyph = &[Body("M-7 -7H7V7H-7Z"), Line(1.8, "M-4 0H4M0 -4V4")];
pub(super) const REWIND: Glyph = &[Body("M-7 0L0 -5V5ZM0 0L7 -5V5Z")];
pub(super) const TILDE: Glyph = &[Line(2.2, "M-6.5 1.5Q-3.8 -4 0 0T6.5 -1.5")];
pub(super) const ARROW: Glyph = &[Body("M-6.5 -2.5H1V-6L7 0L1 6V2.5H-6.5Z")];
