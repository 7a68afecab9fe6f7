//! Which engine a file is for, settings included.

use std::fmt;
use std::str::FromStr;

use bpmn_expr::Language;
use bpmn_model::{Element, Kind, Model, Namespace, Version};
use itertools::Itertools;

use crate::{CAMUNDA_7, Engine, Reason, detection};

/// What the setting `profile` says.
#[derive(Debug, Clone, Copy, Default, Eq)]
pub enum Choice {
    /// Each file tells its engine.
    #[default]
    Auto,
    /// No engine's rules apply.
    None,
    Engine(&'static Engine),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    pub engine: Option<&'static Engine>,
    /// Whether the user named the engine, and so means the file to be deployed there.
    pub engine_is_set: bool,
    pub reason: Reason,
    /// None means the newest.
    pub version: Option<Version>,
    /// Whether the user set the version. One that only the file states is often stale.
    pub version_is_set: bool,
}

impl Profile {
    /// The profile of a file under the settings `profile` and `engine-version`.
    pub fn of(model: &Model, choice: Choice, version: Option<Version>) -> Self {
        Self::among(model, choice, version, None)
    }

    /// The same, for a file whose neighbours are for this engine: see [`Engine::of_all`].
    pub fn among(model: &Model, choice: Choice, version: Option<Version>, neighbours: Option<&'static Engine>) -> Self {
        let (engine, reason) = match choice {
            Choice::Auto => detection::of(model, neighbours),
            Choice::None => (None, Reason::Setting),
            // `c7` stands for the forks too, so the file may still name one.
            Choice::Engine(engine) if engine.is_exactly(&CAMUNDA_7) => {
                (Some(detection::fork_of(model)), Reason::Setting)
            }
            Choice::Engine(engine) => (Some(engine), Reason::Setting),
        };
        // One folder may hold files for several engines, and a version of one says nothing of another.
        let fits = |version: &Version| engine.is_some_and(|engine| engine.majors.contains(&version.major));
        let set = version.filter(fits);
        Self {
            engine,
            engine_is_set: matches!(choice, Choice::Engine(_)),
            reason,
            version: set.or(model.stated_version().filter(fits)),
            version_is_set: set.is_some(),
        }
    }

    /// The engine's name, or `none`.
    pub fn name(self) -> &'static str {
        self.engine.map_or("none", |engine| engine.name)
    }

    /// Whether the engine is of this version or a later one. An unknown version counts as the newest.
    pub fn is_at_least(self, major: u32, minor: u32) -> bool {
        self.version.is_none_or(|version| version >= Version::new(major, minor))
    }

    pub fn is(self, engine: &Engine) -> bool {
        self.engine.is_some_and(|own| own == engine)
    }

    /// The engine whose spellings and timers to use.
    pub fn nearest_engine(self) -> &'static Engine {
        Engine::or_nearest(self.engine)
    }

    /// The kind that the engine takes `element` for: see [`Self::vocabulary`].
    pub fn kind_of(self, element: Element<'_>) -> Kind {
        match element.namespace() {
            Namespace::Activiti => Kind::of(self.vocabulary(Namespace::Activiti), element.xml().local_name()),
            _ => element.kind(),
        }
    }

    /// The namespace under which the schema table has the names of `namespace`. An `activiti:` name means one thing to
    /// Camunda 7, and another to Flowable.
    pub fn vocabulary(self, namespace: Namespace) -> Namespace {
        self.engine.filter(|engine| engine.reads.contains(&namespace)).map_or(namespace.vocabulary(), |it| it.namespace)
    }

    /// A condition in the engine's language, whose one word is to be typed over.
    pub fn placeholder_condition(self) -> &'static str {
        match self.engine.map(|engine| engine.language) {
            None => "condition",
            Some(Language::Juel) => "${condition}",
            Some(_) => "=condition",
        }
    }
}

impl Choice {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        [Self::Auto, Self::None].into_iter().chain(Engine::with_variants().map(Self::Engine))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::None => "none",
            Self::Engine(engine) if engine.is_variant => engine.long_name,
            Self::Engine(engine) => engine.name,
        }
    }

    /// What it means, for help texts.
    pub fn description(self) -> &'static str {
        match self {
            Self::Auto => "Tell the engine from each file",
            Self::None => "No engine's rules",
            Self::Engine(engine) => engine.description,
        }
    }
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::all().find(|choice| choice.name() == name).or(Engine::named(name).map(Self::Engine));
        found.ok_or_else(|| format!("`{name}` is no profile: use one of `{}`", Self::all().join("`, `")))
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::sample;

    use super::*;
    use crate::CAMUNDA_8;

    fn detected(text: &str) -> Profile {
        Profile::of(&Model::parse(text), Choice::Auto, None)
    }

    #[test]
    fn the_engine_is_what_is_stated_else_what_is_used() {
        let name = |content: &str| detected(&sample(content)).name();
        assert_eq!(name(r#"<task camunda:async="true"/><!-- zeebe: -->"#), "c7");
        assert_eq!(name(r#"<task/><!-- zeebe: -->"#), "c8");
        assert_eq!(name(r#"<task/><!-- zeebe: camunda: -->"#), "none");
        assert_eq!(name(r#"<task drools:async="true"/><!-- camunda: -->"#), "none");

        let stated = r#" modeler:executionPlatform="Camunda Cloud" modeler:executionPlatformVersion="8.10.0" id="#;
        let profile = detected(&sample(r#"<task camunda:async="true"/><!-- modeler: -->"#).replacen(" id=", stated, 1));
        assert_eq!((profile.name(), profile.version), ("c8", Some(Version::new(8, 10))));
    }

    #[test]
    fn a_version_of_another_engine_does_not_count() {
        let model = Model::parse(sample("<task/>"));
        let version = |major| Profile::of(&model, Choice::Engine(&CAMUNDA_8), Some(Version::new(major, 7))).version;
        assert_eq!([version(7), version(8)], [None, Some(Version::new(8, 7))]);
    }
}
