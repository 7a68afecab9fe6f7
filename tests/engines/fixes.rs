//! A file that an engine refuses deploys after its fixes, unless the check still says why not.

use bpmn_ide::{Analysis, Safety, automatic_fix};
use bpmn_semantics::Engine;
use bpmn_syntax::apply_edits;
use itertools::Itertools;

use crate::cases;
use crate::oracle::Answer;
use crate::subject::{self, Subject, blockers, is_blocked, with_all_fixes};
use crate::tally::{Change, Tally};

const CURED: &str = "deploy after all fixes";

#[test]
#[ignore = "needs Java and Maven"]
fn oracle_deploys_what_is_fixed() {
    let examples = Engine::ALL.iter().flat_map(|&engine| {
        cases::all(engine).into_iter().map(move |case| Subject { name: case.to_string(), engine, text: case.text })
    });
    let mut tally = Tally::new("fixes");
    for subject in examples.chain(subject::all()) {
        let original = subject.analyse(&subject.text);
        let Answer::Invalid(reason) = subject.deploy(&original) else { continue };
        tally.count(&subject, "models that are refused");
        if is_blocked(&original) {
            fix_all(&mut tally, &subject, &original);
            fix_one(&mut tally, &subject, &original);
        } else {
            let change = Change { subject: &subject, before: &original, after: &original, cause: "no change" };
            tally.fault(&change, &format!("the check misses: {reason}"));
        }
    }
    tally.finish(CURED);
}

fn fix_all(tally: &mut Tally, subject: &Subject, before: &Analysis) {
    let after = &with_all_fixes(before);
    let change = Change { subject, before, after, cause: "all fixes" };
    if let Some(left) = blockers(after).find(|finding| automatic_fix(after, finding, Safety::UnsafeToo).is_some()) {
        tally.fault(&change, &format!("{} is left, though it has a fix: {}", left.code, left.message));
    } else if is_blocked(after) {
        tally.count(subject, "keep a blocker that has no automatic fix");
    } else {
        tally.must_deploy(&change, CURED);
    }
}

/// Fixing all takes only the best fix of a finding. A lone blocker lets each of them be tried.
fn fix_one(tally: &mut Tally, subject: &Subject, before: &Analysis) {
    let Ok(blocker) = blockers(before).exactly_one() else { return };
    for fix in &blocker.fixes {
        let Ok(edits) = before.fix_edits(fix) else { continue };
        let after = &subject.analyse(&apply_edits(before.text(), &edits));
        if !is_blocked(after) {
            tally.must_deploy(&Change { subject, before, after, cause: &fix.title }, "deploy after a single fix");
        }
    }
}
