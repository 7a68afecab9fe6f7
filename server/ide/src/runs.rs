//! Where the runner meets the rest: files for its project, and its runs in the picture.

mod snapshot;

use std::path::Path;
use std::sync::Arc;

use bpmn_model::{Element, ElementId, Format};
use bpmn_render::Options;
use bpmn_run::{Covered, DecisionFile, Files, Node, ProcessFile, Project, Role, Run, State, Wait};
use bpmn_semantics::forms::Form;
use itertools::Itertools;

pub use self::snapshot::{Snapshot, snapshot};
use crate::Analysis;

/// A project with one file at hand. `others` is called only if a run looks beyond it.
pub fn project(path: Arc<Path>, analysis: &Analysis, others: impl FnOnce() -> Files + Send + 'static) -> Project {
    let mut at_hand = Files::default();
    add_file(&mut at_hand, path, analysis);
    Project::new(at_hand, others)
}

/// Adds a file of any format. One that a run cannot use is passed over.
pub fn add_file(files: &mut Files, path: Arc<Path>, analysis: &Analysis) {
    let (model, profile) = (analysis.model(), analysis.semantics().profile());
    match model.format() {
        Format::Bpmn => files.processes.push(ProcessFile::new(path, Arc::clone(model), profile)),
        Format::Dmn => files.decisions.push(DecisionFile::new(path, model.document().shared_text(), profile.engine)),
        Format::Form => files.forms.extend(Form::of(model).id.iter().map(|id| id.as_str().into())),
        _ => {}
    }
}

/// Makes a picture of `file` show the way that the tokens took in it, where they are, and the first incident.
pub fn show_run(options: &mut Options, run: &Run<'_>, file: &ProcessFile) {
    let incidents = run.incidents();
    let fault = incidents.filter_map(|wait| standing_for(run, wait, file)).next();
    let (path, tokens) = (path(run, file).map(Element::key), tokens(run, file).map(Element::key));
    show(options, file, path.collect(), tokens.collect(), fault.map(Element::key));
}

/// The nodes and flows of `file` that tokens have reached, each once.
fn path<'p>(run: &Run<'p>, file: &ProcessFile) -> impl Iterator<Item = Element<'p>> {
    run.reached().filter_map(|node| within(file, node)).unique()
}

/// The node or flow of `file` on which each token rests.
fn tokens<'p>(run: &Run<'p>, file: &ProcessFile) -> impl Iterator<Item = Element<'p>> {
    // A call activity holds a token for as long as the process that it has called runs.
    let resting = run.tokens().iter().filter(|token| {
        token.is_alive()
            && token.role != Role::Process
            && (token.is_leaf() || (token.role != Role::Body && token.node.is(bpmn_model::Kind::CallActivity)))
    });
    resting.filter_map(|token| match token.came_by.filter(|_| token.state != State::Active) {
        Some(flow) => within(file, token.node.to(flow)),
        None => within(file, token.node),
    })
}

/// Where a wait shows in `file`: at its node, or at the call activity that has led to another file.
pub(crate) fn standing_for<'p>(run: &Run<'p>, wait: &Wait<'p>, file: &ProcessFile) -> Option<Element<'p>> {
    let nodes = std::iter::once(wait.node).chain(run.chain(wait.token).map(|token| token.node));
    nodes.filter(|node| !node.is(bpmn_model::Kind::Process)).find_map(|node| within(file, node))
}

pub(crate) fn within<'p>(file: &ProcessFile, node: Node<'p>) -> Option<Element<'p>> {
    std::ptr::eq(node.file, file).then_some(node.element)
}

/// Makes a picture show what is covered in the colour of a path, and what is not with a halo.
pub fn show_coverage(options: &mut Options, covered: &Covered<'_>) {
    show(
        options,
        covered.process.file,
        covered.reached.iter().map(|element| element.key()).collect(),
        Vec::new(),
        None,
    );
    let is_drawn = |element: &&Element<'_>| element.referrers_as("bpmnElement").next().is_some();
    options.highlight =
        covered.missed.iter().filter(is_drawn).filter_map(|element| Some(element.id()?.into())).collect();
}

fn show(
    options: &mut Options,
    file: &ProcessFile,
    path: Vec<ElementId>,
    tokens: Vec<ElementId>,
    fault: Option<ElementId>,
) {
    // The renderer's run always has a fault. The root stands for none, as it is never drawn.
    let fault = fault.or(file.model.root().map(Element::key));
    options.run = fault.map(|fault| bpmn_render::Run { fault, path, tokens, awaited: Vec::new() });
}
