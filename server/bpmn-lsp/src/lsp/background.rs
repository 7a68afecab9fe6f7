//! Work off the server's thread. It stops if its request is cancelled, and a panic is an error reply.

use std::sync::LazyLock;

use bpmn_edit::Cancellation;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tower_lsp::jsonrpc::{Error, Result};

/// Twice the requests that the server handles at once, since a cancelled one may still be running.
const ANALYSTS: usize = 8;

/// The allocator keeps freed memory for each thread. Tokio's threads take turns, and so each would keep room for the
/// largest model; this pool prefers its first.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(ANALYSTS).panic_handler(drop).build().ok());

type Job = Box<dyn FnOnce() + Send>;

/// For work on a document's model.
pub(super) async fn analysing<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let pool = POOL.as_ref().ok_or_else(Error::internal_error)?;
    let runtime = tokio::runtime::Handle::current();
    let able_to_spawn = move || {
        let _entered = runtime.enter();
        work()
    };
    run(able_to_spawn, |job| pool.spawn(job)).await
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
