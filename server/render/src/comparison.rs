//! Two versions of a model in one picture, the old above the new, for each plane on which they differ.

use bpmn_layout::Rect;
use bpmn_model::Model;
use itertools::Itertools;

use crate::halos::{Halo, Look};
use crate::paint::FONT;
use crate::svg::{Number, Svg};
use crate::{Changes, Format, Image, Options, RenderError, encode, planes, render};

const TITLE_HEIGHT: f64 = 32.0;
const LEAST_WIDTH: f64 = 520.0;
const LEGEND: [(Halo, &str); 4] =
    [(Halo::Created, "added"), (Halo::Removed, "removed"), (Halo::Changed, "changed"), (Halo::Moved, "moved")];
const LEGEND_PITCH: f64 = 78.0;
const MOST_PLANES: usize = 6;

/// One side of a comparison.
pub struct Version<'m> {
    pub model: &'m Model,
    pub changes: Changes,
}

/// Draws both versions with their halos, and returns the image with notes on it. Of the options, those of size, format,
/// theme and plane count.
pub fn compare(versions: &[Version<'_>; 2], options: &Options) -> Result<(Image, Vec<String>), RenderError> {
    options.check()?;
    let planes = versions.each_ref().map(Planes::of);
    let mut chosen = planes.iter().flat_map(|planes| &planes.changed).unique().cloned().collect_vec();
    chosen.sort_by_key(Option::is_some);
    let mut notes = Vec::new();
    if chosen.len() > MOST_PLANES && options.plane.is_none() {
        let rest = chosen.drain(MOST_PLANES..).flatten().map(|id| format!("`{id}`")).join(", ");
        notes.push(format!("These planes have changed too: {rest}."));
    }
    if chosen.is_empty() || options.plane.is_some() {
        chosen = vec![options.plane.clone()];
    }
    let mut panels = Vec::new();
    for plane in chosen {
        let is_unknown = !planes.iter().any(|planes| planes.has(plane.as_ref()));
        for ((version, planes), side) in versions.iter().zip(&planes).zip(["Before", "After"]) {
            if version.model.definitions().is_none() || !(is_unknown || planes.has(plane.as_ref())) {
                continue;
            }
            let (format, changes) = (Format::Svg, Some(version.changes.clone()));
            let shown = plane.clone().or_else(|| planes.all.first().cloned()).filter(|id| !id.is_empty());
            let picture = render(version.model, &Options { format, changes, plane: shown, ..options.clone() })?;
            notes.extend(picture.notes.iter().map(|note| format!("{side}: {note}")));
            let name = plane.as_ref().and_then(|id| version.model.by_id(id)).map(|element| element.mention());
            panels.push((name.map_or(side.to_owned(), |name| format!("{side}: {name}")), picture.image));
        }
    }
    Ok((stack(&panels, options)?, notes))
}

struct Planes {
    all: Vec<String>,
    /// Those with a halo. None stands for the first plane, whose id changes when a process gets a pool.
    changed: Vec<Option<String>>,
}

impl Planes {
    fn of(Version { model, changes }: &Version<'_>) -> Self {
        let drawing = crate::limit::read_drawing(model);
        let (items, all) = (drawing.items_by_id(), planes::all(model, &drawing).map(|(_, name)| name.id).collect_vec());
        let drawn =
            changes.halos().filter_map(|(id, _)| items.get(id).copied()).filter(|&item| drawing.extent(item).is_some());
        let changed =
            drawn.map(|item| drawing.plane(item)).unique().map(|plane| planes::id(model, &drawing, Some(plane)));
        Self { changed: changed.map(|id| Some(id).filter(|id| all.first() != Some(id))).collect(), all }
    }

    fn has(&self, plane: Option<&String>) -> bool {
        plane.is_none_or(|id| self.all.contains(id))
    }
}

fn stack(panels: &[(String, Image)], options: &Options) -> Result<Image, RenderError> {
    let width = panels.iter().map(|(_, image)| f64::from(image.width)).fold(LEAST_WIDTH, f64::max);
    let height = panels.iter().map(|(_, image)| TITLE_HEIGHT + f64::from(image.height)).sum::<f64>().max(TITLE_HEIGHT);
    let (paper, ink) = options.theme.paper_and_ink();
    let mut svg = Svg::default();
    let root =
        svg.tag("svg").set("xmlns", "http://www.w3.org/2000/svg").number("width", width).number("height", height);
    root.set("viewBox", format_args!("0 0 {} {}", Number(width), Number(height))).set("font-family", FONT).open();
    svg.rect(Rect::new(0.0, 0.0, width, height)).set("fill", paper).end();
    let write = |svg: &mut Svg, x: f64, top: f64, text: &str| {
        svg.tag("text").number("x", x).number("y", top + 21.0).set("font-size", 13).set("fill", ink).open();
        svg.text(text);
        svg.close("text");
    };
    let mut top = 0.0;
    for (title, image) in panels {
        svg.rect(Rect::new(0.0, top, width, TITLE_HEIGHT)).set("fill", ink).set("fill-opacity", 0.08).end();
        write(&mut svg, 12.0, top, title);
        svg.tag("g").set("transform", format_args!("translate(0 {})", Number(top + TITLE_HEIGHT))).open();
        svg.embed(&String::from_utf8_lossy(&image.bytes));
        svg.close("g");
        top += TITLE_HEIGHT + f64::from(image.height);
    }
    for (place, (halo, word)) in LEGEND.into_iter().rev().enumerate() {
        let (x, Look { colour, opacity, .. }) = (width - LEGEND_PITCH * (place + 1) as f64, halo.look());
        svg.rect(Rect::new(x, 10.0, 12.0, 12.0)).set("rx", 3).set("fill", colour).number("fill-opacity", opacity).end();
        write(&mut svg, x + 16.0, 0.0, word);
    }
    svg.close("svg");
    svg.new_line();
    encode(svg.finish(), width as u32, height as u32, options)
}
