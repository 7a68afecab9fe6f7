use super::outline;
use crate::{Document, Fault, MAX_DEPTH, MAX_FAULTS, apply_edits};

/// `text` has exactly one error, on `place`, is understood as `understood`, and its repair makes it well-formed.
#[track_caller]
fn check(text: &str, place: &str, message: &str, understood: &str) {
    let document = Document::parse(text);
    let [error] = document.errors() else { panic!("not one error: {:#?}", document.errors()) };
    assert_eq!((&text[error.range], outline(&document).as_str()), (place, understood));
    assert!(error.fault.to_string().contains(message), "{}", error.fault);
    if let Some(repair) = &error.repair {
        let repaired = Document::parse(apply_edits(text, std::slice::from_ref(&repair.edit)));
        assert_eq!((repaired.errors(), outline(&repaired).as_str()), (&[][..], understood));
    }
}

#[test]
fn a_lost_quote_ends_with_its_attribute() {
    check(r#"<p><a n="Pay now id="1"/><b/></p>"#, r#"n="Pay now"#, "no closing quote", "p(a[n=Pay now id=1] b)");
    check("<p><a n=\"Pay>\n<i>x</i></a><b id=\"1\"/></p>", r#"n="Pay"#, "no closing quote", "p(a[n=Pay](i) b[id=1])");
    check(r#"<p><a n='Pay /><b id='1'/></p>"#, "n='Pay", "no closing quote", "p(a[n=Pay] b[id=1])");
    check(r#"<p><a n=Pay now" id="1"/></p>"#, r#"n=Pay now""#, "needs quotes", "p(a[n=Pay now id=1])");
    check(r#"<p><a n=1/><b/></p>"#, "n=1", "needs quotes", "p(a[n=1] b)");
}

#[test]
fn stray_characters_stay_in_their_text() {
    check("<p><a>1 < 2</a><b/></p>", "<", "&lt;", "p(a b)");
    check("<p><a>x && y</a></p>", "&&", "&amp;&amp;", "p(a)");
    check(r#"<p><a n="R&D"/></p>"#, "&", "&amp;", "p(a[n=R&D])");
    check(r#"<p><a n="1 < 2" id="x"/></p>"#, "<", "&lt;", "p(a[n=1 < 2 id=x])");
    check(r#"<p><a n="say "hi" now" id="x"/></p>"#, "\"", "&quot;", r#"p(a[n=say "hi" now id=x])"#);
    check("<p>&nbsp;</p>", "&nbsp;", "does not know", "p");
    check("<p>&#1;</p>", "&#1;", "does not know", "p");
    check("<p>a\u{b}</p>", "\u{b}", "U+000B", "p");
    check("<p>a]]></p>", "]]>", "]]&gt;", "p");
}

#[test]
fn a_comparison_that_looks_like_a_tag_is_one_error() {
    check("<p><a>${x <y}</a><b/></p>", "}", "Unexpected", "p(a(y) b)");
}

#[test]
fn an_unfinished_tag_keeps_its_children_and_no_more() {
    check("<p>\n <a id=\"1\"\n  <i/>\n </a>\n <b/>\n</p>", "a", "not finished", "p(a[id=1](i) b)");
    check("<p>\n <a id=\"1\"\n <b/>\n</p>", "a", "not finished", "p(a[id=1] b)");
    check(r#"<p><a id="1" /<b/></p>"#, "a", "not finished", "p(a[id=1] b)");
    check("<p><a></a<b/></p>", "</a", "not finished", "p(a b)");
    check(r#"<p><a x="1"y="2"/></p>"#, "y", "space", "p(a[x=1 y=2])");
    check(r#"<p><a x y="2"/></p>"#, "x", "no value", "p(a[y=2])");
}

#[test]
fn a_tag_may_stop_after_an_equals_sign() {
    let document = Document::parse("<p><a x= <b/></p>");
    assert_eq!((document.errors().len(), outline(&document).as_str()), (1, "p(a[x=] b)"));
}

#[test]
fn an_element_without_end_tag_ends_where_its_indentation_does() {
    check("<p>\n <a>\n  <i/>\n <b/>\n</p>", "a", "never closed", "p(a(i) b)");
    check("<p>\n <s>\n  <s k=\"1\">\n   <i/>\n  <j/>\n </s>\n <b/>\n</p>", "s", "never closed", "p(s(s[k=1](i) j) b)");
    check("<p>\n<a>\n<i/>\n</p>", "a", "never closed", "p(a(i))");
}

#[test]
fn a_file_that_is_cut_off_is_one_error() {
    let document = Document::parse("<p>\n <a>\n  <i>");
    assert_eq!(document.errors().len(), 1);
    assert_eq!(outline(&document), "p(a(i))");
}

#[test]
fn a_wrong_end_tag_is_told_from_a_stray_one() {
    check("<p><task><i/></tsk><b/></p>", "</tsk>", "Expected `</task>`", "p(task(i) b)");
    check("<p><a><i/></p><b/></p>", "</p>", "Expected `</a>`", "p(a(i) b)");
    check("<p><a></x><i/></a></p>", "</x>", "closes nothing", "p(a(i))");
    check("<p><a/></<b/></p>", "</", "closes nothing", "p(a b)");
}

#[test]
fn an_unterminated_construct_does_not_swallow_the_file() {
    check("<p><!-- note <a/><!-- other --><b/></p>", "<!--", "never ends", "p(a b)");
    check("<p><a><![CDATA[x < 1</a><b/></p>", "<![CDATA[", "never ends", "p(a b)");
    check("<p><!-- a -- b --><b/></p>", "--", "cannot contain", "p(b)");
}

#[test]
fn a_conflict_is_one_error_and_its_first_side_is_read() {
    let text = "<p>\n<<<<<<< HEAD\n<a id=\"ü\">\n||||||| base\n<a>\n=======\n<a id=\"é\">\n>>>>>>> other\n</a>\n</p>";
    check(text, "<<<<<<< HEAD", "merge conflict", "p(a[id=ü])");
    assert_eq!(Document::parse(text).root().unwrap().text().trimmed(), "");
    let twice = format!("<r>\r\n{0}\r\n{0}</r>", text.replace('\n', "\r\n"));
    assert_eq!(Document::parse(twice).errors().len(), 2);
}

#[test]
fn the_prolog_and_the_root_are_checked() {
    check("\n<?xml version=\"1.0\"?><p/>", "<?xml version=\"1.0\"?>", "very start", "p");
    check("<?xml encoding=\"UTF-8\"?><p/>", "<?xml encoding=\"UTF-8\"?>", "declaration", "p");
    check("<p><a/></p><q/>", "q", "one root", "p(a)");
    check("<p/>x", "x", "outside", "p");
    check("{\"json\": true}", "", "no XML element", "");
    check("<p><x:a/><x:b/></p>", "x", "xmlns:x", "p(x:a x:b)");
    check("<p><a:/></p>", "a:", "valid XML name", "p(a:)");
}

#[test]
fn attributes_clash_by_namespace() {
    let document = Document::parse(r#"<p xmlns:a="u" xmlns:b="u" a:x="1" x="2" b:x="3"/>"#);
    assert_eq!(document.errors()[0].fault, Fault::DuplicateAttribute { attribute: "b:x".into() });
}

#[test]
fn limits_stop_the_reading() {
    let nested = |depth: usize| Document::parse("<a>".repeat(depth) + &"</a>".repeat(depth));
    assert_eq!(nested(MAX_DEPTH).errors(), []);
    assert_eq!(nested(100_000).errors().iter().map(|error| &error.fault).collect::<Vec<_>>(), [&Fault::TooDeep]);

    let noise = Document::parse(format!("<p>{}</p>", "& ".repeat(10_000)));
    assert_eq!(noise.errors().len(), MAX_FAULTS + 1);
    assert_eq!(noise.errors()[MAX_FAULTS].fault, Fault::TooManyFaults);

    assert_eq!(Document::parse(" ".repeat(crate::MAX_FILE_SIZE + 1)).errors()[0].fault, Fault::TooLarge);
}
