//! Paints events, gateways, activities, pools, lanes, data and artifacts.

use bpmn_layout::labels::{INSIDE_FONT_SIZE, Label};
use bpmn_layout::{Point, Rect, Shape, ShapeKind, Side, Size, text};
use bpmn_model::{Element, FlowNode, Kind};

use super::glyphs::{self, Glyph};
use super::{Align, Painter, dashes};
use crate::display_list::{header, is_black_box};
use crate::svg::{At, Number, Svg, Tag};

const CORNER: f64 = 10.0;
/// The distance between the two lines of a double border.
const DOUBLE: f64 = 3.0;
const HALO: f64 = 6.0;
const MARKER: f64 = 14.0;
const TEMPLATE_ICON: f64 = 18.0;
/// From the top left corner of a task to the centre of its icon.
const ICON: Point = Point::new(14.0, 14.0);

impl Painter<'_> {
    pub(super) fn shape(&mut self, shape: &Shape) {
        let bounds = self.part.bounds;
        self.halo(HALO, |svg| outline(svg, shape.kind, bounds, HALO));
        match shape.kind {
            ShapeKind::Pool | ShapeKind::Lane => self.band(shape, bounds),
            ShapeKind::Gateway => self.gateway(bounds),
            ShapeKind::DataObject => self.data_object(bounds),
            ShapeKind::DataStore => self.data_store(bounds),
            ShapeKind::Annotation => self.annotation(bounds),
            ShapeKind::Group => self.border(shape.kind, 0.0, 1.5, Some("10 6 0 6")).set("fill", "none").end(),
            kind if kind.is_event() => self.event(kind, bounds),
            kind if kind.is_activity() => self.activity(shape, bounds),
            kind => self.border(kind, 0.0, 1.5, None).end(),
        }
        if let Some(caption) = &self.part.caption {
            self.text(caption, if shape.kind == ShapeKind::Annotation { Align::Left } else { Align::Centre });
        }
    }

    fn border(&mut self, kind: ShapeKind, inset: f64, width: f64, pattern: Option<&str>) -> Tag<'_> {
        let bounds = self.part.bounds;
        let pattern = dashes(pattern, 2.0 * (bounds.width + bounds.height));
        outline(self.svg, kind, bounds, -inset).number("stroke-width", width).set_if("stroke-dasharray", pattern)
    }

    fn event(&mut self, kind: ShapeKind, bounds: Rect) {
        let node = self.part.element.cast::<FlowNode<'_>>();
        let pattern = node.is_some_and(|node| !node.is_interrupting()).then_some("5 4.5");
        match kind {
            ShapeKind::StartEvent => self.border(kind, 0.0, 2.0, pattern).end(),
            ShapeKind::EndEvent => self.border(kind, 0.0, 4.0, None).end(),
            _ => {
                self.border(kind, 0.0, 1.5, pattern).end();
                // The inner ring is shorter, and its dashes with it, so that both rings break at the same places.
                self.border(kind, DOUBLE, 1.5, pattern.map(|_| "4.17 3.75")).set("fill", "none").end();
            }
        }
        if let Some(url) = &self.part.icon {
            self.template_icon(url, bounds.centre(), 2.0 * radius(bounds) / 36.0);
        } else if let Some(glyph) = node.and_then(trigger) {
            self.glyph(glyph, bounds.centre(), 2.0 * radius(bounds) / 36.0, self.part.element.is(Kind::ThrowEvent));
        }
    }

    fn gateway(&mut self, bounds: Rect) {
        self.border(ShapeKind::Gateway, 0.0, 2.0, None).end();
        let (element, centre) = (self.part.element, bounds.centre());
        let scale = bounds.width.min(bounds.height) / 50.0;
        let glyph = match element.kind() {
            // A shape that only exists in memory is drawn as it would be written.
            Kind::ExclusiveGateway if self.part.di.is_none() || self.part.di_flag("isMarkerVisible") => glyphs::CROSS,
            Kind::ParallelGateway => glyphs::PLUS,
            Kind::InclusiveGateway => glyphs::RING,
            Kind::ComplexGateway => glyphs::ASTERISK,
            Kind::EventBasedGateway => {
                let is_parallel = element.value("eventGatewayType") == Some("Parallel");
                self.svg.circle(centre, 15.0 * scale).end();
                if !is_parallel && element.flag("instantiate") != Some(true) {
                    self.svg.circle(centre, 12.0 * scale).set("fill", "none").end();
                }
                let (glyph, size) =
                    if is_parallel { (glyphs::HOLLOW_PLUS, 1.0) } else { (glyphs::BOLD_PENTAGON, 0.75) };
                return self.glyph(glyph, centre, size * scale, false);
            }
            _ => return,
        };
        self.glyph(glyph, centre, scale, false);
    }

    fn activity(&mut self, shape: &Shape, bounds: Rect) {
        let (element, is_open) = (self.part.element, self.part.is_open(shape));
        let width = if shape.kind == ShapeKind::CallActivity { 5.0 } else { 2.0 };
        match shape.kind {
            ShapeKind::EventSubProcess => self.border(shape.kind, 0.0, 2.5, Some("0 5.5")).end(),
            kind if element.is(Kind::Transaction) => {
                self.border(kind, 0.0, 1.5, None).end();
                self.border(kind, DOUBLE, 1.5, None).set("fill", "none").end();
            }
            kind => self.border(kind, 0.0, width, None).end(),
        }
        let icon = bounds.origin() + ICON;
        if let Some(url) = &self.part.icon {
            self.template_icon(url, icon, 1.0);
        } else if element.is(Kind::ReceiveTask) && element.flag("instantiate") == Some(true) {
            self.small_start_event(icon, Some(glyphs::ENVELOPE), true);
        } else if let Some((glyph, is_filled)) = glyphs::task(element.kind()) {
            self.glyph(glyph, icon, 1.0, is_filled);
        } else if shape.kind == ShapeKind::EventSubProcess && !is_open {
            let start = element.nodes().find(|node| node.is(Kind::StartEvent));
            start.into_iter().for_each(|start| self.small_start_event(icon, trigger(start), start.is_interrupting()));
        }
        let has_content = shape.kind.is_sub_process() || shape.kind == ShapeKind::CallActivity;
        let markers = [
            element.child(Kind::LoopCharacteristics).map(loop_marker),
            (has_content && !is_open).then_some(glyphs::BOXED_PLUS),
            (element.flag("isForCompensation") == Some(true)).then_some(glyphs::REWIND),
            element.is(Kind::AdHocSubProcess).then_some(glyphs::TILDE),
        ];
        self.markers(&markers.into_iter().flatten().collect::<Vec<_>>());
    }

    /// Icons are drawn for white paper, so on a dark shape they get some.
    fn template_icon(&mut self, url: &str, centre: Point, scale: f64) {
        let place = Rect::centred(centre, Size::new(TEMPLATE_ICON * scale, TEMPLATE_ICON * scale));
        if self.colours.fill.is_dark() {
            self.svg
                .rect(place.grown(scale))
                .number("rx", 4.0 * scale)
                .set("fill", "#ffffff")
                .set("stroke", "none")
                .end();
        }
        self.svg.boxed("image", place).set("href", url).end();
    }

    fn small_start_event(&mut self, centre: Point, trigger: Option<Glyph>, is_interrupting: bool) {
        self.svg.circle(centre, 11.0).set_if("stroke-dasharray", (!is_interrupting).then_some("3.5 3.4")).end();
        trigger.into_iter().for_each(|glyph| self.glyph(glyph, centre, 0.65, false));
    }

    /// A row of markers, centred above the bottom.
    fn markers(&mut self, markers: &[Glyph]) {
        let bottom = self.part.bounds.port(Side::Bottom);
        for (index, glyph) in markers.iter().enumerate() {
            let across = (index as f64 - (markers.len() - 1) as f64 / 2.0) * (MARKER + 3.0);
            self.glyph(glyph, bottom + Point::new(across, -4.0 - MARKER / 2.0), 1.0, false);
        }
    }

    fn band(&mut self, shape: &Shape, bounds: Rect) {
        let opacity = (shape.kind == ShapeKind::Lane).then_some(if self.colours.is_filled { 0.35 } else { 0.0 });
        self.border(shape.kind, 0.0, 1.5, None).set_if("fill-opacity", opacity).end();
        let strip = header(shape, bounds);
        if shape.kind == ShapeKind::Pool && !is_black_box(shape) {
            let from =
                if shape.horizontal { Point::new(strip.right(), strip.y) } else { Point::new(strip.x, strip.bottom()) };
            let to = Point::new(strip.right(), strip.bottom());
            self.svg.path(format_args!("M{}L{}", At(from), At(to))).number("stroke-width", 1.5).end();
        }
        let multiplicity = self.part.element.child(Kind::ParticipantMultiplicity);
        if multiplicity.is_some_and(|it| it.number("maximum").is_none_or(|maximum| maximum != 1.0)) {
            self.markers(&[glyphs::UPRIGHT_BARS]);
        }
        if !shape.name.trim().is_empty() {
            self.band_name(&shape.name, strip, shape.horizontal != is_black_box(shape));
        }
    }

    fn band_name(&mut self, name: &str, strip: Rect, is_turned: bool) {
        let block = text::wrap_whole_words(name, INSIDE_FONT_SIZE, if is_turned { strip.height } else { strip.width });
        let label = Label { bounds: Rect::centred(strip.centre(), block.size()), block };
        if !is_turned {
            return self.text(&label, Align::Centre);
        }
        self.svg.tag("g").set("transform", format_args!("rotate(-90 {})", At(strip.centre()))).open();
        self.text(&label, Align::Centre);
        self.svg.close("g");
    }

    fn data_object(&mut self, bounds: Rect) {
        let element = self.part.element;
        let fold = 0.3 * bounds.width.min(bounds.height);
        let [left, top, right, bottom, crease, corner] =
            [bounds.x, bounds.y, bounds.right(), bounds.bottom(), bounds.right() - fold, bounds.y + fold].map(Number);
        let page = format_args!("M{left} {top}H{crease}L{right} {corner}V{bottom}H{left}Z");
        self.svg.path(page).number("stroke-width", 2.0).end();
        let fold = self.svg.path(format_args!("M{crease} {top}V{corner}H{right}"));
        fold.set("fill", "none").number("stroke-width", 1.5).end();
        if element.target("dataObjectRef").unwrap_or(element).flag("isCollection") == Some(true) {
            self.markers(&[glyphs::UPRIGHT_BARS]);
        }
        if element.is(Kind::DataInput) || element.is(Kind::DataOutput) {
            self.glyph(glyphs::ARROW, bounds.origin() + Point::new(11.0, 11.0), 1.0, element.is(Kind::DataOutput));
        }
    }

    fn data_store(&mut self, bounds: Rect) {
        let lid = bounds.height * 0.14;
        let [left, right, top, bottom] = [bounds.x, bounds.right(), bounds.y + lid, bounds.bottom() - lid].map(Number);
        let arc = format!("A{} 0 0 0", At(Point::new(bounds.width / 2.0, lid)));
        let body = format_args!("M{left} {top}V{bottom}{arc} {right} {bottom}V{top}{arc} {left} {top}Z");
        self.svg.path(body).number("stroke-width", 2.0).end();
        let rims = [1.0, 1.7, 2.4]
            .map(|depth| Number(bounds.y + lid * depth))
            .map(|y| format!("M{left} {y}{arc} {right} {y}"));
        self.svg.path(rims.concat()).set("fill", "none").number("stroke-width", 1.5).end();
    }

    fn annotation(&mut self, bounds: Rect) {
        // The box is there even when it is clear, to take clicks.
        let opacity = (!self.colours.is_filled).then_some(0);
        self.svg.rect(bounds).set("stroke", "none").set_if("fill-opacity", opacity).end();
        let tip = At(bounds.origin() + Point::new(10.0, 0.0));
        self.svg
            .path(format_args!("M{tip}h-10v{}h10", Number(bounds.height)))
            .set("fill", "none")
            .number("stroke-width", 1.5)
            .end();
    }
}

/// Starts the outline of a kind of shape, `outset` further out.
fn outline(svg: &mut Svg, kind: ShapeKind, bounds: Rect, outset: f64) -> Tag<'_> {
    match kind {
        _ if kind.is_event() => svg.circle(bounds.centre(), radius(bounds) + outset),
        ShapeKind::Gateway => {
            let [a, b, c, d] = Side::ALL.map(|side| At(bounds.grown(outset * std::f64::consts::SQRT_2).port(side)));
            svg.path(format_args!("M{a}L{b}L{c}L{d}Z"))
        }
        _ if kind.is_activity() || kind == ShapeKind::Group => {
            svg.rect(bounds.grown(outset)).number("rx", CORNER + outset)
        }
        _ => svg.rect(bounds.grown(outset)),
    }
}

fn radius(bounds: Rect) -> f64 {
    (bounds.width + bounds.height) / 4.0
}

fn trigger(event: FlowNode<'_>) -> Option<Glyph> {
    match event.event_definitions().count() {
        0 | 1 => glyphs::trigger(event.trigger()?),
        _ if event.flag("parallelMultiple") == Some(true) => Some(glyphs::HOLLOW_PLUS),
        _ => Some(glyphs::PENTAGON),
    }
}

fn loop_marker(characteristics: Element<'_>) -> Glyph {
    match characteristics.flag("isSequential") {
        _ if characteristics.is(Kind::StandardLoopCharacteristics) => glyphs::LOOP,
        Some(true) => glyphs::FLAT_BARS,
        _ => glyphs::UPRIGHT_BARS,
    }
}
