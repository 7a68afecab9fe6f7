//! What silences a rule for one element or file: a comment, or an entry in the settings.

use bpmn_model::{Element, Format, IGNORE_MARKER, Model, TextRange, TextSize};
use bpmn_syntax::{LeafKind, TextEdit, indentation, span};
use rustc_hash::FxHashMap;

use crate::finding::nearest_with_id;
use crate::rule::family_of;
use crate::settings::IdSuppression;
use crate::{Finding, Settings};

/// A comment such as `<!-- bpmn-lsp-ignore lint/fake-join, layout: the reason -->`.
pub(crate) struct Comment<'m> {
    pub(crate) range: TextRange,
    pub(crate) codes: Vec<(&'m str, TextRange)>,
    pub(crate) target: Option<Target<'m>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target<'m> {
    File,
    Element(Element<'m>),
}

/// A file's suppressions, and which of them have silenced something.
pub(crate) struct Suppressions<'m> {
    pub(crate) comments: Vec<Comment<'m>>,
    is_used: FxHashMap<(Target<'m>, &'m str), bool>,
}

impl<'m> Suppressions<'m> {
    pub(crate) fn read(model: &'m Model, settings: &'m Settings) -> Self {
        let comments: Vec<_> = comments(model).filter(|_| settings.honours_comments).collect();
        let written = comments.iter().flat_map(|it| it.codes.iter().filter_map(|&(code, _)| Some((it.target?, code))));
        let set = settings.suppressions.iter().filter_map(|entry| Some((target_of(entry, model)?, &*entry.code)));
        Self { is_used: written.chain(set).map(|key| (key, false)).collect(), comments }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.is_used.is_empty()
    }

    /// Whether a finding of `code` on `subject` is silenced.
    pub(crate) fn silence(&mut self, code: &'m str, subject: Option<Element<'m>>) -> bool {
        if self.is_used.is_empty() {
            return false;
        }
        let mut is_silenced = false;
        for target in targets_of(subject) {
            for name in [code, family_of(code)] {
                if let Some(is_used) = self.is_used.get_mut(&(target, name)) {
                    (*is_used, is_silenced) = (true, true);
                }
            }
        }
        is_silenced
    }

    pub(crate) fn is_used(&self, target: Target<'m>, code: &'m str) -> bool {
        self.is_used.get(&(target, code)) == Some(&true)
    }
}

pub(crate) fn target_of<'m>(entry: &IdSuppression, model: &'m Model) -> Option<Target<'m>> {
    model.by_id(&entry.element).map(Target::Element)
}

/// The file, the subject, what it is a part of, and what that draws. In DMN even a cell has an id, so there it is a part
/// of all that is around it.
fn targets_of(subject: Option<Element<'_>>) -> Vec<Target<'_>> {
    let owner = subject.and_then(nearest_with_id).filter(|owner| owner.model().format() == Format::Bpmn);
    let parts = std::iter::successors(subject, |&part| part.parent().filter(|_| Some(part) != owner));
    parts.flat_map(|part| [Some(part), part.depicted()]).flatten().map(Target::Element).chain([Target::File]).collect()
}

fn comments(model: &Model) -> impl Iterator<Item = Comment<'_>> {
    let leaves = model.document().leaves().iter().filter(|leaf| leaf.kind == LeafKind::Comment);
    leaves.filter_map(|leaf| Comment::parse(model, leaf.range))
}

impl<'m> Comment<'m> {
    fn parse(model: &'m Model, range: TextRange) -> Option<Self> {
        let text = model.text();
        let rest = text[range].strip_prefix("<!--")?.strip_suffix("-->")?.trim_start().strip_prefix(IGNORE_MARKER)?;
        let (rest, target) = match rest.strip_prefix("-file") {
            Some(rest) => (rest, Some(Target::File)),
            None => (rest, model.element_beside(range).map(Target::Element)),
        };
        let list = rest.split(':').next().unwrap_or_default();
        let codes = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|code| !code.is_empty()).map(|code| {
            let start = code.as_ptr().addr() - text.as_ptr().addr();
            (code, span(start, start + code.len()))
        });
        Some(Self { range, codes: codes.collect(), target })
    }

    /// The edit that takes one code out, or the whole comment with its last.
    pub(crate) fn removal(&self, index: usize, text: &str) -> TextEdit {
        let at = |index: Option<usize>| self.codes.get(index?).map(|&(_, range)| range);
        TextEdit::delete(match (at(index.checked_sub(1)), at(Some(index)), at(Some(index + 1))) {
            (_, Some(code), Some(next)) => TextRange::new(code.start(), next.start()),
            (Some(previous), Some(code), None) => TextRange::new(previous.end(), code.end()),
            _ => TextRange::new(TextSize::of(text[..self.range.start().into()].trim_end()), self.range.end()),
        })
    }
}

impl Finding {
    /// The comment that silences this finding where it is: on its element, or else for the file.
    pub fn ignore_comment(&self, model: &Model) -> Option<TextEdit> {
        let is_writable =
            !self.code.contains("--") && !self.code.contains(|c: char| c.is_whitespace() || ",:".contains(c));
        let subject = self.subject.map(|key| model.element(key));
        // An element without an id, which no other stands for, gets the comment itself.
        let element = subject.map(|it| nearest_with_id(it).filter(|owner| owner.parent().is_some()).unwrap_or(it));
        let target = element.map_or(Target::File, Target::Element);
        let (text, start) = (model.text(), element.or(model.root()).filter(|_| is_writable)?.range().start());
        let mut earlier = comments(model).filter(|comment| comment.target == Some(target));
        if let Some((_, last)) = earlier.find_map(|comment| comment.codes.last().copied()) {
            return Some(TextEdit::insert(last.end(), format!(", {}", self.code)));
        }
        let line_break =
            if text[..start.into()].trim_end_matches([' ', '\t']).ends_with("\r\n") { "\r\n" } else { "\n" };
        let gap = indentation(text, start).map(|indent| format!("{line_break}{indent}")).unwrap_or_default();
        let reach = if target == Target::File { "-file" } else { "" };
        Some(TextEdit::insert(start, format!("<!-- {IGNORE_MARKER}{reach} {} -->{gap}", self.code)))
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::sample;
    use bpmn_syntax::apply_edits;
    use expect_test::expect;

    use super::*;
    use crate::testing::{check_fix, findings, report};

    #[test]
    fn a_comment_silences_the_element_that_it_stands_before_or_behind() {
        let snippet = r#"<!-- bpmn-lsp-ignore lint/label-required: obvious --> <!-- other -->
            <subProcess id="Outer" name="Outer"><task id="Inner"/></subProcess>
            <!-- bpmn-lsp-ignore layout, lint -->
            <!-- other -->
            <task id="Before"/>
            <task id="Behind"/> <!-- bpmn-lsp-ignore lint/label-required -->
            <task id="Next"/>"#;
        expect![[r#"
            lint/label-required `task`: Task `Inner` has no name
            lint/label-required `task`: Task `Next` has no name
        "#]]
        .assert_eq(&report("lint/label-required", snippet));
    }

    #[test]
    fn a_file_comment_silences_every_element() {
        let snippet = r#"<task id="A"/><!-- bpmn-lsp-ignore-file lint/label-required --><task id="B"/>"#;
        assert_eq!(report("lint/label-required", snippet) + &report("suppression/", snippet), "");
    }

    #[test]
    fn only_a_rule_that_ran_can_be_silenced_in_vain() {
        let snippet = r#"<!-- bpmn-lsp-ignore lint/fake-join, c8/implementation, lint/standard-size, lint/fake-jion -->
            <task id="A"/>
            <!-- bpmn-lsp-ignore -->
            <task id="B"/>
            <!-- bpmn-lsp-ignore lint -->"#;
        expect![[r#"
            suppression/unused `lint/fake-join`: `lint/fake-join` has nothing to report here
            suppression/invalid `lint/fake-jion`: `lint/fake-jion` is no rule or family; did you mean `lint/fake-join`?
            suppression/invalid `<!-- bpmn-lsp-ignore -->`: This suppression names no rule
            suppression/invalid `<!-- bpmn-lsp-ignore lint -->`: This suppression stands by no element
        "#]]
        .assert_eq(&report("suppression/", snippet));
    }

    #[test]
    fn an_unused_code_is_removed_alone() {
        check_fix(
            "suppression/",
            "<!-- bpmn-lsp-ignore lint/label-required, lint/fake-join: why -->\n<task id=\"A\"/>",
            "<!-- bpmn-lsp-ignore lint/label-required: why -->\n<task id=\"A\"/>",
        );
        check_fix("suppression/", "<!-- bpmn-lsp-ignore lint/fake-join -->\n<task id=\"A\"/>", "<task id=\"A\"/>");
    }

    #[test]
    fn each_finding_can_be_ignored_in_any_line_style() {
        let lines = sample("  <task id=\"A\" colour=\"red\"/>\n  <task/>");
        for mut text in [lines.clone(), lines.replace('\n', "\r\n"), lines.replace('\n', "")] {
            let style = (text.contains('\n'), text.contains('\r'));
            for _ in 0..20 {
                let model = Model::parse(text.as_str());
                let Some(first) = findings("", &model).into_iter().next() else { break };
                text = apply_edits(&text, &[first.ignore_comment(&model).unwrap()]);
            }
            assert!(findings("", &Model::parse(text.as_str())).is_empty(), "{text}");
            assert_eq!((text.contains('\n'), text.contains('\r') && !text.contains(">\n")), style);
        }
    }
}
