//! Asks `oracle/Oracle.java`, which runs the engines' own code without a server. All tests share one JVM.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use bpmn_lint::Rule;
use bpmn_walks::step::to_bytes;

use crate::cases::Verdict;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/oracle");

/// It ends when this process does, and closes its input.
static ORACLE: LazyLock<Mutex<Oracle>> = LazyLock::new(|| Mutex::new(Oracle::start(FOLDER, &["Oracle.java"], &[])));

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Answer {
    /// With what a run did.
    Valid(String),
    Invalid(String),
    /// To deploy the model, the engine would have to evaluate one of its expressions.
    Withheld,
}

pub(crate) struct Oracle {
    java: Child,
    answers: BufReader<ChildStdout>,
    /// By kind and text, since several tests start from the same models.
    known: HashMap<(String, String), Answer>,
}

/// Whether only a fork of Camunda 7 finds this rule's fault, or the broker of Camunda 8, which is not open source.
pub(crate) fn is_beyond(rule: &Rule) -> bool {
    [
        "c7/fork-namespace",
        "c8/feel-required",
        "c8/feel-syntax",
        "c8/from-ai",
        "c8/header",
        "c8/io-mapping",
        "c8/joined-mappings",
        "c8/start-name",
        "c8/straight-loop",
        "c8/user-task-value",
    ]
    .contains(&rule.code)
}

pub(crate) fn ask_about_model(kind: &str, text: &str) -> Answer {
    ORACLE.lock().unwrap().ask_about_model(kind, text)
}

pub(crate) fn ask(kind: &str, text: &str) -> Answer {
    ORACLE.lock().unwrap().ask(kind, text)
}

impl Answer {
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Valid(_) => Ok(()),
            Self::Invalid(reason) => Err(reason),
            Self::Withheld => Err("Deployment would evaluate an expression".to_owned()),
        }
    }
}

impl Oracle {
    /// A fork of Camunda 7, or Activiti, in a JVM of its own.
    pub(crate) fn of_variant(name: &str) -> Self {
        Self::start(&format!("{FOLDER}/variants"), &["Variant.java", name], &["--activate-profiles", name])
    }

    /// Camunda 7 as it carries out test cases. A benchmark lets the JVM optimise.
    pub(crate) fn player(is_timed: bool) -> Self {
        Self::start(
            FOLDER,
            &[if is_timed { "-XX:TieredStopAtLevel=4" } else { "-XX:TieredStopAtLevel=1" }, "Player.java"],
            &[],
        )
    }

    fn start(folder: &str, program: &[&str], maven_options: &[&str]) -> Self {
        // The optimising compiler would cost more than it saves.
        let options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"];
        let mut command = Command::new("java");
        command.args(options).args(["-cp", &classpath(folder, maven_options)]).args(program).current_dir(folder);
        let mut java = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Java is not installed");
        Self { answers: BufReader::new(java.stdout.take().unwrap()), java, known: HashMap::new() }
    }

    pub(crate) fn ask_about_model(&mut self, kind: &str, text: &str) -> Answer {
        let key = (kind.to_owned(), text.to_owned());
        if let Some(answer) = self.known.get(&key) {
            return answer.clone();
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.bpmn");
        fs::write(&path, to_bytes(text)).unwrap();
        let answer = self.ask(kind, &path.to_string_lossy());
        self.known.insert(key, answer.clone());
        answer
    }

    pub(crate) fn ask(&mut self, kind: &str, text: &str) -> Answer {
        writeln!(self.java.stdin.as_mut().unwrap(), "{kind}\t{text}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        match line.split_once('\t') {
            Some(("valid", run)) => Answer::Valid(run.trim().to_owned()),
            Some(("invalid", reason)) => Answer::Invalid(reason.trim().to_owned()),
            Some(("withheld", _)) => Answer::Withheld,
            _ => panic!("The oracle answered {line:?} to {kind} {text}"),
        }
    }
}

fn classpath(project: &str, options: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("classpath");
    let mut command = Command::new("mvn");
    command.args(["--quiet", "--batch-mode", "dependency:build-classpath"]).args(options).current_dir(project);
    let output = command.arg(format!("-Dmdep.outputFile={}", path.display())).output().expect("Maven is not installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    fs::read_to_string(path).unwrap()
}
