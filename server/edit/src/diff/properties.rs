//! Lists the values of a unit and its parts that differ between two versions.

use bpmn_model::wording::one_line;
use bpmn_model::{Attribute, Element, IGNORE_MARKER, Kind, Namespace};
use itertools::Itertools;

use super::comments::Silenced;
use super::content::{self, Renames, is_diagram_part, is_unit};
use super::pairing::Pairing;
use super::{Property, order};

const LONGEST_MEMBER: usize = 80;

pub(super) type Pair<'m> = (Option<Element<'m>>, Option<Element<'m>>);

pub(super) fn differing<'m>(
    pairing: &Pairing<'m>,
    silenced: &[Silenced<'m>; 2],
    (old, new): Pair<'m>,
) -> Vec<Property> {
    let mut list = List { pairing, silenced, properties: Vec::new() };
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

/// What a plane shows decides what a viewer opens, so it is more than layout.
pub(super) fn of_plane<'m>(pairing: &Pairing<'m>, old: Element<'m>, new: Element<'m>) -> Vec<Property> {
    let shown = |plane, renames| content::stated(plane, ("", "bpmnElement"), renames);
    let none = &Renames::default();
    let [old_root, new_root] = [old, new].map(|plane| shown(plane, none).map(str::to_owned));
    let differs = shown(old, &pairing.renames) != shown(new, none);
    Vec::from_iter(differs.then(|| Property { path: "bpmnElement".to_owned(), old: old_root, new: new_root }))
}

/// Whether two parts of a diagram differ in anything but their geometry and the shapes and edges in them.
pub(super) fn differ_in_style<'m>(pairing: &Pairing<'m>, silenced: &[Silenced<'m>; 2], pair: Pair<'m>) -> bool {
    let mut list = List { pairing, silenced, properties: Vec::new() };
    list.compare("", pair);
    let is_about_ends = |path: &str| ["bpmnElement", "sourceElement", "targetElement"].contains(&path);
    list.properties.iter().any(|property| !is_about_ends(&property.path))
}

struct List<'a, 'm> {
    pairing: &'a Pairing<'m>,
    /// In the old and the new version.
    silenced: &'a [Silenced<'m>; 2],
    properties: Vec<Property>,
}

impl<'m> List<'_, 'm> {
    fn compare(&mut self, path: &str, (old, new): Pair<'m>) {
        let (renames, none) = (&self.pairing.renames, &Renames::default());
        let is_listed =
            |element, attribute| matters(element, attribute) && (old.and(new).is_some() || !is_key(element, attribute));
        let attributes = [new, old].into_iter().flatten();
        let attributes =
            attributes.flat_map(|element| element.attributes().filter(move |&found| is_listed(element, found)));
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
        let [before, after] = self.silenced;
        self.add(&joined(path, IGNORE_MARKER), [old.and_then(|old| before.on(old)), new.and_then(|new| after.on(new))]);
        for pair in self.parts((old, new)) {
            self.compare_part(path, pair);
        }
        if let Some((old, new)) = old.zip(new) {
            self.compare_prefixes(path, old, new);
            self.compare_order(path, new);
        }
    }

    /// A value that is written as before means something else if its prefix does.
    fn compare_prefixes(&mut self, path: &str, old: Element<'m>, new: Element<'m>) {
        let kept = content::values(new).filter(|&(name, value)| {
            let is_mention = value.contains(':') && name.is_none_or(|name| !content::is_bookkeeping(new, name));
            is_mention && content::values(old).contains(&(name, value))
        });
        let prefixes =
            kept.flat_map(|(_, value)| content::prefixes_in(old, value).chain(content::prefixes_in(new, value)));
        for prefix in prefixes.map(|(prefix, _)| prefix).unique() {
            self.add(
                &joined(path, &format!("xmlns:{prefix}")),
                [old, new].map(|side| side.xml().uri_of_prefix(prefix)),
            );
        }
    }

    fn compare_order(&mut self, path: &str, new: Element<'m>) {
        for members in order::sequences(new) {
            let Some(olds) = order::reordered(self.pairing, &members) else { continue };
            let news = olds.iter().filter_map(|&old| self.pairing.new_of(old)).collect_vec();
            let what = match members[0].kind() {
                Kind::SequenceFlow => "outgoing".to_owned(),
                _ if members.iter().map(|&member| content::tag(member)).all_equal() => tag_in_path(members[0]),
                _ => "content".to_owned(),
            };
            let [old, new] = [listed(&olds.into_iter().sorted().collect_vec()), listed(&news)];
            let property = Property { path: joined(path, &format!("order of {what}")), old: Some(old), new: Some(new) };
            // A node's flows and its `outgoing` list mostly change together.
            if !self.properties.contains(&property) {
                self.properties.push(property);
            }
        }
    }

    fn compare_part(&mut self, around: &str, (old, new): Pair<'m>) {
        let Some(part) = new.or(old) else { return };
        if matches!(part.kind(), Kind::ExtensionElements | Kind::LaneSet | Kind::ChildLaneSet | Kind::Label) {
            return self.compare(around, (old, new));
        }
        let (path, count) = (joined(around, &step(part)), self.properties.len());
        self.compare(&path, (old, new));
        if self.properties.len() == count {
            self.add(&path, [old, new].map(|side| side.map(|_| "")));
        }
    }

    fn parts(&self, (old, new): Pair<'m>) -> Vec<Pair<'m>> {
        let is_listed = |&child: &Element<'m>| {
            let is_style = child.is_foreign() || matches!(child.kind(), Kind::DiExtension | Kind::Label);
            let is_entry = content::is_list_entry(child) && !child.is_foreign();
            !is_unit(child) && !is_entry && (is_style || !is_diagram_part(child))
        };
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

/// The id of a unit is listed by itself, and that of a part means nothing.
fn matters(element: Element<'_>, attribute: Attribute<'_>) -> bool {
    (element.is_foreign() || attribute.name() != "id") && !content::is_bookkeeping(element, content::name_of(attribute))
}

/// Whether a part's path has this attribute's value.
fn is_key(element: Element<'_>, attribute: Attribute<'_>) -> bool {
    !is_unit(element)
        && content::key(element, &Renames::default()).is_some_and(|key| std::ptr::eq(key, attribute.as_str()))
}

/// The members of a sequence by their ids or keys, or by all their values if those do not tell them apart.
fn listed(members: &[Element<'_>]) -> String {
    let names = members.iter().map(|&member| match is_unit(member) {
        true => member.id(),
        false => content::key(member, &Renames::default()),
    });
    let in_full = |member: &Element<'_>| {
        let values = std::iter::once(*member).chain(member.descendants()).flat_map(content::values);
        let values = values.map(|(_, value)| value).join(" ");
        if values.is_empty() { tag_in_path(*member) } else { one_line(&values, LONGEST_MEMBER) }
    };
    match names.collect::<Option<Vec<_>>>().filter(|names| names.iter().all_unique()) {
        Some(names) => names.join(", "),
        None => members.iter().map(in_full).join(", "),
    }
}

/// A part's tag and key.
fn step(part: Element<'_>) -> String {
    let name = tag_in_path(part);
    content::key(part, &Renames::default()).map_or_else(|| name.clone(), |key| format!("{name}[{key}]"))
}

/// The prefix is left out where it is that of the parent.
fn tag_in_path(part: Element<'_>) -> String {
    let xml = part.xml();
    match part.parent().is_some_and(|parent| parent.xml().namespace() == xml.namespace()) {
        true => xml.local_name().to_owned(),
        false => spelled(part.namespace(), xml.name(), xml.local_name()),
    }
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
