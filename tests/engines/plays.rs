//! The runner goes the way that Camunda 7 goes. `plays.txt` and the scenarios are played with random answers on both.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::{Kind, Model, sample, sample_flows};
use bpmn_run::cases::{self, Case, Instruction, Player, Recording};
use bpmn_run::{Answer, Awaited, Files, ProcessFile, Project, Role, Run, State, Variables};
use bpmn_semantics::{CAMUNDA_7, Choice, Profile};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::oracle::{self, Oracle};
use crate::sketch;
use crate::subject::{self, is_blocked, with_all_fixes};

const MOST_MOVES: usize = 25;

struct Play {
    name: String,
    text: String,
    project: Project,
}

#[test]
fn each_random_play_passes_as_a_saved_case() {
    for play in written() {
        for case in (0..4).map(|seed| play.random_case(seed)) {
            let failure = cases::play(&play.project, Path::new("model.bpmn").into(), &case).failure;
            assert_eq!(failure, None, "{}", play.name);
        }
    }
}

#[test]
#[ignore = "needs Java and Maven"]
fn oracle_goes_the_way_of_the_runner() {
    let (mut oracle, mut wrong, mut moves) = (Oracle::player(false), String::new(), 0);
    let plays =
        written().into_iter().map(|play| (play, 12)).chain(scenarios().into_iter().map(|play| (play, 3))).collect_vec();
    for (play, seeds) in &plays {
        if let oracle::Answer::Invalid(reason) = oracle.ask("deploy", &json!(play.text).to_string()) {
            writeln!(wrong, "{}: {reason}", play.name).unwrap();
            continue;
        }
        let difference = (0..*seeds).find_map(|seed| {
            let actions = actions_of(&play.random_case(seed));
            let (ours, theirs) = (play.accounts(&actions), ask(&mut oracle, "play", &json!(actions)));
            moves += actions.len();
            let differs = |(index, ours): &(usize, &Value)| {
                **ours != theirs[index] && !(ours["failure"].is_string() && theirs[index]["failure"].is_string())
            };
            let (index, ours) = ours.iter().enumerate().find(differs)?;
            Some(format!(
                "{}\n  after {}\n  runner {ours}\n  engine {}",
                play.name,
                json!(actions[..=index]),
                theirs[index]
            ))
        });
        difference.inspect(|difference| writeln!(wrong, "{difference}").unwrap());
    }
    assert!(wrong.is_empty(), "The engine runs otherwise:\n{wrong}");
    println!("The engine agrees on {moves} moves in {} models", plays.len());
}

/// A benchmark. The engine is warm and has each model deployed; the command starts cold, and reads every file.
#[test]
#[ignore = "needs Java, Maven, and a release build in BPMN_LSP"]
fn benchmark_of_a_thousand_cases() {
    const CASES: usize = 1000;
    let (plays, folder) = (scenarios(), tempfile::tempdir().unwrap());
    let (mut oracle, mut engine) = (Oracle::player(true), Duration::ZERO);
    let shares = (0..CASES).into_group_map_by(|number| number % plays.len());
    let all = plays
        .iter()
        .enumerate()
        .map(|(index, play)| (play, shares[&index].iter().map(|&seed| play.random_case(seed as u64)).collect_vec()));
    let all = all.collect_vec();
    for (is_warm, share) in [(false, 5), (true, CASES)] {
        for (play, cases) in &all {
            ask(&mut oracle, "deploy", &json!(play.text));
            let nanos = cases
                .iter()
                .take(share)
                .map(|case| ask(&mut oracle, "time", &json!(actions_of(case))).as_u64().unwrap());
            engine += Duration::from_nanos(nanos.sum::<u64>() * u64::from(is_warm));
        }
    }
    drop(oracle);
    for (index, (play, cases)) in all.iter().enumerate() {
        let own = folder.path().join(index.to_string());
        std::fs::create_dir(&own).unwrap();
        std::fs::write(own.join("model.bpmn"), &play.text).unwrap();
        std::fs::write(own.join("cases.json"), cases::write(cases)).unwrap();
    }
    let began = Instant::now();
    let output = Command::new(std::env::var("BPMN_LSP").unwrap()).arg("test").current_dir(&folder).output().unwrap();
    let (runner, report) = (began.elapsed(), String::from_utf8_lossy(&output.stdout));
    assert!(report.contains(&format!("{CASES} passed, 0 failed")), "{report}");
    println!("{CASES} cases on {} models: `test` takes {runner:.2?}, and Camunda 7 {engine:.2?}", plays.len());
}

fn ask(oracle: &mut Oracle, kind: &str, body: &Value) -> Value {
    match oracle.ask(kind, &body.to_string()) {
        oracle::Answer::Valid(json) => serde_json::from_str(&json).unwrap(),
        refusal => panic!("{refusal:?} to {body}"),
    }
}

fn actions_of(case: &Case) -> Vec<Instruction> {
    case.instructions.iter().filter(|instruction| !instruction.is_assertion()).cloned().collect()
}

fn written() -> Vec<Play> {
    let text = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/plays.txt")).unwrap();
    let models = text.split("\n\n").skip(1).map(|model| {
        let (title, content) = model.split_once('\n').unwrap();
        let content = content.lines().map(|line| if line.starts_with('<') { line.into() } else { sample_flows(line) });
        let job = r#"<serviceTask camunda:type="external" camunda:topic="work" "#;
        Play::new(title, sample(&content.collect::<String>().replace("<job ", job).replace("</job>", "</serviceTask>")))
    });
    models.collect()
}

/// Those that deploy once they are made executable and fixed. `pick` chooses at each of their gateways.
fn scenarios() -> Vec<Play> {
    let for_camunda_7 = subject::all().into_iter().filter(|subject| *subject.engine == CAMUNDA_7);
    let plays = for_camunda_7.filter(|subject| subject.name.contains("scenarios")).filter_map(|subject| {
        let model = Arc::new(Model::parse(subject.text.as_str()));
        let choices = model.nodes().filter(|node| node.is(Kind::ExclusiveGateway) || node.is(Kind::InclusiveGateway));
        let conditions = choices.filter(|gateway| gateway.outgoing().len() > 1).flat_map(|gateway| {
            let count = gateway.outgoing().len();
            gateway.outgoing().enumerate().filter(|(_, flow)| !flow.is_default()).map(move |(index, flow)| {
                let more = if gateway.is(Kind::InclusiveGateway) { " or flag" } else { "" };
                let text = format!("${{pick % {count} == {index}{more}}}");
                match flow.condition() {
                    Some(condition) => FixOp::SetText { element: condition.key(), text },
                    None => FixOp::Insert {
                        parent: flow.key(),
                        child: NewElement::new(Kind::ConditionExpression).text(&text),
                    },
                }
            })
        });
        let fixed = with_all_fixes(&subject.analyse(&sketch::applied(&model, &conditions.collect_vec())));
        let is_alone = fixed.model().all(Kind::CallActivity).len() == 0;
        (is_alone && !is_blocked(&fixed)).then(|| Play::new(&subject.name, fixed.text().into()))
    });
    plays.collect()
}

impl Play {
    fn new(name: &str, text: String) -> Self {
        let (model, mut files) = (Arc::new(Model::parse(text.as_str())), Files::default());
        let profile = Profile::of(&model, Choice::Engine(&CAMUNDA_7), None);
        files.processes.push(ProcessFile::new(Path::new("model.bpmn").into(), model, profile));
        Self { name: name.into(), text, project: Project::of(files) }
    }

    /// It ends before an answer that would leave the runner with what it cannot play.
    fn random_case(&self, seed: u64) -> Case {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut variables = move |more: &str| -> (Variables, usize) {
            let json = format!(r#"{{"pick": {}, "flag": {}{more}}}"#, random.u8(0..12), random.u8(0..3) == 0);
            (json.parse().unwrap(), random.usize(..))
        };
        let mut recording = Recording::new(&self.project, self.project.at_hand().processes[0].main_process().unwrap());
        recording.start(None, &variables(r#", "yes": true, "log": "", "items": [1, 2]"#).0).unwrap();
        recording.run.settle();
        for _ in 0..MOST_MOVES {
            let (run, (variables, chance)) = (&recording.run, variables(""));
            let due =
                |wait: &bpmn_run::Wait<'_>| if let Awaited::Timer { due, .. } = wait.on { Some(due) } else { None };
            let first_time = run.waits().filter_map(due).min();
            let is_alone = run.waits().filter(|wait| due(wait).is_some() && due(wait) == first_time).count() == 1;
            // Of several instances of one node, a case can only name the oldest.
            let answers = run.waits().unique_by(|wait| wait.node).flat_map(|wait| {
                let given = if due(wait).is_some() { Variables::default() } else { variables.clone() };
                let weight = if wait.is_work() {
                    3
                } else {
                    usize::from(due(wait).is_none() || (due(wait) == first_time && is_alone))
                };
                let codes = run.caught_errors(wait.token).into_iter().filter(|_| wait.job().is_some());
                let throws = codes.map(|(code, _)| Answer::Throw {
                    code: code.unwrap_or("any").into(),
                    message: None,
                    variables: Variables::default(),
                });
                std::iter::repeat_n(Answer::proceed(given), weight).chain(throws).map(|answer| (wait.id, answer))
            });
            let answers = answers.collect_vec();
            if answers.is_empty() || !run.tokens()[0].is_alive() || run.waits().any(|wait| wait.incident().is_some()) {
                break;
            }
            let ((wait, answer), mut next) = (&answers[chance % answers.len()], recording.clone());
            next.answer(*wait, answer).unwrap();
            next.run.settle();
            if next.run.waits().any(|wait| wait.incident().is_some_and(|incident| incident.is_unplayable)) {
                break;
            }
            recording = next;
        }
        recording.to_case(format!("Seed {seed}"))
    }

    fn accounts(&self, actions: &[Instruction]) -> Vec<Value> {
        let mut run = Run::new(&self.project, Path::new("model.bpmn").into());
        run.deploy(self.project.at_hand().processes[0].main_process().unwrap());
        let mut player = Player::new(run);
        let play =
            |action| player.perform(action).and_then(|()| player.settle()).map(|()| account(&player.run)).unwrap();
        actions.iter().map(play).collect()
    }
}

/// As `Player.java` gives it. Camunda 7 fails the whole action where the runner has an incident.
fn account(run: &Run<'_>) -> Value {
    if let Some(incident) = run.waits().find_map(|wait| wait.incident()) {
        return json!({ "failure": incident.message });
    }
    let root = &run.tokens()[0];
    let tasks = run
        .tokens()
        .iter()
        .filter(|token| token.process == root.id && token.node.is(Kind::Task) && token.role != Role::Body);
    let in_state = |state| tasks.clone().filter(move |token| token.state == state).map(|token| token.element_id());
    let (active, completed) =
        (BTreeSet::from_iter(in_state(State::Active)), BTreeMap::from_iter(in_state(State::Completed).counts()));
    json!({ "running": root.is_alive(), "active": active, "completed": completed, "variables": root.variables })
}
