//! Runs a project's validators, if the user allows it.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use bpmn_lint::{Bpmnlintrc, Remark, Settings, Validator};

use crate::paths::{absolute, folder_of};

/// No list of findings is longer than this many bytes.
const MOST_OUTPUT: u64 = 16 << 20;

/// How much of what a failed validator said is passed on, in bytes.
const MOST_COMPLAINT: usize = 600;

const POLL: Duration = Duration::from_millis(2);

/// What the validators of the file at `path` find in `text`.
pub(crate) fn run(settings: &Settings, path: &Path, text: &str) -> Vec<Remark> {
    let remarks =
        |validator: &Validator| ask(validator, path, text).unwrap_or_else(|why| vec![validator.failure(&why)]);
    settings.active_validators().flat_map(remarks).collect()
}

/// The validator that runs those rules of the `.bpmnlintrc` at `path` that do not run natively.
pub(crate) fn bpmnlint(path: &Path, config: &Bpmnlintrc) -> Validator {
    let (script, native) = (include_str!("validators/bpmnlint.cjs"), config.native_rules().join(","));
    let [config, here] = [path.to_owned(), absolute(".".as_ref())].map(|path| path.to_string_lossy().into_owned());
    Validator {
        name: Validator::BPMNLINT.to_owned(),
        command: ["node", "--eval", script, "--", &config, &native, &here].map(str::to_owned).into(),
        folder: folder_of(path).to_owned(),
        timeout: Validator::USUAL_TIMEOUT * 3,
    }
}

/// An error goes on from the validator's name.
fn ask(validator: &Validator, path: &Path, text: &str) -> Result<Vec<Remark>, String> {
    let program = validator.command.first().map_or("", String::as_str);
    let ending = execute(validator, path, text).map_err(|error| match error.kind() {
        io::ErrorKind::TimedOut => format!("took more than {} s, and was stopped", validator.timeout.as_secs_f64()),
        io::ErrorKind::FileTooLarge => format!("printed more than {} MB, and was stopped", MOST_OUTPUT >> 20),
        _ => format!("cannot run `{program}`: {error}"),
    })?;
    match validator.read(&ending.stdout) {
        // Linters commonly exit with 1 when they find something.
        Ok(remarks) if ending.status.success() || !remarks.is_empty() => Ok(remarks),
        Err(error) if ending.status.success() => Err(format!("printed something that is not findings: {error}")),
        _ => {
            let said = if ending.stderr.trim().is_empty() { ending.stdout.trim() } else { ending.stderr.trim() };
            let said = &said[..said.floor_char_boundary(MOST_COMPLAINT)];
            Err(format!("failed ({}){}{said}", ending.status, if said.is_empty() { "" } else { ": " }))
        }
    }
}

struct Ending {
    status: ExitStatus,
    stdout: String,
    stderr: String,
}

/// Files stand in for pipes, which would block on a validator that reads nothing or leaves a process behind.
fn execute(validator: &Validator, path: &Path, text: &str) -> io::Result<Ending> {
    let (program, arguments) = validator.command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let program = if program.contains(['/', '\\']) { validator.folder.join(program) } else { PathBuf::from(program) };
    let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(text.as_bytes())?;
    stdin.rewind()?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&validator.folder).env("BPMN_FILE", absolute(path));
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;
    let status = wait(&mut child, validator.timeout, [&stdout, &stderr]).inspect_err(|_| stop(&mut child))?;
    Ok(Ending { status, stdout: read_back(stdout)?, stderr: read_back(stderr)? })
}

fn wait(child: &mut Child, timeout: Duration, outputs: [&File; 2]) -> io::Result<ExitStatus> {
    let start = Instant::now();
    loop {
        if outputs.iter().any(|output| output.metadata().is_ok_and(|it| it.len() > MOST_OUTPUT)) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if start.elapsed() > timeout {
            return Err(io::ErrorKind::TimedOut.into());
        }
        std::thread::sleep(POLL);
    }
}

/// Ends the child and, where the system has process groups, what it started.
fn stop(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    drop(child.kill());
    drop(child.wait());
}

fn read_back(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
