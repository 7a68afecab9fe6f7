//! Lets whoever asked for an edit give up on it. The next round of a [`Draft`](crate::Draft) then fails.
//!
//! The flag belongs to the thread, so that the many functions between the caller and a draft need not pass it on.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::EditError;

thread_local! {
    static CURRENT: RefCell<Cancellation> = RefCell::default();
}

#[derive(Debug, Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// The one that this thread's work runs under.
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Runs `work` under this. Its result is of no use if this is cancelled meanwhile.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        /// Puts the outer one back, also after a panic.
        struct Restore(Cancellation);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.clone());
            }
        }
        let _restore = Restore(CURRENT.replace(self));
        work()
    }

    pub(crate) fn check() -> Result<(), EditError> {
        if Self::current().is_cancelled() { Err(EditError::usage("The request was cancelled")) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};

    use super::*;
    use crate::Draft;

    #[test]
    fn a_draft_stops_only_while_it_runs_under_a_cancelled_one() {
        let mut draft = Draft::new(Arc::new(Model::parse(sample(""))));
        let cancellation = Cancellation::default();
        let rounds = cancellation.clone().run(|| {
            let first = draft.write(|_| Ok(())).is_ok();
            cancellation.cancel();
            [first, draft.write(|_| Ok(())).is_ok()]
        });
        assert_eq!((rounds, draft.write(|_| Ok(())).is_ok()), ([true, false], true));
    }
}
