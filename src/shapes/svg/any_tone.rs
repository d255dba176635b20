//! The solids of a drawing whose case gives no `solid`: every layer but the ground, whatever its paint.

use super::cutter::Cutter;
use super::layers::PaintedLayer;
use super::paint::{ALIKE, MID_GREY, WHITE};
use crate::error::Result;
use crate::geometry::shape::Outline;
use crate::shapes::reading::{ShapeReading, doubt};
use crate::warning::Warning;

/// As a share of the page: shapes that overlap by less only touch, but for the rounding of their coordinates.
const NO_OVERLAP: f64 = 1e-7;

/// `grounds` holds indices of `layers`, in rising order.
pub fn all_but_ground(layers: Vec<PaintedLayer>, grounds: &[usize]) -> ShapeReading<Vec<Outline>> {
    let mut ground_brightness = None;
    let mut shapes = Vec::new();
    for (index, layer) in layers.into_iter().enumerate() {
        if grounds.binary_search(&index).is_err() {
            shapes.push(layer);
        } else if !layer.paint.is_faint() {
            ground_brightness = Some(layer.paint.brightness());
        }
    }
    let mut doubts = Vec::new();
    doubts.extend(tones_in_doubt(&shapes, ground_brightness));
    doubts.extend(faint_paint_in_doubt(&shapes));
    ShapeReading { shape: shapes.into_iter().map(|layer| layer.outline).collect(), doubts }
}

/// Where a viewer's eye would take some of the `shapes` for holes, or the ground for a shape.
fn tones_in_doubt(shapes: &[PaintedLayer], ground_brightness: Option<f32>) -> Option<Warning> {
    let levels: Vec<f32> = shapes.iter().map(|layer| layer.paint.brightness()).collect();
    if ground_brightness.is_some_and(|ground| is_dark_ground(ground, &levels)) {
        return Some(doubt(
            "the dark fill that covers its page is taken for a ground, so only the shapes on it are solid",
            "set `solid = \"light\"` if that is meant, or `solid = \"dark\"` if they are holes in it",
        ));
    }
    if has_blank_shapes(&levels, ground_brightness) || light_meets_dark(shapes) {
        return Some(doubt(
            "its light paint is solid like its dark paint, and makes no hole",
            "set `solid = \"dark\"` or `solid = \"light\"` to have only that paint solid, or use one colour",
        ));
    }
    None
}

/// Whether the ground is dark, or darker than a shape on it.
fn is_dark_ground(ground: f32, levels: &[f32]) -> bool {
    ground < MID_GREY || levels.iter().any(|level| *level > ground + ALIKE)
}

/// Whether some shapes look like the page behind them.
fn has_blank_shapes(levels: &[f32], ground_brightness: Option<f32>) -> bool {
    let page = ground_brightness.unwrap_or(WHITE);
    let blank_count = levels.iter().filter(|level| (**level - page).abs() < ALIKE).count();
    // White shapes alone on a clear page are all that the drawing can mean.
    let is_all_white = ground_brightness.is_none() && blank_count == levels.len();
    blank_count > 0 && !is_all_white
}

fn light_meets_dark(shapes: &[PaintedLayer]) -> bool {
    let mut dark = Vec::new();
    let mut light = Vec::new();
    for layer in shapes {
        if layer.paint.brightness() < MID_GREY {
            dark.push(&layer.outline);
        } else {
            light.push(&layer.outline);
        }
    }
    if dark.is_empty() || light.is_empty() {
        return false;
    }
    match common_area(dark, light) {
        Ok(area) => area >= NO_OVERLAP,
        // Outlines that are too tangled to compare surely meet.
        Err(_) => true,
    }
}

fn common_area(dark: Vec<&Outline>, light: Vec<&Outline>) -> Result<f64> {
    let mut cutter = Cutter::default();
    let dark = cutter.union(dark)?;
    let light = cutter.union(light)?;
    Ok(dark.intersection(&light)?.area())
}

fn faint_paint_in_doubt(shapes: &[PaintedLayer]) -> Option<Warning> {
    let faint = shapes.iter().find(|layer| layer.paint.is_faint())?;
    let fix = "delete it, or set `solid`, which leaves such paint out";
    Some(doubt("paint that is more than half transparent is solid", fix).measured(faint.paint.opacity.into()))
}
