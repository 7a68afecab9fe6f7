//! The `bpmn-lsp` binary: the command line, the language server, and all I/O.

mod cli;
mod file;
mod lsp;

fn main() -> std::process::ExitCode {
    cli::run()
}
