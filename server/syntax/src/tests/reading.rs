use expect_test::expect;

use crate::{Charset, DecodeError, Document, decode, escape_attribute, escape_text, span};

#[test]
fn the_tree_has_a_token_for_everything() {
    let tree = Document::parse("<a x = '1'> hi <!--c--><b ! /></a >").tree();
    expect![[r#"
        Document@0..35
          Element@0..35
            StartTag@0..11
              TagOpener@0..1 "<"
              Name@1..2 "a"
              Whitespace@2..3 " "
              Attribute@3..10
                Name@3..4 "x"
                Whitespace@4..5 " "
                Equals@5..6 "="
                Whitespace@6..7 " "
                Quote@7..8 "'"
                AttributeValue@8..9 "1"
                Quote@9..10 "'"
              TagCloser@10..11 ">"
            Whitespace@11..12 " "
            Text@12..14 "hi"
            Whitespace@14..15 " "
            Comment@15..23 "<!--c-->"
            Element@23..30
              StartTag@23..30
                TagOpener@23..24 "<"
                Name@24..25 "b"
                Whitespace@25..26 " "
                Error@26..27 "!"
                Whitespace@27..28 " "
                TagCloser@28..30 "/>"
            EndTag@30..35
              TagOpener@30..32 "</"
              Name@32..33 "a"
              Whitespace@33..34 " "
              TagCloser@34..35 ">"

    "#]]
    .assert_debug_eq(&tree);
}

#[test]
fn prefixes_resolve_by_scope() {
    let document = Document::parse(
        r#"<a xmlns="u" xmlns:p="u" xml:lang="de"><p:b/><c xmlns=""><d xmlns:p="v" p:x="1"/></c><p:e/></a>"#,
    );
    assert_eq!(document.errors(), []);
    let names: Vec<_> = document.elements().map(|e| format!("{}:{}", e.namespace_uri(), e.local_name())).collect();
    assert_eq!(names, ["u:a", "u:b", ":c", ":d", "u:e"]);
    let inner = document.elements().nth(3).unwrap();
    assert_eq!(inner.attributes().last().unwrap().namespace_uri(), "v");
    assert_eq!(inner.prefixes_of_uri("u").count(), 0);
}

#[test]
fn values_are_decoded_and_map_back_to_their_spelling() {
    let text = "<a n=\"x&#10;y\r\nz &amp;\">\r\n a &lt; <!-- no --><![CDATA[b && c]]> </a>";
    let document = Document::parse(text);
    let root = document.root().unwrap();
    assert_eq!(root.attribute("n").unwrap().value().as_str(), "x\ny z &");
    let content = root.text();
    assert_eq!(content.as_str(), "\n a < b && c ");
    assert_eq!(&text[content.range_of(&content.as_str()[4..5])], "&lt;");
    assert_eq!(&text[content.range_of(&content.as_str()[8..10])], "&&");
    assert_eq!(&text[content.trimmed_range()], "a &lt; <!-- no --><![CDATA[b && c");
}

#[test]
fn entities_of_a_doctype_are_never_expanded() {
    let document = Document::parse(r#"<!DOCTYPE a [<!-- ' --><!ENTITY e "]>"><!ENTITY f "&e;&e;">]><a>&f;</a>"#);
    assert_eq!(document.errors(), []);
    assert_eq!(document.root().unwrap().text().as_str(), "&f;");
}

#[test]
fn every_encoding_reads_alike_and_writes_back_its_bytes() {
    let declared = |name: &str| format!("<?xml version=\"1.0\" encoding=\"{name}\"?><a>ü</a>");
    let utf16 = format!("\u{feff}{}", declared("UTF-16"));
    let files: [Vec<u8>; 7] = [
        declared("UTF-8").into(),
        format!("\u{feff}{}", declared("UTF-8")).into(),
        declared("UTF-16").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        declared("ISO-8859-1").chars().map(|c| c as u8).collect(),
        declared("windows-1252").chars().map(|c| c as u8).collect(),
    ];
    for bytes in files {
        let decoded = decode(&bytes);
        assert_eq!(decoded.error, None);
        assert_eq!(Document::parse(&*decoded.text).root().unwrap().text().as_str(), "ü");
        assert_eq!(decoded.charset.encode(&decoded.text), bytes);
    }
}

#[test]
fn bytes_of_another_encoding_are_named() {
    let error = decode(b"<a>gr\xfcn</a>").error.unwrap();
    assert_eq!(error, DecodeError::Malformed { range: span(5, 8), encoding: "UTF-8" });
    assert!(error.to_string().contains("not UTF-8"));
}

#[test]
fn what_an_encoding_lacks_is_written_as_a_reference() {
    let charset = |name: &str| Charset::declared_in(format!("<?xml version='1.0' encoding='{name}'?>").as_bytes());
    assert_eq!(escape_text("ü€😀<", charset("ISO-8859-1")), "ü&#8364;&#128512;&lt;");
    assert_eq!(escape_text("ü€😀", charset("windows-1252")), "ü€&#128512;");
    assert_eq!(escape_text("ü", charset("US-ASCII")), "&#252;");
    assert_eq!(escape_attribute("'a'\n\"b\" &", '"', Charset::UTF_8), "'a'&#10;&quot;b&quot; &amp;");
}
