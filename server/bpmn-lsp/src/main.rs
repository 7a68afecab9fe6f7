//! The `bpmn-lsp` binary: the command line, the language server, and all I/O.

mod cli;
mod file;
mod lsp;
mod paths;
mod preview;
mod project;
mod settings;
mod validators;

fn main() -> std::process::ExitCode {
    cli::run()
}
