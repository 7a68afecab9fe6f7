//! Users' files on disk: read in their own encoding, and written whole or not at all.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use bpmn_ide::Analysis;
use bpmn_lint::Settings;
use bpmn_model::Format;
use bpmn_syntax::{Charset, DecodeError, MAX_FILE_SIZE, decode};

/// Whether the path is `-`, which stands for stdin or stdout.
pub(crate) fn is_stdio(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn ensure_one_stdin<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<()> {
    if paths.into_iter().filter(|path| is_stdio(path)).count() > 1 {
        bail!("only one file can come from stdin");
    }
    Ok(())
}

/// A file as it was when it was read.
pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) text: Arc<str>,
    /// None where they are those of the text.
    bytes: Option<Vec<u8>>,
    charset: Charset,
    decode_error: Option<DecodeError>,
}

impl SourceFile {
    /// Reads a file, or stdin. Bytes that do not decode become a finding of [`Self::analyse`].
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = read_bytes(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::of_bytes(path, bytes))
    }

    /// A file that is not on disk, such as one from git's history.
    pub(crate) fn of_bytes(path: &Path, bytes: Vec<u8>) -> Self {
        let decoded = decode(&bytes);
        let (text, charset, decode_error) = (Arc::<str>::from(decoded.text), decoded.charset, decoded.error);
        let bytes = Some(bytes).filter(|bytes| bytes != text.as_bytes());
        Self { path: path.to_owned(), text, bytes, charset, decode_error }
    }

    /// Reads a file for a command that has no findings to report bad bytes in.
    pub(crate) fn read_strictly(path: &Path) -> Result<Self> {
        let file = Self::read(path)?;
        file.ensure_decoded().map(|()| file)
    }

    pub(crate) fn ensure_decoded(&self) -> Result<()> {
        self.decode_error.as_ref().map_or(Ok(()), |error| bail!("cannot read {}: {error}", self.path.display()))
    }

    /// Stands for a file that does not exist.
    pub(crate) fn empty(path: &Path) -> Self {
        Self::of_bytes(path, Vec::new())
    }

    pub(crate) fn named(self, path: &Path) -> Self {
        Self { path: path.to_owned(), ..self }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.text.as_bytes())
    }

    pub(crate) fn decode_error(&self) -> Option<&DecodeError> {
        self.decode_error.as_ref()
    }

    /// Only its beginning was read then, and its text is empty.
    pub(crate) fn is_too_large(&self) -> bool {
        self.decode_error == Some(DecodeError::TooLarge)
    }

    /// `text` in the file's encoding.
    pub(crate) fn encoded(&self, text: &str) -> Vec<u8> {
        if text == &*self.text { self.bytes().to_vec() } else { self.charset.encode(text) }
    }

    pub(crate) fn format(&self) -> Format {
        Format::of_file(&self.path, &self.telling_text())
    }

    /// Whether it is of a format that is known here, and not another tool's file with a name like ours.
    pub(crate) fn is_claimed(&self) -> bool {
        Format::of_path(&self.path).is_some_and(|format| format.claims(&self.telling_text()))
    }

    /// A file that is too large has no text, and is recognised by its beginning.
    fn telling_text(&self) -> Cow<'_, str> {
        if self.is_too_large() { String::from_utf8_lossy(&self.bytes()[..4096]) } else { Cow::Borrowed(&self.text) }
    }

    pub(crate) fn analyse(&self, settings: Arc<Settings>) -> Analysis {
        Analysis::of(self.format(), Arc::clone(&self.text), settings).with_decode_error(self.decode_error.clone())
    }

    /// Stores `text` in the file's encoding: at `output` if there is one, else in place, or on stdout if the file came
    /// from stdin. In place it is refused if the file has changed since it was read, and an unchanged text is not
    /// written. Tells whether anything was written.
    pub(crate) fn save(&self, text: &str, output: Option<&Path>) -> Result<bool> {
        if let Some(error) =
            self.decode_error.as_ref().filter(|_| text != &*self.text || (self.is_too_large() && is_stdio(&self.path)))
        {
            bail!("cannot change {}: {error}", self.path.display());
        }
        self.save_bytes(&self.encoded(text), output)
    }

    /// [`Self::save`], for what is encoded already.
    pub(crate) fn save_bytes(&self, bytes: &[u8], output: Option<&Path>) -> Result<bool> {
        match output.filter(|&output| output != self.path || is_stdio(output)) {
            Some(output) => write(output, bytes)?,
            None if is_stdio(&self.path) => write(&self.path, bytes)?,
            None if bytes == self.bytes() => return Ok(false),
            None => replace(&self.path, bytes, Some(self.bytes()))
                .with_context(|| format!("cannot write {}", self.path.display()))?,
        }
        Ok(true)
    }
}

/// Writes a file atomically, or stdout.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_stdio(path) {
        let mut stdout = io::stdout().lock();
        return Ok(stdout.write_all(bytes).and_then(|()| stdout.flush())?);
    }
    replace(path, bytes, None).with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn read_font(path: &Path) -> Result<Arc<Vec<u8>>> {
    let read = || if fs::metadata(path)?.is_file() { Ok(fs::read(path)?) } else { bail!("it is not a file") };
    read().map(Arc::new).with_context(|| format!("cannot read the font {}", path.display()))
}

/// Reads one byte more than the limit at most, which is enough to refuse the file.
fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let limit = MAX_FILE_SIZE as u64 + 1;
    let mut bytes = Vec::new();
    if is_stdio(path) {
        io::stdin().take(limit).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.reserve(file.metadata()?.len().min(limit) as usize + 1);
        file.take(limit).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Renames a finished file over the target, which a symlink may lead to, if that still holds `expected`.
fn replace(path: &Path, bytes: &[u8], expected: Option<&[u8]>) -> Result<()> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&target).ok();
    match &old {
        Some(old) if old.permissions().readonly() => bail!("it is read-only"),
        // A device or a pipe cannot be replaced, only written to.
        Some(old) if !old.is_file() => return Ok(fs::write(path, bytes)?),
        _ => {}
    }
    let folder = target.parent().context("it has no folder")?;
    let mut temporary = tempfile::Builder::new().prefix(".bpmn-lsp-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;

    // The rename swaps the file's own lock away, so writers take turns on the folder's, where the system has one.
    let _turn = File::open(folder).ok().filter(|folder| folder.lock().is_ok());
    if let Some(expected) = expected
        && read_bytes(&target)? != expected
    {
        bail!("it has changed since it was read; run the command again");
    }
    temporary.persist(&target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.bpmn");
        fs::write(&path, "<a/>").unwrap();
        let (first, second) = (SourceFile::read(&path).unwrap(), SourceFile::read(&path).unwrap());
        assert!(first.save("<b/>", None).unwrap());
        assert!(format!("{:#}", second.save("<c/>", None).unwrap_err()).contains("has changed"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "<b/>");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn saving_keeps_encoding_permissions_and_symlinks() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (path, link) = (folder.path().join("a.bpmn"), folder.path().join("link.bpmn"));
        fs::write(&path, b"\xff\xfea\0").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&path, &link).unwrap();
        SourceFile::read(&link).unwrap().save("b", None).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"\xff\xfeb\0");
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
        assert!(link.is_symlink());
    }
}
