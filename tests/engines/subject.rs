//! The models that are edited and fixed, each with the engine that is to deploy it.

use std::sync::Arc;

use bpmn_ide::{Analysis, Safety, fix_all};
use bpmn_lint::{Finding, Settings};
use bpmn_model::{Model, Namespace, Version};
use bpmn_semantics::{Choice, Engine};
use bpmn_walks::corpus;

use crate::cases::REFUSED_BY_DEFAULT;
use crate::oracle::{self, Answer};
use crate::sketch;

pub(crate) struct Subject {
    pub(crate) name: String,
    pub(crate) engine: &'static Engine,
    pub(crate) text: String,
}

/// The fixtures, the scenarios and the models in `BPMN_CORPUS`. One for no engine is made executable for each.
pub(crate) fn all() -> Vec<Subject> {
    let fixtures = corpus::load(&[corpus::repository().join("fixtures")]).unwrap();
    let mut subjects = Vec::new();
    for corpus::Sample { name, text } in fixtures.into_iter().chain(corpus::load(&[]).unwrap()) {
        let model = Model::parse(text.as_str());
        match Engine::of(&model) {
            _ if needs_a_vendors_schema(&model) => {}
            Some(engine) if engine.is_variant => {}
            Some(engine) => subjects.push(Subject { name, engine, text }),
            None => subjects.extend(Engine::ALL.iter().map(|&engine| Subject {
                name: name.clone(),
                engine,
                text: sketch::make_executable(&text, engine),
            })),
        }
    }
    subjects
}

/// Such a model deploys only where the engine can load that schema, which the check cannot know.
fn needs_a_vendors_schema(model: &Model) -> bool {
    model.elements().any(|element| element.is_foreign() && element.vendor_attribute(Namespace::Xsi, "type").is_some())
}

impl Subject {
    /// Checks a version of the model, for its engine even if an edit has made it look like another's.
    pub(crate) fn analyse(&self, text: &str) -> Analysis {
        let mut settings = Settings::default();
        settings.choose(Choice::Engine(self.engine));
        Analysis::new(text, Arc::new(settings))
    }

    /// Camunda 7 enforces a time to live only for a file that states a release which does, as the check assumes.
    pub(crate) fn deploy(&self, analysis: &Analysis) -> Answer {
        let kind = match self.engine.name {
            "c7" if analysis.semantics().profile().version >= Some(Version { major: 7, minor: 20 }) => "c7",
            "c7" => "c7-without-ttl",
            name => name,
        };
        oracle::ask_about_model(kind, analysis.text())
    }
}

/// The findings which say that a stock engine refuses the file.
pub(crate) fn blockers(analysis: &Analysis) -> impl Iterator<Item = &Finding> {
    let is_refused_by_default = |code: &str| code != "c7/ttl-missing" && REFUSED_BY_DEFAULT.contains(&code);
    analysis.findings().iter().filter(move |finding| finding.blocks_deploy || is_refused_by_default(&finding.code))
}

pub(crate) fn is_blocked(analysis: &Analysis) -> bool {
    blockers(analysis).next().is_some()
}

/// As `check --fix --unsafe-fixes` leaves it.
pub(crate) fn with_all_fixes(analysis: &Analysis) -> Analysis {
    fix_all(analysis, Safety::UnsafeToo).analysis
}
