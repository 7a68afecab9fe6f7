//! The language server. It converts between LSP's types and the core's, and keeps the open documents.

mod background;
mod capabilities;
mod client_process;
mod code_actions;
mod commands;
mod diagnostics;
mod documents;
mod features;
mod frames;
mod panic_guard;
mod peer;
mod project_file;
mod refusal;
mod rule_pages;
mod saving;
mod server;
mod settings;
mod snapshot;
mod state;
mod workspace;

use std::time::Duration;

use anyhow::Result;
use tower_lsp::LspService;

pub(crate) use self::frames::read_frame;

/// How long answers that are still being written may take once the input has ended.
const GRACE: Duration = Duration::from_secs(2);

/// Serves on stdin and stdout, and ends the process: with 0 after `shutdown`, else with 1.
pub(crate) fn serve(allows_validators: bool, client_process: Option<u32>) -> Result<std::convert::Infallible> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let was_shut_down = runtime.block_on(async {
        client_process.into_iter().for_each(client_process::exit_with);
        let (service, socket) = LspService::new(|client| server::Server::new(client, allows_validators));
        let (checked_frames, input) = tokio::io::duplex(1 << 20);
        let server = tower_lsp::Server::new(input, tokio::io::stdout(), socket);
        let serving = tokio::spawn(server.serve(panic_guard::PanicGuard(service)));
        let was_shut_down = frames::forward(tokio::io::stdin(), checked_frames).await;
        drop(tokio::time::timeout(GRACE, serving).await);
        was_shut_down
    });
    // Dropping the runtime would wait for the thread that reads stdin.
    std::process::exit(i32::from(!was_shut_down))
}
