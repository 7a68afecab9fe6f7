//! The element templates that the host passes in.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use bpmn_syntax::{ColumnUnit, LineIndex};
use bpmn_template::{File, Library};

thread_local! {
    /// A host passes the same texts with every call.
    static LATEST: RefCell<(Vec<Arc<str>>, Library)> = RefCell::default();
}

/// The library of these files, and a note on the first fault of each that keeps a template from being loaded.
pub(crate) fn library(texts: Vec<String>) -> (Library, Vec<String>) {
    LATEST.with_borrow_mut(|(known, library)| {
        if !known.iter().map(|text| &**text).eq(&texts) {
            *known = texts.into_iter().map(Arc::from).collect();
            let file =
                |(index, text): (usize, Arc<str>)| File::new(Path::new(&format!("templates[{index}]")).into(), || text);
            *library = known.iter().cloned().enumerate().map(file).collect();
        }
        let note = |(file, text): (&File, &Arc<str>)| {
            let fault = file.contents().faults.iter().find(|fault| fault.is_fatal)?;
            let at = LineIndex::new(text).position(fault.range.start(), ColumnUnit::Utf16);
            Some(format!("{}:{}:{}: {}", file.path().display(), at.line + 1, at.character + 1, fault.message))
        };
        (library.clone(), library.files().iter().zip(&*known).filter_map(note).collect())
    })
}
