//! Which engine a file was written for, as far as the file itself tells.

use std::fmt;
use std::str::FromStr;

use crate::{Model, Namespace};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Engine {
    /// Camunda 7, and its forks CIB seven and Operaton.
    Camunda7,
    Camunda8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Platform {
    pub engine: Option<Engine>,
    /// The version that the modeler wrote down. Engines ignore it, so it is often stale.
    pub version: Option<Version>,
}

impl Model {
    /// The platform that the file states, else the engine whose names it uses most, else the only one it declares.
    pub fn platform(&self) -> Platform {
        *self.derived(|| self.read_platform())
    }

    fn read_platform(&self) -> Platform {
        let stated = |name| Some(self.definitions()?.vendor_attribute(Namespace::Modeler, name)?.value().trimmed());
        let engine = match stated("executionPlatform") {
            Some("Camunda Platform") => Some(Engine::Camunda7),
            Some("Camunda Cloud") => Some(Engine::Camunda8),
            _ => self.engine_by_namespaces(),
        };
        Platform { engine, version: stated("executionPlatformVersion").and_then(|version| version.parse().ok()) }
    }

    fn engine_by_namespaces(&self) -> Option<Engine> {
        let declares_7 = self.declares(Namespace::Camunda) || self.declares(Namespace::Operaton);
        let declares_8 = self.declares(Namespace::Zeebe);
        if !declares_7 && !declares_8 {
            return None;
        }
        let (mut uses_7, mut uses_8, mut uses_others) = (0, 0, 0);
        for element in self.elements() {
            for namespace in element.attributes().map(|attribute| attribute.namespace()).chain([element.namespace()]) {
                match namespace {
                    Namespace::Camunda | Namespace::Operaton => uses_7 += 1,
                    Namespace::Zeebe => uses_8 += 1,
                    Namespace::Activiti | Namespace::Flowable | Namespace::Drools => uses_others += 1,
                    _ => {}
                }
            }
        }
        match (uses_7, declares_7).cmp(&(uses_8, declares_8)) {
            // A Flowable or jBPM file that once passed through Camunda's modeler still declares its namespace.
            _ if uses_others > uses_7.max(uses_8) => None,
            std::cmp::Ordering::Greater => Some(Engine::Camunda7),
            std::cmp::Ordering::Less => Some(Engine::Camunda8),
            std::cmp::Ordering::Equal => None,
        }
    }
}

impl Version {
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }
}

impl FromStr for Version {
    type Err = String;

    /// Reads `8.7` or `8.7.0`.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split('.').map(str::parse);
        match (parts.next(), parts.next()) {
            (Some(Ok(major)), Some(Ok(minor))) => Ok(Self { major, minor }),
            _ => Err(format!("`{text}` is not a version such as `8.7`")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
