//! Drawn models for tests, in a notation that is short enough to read the geometry from.
//!
//! A line is a shape, `tag id [x,y [WxH]] [on host] [collapsed] [vertical] ["name"]`, held by the last one that is
//! indented less. `x,y` is its centre, or its corner if a size is given. Or it is edges: `A > B > C` for sequence
//! flows, `~` for a message flow and `-` for an association, straight unless `: x,y x,y …` follows.

use std::fmt::Write;
use std::sync::Arc;

use bpmn_layout::{Drawing, EdgeKind, End, Item, Point, Rect, Segment, Size, metrics, sizes};
use bpmn_model::{Model, sample};
use expect_test::Expect;
use itertools::Itertools;

use super::Mode;
use crate::{Draft, EditError, Options, Outcome};

#[derive(Default, Clone)]
struct Node<'a> {
    tag: &'a str,
    id: &'a str,
    name: Option<&'a str>,
    words: Vec<&'a str>,
    bounds: Option<Rect>,
    holder: Option<usize>,
}

#[derive(Default)]
struct FileBuilder<'a> {
    nodes: Vec<Node<'a>>,
    /// XML by the id of the process, sub-process or collaboration that holds it.
    edges: Vec<(String, String)>,
    di: String,
}

pub(crate) fn draft(sketch: &str) -> Draft {
    Draft::new(Arc::new(Model::parse(xml(sketch))))
}

pub(crate) fn xml(text: &str) -> String {
    let mut builder = FileBuilder::default();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        if matches!(line.split_whitespace().nth(1), Some(">" | "~" | "-")) {
            builder.add_edges(line);
            continue;
        }
        let indent = line.len() - line.trim_start().len();
        open.retain(|&(outer, _)| outer < indent);
        let holder = open.last().map(|&(_, node)| node);
        open.push((indent, builder.nodes.len()));
        builder.add_node(line, holder);
    }
    builder.finish()
}

/// What is drawn otherwise than at the start, in the notation above, and any hard defect that this adds.
pub(crate) fn changes(draft: &Draft) -> String {
    let (before, after) = (Drawing::read(draft.original()), Drawing::read(draft.model()));
    let old = lines(&before);
    let mut text: String = lines(&after).into_iter().filter(|line| !old.contains(line)).collect();
    let (known, found) = (metrics::measure(&before), metrics::measure(&after));
    for problem in found.beyond(&known).filter(|problem| problem.kind.weight() >= 4) {
        writeln!(text, "NEW {} {}", problem.kind.name(), problem.ids.join(" ")).unwrap();
    }
    text
}

fn lines(drawing: &Drawing) -> Vec<String> {
    let point = |point: Point| format!("{},{}", point.x, point.y);
    let end = |end: End| end.shape().map_or("?", |shape| &drawing[shape].id);
    let line = |item: Item| {
        let extent = drawing.extent(item)?;
        let geometry = match item {
            Item::Shape(id) if drawing[id].is_leaf() && extent.size() == sizes::standard(drawing[id].kind, "") => {
                format!("{} {}", drawing[id].id, point(extent.centre()))
            }
            Item::Shape(id) => {
                format!("{} {} {}x{}", drawing[id].id, point(extent.origin()), extent.width, extent.height)
            }
            Item::Edge(id) => {
                let edge = &drawing[id];
                let sign = [">", "~", "-"][(edge.kind as usize).min(EdgeKind::Association as usize)];
                let points = edge.waypoints.iter().copied().map(point).join(" ");
                format!("{} {sign} {} : {points}", end(edge.source), end(edge.target))
            }
        };
        let plane = &drawing[drawing.plane(item)];
        let plane = plane.sub_process.map_or(String::new(), |_| format!(" in {}", plane.id));
        let label = drawing.label(item).map_or(String::new(), |label| format!(" label {}", point(label.origin())));
        Some(format!("{geometry}{label}{plane}\n"))
    };
    drawing.items().filter_map(line).collect()
}

fn pair(word: &str, separator: char) -> Option<(f64, f64)> {
    let (first, second) = word.split_once(separator)?;
    first.parse().ok().zip(second.parse().ok())
}

impl<'a> FileBuilder<'a> {
    fn add_node(&mut self, line: &'a str, holder: Option<usize>) {
        let mut parts = line.split('"');
        let words: Vec<_> = parts.next().unwrap().split_whitespace().collect();
        let (tag, id) = (words[0], words[1]);
        let at = words.iter().find_map(|word| pair(word, ',')).map(|(x, y)| Point::new(x, y));
        let standard = match tag {
            _ if tag.ends_with("Event") => sizes::EVENT,
            _ if tag.ends_with("Gateway") || tag == "dataStoreReference" => sizes::GATEWAY,
            "textAnnotation" => Size::new(100.0, 30.0),
            _ => sizes::TASK,
        };
        let bounds = at.map(|at| match words.iter().find_map(|word| pair(word, 'x')) {
            Some((width, height)) => Rect::new(at.x, at.y, width, height),
            None => Rect::centred(at, standard),
        });
        if let Some(Rect { x, y, width, height }) = bounds {
            let flag = match tag {
                "subProcess" => format!(r#" isExpanded="{}""#, !words.contains(&"collapsed")),
                "pool" | "lane" => format!(r#" isHorizontal="{}""#, !words.contains(&"vertical")),
                _ => String::new(),
            };
            let bounds = format!(r#"<dc:Bounds x="{x}" y="{y}" width="{width}" height="{height}"/>"#);
            writeln!(self.di, r#"<bpmndi:BPMNShape id="{id}_di" bpmnElement="{id}"{flag}>{bounds}</bpmndi:BPMNShape>"#)
                .unwrap();
        }
        self.nodes.push(Node { tag, id, name: parts.next(), words, bounds, holder });
    }

    fn add_edges(&mut self, line: &str) {
        let (chain, points) = line.split_once(':').unwrap_or((line, ""));
        let (words, name) = (chain.split('"').next().unwrap(), chain.split('"').nth(1));
        let name = name.map_or(String::new(), |name| format!(r#" name="{name}""#));
        for (from, sign, to) in words.split_whitespace().tuple_windows().step_by(2) {
            let [source, target] = [from, to].map(|id| self.nodes.iter().position(|node| node.id == id).unwrap());
            let (tag, scope) = match sign {
                ">" => ("sequenceFlow", self.scope(source)),
                "~" => ("messageFlow", "Collaboration".to_owned()),
                _ => ("association", self.scope(source)),
            };
            self.edges
                .push((scope, format!("<{tag} id=\"{from}_{to}\"{name} sourceRef=\"{from}\" targetRef=\"{to}\"/>\n")));
            let Some((source, target)) = self.nodes[source].bounds.zip(self.nodes[target].bounds) else { continue };
            let mut points: Vec<_> = points.split_whitespace().filter_map(|word| pair(word, ',')).collect();
            if points.is_empty() {
                let side = Segment::new(source.centre(), target.centre()).heading();
                points.extend([source.port(side), target.port(side.opposite())].map(|point| (point.x, point.y)));
            }
            let points = points.iter().map(|(x, y)| format!(r#"<di:waypoint x="{x}" y="{y}"/>"#)).join("");
            writeln!(
                self.di,
                r#"<bpmndi:BPMNEdge id="{from}_{to}_di" bpmnElement="{from}_{to}">{points}</bpmndi:BPMNEdge>"#
            )
            .unwrap();
        }
    }

    /// The id of the process or sub-process that a node is in.
    fn scope(&self, node: usize) -> String {
        let mut holders = std::iter::successors(self.nodes[node].holder, |&holder| self.nodes[holder].holder);
        match holders.find(|&holder| self.nodes[holder].tag != "lane").map(|holder| &self.nodes[holder]) {
            Some(Node { tag: "pool", id, .. }) => format!("{id}Process"),
            Some(sub_process) => sub_process.id.to_owned(),
            None => "P".to_owned(),
        }
    }

    fn held_by(&self, holder: Option<usize>) -> impl Iterator<Item = (usize, &Node<'a>)> {
        self.nodes.iter().enumerate().filter(move |(_, node)| node.holder == holder)
    }

    fn lanes(&self, holder: Option<usize>, set: &str) -> String {
        let lane = |(index, lane): (usize, &Node<'_>)| {
            let members = self.held_by(Some(index)).filter(|(_, node)| !matches!(node.tag, "lane" | "textAnnotation"));
            let members = members.map(|(_, node)| format!("<flowNodeRef>{}</flowNodeRef>", node.id)).join("");
            format!("<lane id=\"{}\">{members}{}</lane>\n", lane.id, self.lanes(Some(index), "childLaneSet"))
        };
        let lanes: String = self.held_by(holder).filter(|(_, node)| node.tag == "lane").map(lane).collect();
        if lanes.is_empty() { lanes } else { format!("<{set}>\n{lanes}</{set}>\n") }
    }

    fn content(&self, scope: &str, holder: Option<usize>) -> String {
        let element = |(index, node): (usize, &Node<'_>)| {
            let Node { tag, id, .. } = node;
            let mut attributes = node.name.map_or(String::new(), |name| format!(r#" name="{name}""#));
            if let Some((_, host)) = node.words.iter().tuple_windows().find(|(word, _)| **word == "on") {
                write!(attributes, r#" attachedToRef="{host}""#).unwrap();
            }
            let inner =
                if *tag == "boundaryEvent" { "<timerEventDefinition/>".into() } else { self.content(id, Some(index)) };
            format!("<{tag} id=\"{id}\"{attributes}>{inner}</{tag}>\n")
        };
        let nodes = self
            .nodes
            .iter()
            .enumerate()
            .filter(|&(index, node)| !matches!(node.tag, "pool" | "lane") && self.scope(index) == scope);
        let edges = self.edges.iter().filter(|edge| edge.0 == scope).map(|edge| edge.1.clone());
        let is_artifact =
            |xml: &String| ["<textAnnotation", "<group", "<association"].iter().any(|tag| xml.starts_with(tag));
        let all: String = nodes.map(element).chain(edges).sorted_by_key(is_artifact).collect();
        self.lanes(holder, "laneSet") + &all
    }

    fn finish(self) -> String {
        let pools: Vec<_> = self.held_by(None).filter(|(_, node)| node.tag == "pool").collect();
        let process = |id: &str, holder| format!("<process id=\"{id}\">\n{}</process>\n", self.content(id, holder));
        let (mut model, mut shown) = (process("P", None), "P");
        if !pools.is_empty() {
            let participants =
                pools.iter().map(|(_, pool)| format!("<participant id=\"{0}\" processRef=\"{0}Process\"/>\n", pool.id));
            let flows = self.edges.iter().filter(|edge| edge.0 == "Collaboration").map(|edge| edge.1.clone());
            let processes = pools.iter().map(|&(index, pool)| process(&format!("{}Process", pool.id), Some(index)));
            let inner: String = participants.chain(flows).collect();
            (model, shown) = (
                format!("<collaboration id=\"Collaboration\">\n{inner}</collaboration>\n{}", processes.format("")),
                "Collaboration",
            );
        }
        let plane = format!("<bpmndi:BPMNPlane id=\"Plane\" bpmnElement=\"{shown}\">\n{}</bpmndi:BPMNPlane>", self.di);
        sample(&format!("{model}<bpmndi:BPMNDiagram id=\"Diagram\">{plane}</bpmndi:BPMNDiagram>"))
    }
}

/// Applies a batch, written as JSON with single quotes, to a sketch.
pub(crate) fn apply(sketch: &str, ops: &str, layout: Mode) -> Result<(Draft, Outcome), EditError> {
    let mut draft = draft(sketch);
    let outcome = apply_to(&mut draft, ops, layout)?;
    Ok((draft, outcome))
}

pub(crate) fn apply_to(draft: &mut Draft, ops: &str, layout: Mode) -> Result<Outcome, EditError> {
    let ops = crate::op::read_ops(&serde_json::from_str(&format!("[{}]", ops.replace('\'', "\""))).unwrap())?;
    crate::apply(draft, &ops, &Options { layout, ..Options::default() })
}

/// Compares what a batch changes in the drawing, or its refusal.
#[track_caller]
pub(crate) fn check(sketch: &str, ops: &str, expected: Expect) {
    expected.assert_eq(&match apply(sketch, ops, Mode::Incremental) {
        Ok((draft, _)) => changes(&draft),
        Err(error) => format!("{}: {}\n{}\n", error.code, error.message, error.hint.unwrap_or_default()),
    });
}

pub(crate) const ROW: &str = "
startEvent S 100,200
task A 230,200
task B 390,200
endEvent E 520,200
S > A > B > E";

pub(crate) const SPLIT: &str = "
startEvent S 100,200
exclusiveGateway G 200,200
task A 340,200
task B 340,330
exclusiveGateway J 480,200
endEvent E 580,200
S > G > A > J > E
G > B : 200,225 200,330 290,330
B > J : 390,330 480,330 480,225";

pub(crate) const LANES: &str = "
pool Shop 0,0 700x300
  lane Sales 30,0 670x150
    startEvent S 100,75
    task A 230,75
    task B 390,75
  lane Store 30,150 670x150
    task C 390,225
    endEvent E 520,225
pool Buyer 0,360 700x100
S > A > B > C > E
C ~ Buyer : 390,265 390,360";

pub(crate) const NESTED: &str = "
startEvent S 100,200
subProcess Outer 180,80 520x240
  startEvent S1 230,200
  subProcess Inner 290,130 310x140
    startEvent S2 330,200
    task A 440,200
    endEvent E2 555,200
  endEvent E1 655,200
endEvent E 780,200
task Below 440,400
S > Outer > E
S1 > Inner > E1
S2 > A > E2";
