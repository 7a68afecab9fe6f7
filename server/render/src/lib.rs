//! Pictures of BPMN diagrams, as SVG and PNG, without a browser.
//!
//! [`render`] picks a plane, lists its shapes and edges as the *parts* of a *display list*, narrows that to a crop,
//! marks it with *halos* (coloured outlines) and *badges* (numbered discs), and paints it as SVG. A PNG is that SVG,
//! rasterised. Equal input gives equal bytes.

mod badges;
mod bare_edges;
mod colours;
mod comparison;
mod crop;
mod display_list;
mod error;
mod halos;
mod icon;
mod limit;
mod notes;
mod options;
mod paint;
mod picture;
mod planes;
#[cfg(feature = "png")]
mod png;
mod run;
mod svg;
mod tiles;

#[cfg(test)]
mod tests;

use bpmn_layout::{Rect, metrics};
use bpmn_model::Model;

pub use crate::comparison::{Version, compare};
use crate::display_list::DisplayList;
pub use crate::error::{ErrorCode, RenderError};
pub use crate::options::{Around, Changes, Format, Options, Path, Run, Theme};
pub use crate::picture::{Image, ListedProblem, Picture, PlaneName, Tile};

/// Below this scale, labels are hard to read.
const READABLE_SCALE: f64 = 0.75;

/// Draws one plane of a model.
pub fn render(model: &Model, options: &Options) -> Result<Picture, RenderError> {
    options.check()?;
    let mut notes = Vec::from_iter(notes::about_text(model)?);
    let mut drawing = limit::read_drawing(model);
    let mut problems = if badges::wanted(options) { metrics::measure(&drawing) } else { Default::default() };
    if !drawing.has_diagram() && !drawing.shapes.is_empty() {
        bpmn_layout::redraw(&mut drawing);
        // An empty plane of the file must not come before those that are now filled.
        drawing.planes.iter_mut().for_each(|plane| plane.di = None);
        problems.problems.iter_mut().for_each(|problem| problem.spot = None);
        notes.push("The file has no diagram, so this one was laid out for the picture. Nothing is written.".to_owned());
    }
    bare_edges::connect(model, &mut drawing);
    let crop = crop::resolve(model, &drawing, options)?;
    let plane = planes::choose(model, &drawing, options, crop.as_ref())?;
    let mut display = DisplayList::new(model, &drawing, plane);
    notes.extend(notes::about_diagram(&display)?);
    if let Some(crop) = &crop {
        notes.extend(crop.narrow(&mut display)?);
    }
    notes.extend(halos::mark(&mut display, options)?);
    if crop.is_none() && !options.tiles && options.scale_for(display.view) < READABLE_SCALE.min(options.scale) {
        notes.extend(halos::focus(&mut display));
    }

    let mut problems = badges::list(&display, problems, options);
    let scale = options.scale_for(display.view);
    let tiles = match options.tiles {
        true => tiles::split(&display, &mut problems, options, &mut notes)?,
        false => Vec::new(),
    };
    notes.extend(notes::about_scale(scale, options));
    #[cfg(feature = "png")]
    if options.format == Format::Png {
        notes.extend(png::note_on_glyphs(&display, options));
    }
    Ok(Picture {
        image: image_of(&display, display.view, scale, problems.iter(), options)?,
        scale,
        plane: planes::id(model, &drawing, plane),
        planes: planes::all(model, &drawing).filter(|&(other, _)| Some(other) != plane).map(|(_, name)| name).collect(),
        notes,
        problems,
        nodes: crop.map(|_| display.nodes()),
        tiles,
    })
}

/// The image of one part of the display list.
fn image_of<'p>(
    display: &DisplayList<'_>,
    view: Rect,
    scale: f64,
    problems: impl Iterator<Item = &'p ListedProblem>,
    options: &Options,
) -> Result<Image, RenderError> {
    let [width, height] = [view.width, view.height].map(|length| (length * scale).round().max(1.0) as u32);
    let badges = badges::place(problems, view, scale);
    let svg = paint::paint(display, view, (width, height), &badges, options.theme);
    encode(svg, width, height, options)
}

fn encode(svg: String, width: u32, height: u32, options: &Options) -> Result<Image, RenderError> {
    let bytes = match options.format {
        Format::Svg => svg.into_bytes(),
        #[cfg(feature = "png")]
        Format::Png => png::rasterise(&svg, width, height, options)?,
        #[cfg(not(feature = "png"))]
        Format::Png => return Err(ErrorCode::Render.because("This build cannot draw PNG").with_hint("Ask for SVG.")),
    };
    Ok(Image::new(bytes, width, height))
}
