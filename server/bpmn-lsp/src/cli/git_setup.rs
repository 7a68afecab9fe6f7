//! `git-setup`: makes `diff` and `merge` git's drivers for the BPMN files of a repository.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bpmn_model::Format;

use super::{Outcome, printable};
use crate::{file, git};

const PROGRAM: &str = env!("CARGO_BIN_NAME");

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bpmn-lsp git-setup            # once in each clone
  bpmn-lsp git-setup --private  # with nothing to commit")]
pub(super) struct Arguments {
    /// Any folder in the repository
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Name the files in .git/info/attributes, which is not committed, rather than in .gitattributes
    #[arg(long)]
    private: bool,
}

pub(super) fn run(Arguments { folder, private }: &Arguments) -> Result<Outcome> {
    let attributes = match private {
        true => folder.join(git::text(folder, ["rev-parse", "--git-path", "info/attributes"])?),
        false => Path::new(&git::text(folder, ["rev-parse", "--show-toplevel"])?).join(".gitattributes"),
    };
    let program = program()?;
    let settings = [
        ("diff.bpmn.command", format!("{program} diff --git --")),
        ("merge.bpmn.name", "BPMN merge by element".to_owned()),
        ("merge.bpmn.driver", merge_driver(&program)),
    ];
    let is_new = add_attributes(&attributes).with_context(|| format!("cannot change {}", attributes.display()))?;
    for (key, value) in settings {
        git::text(folder, ["config", "--local", key, &value])?;
    }
    anstream::println!("Git now diffs and merges this repository's BPMN files with {}.", printable(&program));
    if is_new && !private {
        anstream::println!("Commit .gitattributes. Git does not share drivers, so run this command in each clone.");
    }
    Ok(Outcome::Fine)
}

/// Git takes a driver that it cannot start for a conflict, and leaves our side without markers, ready to be added. So
/// where the program is missing, as it may be for a graphical client, git merges the lines.
fn merge_driver(program: &str) -> String {
    let program = program.replace('%', "%%");
    let fallback = "exec git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B";
    format!(
        "command -v {program} >/dev/null || {fallback}; {program} merge --name=%P --marker-size=%L --label=%X --label=%S --label=%Y %O %A %B"
    )
}

/// This program for git's shell: by its name if `PATH` leads to it, since that survives an upgrade, else by its path.
fn program() -> Result<String> {
    let own = std::env::current_exe().context("cannot tell where this program is")?;
    let name = format!("{PROGRAM}{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).find_map(|folder| folder.join(&name).canonicalize().ok());
    if found.is_some() && found == own.canonicalize().ok() {
        return Ok(PROGRAM.to_owned());
    }
    let path = own.to_str().context("this program's path is not UTF-8")?.replace(std::path::MAIN_SEPARATOR, "/");
    Ok(format!("'{}'", path.replace('\'', r"'\''")))
}

/// Appends the lines that are missing, and tells whether any were.
fn add_attributes(path: &Path) -> Result<bool> {
    if path.is_symlink() {
        bail!("it is a symbolic link, which git does not follow");
    }
    let mut bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read?,
    };
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let newline = bpmn_syntax::newline_of(&text);
    let lines = Format::Bpmn.suffixes().iter().map(|suffix| format!("*{suffix} diff=bpmn merge=bpmn"));
    let lines = lines.chain(["*.test.json merge=bpmn".to_owned()]);
    let missing: Vec<_> = lines.filter(|line| !text.lines().any(|old| old.trim() == line)).collect();
    if missing.is_empty() {
        return Ok(false);
    }
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    bytes.extend(format!("{gap}{}{newline}", missing.join(newline)).into_bytes());
    path.parent().map(std::fs::create_dir_all).transpose()?;
    file::write(path, &bytes).map(|()| true)
}
