use crate::ColumnUnit::{Utf8, Utf16};
use crate::{Document, LineIndex, Position};

#[test]
fn columns_count_in_the_unit_asked_for() {
    let index = LineIndex::new("a\r\nü😀x\ry");
    assert_eq!(index.position(9.into(), Utf16), Position { line: 1, character: 3 });
    assert_eq!(index.position(9.into(), Utf8), Position { line: 1, character: 6 });
    assert_eq!(index.position(11.into(), Utf16), Position { line: 2, character: 0 });
}

#[test]
fn impossible_positions_move_back() {
    let index = LineIndex::new("ü😀\r\nb");
    let offset = |line, character, unit| u32::from(index.offset(Position { line, character }, unit));
    assert_eq!([offset(0, 2, Utf16), offset(0, 4, Utf8), offset(0, 99, Utf16), offset(7, 0, Utf16)], [2, 2, 6, 9]);
}

#[test]
fn the_innermost_element_is_found_at_an_offset() {
    let document = Document::parse("<a><b><c/></b> </a> ");
    let name_at = |offset: u32| document.element_at(offset.into()).map(|element| element.name());
    assert_eq!([0, 6, 11, 14, 19].map(name_at), [Some("a"), Some("c"), Some("b"), Some("a"), None]);
}
