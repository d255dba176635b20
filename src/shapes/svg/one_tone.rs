//! The solids of a drawing whose case gives `solid`: what a viewer shows in that tone.

use super::cutter::Cutter;
use super::document::PAGE;
use super::layers::PaintedLayer;
use super::paint::{ALIKE, BLACK, MID_GREY, WHITE};
use crate::error::Result;
use crate::geometry::shape::{Bounds, Outline, Region};
use crate::shapes::reading::{ShapeReading, doubt};
use crate::shapes::tone::Tone;

/// A layer of the other tone, which hides what lies under it.
struct PaintedHole {
    outline: Outline,
    bounds: Bounds,
}

/// `grounds` holds the indices of the `layers` that are the drawing's ground.
pub fn painted_in(
    tone: Tone,
    mut layers: Vec<PaintedLayer>,
    grounds: &[usize],
    cutter: &mut Cutter,
) -> Result<ShapeReading<Vec<Outline>>> {
    let mut doubts = Vec::new();
    if let Some(faint) = layers.iter().find(|layer| layer.paint.is_faint()) {
        let finding = "paint that is more than half transparent is left out";
        doubts.push(doubt(finding, "make it opaque, or delete it").measured(faint.paint.opacity.into()));
    }
    layers.retain(|layer| !layer.paint.is_faint());

    let levels: Vec<f32> = layers.iter().map(|layer| layer.paint.brightness()).collect();
    let solid_count = levels.iter().filter(|level| Tone::of(**level, MID_GREY) == tone).count();
    let fills_page = !grounds.is_empty() && solid_count == levels.len();
    // Mid-grey parts dark from light, unless that leaves nothing solid, or the whole page.
    let threshold = if solid_count == 0 || fills_page { middle_of(&levels) } else { MID_GREY };
    if layers.iter().any(|layer| layer.paint.darkest < threshold && threshold <= layer.paint.lightest) {
        doubts.push(doubt("a gradient from dark to light is read as one tone, its middle", "use a plain fill"));
    }
    Ok(ShapeReading { shape: visible_parts(tone, threshold, layers, cutter)?, doubts })
}

/// Halfway between the darkest and the lightest level, or mid-grey if they all look alike.
fn middle_of(levels: &[f32]) -> f32 {
    let darkest = levels.iter().copied().fold(WHITE, f32::min);
    let lightest = levels.iter().copied().fold(BLACK, f32::max);
    if lightest - darkest > ALIKE { (darkest + lightest) / 2.0 } else { MID_GREY }
}

/// Each layer of `tone` on the page, less those of the other tone above it.
fn visible_parts(tone: Tone, threshold: f32, layers: Vec<PaintedLayer>, cutter: &mut Cutter) -> Result<Vec<Outline>> {
    let page = Region::rectangle(PAGE);
    let mut holes = Vec::new();
    let mut outlines = Vec::new();
    for PaintedLayer { outline, paint, .. } in layers.into_iter().rev() {
        if Tone::of(paint.brightness(), threshold) == tone {
            let uncovered = without_holes(outline, &holes, cutter)?;
            let on_page = cutter.clipped(&uncovered, &page)?.unwrap_or(uncovered);
            outlines.push(on_page);
        } else {
            holes.push(PaintedHole { bounds: outline.bounds(), outline });
        }
    }
    outlines.retain(|outline| !outline.rings.is_empty());
    outlines.reverse();
    Ok(outlines)
}

fn without_holes(outline: Outline, holes: &[PaintedHole], cutter: &mut Cutter) -> Result<Outline> {
    let bounds = outline.bounds();
    let near: Vec<&Outline> =
        holes.iter().filter(|hole| hole.bounds.overlaps(bounds)).map(|hole| &hole.outline).collect();
    if near.is_empty() {
        return Ok(outline);
    }
    let hidden = cutter.union(near)?;
    Ok(cutter.without(&outline, &hidden)?.unwrap_or(outline))
}
