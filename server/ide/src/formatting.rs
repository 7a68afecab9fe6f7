//! Puts each element on a line of its own, indented by its depth. Only white space between tags changes: tags, text
//! and comments keep their bytes, and so does everything inside an element that holds text.

use bpmn_model::{Element, Kind, Model, TextRange, TextSize};
use bpmn_syntax::{LeafKind, TextEdit, is_space};

/// The edits in the order of the text, with `indent` for each level. None if the file is not well-formed, as the
/// nesting is then a guess.
pub fn format(model: &Model, indent: &str) -> Option<Vec<TextEdit>> {
    let root = model.root().filter(|_| model.document().errors().is_empty())?;
    let text = model.text();
    let is_crlf = text.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r'));
    let mut formatter = Formatter { model, indent, line_end: if is_crlf { "\r\n" } else { "\n" }, edits: Vec::new() };
    let first_tag = TextSize::try_from(text.find('<')?).ok()?;
    let end = formatter.level(TextRange::new(first_tag, TextSize::of(text)), [root].into_iter(), 0);
    formatter.set_gap(TextRange::new(end, TextSize::of(text)), formatter.line_end.to_owned());
    Some(formatter.edits)
}

struct Formatter<'a> {
    model: &'a Model,
    indent: &'a str,
    line_end: &'static str,
    edits: Vec<TextEdit>,
}

impl<'a> Formatter<'a> {
    /// Formats the elements and comments directly in `range`, and returns where the last one ends.
    fn level(&mut self, range: TextRange, children: impl Iterator<Item = Element<'a>>, depth: usize) -> TextSize {
        let mut at = range.start();
        for child in children {
            at = self.leaves(TextRange::new(at, child.range().start()), depth);
            self.break_line(TextRange::new(at, child.range().start()), depth);
            self.inside(child, depth);
            at = child.range().end();
        }
        self.leaves(TextRange::new(at, range.end()), depth)
    }

    fn leaves(&mut self, range: TextRange, depth: usize) -> TextSize {
        let mut at = range.start();
        for leaf in self.model.document().leaves_in(range) {
            let gap = TextRange::new(at, leaf.range.start());
            // A comment at the end of a line is about that line.
            if leaf.kind != LeafKind::Comment || self.model.text()[gap].contains(['\n', '\r']) {
                self.break_line(gap, depth);
            }
            at = leaf.range.end();
        }
        at
    }

    fn inside(&mut self, element: Element<'a>, depth: usize) {
        if element.children().next().is_none() || space_is_content(element) {
            return;
        }
        let content = element.xml().content_range();
        let end = self.level(content, element.children(), depth + 1);
        self.set_gap(TextRange::new(end, content.end()), format!("{}{}", self.line_end, self.indent.repeat(depth)));
    }

    /// One blank line stays, as authors set parts off with it.
    fn break_line(&mut self, gap: TextRange, depth: usize) {
        let text = self.model.text();
        if depth > 0 || text[TextRange::up_to(gap.start())].contains('<') {
            let line_ends = text[gap].matches('\n').count().clamp(1, 2);
            self.set_gap(gap, self.line_end.repeat(line_ends) + &self.indent.repeat(depth));
        }
    }

    fn set_gap(&mut self, gap: TextRange, space: String) {
        let old = &self.model.text()[gap];
        if old != space && old.chars().all(is_space) {
            self.edits.push(TextEdit::replace(gap, space));
        }
    }
}

fn space_is_content(element: Element<'_>) -> bool {
    matches!(element.kind(), Kind::Documentation | Kind::Script | Kind::Text)
        || !element.text().as_str().is_empty()
        || element.value("xml:space") == Some("preserve")
}

#[cfg(test)]
mod tests {
    use bpmn_syntax::apply_edits;
    use expect_test::expect;

    use super::*;

    fn formatted(text: &str) -> String {
        let result = apply_edits(text, &format(&Model::parse(text), "  ").unwrap());
        assert_eq!(format(&Model::parse(result.as_str()), "  "), Some(Vec::new()), "a second run changes nothing");
        result
    }

    #[test]
    fn only_space_between_tags_changes() {
        let text = "<?xml version=\"1.0\"?><a  x = '1'><b> text </b> <!-- on b -->\n\n\n\t<!-- on c -->\n<c><d/></c><e> </e>\
            <f>mixed <g><h/></g></f><i xml:space=\"preserve\"> <j/></i>\n\n</a>";
        expect![[r#"
            <?xml version="1.0"?>
            <a  x = '1'>
              <b> text </b> <!-- on b -->

              <!-- on c -->
              <c>
                <d/>
              </c>
              <e> </e>
              <f>mixed <g><h/></g></f>
              <i xml:space="preserve"> <j/></i>
            </a>
        "#]]
        .assert_eq(&formatted(text));
    }

    #[test]
    fn line_ends_and_the_byte_order_mark_stay() {
        assert_eq!(formatted("\u{feff}<a>\r\n<b/><c/></a>"), "\u{feff}<a>\r\n  <b/>\r\n  <c/>\r\n</a>\r\n");
    }

    #[test]
    fn a_broken_file_is_left_alone() {
        assert_eq!(format(&Model::parse("<a><b></a>"), "  "), None);
    }
}
