//! The findings that a cursor or a selection asks to have fixed.

use bpmn_lint::Finding;
use bpmn_model::{Element, TextRange};

use crate::Analysis;
use crate::cursor::element_from;

/// The findings that `selection` touches, the gravest first. A finding marks only a name or a value, so a cursor also
/// gets the others of the start tag that it is in or before.
pub fn findings_at(analysis: &Analysis, selection: TextRange) -> Vec<&Finding> {
    let is_near =
        |element: &Element<'_>| selection.is_empty() && selection.end() <= element.xml().start_tag_range().end();
    let element = element_from(analysis.model(), selection.start()).filter(is_near);
    let is_touched = |finding: &Finding| finding.range.intersect(selection).is_some();
    let is_in_tag =
        |finding: &Finding| element.is_some_and(|it| it.xml().start_tag_range().contains_range(finding.range));
    let findings = analysis.findings().iter();
    let mut found: Vec<_> = findings.filter(|finding| is_touched(finding) || is_in_tag(finding)).collect();
    found.sort_by_key(|finding| (!is_touched(finding), finding.severity));
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::marked::Project;

    fn marks(content: &str) -> Vec<String> {
        let Project { analysis, offset, .. } = Project::new(content, &[]);
        let found = findings_at(&analysis, TextRange::empty(offset));
        let of_schema = found.iter().filter(|finding| finding.code.starts_with("schema/"));
        of_schema.map(|finding| analysis.text()[finding.range].to_owned()).collect()
    }

    #[test]
    fn a_cursor_anywhere_in_a_start_tag_gets_its_findings_and_no_others() {
        let text = "<task id=\"A\" colour=\"red\" size=\"9\">\n  <documentation mood=\"good\"/>\n</task>";
        let at = |place: &str| marks(&text.replacen(&place.replace("$0", ""), place, 1));
        assert_eq!(at("$0<task"), ["colour", "size"]);
        assert_eq!(at("id=\"$0A"), ["colour", "size"]);
        assert_eq!(at("si$0ze"), ["size", "colour"]);
        assert_eq!(at("$0  <doc"), ["mood"]);
        assert_eq!(at("</ta$0sk"), [""; 0]);
    }
}
