use bpmn_layout::Point;
use expect_test::expect;
use serde_json::json;

use super::*;
use crate::Changes;

fn after_edit(text: &str, changes: Changes) -> Picture {
    render(&Model::parse(text), &Options { changes: Some(changes), ..Options::default() }).unwrap()
}

fn ids(ids: &str) -> Vec<String> {
    ids.split(' ').map(str::to_owned).collect()
}

/// The centre and radius of each badge.
fn badges(svg: &[u8]) -> Vec<(Point, f64)> {
    let model = Model::parse(str::from_utf8(svg).unwrap());
    let discs = model.elements().filter(|it| it.value("data-problem").is_some()).filter_map(|it| it.children().next());
    discs
        .map(|disc| (Point::new(disc.number("cx").unwrap(), disc.number("cy").unwrap()), disc.number("r").unwrap()))
        .collect()
}

#[test]
fn the_gravest_change_gives_the_halo_and_a_moved_frame_has_none() {
    let text = file(
        r#"<laneSet><lane id="L"/></laneSet><task id="A"/><task id="B"/><task id="C"/>"#,
        "L 0 0 500 99; A 50 9 80 80; B 150 9 80 80; C 250 9 80 80",
    );
    let changes = Changes { created: ids("A Gone"), changed: ids("A B"), moved: ids("A B C L"), ..Changes::default() };
    assert_eq!(cast(&after_edit(&text, changes)), "L A:created B:changed C:moved");
}

#[test]
fn an_edit_in_a_long_process_is_shown_close_up() {
    let changes = Changes { changed: ids("Activity_OrderRoof"), moved: ids("Event_HandedOver"), ..Changes::default() };
    let picture = after_edit(LONG, changes);
    assert_eq!((picture.scale, picture.image.width), (1.0, 300 + 120 + 80));
    assert!(picture.notes[0].contains("only what is marked"));
}

#[test]
fn a_highlight_must_exist_and_should_be_in_view() {
    let picture = draw(LONG, json!({ "ids": ["Event_Signed"], "highlight": ["Event_Signed", "Event_HandedOver"] }));
    assert!(cast(&picture).starts_with("Event_Signed:highlight"));
    assert_eq!(picture.notes, ["Highlighted, but not in the picture: `Event_HandedOver`."]);
    assert!(refusal(LONG, json!({ "highlight": ["Nothing"] })).starts_with("E_NOT_FOUND"));
}

#[test]
fn badges_keep_their_size_and_step_aside() {
    let text = file(
        r#"<task id="A"/><task id="B"/><task id="C"/><task id="E"/><task id="Far"/>"#,
        "A 0 0 100 80; B 0 0 100 80; C 0 0 100 80; Far 500 0 100 80",
    );
    let picture = draw(&text, json!({ "problems": true, "scale": 0.5 }));
    expect![[r#"
        {"n":1,"kind":"overlaps","ids":["A","B"],"drawn":true}
        {"n":2,"kind":"overlaps","ids":["A","C"],"drawn":true}
        {"n":3,"kind":"overlaps","ids":["B","C"],"drawn":true}
        {"n":4,"kind":"missing","ids":["E"],"drawn":false}"#]]
    .assert_eq(&picture.problems.iter().map(|problem| json!(problem)).join("\n"));
    let badges = badges(&picture.image.bytes);
    assert_eq!((badges.len(), badges[0]), (3, (Point::new(50.0, 40.0), 18.0)));
    assert!(badges.iter().cartesian_product(&badges).all(|(a, b)| a == b || a.0.distance(b.0) >= 36.0));
    assert_eq!(draw(&text, json!({ "problems": true, "ids": ["C"] })).problems.len(), 2);

    let added = Changes { problems: vec![picture.problems[1].problem.key()], ..Changes::default() };
    let listed = after_edit(&text, added).problems;
    assert_eq!((listed.len(), listed[0].n, &listed[0].problem), (1, 1, &picture.problems[1].problem));
}

#[test]
fn tiles_are_even_and_share_out_the_columns() {
    assert_eq!(draw(LONG, json!({})).notes, ["At scale 0.29 labels are hard to read. Ask for a crop or for tiles."]);
    let picture = draw(LONG, json!({ "tiles": true }));
    expect![[r#"
        {"n":1,"width":1739,"height":125,"tokens":277,"columns":[1,11],"band":1}
        {"n":2,"width":1600,"height":125,"tokens":255,"columns":[12,21],"band":1}
        {"n":3,"width":1600,"height":125,"tokens":255,"columns":[22,31],"band":1}
        {"n":4,"width":1736,"height":125,"tokens":277,"columns":[32,42],"band":1}"#]]
    .assert_eq(&picture.tiles.iter().map(|tile| json!(tile)).join("\n"));
    let whole = draw(GALLERY, json!({ "tiles": true }));
    assert!(whole.tiles.is_empty() && whole.notes[0].contains("fits whole"));
    let too_many = draw(LONG, json!({ "tiles": true, "maxSize": 100 }));
    assert!(too_many.tiles.is_empty() && too_many.notes[0].contains("More than 40"));
}

#[test]
fn tiles_skip_empty_space_and_each_badge_is_in_one() {
    let content = r#"<task id="A"/><task id="B"/><task id="C"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/>"#;
    let text = file(content, "A 0 0 100 80; B 50000 0 100 80; C 50050 0 100 80; F > 100 40 50000 40");
    let picture = draw(&text, json!({ "tiles": true, "problems": true }));
    assert_eq!(picture.tiles.iter().map(|tile| badges(&tile.image.bytes).len()).collect::<Vec<_>>(), [0, 1]);
    assert_eq!(picture.problems[0].tile, Some(2));

    let spread = file(content, "A -999000 -999000 20 20; B 999000 999000 20 20; C 0 0 20 20");
    let picture = draw(&spread, json!({ "tiles": true, "maxSize": 50 }));
    assert_eq!(picture.tiles.iter().map(|tile| tile.band).collect::<Vec<_>>(), [1, 2, 3]);
}
