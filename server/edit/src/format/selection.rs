//! Finds the shapes and edges that ids and selectors name.

use bpmn_layout::{Drawing, Item, ShapeId, ShapeKind};
use bpmn_model::{Element, ElementId, FlowNode, Model, SequenceFlow, Typed, query};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::op::{KindName, Selection};
use crate::{EditError, ErrorCode};

pub(super) struct Resolver<'a> {
    model: &'a Model,
    pub(super) drawing: &'a Drawing,
    /// The first drawing of each element that has one.
    drawn: FxHashMap<ElementId, Item>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(model: &'a Model, drawing: &'a Drawing) -> Self {
        let drawn = drawing.items().rev().filter(|&item| drawing.extent(item).is_some());
        Self { model, drawing, drawn: drawn.map(|item| (drawing.element(item), item)).collect() }
    }

    pub(super) fn element(&self, item: Item) -> Element<'a> {
        self.model.element(self.drawing.element(item))
    }

    pub(super) fn item(&self, id: &str) -> Result<Item, EditError> {
        let element = self.by_id(id)?;
        self.drawn.get(&element.key()).copied().ok_or_else(|| {
            let error = EditError::new(ErrorCode::NoShape, format!("{} is not drawn", element.title()));
            error.about(element).with_hint("`bpmn-lsp check --fix` draws what a diagram lacks")
        })
    }

    pub(super) fn shape(&self, id: &str) -> Result<ShapeId, EditError> {
        match self.item(id)? {
            Item::Shape(shape) => Ok(shape),
            edge => Err(self.wrong_kind(edge, "is a line", "Name a shape; `route` changes a line")),
        }
    }

    pub(super) fn drawn_shape(&self, element: Element<'_>) -> Option<ShapeId> {
        self.drawn.get(&element.key()).copied().and_then(Item::shape)
    }

    /// What is named, and then what the selectors add.
    pub(super) fn items(&self, selection: &Selection) -> Result<Vec<Item>, EditError> {
        let named = selection.ids.iter().map(|id| self.item(id)).collect::<Result<Vec<_>, _>>()?;
        self.at_least_one(selection, named.into_iter().chain(self.selected(selection)?))
    }

    /// [`Self::items`] without the lines that selectors add.
    pub(super) fn shapes(&self, selection: &Selection) -> Result<Vec<ShapeId>, EditError> {
        let named = selection.ids.iter().map(|id| self.shape(id)).collect::<Result<Vec<_>, _>>()?;
        self.at_least_one(
            selection,
            named.into_iter().chain(self.selected(selection)?.into_iter().filter_map(Item::shape)),
        )
    }

    /// [`Self::shapes`] that can be moved by themselves.
    pub(super) fn movable(&self, selection: &Selection) -> Result<Vec<ShapeId>, EditError> {
        let shapes = self.shapes(selection)?;
        let obstacle = |shape: ShapeId| match (self.drawing[shape].kind, self.drawing[shape].host) {
            (ShapeKind::Pool | ShapeKind::Lane, _) => {
                Some(("cannot be moved freely", "`order` rearranges lanes and pools"))
            }
            (_, Some(_)) => Some(("stays on its activity", "Move the activity, or give `place` a `side`")),
            _ => None,
        };
        for &shape in shapes.iter().take(selection.ids.iter().unique().count()) {
            let is_carried = self.drawing[shape].host.is_some_and(|host| shapes.contains(&host));
            if let Some((why, hint)) = obstacle(shape).filter(|_| !is_carried) {
                return Err(self.wrong_kind(shape.into(), why, hint));
            }
        }
        self.at_least_one(selection, shapes.into_iter().filter(|&shape| obstacle(shape).is_none()))
    }

    pub(super) fn on_one_diagram(&self, shapes: impl Iterator<Item = ShapeId>) -> Result<(), EditError> {
        let mut pairs = shapes.map(Item::Shape).tuple_windows();
        let Some((first, second)) = pairs.find(|&(a, b)| self.drawing.plane(a) != self.drawing.plane(b)) else {
            return Ok(());
        };
        let (first, second) = (self.element(first), self.element(second));
        let message = format!("{} and {} are on different diagrams", first.title(), second.described());
        let hint = "Name shapes of one diagram; a collapsed sub-process has its own";
        Err(EditError::new(ErrorCode::DifferentDiagram, message).about(second).with_hint(hint))
    }

    pub(super) fn wrong_kind(&self, item: Item, why: &str, hint: &str) -> EditError {
        EditError::wrong_kind(self.element(item), why).with_hint(hint)
    }

    fn selected(&self, selection: &Selection) -> Result<Vec<Item>, EditError> {
        let mut elements = self.path(selection)?;
        if let Some(kind) = &selection.kind {
            let kind: KindName = kind.parse()?;
            let drawn = self.drawn.keys().sorted().map(|&key| self.model.element(key));
            elements.extend(drawn.filter(|&element| kind.matches(element)));
        }
        if let Some(id) = &selection.branch {
            let flow: SequenceFlow<'_> = self.typed(id, "is no sequence flow")?;
            let nodes = query::branch(flow);
            let flows = std::iter::once(flow).chain(nodes.iter().flat_map(|node| node.outgoing()));
            // The node that the flow enters leads a block.
            let first = flow.target().filter(|target| nodes.contains(target));
            elements.extend(first.iter().chain(&nodes).map(|&node| *node).chain(flows.map(Element::from)));
        }
        Ok(elements.iter().filter_map(|element| self.drawn.get(&element.key()).copied()).collect())
    }

    fn path(&self, selection: &Selection) -> Result<Vec<Element<'a>>, EditError> {
        let Some([from, to]) = &selection.path else {
            return if selection.via.is_empty() {
                Ok(Vec::new())
            } else {
                Err(EditError::usage("`via` needs a `path`"))
            };
        };
        let [from, to]: [FlowNode<'_>; 2] = [self.typed(from, "is no flow node")?, self.typed(to, "is no flow node")?];
        let via =
            selection.via.iter().map(|id| self.typed(id, "is no sequence flow")).collect::<Result<Vec<_>, _>>()?;
        let path = query::path(from, to, &via).ok_or_else(|| {
            let message = format!("No path leads from {} to {}", from.described(), to.described());
            let hint = "A path follows the flows forwards, through those of `via` in their order";
            EditError::new(ErrorCode::NoMatch, message).about(from).with_hint(hint)
        })?;
        Ok(path.nodes.into_iter().map(Element::from).chain(path.flows.into_iter().map(Element::from)).collect())
    }

    fn at_least_one<T: Copy + Eq + std::hash::Hash>(
        &self,
        selection: &Selection,
        found: impl Iterator<Item = T>,
    ) -> Result<Vec<T>, EditError> {
        match found.unique().collect::<Vec<_>>() {
            found if !found.is_empty() => Ok(found),
            _ if *selection == Selection::default() => Err(EditError::usage("Give `ids`, `path`, `kind` or `branch`")),
            _ => Err(EditError::new(ErrorCode::NoMatch, "The selection matches no shape that the op applies to")
                .with_hint("`bpmn-lsp show` lists the elements with their kinds")),
        }
    }

    fn by_id(&self, id: &str) -> Result<Element<'a>, EditError> {
        self.model.by_id(id).ok_or_else(|| EditError::not_found(self.model, id))
    }

    fn typed<T: Typed<'a>>(&self, id: &str, otherwise: &str) -> Result<T, EditError> {
        let element = self.by_id(id)?;
        let hint = "`path` takes two nodes; `via` and `branch` take sequence flows";
        element.cast().ok_or_else(|| EditError::wrong_kind(element, otherwise).with_hint(hint))
    }
}
