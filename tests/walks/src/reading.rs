//! A second opinion on what a file says. It shares no code with the product.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;
use quick_xml::{NsReader, XmlVersion};

const MODEL: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";
const DIAGRAM: &str = "http://www.omg.org/spec/BPMN/20100524/DI";

pub struct Reading<'t> {
    pub text: &'t str,
    /// In document order.
    pub tags: Vec<Tag>,
    pub comments: Vec<String>,
    ids: HashMap<String, usize>,
}

#[derive(Debug, Default)]
pub struct Tag {
    /// The local name.
    pub name: String,
    /// Whether it is of the BPMN model, and not inside an extension.
    pub is_semantic: bool,
    pub is_diagram: bool,
    pub attributes: BTreeMap<String, String>,
    pub content: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub start_tag: Range<usize>,
}

/// A `BPMNShape` or a `BPMNEdge`.
#[derive(Debug, PartialEq)]
pub struct Figure<'r> {
    pub element: &'r str,
    /// The position of its `BPMNPlane` in [`Reading::tags`].
    pub plane: usize,
    pub is_edge: bool,
    /// `x, y, width, height`, or `x, y` for each waypoint.
    pub numbers: Vec<f64>,
}

impl<'t> Reading<'t> {
    pub fn of(text: &'t str) -> Result<Self> {
        let mut reader = NsReader::from_str(text);
        reader.config_mut().enable_all_checks(true);
        let mut reading = Self { text, tags: Vec::new(), comments: Vec::new(), ids: HashMap::new() };
        let mut open: Vec<usize> = Vec::new();
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event()?;
            let content = match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let range = start..reader.buffer_position() as usize;
                    let index = reading.push(read_tag(&mut reader, tag, range)?, open.last().copied())?;
                    open.extend(matches!(event, Event::Start(_)).then_some(index));
                    continue;
                }
                Event::End(_) => {
                    open.pop();
                    continue;
                }
                Event::Comment(comment) => {
                    reading.comments.push(comment.xml10_content().into_owned());
                    continue;
                }
                Event::Text(text) => text.xml10_content().into_owned(),
                Event::CData(text) => text.xml10_content().into_owned(),
                Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &**name))?.into_owned(),
                Event::Eof => break,
                _ => continue,
            };
            match open.last() {
                Some(&top) => reading.tags[top].content += &content,
                None => ensure!(content.trim().is_empty(), "there is text outside the root"),
            }
        }
        ensure!(open.is_empty() && !reading.tags.is_empty(), "the root is missing or not closed");
        Ok(reading)
    }

    fn push(&mut self, mut tag: Tag, parent: Option<usize>) -> Result<usize> {
        let index = self.tags.len();
        ensure!(parent.is_some() || index == 0, "there is a second root");
        if let Some(parent) = parent.map(|parent| &mut self.tags[parent]) {
            tag.is_semantic &= parent.is_semantic && parent.name != "extensionElements";
            parent.children.push(index);
        }
        if tag.is_semantic && !tag.id().is_empty() {
            self.ids.entry(tag.id().to_owned()).or_insert(index);
        }
        self.tags.push(Tag { parent, ..tag });
        Ok(index)
    }

    pub fn by_id(&self, id: &str) -> Option<&Tag> {
        self.ids.get(id).map(|&index| &self.tags[index])
    }

    /// The BPMN elements that an id names.
    pub fn named(&self) -> impl Iterator<Item = &Tag> + Clone {
        let is_first = |&(index, tag): &(usize, &Tag)| self.ids.get(tag.id()) == Some(&index);
        self.tags.iter().enumerate().filter(is_first).map(|(_, tag)| tag)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Tag> + Clone {
        self.named().filter(|tag| tag.is_node())
    }

    pub fn flows(&self) -> impl Iterator<Item = &Tag> + Clone {
        self.named().filter(|tag| tag.name == "sequenceFlow")
    }

    pub fn outgoing(&self, node: &Tag) -> Vec<&Tag> {
        self.flows().filter(|flow| flow.reference("sourceRef") == node.id()).collect()
    }

    pub fn incoming(&self, node: &Tag) -> Vec<&Tag> {
        self.flows().filter(|flow| flow.reference("targetRef") == node.id()).collect()
    }

    pub fn parent(&self, tag: &Tag) -> Option<&Tag> {
        tag.parent.map(|parent| &self.tags[parent])
    }

    pub fn children<'r>(&'r self, tag: &'r Tag) -> impl Iterator<Item = &'r Tag> + Clone {
        tag.children.iter().map(|&child| &self.tags[child])
    }

    pub fn lists(&self, lane: &Tag, node: &str) -> bool {
        self.children(lane).any(|entry| entry.name == "flowNodeRef" && entry.content.trim() == node)
    }

    pub fn figures(&self) -> impl Iterator<Item = Figure<'_>> {
        let drawn = self.tags.iter().filter(|tag| tag.is_diagram && ["BPMNShape", "BPMNEdge"].contains(&&*tag.name));
        drawn.map(|tag| {
            let geometry = self.children(tag).filter(|part| ["Bounds", "waypoint"].contains(&&*part.name));
            let values =
                geometry.flat_map(|part| ["x", "y", "width", "height"].map(|key| part.attributes.get(key))).flatten();
            Figure {
                element: tag.reference("bpmnElement"),
                plane: tag.parent.unwrap_or_default(),
                is_edge: tag.name == "BPMNEdge",
                numbers: values.map(|value| value.trim().parse().unwrap_or(f64::NAN)).collect(),
            }
        })
    }

    /// The figure of each element that has exactly one.
    pub fn sole_figures(&self) -> BTreeMap<&str, Figure<'_>> {
        let mut figures = BTreeMap::new();
        for figure in self.figures() {
            figures.entry(figure.element).and_modify(|known| *known = None).or_insert(Some(figure));
        }
        figures.into_iter().filter_map(|(id, figure)| Some((id, figure?))).collect()
    }
}

fn read_tag(reader: &mut NsReader<&[u8]>, tag: &BytesStart<'_>, start_tag: Range<usize>) -> Result<Tag> {
    let resolver = reader.resolver_mut();
    let mut attributes = BTreeMap::new();
    for attribute in tag.attributes() {
        let attribute = attribute?;
        let is_bound = !matches!(resolver.resolve_attribute(attribute.key).0, ResolveResult::Unknown(_));
        ensure!(is_bound && !attribute.value.contains('<'), "`{}` is not well-formed", attribute.key.0);
        attributes.insert(attribute.key.0.to_owned(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into());
    }
    let namespace = match resolver.resolve_element(tag.name()).0 {
        ResolveResult::Bound(namespace) => namespace.0,
        ResolveResult::Unbound => "",
        ResolveResult::Unknown(_) => bail!("the prefix of `{}` is not declared", tag.name().0),
    };
    let (name, is_semantic, is_diagram) =
        (tag.local_name().into_inner().into(), namespace == MODEL, namespace == DIAGRAM);
    Ok(Tag { name, is_semantic, is_diagram, attributes, start_tag, ..Tag::default() })
}

impl Tag {
    /// Empty if the attribute is absent.
    pub fn get(&self, attribute: &str) -> &str {
        self.attributes.get(attribute).map_or("", String::as_str)
    }

    pub fn id(&self) -> &str {
        self.get("id").trim()
    }

    /// The id that an attribute names, perhaps as a qualified name.
    pub fn reference(&self, attribute: &str) -> &str {
        self.get(attribute).trim().rsplit(':').next().unwrap_or_default()
    }

    pub fn is_task(&self) -> bool {
        self.name == "task" || self.name.ends_with("Task") && !self.name.starts_with("global")
    }

    pub fn is_sub_process(&self) -> bool {
        ["subProcess", "adHocSubProcess", "transaction"].contains(&&*self.name)
    }

    pub fn is_activity(&self) -> bool {
        self.is_task() || self.is_sub_process() || self.name == "callActivity"
    }

    pub fn is_gateway(&self) -> bool {
        self.name.ends_with("Gateway")
    }

    pub fn is_event(&self) -> bool {
        self.name.ends_with("Event")
    }

    pub fn is_node(&self) -> bool {
        self.is_activity() || self.is_gateway() || self.is_event()
    }
}

impl Figure<'_> {
    pub fn centre(&self) -> Option<[f64; 2]> {
        let &[x, y, width, height] = &self.numbers[..] else { return None };
        (!self.is_edge).then_some([x + width / 2.0, y + height / 2.0])
    }
}
