//! Bodies as a layer to lay over the plot, with smooth outlines.

use ndarray::Array2;
use tiny_skia::{BlendMode, FillRule, Paint, Path, PathBuilder};

use super::canvas::{Canvas, paint};
use super::colours::{INK, OPAQUE, SOLID, opaque};
use super::resample::Resampler;
use crate::geometry::shape::{Shape, plus};
use crate::geometry::{Boundaries, Part, periodic_shifts};
use crate::grid::{Grid, Point};
use crate::physics::quantities::SCALAR;
use crate::picture::{Figure, PictureField};

/// In hairlines. Only the outer half shows.
const OUTLINE_WIDTH: f32 = 1.8;

/// One shape, or one of its periodic copies, in the pixels of the plot.
struct ShapePath {
    path: Path,
    rule: FillRule,
}

/// All that one `[[body]]` table puts in view.
struct BodyPaths {
    paths: Vec<ShapePath>,
    /// Whether the solid is outside the shapes.
    is_inverted: bool,
}

/// `None` if a solid is a picture, which has no outline to draw. A body in which `field` has values is not filled.
pub fn from_shapes(figure: &Figure, boundaries: &Boundaries, field: PictureField) -> Option<Canvas> {
    if boundaries.parts.iter().any(|part| matches!(part.shape, Shape::Mask(_))) {
        return None;
    }
    let is_seen_into = |parts: &&[Part]| parts[0].conducts() && field == PictureField::Stored(SCALAR);
    let paths = |parts: &[Part]| BodyPaths::new(figure, boundaries.grid, parts);
    let (clear, filled): (Vec<&[Part]>, Vec<&[Part]>) = by_table(&boundaries.parts).partition(is_seen_into);
    let bodies: Vec<BodyPaths> = filled.into_iter().map(paths).collect();

    // The fills cover the inner half of each outline, and with it every seam within a union.
    let mut layer = Canvas::transparent(figure.plot.size);
    for body in clear.into_iter().chain(by_table(&boundaries.porous)).map(paths) {
        for shape in &body.paths {
            layer.stroke(&shape.path, &paint(SOLID, OPAQUE), figure.hairline());
        }
    }
    for body in &bodies {
        body.draw_outline(&mut layer, figure);
    }
    for body in &bodies {
        body.draw_solid(&mut layer, figure);
    }
    Some(layer)
}

fn by_table(parts: &[Part]) -> impl Iterator<Item = &[Part]> {
    parts.chunk_by(|a, b| a.entry == b.entry)
}

/// Bodies whose edge is the level halfway between solid and fluid. `solid` has blocks of `block_side` cells.
pub fn from_cells(figure: &Figure, resampler: &Resampler, solid: &Array2<bool>, block_side: usize) -> Canvas {
    // The level rises over a block. This steepens it to rise over a pixel.
    let pixels_per_block = (figure.plot.size[0] * block_side) as f32 / figure.view.size()[0] as f32;
    let steepness = pixels_per_block.max(1.0);
    let levels = resampler.apply(&solid.mapv(f32::from));
    let mut layer = Canvas::transparent(figure.plot.size);
    for (pixel, level) in layer.pixels_mut().iter_mut().zip(&levels) {
        let coverage = (0.5 + (level - 0.5) * steepness).clamp(0.0, 1.0);
        *pixel = opaque(SOLID).map(|channel| (f32::from(channel) * coverage).round() as u8);
    }
    layer
}

impl BodyPaths {
    fn new(figure: &Figure, grid: Grid, parts: &[Part]) -> BodyPaths {
        let mut paths = Vec::new();
        for part in parts {
            let bounds = part.shape.bounds();
            for shift in periodic_shifts(grid, bounds) {
                if bounds.shifted(shift).overlaps(figure.view) {
                    paths.extend(shape_path(figure, &part.shape, shift));
                }
            }
        }
        BodyPaths { paths, is_inverted: parts[0].invert }
    }

    fn draw_outline(&self, layer: &mut Canvas, figure: &Figure) {
        // Where inverted shapes overlap, their seams would lie in the fluid, and nothing would cover them.
        if self.is_inverted && self.paths.len() != 1 {
            return;
        }
        for shape in &self.paths {
            layer.stroke(&shape.path, &paint(INK, OPAQUE), OUTLINE_WIDTH * figure.hairline());
        }
    }

    fn draw_solid(&self, layer: &mut Canvas, figure: &Figure) {
        if self.is_inverted {
            let eraser = Paint { blend_mode: BlendMode::DestinationOut, ..paint(SOLID, OPAQUE) };
            let mut outside = Canvas::filled(figure.plot.size, SOLID);
            self.fill_shapes(&mut outside, &eraser);
            layer.overlay(&outside, [0; 2]);
        } else {
            self.fill_shapes(layer, &paint(SOLID, OPAQUE));
        }
    }

    fn fill_shapes(&self, canvas: &mut Canvas, paint: &Paint) {
        for shape in &self.paths {
            canvas.fill(&shape.path, paint, shape.rule);
        }
    }
}

fn shape_path(figure: &Figure, shape: &Shape, shift: Point) -> Option<ShapePath> {
    match shape {
        Shape::Outline(outline) => {
            let rule = if outline.even_odd { FillRule::EvenOdd } else { FillRule::Winding };
            Some(ShapePath { path: path_of_rings(figure, &outline.rings, shift)?, rule })
        }
        Shape::Circle { .. } => {
            let points = shape.points_on_outline(figure.cells_per_pixel());
            let ring = points.into_iter().map(|point| point.at).collect();
            Some(ShapePath { path: path_of_rings(figure, &[ring], shift)?, rule: FillRule::Winding })
        }
        Shape::Mask(_) => None,
    }
}

fn path_of_rings(figure: &Figure, rings: &[Vec<Point>], shift: Point) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for ring in rings {
        for (index, point) in ring.iter().enumerate() {
            let [x, y] = figure.in_plot(plus(*point, shift));
            if index == 0 {
                builder.move_to(x, y);
            } else {
                builder.line_to(x, y);
            }
        }
        builder.close();
    }
    builder.finish()
}
