//! The icons of element templates.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::*;

const DISC: &str = r#"<circle id="c" cx="1" cy="1" r="1" fill="red"/>"#;

fn svg_icon(content: &str) -> String {
    let icon = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">{content}</svg>"#);
    format!("data:image/svg+xml;base64,{}", STANDARD.encode(icon))
}

fn with_icon(url: &str, format: &str) -> Picture {
    let task = format!(r#"<serviceTask id="A" zeebe:modelerTemplateIcon="{url}"/>"#);
    draw(&file(&task, "A 0 0 100 80"), json!({ "format": format }))
}

#[test]
fn an_icon_takes_the_place_of_the_glyph_as_an_image() {
    let clipped =
        r##"<clipPath id="p"><use href="#c"/></clipPath><style>g{fill:url('#x')}</style><g clip-path="url(#p)"/>"##;
    let escaped = "data:image/svg+xml;utf8,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E".to_owned();
    for url in [svg_icon(DISC), svg_icon(&format!("{DISC}{clipped}")), escaped] {
        let picture = with_icon(&url, "svg");
        assert!(
            svg(&picture).contains(r#"<image x="5" y="5" width="18" height="18" href="data:image/svg+xml;base64,"#)
        );
        assert!(!svg(&picture).contains("<path") && picture.notes.is_empty(), "{url}");
    }
}

#[test]
fn an_icon_that_could_load_run_or_take_long_is_left_out_with_a_note() {
    let contents = [
        "<script>alert(1)</script>",
        r#"<g onload="alert(1)"/>"#,
        r#"<image href="logo.png"/>"#,
        r#"<use xmlns:l="http://www.w3.org/1999/xlink" l:href="other.svg#a"/>"#,
        "<style>@import 'a.css';</style>",
        r#"<rect style="fill: URL( a.svg#b )"/>"#,
        "<foreignObject/>",
        r##"<g id="a"><use href="#a"/></g>"##,
        r#"<mask id="m"><rect mask="url(#m)"/></mask>"#,
        r#"<path stroke-dasharray="0.001"/>"#,
        "<g>",
    ];
    let others = ["https://example.com/a.svg", "file:///a.png", "../a.png", "data:text/html,hello"].map(str::to_owned);
    for url in contents.map(svg_icon).into_iter().chain(others) {
        let picture = with_icon(&url, "svg");
        assert_eq!(svg(&picture), svg(&with_icon("", "svg")), "{url}");
        assert!(picture.notes.concat().starts_with("Template icons left out"), "{url}");
    }
}

#[cfg(feature = "png")]
#[test]
fn a_png_shows_an_svg_or_png_icon() {
    use resvg::tiny_skia::{Color, Pixmap};
    let mut red = Pixmap::new(2, 2).unwrap();
    red.fill(Color::from_rgba8(255, 0, 0, 255));
    for url in [svg_icon(DISC), format!("data:image/png;base64,{}", STANDARD.encode(red.encode_png().unwrap()))] {
        let image = Pixmap::decode_png(&with_icon(&url, "png").image.bytes).unwrap();
        let centre = image.pixel(34, 34).unwrap();
        assert_eq!([centre.red(), centre.green(), centre.blue()], [255, 0, 0], "{url}");
    }
}
