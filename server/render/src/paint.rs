//! Paints a view of the display list as SVG: shapes and edges, then the labels beside them, then badges.

mod edges;
mod glyphs;
mod shapes;

use bpmn_layout::labels::Label;
use bpmn_layout::text::FIRST_BASELINE;
use bpmn_layout::{Item, Point, Rect};

use crate::Theme;
use crate::badges::{self, Badge};
use crate::colours::{Colour, Colours};
use crate::display_list::{DisplayList, Part, Role};
use crate::halos::{Halo, Look};
use crate::svg::{At, Number, Svg, Tag};

pub(crate) const FONT: &str = "Arial, 'Liberation Sans', Arimo, Helvetica, sans-serif";
const BADGE_COLOUR: &str = "#e03131";
/// A longer outline is drawn solid: its dashes could not be told apart, and each costs time.
const LONGEST_DASHED: f64 = 50_000.0;

pub(crate) fn paint(display: &DisplayList<'_>, view: Rect, size: (u32, u32), badges: &[Badge], theme: Theme) -> String {
    let mut svg = Svg::default();
    svg.tag("svg")
        .set("xmlns", "http://www.w3.org/2000/svg")
        .set("width", size.0)
        .set("height", size.1)
        .set("viewBox", format_args!("{} {} {}", At(view.origin()), Number(view.width), Number(view.height)))
        .set("font-family", FONT)
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        .open();
    svg.new_line();
    svg.rect(view).set("fill", theme.paper_and_ink().0).set("data-background", "").end();
    svg.new_line();
    for part in display.within(view) {
        Painter::new(&mut svg, display, part, theme).element();
    }
    for part in display.within(view) {
        let Some(label) = part.label.as_ref().filter(|label| label.bounds.overlaps(view)) else { continue };
        Painter::new(&mut svg, display, part, theme).outside_label(label);
    }
    crate::run::paint(&mut svg, display);
    badges.iter().for_each(|badge| paint_badge(&mut svg, badge, view.width / f64::from(size.0)));
    svg.close("svg");
    svg.new_line();
    svg.finish()
}

/// Paints one part. Its group sets the fill and stroke, and what is inside inherits them.
struct Painter<'a> {
    svg: &'a mut Svg,
    display: &'a DisplayList<'a>,
    part: &'a Part<'a>,
    colours: Colours,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Align {
    Left,
    Centre,
}

impl<'a> Painter<'a> {
    fn new(svg: &'a mut Svg, display: &'a DisplayList<'a>, part: &'a Part<'a>, theme: Theme) -> Self {
        Self { svg, display, part, colours: theme.colours(part.di) }
    }

    fn element(&mut self) {
        let Colours { fill, stroke, .. } = self.colours;
        let halo = self.part.halo.map(|halo| halo.look().name);
        self.group("data-element-id").set_if("data-halo", halo).set("fill", fill).set("stroke", stroke).open();
        match self.part.item {
            Item::Shape(id) => self.shape(&self.display.drawing[id]),
            Item::Edge(id) => self.edge(&self.display.drawing[id]),
        }
        self.svg.close("g");
        self.svg.new_line();
    }

    fn outside_label(&mut self, label: &Label) {
        self.group("data-label").open();
        if let Some(Look { colour, opacity, .. }) = self.part.halo.map(Halo::look) {
            let tint = self.svg.rect(label.bounds.grown_by(3.0, 1.0)).set("rx", 3);
            tint.set("fill", colour).number("fill-opacity", opacity / 2.0).end();
        }
        self.text(label, Align::Centre);
        self.svg.close("g");
        self.svg.new_line();
    }

    fn group(&mut self, hook: &str) -> Tag<'_> {
        let group = self.svg.tag("g").id(hook, self.display.drawing.id(self.part.item));
        match self.part.role {
            Role::Full => group,
            Role::Context => group.set("data-context", ""),
            Role::Faded => group.set("data-faded", "").set("opacity", 0.4),
        }
    }

    fn text(&mut self, label: &Label, align: Align) {
        let Label { block, bounds } = label;
        let text = self.svg.tag("text").number("font-size", block.font_size);
        let anchor = (align == Align::Centre).then_some("middle");
        text.set_if("text-anchor", anchor).set("fill", self.colours.text).set("stroke", "none").open();
        let x = if align == Align::Centre { bounds.centre().x } else { bounds.x };
        for (index, line) in block.lines.iter().enumerate().filter(|(_, line)| !line.text.is_empty()) {
            let y = bounds.y + (index as f64 + FIRST_BASELINE) * block.line_height();
            self.svg.tag("tspan").number("x", x).number("y", y).open();
            self.svg.text(&line.text);
            self.svg.close("tspan");
        }
        self.svg.close("text");
    }

    /// Paints the halo, if there is one, along the outline that `outline` starts.
    fn halo(&mut self, width: f64, outline: impl FnOnce(&mut Svg) -> Tag<'_>) {
        if let Some(Look { colour, opacity, .. }) = self.part.halo.map(Halo::look) {
            let line = outline(self.svg).set("fill", "none").set("stroke", colour);
            line.number("stroke-opacity", opacity).number("stroke-width", width).end();
        }
    }

    /// The fill of something that is either solid or hollow.
    fn fill(&self, is_solid: bool) -> Option<Colour> {
        is_solid.then_some(self.colours.stroke)
    }
}

fn dashes(pattern: Option<&str>, length: f64) -> Option<&str> {
    pattern.filter(|_| length <= LONGEST_DASHED)
}

/// `pixel` is the length that one pixel of the image covers.
fn paint_badge(svg: &mut Svg, badge: &Badge, pixel: f64) {
    let number = badge.number.to_string();
    let font_size = pixel * (26.0 / number.len() as f64).min(11.0);
    let baseline = badge.centre + Point::new(0.0, 0.36 * font_size);
    svg.tag("g").set("data-problem", &number).set("fill", "#ffffff").open();
    let disc = svg.circle(badge.centre, badges::RADIUS * pixel).set("fill", BADGE_COLOUR);
    disc.set("stroke", "#ffffff").number("stroke-width", pixel).end();
    let text = svg.tag("text").number("x", baseline.x).number("y", baseline.y);
    text.number("font-size", font_size).set("text-anchor", "middle").open();
    svg.text(&number);
    svg.close("text");
    svg.close("g");
    svg.new_line();
}
