//! What the server does with an open file of any format, with every range held inside the text.

use bpmn_ide::hover::{Markup, hover};
use bpmn_ide::migration::{self, Request};
use bpmn_ide::{Analysis, completion, inlay_hints, navigation, semantic_tokens, signature, variables, views};
use bpmn_model::Format;
use bpmn_syntax::{TextEdit, TextRange, TextSize, apply_edits};

use crate::project::Fuzzed;

/// One fix and one cursor are tried, which the text chooses, so that an input stays quick and can be replayed.
pub fn exercise(Fuzzed { path, analysis, index }: &Fuzzed) {
    let (text, model) = (analysis.text(), analysis.model());
    let mut rng = fastrand::Rng::with_seed(text.bytes().map(u64::from).sum());
    let cursor = TextSize::of(&text[..text.floor_char_boundary(rng.usize(..=text.len()))]);
    let whole = TextRange::up_to(TextSize::of(text));

    let findings = analysis.findings();
    let mut ranges = Vec::from_iter(findings.iter().map(|finding| finding.range));
    ranges.extend(findings.iter().flat_map(|finding| &finding.related).map(|related| related.range));
    ranges.extend(semantic_tokens::semantic_tokens(analysis, whole).iter().map(|token| token.range));
    ranges.extend(inlay_hints::inlay_hints(analysis, whole).iter().map(|hint| TextRange::empty(hint.offset)));
    ranges.extend(navigation::outline(model).iter().map(|entry| entry.target.focus));
    ranges.extend(completion::complete(analysis, cursor).iter().map(|completion| completion.range));
    ranges.extend(hover(analysis, index.seen_from(path), cursor, Markup::Markdown).map(|hover| hover.range));
    ranges.extend(navigation::occurrences(model, cursor).iter().map(|occurrence| occurrence.range));
    ranges.extend(variables::occurrences(analysis, cursor).iter().map(|occurrence| occurrence.range));
    for range in ranges {
        assert!(text.get(std::ops::Range::<usize>::from(range)).is_some(), "{range:?} is not in the text");
    }
    signature::signature_help(analysis, cursor);
    _ = views::show(analysis, &views::Request::default());

    let fixes = Vec::from_iter(findings.iter().flat_map(|finding| &finding.fixes).filter(|fix| fix.file.is_none()));
    if let Some((fix, Ok(edits))) = rng.choice(fixes).map(|fix| (fix, analysis.fix_edits(fix))) {
        assert_readable(analysis, &edits, &fix.title);
    }
    if let Ok(edits) = navigation::rename(model, cursor, "renamed") {
        assert_readable(analysis, &edits, "Rename");
    }
    if matches!(analysis.format(), Format::Bpmn | Format::Dmn | Format::Form)
        && let Ok(Some(migration)) = migration::migrate(analysis, Request::default())
    {
        assert_readable(analysis, &migration.edits(), "Migrate");
    }
}

/// Edits leave a well-formed file well-formed.
pub fn assert_readable(before: &Analysis, edits: &[TextEdit], action: &str) {
    let after = before.with_text(apply_edits(before.text(), edits));
    assert!(!is_readable(before) || is_readable(&after), "\"{action}\" breaks the file:\n{}", after.text());
}

fn is_readable(file: &Analysis) -> bool {
    if file.format().is_xml() {
        file.model().document().errors().is_empty()
    } else {
        file.model().json().error.is_none()
    }
}
