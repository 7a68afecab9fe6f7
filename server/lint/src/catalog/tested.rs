//! The processes that a test case can reach, and so the names that it can use.

use std::path::Path;
use std::sync::Arc;

use bpmn_model::Subject;
use bpmn_run::cases::{Contents, Item, Named, Slot, tested_processes};
use itertools::Itertools;

use super::Surroundings;

#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Reach<'s> {
    pub processes: Vec<(&'s Arc<Path>, &'s Contents)>,
    /// Whether no other process can take part.
    is_whole: bool,
}

impl Surroundings {
    /// What a slot of a case can name: what its own process has, if it names one, and else what the case reaches.
    pub fn reach_of_slot<'s>(&'s self, slot: &Slot<'_>, of_case: &Reach<'s>) -> Reach<'s> {
        let is_in_process = !matches!(slot.name(), Some((Named::Process | Named::Decision, _)));
        let Some(id) = slot.process.filter(|_| is_in_process) else { return of_case.clone() };
        Reach { processes: Vec::from_iter(self.contents_of(id)), is_whole: true }
    }

    /// The processes that the slots of one case name, and those that they call.
    pub fn reach_of_case<'s>(&'s self, slots: &[Slot<'_>]) -> Reach<'s> {
        let names = || slots.iter().filter_map(|slot| Some((slot, slot.name()?)));
        let mocks = names().filter(|(slot, (named, _))| slot.is_in_mock() && *named == Named::Process);
        let mocked = mocks.map(|(_, (_, id))| id.as_str()).collect_vec();
        let (mut reach, mut ids, mut next) = (Reach { is_whole: true, ..Reach::default() }, tested_processes(slots), 0);
        while let Some(&id) = ids.get(next) {
            next += 1;
            let Some((path, contents)) = self.contents_of(id) else {
                reach.is_whole &= mocked.contains(&id);
                continue;
            };
            for call in contents.items.iter().filter(|item| item.named == Named::Process) {
                ids.extend(Some(&*call.text).filter(|id| !ids.contains(id)));
            }
            reach.is_whole &= contents.has_all_calls;
            reach.processes.push((path, contents));
        }
        // A message or signal that none of them knows is for another process.
        let mut sent =
            names().map(|(_, name)| name).filter(|(named, _)| matches!(named, Named::Message | Named::Signal));
        reach.is_whole &= sent.all(|(named, name)| reach.find(named, name.as_str()).next().is_some());
        reach
    }

    fn contents_of(&self, id: &str) -> Option<(&Arc<Path>, &Contents)> {
        let namesakes = self.definitions_of(Subject::Process, id).max_set_by_key(|found| found.is_executable);
        let (path, all) = self.catalog.contents.get_key_value(&self.nearest(namesakes.into_iter())?.path)?;
        Some((path, all.iter().find(|contents| *contents.process == *id)?))
    }
}

impl<'s> Reach<'s> {
    pub fn items(&self, named: Named) -> impl Iterator<Item = (&'s Arc<Path>, &'s Item)> {
        let all = self.processes.iter().flat_map(|&(path, contents)| contents.items.iter().map(move |it| (path, it)));
        all.filter(move |(_, item)| item.named == named)
    }

    pub fn find(&self, named: Named, text: &str) -> impl Iterator<Item = (&'s Arc<Path>, &'s Item)> {
        self.items(named).filter(move |(_, item)| *item.text == *text)
    }

    /// Whether a name that is not among its items is surely wrong. An error may be thrown to be left uncaught.
    pub(crate) fn has_all(&self, named: Named) -> bool {
        self.is_whole
            && !self.processes.is_empty()
            && match named {
                Named::ElementId | Named::ElementName => true,
                Named::JobType => self.processes.iter().all(|(_, contents)| contents.has_all_jobs),
                _ => false,
            }
    }
}
