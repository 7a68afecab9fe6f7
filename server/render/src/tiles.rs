//! Splits a picture that would be too small to read into tiles, cutting where nothing is.

use bpmn_layout::labels::INSIDE_FONT_SIZE;
use bpmn_layout::{Bands, Point, Rect, ShapeKind, text};
use itertools::Itertools;

use crate::display_list::{DisplayList, MARGIN, Role, header, is_black_box};
use crate::{ListedProblem, Options, READABLE_SCALE, RenderError, Tile, image_of, notes};

const MOST_TILES: usize = 40;

/// A stretch of one axis.
type Span = (f64, f64);

/// Something that must show in a tile.
#[derive(Clone, Copy)]
struct Piece {
    bounds: Rect,
    /// Tiles are cut through a label rather than through a shape.
    is_shape: bool,
}

/// The tiles of the display list, or none and a note. Tells each problem which tile has its badge.
pub(crate) fn split(
    display: &DisplayList<'_>,
    problems: &mut [ListedProblem],
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Vec<Tile>, RenderError> {
    let scale = options.scale_for(display.view);
    let shown = notes::rounded_down(scale);
    if scale >= READABLE_SCALE.min(options.scale) {
        notes.push(format!("The picture fits whole at scale {shown}, so it is not split into tiles."));
        return Ok(Vec::new());
    }
    let longest = (options.longest_edge() / options.scale).floor().max(1.0);
    let Some(views) = views(display.view, pieces(display, problems), longest) else {
        notes.push(format!(
            "More than {MOST_TILES} tiles would be needed, so this is one picture at scale {shown}. Ask for a crop."
        ));
        return Ok(Vec::new());
    };
    for listed in problems.iter_mut().filter(|listed| listed.drawn) {
        let holds = |(view, _): &(Rect, usize)| listed.problem.spot.is_some_and(|spot| view.contains(spot));
        listed.tile = views.iter().position(holds).map(|index| index + 1);
    }
    let nodes = display.parts.iter().filter(|part| part.shape().is_some_and(|id| is_in_a_column(&display.drawing[id])));
    let centres: Vec<_> = nodes.map(|part| part.bounds.centre()).collect();
    let columns = Bands::new(centres.iter().map(|centre| centre.x));
    let tiles = views.into_iter().zip(1..).map(|((view, band), n)| {
        let badged = problems.iter().filter(|listed| listed.tile == Some(n));
        let inside = centres.iter().filter(|&&centre| view.contains(centre));
        let columns = inside.map(|centre| columns.number(centre.x)).minmax().into_option();
        Ok(Tile { n, image: image_of(display, view, options.scale, badged, options)?, columns, band })
    });
    tiles.collect()
}

fn is_in_a_column(shape: &bpmn_layout::Shape) -> bool {
    shape.kind.is_flow_node() && shape.is_leaf() && shape.kind != ShapeKind::BoundaryEvent
}

fn pieces(display: &DisplayList<'_>, problems: &[ListedProblem]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut add = |bounds: Rect, is_shape| {
        pieces.extend(bounds.intersection(display.view).map(|bounds| Piece { bounds, is_shape }));
    };
    for part in display.parts.iter().filter(|part| part.role == Role::Full) {
        part.texts().for_each(|label| add(label.bounds, false));
        let Some(shape) = part.shape().map(|id| &display.drawing[id]) else { continue };
        if shape.is_leaf() {
            add(part.bounds, true);
        } else if matches!(shape.kind, ShapeKind::Pool | ShapeKind::Lane) && !shape.name.trim().is_empty() {
            let strip = header(shape, part.bounds);
            let name = text::wrap_whole_words(&shape.name, INSIDE_FONT_SIZE, strip.width.max(strip.height)).size();
            let upright = Rect::centred(Point::default(), name);
            let name = if shape.horizontal == is_black_box(shape) { upright } else { upright.transposed() };
            add(name.moved(strip.centre()), false);
        }
    }
    let spots = problems.iter().filter(|listed| listed.drawn).filter_map(|listed| listed.problem.spot);
    spots.for_each(|spot| add(Rect::at(spot), false));
    pieces
}

/// The view of each tile with the number of its band; none if there would be too many.
fn views(whole: Rect, pieces: Vec<Piece>, longest: f64) -> Option<Vec<(Rect, usize)>> {
    let turned: Vec<_> = pieces.iter().map(|&piece| Piece { bounds: piece.bounds.transposed(), ..piece }).collect();
    let mut views = Vec::<(Rect, usize)>::new();
    for (top, bottom) in spans((whole.y, whole.bottom()), &turned, longest)? {
        let strip = Rect::new(whole.x, top, whole.width, bottom - top);
        let holds = |view: Rect, piece: &Piece| view.overlaps(piece.bounds) || view.contains(piece.bounds.centre());
        let inside: Vec<_> = pieces.iter().copied().filter(|piece| holds(strip, piece)).collect();
        let band = views.last().map_or(1, |(_, band)| band + 1);
        for (left, right) in spans((whole.x, whole.right()), &inside, longest)? {
            let view = Rect { x: left, width: right - left, ..strip };
            views.extend(inside.iter().any(|piece| holds(view, piece)).then_some((view, band)));
        }
        if views.len() > MOST_TILES {
            return None;
        }
    }
    Some(views)
}

/// Covers the pieces along x with spans of at most `longest`, skipping long empty stretches.
fn spans(whole: Span, pieces: &[Piece], longest: f64) -> Option<Vec<Span>> {
    if whole.1 - whole.0 <= longest {
        return Some(vec![whole]);
    }
    let gaps = |pieces: Vec<&Piece>| -> Vec<f64> {
        merged(pieces, 0.0).into_iter().tuple_windows().map(|(a, b)| ((a.1 + b.0) / 2.0).round()).collect()
    };
    let gaps = [gaps(pieces.iter().collect()), gaps(pieces.iter().filter(|piece| piece.is_shape).collect())];
    let margin = MARGIN.min(longest / 8.0);
    let mut spans = Vec::new();
    for (from, to) in merged(pieces.iter().collect(), longest / 2.0) {
        // Frames and lines reach beyond the outermost shapes.
        let mut start = if from - whole.0 < longest / 2.0 { whole.0 } else { (from - margin).floor() };
        let end = if whole.1 - to < longest / 2.0 { whole.1 } else { (to + margin).ceil() };
        while start < end {
            let cut = next_cut(start, end, &gaps, longest);
            spans.push((std::mem::replace(&mut start, cut), cut));
            if spans.len() > MOST_TILES {
                return None;
            }
        }
    }
    Some(spans)
}

/// Where the span from `start` ends: in the gap that shares the rest out most evenly, if there is one in reach.
fn next_cut(start: f64, end: f64, gaps: &[Vec<f64>], longest: f64) -> f64 {
    let count = ((end - start) / longest).ceil();
    if count <= 1.0 {
        return end;
    }
    let even = start + (end - start) / count;
    let costs_a_tile = |cut: f64| end - cut > (count - 1.0) * longest;
    let in_gap = gaps.iter().find_map(|gaps| {
        let in_reach = gaps.iter().copied().filter(|&cut| cut > start + longest / 4.0 && cut <= start + longest);
        in_reach.min_by_key(|&cut| (costs_a_tile(cut), (cut - even).abs() as u64))
    });
    in_gap.unwrap_or(even.ceil())
}

/// The stretches of x that the pieces cover, joined across gaps narrower than `bridged`.
fn merged(pieces: Vec<&Piece>, bridged: f64) -> Vec<Span> {
    let spans = pieces.iter().map(|piece| (piece.bounds.x, piece.bounds.right()));
    let sorted = spans.sorted_by(|a, b| a.0.total_cmp(&b.0));
    sorted.coalesce(|a, b| if b.0 - a.1 < bridged { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) }).collect()
}
