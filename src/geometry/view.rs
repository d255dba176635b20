//! The boundaries on another grid, for questions that need a part of the domain or another resolution.

use super::shape::{Bounds, Mask, Outline, Shape, minus, plus, scaled};
use super::{Boundaries, Part, Span, periodic_shifts};
use crate::grid::{Grid, Point, Side};

/// A grid laid over the domain's own.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Its lower left corner, in the domain's cells.
    pub corner: Point,
    /// Its cells to one of the domain's.
    pub scale: f64,
    pub grid: Grid,
}

impl View {
    /// As many whole cells as fit into `bounds`.
    pub fn of(bounds: Bounds, scale: f64) -> View {
        let [nx, ny] = bounds.size().map(|length| ((length * scale + 1e-6) as usize).max(1));
        View { corner: bounds.min, scale, grid: Grid { nx, ny, periodic: [false; 2] } }
    }

    pub fn to_view(self, point: Point) -> Point {
        scaled(minus(point, self.corner), self.scale)
    }

    pub fn to_domain(self, point: Point) -> Point {
        plus(self.corner, point.map(|cells| cells / self.scale))
    }

    fn shape(self, shape: &Shape, shift: Point) -> Shape {
        let moved = |point: Point| self.to_view(plus(point, shift));
        match shape {
            Shape::Circle { centre, radius } => Shape::Circle { centre: moved(*centre), radius: radius * self.scale },
            Shape::Outline(outline) => {
                let rings = outline.rings.iter().map(|ring| ring.iter().copied().map(moved).collect()).collect();
                Shape::Outline(Outline { rings, even_odd: outline.even_odd })
            }
            Shape::Mask(mask) => {
                let bounds = Bounds { min: moved(mask.bounds.min), max: moved(mask.bounds.max) };
                Shape::Mask(Mask { bounds, ..mask.clone() })
            }
        }
    }
}

impl Boundaries {
    /// The bodies, and the kinds of the sides without their values. Where the domain is periodic and
    /// the view is not, the copies of a body become parts of their own.
    pub fn seen_through(&self, view: View) -> Boundaries {
        let periodic = [0, 1].map(|axis| self.grid.periodic[axis] && !view.grid.periodic[axis]);
        let unwrapped = Grid { periodic, ..self.grid };
        let reach = Bounds { min: view.to_domain([-2.0; 2]), max: view.to_domain(plus(view.grid.size(), [2.0; 2])) };
        let keeps_all = view.grid.periodic.contains(&true);
        let mut parts = Vec::new();
        for part in &self.parts {
            let bounds = part.shape.bounds();
            for shift in periodic_shifts(unwrapped, bounds) {
                if keeps_all || part.invert || bounds.shifted(shift).overlaps(reach) {
                    parts.push(Part { shape: view.shape(&part.shape, shift), angular_velocity: 0.0, ..*part });
                }
            }
        }
        let sides = Side::ALL.map(|side| {
            let along = |cells: f64| view.to_view([cells; 2])[1 - side.axis()];
            let bare = |span: &Span| Span::new(span.kind, [along(span.start), along(span.end)]);
            self.sides[side as usize].iter().map(bare).collect()
        });
        Boundaries { grid: view.grid, sides, bodies: Vec::new(), parts, interpolation: self.interpolation }
    }

    /// The rectangle that holds all that the bodies cover of the domain.
    pub fn extent_of_bodies(&self) -> Option<Bounds> {
        let domain = Bounds { min: [0.0; 2], max: self.grid.size() };
        let mut corners = Vec::new();
        for part in &self.parts {
            let bounds = if part.invert { domain } else { part.shape.bounds() };
            let copies = periodic_shifts(self.grid, bounds).into_iter().map(|shift| bounds.shifted(shift));
            corners.extend(copies.filter(|copy| copy.overlaps(domain)).flat_map(|copy| [copy.min, copy.max]));
        }
        let inside = |corner: &Point| [0, 1].map(|axis| corner[axis].clamp(0.0, domain.max[axis]));
        (!corners.is_empty()).then(|| Bounds::of(corners.iter().map(inside)))
    }
}
