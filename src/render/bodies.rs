//! Bodies as a layer to lay over the plot, with smooth outlines.

use ndarray::Array2;
use tiny_skia::{BlendMode, FillRule, Path, PathBuilder};

use super::SOLID;
use super::canvas::{Canvas, INK, paint};
use super::resample::Resampler;
use crate::geometry::shape::{Bounds, Shape, plus};
use crate::geometry::{Boundaries, Part, periodic_shifts};
use crate::grid::Point;
use crate::picture::Figure;

fn path(figure: &Figure, shape: &Shape, shift: Point) -> Option<(Path, FillRule)> {
    let (rings, even_odd) = match shape {
        Shape::Outline(outline) => (outline.rings.clone(), outline.even_odd),
        Shape::Circle { .. } => {
            let pixel = figure.view.size()[0] / figure.plot.size[0] as f64;
            (vec![shape.outline_points(pixel).into_iter().map(|(point, _)| point).collect()], false)
        }
        Shape::Mask(_) => return None,
    };
    let mut builder = PathBuilder::new();
    for ring in rings {
        for (index, [x, y]) in ring.into_iter().map(|point| figure.in_plot(plus(point, shift))).enumerate() {
            if index == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
        }
        builder.close();
    }
    Some((builder.finish()?, if even_odd { FillRule::EvenOdd } else { FillRule::Winding }))
}

/// `None` if a body is a picture, which has no outline to draw.
pub fn from_shapes(figure: &Figure, boundaries: &Boundaries) -> Option<Canvas> {
    if boundaries.parts.iter().any(|part| matches!(part.shape, Shape::Mask(_))) {
        return None;
    }
    let copies = |part: &Part| {
        let bounds: Bounds = part.shape.bounds();
        let shifts = periodic_shifts(boundaries.grid, bounds)
            .into_iter()
            .filter(|shift| bounds.shifted(*shift).overlaps(figure.view));
        shifts.filter_map(|shift| path(figure, &part.shape, shift)).collect::<Vec<_>>()
    };
    let entries: Vec<(bool, Vec<(Path, FillRule)>)> = boundaries
        .parts
        .chunk_by(|a, b| a.entry == b.entry)
        .map(|parts| (parts[0].invert, parts.iter().flat_map(copies).collect()))
        .collect();
    let mut layer = Canvas::clear(figure.plot.size);
    // The fills cover the inner half of each stroke, and with it every seam within a union.
    for (path, _) in entries.iter().filter(|(invert, paths)| !invert || paths.len() == 1).flat_map(|(_, paths)| paths) {
        layer.stroke(path, &paint(INK, 255), 1.8 * figure.hairline());
    }
    for (invert, paths) in &entries {
        if *invert {
            let (mut outside, mut eraser) = (Canvas::filled(figure.plot.size, SOLID), paint(SOLID, 255));
            eraser.blend_mode = BlendMode::DestinationOut;
            paths.iter().for_each(|(path, rule)| outside.fill(path, &eraser, *rule));
            layer.overlay(&outside, [0; 2]);
        } else {
            paths.iter().for_each(|(path, rule)| layer.fill(path, &paint(SOLID, 255), *rule));
        }
    }
    Some(layer)
}

/// The level halfway between solid and fluid cells. `sharpness` is the pixels in a cell.
pub fn from_cells(figure: &Figure, resampler: &Resampler, solid: &Array2<bool>, sharpness: f32) -> Canvas {
    let levels = resampler.apply(&solid.mapv(f32::from));
    let mut layer = Canvas::clear(figure.plot.size);
    for (pixel, level) in layer.pixels().iter_mut().zip(&levels) {
        let cover = (0.5 + (level - 0.5) * sharpness.max(1.0)).clamp(0.0, 1.0);
        *pixel = [SOLID[0], SOLID[1], SOLID[2], 255].map(|channel| (f32::from(channel) * cover).round() as u8);
    }
    layer
}
