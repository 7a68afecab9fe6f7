use proptest::prelude::*;

use crate::json::{Json, parse};

#[test]
fn keys_and_values_know_their_place() {
    let text = "\u{feff}{\"a\": [1.50, true], \"é\": \"x\", \"é\": \"y\"}";
    let parsed = parse(text);
    assert_eq!(parsed.error, None);
    let root = parsed.root.unwrap();
    assert_eq!(&text[root.members()[1].0.range()], "é");
    assert_eq!(&text[root.get("a").unwrap().items()[0].range], "1.50");
    assert_eq!(root.get("é").and_then(Json::as_str), Some("y"));
}

#[test]
fn a_place_in_a_string_maps_to_the_file_and_back() {
    let text = r#"["=\"é\" +\n\u00e9\ud83d\ude00 oops"]"#;
    let root = parse(text).root.unwrap();
    let string = root.items()[0].as_text().unwrap();
    for (part, written) in [("oops", "oops"), ("\"é\"", r#"\"é\""#), ("😀", r"\ud83d\ude00"), ("+\n", r"+\n")] {
        let start = string.as_str().find(part).unwrap();
        let range = string.source_range(start..start + part.len());
        assert_eq!(&text[range], written);
        assert_eq!(string.offset_at(range.start()), Some(start));
        assert_eq!(string.offset_at(range.end()), Some(start + part.len()));
    }
    assert_eq!(string.offset_at(0.into()), None);
}

#[test]
fn a_half_typed_line_is_an_error_and_the_rest_is_read() {
    for line in ["\"b\": 2", "\"b", "\"b\"", "\"b\": ", "\"b\": \"x", "// note", "b: tr", ","] {
        let text = format!("{{\n\"a\": 1,\n{line}\n\"z\": 3\n}}");
        let parsed = parse(&text);
        assert!(parsed.error.is_some(), "{line}");
        let root = parsed.root.expect(line);
        assert_eq!(root.get("a").and_then(Json::as_f64), Some(1.0), "{line}");
        assert_eq!(root.get("z").and_then(Json::as_f64), Some(3.0), "{line}");
    }
}

#[test]
fn an_error_has_its_place() {
    let error = parse("[1,]").error.unwrap();
    assert_eq!((error.range, error.message.as_str()), (crate::span(2, 3), "Trailing commas are not allowed"));
    let conflict = parse("[\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> other\n]").error.unwrap();
    assert!(conflict.message.starts_with("Unresolved merge conflict"), "{conflict:?}");
    assert!(parse(" ").error.is_some());
    assert!(parse(&"[".repeat(100_000)).error.is_some());
}

#[test]
fn a_space_that_json_lacks_is_an_error_outside_strings() {
    for space in ["\u{a0}", "\u{feff}", "\u{2028}", "\u{c}"] {
        let parsed = parse(&format!(r#"["\\",{space}1]"#));
        assert_eq!(parsed.error.map(|error| error.range), Some(crate::span(6, 6 + space.len())), "{space:?}");
        assert_eq!(parsed.root.unwrap().items().len(), 2);
    }
    assert_eq!(parse("[\"\\\"\u{a0}\",\t1]\r\n").error, None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_a_value_or_an_error_within_it(text in r#"([\[\]{}:,"'\\ \né😀]|u00e9|ud83d|1|a|true){0,24}"#) {
        let parsed = parse(&text);
        match parsed.error {
            Some(error) => prop_assert!(text.get(std::ops::Range::<usize>::from(error.range)).is_some()),
            None => prop_assert!(parsed.root.is_some()),
        }
    }
}
