//! What a rule is: a code, a default level, an explanation and examples.

use bpmn_model::Format;
use bpmn_semantics::Engine;

use crate::Severity;
use crate::context::Context;

#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    pub code: &'static str,
    pub level: Level,
    /// Markdown. The first paragraph says what the rule finds.
    pub explanation: &'static str,
    /// Codes that say the same less exactly. On the same element, they keep quiet unless settings ask for them.
    pub supersedes: &'static [&'static str],
    pub example: Option<Example>,
    pub(crate) family: &'static str,
}

/// Two snippets for [`bpmn_model::sample`], or for the sample of the rule's format. A test checks that the rule fires on the first alone.
#[derive(Debug)]
pub struct Example {
    pub wrong: &'static str,
    pub right: &'static str,
}

/// How grave a finding is unless settings say otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// An error for which the file's engine refuses to deploy it.
    Refused,
    Error,
    Warning,
    Info,
    Hint,
    Off,
}

/// A function that looks for the faults of a few related rules.
pub(crate) struct Check {
    pub(crate) rules: &'static [&'static Rule],
    pub(crate) run: fn(&mut Context<'_>),
}

/// Declares a file's rules, and its `CHECK` for the family's list. The file defines `fn check`.
macro_rules! rules {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident = $code:literal, $level:ident
        $(, supersedes: [$($superseded:literal),+ $(,)?])?
        $(, wrong: $wrong:expr, right: $right:expr)?;
    )+) => {
        $(static $name: $crate::Rule = $crate::Rule {
            code: $code,
            level: $crate::Level::$level,
            explanation: concat!($($doc, "\n"),+),
            supersedes: &[$($($superseded),+)?],
            example: rules!(@example $($wrong, $right)?),
            family: $crate::rule::family_of($code),
        };)+

        pub(super) static CHECK: $crate::rule::Check = $crate::rule::Check { rules: &[$(&$name),+], run: check };
    };
    (@example) => { None };
    (@example $wrong:expr, $right:expr) => { Some($crate::Example { wrong: $wrong, right: $right }) };
}

impl Rule {
    /// Every rule, family by family.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        crate::rules::checks().flat_map(|check| check.rules.iter().copied())
    }

    pub fn by_code(code: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.code == code)
    }

    /// The code or family that `typed` is most likely meant to be.
    pub fn similar_to(typed: &str) -> Option<&'static str> {
        let without_family = Self::all().find(|rule| rule.code.split_once('/').is_some_and(|(_, name)| name == typed));
        let names = Self::all().flat_map(|rule| [rule.code, rule.family()]);
        without_family.map(|rule| rule.code).or_else(|| bpmn_model::closest(typed, names))
    }

    /// The part of the code before the slash.
    pub fn family(&self) -> &'static str {
        self.family
    }

    /// Whether the rule looks at files of this format.
    pub(crate) fn judges(&self, format: Format) -> bool {
        match self.family() {
            "xml" | "suppression" => format.is_xml(),
            "json" => !format.is_xml(),
            "dmn" => format == Format::Dmn,
            "form" => format == Format::Form || (format == Format::Bpmn && self.code == "form/syntax"),
            "test" => format == Format::Tests,
            "template" if matches!(self.code, "template/broken" | "template/doubtful") => format == Format::Template,
            _ => format == Format::Bpmn,
        }
    }

    /// The engine that the rule is for, if it is not for every file.
    pub fn required_engine(&self) -> Option<&'static Engine> {
        Engine::named(self.family())
    }
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Refused | Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Hint => Some(Severity::Hint),
            Self::Off => None,
        }
    }
}

/// The part of a code before the slash. It may be a validator's name.
pub(crate) const fn family_of(code: &str) -> &str {
    let mut length = 0;
    while length < code.len() && code.as_bytes()[length] != b'/' {
        length += 1;
    }
    code.split_at(length).0
}
