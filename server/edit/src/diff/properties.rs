//! Lists the values of a unit and its parts that differ between two versions.

use bpmn_model::{Attribute, Element, Kind, Namespace};
use itertools::Itertools;

use super::Property;
use super::content::{self, Renames, is_diagram_part, is_unit};
use super::pairing::Pairing;

type Pair<'m> = (Option<Element<'m>>, Option<Element<'m>>);

pub(super) fn differing<'m>(
    pairing: &Pairing<'m>,
    old: Option<Element<'m>>,
    new: Option<Element<'m>>,
) -> Vec<Property> {
    let mut list = List { pairing, properties: Vec::new() };
    if let (Some(old), Some(new)) = (old, new) {
        list.add("kind", [old, new].map(|element| Some(element.xml().local_name())));
        list.add("id", [old.id(), new.id()]);
        if pairing.has_moved(old, new) {
            list.add("parent", [old, new].map(|element| element.ancestors().find(|&around| is_unit(around))?.id()));
        }
    }
    if let (None, Some(new)) = (old, new) {
        list.add("parent", [None, new.scope().filter(|scope| scope.is(Kind::SubProcess)).and_then(Element::id)]);
    }
    let lanes = [old, new].map(|element| element?.lane().map(Element::from));
    if lanes[0].is_none_or(|lane| pairing.new_of(lane).is_none_or(|lane| Some(lane) != lanes[1])) {
        list.add("lane", lanes.map(|lane| lane?.name().or(lane?.id())));
    }
    list.compare("", (old, new));
    list.properties
}

/// Whether two shapes or edges differ in anything but their geometry.
pub(super) fn differ_in_style<'m>(pairing: &Pairing<'m>, old: Element<'m>, new: Element<'m>) -> bool {
    let mut list = List { pairing, properties: Vec::new() };
    list.compare("", (Some(old), Some(new)));
    list.compare("", (old.child(Kind::Label), new.child(Kind::Label)));
    list.properties.iter().any(|property| !["sourceElement", "targetElement", "labelStyle"].contains(&&*property.path))
}

struct List<'a, 'm> {
    pairing: &'a Pairing<'m>,
    properties: Vec<Property>,
}

impl<'m> List<'_, 'm> {
    fn compare(&mut self, path: &str, (old, new): Pair<'m>) {
        let (renames, none) = (&self.pairing.renames, &Renames::default());
        let attributes = [new, old]
            .into_iter()
            .flatten()
            .flat_map(|element| element.attributes().filter(move |&found| matters(element, found)));
        for attribute in attributes.unique_by(|&attribute| content::name_of(attribute)) {
            let value =
                |element: Option<Element<'m>>, renames| content::stated(element?, content::name_of(attribute), renames);
            if value(old, renames) != value(new, none) {
                let name = spelled(attribute.namespace(), attribute.name(), attribute.local_name());
                self.add(&joined(path, &name), [value(old, none), value(new, none)]);
            }
        }
        let text = |element: Option<Element<'m>>, renames| {
            Some(content::text(element?, renames)).filter(|text| !text.is_empty())
        };
        if text(old, renames) != text(new, none) {
            self.add(if path.is_empty() { "text" } else { path }, [text(old, none), text(new, none)]);
        }
        for pair in self.parts((old, new)) {
            self.compare_part(path, pair);
        }
    }

    fn compare_part(&mut self, around: &str, (old, new): Pair<'m>) {
        let Some(part) = new.or(old) else { return };
        if matches!(part.kind(), Kind::ExtensionElements | Kind::LaneSet | Kind::ChildLaneSet) {
            return self.compare(around, (old, new));
        }
        let (path, count) = (joined(around, &step(part)), self.properties.len());
        self.compare(&path, (old, new));
        if self.properties.len() == count {
            self.add(&path, [old, new].map(|side| side.map(|_| "")));
        }
    }

    fn parts(&self, (old, new): Pair<'m>) -> Vec<Pair<'m>> {
        let is_listed =
            |&child: &Element<'m>| !is_unit(child) && !is_diagram_part(child) && !content::is_list_entry(child);
        let parts = |parent: Option<Element<'m>>| parent.into_iter().flat_map(content::children).filter(is_listed);
        let gone = parts(old).filter(|&part| self.pairing.new_of(part).is_none_or(|other| other.parent() != new));
        let earlier = |part| self.pairing.old_of(part).filter(|other| other.parent() == old);
        gone.map(|part| (Some(part), None)).chain(parts(new).map(|part| (earlier(part), Some(part)))).collect()
    }

    fn add(&mut self, path: &str, [old, new]: [Option<&str>; 2]) {
        if old != new {
            self.properties.push(Property {
                path: path.to_owned(),
                old: old.map(str::to_owned),
                new: new.map(str::to_owned),
            });
        }
    }
}

/// Ids and keys are in the path, and which tool saved a file is no change to it.
fn matters(element: Element<'_>, attribute: Attribute<'_>) -> bool {
    match attribute.name() {
        "id" if !element.is_foreign() => false,
        "exporter" | "exporterVersion" => !element.is(Kind::Definitions),
        _ if attribute.namespace() == Namespace::Xsi => element.is_foreign(),
        _ => {
            is_unit(element)
                || content::key(element, &Renames::default()).is_none_or(|key| !std::ptr::eq(key, attribute.as_str()))
        }
    }
}

/// A part's tag and key. Its prefix is left out where it is that of its parent.
fn step(part: Element<'_>) -> String {
    let xml = part.xml();
    let name = match part.parent().is_some_and(|parent| parent.xml().namespace() == xml.namespace()) {
        true => xml.local_name().to_owned(),
        false => spelled(part.namespace(), xml.name(), xml.local_name()),
    };
    content::key(part, &Renames::default()).map_or_else(|| name.clone(), |key| format!("{name}[{key}]"))
}

/// A name with its usual prefix, whichever the file uses.
fn spelled(namespace: Namespace, written: &str, local: &str) -> String {
    match namespace.prefix() {
        _ if namespace == Namespace::Bpmn => local.to_owned(),
        "" => written.to_owned(),
        prefix => format!("{prefix}:{local}"),
    }
}

fn joined(path: &str, step: &str) -> String {
    if path.is_empty() { step.to_owned() } else { format!("{path}/{step}") }
}
