//! The versions that the arguments of `diff` stand for: files, or what git has of them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::file::{self, SourceFile};
use crate::git;
use crate::project::is_bpmn;

/// The old and the new version of a file. One that does not exist is empty.
pub(super) type Versions = [SourceFile; 2];

pub(super) enum Compared {
    One(Box<Versions>),
    /// Every BPMN file that differs.
    Many(Vec<Versions>),
}

const HERE: &str = ".";

pub(super) fn read(arguments: &[OsString]) -> Result<Compared> {
    let (mut commits, mut paths) = (Vec::new(), arguments);
    while let [first, rest @ ..] = paths
        && let Some(found) = commits_of(first)
    {
        commits.extend(found);
        paths = rest;
    }
    let paths: Vec<_> = paths.iter().map(PathBuf::from).collect();
    let (old, new) = match (&commits[..], &paths[..]) {
        ([], [old, new]) => {
            file::ensure_one_stdin([old, new])?;
            return Ok(Compared::One(Box::new([file_or_blob(old)?, file_or_blob(new)?])));
        }
        ([], [first, ..]) if !first.exists() => bail!("{} is neither a file nor a git revision", first.display()),
        ([], _) => bail!("give two files, the old and the new, or begin with a git revision"),
        ([old], _) => (old, None),
        ([old, new], _) => (old, Some(new.as_str())),
        _ => bail!("give one or two revisions"),
    };
    match &paths[..] {
        [path] if path.is_file() || is_bpmn(path) => Ok(Compared::One(Box::new(one_file(old, new, path)?))),
        _ => changed_files(old, new, &paths).map(Compared::Many),
    }
}

/// The commit that an argument names, or the two of a range such as `main...HEAD`. A file of that name wins.
fn commits_of(argument: &OsStr) -> Option<Vec<String>> {
    let name = argument.to_str().filter(|name| !name.starts_with('-') && !Path::new(name).exists())?;
    let parsed = git::text(HERE.as_ref(), ["rev-parse", "--revs-only", name, "--"]).ok()?;
    let lines: Vec<_> = parsed.lines().collect();
    let hashes = match lines[..] {
        [only] => vec![only],
        [new, .., old] => vec![old.strip_prefix('^')?, new],
        [] => return None,
    };
    let commit =
        |hash| git::text(HERE.as_ref(), ["rev-parse", "--verify", "--quiet", &format!("{hash}^{{commit}}")]).ok();
    hashes.into_iter().map(commit).collect()
}

fn file_or_blob(name: &Path) -> Result<SourceFile> {
    match name.to_str().filter(|text| text.contains(':') && !name.is_absolute() && !name.exists()) {
        Some(blob) => read_blob(HERE.as_ref(), blob, name),
        None if !name.exists() && !file::is_stdio(name) => {
            bail!("cannot read {}: there is no such file or git revision", name.display())
        }
        None => SourceFile::read(name),
    }
}

/// `blob` is `REVISION:PATH`. It is read as a checkout would write it, so also from Git LFS.
fn read_blob(folder: &Path, blob: &str, name: &Path) -> Result<SourceFile> {
    let bytes = git::bytes(folder, ["cat-file", "--filters", "--end-of-options", blob]);
    Ok(SourceFile::of_bytes(name, bytes.with_context(|| format!("cannot read {}", name.display()))?))
}

/// Without a `new` commit, the new version is the one on disk.
fn one_file(old: &str, new: Option<&str>, path: &Path) -> Result<Versions> {
    let in_commit = |commit: &str| {
        let blob = format!("{commit}:{}", from_root(path)?);
        let exists = git::bytes(HERE.as_ref(), ["cat-file", "-e", &blob]).is_ok();
        exists.then(|| read_blob(HERE.as_ref(), &blob, path)).transpose()
    };
    let on_disk = || path.exists().then(|| SourceFile::read(path)).transpose();
    let versions = [in_commit(old)?, new.map_or_else(on_disk, in_commit)?];
    ensure!(versions.iter().any(Option::is_some), "neither version has a file {}", path.display());
    Ok(versions.map(|version| version.unwrap_or_else(|| SourceFile::empty(path))))
}

/// A path as git names it in a commit.
fn from_root(path: &Path) -> Result<String> {
    let here = std::env::current_dir()?;
    let root = crate::paths::absolute(&here.join(git::text(&here, ["rev-parse", "--show-cdup"])?));
    Ok(crate::paths::relative(&root, path))
}

fn changed_files(old: &str, new: Option<&str>, paths: &[PathBuf]) -> Result<Vec<Versions>> {
    let root = PathBuf::from(git::text(HERE.as_ref(), ["rev-parse", "--show-toplevel"])?);
    let fixed =
        ["diff", "--name-status", "-z", "--find-renames", "--no-relative", old].into_iter().chain(new).chain(["--"]);
    let listing = git::text(HERE.as_ref(), fixed.map(OsStr::new).chain(paths.iter().map(|path| path.as_os_str())))?;
    let (mut fields, mut files) = (listing.split_terminator('\0'), Vec::new());
    while let Some((status, old_path)) = fields.next().zip(fields.next()) {
        let new_path = if status.starts_with(['R', 'C']) { fields.next().unwrap_or(old_path) } else { old_path };
        let version = |commit: Option<&str>, path: &str, absent_if: &str| match commit {
            _ if status == absent_if => Ok(SourceFile::empty(path.as_ref())),
            Some(commit) => read_blob(&root, &format!("{commit}:{path}"), path.as_ref()),
            None => SourceFile::read(&root.join(path)).map(|file| file.named(path.as_ref())),
        };
        if is_bpmn(new_path.as_ref()) {
            files.push([version(Some(old), old_path, "A")?, version(new, new_path, "D")?]);
        }
    }
    Ok(files)
}
