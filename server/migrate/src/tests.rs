mod decisions;
mod models;

use std::sync::Arc;

use bpmn_edit::{Draft, apply_fix};
use bpmn_model::{Model, sample};
use expect_test::Expect;
use itertools::Itertools;

use crate::{DecisionShape, Migrator, Neighbours, Options, Plan, marker};

/// Knows the decision `one` with one output, `many` that collects two, the form in `pay.form`, and a call of `Called`.
struct Project;

impl Neighbours for Project {
    fn decision(&self, id: &str) -> Option<DecisionShape> {
        let (outputs, is_list) = match id {
            "one" => (vec!["risk".into()], false),
            "many" => (vec!["risk".into(), "why".into()], true),
            _ => return None,
        };
        Some(DecisionShape { outputs, is_list, is_count: false })
    }

    fn form_in(&self, path: &str) -> Option<String> {
        (path == "pay.form").then(|| "Payment".into())
    }

    fn is_called(&self, process: &str) -> bool {
        process == "Called"
    }
}

fn applied(model: &Arc<Model>, plan: &Plan) -> Arc<Model> {
    let mut draft = Draft::new(Arc::clone(model));
    apply_fix(&mut draft, &plan.ops).unwrap();
    assert_eq!(draft.model().document().errors(), [], "{}", draft.text());
    Arc::clone(draft.model())
}

/// Also asserts what holds for every file: nothing of Camunda 7 is left, and each task can be found again.
fn migrated(text: &str) -> (String, Plan) {
    let model = Arc::new(Model::parse(text));
    let options = Options { neighbours: &Project, adds_files: true, ..Options::default() };
    let plan = Migrator::new(&model, options).file();
    let result = applied(&model, &plan);
    assert!(!result.declares(bpmn_model::Namespace::Camunda));
    let marked = marker::all(&result).map(|(_, task)| task).sorted_by_key(|task| task.element.clone());
    let tasks = plan.tasks.iter().filter(|task| !task.explains_finding).cloned();
    assert_eq!(marked.collect_vec(), tasks.sorted_by_key(|task| task.element.clone()).collect_vec());
    (result.text().to_owned(), plan)
}

/// Shows the result without its root and its markers, then the tasks.
#[track_caller]
fn check(snippet: &str, expected: Expect) {
    let (text, plan) = migrated(&sample(snippet));
    let mut model = Arc::new(Model::parse(text));
    while let Some(op) = { marker::all(&model).next().map(|(property, _)| marker::removal(property)) } {
        model = applied(&model, &Plan { ops: vec![op], ..Plan::default() });
    }
    expected.assert_eq(&shown(model.text(), &plan));
}

fn shown(text: &str, plan: &Plan) -> String {
    let is_frame = |line: &&str| {
        ["<definitions", "</definitions", "<process id=\"P\"", "</process"].iter().any(|it| line.starts_with(it))
    };
    let lines = text.lines().filter(|line| !is_frame(line)).map(|line| line.replace("&quot;", "'"));
    let tasks = plan.tasks.iter().map(|task| {
        format!("{} [{}] {}", task.element.as_deref().unwrap_or_default(), task.topic.name(), task.message)
    });
    lines.chain(tasks).map(|line| line + "\n").collect()
}
