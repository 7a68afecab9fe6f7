use std::path::Path;

use bpmn_model::{Model, Version, sample};
use expect_test::{expect, expect_file};
use serde_json::json;

use super::*;

fn from_toml(text: &str, path: &str) -> Settings {
    over(Settings::default(), text, path)
}

fn over(mut settings: Settings, text: &str, path: &str) -> Settings {
    ProjectSettings::parse(text).unwrap().apply(&mut settings, Path::new("project"), Path::new(path));
    settings
}

fn from_rc(text: &str) -> Settings {
    let mut settings = Settings::default();
    Bpmnlintrc::parse(text).unwrap().apply(&mut settings);
    settings
}

fn found(prefix: &str, settings: &Settings, snippet: &str) -> String {
    let findings = crate::check(&Model::parse(sample(snippet)), settings).into_iter();
    findings.filter(|it| it.code.starts_with(prefix)).map(|it| format!("{:?}: {}\n", it.severity, it.message)).collect()
}

fn shown(text: &str, problem: &SettingsProblem) -> String {
    format!("[{}] {}\n", &text[problem.range.clone()], problem.message)
}

#[test]
fn the_published_schema_is_current() {
    expect_file!["../../../../docs/schemas/settings.schema.json"]
        .assert_eq(&format!("{:#}\n", ProjectSettings::schema()));
}

#[test]
fn the_manuals_examples_are_valid() {
    let manual = include_str!("../../../../docs/settings.md").replace('\r', "");
    let examples: Vec<_> = manual.split("```").filter_map(|block| block.strip_prefix("toml\n")).collect();
    assert!(!examples.is_empty());
    examples.into_iter().for_each(|example| drop(ProjectSettings::parse(example).unwrap()));
}

#[test]
fn a_bad_setting_is_an_error_at_its_place() {
    let texts = [
        "profile = \"c9\"",
        "engine-version = 8.10",
        "allow-validators = true",
        "ignore = [\"a/[\"]",
        "[rules]\nlabel-required = \"off\"",
        "[rules]\nlint = \"loud\"",
        "[rules]\nignore = [\"old\"]",
        "[[suppressions]]\npaths = [\"old\"]\nrules = [\"lint\"]",
        "[[overrides]]\nprofile = \"c8\"",
        "[[suppressions]]\nelements = [\"A\"]\nrules = [\"lint/fake-jion\"]",
        "[[validators]]\nname = \"lint\"\ncommand = [\"a\"]",
        "[[validators]]\nname = \"a\"\ncommand = [\"a\"]\ntimeout = nan",
    ];
    let problems: String = texts.iter().map(|text| shown(text, &ProjectSettings::parse(text).unwrap_err())).collect();
    expect![[r#"
        ["c9"] `c9` is no profile: use one of `auto`, `none`, `c7`, `c8`, `flowable`, `operaton`, `cibseven`, `fluxnova`, `activiti`
        [8.10] write the version in quotes, as in "8.7"
        [allow-validators] unknown field `allow-validators`, expected one of `profile`, `engine-version`, `enforce-ttl`, `diagnostics`, `keep-flow-ids`, `bpmnlint-plugins`, `ignore`, `baseline`, `template-folders`, `rules`, `overrides`, `suppressions`, `validators`
        [["a/["]] `a/[` is no pattern: unclosed character class at byte 2; missing ']' (to match a literal '[', escape it as '\[' or '[[]')
        [label-required] `label-required` is no rule or family; did you mean `lint/label-required`?
        ["loud"] unknown variant `loud`, expected one of `off`, `hint`, `info`, `warn`, `warning`, `error`
        [["old"]] `ignore` stands below `[rules]`, so it is read as a rule: move it to the top of the file
        [[[suppressions]]] a suppression needs `elements`; to turn rules off for whole files, use `[[overrides]]`
        [[[overrides]]] missing field `paths`
        ["lint/fake-jion"] `lint/fake-jion` is no rule or family; did you mean `lint/fake-join`?
        ["lint"] the name `lint` is taken
        [nan] a timeout is from 0.001 to 3600 seconds
    "#]].assert_eq(&problems);
}

#[test]
fn patterns_match_as_in_gitignore() {
    let is_ignored =
        |path| from_toml(r#"ignore = ["target/", "/old.bpmn", "a/*.bpmn", "*.tmp.bpmn"]"#, path).is_ignored;
    assert!(["x/target/y/z.bpmn", "old.bpmn", "a/b.bpmn", "x/y.tmp.bpmn"].into_iter().all(is_ignored));
    assert!(!["targets/z.bpmn", "x/old.bpmn", "a/b/c.bpmn", "x/a/b.bpmn"].into_iter().any(is_ignored));
    let is_ignored = |path| from_toml(r#"ignore = ["a/**/v[0-9]", "*.{bpmn2,xml}", "/!b"]"#, path).is_ignored;
    assert!(["a/v1/z.bpmn", "a/b/c/v2/z.bpmn", "z.xml", "x/z.bpmn2", "!b/z.bpmn"].into_iter().all(is_ignored));
    assert!(!["a/vx/z.bpmn", "av1/z.bpmn", "z.bpmn"].into_iter().any(is_ignored));
    let odd = "[a]/{b}*?.bpmn";
    let config = format!("ignore = [{:?}]", super::patterns::only(odd));
    assert!(from_toml(&config, odd).is_ignored && !from_toml(&config, "a/bcd.bpmn").is_ignored);
}

#[test]
fn an_override_overrules_the_rest_for_its_paths() {
    let text = r#"profile = "c7"
        rules = { "lint/fake-join" = "error" }
        overrides = [{ paths = ["new"], profile = "c8", engine-version = "8.10", rules = { lint = "off" } }]"#;
    let (old, new) = (from_toml(text, "a.bpmn"), from_toml(text, "new/a.bpmn"));
    assert_eq!((old.choice().name(), old.severity_of("lint/fake-join")), ("c7", Some(Some(Severity::Error))));
    assert_eq!((new.choice().name(), new.severity_of("lint/fake-join")), ("c8", Some(None)));
    assert_eq!(new.engine_version, Some(Version::new(8, 10)));
}

#[test]
fn a_family_turns_on_nothing_that_is_off() {
    let rc = from_rc(r#"{"extends": "bpmnlint:recommended", "rules": {"fake-join": "off"}}"#);
    let settings = over(rc, "rules.lint = \"info\"", "a.bpmn");
    assert_eq!(settings.severity_of("lint/fake-join"), Some(None));
    assert_eq!(settings.severity_of("lint/label-required"), Some(Some(Severity::Info)));
    let example = Rule::by_code("lint/standard-size").unwrap().example.as_ref().unwrap();
    assert_eq!(found("lint/standard-size", &from_toml("rules.lint = \"error\"", "a.bpmn"), example.wrong), "");
}

#[test]
fn settings_silence_by_id_and_only_those_for_one_file_can_be_unused() {
    let text = r#"suppressions = [
        { elements = ["A", "Elsewhere"], rules = ["lint/label-required"] },
        { paths = ["/a.bpmn"], elements = ["B", "Gone"], rules = ["lint/fake-join"] },
    ]"#;
    let (settings, snippet) = (from_toml(text, "a.bpmn"), r#"<task id="A"/><task id="B"/>"#);
    expect![[r#"
        Info: Task `B` has no name
        Warning: bpmn-lsp.toml silences `lint/fake-join` for `Gone`, but no element has that id
        Warning: bpmn-lsp.toml silences `lint/fake-join` for `B`, where it has nothing to report
    "#]]
    .assert_eq(&(found("lint/label", &settings, snippet) + &found("suppression", &settings, snippet)));
}

#[test]
fn a_bpmnlintrc_turns_on_only_what_it_names() {
    let rc = r#"{"extends": ["bpmnlint:correctness"], "rules": {"bpmnlint/global": 3, "link-event": 0, "fake-join": ["WARN"]}}"#;
    let settings = from_rc(rc);
    let codes = ["global", "link-event", "fake-join", "conditional-event", "label-required"];
    let severities = codes.map(|name| settings.severity_of(&format!("lint/{name}")).unwrap());
    assert_eq!(severities, [Some(Severity::Info), None, Some(Severity::Warning), Some(Severity::Error), None]);
    let count = |set| Bpmnlintrc::parse(&json!({"extends": set}).to_string()).unwrap().native_rules().len();
    assert_eq!(["bpmnlint:all", "bpmnlint:recommended", "bpmnlint:correctness"].map(count), [28, 26, 8]);
}

#[test]
fn a_bpmnlintrc_selects_the_profile_and_gives_options() {
    let settings = from_rc(
        r#"{"extends": "plugin:camunda-compat/camunda-cloud-8-6", "rules": {
            "standard-size": ["warn", {"bpmn:Task": {"width": 120}}],
            "@miragon/bpmnlint-plugin-rules/element-id-naming": [2, {"case": "snake_case"}]}}"#,
    );
    assert_eq!((settings.choice().name(), settings.engine_version), ("c8", Some(Version::new(8, 6))));
    assert_eq!(settings.id_naming, Some(json!({"case": "snake_case"})));
    assert!(settings.enforces_standard_size());
    let example = Rule::by_code("lint/standard-size").unwrap().example.as_ref().unwrap();
    assert_eq!(found("lint/", &settings, example.wrong), "Warning: Task `Pay` is 160 by 80, not 120 by 80\n");
}

#[test]
fn a_bpmnlintrc_gets_one_note_or_an_error_at_its_place() {
    let texts = [
        r#"{"extends": "plugin:acme/all", "rules": {"acme/a": 2, "acme/b": "off", "camunda-compat/secrets": 0}}"#,
        r#"{"extends": "plugin:camunda-compat/camunda-clod-8-7", "rules": {"fake-jion": "off"}}"#,
        r#"{"extends": "bpmnlint:recomended"}"#,
        r#"{"rules": {"global": "loud"}}"#,
        r#"{"rules": {"global": 1,}}"#,
    ];
    let problem = |text| Bpmnlintrc::parse(text).map_or_else(Some, |rc| rc.note(&Settings::default())).unwrap();
    expect![[r#"
        ["plugin:acme/all"] only bpmnlint can run `plugin:acme/all`, `acme/a`: allow validators, with `--allow-validators` or in the editor
        ["fake-jion"] bpmnlint has no rule `fake-jion`: write `fake-join`; no rule here matches `plugin:camunda-compat/camunda-clod-8-7`: set the `c7/` and `c8/` rules in bpmn-lsp.toml
        ["bpmnlint:recomended"] `bpmnlint:recomended` is not `bpmnlint:recommended`, `bpmnlint:correctness`, `bpmnlint:all` or `plugin:NAME/CONFIG`
        ["global"] `"loud"` is not off, warn, error, info or 0 to 3
        [] not a JSON object: trailing comma
    "#]].assert_eq(&texts.map(|text| shown(text, &problem(text))).concat());
}

#[test]
fn an_editor_sets_what_it_knows_and_cannot_allow_validators() {
    let mut settings = Settings::default();
    let section = json!({"profile": "c8", "engineVersion": "", "rules": [], "path": "x", "allowValidators": true});
    EditorSettings::parse(&section).unwrap().apply(&mut settings);
    assert_eq!(settings, crate::testing::settings_for("c8"));
    assert!(EditorSettings::parse(&json!({"profile": 7})).unwrap_err().starts_with("`bpmn.profile`"));
}

#[test]
fn amending_keeps_comments_and_line_ends() {
    let disable = |text| Amendment::Disable { code: "lint/global" }.apply(text).unwrap();
    assert_eq!(disable(""), "[rules]\n\"lint/global\" = \"off\"\n");
    assert_eq!(disable("# Ours"), "# Ours\n[rules]\n\"lint/global\" = \"off\"\n");
    assert_eq!(
        disable("# Ours\r\n[rules]\r\n'lint/global' = 'error' # why\r\n"),
        "# Ours\r\n[rules]\r\n'lint/global' = \"off\" # why\r\n"
    );
    let suppress = Amendment::Suppress { code: "lint/label-required", element: "A", path: "a[1].bpmn" };
    for text in ["profile = \"c7\" # ours\n", "suppressions = []\n"] {
        let settings = from_toml(&suppress.apply(text).unwrap(), "a[1].bpmn");
        assert_eq!(found("lint/label", &settings, r#"<task id="A"/>"#), "");
    }
}
