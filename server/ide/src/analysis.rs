//! One version of one file, and all that is derived from it.

use std::sync::{Arc, OnceLock};

use bpmn_edit::{Cancellation, Draft, EditError, apply_fix_with};
use bpmn_lint::{Finding, Fix, Remark, Settings, Source, Surroundings};
use bpmn_model::{Format, Model};
use bpmn_semantics::Semantics;
use bpmn_semantics::variables::Outside;
use bpmn_syntax::{DecodeError, LineIndex, TextEdit};

use crate::workspace::Summary;

/// Making one costs nothing. Each part is worked out once, by the first thread that needs it.
pub struct Analysis {
    text: Arc<str>,
    format: Format,
    settings: Arc<Settings>,
    decode_error: Option<DecodeError>,
    remarks: Arc<[Remark]>,
    surroundings: Option<Surroundings>,
    summary: OnceLock<Arc<Summary>>,
    lines: Arc<OnceLock<LineIndex>>,
    model: OnceLock<Arc<Model>>,
    findings: OnceLock<Vec<Finding>>,
}

impl Analysis {
    pub fn new(text: impl Into<Arc<str>>, settings: Arc<Settings>) -> Self {
        let (surroundings, summary, lines, model, findings) = Default::default();
        Self {
            text: text.into(),
            format: Format::Bpmn,
            settings,
            decode_error: None,
            remarks: Arc::default(),
            surroundings,
            summary,
            lines,
            model,
            findings,
        }
    }

    /// A file of any format. [`Self::new`] takes it for BPMN.
    pub fn of(format: Format, text: impl Into<Arc<str>>, settings: Arc<Settings>) -> Self {
        Self { format, ..Self::new(text, settings) }
    }

    /// Notes what went wrong in decoding the text, to be reported with the findings.
    pub fn with_decode_error(self, decode_error: Option<DecodeError>) -> Self {
        Self { decode_error, ..self }
    }

    /// The same text, with what validators found in it or in an earlier one among its findings.
    pub fn with_remarks(&self, remarks: Arc<[Remark]>) -> Self {
        Self { remarks, ..self.unchecked() }
    }

    /// The same text among these other files.
    pub fn among(&self, surroundings: Option<Surroundings>) -> Self {
        Self { surroundings, ..self.unchecked() }
    }

    /// The same text under other settings.
    pub fn with_settings(&self, settings: Arc<Settings>) -> Self {
        Self { settings, summary: OnceLock::new(), ..self.unchecked() }
    }

    /// The next version of the same file.
    pub fn with_text(&self, text: impl Into<Arc<str>>) -> Self {
        let (remarks, surroundings) = (Arc::clone(&self.remarks), self.surroundings.clone());
        Self { remarks, surroundings, ..Self::of(self.format, text, Arc::clone(&self.settings)) }
    }

    /// A later version of the same file, which is parsed already.
    pub(crate) fn with_model(&self, model: Arc<Model>) -> Self {
        let next = self.with_text(model.document().shared_text());
        Self { model: model.into(), decode_error: self.decode_error.clone(), ..next }
    }

    /// A copy that is checked anew, but not parsed again.
    pub(crate) fn unchecked(&self) -> Self {
        let (model, summary, decode_error) = (self.model.clone(), self.summary.clone(), self.decode_error.clone());
        Self { model, summary, decode_error, lines: Arc::clone(&self.lines), ..self.with_text(Arc::clone(&self.text)) }
    }

    pub(crate) fn edit_options(&self) -> bpmn_edit::Options {
        crate::batch::edit_options(&self.settings)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }

    /// Whether validators are asked about it. They are written for BPMN.
    pub fn takes_validators(&self) -> bool {
        self.format == Format::Bpmn
    }

    pub fn remarks(&self) -> &Arc<[Remark]> {
        &self.remarks
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    pub fn model(&self) -> &Arc<Model> {
        self.model.get_or_init(|| Arc::new(Model::parse_as(self.format, Arc::clone(&self.text))))
    }

    pub fn surroundings(&self) -> Option<&Surroundings> {
        self.surroundings.as_ref()
    }

    /// What other files may know of this one.
    pub fn summary(&self) -> &Arc<Summary> {
        let summarise =
            || Summary::of_model(&self.semantics().among(None), self.lines()).ignored_if(self.settings.is_ignored);
        self.summary.get_or_init(|| Arc::new(summarise()))
    }

    /// What the file means to its engine.
    pub fn semantics(&self) -> Semantics<'_> {
        Semantics::new(self.model(), self.settings.profile_of(self.model()))
            .among(self.surroundings().map(|it| it as &dyn Outside))
    }

    /// The start of an edit, which writes for the file's engine.
    pub fn draft(&self) -> Draft {
        let profile = self.semantics().profile();
        let draft = Draft::new(Arc::clone(self.model())).for_engine(profile.engine);
        draft.with_templates(self.settings.templates.clone(), profile.version)
    }

    /// All findings, in the order of the text.
    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| {
            let mut source = Source::from(&**self.model());
            source.decode_error = self.decode_error.as_ref();
            source.surroundings = self.surroundings();
            // They are kept for later requests, so they are finished even if this one is cancelled.
            let mut findings = Cancellation::default().run(|| bpmn_lint::check(source, &self.settings));
            findings.extend(Remark::findings(&self.remarks, self.model(), &self.settings));
            findings.sort_by_key(|finding| finding.range.start());
            findings
        })
    }

    /// How many faults that block deployment are silenced, and so not among the findings.
    pub fn silenced_blockers(&self) -> usize {
        bpmn_lint::silenced_blockers(self.model(), &self.settings, self.findings())
    }

    /// The text edits of a fix for this file: one of its own findings, or of another file's that names this one.
    pub fn fix_edits(&self, fix: &Fix) -> Result<Vec<TextEdit>, EditError> {
        let mut draft = self.draft();
        apply_fix_with(&mut draft, &fix.ops, &self.edit_options())?;
        Ok(draft.edits())
    }
}
