//! The icon that an element template has left on an element.
//!
//! It comes from the file, so it is not trusted. It is drawn only as an `image` with a data URL, where it can neither
//! run nor reach into the picture. Not every viewer keeps an image from loading others, and a small one can take hours
//! to draw, so an icon that might do either is left out.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bpmn_model::{Element, Kind, Namespace};
use bpmn_syntax::{Document, XmlElement};
use data_url::DataUrl;
use imagesize::ImageType;

const LONGEST_URL: usize = 256 << 10;
const MOST_PIXELS: usize = 2048 * 2048;
const MOST_ELEMENTS: usize = 1000;
const SVG: &str = "http://www.w3.org/2000/svg";
const READ_NAMESPACES: [&str; 4] = ["", SVG, "http://www.w3.org/1999/xlink", "http://www.w3.org/XML/1998/namespace"];
/// Among those left out are scripts, links, other images, animations, filters and patterns.
#[rustfmt::skip]
const PLAIN_ELEMENTS: &[&str] = &[
    "svg", "g", "defs", "title", "desc", "metadata", "style", "switch", "use", "path", "rect", "circle", "ellipse", "line",
    "polyline", "polygon", "text", "tspan", "linearGradient", "radialGradient", "stop", "clipPath", "mask",
];

/// The icon as the file has it.
pub(crate) fn stated(element: Element<'_>) -> Option<&str> {
    let can_show_one = element.is(Kind::Activity) || element.is(Kind::Event);
    let icon = can_show_one.then(|| element.vendor_attribute(Namespace::Zeebe, "modelerTemplateIcon"))??;
    Some(icon.as_str()).filter(|url| !url.is_empty())
}

/// The icon as a data URL of our own making, if it can be drawn.
pub(crate) fn vetted(url: &str) -> Option<String> {
    let (bytes, _) = DataUrl::process(Some(url).filter(|url| url.len() <= LONGEST_URL)?).ok()?.decode_to_vec().ok()?;
    let is_small =
        || imagesize::blob_size(&bytes).is_ok_and(|size| size.width.saturating_mul(size.height) <= MOST_PIXELS);
    let format = match imagesize::image_type(&bytes) {
        Ok(ImageType::Png) if is_small() => "png",
        Ok(ImageType::Jpeg) if is_small() => "jpeg",
        _ => str::from_utf8(&bytes).is_ok_and(is_plain_svg).then_some("svg+xml")?,
    };
    Some(format!("data:image/{format};base64,{}", STANDARD.encode(bytes)))
}

fn is_plain_svg(text: &str) -> bool {
    let document = Document::parse(text.trim_start_matches('\u{feff}'));
    let is_svg = document.root().is_some_and(|root| root.local_name() == "svg" && root.namespace_uri() == SVG);
    is_svg
        && document.errors().is_empty()
        && document.elements().len() <= MOST_ELEMENTS
        && !["<!ENTITY", "<!ATTLIST", "<?xml-stylesheet"].iter().any(|markup| text.contains(markup))
        && document.elements().all(is_plain)
        && is_cheap(&document)
}

fn is_plain(element: XmlElement<'_>) -> bool {
    let is_allowed = match element.namespace_uri() {
        SVG => PLAIN_ELEMENTS.contains(&element.local_name()),
        // Drawing programs keep their own notes in an icon.
        other => !other.is_empty() && other != "http://www.w3.org/1999/xhtml",
    };
    let is_plain_attribute = |name: &str, value: &str| match name {
        "href" => value.starts_with('#'),
        _ => !name.starts_with("on") && is_plain_style(&format!("{name}:{value}")),
    };
    let mut read = element.attributes().filter(|attribute| READ_NAMESPACES.contains(&attribute.namespace_uri()));
    is_allowed
        && read.all(|attribute| is_plain_attribute(attribute.local_name(), attribute.value().as_str()))
        && (element.local_name() != "style" || is_plain_style(element.text().as_str()))
}

/// Whether it refers only to parts of the icon, and has no dashes or filters, which cost time without bound.
fn is_plain_style(css: &str) -> bool {
    let css = css.to_ascii_lowercase().replace([' ', '\t', '\r', '\n', '"', '\''], "");
    let is_always = |start: &str, rest: &str| css.split(start).skip(1).all(|after| after.starts_with(rest));
    !css.contains(['\\', '@'])
        && !css.contains("image-set")
        && is_always("url(", "#")
        && is_always("dasharray", ":none")
        && is_always("filter", ":none")
}

/// Whether no part is drawn again and again: a `use` names only a plain shape, and no mask has a mask.
fn is_cheap(document: &Document) -> bool {
    let is_mask = |element: &XmlElement<'_>| matches!(element.local_name(), "mask" | "clipPath");
    let names_mask = |text: &str| text.contains("mask:") || text.contains("clip-path");
    let has_mask = |element: XmlElement<'_>| {
        element
            .attributes()
            .any(|it| names_mask(&format!("{}:{}", it.local_name(), it.value().as_str().replace(' ', ""))))
    };
    let is_plain_shape = |it: XmlElement<'_>| it.local_name() != "use" && it.descendants().len() == 0 && !has_mask(it);
    let uses = document.elements().filter(|element| element.local_name() == "use");
    let used: Vec<_> = uses.flat_map(|it| it.attributes()).filter(|it| it.local_name() == "href").collect();
    let is_used = |element: &XmlElement<'_>| {
        let mut ids = element.attributes().filter(|it| it.local_name() == "id").map(|id| id.value().trimmed());
        ids.any(|id| used.iter().any(|it| it.value().trimmed().strip_prefix('#').map(str::trim) == Some(id)))
    };
    let masks = || document.elements().filter(is_mask);
    // A style sheet can give any element a mask.
    let mut sheets = document.elements().filter(|element| element.local_name() == "style");
    document.elements().filter(is_used).all(is_plain_shape)
        && !masks().flat_map(|mask| mask.descendants().chain([mask])).any(has_mask)
        && (masks().count() <= 3 && masks().all(|mask| mask.descendants().len() <= 4)
            || !sheets.any(|sheet| names_mask(&sheet.text().as_str().replace(char::is_whitespace, ""))))
}
