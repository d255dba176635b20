//! The domain as the solver sees it: its cells, cut links, sides and probes.

use std::ops::RangeInclusive;

use image::RgbImage;
use tiny_skia::{Path, PathBuilder};

use super::axes::{draw_axes, draw_heading};
use super::canvas::{Canvas, paint};
use super::colours::{BLUE, Colour, GREEN, INK, OPAQUE, ORANGE, PURPLE, SKY_BLUE, SOLID, VERMILION, opaque};
use super::drawing::{Drawing, Outline, TextAnchor, TextFit, Tint};
use crate::geometry::shape::{Bounds, plus};
use crate::geometry::{Boundaries, Geometry, SideKind, link_bit};
use crate::grid::{Grid, Point, Side, centre};
use crate::lattice::C;
use crate::picture::{BarPlace, Figure, Pixel, UnitLabels, text_width};
use crate::units::Units;

const FLUID: Colour = [238, 244, 250];
const POROUS: Colour = [188, 194, 202];
const MARK: Colour = VERMILION;
/// The lattice's directions along the axes, each of which crosses one face of a cell.
const AXIAL_DIRECTIONS: RangeInclusive<usize> = 1..=4;
/// In ems, of the line along a side.
const SIDE_WIDTH: f32 = 0.3;

/// A probe, which has one point, or a line, which has its two ends. They are in lattice units.
pub struct PreviewMark {
    pub name: String,
    pub points: Vec<Point>,
}

pub fn preview(
    name: &str,
    boundaries: &Boundaries,
    geometry: &Geometry,
    units: Units,
    labels: &UnitLabels,
    marks: &[PreviewMark],
) -> RgbImage {
    let grid = boundaries.grid;
    let figure = Figure::new(Bounds { min: [0.0; 2], max: grid.size() }, None);
    let mut drawing = draw_axes(&figure, units, labels);
    drawing.raster(cells(&figure, grid, geometry), figure.plot.corner);
    draw_heading(&mut drawing, &figure, name, &format!("{} × {} cells", grid.nx, grid.ny), TextFit::Cut);
    draw_sides(&mut drawing, &figure, boundaries);
    draw_legend(&mut drawing, &figure, &kinds_of_sides(boundaries));
    for (index, mark) in marks.iter().enumerate() {
        draw_mark(&mut drawing, &figure, mark, index);
    }
    drawing.to_canvas().into_image()
}

fn colour_of(kind: SideKind) -> Colour {
    match kind {
        SideKind::Wall => INK,
        SideKind::Inlet => BLUE,
        SideKind::Pressure => PURPLE,
        SideKind::Outlet => ORANGE,
        SideKind::Slip => SKY_BLUE,
        SideKind::Periodic => GREEN,
    }
}

/// Where a point in lattice units is in the picture, whose view is the whole domain.
fn in_picture(figure: &Figure, [x, y]: Point) -> Pixel {
    let [width, height] = figure.view.max;
    figure.plot.at(x / width, y / height)
}

/// Solid and porous cells, and the faces that cut links cross, which show a thin body that has no cell of its own.
fn cells(figure: &Figure, grid: Grid, geometry: &Geometry) -> Canvas {
    let [width, height] = figure.plot.size;
    let mut plot = Canvas::filled(figure.plot.size, FLUID);
    for (index, pixel) in plot.pixels_mut().iter_mut().enumerate() {
        let x = cell_under(index % width, width, grid.nx);
        let y = cell_under(height - 1 - index / width, height, grid.ny);
        if geometry.is_solid([x, y]) {
            *pixel = opaque(SOLID);
        } else if geometry.rows[y].porous.iter().any(|run| run.columns.contains(&x)) {
            *pixel = opaque(POROUS);
        }
    }
    if let Some(faces) = cut_faces(figure, geometry) {
        plot.stroke(&faces, &paint(INK, OPAQUE), figure.hairline(), None);
    }
    plot
}

/// The cell that the centre of `pixel` lies in, along an axis of so many `pixels` and `cells`.
fn cell_under(pixel: usize, pixels: usize, cells: usize) -> usize {
    (2 * pixel + 1) * cells / (2 * pixels)
}

fn cut_faces(figure: &Figure, geometry: &Geometry) -> Option<Path> {
    let mut faces = PathBuilder::new();
    for (y, row) in geometry.rows.iter().enumerate() {
        for site in &row.surface {
            for i in AXIAL_DIRECTIONS {
                if site.links & link_bit(i) != 0 {
                    add_face(&mut faces, figure, [site.x as usize, y], C[i]);
                }
            }
        }
    }
    faces.finish()
}

/// Adds the face through which a population that moves along `direction` would enter `site`.
fn add_face(faces: &mut PathBuilder, figure: &Figure, site: [usize; 2], direction: [i32; 2]) {
    let [half_x, half_y] = direction.map(|part| f64::from(part) / 2.0);
    let middle = plus(centre(site), [-half_x, -half_y]);
    let [start_x, start_y] = figure.in_plot(plus(middle, [half_y, half_x]));
    let [end_x, end_y] = figure.in_plot(plus(middle, [-half_y, -half_x]));
    faces.move_to(start_x, start_y);
    faces.line_to(end_x, end_y);
}

/// Each span is drawn over the whole cells that it holds.
fn draw_sides(drawing: &mut Drawing, figure: &Figure, boundaries: &Boundaries) {
    for side in Side::ALL {
        let mut start = 0.0;
        for span in &boundaries.sides[side as usize] {
            let end = span.end.round();
            let ends = [start, end].map(|along| in_picture(figure, side.point(boundaries.grid, along)));
            drawing.line(&ends, colour_of(span.kind), SIDE_WIDTH * figure.em);
            start = end;
        }
    }
}

/// Each kind once, in the order of the sides.
fn kinds_of_sides(boundaries: &Boundaries) -> Vec<SideKind> {
    let mut kinds = Vec::new();
    for side in Side::ALL {
        for span in &boundaries.sides[side as usize] {
            if !kinds.contains(&span.kind) {
                kinds.push(span.kind);
            }
        }
    }
    kinds
}

/// It takes the place of the colour bar.
fn draw_legend(drawing: &mut Drawing, figure: &Figure, kinds: &[SideKind]) {
    // These are in ems, and the first three are from an entry's left edge.
    const SAMPLE_START: f32 = -0.5;
    const SAMPLE_END: f32 = 0.4;
    const NAME_START: f32 = 0.7;
    const LINE_HEIGHT: f32 = 1.5;
    const WIDTH_BESIDE_NAME: f32 = 2.5;

    let em = figure.em;
    let mut left = figure.bar.left();
    let mut top = figure.bar.top();
    for &kind in kinds {
        let name = kind.to_string();
        let y = top + 0.5 * em;
        drawing.line(&[[left + SAMPLE_START * em, y], [left + SAMPLE_END * em, y]], colour_of(kind), SIDE_WIDTH * em);
        drawing.text(&name, [left + NAME_START * em, y], TextAnchor::Start, em);
        match figure.bar_place {
            BarPlace::Beside => top += LINE_HEIGHT * em,
            BarPlace::Below => left += text_width(&name, em) + WIDTH_BESIDE_NAME * em,
        }
    }
}

/// `index` is its place among the marks.
fn draw_mark(drawing: &mut Drawing, figure: &Figure, mark: &PreviewMark, index: usize) {
    // These are in ems.
    const DOT_RADIUS: f32 = 0.2;
    const NAME_SIZE: f32 = 0.85;
    const NAME_BESIDE: f32 = 0.4;
    const NAME_ABOVE: f32 = 0.7;
    const NAME_INSIDE_PLOT: f32 = 0.8;
    /// Beyond this share of the plot's width, a name goes to the left of its mark, so that it stays in the plot.
    const NEAR_RIGHT_EDGE: f64 = 0.85;

    let Figure { plot, em, .. } = *figure;
    let points: Vec<Pixel> = mark.points.iter().map(|point| in_picture(figure, *point)).collect();
    drawing.line(&points, MARK, figure.hairline());
    for &centre in &points {
        drawing.fill(Outline::Circle { centre, radius: DOT_RADIUS * em }, Tint::opaque(MARK));
    }

    let Some(&[x, y]) = points.first() else { return };
    // Neighbours take turns above and below.
    let shifted_y = if index.is_multiple_of(2) { y - NAME_ABOVE * em } else { y + NAME_ABOVE * em };
    let name_y = shifted_y.min(plot.bottom() - NAME_INSIDE_PLOT * em).max(plot.top() + NAME_INSIDE_PLOT * em);
    if x > plot.at(NEAR_RIGHT_EDGE, 0.0)[0] {
        drawing.text(&mark.name, [x - NAME_BESIDE * em, name_y], TextAnchor::End, NAME_SIZE * em);
    } else {
        drawing.text(&mark.name, [x + NAME_BESIDE * em, name_y], TextAnchor::Start, NAME_SIZE * em);
    }
}
