//! The root element.

use bpmn_edit::FixOp;
use bpmn_model::Namespace;
use bpmn_syntax::TextEdit;

use crate::context::Context;

rules! {
    /// Finds a file whose root is not BPMN 2.0's `definitions`.
    ///
    /// The namespace must be exactly `http://www.omg.org/spec/BPMN/20100524/MODEL`. No other rule runs until it is.
    ROOT = "schema/root", Refused,
    wrong: r#"<definitions targetNamespace="urn:orders"/>"#,
    right: r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:orders"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let Some(root) = cx.model.root().filter(|_| cx.model.definitions().is_none()) else { return };
    let (xml, uri) = (root.xml(), Namespace::Bpmn.uri());
    if root.namespace() == Namespace::Unbound {
        return;
    }
    if xml.local_name() != "definitions" {
        cx.report(&ROOT, root, format!("This is not a BPMN 2.0 file: its root is `{}`, not `definitions`", xml.name()));
        return;
    }
    // DMN and CMMN call their roots `definitions` too, and BPMN's namespace would not make them BPMN.
    let own_uri = xml.uri_of_prefix(xml.prefix().unwrap_or_default()).unwrap_or_default();
    if let Some(notation) = ["DMN", "CMMN"].into_iter().find(|name| own_uri.contains(&format!("/{name}/"))) {
        cx.report(&ROOT, root, format!("This is a {notation} file, not a BPMN 2.0 file"));
        return;
    }
    let declaration = xml.prefix().map_or("xmlns".to_owned(), |prefix| format!("xmlns:{prefix}"));
    let report = cx.report(
        &ROOT,
        root,
        format!("`definitions` is outside the BPMN 2.0 namespace: write `{declaration}=\"{uri}\"`"),
    );
    let edit = match xml.attributes().find(|attribute| attribute.name() == declaration) {
        Some(wrong) => TextEdit::replace(wrong.value().range(), uri),
        None => TextEdit::insert(root.tag_range().end(), format!(" {declaration}=\"{uri}\"")),
    };
    report.unsafe_fix("Use the BPMN 2.0 namespace", [FixOp::Text(edit)]);
}
