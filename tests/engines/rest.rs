//! Deploys to a running engine over REST, with curl, and deletes at once what was deployed.

use std::process::Command;

use bpmn_semantics::CAMUNDA_7;
use serde_json::Value;

use crate::cases::{Case, Verdict};

pub(crate) fn deploy(url: &str, case: &Case) -> Verdict {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("probe.bpmn");
    std::fs::write(&path, &case.text).unwrap();
    let file = format!("resources=@{}", path.display());
    if case.rule.required_engine() == Some(&CAMUNDA_7) {
        let created =
            curl(&["--form", "deployment-name=bpmn-lsp probe", "--form", &file], &format!("{url}/deployment/create"))?;
        let id = created["id"].as_str().expect("the answer names no deployment");
        curl(&["--request", "DELETE"], &format!("{url}/deployment/{id}?cascade=true")).unwrap();
        return Ok(());
    }
    let created = curl(&["--form", &file], &format!("{url}/v2/deployments"))?;
    for deployed in created["deployments"].as_array().expect("the answer lists no deployments") {
        let key = &deployed["processDefinition"]["processDefinitionKey"];
        let key = key.as_str().map_or_else(|| key.to_string(), str::to_owned);
        curl(
            &["--header", "Content-Type: application/json", "--data", "{}"],
            &format!("{url}/v2/resources/{key}/deletion"),
        )
        .unwrap();
    }
    Ok(())
}

/// The answer, or the reason for a refusal. Trouble that says nothing about the model ends the test.
fn curl(arguments: &[&str], url: &str) -> Result<Value, String> {
    let mut command = Command::new("curl");
    command.args(["--silent", "--show-error", "--max-time", "60", "--netrc-optional", "--write-out", "\n%{http_code}"]);
    let output = command.args(arguments).args(["--url", url]).output().expect("curl is not installed");
    let answer = String::from_utf8_lossy(&output.stdout);
    let (body, status) = answer.rsplit_once('\n').unwrap_or_default();
    match status {
        "200" | "204" => Ok(serde_json::from_str(body).unwrap_or_default()),
        // Camunda 7 answers 500 where its parser gives up with a plain exception.
        "400" | "500" => Err(body.to_owned()),
        _ => panic!("The engine answered {status}: {body}{}", String::from_utf8_lossy(&output.stderr)),
    }
}
