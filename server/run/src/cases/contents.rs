//! All in a process that a test case can name.

use std::sync::Arc;

use bpmn_model::{Element, Kind, Role, SequenceFlow, Subject, marks};
use bpmn_semantics::{CAMUNDA_8, Profile};

use super::Named;
use crate::dialect::USER_TASK_JOB;

#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contents {
    pub process: Arc<str>,
    /// In the order of the text. Its processes and decisions are those that it calls.
    pub items: Vec<Item>,
    /// Whether `items` has all its job types, and all the processes that it starts. An expression may hide one.
    pub has_all_jobs: bool,
    pub has_all_calls: bool,
}

#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    pub named: Named,
    pub text: Arc<str>,
    /// Of the element that has it.
    pub id: Arc<str>,
    pub name: Option<Arc<str>>,
    pub kind: Kind,
}

impl Contents {
    pub fn of(process: Element<'_>, profile: Profile) -> Option<Self> {
        // Other engines' jobs also come from scripts and expressions.
        let is_camunda_8 = profile.is(&CAMUNDA_8);
        let mut contents =
            Self { process: process.id()?.into(), items: Vec::new(), has_all_jobs: is_camunda_8, has_all_calls: true };
        // No case names a flow, but to choose among several.
        let is_named = |element: &Element<'_>| match element.cast::<SequenceFlow<'_>>() {
            Some(flow) => flow.source().is_some_and(|source| source.outgoing().nth(1).is_some()),
            None => element.is(Kind::FlowNode) && !element.is_foreign(),
        };
        process.descendants().filter(is_named).chain([process]).for_each(|it| contents.add(it, is_camunda_8));
        contents.items.shrink_to_fit();
        Some(contents)
    }

    fn add(&mut self, node: Element<'_>, is_camunda_8: bool) {
        let Some(id) = node.id().map(Arc::<str>::from) else { return };
        let name = node.value("name").filter(|name| !name.is_empty()).map(Arc::<str>::from);
        let mut add = |named, text: Arc<str>| {
            self.items.push(Item { named, text, id: Arc::clone(&id), name: name.clone(), kind: node.kind() });
        };
        add(Named::ElementId, Arc::clone(&id));
        name.iter().for_each(|name| add(Named::ElementName, Arc::clone(name)));
        if is_camunda_8 && node.is(Kind::UserTask) && node.extension(Kind::ZeebeUserTask).is_none() {
            add(Named::JobType, USER_TASK_JOB.into());
        }
        let mut names_its_callee = false;
        for part in parts_of(node) {
            for link in part.links().filter(|link| link.role != Role::Defines) {
                // A signal may start any process.
                self.has_all_calls &= (link.subject, link.role) != (Subject::Signal, Role::Sends);
                names_its_callee |= link.subject == Subject::Process;
                Named::of(link.subject).into_iter().for_each(|named| add(named, link.name.into()));
            }
            let code =
                part.is(Kind::ErrorEventDefinition).then(|| part.target("errorRef")?.value("errorCode")).flatten();
            code.into_iter().filter(|code| !marks::is_expression(code)).for_each(|it| add(Named::ErrorCode, it.into()));
            self.has_all_jobs &= !part.value("type").is_some_and(marks::is_expression);
        }
        self.has_all_calls &= names_its_callee || !node.is(Kind::CallActivity);
    }
}

impl Named {
    /// What a test case calls the subject of a link.
    pub fn of(subject: Subject) -> Option<Self> {
        Some(match subject {
            Subject::Process => Self::Process,
            Subject::Decision => Self::Decision,
            Subject::Message => Self::Message,
            Subject::Signal => Self::Signal,
            Subject::Job | Subject::Class | Subject::Bean => Self::JobType,
            _ => return None,
        })
    }

    /// The subject of a name that a file defines, as opposed to one that stands in a process.
    pub fn subject(self) -> Option<Subject> {
        match self {
            Self::Process => Some(Subject::Process),
            Self::Decision => Some(Subject::Decision),
            _ => None,
        }
    }
}

/// The element, its extensions and its event definitions, but not the nodes in it.
pub fn parts_of(node: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    let own = node.children().filter(|child| child.is(Kind::ExtensionElements) || child.is(Kind::EventDefinition));
    std::iter::once(node).chain(own.flat_map(|child| std::iter::once(child).chain(child.descendants())))
}
