//! A file that the host gave as bytes or as a string, and its next version in the same encoding.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use bpmn_edit::{EditError, ErrorCode};
use bpmn_ide::Analysis;
use bpmn_ide::reports::Range;
use bpmn_lint::Settings;
use bpmn_model::{Format, Model};
use bpmn_syntax::{Charset, DecodeError, LineIndex, MAX_FILE_SIZE, TextEdit, apply_edits, decode};
use serde::Serialize;
use serde_json::json;

use crate::results::{self, BpmnFile, Edited};
use crate::{Reply, Result};

const BOM: &str = "\u{feff}";

thread_local! {
    /// An editor asks many things of one text.
    static LATEST: RefCell<Option<Rc<Analysis>>> = const { RefCell::new(None) };
}

pub(crate) struct Source {
    /// Without a byte order mark.
    text: Arc<str>,
    charset: Charset,
    decode_error: Option<DecodeError>,
    /// The byte order mark of a string, which its next version gets back.
    mark: &'static str,
}

impl Source {
    pub(crate) fn new(bytes: &[u8], is_string: bool) -> Self {
        let mark = if is_string && bytes.starts_with(BOM.as_bytes()) { BOM } else { "" };
        if is_string && mark.is_empty() && bytes.len() <= MAX_FILE_SIZE {
            // It is decoded already, so its declaration only says how to store it.
            let text = String::from_utf8_lossy(bytes).into();
            return Self { text, charset: Charset::declared_in(bytes), decode_error: None, mark };
        }
        let decoded = decode(bytes);
        Self { text: decoded.text.into(), charset: decoded.charset, decode_error: decoded.error, mark }
    }

    /// The text, if all its bytes could be decoded.
    pub(crate) fn text(&self) -> Result<&Arc<str>> {
        match &self.decode_error {
            Some(error) => Err(EditError::new(ErrorCode::Syntax, error.to_string()).into()),
            None => Ok(&self.text),
        }
    }

    pub(crate) fn model(&self) -> Result<Arc<Model>> {
        Ok(Arc::new(Model::parse(Arc::clone(self.text()?))))
    }

    pub(crate) fn analyse(&self, settings: Arc<Settings>) -> Result<Rc<Analysis>> {
        self.analyse_as(Format::Bpmn, settings)
    }

    pub(crate) fn analyse_as(&self, format: Format, settings: Arc<Settings>) -> Result<Rc<Analysis>> {
        let text = self.text()?;
        let analysis = match LATEST.take().filter(|latest| latest.format() == format && latest.text() == &**text) {
            Some(latest) if *latest.settings() == settings => latest,
            Some(latest) => Rc::new(latest.with_settings(settings)),
            None => Rc::new(Analysis::of(format, Arc::clone(text), settings)),
        };
        LATEST.set(Some(Rc::clone(&analysis)));
        Ok(analysis)
    }

    /// Bytes that do not decode become a finding.
    pub(crate) fn analyse_leniently(&self, format: Format, settings: Arc<Settings>) -> Rc<Analysis> {
        self.analyse_as(format, Arc::clone(&settings)).unwrap_or_else(|_| {
            Rc::new(Analysis::of(format, Arc::clone(&self.text), settings).with_decode_error(self.decode_error.clone()))
        })
    }

    /// `text` with a character reference for each character that this file's encoding lacks.
    pub(crate) fn storable(&self, text: &str) -> String {
        let mut stored = String::with_capacity(text.len());
        for character in text.chars() {
            match self.charset.holds(character) {
                true => stored.push(character),
                false => stored += &format!("&#{};", u32::from(character)),
            }
        }
        stored
    }

    pub(crate) fn encode(&self, text: &str) -> Vec<u8> {
        self.charset.encode(text)
    }

    /// The reply of every function that changes a file.
    pub(crate) fn edited(&self, edits: &[TextEdit]) -> Reply {
        self.edited_as(edits, |edited| edited)
    }

    /// [`Self::edited`], as part of a larger result.
    pub(crate) fn edited_as<T: Serialize>(&self, edits: &[TextEdit], result: impl FnOnce(Edited) -> T) -> Reply {
        let (text, lines) = (apply_edits(&self.text, edits), LineIndex::new(&self.text));
        let placed =
            |edit: &TextEdit| results::TextEdit { range: Range::new(edit.range, &lines), new_text: edit.text.clone() };
        let file = BpmnFile { text: format!("{}{text}", self.mark) };
        Reply {
            result: json!(result(Edited { file, edits: edits.iter().map(placed).collect() })),
            bytes: Some(self.encode(&text)),
        }
    }
}
