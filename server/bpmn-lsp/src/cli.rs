//! The command line: a module for each command.

mod apply;
mod check;
mod debug;
mod diff;
mod eval;
mod find;
mod git_setup;
mod guide;
mod layout;
mod merge;
mod metrics;
mod migrate;
mod neighbours;
mod new;
mod options;
mod preview;
mod render;
mod report;
mod rule;
mod run;
mod show;
mod test;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use report::{Format, print_error, printable, printable_lines};

/// Checks, edits and draws BPMN 2.0 files, in an editor or on the command line.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 fine; 1 the answer is no; 2 the call is wrong, or a file cannot be read or written.

Examples:
  bpmn-lsp check                           # every BPMN file below this folder
  bpmn-lsp show order.bpmn                 # read one without its XML
  bpmn-lsp render order.bpmn -o order.png
  bpmn-lsp help apply                      # a command's flags and examples"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Editors pass this. It changes nothing.
    #[arg(long, global = true, hide = true)]
    stdio: bool,
    /// Editors pass this. The server ends when that process does.
    #[arg(long = "clientProcessId", global = true, hide = true, value_name = "PID")]
    client_process_id: Option<u32>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Report what is wrong in files and folders, and fix it
    Check(check::Arguments),
    /// Explain a rule, or list the rules
    Rule(rule::Arguments),
    /// Start a file with one empty process
    New(new::Arguments),
    /// Edit a file and its diagram with a batch of ops
    Apply(apply::Arguments),
    /// Explain how scripts and coding agents edit a file
    Guide(guide::Arguments),
    /// Print what a file says, without its XML
    Show(Box<show::Arguments>),
    /// List the elements that hold a text, or are of a kind
    Find(find::Arguments),
    /// Evaluate FEEL as Camunda 8 does, or JUEL as Camunda 7 does
    Eval(eval::Arguments),
    /// Play a process or evaluate a decision, with no engine
    Run(Box<run::Arguments>),
    /// Run the test cases in files and folders, or draft some
    Test(test::Arguments),
    /// Run the debugger, which speaks the Debug Adapter Protocol on stdin and stdout
    Debug(debug::Arguments),
    /// Turn models, decisions and forms for Camunda 7 into ones for Camunda 8
    Migrate(migrate::Arguments),
    /// Draw the whole diagram of a file anew
    Layout(layout::Arguments),
    /// Measure what is wrong with the diagram of a file
    Metrics(metrics::Arguments),
    /// Make a picture of a file, as SVG or PNG
    Render(Box<render::Arguments>),
    /// Show a file in the browser, and follow its changes
    Preview(preview::Arguments),
    /// Show what changed between two versions of a file
    Diff(diff::Arguments),
    /// Merge two versions of a file that have a common ancestor
    Merge(merge::Arguments),
    /// Make git diff and merge a repository's BPMN files with this program
    GitSetup(git_setup::Arguments),
    /// Run the language server on stdin and stdout
    #[command(after_help = "An editor starts it. With a pipe on stdin, `serve` may be left out.

Examples:
  bpmn-lsp serve
  bpmn-lsp serve --allow-validators  # only for projects that you trust")]
    Serve {
        /// Run the commands that projects name as validators
        #[arg(long)]
        allow_validators: bool,
    },
    /// Print completions for a shell
    #[command(after_help = "Examples:
  source <(bpmn-lsp completions bash)   # in .bashrc
  bpmn-lsp completions zsh > _bpmn-lsp  # into a folder of $fpath")]
    Completions {
        /// The shell to print them for
        shell: clap_complete::Shell,
    },
}

/// How a command ended that did not fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Fine = 0,
    /// The answer is no: an error finding, a refused edit, a conflict or a difference.
    No = 1,
    /// The call was wrong, or a file could not be read or written, and the command has said so.
    Failed = 2,
}

pub(crate) fn run() -> ExitCode {
    let outcome = dispatch(Arguments::parse()).unwrap_or_else(|error| {
        // Whoever closed the pipe has read enough, and wants no message.
        if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            print_error(&error);
        }
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

fn dispatch(arguments: Arguments) -> Result<Outcome> {
    let command = match arguments.command {
        Some(command) => command,
        None if arguments.stdio || !io::stdin().is_terminal() => Command::Serve { allow_validators: false },
        None => return Ok(Arguments::command().print_help().map(|()| Outcome::Failed)?),
    };
    match command {
        Command::Serve { allow_validators } => {
            match crate::lsp::serve(allow_validators, arguments.client_process_id)? {}
        }
        Command::Completions { shell } => print_completions(shell),
        Command::Check(arguments) => check::run(&arguments),
        Command::Rule(arguments) => rule::run(&arguments),
        Command::Apply(arguments) => apply::run(&arguments),
        Command::New(arguments) => new::run(&arguments),
        Command::Guide(arguments) => guide::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::GitSetup(arguments) => git_setup::run(&arguments),
        Command::Layout(arguments) => layout::run(&arguments),
        Command::Metrics(arguments) => metrics::run(&arguments),
        Command::Migrate(arguments) => migrate::run(&arguments),
        Command::Preview(arguments) => preview::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Show(arguments) => show::run(&arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Test(arguments) => test::run(&arguments),
        Command::Debug(arguments) => debug::run(arguments),
        Command::Find(arguments) => find::run(&arguments),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "bpmn-lsp", &mut script);
    crate::file::write("-".as_ref(), &script).map(|()| Outcome::Fine)
}
