//! `check --format sarif`: one SARIF 2.1.0 log, for code scanning services.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::Path;

use bpmn_lint::{Finding, Rule, Severity};
use bpmn_model::wording::{one_line, printable};
use bpmn_syntax::TextRange;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::printer::{Checked, Printer, Totals};
use crate::paths::from_here;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// GitHub takes descriptions of up to 1,024 characters, and escapes add some.
const LONGEST_DESCRIPTION: usize = 950;

#[derive(Default)]
pub(super) struct Log {
    results: Vec<Value>,
}

impl Printer for Log {
    type Prepared = Vec<Value>;

    fn prepare(&self, file: Checked<'_>) -> Vec<Value> {
        let uri = uri_of(file.path);
        let mut seen = HashMap::new();
        let numbered = |finding: &Finding| {
            let identity = format!("{}:{}", finding.code, finding.element.as_deref().unwrap_or_default());
            let number = seen.entry(identity.clone()).and_modify(|number| *number += 1).or_insert(1);
            // GitHub reads only this key, and adds the file itself. A line's hash would change as lines move.
            let mut result = result(&uri, &file, finding);
            result["partialFingerprints"] = json!({ "primaryLocationLineHash": format!("{identity}:{number}") });
            result
        };
        file.shown().map(numbered).collect()
    }

    fn write(&mut self, _: &mut dyn Write, results: Vec<Value>) -> io::Result<()> {
        self.results.extend(results);
        Ok(())
    }

    fn end(&mut self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        let codes: BTreeSet<_> = self.results.iter().filter_map(|result| result["ruleId"].as_str()).collect();
        let rules: Vec<_> = codes.into_iter().map(descriptor).collect();
        let mut run = json!({
            "tool": { "driver": { "name": "bpmn-lsp", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "invocations": [{ "executionSuccessful": !totals.has_failures() }],
            "columnKind": "utf16CodeUnits",
        });
        run["results"] = std::mem::take(&mut self.results).into();
        let schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
        writeln!(out, "{:#}", json!({ "$schema": schema, "version": "2.1.0", "runs": [run] }))
    }
}

/// A reference from the working directory where that is possible, as services need to find the file in a checkout.
fn uri_of(path: &Path) -> String {
    let path = from_here(path);
    let encoded = || path.iter().map(|part| percent_encode(part.as_encoded_bytes(), ESCAPED)).join("/");
    Url::from_file_path(&path).map_or_else(|()| encoded(), String::from)
}

fn result(uri: &str, file: &Checked<'_>, finding: &Finding) -> Value {
    let place = |range: TextRange| {
        let [(line, column), (end_line, end_column)] = file.ends_of(range);
        let region = json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column });
        json!({ "artifactLocation": { "uri": uri }, "region": region })
    };
    let mut location = json!({ "physicalLocation": place(finding.range) });
    if let Some(id) = &finding.element {
        location["logicalLocations"] = json!([{ "name": id, "kind": "element" }]);
    }
    let related = finding.related.iter().enumerate().map(
        |(id, related)| json!({ "id": id, "physicalLocation": place(related.range), "message": message(&related.message) }),
    );
    json!({
        "ruleId": finding.code,
        "level": level(finding.severity),
        "message": message(&finding.message),
        "locations": [location],
        "relatedLocations": related.collect::<Value>(),
        "properties": { "blocksDeploy": finding.blocks_deploy },
    })
}

/// In SARIF's plain text, brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    json!({ "text": printable(text).replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}") })
}

fn descriptor(code: &str) -> Value {
    let Some(rule) = Rule::by_code(code) else {
        let about = message(&format!("A finding of the validator `{}`.", code.split('/').next().unwrap_or(code)));
        return json!({ "id": code, "shortDescription": about, "fullDescription": about, "help": about });
    };
    let explanation = message(&one_line(rule.explanation, LONGEST_DESCRIPTION));
    // GitHub knows no level `none`.
    let usual =
        rule.level.severity().map_or(json!({ "enabled": false }), |severity| json!({ "level": level(severity) }));
    json!({
        "id": code,
        "shortDescription": message(&rule.summary()),
        "fullDescription": explanation,
        "help": { "text": explanation["text"], "markdown": rule.page(1) },
        "defaultConfiguration": usual,
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}
