//! The forks of Camunda 7, and Activiti, each on the cases of the engine whose rules it shares.

use bpmn_lint::{Finding, Rule};
use bpmn_model::Namespace;
use bpmn_semantics::camunda7::{CIB_SEVEN, OPERATON};
use bpmn_semantics::flowable::ACTIVITI;

use crate::cases::{self, REFUSED_BY_DEFAULT};
use crate::oracle::Oracle;
use crate::subject::Subject;

/// Each is tried with every prefix of the family, in place of `x:`.
const NAMESPACE_CASES: [&str; 5] = [
    r#"<serviceTask id="A" x:class="C"/>"#,
    r#"<serviceTask id="A" x:class="C" camunda:class="C" activiti:async="true"/>"#,
    r#"<serviceTask id="A" implementation="mail.send" x:async="true"/>"#,
    r#"<userTask id="A" x:assignee="kim"/>"#,
    r#"<task id="A"><multiInstanceLoopCharacteristics x:collection="items"/></task>"#,
];

#[test]
#[ignore = "needs Java and Maven"]
fn oracle_agrees_on_the_variants() {
    let mut wrong = Vec::new();
    for (engine, rule, prefixes) in [
        (&OPERATON, "c7/implementation", ["operaton:", "camunda:", "activiti:"]),
        (&CIB_SEVEN, "c7/implementation", ["operaton:", "camunda:", "activiti:"]),
        (&ACTIVITI, "flowable/implementation", ["flowable:", "camunda:", "activiti:"]),
    ] {
        let shared = cases::all(engine)
            .into_iter()
            .map(|case| (case.to_string(), case.text.replace(Namespace::Flowable.uri(), Namespace::Activiti.uri())));
        let snippets = prefixes.into_iter().flat_map(|prefix| NAMESPACE_CASES.map(|case| case.replace("x:", prefix)));
        let own = snippets.map(|snippet| (snippet.clone(), cases::complete(Rule::by_code(rule).unwrap(), &snippet)));
        let (mut oracle, mut count) = (Oracle::of_variant(engine.long_name), 0);
        // The forks run here without the plugins Connect and Spin.
        for (name, text) in shared.chain(own).filter(|(_, text)| !text.contains(":connector") && !text.contains("${S("))
        {
            let subject = Subject { name, engine, text };
            let analysis = subject.analyse(&subject.text);
            let blocker = analysis.findings().iter().find(|finding| is_refusal(finding));
            let verdict = oracle.ask_about_model(engine.long_name, &subject.text).verdict();
            if blocker.is_some() != verdict.is_err() {
                wrong.push(format!(
                    "{} on {}: {verdict:?}, not {:?}",
                    subject.name,
                    engine.title,
                    blocker.map(|it| &it.code)
                ));
            }
            count += 1;
        }
        println!("{} was asked about {count} cases", engine.title);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Some refusals are warnings, since a plugin or another release may take the file.
fn is_refusal(finding: &Finding) -> bool {
    finding.blocks_deploy
        || REFUSED_BY_DEFAULT.contains(&&*finding.code)
        || finding.code == "data/unknown-function"
        || finding.message.starts_with("CIB seven 2.0")
}
