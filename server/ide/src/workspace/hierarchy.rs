//! Who sets whom going. A process reaches another by a call activity, a message or a signal, and a decision or a form
//! by naming it.

use bpmn_model::{Element, Model, Role, Subject, TextSize};

use super::{Entry, Found, Span, Viewpoint, shared_name};

pub struct Call<'i> {
    /// The definition of the caller, or of what is called.
    pub other: Found<'i>,
    /// Where it happens, in the caller's file.
    pub sites: Vec<Span>,
}

impl<'i> Viewpoint<'i> {
    /// What the cursor names, else the process that it is in.
    pub fn callable_at(self, model: &Model, offset: TextSize) -> Vec<Found<'i>> {
        match shared_name(model, offset) {
            Some(name) if matches!(name.subject, Subject::Process | Subject::Decision | Subject::Form) => {
                self.definitions(name.subject, &name.name)
            }
            _ => {
                let process = model.element_at(offset).and_then(Element::process).and_then(Element::id);
                process.map(|id| self.definitions(Subject::Process, id)).unwrap_or_default()
            }
        }
    }

    /// The processes that reach what this file defines under `name`.
    pub fn incoming_calls(self, subject: Subject, name: &str) -> Vec<Call<'i>> {
        let received =
            self.entries_in(name).filter(|entry| subject == Subject::Process && entry.role == Role::Receives);
        let senders = received
            .flat_map(|entry| self.users(entry.subject, &entry.name))
            .filter(|found| found.entry.role == Role::Sends);
        let sites = self.users(subject, name).into_iter().chain(senders);
        grouped(sites.filter_map(|site| Some((self.process_of(site)?, site.entry.span))))
    }

    /// What the process of this id in this file reaches.
    pub fn outgoing_calls(self, process: &str) -> Vec<Call<'i>> {
        let reached = |site: &Entry| match site.role {
            Role::Uses => self.definitions(site.subject, &site.name),
            Role::Sends => (self.users(site.subject, &site.name).into_iter())
                .filter(|found| found.entry.role == Role::Receives)
                .filter_map(|receiver| self.process_of(receiver))
                .collect(),
            _ => Vec::new(),
        };
        grouped(self.entries_in(process).flat_map(|site| reached(site).into_iter().map(|other| (other, site.span))))
    }

    fn entries_in(self, process: &str) -> impl Iterator<Item = &'i Entry> {
        let entries = self.index.files.get(self.path).into_iter().flat_map(|summary| &summary.entries);
        entries.filter(move |entry| entry.process.as_deref() == Some(process))
    }

    fn process_of(self, site: Found<'i>) -> Option<Found<'i>> {
        let namesakes = self.index.files.get(site.path)?.named(Subject::Process, site.entry.process.as_deref()?);
        namesakes.iter().find(|entry| entry.role == Role::Defines).map(|entry| Found { entry, ..site })
    }
}

fn grouped<'i>(pairs: impl Iterator<Item = (Found<'i>, Span)>) -> Vec<Call<'i>> {
    let mut pairs: Vec<_> = pairs.collect();
    let key = |other: &Found<'i>| (other.path, &other.entry.name);
    pairs.sort_by_key(|(other, site)| (key(other), site.ends(Default::default())));
    pairs.dedup_by_key(|(other, site)| (key(other), *site));
    let groups = pairs.chunk_by(|(one, _), (other, _)| key(one) == key(other));
    groups.map(|group| Call { other: group[0].0, sites: group.iter().map(|&(_, site)| site).collect() }).collect()
}
