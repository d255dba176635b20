//! The domain as the solver sees it: its cells, cut links, sides and probes.

use image::RgbImage;
use tiny_skia::{FillRule, PathBuilder};

use super::SOLID;
use super::canvas::{Canvas, Colour, INK, Pixel, paint, text_width};
use crate::geometry::shape::{Bounds, plus};
use crate::geometry::{Boundaries, Geometry, SideKind};
use crate::grid::{Point, Side};
use crate::lattice::C;
use crate::picture::Figure;
use crate::units::Units;

const FLUID: Colour = [238, 244, 250];
const MARK: Colour = [213, 94, 0];

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
fn colour(kind: SideKind) -> Colour {
    match kind {
        SideKind::Wall => INK,
        SideKind::Inlet => [0, 114, 178],
        SideKind::Pressure => [204, 121, 167],
        SideKind::Outlet => [230, 159, 0],
        SideKind::Slip => [86, 180, 233],
        SideKind::Periodic => [0, 158, 115],
    }
}

/// Solid cells, and the halves of fluid cells that face a cut link, where a thin body has no cell of its own.
fn cells(figure: &Figure, boundaries: &Boundaries, geometry: &Geometry) -> Canvas {
    let ([width, height], grid) = (figure.plot.size, boundaries.grid);
    let mut plot = Canvas::filled(figure.plot.size, FLUID);
    for (index, pixel) in plot.pixels().iter_mut().enumerate() {
        let cell = |pixel: usize, pixels: usize, cells: usize| (2 * pixel + 1) * cells / (2 * pixels);
        if geometry.is_solid([cell(index % width, width, grid.nx), cell(height - 1 - index / width, height, grid.ny)]) {
            *pixel = [SOLID[0], SOLID[1], SOLID[2], 255];
        }
    }
    let mut faces = PathBuilder::new();
    for (y, surface) in
        geometry.rows.iter().enumerate().flat_map(|(y, row)| row.surface.iter().map(move |surface| (y, surface)))
    {
        for [cx, cy] in (1..5)
            .filter(|i| surface.links & crate::geometry::link_bit(*i) != 0)
            .map(|i| C[i].map(|c| f64::from(c) / 2.0))
        {
            let middle = plus(crate::grid::centre([surface.x as usize, y]), [-cx, -cy]);
            let [[x0, y0], [x1, y1]] = [[cy, cx], [-cy, -cx]].map(|half| figure.in_plot(plus(middle, half)));
            faces.move_to(x0, y0);
            faces.line_to(x1, y1);
        }
    }
    faces.finish().inspect(|faces| plot.stroke(faces, &paint(INK, 255), figure.hairline()));
    plot
}

/// Points and lines are in lattice units, each with its name.
pub fn preview(
    name: &str,
    boundaries: &Boundaries,
    geometry: &Geometry,
    units: Units,
    marks: &[(String, Vec<Point>)],
) -> RgbImage {
    let grid = boundaries.grid;
    let figure = Figure::new(Bounds { min: [0.0; 2], max: grid.size() }, None);
    let (mut canvas, em) = (figure.axes(units), figure.em);
    canvas.overlay(&cells(&figure, boundaries, geometry), figure.plot.corner);
    figure.heading(&mut canvas, name, &format!("{} × {} cells", grid.nx, grid.ny));
    let place = |point: Point| -> Pixel { figure.plot.at(point[0] / grid.nx as f64, point[1] / grid.ny as f64) };
    let mut kinds: Vec<SideKind> = Vec::new();
    for side in Side::ALL {
        let mut start = 0.0;
        for span in &boundaries.sides[side as usize] {
            canvas.line(
                &[start, span.end.round()].map(|along| place(side.point(grid, along))),
                colour(span.kind),
                0.3 * em,
            );
            kinds.extend((!kinds.contains(&span.kind)).then_some(span.kind));
            start = span.end.round();
        }
    }
    let (upright, [mut x, mut y]) = (figure.bar.corner[1] == figure.plot.corner[1], figure.bar.at(0.0, 1.0));
    for kind in kinds {
        canvas.line(&[[x - 0.5 * em, y + 0.5 * em], [x + 0.4 * em, y + 0.5 * em]], colour(kind), 0.3 * em);
        canvas.text(&kind.to_string(), [x + 0.7 * em, y + 0.5 * em], 0.0, em);
        if upright { y += 1.5 * em } else { x += text_width(&kind.to_string(), em) + 2.5 * em }
    }
    for (index, (name, points)) in marks.iter().enumerate() {
        let points: Vec<Pixel> = points.iter().map(|point| place(*point)).collect();
        canvas.line(&points, MARK, figure.hairline());
        for dot in points.iter().filter_map(|[x, y]| PathBuilder::from_circle(*x, *y, 0.2 * em)) {
            canvas.fill(&dot, &paint(MARK, 255), FillRule::Winding);
        }
        // Neighbours take turns above and below, and a label leans away from the nearer side.
        let ([x, y], lean) = (points[0], f32::from(points[0][0] > figure.plot.at(0.85, 0.0)[0]));
        let (top, bottom) = (figure.plot.at(0.0, 1.0)[1] + 0.8 * em, figure.plot.at(0.0, 0.0)[1] - 0.8 * em);
        let y = (y + if index % 2 == 0 { -0.7 } else { 0.7 } * em).min(bottom).max(top);
        canvas.text(name, [x + (0.4 - 0.8 * lean) * em, y], lean, 0.85 * em);
    }
    canvas.into_image()
}
