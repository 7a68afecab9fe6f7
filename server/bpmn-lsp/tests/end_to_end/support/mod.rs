//! A folder to run commands in, and a client to talk to the server with.

mod debugger;
mod editor;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) use debugger::Debugger;
pub(crate) use editor::{Editor, after};
use serde_json::Value;
use tower_lsp::lsp_types::Url;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_bpmn-lsp");

/// A folder of its own to run commands in.
pub(crate) struct Project(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) bytes: Vec<u8>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The text of a file in `fixtures/`.
pub(crate) fn fixture(name: &str) -> String {
    std::fs::read_to_string(repository().join("fixtures").join(name)).unwrap()
}

impl Project {
    pub(crate) fn new() -> Self {
        Self(tempfile::Builder::new().prefix("project").tempdir().unwrap())
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.path(name)).unwrap().into()
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the binary with `arguments`, split at spaces.
    pub(crate) fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    pub(crate) fn pipe(&self, arguments: &str, input: &str) -> Run {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that reads no input may be gone already.
        drop(child.stdin.take().unwrap().write_all(input.as_bytes()));
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Run { code: output.status.code().unwrap(), bytes: output.stdout, stdout, stderr }
    }
}

impl Run {
    /// Stdout, as one JSON value a line.
    pub(crate) fn events(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The file and severity of each finding whose code starts with `prefix`.
    pub(crate) fn found(&self, prefix: &str) -> Vec<String> {
        let events =
            self.events().into_iter().filter(|event| event["code"].as_str().is_some_and(|it| it.starts_with(prefix)));
        events
            .map(|it| {
                format!("{} {}", it["file"].as_str().unwrap().replace('\\', "/"), it["severity"].as_str().unwrap())
            })
            .collect()
    }
}
