//! Groups: what is in each, and their new boxes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Content, Drawing, Rect, Scene, ShapeId, ShapeKind, SpatialIndex, sizes};

pub(super) type Members = FxHashMap<ShapeId, Vec<ShapeId>>;

/// The members of each group: the elements that name its category, or else the shapes that its old box encloses.
pub(super) fn members(drawing: &Drawing) -> Members {
    let mut members = Members::default();
    let groups = drawing.shape_ids().filter(|&id| drawing[id].kind == ShapeKind::Group && !drawing[id].copy);
    let boxes = SpatialIndex::new(groups.filter_map(|id| drawing[id].bounds.map(|bounds| (bounds, (id, bounds)))));
    for id in drawing.shape_ids().filter(|&id| {
        !drawing[id].copy && !matches!(drawing[id].kind, ShapeKind::Pool | ShapeKind::Lane | ShapeKind::Group)
    }) {
        if let Some(group) = drawing[id].group {
            members.entry(group).or_default().push(id);
        }
    }
    // A group's box may cover other shapes by chance, so it decides only for a group whose category no element names.
    let named: FxHashSet<_> = members.keys().copied().collect();
    for id in drawing.shape_ids().filter(|&id| !drawing[id].copy && (drawing[id].is_leaf() || drawing[id].is_open())) {
        let Some(bounds) = drawing[id].bounds else { continue };
        boxes.search(bounds, |&(group, outer)| {
            if !named.contains(&group) && drawing[group].plane == drawing[id].plane && outer.encloses(bounds) {
                members.entry(group).or_default().push(id);
            }
        });
    }
    members
}

/// Draws each group around its members. One that has none goes under everything else.
pub(super) fn draw(drawing: &mut Drawing, scene: &mut Scene, content: &Content, members: &Members) {
    let mut next_empty = None;
    for &id in &content.shapes {
        if drawing[id].kind != ShapeKind::Group {
            continue;
        }
        let inside =
            members.get(&id).into_iter().flatten().filter(|&&member| drawing[member].plane == drawing[id].plane);
        let filled = Rect::around(inside.flat_map(|&member| [drawing[member].bounds, drawing[member].label]).flatten());
        let bounds = match filled.map(|filled| filled.grown(sizes::GROUP_PADDING)) {
            Some(padded) => {
                Rect { y: padded.y - sizes::GROUP_PADDING, height: padded.height + sizes::GROUP_PADDING, ..padded }
            }
            None if drawing[id].di.is_none() && drawing[id].name.is_empty() => continue,
            None => {
                let next = next_empty.get_or_insert_with(|| {
                    let bottom = content
                        .shapes
                        .iter()
                        .filter_map(|&id| drawing[id].bounds)
                        .map(Rect::bottom)
                        .fold(0.0, f64::max);
                    Rect::new(sizes::MARGIN, bottom + sizes::POOL_GAP, 140.0, sizes::TASK.height)
                });
                std::mem::replace(next, Rect { x: next.right() + sizes::GAP, ..*next })
            }
        };
        drawing[id].bounds = Some(bounds);
        scene.update(drawing, id.into());
    }
}
