//! Small domains and shapes for unit tests.

use std::sync::Arc;

use ndarray::Array2;

use super::boundaries::{Boundaries, Part};
use super::shape::{Bounds, Mask, Outline, Shape};
use super::sides::{SideKind, Span};
use super::signal::BoundaryExpr;
use crate::expr::Expr;
use crate::grid::{Grid, Point, Side};

/// A domain without bodies, whose left, right, bottom and top are each of one kind.
pub fn domain(nx: usize, ny: usize, kinds: [SideKind; 4]) -> Boundaries {
    let periodic = [0, 1].map(|axis| kinds[Side::low(axis) as usize] == SideKind::Periodic);
    let grid = Grid { nx, ny, periodic };
    let sides = Side::ALL.map(|side| vec![Span::new(kinds[side as usize], [0.0, side.length(grid)])]);
    Boundaries::new(grid, sides, Vec::new(), Vec::new())
}

pub fn walled(nx: usize, ny: usize) -> Boundaries {
    domain(nx, ny, [SideKind::Wall; 4])
}

pub fn periodic(nx: usize, ny: usize) -> Boundaries {
    domain(nx, ny, [SideKind::Periodic; 4])
}

/// An inlet on the left, a pressure side on the right, and walls between them.
pub fn channel(nx: usize, ny: usize) -> Boundaries {
    domain(nx, ny, [SideKind::Inlet, SideKind::Pressure, SideKind::Wall, SideKind::Wall])
}

impl Boundaries {
    pub fn with_body(mut self, shape: Shape) -> Boundaries {
        let body = self.add_name();
        self.parts.push(Part::new(body, body, shape));
        self
    }

    /// With a body that is solid outside all of `shapes`.
    pub fn with_inverted(mut self, shapes: impl IntoIterator<Item = Shape>) -> Boundaries {
        let body = self.add_name();
        let part = |shape: Shape| Part { invert: true, ..Part::new(body, body, shape) };
        self.parts.extend(shapes.into_iter().map(part));
        self
    }

    pub fn with_spans(mut self, side: Side, spans: impl Into<Vec<Span>>) -> Boundaries {
        self.sides[side as usize] = spans.into();
        self
    }

    fn add_name(&mut self) -> usize {
        self.bodies.push(format!("body {}", self.bodies.len()));
        self.bodies.len() - 1
    }
}

pub fn side_expr(text: &str) -> BoundaryExpr {
    BoundaryExpr::new(Expr::parse(text).unwrap())
}

pub fn circle(centre: Point, radius: f64) -> Shape {
    Shape::Circle { centre, radius }
}

pub fn polygon(corners: &[Point]) -> Shape {
    Shape::Outline(Outline { rings: vec![corners.to_vec()], even_odd: false })
}

pub fn rectangle(min: Point, max: Point) -> Shape {
    polygon(&[min, [max[0], min[1]], max, [min[0], max[1]]])
}

/// Pixels as they look on the page, so with the top row first. `#` is solid.
pub fn pixels(rows: &[&str]) -> Array2<bool> {
    Array2::from_shape_fn((rows.len(), rows[0].len()), |(y, x)| rows[rows.len() - 1 - y].as_bytes()[x] == b'#')
}

pub fn picture(rows: &[&str], min: Point, max: Point) -> Shape {
    Shape::Mask(Mask { solid: Arc::new(pixels(rows)), bounds: Bounds { min, max } })
}

pub fn sites(grid: Grid) -> impl Iterator<Item = [usize; 2]> {
    (0..grid.ny).flat_map(move |y| (0..grid.nx).map(move |x| [x, y]))
}

/// Equal but for rounding, for numbers of moderate size.
#[track_caller]
pub fn assert_near<const N: usize>(found: [f64; N], exact: [f64; N]) {
    let is_near = found.iter().zip(exact).all(|(found, exact)| (found - exact).abs() < 1e-10);
    assert!(is_near, "found {found:?}, and not {exact:?}");
}
