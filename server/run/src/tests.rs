mod camunda7;
mod camunda8;
mod cases;
mod drafts;
mod standard;

use std::path::Path;
use std::sync::Arc;

use bpmn_model::{Model, sample, sample_flows};
use bpmn_semantics::{Choice, Profile};
use expect_test::Expect;
use itertools::Itertools;

use crate::cases::Recording;
use crate::unattended::{self, Plan};
use crate::{DecisionFile, Files, ProcessFile, Project, story};

/// A file from XML and routes such as `A > B [condition]> C`. It is `N.bpmn` or `N.dmn`, by its place in the list.
fn project(profile: &str, files: &[&str]) -> Project {
    let mut all = Files::default();
    for (index, content) in files.iter().enumerate() {
        if content.starts_with("<decision ") {
            let (path, text) = (Path::new(&format!("{index}.dmn")).into(), bpmn_decision::sample(content));
            all.decisions.push(DecisionFile::new(path, text.into(), bpmn_semantics::Engine::named(profile)));
            continue;
        }
        let text = content
            .lines()
            .map(|line| if line.trim().starts_with('<') { line.into() } else { sample_flows(line) })
            .join("\n");
        let model = Arc::new(Model::parse(sample(&text)));
        let profile = Profile::of(&model, profile.parse::<Choice>().unwrap(), None);
        all.processes.push(ProcessFile::new(Path::new(&format!("{index}.bpmn")).into(), model, profile));
    }
    Project::of(all)
}

/// A task of Camunda 8 whose job type is its id, with more extension elements.
fn job(id: &str, extensions: &str) -> String {
    format!(
        r#"<serviceTask id="{id}"><extensionElements><zeebe:taskDefinition type="{id}"/>{extensions}</extensionElements></serviceTask>"#
    )
}

/// Plays the first file unattended, and checks its story.
fn check_story(project: &Project, variables: &str, plan: impl FnOnce(&mut Plan), expected: Expect) {
    let mut recording = Recording::new(project, project.at_hand().processes[0].main_process().unwrap());
    let mut whole = Plan::default();
    plan(&mut whole);
    unattended::play(&mut recording, &variables.parse().unwrap(), &whole).unwrap();
    let run = &recording.run;
    let lines = story::lines(run, run.events()).into_iter().map(|line| "  ".repeat(line.depth) + &line.text);
    let end = format!("{:?}: {}", run.outcome(), run.tokens()[0].variables);
    let lines = lines.chain([end.trim_end().into()]).chain(story::waiting(run)).collect_vec();
    let shown = if lines.len() > 30 { &lines[lines.len() - 2..] } else { &lines };
    expected.assert_eq(&(shown.join("\n") + "\n"));

    // Whatever a run does, its saved case must pass.
    if !run.waits().any(|wait| wait.incident().is_some_and(|incident| incident.is_unplayable)) {
        let text = crate::cases::write(&[recording.to_case("saved")]);
        let case = &crate::cases::read(&text).unwrap().unwrap()[0];
        assert_eq!(crate::cases::play(project, Path::new("0.bpmn").into(), case).failure, None, "{text}");
    }
}

fn given(key: &str, json: &str) -> (String, crate::Variables) {
    (key.into(), json.parse().unwrap())
}
