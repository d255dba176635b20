//! Finds a drawing's ground: the fills that cover its page and lie under its shapes.

use super::document::SvgDocument;
use super::layers::{LayerKind, LayerStack};
use crate::geometry::shape::{Bounds, Outline, Region};

/// The share of the page that a ground may leave bare at each edge, as one that was drawn by hand does.
const GROUND_MARGIN: f64 = 0.005;
/// As a share of the page: less bare area than this is rounding.
const NOTHING_BARE: f64 = 1e-12;

/// The indices of the first fills, in rising order, as long as each covers the page and lies under other shapes.
pub fn ground_layers(stack: &LayerStack, document: &SvgDocument) -> Vec<usize> {
    let within_margin = Bounds {
        min: document.view.min.map(|edge| edge + GROUND_MARGIN),
        max: document.view.max.map(|edge| edge - GROUND_MARGIN),
    };
    let has_unread_shapes = document.omissions.iter().any(|omission| omission.is_shape());
    let mut grounds = Vec::new();
    for (index, layer) in stack.layers.iter().enumerate() {
        if layer.kind == LayerKind::Stroke {
            continue;
        }
        let lies_under_shapes = layer.path_number < stack.path_count || has_unread_shapes;
        if !(lies_under_shapes && covers(&layer.outline, within_margin)) {
            break;
        }
        grounds.push(index);
    }
    grounds
}

fn covers(outline: &Outline, page: Bounds) -> bool {
    if !outline.bounds().contains(page) {
        return false;
    }
    let Ok(filled) = Region::inside(outline) else { return false };
    Region::rectangle(page).without(&filled).is_ok_and(|bare| bare.area() < NOTHING_BARE)
}
