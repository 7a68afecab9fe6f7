//! Rasterises SVG with a bundled font and never a system font, so that a PNG is the same on every machine.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use itertools::Itertools;
use resvg::usvg::fontdb::{Database, Source};
use resvg::{tiny_skia, usvg};
use skrifa::{FontRef, MetadataProvider};
use unicode_script::{Script, UnicodeScript};

use crate::display_list::DisplayList;
use crate::{ErrorCode, Options, RenderError};

/// It has the advance widths of Arial.
const FONT: &[u8] = include_bytes!("../font/LiberationSans-Regular.ttf");
/// Four bytes each.
const MOST_PIXELS: u64 = 100_000_000;

pub(crate) fn rasterise(svg: &str, width: u32, height: u32, options: &Options) -> Result<Vec<u8>, RenderError> {
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        let error = ErrorCode::Render.because(format!("A PNG of {width} × {height} pixels is too large"));
        return Err(error.with_hint("Ask for a smaller scale or size, or for SVG."));
    }
    let fonts = fonts(options)?;
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        let font = usvg::FontdbResolver::new(move || fonts);
        // By default an image that is no data URL would be read from the disk.
        let image_href = usvg::ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..Default::default() };
        let resolvers = usvg::Resolvers { font: &font, image_href };
        let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(|it| it.to_string())?;
        let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("the image is too wide")?;
        // Rounding the size can leave a sliver beside the view.
        let [red, green, blue, alpha] = options.theme.paper_and_ink().0.channels();
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
        resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
        pixmap.encode_png().map_err(|error| error.to_string())
    }));
    attempt.unwrap_or_else(|_| Err("the rasteriser crashed".to_owned())).map_err(|cause| {
        ErrorCode::Render.because(format!("The PNG could not be drawn: {cause}")).with_hint("Ask for SVG.")
    })
}

/// A note on the characters in view that no font has.
pub(crate) fn note_on_glyphs(display: &DisplayList<'_>, options: &Options) -> Option<String> {
    let files = std::iter::once(FONT).chain(options.font.as_deref().map(Vec::as_slice));
    let charmaps: Vec<_> = files.flat_map(FontRef::fonts).flatten().map(|font| font.charmap()).collect();
    let mut used = BTreeSet::new();
    for part in display.within(display.view) {
        used.extend(display.drawing.name(part.item).chars());
        used.extend(part.texts().flat_map(|text| &text.block.lines).flat_map(|line| line.text.chars()));
    }
    let is_visible = |c: &char| !c.is_whitespace() && !c.is_control() && c.script() != Script::Inherited;
    let lacking = used.into_iter().filter(is_visible).filter(|&c| charmaps.iter().all(|map| map.map(c).is_none()));
    let scripts = lacking.map(|c| match c.script() {
        Script::Common | Script::Unknown => "symbols",
        script => script.full_name(),
    });
    let scripts = Some(scripts.unique().join(", ")).filter(|scripts| !scripts.is_empty())?;
    Some(format!(
        "The font lacks characters that the labels use ({scripts}). Name a font file that has them, or ask for SVG."
    ))
}

fn fonts(options: &Options) -> Result<Database, RenderError> {
    let mut fonts = Database::new();
    fonts.load_font_source(Source::Binary(Arc::new(FONT)));
    if let Some(font) = &options.font
        && fonts.load_font_source(Source::Binary(font.clone())).is_empty()
    {
        return Err(ErrorCode::Usage.because("The font file is not a TrueType or OpenType font"));
    }
    Ok(fonts)
}
