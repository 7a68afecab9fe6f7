//! Reads the graph from a drawing.

use bpmn_model::ElementId;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Graph, Lane, Link, Message, Node, Scope};
use crate::whole::ranks;
use crate::{Content, Drawing, EdgeKind, End, Item, PlaneId, ShapeId, ShapeKind, Size, labels, sizes};

type LanePlaces = FxHashMap<ShapeId, (usize, usize)>;

impl Graph {
    pub(in crate::whole) fn new(drawing: &Drawing, plane: PlaneId, content: &Content) -> Self {
        let mut graph = Self {
            plane,
            content: content.clone(),
            nodes: Vec::with_capacity(content.shapes.len()),
            links: Vec::with_capacity(content.edges.len()),
            scopes: Vec::new(),
            bands: 0,
            messages: Vec::new(),
            node_of: FxHashMap::default(),
            link_of: FxHashMap::default(),
        };
        let scope_of = graph.add_scopes(drawing);
        graph.add_nodes(drawing, &scope_of);
        graph.add_links(drawing);
        graph.add_messages(drawing, &scope_of);
        ranks::analyse(&mut graph, drawing);
        graph.find_owners(drawing);
        graph.order_owners();
        let lanes = graph.add_lanes(drawing, &scope_of);
        graph.assign_strips(drawing, &lanes);
        graph
    }

    fn add_scopes(&mut self, drawing: &Drawing) -> ScopeOf {
        let shapes = || self.content.shapes.iter().copied();
        let pools = shapes().filter(|&id| drawing[id].kind == ShapeKind::Pool).map(Some).collect_vec();
        let unpooled =
            shapes().map(|id| &drawing[id]).filter(|shape| shape.kind != ShapeKind::Pool && shape.pool.is_none());
        let processes: FxHashMap<_, _> =
            unpooled.filter_map(|shape| shape.process).unique().zip(pools.len()..).collect();
        let frames = pools.into_iter().chain(std::iter::repeat_n(None, processes.len() + 1));
        self.scopes = frames.enumerate().map(|(band, frame)| Scope { frame, band, ..Scope::default() }).collect();
        self.bands = self.scopes.len();
        let opened = shapes().filter(|&id| drawing[id].is_open());
        self.scopes.extend(opened.map(|id| Scope { frame: Some(id), ..Scope::default() }));
        let framed = self.scopes.iter().enumerate().filter_map(|(index, scope)| Some((scope.frame?, index)));
        ScopeOf { frames: framed.collect(), processes, bare: self.bands - 1 }
    }

    fn add_nodes(&mut self, drawing: &Drawing, scope_of: &ScopeOf) {
        let is_attached = |id: ShapeId| {
            drawing[id].host.is_some_and(|host| {
                (drawing[host].parent, drawing[host].process) == (drawing[id].parent, drawing[id].process)
            })
        };
        for &id in &self.content.shapes {
            let shape = &drawing[id];
            if matches!(shape.kind, ShapeKind::Pool | ShapeKind::Lane | ShapeKind::Group) || is_attached(id) {
                continue;
            }
            let scope = scope_of.shape(drawing, id);
            if let Some(&inner) = scope_of.frames.get(&id) {
                (self.scopes[inner].node, self.scopes[inner].band) = (Some(self.nodes.len()), self.scopes[scope].band);
            }
            self.node_of.insert(id, self.nodes.len());
            self.nodes.push(Node {
                shape: id,
                kind: shape.kind,
                scope,
                strip: 0,
                size: if shape.is_open() {
                    sizes::SMALLEST_SUB_PROCESS
                } else {
                    sizes::standard(shape.kind, &shape.name)
                },
                label: label_room(drawing, id.into()),
                events: Vec::new(),
                outs: Vec::new(),
                ins: Vec::new(),
                rank: 0,
                part: 0,
                owners: Vec::new(),
                has_messages: false,
            });
        }
        for &id in self.content.shapes.iter().filter(|&&id| is_attached(id)) {
            let Some(&host) = drawing[id].host.and_then(|host| self.node_of.get(&host)) else { continue };
            self.nodes[host].events.push((id, label_room(drawing, id.into())));
            self.node_of.insert(id, host);
        }
        for node in self.nodes.iter_mut().filter(|node| node.kind.is_activity()) {
            node.size.width = node.size.width.max(node.width_for_events());
            let shape = &drawing[node.shape];
            if !shape.is_open() {
                // A fourth line would run into a task's icon, as it would into a marker.
                node.size = sizes::fitting(&shape.name, sizes::for_whole_words(&shape.name, node.size), true);
            }
        }
    }

    fn add_links(&mut self, drawing: &Drawing) {
        for &id in &self.content.edges {
            let Some((source, target)) = drawing[id].shapes() else { continue };
            let (Some(&from), Some(&to)) = (self.node_of.get(&source), self.node_of.get(&target)) else { continue };
            let event = Some(source).filter(|&source| self.nodes[from].shape != source);
            let compensates =
                drawing[id].kind == EdgeKind::Association && event.is_some() && drawing[target].kind.is_activity();
            let in_scope = self.nodes[from].scope == self.nodes[to].scope;
            if !in_scope || !(drawing[id].kind == EdgeKind::Sequence || compensates) {
                continue;
            }
            self.nodes[from].outs.push(self.links.len());
            self.nodes[to].ins.push(self.links.len());
            self.link_of.insert(id, self.links.len());
            self.links.push(Link {
                edge: id,
                from,
                to,
                event,
                back: false,
                compensates,
                label: label_room(drawing, id.into()),
            });
        }
    }

    fn add_messages(&mut self, drawing: &Drawing, scope_of: &ScopeOf) {
        for &edge in self.content.edges.iter().filter(|&&edge| drawing[edge].kind == EdgeKind::Message) {
            let end = |shape: ShapeId| match self.visible_node(drawing, shape) {
                Some(node) => {
                    let shape = if self.node_of.contains_key(&shape) { shape } else { self.nodes[node].shape };
                    Some((shape, self.scopes[self.nodes[node].scope].band))
                }
                None => scope_of.frames.get(&shape).map(|&band| (shape, band)),
            };
            let Some((source, target)) =
                drawing[edge].shapes().and_then(|(source, target)| end(source).zip(end(target)))
            else {
                continue;
            };
            self.messages.push(Message { edge, shapes: [source.0, target.0], bands: [source.1, target.1] });
        }
        for node in self.messages.iter().flat_map(|message| message.shapes).filter_map(|shape| self.node_of.get(&shape))
        {
            self.nodes[*node].has_messages = true;
        }
    }

    /// Finds the owners of each data element and annotation. For a note on a flow, it is a node at the flow's end.
    fn find_owners(&mut self, drawing: &Drawing) {
        let is_artifact =
            |node: &Node| (node.kind.is_data() || node.kind == ShapeKind::Annotation) && node.is_unlinked();
        for &id in &self.content.edges {
            let edge = &drawing[id];
            let node = |end: End| match end {
                End::Edge(flow) => {
                    let source = drawing[flow].source.shape().filter(|&end| drawing[end].kind != ShapeKind::Pool);
                    self.visible_node(drawing, source.or(drawing[flow].target.shape())?)
                }
                end => self.visible_node(drawing, end.shape()?),
            };
            let Some((a, b)) = node(edge.source).zip(node(edge.target)) else { continue };
            for (artifact, user) in [(a, b), (b, a)] {
                let is_noted_data =
                    self.nodes[artifact].kind == ShapeKind::Annotation && self.nodes[user].kind.is_data();
                if !is_artifact(&self.nodes[artifact]) || (is_artifact(&self.nodes[user]) && !is_noted_data) {
                    continue;
                }
                // A collaboration's annotation may stand in any pool or sub-process.
                if drawing[self.nodes[artifact].shape].process.is_none() && self.nodes[artifact].owners.is_empty() {
                    self.nodes[artifact].scope = self.nodes[user].scope;
                }
                let owner = self.holders(user).find(|&holder| self.nodes[holder].scope == self.nodes[artifact].scope);
                self.nodes[artifact].owners.extend(owner);
            }
        }
    }

    /// Puts the middle one of each artifact's owners first. A note on data takes the data's first owner. An artifact
    /// without an owner is placed like a node without links.
    fn order_owners(&mut self) {
        for index in 0..self.nodes.len() {
            let owners = self.nodes[index]
                .owners
                .iter()
                .map(|&owner| self.nodes[owner].owners.first().copied().unwrap_or(owner));
            let mut owners: Vec<_> = owners.collect();
            owners.sort_by_key(|&owner| (self.nodes[owner].part, self.nodes[owner].rank));
            owners.dedup();
            let before_median = owners.len().saturating_sub(1) / 2;
            owners.rotate_left(before_median);
            let node = &mut self.nodes[index];
            node.owners = owners;
            match (node.owners.is_empty(), node.is_unlinked()) {
                (false, _) => self.scopes[node.scope].artifacts.push(index),
                (true, true) => self.scopes[node.scope].loose.push(index),
                (true, false) => {}
            }
        }
    }

    /// Cuts the scopes into strips, and returns for each lane the index of its scope and its own index there.
    fn add_lanes(&mut self, drawing: &Drawing, scope_of: &ScopeOf) -> LanePlaces {
        // A lane is listed before its child lanes, so each new strip also extends the lanes around it.
        let mut places = LanePlaces::default();
        for &id in self.content.shapes.iter().filter(|&&id| drawing[id].kind == ShapeKind::Lane) {
            let index = scope_of.shape(drawing, id);
            let scope = &mut self.scopes[index];
            let is_first_child =
                drawing[id].lane.is_some() && scope.lanes.last().map(|lane| lane.shape) == drawing[id].lane;
            scope.strips += usize::from(!is_first_child);
            let outer = std::iter::successors(drawing[id].lane, |&lane| drawing[lane].lane);
            let mut depth = 0;
            for &(_, lane) in outer.filter_map(|lane| places.get(&lane)) {
                scope.lanes[lane].strips.end = scope.strips;
                depth += 1;
            }
            places.insert(id, (index, scope.lanes.len()));
            scope.lanes.push(Lane { shape: id, depth, strips: scope.strips - 1..scope.strips });
        }
        places
    }

    /// A node that no lane lists goes into the strip of its owner, of its predecessor or else of its successor.
    fn assign_strips(&mut self, drawing: &Drawing, places: &LanePlaces) {
        for (index, scope) in self.scopes.iter_mut().enumerate() {
            scope.strips = scope.strips.max(1);
            let listed = |node: &Node| {
                places
                    .get(&drawing[node.shape].lane?)
                    .filter(|place| place.0 == index)
                    .map(|place| scope.lanes[place.1].strips.start)
            };
            for &id in scope.linked.iter().chain(&scope.loose).chain(&scope.artifacts) {
                let node = &self.nodes[id];
                let before = || {
                    node.owners.first().copied().or_else(|| {
                        node.ins.iter().map(|&link| &self.links[link]).find(|link| !link.back).map(|link| link.from)
                    })
                };
                let after = || node.outs.iter().find_map(|&link| listed(&self.nodes[self.links[link].to]));
                let fallback = if node.outs.is_empty() { scope.strips - 1 } else { 0 };
                self.nodes[id].strip = listed(node)
                    .or_else(|| before().map(|before| self.nodes[before].strip))
                    .or_else(after)
                    .unwrap_or(fallback);
            }
        }
    }
}

/// The index of the scope of each pool and expanded sub-process, of each process without a pool, and of the bare plane.
struct ScopeOf {
    frames: FxHashMap<ShapeId, usize>,
    processes: FxHashMap<ElementId, usize>,
    bare: usize,
}

impl ScopeOf {
    fn shape(&self, drawing: &Drawing, id: ShapeId) -> usize {
        let framed = drawing[id].parent.or(drawing[id].pool).and_then(|frame| self.frames.get(&frame));
        framed.or_else(|| self.processes.get(&drawing[id].process?)).copied().unwrap_or(self.bare)
    }
}

fn label_room(drawing: &Drawing, item: Item) -> Size {
    if labels::has_outside(drawing, item) { labels::room(drawing.name(item)).1.size() } else { Size::default() }
}
