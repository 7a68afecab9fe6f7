//! `.bpmnlintrc`, as bpmnlint reads it.

use std::collections::BTreeMap;
use std::ops::Range;

use bpmn_model::closest;
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Choice};
use itertools::Itertools;
use serde_json::{Map, Value};

use super::layer::{EngineVersion, Layer, ProfileName, SeverityChoice};
use super::{Settings, SettingsProblem, StandardSize};
use crate::{Level, Rule};

const ID_NAMING: &str = "@miragon/rules/element-id-naming";

/// The rules of `bpmnlint:recommended` that are warnings. The others are errors.
const RECOMMENDED_WARNINGS: [&str; 7] = [
    "fake-join",
    "global",
    "no-inclusive-gateway",
    "no-overlapping-elements",
    "superfluous-gateway",
    "superfluous-label",
    "superfluous-termination",
];

/// The rules of `bpmnlint:correctness` that are errors.
const CORRECTNESS_ERRORS: [&str; 7] = [
    "ad-hoc-sub-process",
    "conditional-event",
    "event-based-gateway",
    "event-sub-process-typed-start-event",
    "link-event",
    "single-blank-start-event",
    "sub-process-blank-start-event",
];

/// The rules of Camunda's plugin that have a counterpart here.
const COUNTERPARTS: &[(&str, &str)] = &[
    ("ad-hoc-sub-process", "c8/ad-hoc"),
    ("agent-fromai-contract", "c8/agent-tool"),
    ("agent-tool-documentation", "c8/agent-tool"),
    ("agent-tool-output-key", "c8/agent-tool"),
    ("called-element", "c8/called-element"),
    ("duplicate-execution-listeners", "c8/execution-listener"),
    ("duplicate-task-headers", "c8/header"),
    ("error-reference", "c8/throw-code"),
    ("event-based-gateway-target", "c8/event-gateway"),
    ("executable-process", "c8/executable"),
    ("execution-listener", "c8/execution-listener"),
    ("feel", "c8/feel-syntax"),
    ("history-time-to-live", "c7/ttl-missing"),
    ("implementation", "c8/implementation"),
    ("io-mapping", "c8/io-mapping"),
    ("link-event", "c8/link"),
    ("loop-characteristics", "c8/multi-instance"),
    ("message-reference", "c8/message"),
    ("no-loop", "c8/straight-loop"),
    ("secrets", "c8/secret"),
    ("sequence-flow-condition", "c8/condition-missing"),
    ("signal-reference", "c8/signal"),
    ("subscription", "c8/subscription"),
    ("task-listener", "c8/task-listener"),
    ("timer", "c8/timer"),
    ("user-task-definition", "c8/form-missing"),
    ("user-task-form", "c8/form"),
    ("variable-name", "c8/variable-name"),
    ("zeebe-user-task", "c8/deprecated"),
];

#[derive(Debug, Default)]
pub struct Bpmnlintrc {
    layer: Layer,
    id_naming: Option<Value>,
    standard_sizes: BTreeMap<String, StandardSize>,
    /// The configurations and rules that only bpmnlint itself can run.
    foreign: Vec<Mention>,
    /// The configurations and rules of Camunda's plugin that cannot be set.
    unmatched: Vec<Mention>,
    /// Misspelled names of bpmnlint's own rules, each with the one that is meant.
    slips: Vec<(Mention, &'static str)>,
}

/// A name as the file spells it.
#[derive(Debug)]
struct Mention {
    name: String,
    place: Range<usize>,
}

impl Bpmnlintrc {
    pub const FILE_NAME: &str = ".bpmnlintrc";

    pub fn parse(text: &str) -> Result<Self, SettingsProblem> {
        let root: Map<String, Value> = serde_json::from_str(text).map_err(|error| syntax_problem(text, &error))?;
        let fault = |name: &str, message: String| SettingsProblem::new(place_of(text, name), message);
        let mut config = Self::default();
        config.turn_on(|_| Some(SeverityChoice::Off));
        let parents = match root.get("extends") {
            Some(Value::Array(parents)) => parents.iter().collect(),
            parent => Vec::from_iter(parent.filter(|parent| !parent.is_null())),
        };
        for parent in parents {
            let name = parent.as_str().ok_or_else(|| fault("extends", format!("`{parent}` is not a name")))?;
            config.extend(name, place_of(text, name)).map_err(|message| fault(name, message))?;
        }
        let rules = root.get("rules").filter(|rules| !rules.is_null());
        let rules = rules.map(|rules| rules.as_object().ok_or("`rules` is not an object")).transpose();
        for (name, value) in rules.map_err(|message| fault("rules", message.to_owned()))?.into_iter().flatten() {
            config.set_rule(name, value, place_of(text, name)).map_err(|message| fault(name, message))?;
        }
        Ok(config)
    }

    pub fn apply(&self, settings: &mut Settings) {
        self.layer.apply(settings);
        settings.id_naming.clone_from(&self.id_naming);
        settings.standard_sizes.clone_from(&self.standard_sizes);
    }

    /// Whether it names something that only bpmnlint itself can run.
    pub fn needs_bpmnlint(&self) -> bool {
        !self.foreign.is_empty()
    }

    /// The names of bpmnlint's own rules that this turns on, and that therefore run natively.
    pub fn native_rules(&self) -> Vec<&str> {
        let last: BTreeMap<_, _> = self.layer.rules.iter().map(|(code, choice)| (code, *choice)).collect();
        let enabled = last.into_iter().filter(|&(_, choice)| choice != SeverityChoice::Off);
        enabled.filter_map(|(code, _)| code.strip_prefix("lint/")).collect()
    }

    /// One note on all that is not honoured, if there is any.
    pub fn note(&self, settings: &Settings) -> Option<SettingsProblem> {
        let foreign = if settings.bpmnlint_plugins && !settings.allows_validators { &self.foreign[..] } else { &[] };
        let list = |names: &[Mention]| names.iter().map(|it| format!("`{}`", it.name)).join(", ");
        let parts = [
            (foreign, "only bpmnlint can run", "allow validators, with `--allow-validators` or in the editor"),
            (&self.unmatched, "no rule here matches", "set the `c7/` and `c8/` rules in bpmn-lsp.toml"),
        ];
        let said = parts.iter().filter(|(names, ..)| !names.is_empty());
        let said = said.map(|(names, fault, remedy)| format!("{fault} {}: {remedy}", list(names)));
        let slips =
            self.slips.iter().map(|(slip, meant)| format!("bpmnlint has no rule `{}`: write `{meant}`", slip.name));
        let first = self.slips.first().map(|(slip, _)| slip).or(foreign.first()).or(self.unmatched.first())?;
        Some(SettingsProblem::new(first.place.clone(), slips.chain(said).join("; ")))
    }

    fn extend(&mut self, name: &str, place: Range<usize>) -> Result<(), String> {
        use SeverityChoice::{Error, Warning};
        match name {
            "bpmnlint:all" => self.turn_on(|_| Some(Error)),
            "bpmnlint:recommended" => self.turn_on(|rule| {
                let is_warning = RECOMMENDED_WARNINGS.contains(&short_name(rule));
                (rule.level != Level::Off).then_some(if is_warning { Warning } else { Error })
            }),
            "bpmnlint:correctness" => self.turn_on(|rule| match short_name(rule) {
                "no-duplicate-sequence-flows" => Some(Warning),
                name => CORRECTNESS_ERRORS.contains(&name).then_some(Error),
            }),
            _ => {
                let expected = "`bpmnlint:recommended`, `bpmnlint:correctness`, `bpmnlint:all` or `plugin:NAME/CONFIG`";
                let plugin = name.strip_prefix("plugin:").ok_or_else(|| format!("`{name}` is not {expected}"))?;
                self.extend_plugin(&canonical(plugin), Mention { name: name.to_owned(), place });
            }
        }
        Ok(())
    }

    fn extend_plugin(&mut self, name: &str, written: Mention) {
        let engines = [("camunda-cloud-", &CAMUNDA_8), ("camunda-platform-", &CAMUNDA_7)];
        let Some(set) = name.strip_prefix("camunda-compat/") else {
            if matches!(name, "@miragon/rules/recommended-for-automation" | "@miragon/rules/all") {
                self.id_naming = Some(Map::new().into());
            }
            return self.foreign.push(written);
        };
        let engine = engines.into_iter().find_map(|(prefix, profile)| Some((profile, set.strip_prefix(prefix)?)));
        let Some((profile, version)) = engine else { return self.unmatched.push(written) };
        self.layer.profile = Some(ProfileName(Choice::Engine(profile)));
        self.layer.engine_version = version.replace('-', ".").parse().ok().map(EngineVersion);
    }

    fn turn_on(&mut self, choose: impl Fn(&Rule) -> Option<SeverityChoice>) {
        self.layer.rules.extend(own_rules().filter_map(|rule| Some((rule.code.to_owned(), choose(rule)?))));
    }

    fn set_rule(&mut self, written: &str, value: &Value, place: Range<usize>) -> Result<(), String> {
        let (flag, options) = if value.is_array() { (&value[0], &value[1]) } else { (value, &Value::Null) };
        let choice = severity(flag).ok_or_else(|| format!("`{flag}` is not off, warn, error, info or 0 to 3"))?;
        let is_on = choice != SeverityChoice::Off;
        let name = canonical(written);
        match name.as_str() {
            "standard-size" => self.standard_sizes = standard_sizes(options),
            ID_NAMING => {
                self.id_naming = is_on.then(|| if options.is_null() { Map::new().into() } else { options.clone() });
            }
            _ => {}
        }
        let written = Mention { name: written.to_owned(), place };
        if let Some(code) = code_for(&name) {
            self.layer.rules.push((code.to_owned(), choice));
        } else if name.starts_with("camunda-compat/") {
            self.unmatched.push(written);
        } else if let Some(meant) = closest(&name, own_rules().map(short_name)).filter(|_| !name.contains('/')) {
            self.slips.push((written, meant));
        } else if is_on {
            self.foreign.push(written);
        }
        Ok(())
    }
}

/// The rule here that does the work of the one with this name.
fn code_for(name: &str) -> Option<&'static str> {
    match name.strip_prefix("camunda-compat/") {
        Some(name) => COUNTERPARTS.iter().find(|&&(theirs, _)| theirs == name).map(|&(_, code)| code),
        None => own_rules().find(|rule| short_name(rule) == name).map(|rule| rule.code),
    }
}

/// The rules that come with bpmnlint.
fn own_rules() -> impl Iterator<Item = &'static Rule> {
    Rule::all().filter(|rule| rule.family() == "lint")
}

fn short_name(rule: &Rule) -> &'static str {
    rule.code.trim_start_matches("lint/")
}

/// A name without the parts that may be left out.
fn canonical(name: &str) -> String {
    name.strip_prefix("bpmnlint/").unwrap_or(name).replacen("bpmnlint-plugin-", "", 1)
}

fn severity(flag: &Value) -> Option<SeverityChoice> {
    match flag.as_str().map_or_else(|| flag.to_string(), str::to_lowercase).as_str() {
        "0" | "off" => Some(SeverityChoice::Off),
        "1" | "warn" | "warning" => Some(SeverityChoice::Warning),
        "2" | "error" => Some(SeverityChoice::Error),
        "3" | "info" => Some(SeverityChoice::Info),
        _ => None,
    }
}

fn standard_sizes(options: &Value) -> BTreeMap<String, StandardSize> {
    let size = |size: &Value| StandardSize { width: size["width"].as_f64(), height: size["height"].as_f64() };
    options.as_object().into_iter().flatten().map(|(kind, value)| (kind.clone(), size(value))).collect()
}

/// Where a key or string first stands. serde_json keeps no places, and names rarely occur twice.
fn place_of(text: &str, name: &str) -> Range<usize> {
    let quoted = format!("\"{name}\"");
    text.find(&quoted).map_or(0..0, |start| start..start + quoted.len())
}

fn syntax_problem(text: &str, error: &serde_json::Error) -> SettingsProblem {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    SettingsProblem::new(at..at, format!("not a JSON object: {cause}"))
}
