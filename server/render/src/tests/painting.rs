use expect_test::expect;
use serde_json::json;

use super::*;

#[test]
fn a_small_process() {
    let text = file(
        r#"<startEvent id="S" name="Go"/><task id="T" name="Check the whole order" default="F"/>
           <sequenceFlow id="F" sourceRef="T" targetRef="S"/>"#,
        "S 0 0 36 36; T 100.004 50 100 80; F > 100 90 18 90 18 36 18 36",
    );
    expect![[r##"
        <svg xmlns="http://www.w3.org/2000/svg" width="241" height="170" viewBox="-20 -20 241 170" font-family="Arial, 'Liberation Sans', Arimo, Helvetica, sans-serif" stroke-linecap="round" stroke-linejoin="round">
        <rect x="-20" y="-20" width="241" height="170" fill="#ffffff" data-background=""/>
        <g data-element-id="S" fill="#ffffff" stroke="#22242a"><circle cx="18" cy="18" r="18" stroke-width="2"/></g>
        <g data-element-id="T" fill="#ffffff" stroke="#22242a"><rect x="100" y="50" width="100" height="80" rx="10" stroke-width="2"/><text font-size="12" text-anchor="middle" fill="#22242a" stroke="none"><tspan x="150" y="86.4">Check the</tspan><tspan x="150" y="100.8">whole order</tspan></text></g>
        <g data-element-id="F" fill="#ffffff" stroke="#22242a"><path d="M100 90L23 90Q18 90 18 85L18 36" fill="none" stroke-width="1.5"/><path d="M14 47L18 36L22 47Z" fill="#22242a"/><path d="M93 95L87 85" stroke-width="1.5"/></g>
        <g data-label="S"><text font-size="11" text-anchor="middle" fill="#22242a" stroke="none"><tspan x="18" y="45.9">Go</tspan></text></g>
        </svg>
    "##]].assert_eq(svg(&draw(&text, json!({}))));
}

#[test]
fn every_plane_of_every_fixture_is_the_same_twice_and_within_the_limit() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures")).unwrap();
    let paths =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "bpmn"));
    let formats = if cfg!(feature = "png") { &["svg", "png"][..] } else { &["svg"] };
    for (path, format) in paths.cartesian_product(formats) {
        let text = std::fs::read_to_string(&path).unwrap();
        let first = draw(&text, json!({}));
        for plane in first.planes.iter().map(|plane| &plane.id).chain([&first.plane]) {
            let options = json!({ "plane": plane, "format": format, "maxSize": 500, "problems": true });
            let picture = draw(&text, options.clone());
            assert!(picture == draw(&text, options), "{path:?}");
            assert!(picture.image.width.max(picture.image.height) <= 500, "{path:?}");
        }
    }
}

#[test]
fn the_gallery_is_drawn_whole_and_no_two_events_look_alike() {
    let (model, picture) = (Model::parse(GALLERY), draw(GALLERY, json!({})));
    assert_eq!(picture.notes, [""; 0]);
    assert_eq!(cast(&picture).split(' ').count(), model.planes().next().unwrap().children().count());
    let event =
        |line: &&str| ["\"Start_", "\"SideStart_", "\"Catch_", "\"Throw_", "\"End_"].iter().any(|id| line.contains(id));
    let looks = svg(&picture).lines().filter(event).filter(|line| line.contains("data-element-id")).map(|line| {
        let parts = line
            .split('"')
            .tuples()
            .filter(|(name, _)| !["-id=", "cx=", "cy=", "transform="].iter().any(|it| name.ends_with(it)));
        parts.map(|(name, value)| [name, value].concat()).join("")
    });
    assert_eq!(looks.clone().count(), 40);
    assert!(looks.into_iter().all_unique());
}

#[test]
fn frames_lie_behind_whatever_order_the_file_has() {
    let text = file(
        r#"<boundaryEvent id="B" attachedToRef="T"/><group id="G"/><task id="T"/>
           <subProcess id="S"><subProcess id="I"/></subProcess><laneSet><lane id="L"/></laneSet>"#,
        r#"B 0 0 9 9; G 0 0 9 9; T 0 0 9 9; I 0 0 9 9 isExpanded="true"; S 0 0 9 9 isExpanded="true"; L 0 0 9 9"#,
    );
    assert_eq!(cast(&draw(&text, json!({}))), "L S I T G B");
}

#[test]
fn text_ids_and_colours_cannot_become_markup() {
    let text = file(
        r#"<task id="ID" name="&lt;script&gt;"/>"#,
        r#"ID 0 0 100 80 color:background-color='red"onload="x' bioc:fill="hsl(120,100%,50%)" bioc:stroke="url(#x)""#,
    )
    .replace("ID", "a&quot;&lt;b");
    let picture = draw(&text, json!({}));
    assert_eq!(cast(&picture), "a\"<b");
    assert!(svg(&picture).contains(r##"fill="#00ff00" stroke="#22242a""##) && svg(&picture).contains("&lt;script"));
    assert!(!svg(&picture).contains("onload"));
}

#[test]
fn dark_themes_swap_light_for_dark_and_keep_the_hue() {
    let text = file(r#"<task id="T"/>"#, r##"T 0 0 100 80 bioc:fill="#bbdefb" bioc:stroke="#0d4372""##);
    let colours = ["light", "dark", "high-contrast"].map(|theme| {
        let picture = draw(&text, json!({ "theme": theme }));
        svg(&picture).split('"').filter(|value| value.starts_with('#')).join(" ")
    });
    expect![[r#"
        #ffffff #bbdefb #0d4372
        #1e1f23 #214461 #86bceb
        #000000 #0c2f4c #9cd2ff"#]]
    .assert_eq(&colours.join("\n"));
}

#[test]
fn what_is_broken_or_missing_is_left_out_and_named() {
    let tasks = ('A'..='C').chain('E'..='K').map(|id| format!(r#"<task id="{id}"/>"#)).join("");
    let picture = draw(&file(&tasks, "A 0 0 100 80; B NaN 0 1 1; C 0 0 -1 5; E 0 2e6 1 1"), json!({}));
    assert_eq!(cast(&picture), "A");
    expect![[r#"
        Left out for broken coordinates: `B`, `C`, `E`.
        Not drawn, for lack of a shape or edge: `F`, `G`, `H`, `I`, `J` and 1 more."#]]
    .assert_eq(&picture.notes.join("\n"));
    assert!(refusal(&file(&tasks, "A x 0 1 1"), json!({})).starts_with("E_RENDER"));
    assert_eq!(draw(&sample(r#"<process id="P"/>"#), json!({})).notes, ["The plane is empty."]);
    assert!(refusal("<html/>", json!({})).starts_with("E_SYNTAX"));
}

#[test]
fn an_edge_without_waypoints_runs_from_centre_to_centre() {
    let content = r#"<startEvent id="A"/><task id="B"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/>"#;
    let text = file(content, "A 0 22 36 36; B 100 0 100 80");
    let text = text.replace("</bpmndi:BPMNPlane>", r#"<bpmndi:BPMNEdge bpmnElement="F"/></bpmndi:BPMNPlane>"#);
    let picture = draw(&text, json!({ "problems": true }));
    assert!(svg(&picture).contains(r#"d="M36 40L100 40""#), "{}", svg(&picture));
    assert_eq!((picture.notes.len(), picture.problems[0].problem.kind.name()), (0, "degenerateEdge"));
}

#[test]
fn a_drawing_that_is_long_because_it_has_many_shapes_is_drawn_to_its_end() {
    let tasks = (0..3000).map(|n| format!(r#"<task id="T{n}"/>"#)).join("");
    let sketch = (0..3000).map(|n| format!("T{n} {} 0 100 80", n * 400)).join(";");
    assert_eq!(cast(&draw(&file(&tasks, &sketch), json!({ "ids": ["T2999"] }))), "T2999");
}

#[test]
fn a_file_without_a_diagram_is_laid_out_and_keeps_its_own_problems() {
    let text = sample(r#"<task id="A"/><exclusiveGateway id="B"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/>"#);
    let picture = draw(&text, json!({ "problems": true }));
    assert_eq!((cast(&picture), picture.notes.len()), ("A B F".into(), 1));
    let problems = picture.problems.iter().map(|listed| (listed.problem.kind.name(), listed.drawn));
    assert_eq!(problems.collect::<Vec<_>>(), [("missing", false); 3]);
}

#[test]
fn half_typed_text_is_drawn_as_far_as_it_goes() {
    let picture =
        draw(&GALLERY.replace(r#"<task id="Activity_Task" name="Task"/>"#, r#"<task id="Activity_Task" "#), json!({}));
    assert!(picture.notes[0].starts_with("The XML is not well-formed at line"), "{:?}", picture.notes);
    assert!(cast(&picture).contains("Activity_User"));
    for end in (0..GALLERY.len()).step_by(1499).filter(|&end| GALLERY.is_char_boundary(end)) {
        if let Ok(picture) = attempt(&GALLERY[..end], json!({ "problems": true })) {
            assert_eq!(Model::parse(svg(&picture)).document().errors(), []);
        }
    }
}

#[test]
fn planes_are_chosen_by_id_or_by_the_crop() {
    let inner = draw(GALLERY, json!({ "plane": "Activity_Collapsed" }));
    assert_eq!((cast(&inner), &*inner.planes[0].id), ("Inner_Start Inner_Task Inner_Flow".into(), "Gallery"));
    for options in [
        json!({ "plane": "Diagram_Activity_Collapsed" }),
        json!({ "scope": "Activity_Collapsed" }),
        json!({ "ids": ["Inner_Task"] }),
    ] {
        assert_eq!(draw(GALLERY, options).plane, "Activity_Collapsed");
    }
    expect![[r#"
        E_NOT_FOUND: No plane has the id `Nowhere`. The planes are: `Gallery`, `Activity_Collapsed`.
        E_WRONG_KIND: User task "User" has no plane of its own. The planes are: `Gallery`, `Activity_Collapsed`."#]]
    .assert_eq(&["Nowhere", "Activity_User"].map(|id| refusal(GALLERY, json!({ "plane": id }))).join("\n"));
}

#[cfg(feature = "png")]
#[test]
fn a_png_shows_its_text_or_says_which_script_it_cannot() {
    let png = |name: &str| {
        draw(&file(&format!(r#"<task id="T" name="{name}"/>"#), "T 0 0 100 80"), json!({ "format": "png" }))
    };
    let ink = |picture: &Picture| {
        let pixmap = resvg::tiny_skia::Pixmap::decode_png(&picture.image.bytes).unwrap();
        pixmap.pixels().iter().filter(|pixel| pixel.red() < 128).count()
    };
    assert!(ink(&png("Größe Ω Я")) > ink(&png("")) + 50);
    assert_eq!(png("Größe Ω Я").notes, [""; 0]);
    assert!(png("注文を見る").notes[0].contains("(Hiragana, Han)"));
    let options = Options { format: crate::Format::Png, font: Some(b"no font".to_vec().into()), ..Options::default() };
    assert_eq!(render(&Model::parse(LONG), &options).unwrap_err().code, crate::ErrorCode::Usage);
    assert!(refusal(GALLERY, json!({ "format": "png", "maxSize": 0, "scale": 100 })).starts_with("E_RENDER"));
}
