//! A walk: random steps from one model, each checked before the next. A seed decides all of it.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::generate;
use crate::invariants::{self, Invariant, Violation};
use crate::reading::Reading;
use crate::step::{Driver, Outcome, Step, guarded};

pub struct Walker {
    pub driver: Driver,
    pub length: usize,
    /// The generators to use; all, if it is empty.
    pub only: Vec<String>,
}

#[derive(Default)]
pub struct Walk {
    /// By generator.
    pub counts: BTreeMap<&'static str, Count>,
    pub failures: Vec<Failure>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Count {
    pub steps: usize,
    /// Those that changed the file.
    pub changes: usize,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub violation: Violation,
    /// From the walk's model on. The last one fails.
    pub steps: Vec<Step>,
}

impl Walker {
    /// A step that breaks an invariant is undone, so that one fault is counted once.
    pub fn walk(&self, start: &str, seed: u64) -> Walk {
        let (mut rng, mut text, mut taken, mut walk) =
            (Rng::with_seed(seed), start.to_owned(), vec![], Walk::default());
        for _ in 0..self.length {
            let (name, step) = match guarded(|| generate::step(&mut rng, &Reading::of(&text).ok()?, &self.only)) {
                Ok(Some(drawn)) => drawn,
                Ok(None) => continue,
                Err(detail) => {
                    walk.failures
                        .push(Failure { violation: Violation { invariant: Invariant::NoCrash, detail }, steps: taken });
                    break;
                }
            };
            let (next, violations) = take(&self.driver, &text, &step);
            let count = walk.counts.entry(name).or_default();
            count.steps += 1;
            count.changes += usize::from(next != text);
            if violations.is_empty() && next != text {
                text = next;
                taken.push(step);
                continue;
            }
            let steps = || taken.iter().chain([&step]).cloned().collect();
            walk.failures.extend(violations.into_iter().map(|violation| Failure { violation, steps: steps() }));
        }
        walk
    }
}

/// The text after a step, and what is wrong with it.
pub fn take(driver: &Driver, text: &str, step: &Step) -> (String, Vec<Violation>) {
    let outcome = driver.run(text, step);
    let violations = invariants::check(text, step, &outcome, &driver.run(text, step));
    (if let Outcome::Done(done) = outcome { done.text } else { text.to_owned() }, violations)
}
