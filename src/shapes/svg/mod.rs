//! The solid parts of an SVG drawing, as outlines on a page that runs from 0 to 1, upright.

mod curves;
mod cutter;
mod document;
mod scene;

use super::region::Region;
use super::{ShapeReading, Tone, doubt};
use crate::error::{Error, Result};
use crate::geometry::shape::{Bounds, Outline};
use crate::grid::Point;
use crate::text::short;
use crate::warning::Warning;
use cutter::Cutter;
pub use document::Document;
use document::{Omission, PAGE};
use scene::{Layer, LayerStack};

/// The share of the page that a ground may leave bare at each edge, as one that was drawn by hand does.
const GROUND_MARGIN: f64 = 0.005;
const MID_GREY: f32 = 0.5;
const WHITE: f32 = 1.0;
/// Paints that differ by less in brightness look alike.
const ALIKE: f32 = 0.05;

#[derive(Clone, Copy)]
pub struct DrawingOptions {
    /// The page's size on the grid, which sets how finely curves are followed.
    pub cells: Point,
    /// `None` makes every fill solid but the ground.
    pub solid: Option<Tone>,
    /// `None` leaves them out, as `false` does, but with a warning.
    pub strokes: Option<bool>,
}

// SEAM: write `svg::DrawingOptions`.
#[allow(dead_code)]
pub type Options = DrawingOptions;

#[derive(Debug)]
pub struct Drawing {
    pub outlines: Vec<Outline>,
    /// Why the outlines are not those that release 0.1 read, if they are not. A run that it began resumes with these.
    pub correction: Option<&'static str>,
}

pub fn read(document: &Document, options: DrawingOptions) -> Result<ShapeReading<Drawing>> {
    let with_strokes = options.strokes == Some(true);
    let mut cutter = Cutter::default();
    let mut scene = LayerStack::of(document, options.cells, with_strokes, &mut cutter)?;
    if !scene.has_fill && scene.layers.is_empty() {
        return Err(Error::input("it has no filled path")
            .help("give the shapes a fill, or set `strokes = true`; convert text to paths first"));
    }
    let mut doubts = std::mem::take(&mut scene.doubts);
    let omissions = document.omissions.iter().filter(|found| with_strokes || **found != Omission::FixedStrokeWidth);
    doubts.extend(omissions.map(|omission| omission.warning()));
    if options.strokes.is_none() {
        doubts.extend(missed_strokes(&scene.missed_strokes));
    }

    let grounds = grounds(&scene, document);
    let outlines = match options.solid {
        Some(tone) => painted_in(tone, scene.layers, !grounds.is_empty(), &mut cutter, &mut doubts)?,
        None => all_but(&grounds, scene.layers, &mut doubts),
    };
    if outlines.is_empty() {
        let fix = "check `solid` and `strokes`, and that the shapes lie on the page and within their clips";
        doubts.push(doubt("nothing in it is solid", fix));
    }
    let correction = match (options.solid.is_none() && !grounds.is_empty(), scene.is_clipped) {
        (true, true) => Some("its ground is not solid, and its clips apply"),
        (true, false) => Some("its ground is not solid"),
        (false, true) => Some("its clips apply"),
        (false, false) => scene.is_moved.then_some("its symbols lie where a viewer shows them"),
    };
    Ok(ShapeReading { shape: Drawing { outlines, correction }, doubts })
}

fn missed_strokes(widths: &[f64]) -> Option<Warning> {
    let widest = widths.iter().copied().reduce(f64::max)?;
    let finding = match widths.len() {
        1 => format!("a stroke, {} cells wide, is ignored", short(widest)),
        count => format!("{count} strokes, up to {} cells wide, are ignored", short(widest)),
    };
    Some(
        doubt(finding, "set `strokes = true` to make strokes solid, or `strokes = false` if they are not")
            .measured(widest),
    )
}

/// The indices of the first fills, as long as each covers the page and lies under other shapes.
fn grounds(scene: &LayerStack, document: &Document) -> Vec<usize> {
    let Bounds { min, max } = document.view;
    let page = Bounds { min: min.map(|at| at + GROUND_MARGIN), max: max.map(|at| at - GROUND_MARGIN) };
    let covers_page = |outline: &Outline| {
        let bare = || Region::rectangle(page).without(&Region::inside(outline)?);
        outline.bounds().contains(page) && bare().is_ok_and(|bare| bare.area() < 1e-12)
    };
    let has_unread_shapes = document.omissions.iter().any(|omission| omission.is_shape());
    let is_ground = |layer: &Layer| (layer.path < scene.paths || has_unread_shapes) && covers_page(&layer.outline);
    let fills = scene.layers.iter().enumerate().filter(|(_, layer)| !layer.is_stroke);
    fills.take_while(|(_, layer)| is_ground(layer)).map(|(index, _)| index).collect()
}

/// Every layer that is no ground, whatever its paint.
fn all_but(grounds: &[usize], layers: Vec<Layer>, doubts: &mut Vec<Warning>) -> Vec<Outline> {
    let ground = grounds.iter().map(|index| layers[*index].paint).rfind(|paint| !paint.is_faint());
    let shapes = layers.into_iter().enumerate().filter(|(index, _)| grounds.binary_search(index).is_err());
    let shapes: Vec<Layer> = shapes.map(|(_, layer)| layer).collect();
    doubts.extend(tones_in_doubt(&shapes, ground.map(|paint| paint.brightness())));
    if let Some(faint) = shapes.iter().find(|layer| layer.paint.is_faint()) {
        let fix = "delete it, or set `solid`, which leaves such paint out";
        doubts
            .push(doubt("paint that is more than half transparent is solid", fix).measured(faint.paint.opacity.into()));
    }
    shapes.into_iter().map(|layer| layer.outline).collect()
}

/// Where a viewer's eye would take some of the `shapes` for holes, or the `ground` for a shape.
fn tones_in_doubt(shapes: &[Layer], ground: Option<f32>) -> Option<Warning> {
    let levels = || shapes.iter().map(|layer| layer.paint.brightness());
    if ground.is_some_and(|ground| ground < MID_GREY || levels().any(|level| level > ground + ALIKE)) {
        return Some(doubt(
            "the dark fill that covers its page is taken for a ground, so only the shapes on it are solid",
            "set `solid = \"light\"` if that is meant, or `solid = \"dark\"` if they are holes in it",
        ));
    }
    let is_blank = |level: f32| (level - ground.unwrap_or(WHITE)).abs() < ALIKE;
    // White shapes alone on a clear page are all that the drawing can mean.
    let has_blanks = levels().any(is_blank) && (ground.is_some() || !levels().all(is_blank));
    (has_blanks || light_meets_dark(shapes)).then(|| {
        doubt(
            "its light paint is solid like its dark paint, and makes no hole",
            "set `solid = \"dark\"` or `solid = \"light\"` to have only that paint solid, or use one colour",
        )
    })
}

fn light_meets_dark(shapes: &[Layer]) -> bool {
    let (dark, light): (Vec<&Layer>, Vec<&Layer>) =
        shapes.iter().partition(|layer| layer.paint.brightness() < MID_GREY);
    if dark.is_empty() || light.is_empty() {
        return false;
    }
    let overlap = || -> Result<f64> {
        let mut cutter = Cutter::default();
        let dark = cutter.union(dark.iter().map(|layer| &layer.outline))?;
        let light = cutter.union(light.iter().map(|layer| &layer.outline))?;
        Ok(dark.intersection(&light)?.area())
    };
    // Outlines that are too tangled to compare surely meet.
    !overlap().is_ok_and(|area| area < 1e-7)
}

/// The brightness that parts dark from light: mid-grey, unless that leaves nothing solid, or the whole page.
fn threshold(tone: Tone, layers: &[Layer], has_ground: bool) -> f32 {
    let levels = || layers.iter().map(|layer| layer.paint.brightness());
    let solid_layers = levels().filter(|level| Tone::of(*level, MID_GREY) == tone).count();
    let darkest = levels().fold(WHITE, f32::min);
    let lightest = levels().fold(0.0, f32::max);
    let parts_nothing = solid_layers == 0 || (has_ground && solid_layers == layers.len());
    if parts_nothing && lightest - darkest > ALIKE { (darkest + lightest) / 2.0 } else { MID_GREY }
}

/// What a viewer shows in `tone`: each layer of it on the page, less those of the other tone above it.
fn painted_in(
    tone: Tone,
    mut layers: Vec<Layer>,
    has_ground: bool,
    cutter: &mut Cutter,
    doubts: &mut Vec<Warning>,
) -> Result<Vec<Outline>> {
    if let Some(faint) = layers.iter().find(|layer| layer.paint.is_faint()) {
        let finding = "paint that is more than half transparent is left out";
        doubts.push(doubt(finding, "make it opaque, or delete it").measured(faint.paint.opacity.into()));
    }
    layers.retain(|layer| !layer.paint.is_faint());
    let threshold = threshold(tone, &layers, has_ground);
    if layers.iter().any(|layer| layer.paint.darkest < threshold && threshold <= layer.paint.lightest) {
        doubts.push(doubt("a gradient from dark to light is read as one tone, its middle", "use a plain fill"));
    }
    let page = Region::rectangle(PAGE);
    let mut holes: Vec<(Bounds, Outline)> = Vec::new();
    let mut outlines = Vec::new();
    for Layer { mut outline, paint, .. } in layers.into_iter().rev() {
        let bounds = outline.bounds();
        if Tone::of(paint.brightness(), threshold) != tone {
            holes.push((bounds, outline));
            continue;
        }
        let above: Vec<&Outline> =
            holes.iter().filter(|(near, _)| near.overlaps(bounds)).map(|(_, hole)| hole).collect();
        if !above.is_empty() {
            let above = cutter.union(above)?;
            cutter.subtract(&mut outline, &above)?;
        }
        cutter.clip(&mut outline, &page)?;
        outlines.push(outline);
    }
    outlines.retain(|outline| !outline.rings.is_empty());
    outlines.reverse();
    Ok(outlines)
}

#[cfg(test)]
mod tests;
