//! Which engine a file is for, where no setting says so.

use std::fmt;

use bpmn_model::{Evidence, Format, Kind, Model, Namespace, Signature};
use itertools::Itertools;

use crate::camunda7::{FLUXNOVA, OPERATON};
use crate::flowable::ACTIVITI;
use crate::{CAMUNDA_7, CAMUNDA_8, Engine, FLOWABLE, decisions};

/// Why a file has its profile. It displays as a clause that can follow "because".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    Setting,
    StatedPlatform,
    UsedNames,
    DeclaredNamespace,
    /// It has Activiti's namespace, and the marks of Camunda's tools.
    OldCamunda,
    /// It has Activiti's namespace, and nothing says that it is Camunda's.
    ActivitiNamespace,
    Neighbours,
    #[default]
    NothingTells,
}

type Detected = (Option<&'static Engine>, Reason);

/// `neighbours` is the engine of the files around. It counts only where the file itself leaves the question open.
pub(crate) fn of(model: &Model, neighbours: Option<&'static Engine>) -> Detected {
    let own = *model.derived(|| told_by(model));
    let fits = |engine: &&Engine| match own.1 {
        Reason::ActivitiNamespace => **engine == CAMUNDA_7 && engine.reads.contains(&Namespace::Activiti),
        Reason::NothingTells => {
            !model.declares(Namespace::Drools) && model.all(Kind::Process).any(|process| engine.deploys(process))
        }
        _ => false,
    };
    neighbours.filter(fits).map_or(own, |engine| (Some(engine), Reason::Neighbours))
}

impl Engine {
    /// Whether the files around could change which engine `model` is taken to be for.
    pub fn is_left_open_by(model: &Model) -> bool {
        matches!(of(model, None).1, Reason::NothingTells | Reason::ActivitiNamespace)
    }

    /// The engine on which all of these files agree that tell one. Activiti's namespace counts only if none does.
    pub fn of_all(models: impl IntoIterator<Item = Model>) -> Option<&'static Self> {
        let told = models.into_iter().map(|model| of(&model, None)).filter_map(|(engine, why)| Some((engine?, why)));
        let (guessed, certain): (Vec<_>, Vec<_>) = told.partition(|&(_, why)| why == Reason::ActivitiNamespace);
        let engines = if certain.is_empty() { guessed } else { certain }.into_iter().map(|(engine, _)| engine);
        let engine = engines.clone().all_equal_value().ok()?;
        if { engines }.all(|other| other.is_exactly(engine)) { Some(engine) } else { Self::named(engine.name) }
    }
}

/// The fork of Camunda 7 that the file names, or else Camunda 7.
pub(crate) fn fork_of(model: &Model) -> &'static Engine {
    let is_named = |fork: &&Engine| {
        let Signature { platform, namespaces } = fork.signature;
        // Operaton's names may be declared in vain, whereas Fluxnova's are only ever declared.
        let shows = |&it: &Namespace| if fork.reads.contains(&it) { model.uses(it) } else { model.declares(it) };
        model.stated_platform() == Some(platform) || namespaces.iter().any(shows)
    };
    [&OPERATON, &FLUXNOVA].into_iter().find(is_named).unwrap_or(&CAMUNDA_7)
}

fn told_by(model: &Model) -> Detected {
    use Namespace::{Activiti, Camunda, Flowable, Fluxnova, Operaton};
    if model.format() == Format::Dmn {
        let engine = decisions::detect(model);
        let told = if model.stated_platform().is_some() { Reason::StatedPlatform } else { Reason::DeclaredNamespace };
        return (engine, engine.map_or(Reason::NothingTells, |_| told));
    }
    let is_camundas = model.declares(Activiti)
        && !model.uses(Flowable)
        && (!model.is_activitis() || model.uses(Camunda) || model.uses(Operaton));
    let (camunda, flowable): (&[Namespace], &[Namespace]) = match is_camundas {
        true => (&[Camunda, Operaton, Fluxnova, Activiti], &[Flowable]),
        false => (&[Camunda, Operaton, Fluxnova], &[Flowable, Activiti]),
    };
    let candidates = [
        (&CAMUNDA_7, camunda),
        (&FLOWABLE, flowable),
        (&CAMUNDA_8, CAMUNDA_8.signature.namespaces),
        (&OPERATON, &[][..]),
        (&FLUXNOVA, &[][..]),
    ];
    let signatures = candidates.map(|(engine, namespaces)| Signature { namespaces, ..engine.signature });
    let Some((index, evidence)) = model.written_for(&signatures) else { return (None, Reason::NothingTells) };
    let engine = candidates[index].0;
    let has_only_activiti =
        model.declares(Activiti) && ![Camunda, Operaton, Flowable].iter().any(|&it| model.declares(it));
    let reason = match evidence {
        Evidence::StatedPlatform => Reason::StatedPlatform,
        _ if has_only_activiti && *engine == CAMUNDA_7 => Reason::OldCamunda,
        _ if has_only_activiti && *engine == FLOWABLE => Reason::ActivitiNamespace,
        Evidence::UsedNames => Reason::UsedNames,
        Evidence::DeclaredNamespace => Reason::DeclaredNamespace,
    };
    match reason {
        Reason::ActivitiNamespace if model.is_exported_by("activiti") => (Some(&ACTIVITI), Reason::StatedPlatform),
        _ if *engine == CAMUNDA_7 => (Some(fork_of(model)), reason),
        _ => (Some(engine), reason),
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Setting => "a setting says so",
            Self::StatedPlatform => "the file's modeler says so",
            Self::UsedNames => "the file uses its attributes and elements",
            Self::DeclaredNamespace => "the file declares its namespace",
            Self::OldCamunda => "the file has Activiti's namespace from an old Camunda tool",
            Self::ActivitiNamespace => "the file has Activiti's namespace",
            Self::Neighbours => "the other files in its folder are for it",
            Self::NothingTells => "nothing in the file tells an engine",
        })
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::sample;

    use super::*;

    /// `root` goes into the start tag of `definitions`.
    fn model(root: &str, content: &str) -> Model {
        Model::parse(sample(content).replacen(" id=", &format!(" {root} id="), 1))
    }

    fn detected(root: &str, content: &str, neighbours: Option<&'static Engine>) -> (&'static str, Reason) {
        let (engine, reason) = of(&model(root, content), neighbours);
        (engine.map_or("none", |engine| engine.long_name), reason)
    }

    #[test]
    fn activitis_namespace_is_flowables_unless_something_points_to_camunda() {
        let task = r#"<serviceTask activiti:class="A"/>"#;
        assert_eq!(detected("", task, None), ("flowable", Reason::ActivitiNamespace));
        assert_eq!(detected(r#"exporter="Activiti Modeler""#, task, None), ("activiti", Reason::StatedPlatform));
        assert_eq!(detected(r#"exporter="camunda modeler""#, task, None), ("camunda7", Reason::OldCamunda));
        assert_eq!(detected(r#"xmlns:camunda="http://activiti.org/bpmn""#, task, None).0, "camunda7");
        assert_eq!(detected("", task, Some(&CAMUNDA_7)), ("camunda7", Reason::Neighbours));
        assert_eq!(detected("", task, Some(&CAMUNDA_8)).0, "flowable");
        assert_eq!(detected("", &format!(r#"{task}{task}<task camunda:async="true"/>"#), None).0, "camunda7");
        assert_eq!(
            detected(r#"exporter="camunda modeler""#, &format!(r#"{task}<task flowable:async="true"/>"#), None).0,
            "flowable"
        );
    }

    #[test]
    fn a_file_names_its_fork() {
        let stated =
            r#"xmlns:m="http://fluxnova.finos.org/schema/modeler/1.0" m:executionPlatform="Fluxnova Platform""#;
        assert_eq!(detected(stated, "<task/>", None), ("fluxnova", Reason::StatedPlatform));
        assert_eq!(detected("", r#"<task operaton:async="true"/>"#, None), ("operaton", Reason::UsedNames));
        assert_eq!(detected("", r#"<task camunda:async="true"/><!-- operaton: -->"#, None).0, "camunda7");
    }

    #[test]
    fn neighbours_decide_only_for_an_executable_file_that_tells_nothing() {
        let among_camunda_8 = |content| detected("", content, Some(&CAMUNDA_8));
        assert_eq!(among_camunda_8("<task/>"), ("camunda8", Reason::Neighbours));
        assert_eq!(among_camunda_8(r#"<process id="P"/>"#).0, "none");
        assert_eq!(among_camunda_8(r#"<task drools:async="true"/>"#).0, "none");
        assert_eq!(among_camunda_8(r#"<task camunda:async="true"/>"#).0, "camunda7");
    }

    #[test]
    fn neighbours_must_agree() {
        let of_all = |prefixes: &[&str]| {
            let models = prefixes.iter().map(|prefix| model("", &format!(r#"<task {prefix}async="true"/>"#)));
            Engine::of_all(models).map(|engine| engine.long_name)
        };
        assert_eq!(of_all(&["", "activiti:", "camunda:", "operaton:"]), Some("camunda7"));
        assert_eq!(of_all(&["", "activiti:"]), Some("flowable"));
        assert_eq!(of_all(&["flowable:", "camunda:"]), None);
    }
}
