//! The `bpmn-lsp` binary: the command line, the language server, and all I/O.

mod baseline;
mod cli;
mod debug;
mod file;
mod folder_engines;
mod git;
mod lsp;
mod paths;
mod preview;
mod project;
mod runs;
mod settings;
mod templates;
mod validators;

fn main() -> std::process::ExitCode {
    cli::run()
}
