//! The parameters of the function or method whose call the cursor is in.

use std::ops::Range;

use bpmn_expr::AtCursor;
use bpmn_model::TextSize;

use crate::Analysis;
use crate::cursor::Cursor;
use crate::expressions::Expression;
use crate::formats::features_of;

#[derive(Debug)]
#[non_exhaustive]
pub struct SignatureHelp {
    /// One for each way to call the function.
    pub signatures: Vec<Signature>,
    /// The first that fits the arguments so far.
    pub active: usize,
    /// Markdown, and never the user's text.
    pub documentation: &'static str,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Signature {
    pub label: String,
    /// Where each parameter stands in the label.
    pub parameters: Vec<Range<usize>>,
    /// The parameter that the cursor is at.
    pub active: Option<usize>,
}

pub fn signature_help(analysis: &Analysis, offset: TextSize) -> Option<SignatureHelp> {
    if let Some(features) = features_of(analysis.model()) {
        return features.signature_help(analysis, offset);
    }
    let semantics = analysis.semantics();
    let expression = Expression::under(Cursor::at(analysis.model(), offset)?, semantics.profile())?;
    let tree = expression.tree();
    help_at(expression.at_cursor(&tree, offset, &semantics)?)
}

pub(crate) fn help_at(at: AtCursor<'_>) -> Option<SignatureHelp> {
    let call = at.call.filter(|call| !call.forms.is_empty())?;
    let signature = |(index, names): (usize, &Vec<&str>)| {
        let result = call.builtin.map(|function| format!(": {}", function.returns())).unwrap_or_default();
        let label = format!("{}({}){result}", call.name.name, names.join(", "));
        let mut start = call.name.name.len() + 1;
        let place = |name: &&str| {
            start += name.len() + 2;
            start - name.len() - 2..start - 2
        };
        Signature {
            parameters: names.iter().map(place).collect(),
            label,
            active: call.parameter.filter(|_| index == call.form),
        }
    };
    let documentation = call.builtin.map_or("", |function| function.summary);
    Some(SignatureHelp {
        signatures: call.forms.iter().enumerate().map(signature).collect(),
        active: call.form,
        documentation,
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::marked::Project;

    fn help(expression: &str) -> String {
        let content = format!(
            r#"<task><extensionElements><zeebe:script expression="={expression}"/></extensionElements></task>"#
        );
        let Project { analysis, offset, .. } = Project::new(&content, &[]);
        let Some(help) = signature_help(&analysis, offset) else { return "none\n".to_owned() };
        let Signature { label, parameters, active } = &help.signatures[help.active];
        format!("{label} at {:?}\n", active.map(|active| &label[parameters[active].clone()]))
    }

    #[test]
    fn the_innermost_open_call_is_shown_with_the_parameter_at_the_cursor() {
        let calls = [
            "substring($0",
            "substring(&quot;a,b&quot;, $0)",
            "substring(name, floor(x$0), 2)",
            "substring(name, floor(x), $0",
            "substring(length: $0)",
            "sum(1, 2, $0)",
            "date(2024, 1, $0)",
            "count(list)$0",
            "count$0(list)",
            "unknown($0)",
        ];
        expect![[r#"
            substring(string, start position, length?): string at Some("string")
            substring(string, start position, length?): string at Some("start position")
            floor(n, scale?): number at Some("n")
            substring(string, start position, length?): string at Some("length?")
            substring(string, start position, length?): string at Some("length?")
            sum(list): number at Some("list")
            date(year, month, day): date at Some("day")
            none
            none
            none
        "#]]
        .assert_eq(&calls.map(help).concat());
    }
}
