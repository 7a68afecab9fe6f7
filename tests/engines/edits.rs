//! A file that deployed still deploys after safe fixes, a new layout, and edits that the check lets pass.

use bpmn_ide::{Analysis, Safety, fix_all};
use bpmn_semantics::CAMUNDA_8;
use bpmn_walks::generate;
use bpmn_walks::reading::Reading;
use bpmn_walks::step::{Driver, Outcome, Step};
use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

use crate::oracle::Answer;
use crate::subject::{self, Subject, blockers, is_blocked, with_all_fixes};
use crate::tally::{Change, Tally};

const STEPS: usize = 8;
const EDITED: &str = "deploy after an edit";

#[test]
#[ignore = "needs Java and Maven"]
fn oracle_still_deploys_what_is_edited() {
    let seed: u64 = std::env::var("BPMN_SEED").map_or(0, |seed| seed.parse().expect("BPMN_SEED is no number"));
    let mut tally = Tally::new("edits");
    for subject in &subject::all() {
        let Some(start) = deployable(subject) else { continue };
        tally.count(subject, "models that deploy");
        let safely_fixed = Some(fix_all(&start, Safety::SafeOnly).analysis).filter(|it| it.text() != start.text());
        let redrawn = take(subject, &start, &Step::Layout);
        for (after, cause, row) in
            [(safely_fixed, "safe fixes", "deploy after safe fixes"), (redrawn, "layout", "deploy after layout")]
        {
            if let Some(after) = &after {
                tally.must_deploy(&Change { subject, before: &start, after, cause }, row);
            }
        }
        // A model takes the same walk whichever others are there.
        let seed = subject.name.bytes().fold(seed, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
        walk(&mut tally, subject, start, &mut Rng::with_seed(seed));
    }
    tally.finish(EDITED);
}

/// The model, or else what its fixes make of it, if the check and the engine both take that.
fn deployable(subject: &Subject) -> Option<Analysis> {
    let original = subject.analyse(&subject.text);
    let start = if is_blocked(&original) { with_all_fixes(&original) } else { original };
    (!is_blocked(&start) && matches!(subject.deploy(&start), Answer::Valid(_))).then_some(start)
}

/// A step that brings a blocker is followed by the fixes, as for a new service task, and undone if one is left.
fn walk(tally: &mut Tally, subject: &Subject, mut current: Analysis, rng: &mut Rng) {
    for _ in 0..STEPS {
        let Some((_, step)) = generate::step(rng, &Reading::of(current.text()).unwrap(), &[]) else { continue };
        let Some(mut next) = take(subject, &current, &step) else { continue };
        let (mut cause, mut row) = (json!(step).to_string(), EDITED);
        if is_blocked(&next) {
            confirm_blockers(tally, &Change { subject, before: &current, after: &next, cause: &cause });
            (next, row) = (with_all_fixes(&next), "deploy after an edit and its fixes");
            cause += " and all fixes";
        }
        if !is_blocked(&next)
            && tally.must_deploy(&Change { subject, before: &current, after: &next, cause: &cause }, row)
        {
            current = next;
        }
    }
}

/// Of Camunda 8 the oracle has only a part, so what it takes proves nothing against a blocker.
fn confirm_blockers(tally: &mut Tally, change: &Change<'_>) {
    if change.subject.engine == &CAMUNDA_8 {
        return;
    }
    match change.subject.deploy(change.after) {
        Answer::Valid(_) => {
            let codes = blockers(change.after).map(|finding| &finding.code).unique().join(", ");
            tally.fault(change, &format!("it deploys in spite of {codes}"));
        }
        Answer::Invalid(_) => tally.count(change.subject, "refused after an edit, as the check says"),
        Answer::Withheld => {}
    }
}

/// The model after a step that changes it.
fn take(subject: &Subject, before: &Analysis, step: &Step) -> Option<Analysis> {
    match Driver::InProcess.run(before.text(), step) {
        Outcome::Done(done) => (done.text != before.text()).then(|| subject.analyse(&done.text)),
        Outcome::Refused { .. } => None,
        Outcome::Crashed(message) => panic!("{} after {}: {message}", subject.name, json!(step)),
    }
}
