//! Work off the server's thread. It stops if its request is cancelled, and a panic is an error reply.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, mpsc};

use bpmn_edit::Cancellation;
use tower_lsp::jsonrpc::{Error, Result};

type Job = Box<dyn FnOnce() + Send>;

/// A thread that starts with its first job.
struct Worker {
    queue: LazyLock<mpsc::Sender<Job>>,
    /// Each unfinished job holds a clone.
    claim: Arc<()>,
}

/// Twice the requests that the server handles at once, since a cancelled one may still be running.
///
/// The allocator keeps freed memory for each thread. The threads of a pool take turns, and so each would keep room for
/// the largest model. Here the first idle one is chosen.
static ANALYSTS: LazyLock<[Worker; 8]> = LazyLock::new(|| std::array::from_fn(|_| Worker::new()));

static ASSISTANT: LazyLock<Worker> = LazyLock::new(Worker::new);

impl Worker {
    fn new() -> Self {
        let start = || {
            let (queue, jobs) = mpsc::channel::<Job>();
            std::thread::spawn(|| jobs.into_iter().for_each(|job| drop(catch_unwind(AssertUnwindSafe(job)))));
            queue
        };
        Self { queue: LazyLock::new(start), claim: Arc::default() }
    }

    fn jobs(&self) -> usize {
        Arc::strong_count(&self.claim) - 1
    }
}

/// For work on a document's model.
pub(super) async fn analysing<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let analyst = ANALYSTS.iter().min_by_key(|analyst| analyst.jobs()).ok_or_else(Error::internal_error)?;
    let (runtime, claim) = (tokio::runtime::Handle::current(), Arc::clone(&analyst.claim));
    // The claim ends before the answer goes out, so that the next request finds the same thread idle.
    let able_to_spawn = move || {
        let (_entered, _claim) = (runtime.enter(), claim);
        work()
    };
    run(able_to_spawn, |job| drop(analyst.queue.send(job))).await
}

/// For work that only saves an analyst time. It is left undone while other such work is going on.
pub(super) fn ahead(work: impl FnOnce() + Send + 'static) {
    if ASSISTANT.jobs() == 0 {
        let claim = Arc::clone(&ASSISTANT.claim);
        drop(ASSISTANT.queue.send(Box::new(move || {
            let _claim = claim;
            work();
        })));
    }
}

/// For work that waits for files or other programs.
pub(super) async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    run(work, |job| drop(tokio::task::spawn_blocking(job))).await
}

/// tower-lsp cancels a request by dropping its handler.
struct CancelOnDrop(Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

async fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static, spawn: impl FnOnce(Job)) -> Result<T> {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    let guard = CancelOnDrop(Cancellation::default());
    let cancellation = guard.0.clone();
    spawn(Box::new(move || {
        if !cancellation.is_cancelled() {
            drop(sender.send(cancellation.run(work)));
        }
    }));
    receiver.await.map_err(|_| Error::internal_error())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_is_an_error_and_later_work_is_done() {
        for _ in 0..=ANALYSTS.len() {
            assert!(analysing(|| panic!("planted")).await.is_err());
        }
        assert_eq!(analysing(|| 7).await, Ok(7));
    }

    #[tokio::test]
    async fn work_hears_that_its_handler_is_gone() {
        let ((started, has_started), (ended, has_ended)) =
            (tokio::sync::oneshot::channel(), tokio::sync::oneshot::channel());
        let handler = tokio::spawn(analysing(move || {
            started.send(()).unwrap();
            while !Cancellation::current().is_cancelled() {
                std::thread::yield_now();
            }
            ended.send("stopped").unwrap();
        }));
        has_started.await.unwrap();
        handler.abort();
        assert_eq!(has_ended.await, Ok("stopped"));
    }
}
