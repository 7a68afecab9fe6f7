//! The root element of a DMN file.

use bpmn_decision::{NAMESPACES, is_dmn};
use bpmn_edit::FixOp;
use bpmn_model::Namespace;
use bpmn_syntax::TextEdit;

use crate::context::Context;

rules! {
    /// Finds a `.dmn` file whose root is not the `definitions` of DMN 1.1 to 1.5.
    ///
    /// The namespace must be spelt exactly, such as `https://www.omg.org/spec/DMN/20191111/MODEL/` for DMN 1.3.
    ROOT = "dmn/root", Refused,
    wrong: r#"<definitions id="Fees" name="Fees" namespace="urn:fees"/>"#,
    right: r#"<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="Fees" name="Fees" namespace="urn:fees"/>"#;
}

const DMN_1_3: &str = NAMESPACES[3];

fn check(cx: &mut Context<'_>) {
    let Some(root) = cx.model.root().filter(|root| root.namespace() != Namespace::Unbound) else { return };
    let (xml, uri) = (root.xml(), root.xml().namespace_uri());
    if xml.local_name() != "definitions" {
        cx.report(&ROOT, root, format!("This is not a DMN file: its root is `{}`, not `definitions`", xml.name()));
        return;
    }
    if root.namespace() == Namespace::Bpmn {
        cx.report(&ROOT, root, "This is a BPMN file, not a DMN file: end its name in `.bpmn`");
        return;
    }
    // Other engines read later versions.
    if NAMESPACES.contains(&uri) || (is_dmn(cx.model.document()) && cx.profile.dialect().is_none()) {
        return;
    }
    let date = |uri: &str| uri.split('/').find(|part| part.len() == 8 && part.starts_with("20")).map(str::to_owned);
    let meant = NAMESPACES.into_iter().find(|known| date(known) == date(uri)).unwrap_or(DMN_1_3);
    let declaration = xml.prefix().map_or("xmlns".to_owned(), |prefix| format!("xmlns:{prefix}"));
    let edit = match xml.attributes().find(|attribute| attribute.name() == declaration) {
        Some(wrong) => TextEdit::replace(wrong.value().range(), meant),
        None => TextEdit::insert(root.tag_range().end(), format!(" {declaration}=\"{meant}\"")),
    };
    let message =
        format!("`definitions` is outside the namespaces of DMN 1.1 to 1.5: write `{declaration}=\"{meant}\"`");
    cx.report(&ROOT, root, message).unsafe_fix("Use the DMN namespace", [FixOp::Text(edit)]);
}
