//! Interpolates the flow to a point from the fluid sites around it, on a body's surface too.

use std::cell::LazyCell;
use std::ops::Range;

use crate::geometry::shape::{Shape, plus};
use crate::geometry::{Boundaries, Geometry, RowResolver};
use crate::grid::{Grid, Point, wrap};
use crate::lattice::{C, Q};

/// How far, in cells, a fit beside a wall looks for fluid.
const REACH: f64 = 3.2;

/// Sites and their weights. It is empty for a point deep inside a solid, where the flow is zero.
// SEAM: in place of the field `.0`, write `terms()`, `is_empty()` or `within_rows(rows, first_row)`.
#[derive(Clone, Debug, Default)]
pub struct Stencil(pub Vec<([usize; 2], f64)>);

/// One term of a stencil.
#[derive(Clone, Copy, Debug)]
pub struct WeightedSite {
    pub site: [usize; 2],
    pub weight: f64,
}

/// A site, and its offset from the point.
type Neighbour = ([usize; 2], Point);

/// In cells: two distances that differ by less are the same, so that no direction is preferred.
const TIE: f64 = 1e-9;

/// Finds the flow at points from some rows of the geometry, and the shapes that they came from.
pub struct Locator<'a> {
    grid: Grid,
    geometry: &'a Geometry,
    shapes: &'a RowResolver<'a>,
    has_picture: bool,
}

impl Locator<'_> {
    /// Calls `find` for each point. The geometry is resolved near a few of them at a time.
    pub fn each<T: Clone + Default>(
        boundaries: &Boundaries,
        points: &[Point],
        find: impl Fn(&Locator, Point) -> T,
    ) -> Vec<T> {
        const ROWS_AT_ONCE: i64 = 256;
        const MARGIN: i64 = REACH as i64 + 3;
        let grid = boundaries.grid;
        let group = |index: &usize| (points[*index][1].floor() as i64).div_euclid(ROWS_AT_ONCE);
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(group);
        let shapes = LazyCell::new(|| RowResolver::new(boundaries));
        let has_picture = boundaries.parts.iter().any(|part| matches!(part.shape, Shape::Mask(_)));
        let mut found = vec![T::default(); points.len()];
        for indices in order.chunk_by(|a, b| group(a) == group(b)) {
            let first = group(&indices[0]) * ROWS_AT_ONCE - MARGIN;
            let is_near = |y: usize| (wrap(y as i64 - first, grid.ny) as i64) < ROWS_AT_ONCE + 2 * MARGIN;
            let locator =
                Locator { grid, geometry: &shapes.rows_without_frames(is_near), shapes: &shapes, has_picture };
            indices.iter().for_each(|index| found[*index] = find(&locator, points[*index]));
        }
        found
    }

    pub fn stencil(&self, point: Point) -> Stencil {
        bicubic(self.grid, self.geometry, point).unwrap_or_else(|| {
            let sites = self.connected_fluid(self.nearest_fluid(point));
            [6, 3, 1].into_iter().find_map(|terms| fit(&sites, terms)).unwrap_or_default()
        })
    }

    /// Whether the point is outside every body, to the precision of its outline and not of the cells.
    pub fn is_wet(&self, point: Point) -> bool {
        let cell = |axis: usize| self.grid.resolve(axis, point[axis].floor() as i64);
        let [x, y] = [0, 1].map(|axis| cell(axis).unwrap_or((point[axis] as usize).min(self.grid.cells()[axis] - 1)));
        if self.geometry.rows[y].flags_at(x) == 0 {
            return true;
        }
        // A picture has no outline, and its walls are those of the cells.
        let to_centre = [0, 1].map(|axis| point[axis].floor() + 0.5 - point[axis]);
        if self.has_picture && self.geometry.is_solid([x, y]) && self.surfaces_on_the_way(point, to_centre) == 0 {
            return false;
        }
        self.fluid_near(point).iter().any(|(_, offset)| self.surfaces_on_the_way(point, *offset) == 0)
    }

    fn fluid_near(&self, point: Point) -> Vec<Neighbour> {
        let near = block(-1, 2).filter_map(|step| site_near(self.grid, point, step));
        near.filter(|near| !self.geometry.is_solid(near.0) && distance(near) < 1.5 - TIE).collect()
    }

    fn surfaces_on_the_way(&self, point: Point, offset: Point) -> usize {
        let size = self.grid.size();
        let from =
            [0, 1].map(|axis| if self.grid.periodic[axis] { point[axis].rem_euclid(size[axis]) } else { point[axis] });
        self.shapes.crossings(from, plus(from, offset))
    }

    /// The fluid sites that are nearest to `point`, of those that no thin wall hides from it.
    fn nearest_fluid(&self, point: Point) -> Vec<Neighbour> {
        let mut sites = self.fluid_near(point);
        if sites.iter().any(|(site, _)| self.faces_thin_wall(*site)) {
            let hidden = |near: &Neighbour| self.surfaces_on_the_way(point, near.1);
            let least = sites.iter().map(hidden).min();
            sites.retain(|near| Some(hidden(near)) == least);
        }
        let least = sites.iter().map(distance).fold(f64::INFINITY, f64::min);
        sites.retain(|near| distance(near) < least + TIE);
        sites
    }

    /// Whether something parts a site from fluid beside it, or may do so.
    fn faces_thin_wall(&self, site: [usize; 2]) -> bool {
        let is_fluid = |i: usize| self.grid.neighbour(site, C[i]).is_some_and(|next| !self.geometry.is_solid(next));
        (1..Q).any(|i| !self.geometry.is_open(site, i) && is_fluid(i))
    }

    /// The fluid within reach that open links join to the sites already `found`, so none behind a thin wall.
    fn connected_fluid(&self, mut found: Vec<Neighbour>) -> Vec<Neighbour> {
        let mut visited = 0;
        while let Some(&(site, offset)) = found.get(visited) {
            visited += 1;
            for i in (1..Q).filter(|i| self.geometry.is_open(site, *i)) {
                let next = (self.grid.wrapped(site, C[i]), plus(offset, C[i].map(f64::from)));
                let known = |other: &Neighbour| (0..2).all(|axis| (other.1[axis] - next.1[axis]).abs() < 0.5);
                if distance(&next) < REACH && !found.iter().any(known) {
                    found.push(next);
                }
            }
        }
        found
    }
}

fn distance((_, offset): &Neighbour) -> f64 {
    offset[0].hypot(offset[1])
}

impl Stencil {
    pub fn for_points(boundaries: &Boundaries, points: &[Point]) -> Vec<Stencil> {
        Locator::each(boundaries, points, |locator, point| locator.stencil(point))
    }

    pub fn terms(&self) -> impl Iterator<Item = WeightedSite> + '_ {
        self.0.iter().map(|&(site, weight)| WeightedSite { site, weight })
    }

    #[allow(dead_code)] // SEAM: drop this attribute once a caller has moved off `.0`.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The terms that lie in `rows`, renumbered so that the first of those rows is `first_row`.
    #[allow(dead_code)] // SEAM: drop this attribute once a caller has moved off `.0`.
    pub fn within_rows(&self, rows: Range<usize>, first_row: usize) -> Stencil {
        let mut within = Stencil::default();
        for WeightedSite { site: [x, y], weight } in self.terms() {
            if rows.contains(&y) {
                within.0.push(([x, y - rows.start + first_row], weight));
            }
        }
        within
    }

    pub fn apply<const N: usize>(&self, mut value: impl FnMut([usize; 2]) -> [f64; N]) -> [f64; N] {
        self.terms().fold([0.0; N], |sum, WeightedSite { site, weight }| {
            let value = value(site);
            std::array::from_fn(|k| sum[k] + weight * value[k])
        })
    }
}

/// The site `step` cells from the one below and left of `point`, unless it is beyond a side.
fn site_near(grid: Grid, point: Point, step: [i64; 2]) -> Option<Neighbour> {
    let index = [0, 1].map(|axis| (point[axis] - 0.5).floor() as i64 + step[axis]);
    let site = [grid.resolve(0, index[0])?, grid.resolve(1, index[1])?];
    Some((site, [0, 1].map(|axis| index[axis] as f64 + 0.5 - point[axis])))
}

fn block(from: i64, to: i64) -> impl Iterator<Item = [i64; 2]> {
    (from..=to).flat_map(move |y| (from..=to).map(move |x| [x, y]))
}

/// Lagrange's cubic through 4 x 4 sites, if no wall passes between them. A point that lies on a row
/// or a column of sites needs only that one.
fn bicubic(grid: Grid, geometry: &Geometry, point: Point) -> Option<Stencil> {
    let steps = |axis: usize| match (point[axis] - 0.5).rem_euclid(1.0) {
        part if part < TIE => 0..=0,
        part if part > 1.0 - TIE => 1..=1,
        _ => -1..=2,
    };
    let weighted = |step: [i64; 2]| {
        let (site, offset) = site_near(grid, point, step)?;
        let inner = step.iter().all(|k| (0..=1).contains(k));
        if inner && geometry.rows[site[1]].flags_at(site[0]) != 0 {
            return None;
        }
        let factor = |axis: usize| {
            let others = steps(axis).filter(|other| *other != step[axis]);
            others.map(|other| 1.0 - offset[axis] / (step[axis] - other) as f64).product::<f64>()
        };
        Some((site, factor(0) * factor(1)))
    };
    steps(1).flat_map(|y| steps(0).map(move |x| [x, y])).map(weighted).collect::<Option<_>>().map(Stencil)
}

/// The weights that give the value at the point of a weighted least-squares polynomial with that
/// many `terms`, if the sites determine one well.
fn fit(sites: &[Neighbour], terms: usize) -> Option<Stencil> {
    let basis = |[x, y]: Point| [1.0, x, y, x * x, x * y, y * y];
    let closeness = |[x, y]: Point| (1.0 - x.hypot(y) / REACH).powi(3);
    // The normal equations, with the first unit vector as their last column.
    let mut system = [[0.0; 7]; 6];
    system[0][6] = 1.0;
    for (_, offset) in sites {
        let values = basis(*offset);
        for (row, column) in (0..terms).flat_map(|row| (0..terms).map(move |column| (row, column))) {
            system[row][column] += closeness(*offset) * values[row] * values[column];
        }
    }
    for pivot in 0..terms {
        let pivot_row = system[pivot];
        if pivot_row[pivot] < 1e-8 {
            return None;
        }
        for (_, row) in system.iter_mut().enumerate().take(terms).filter(|(row, _)| *row != pivot) {
            let factor = row[pivot] / pivot_row[pivot];
            row.iter_mut().zip(pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    let weight = |offset: Point| {
        closeness(offset) * (0..terms).map(|k| basis(offset)[k] * system[k][6] / system[k][k]).sum::<f64>()
    };
    let stencil = Stencil(sites.iter().map(|(site, offset)| (*site, weight(*offset))).collect());
    // A far extrapolation has large weights of both signs, which would amplify noise.
    (stencil.0.iter().map(|(_, weight)| weight.abs()).sum::<f64>() < 12.0).then_some(stencil)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Part, SideKind, Span};
    use crate::grid::centre;

    #[test]
    fn a_quadratic_is_exact_in_the_fluid_on_a_body_and_on_a_side() {
        let grid = Grid { nx: 30, ny: 30, periodic: [false; 2] };
        let sides = [(); 4].map(|()| vec![Span::new(SideKind::Wall, [0.0, 30.0])]);
        let shape = Shape::Circle { centre: [15.0, 15.0], radius: 6.0 };
        let parts = vec![Part { body: 0, entry: 0, shape, invert: false, angular_velocity: 0.0 }];
        let boundaries =
            Boundaries { grid, sides, bodies: vec!["body".into()], parts, interpolation: Default::default() };
        let quadratic = |[x, y]: Point| 1.0 + 0.3 * x - 0.02 * x * y + 0.01 * y * y;
        let value =
            |point: Point| Stencil::for_points(&boundaries, &[point])[0].apply(|site| [quadratic(centre(site))])[0];
        for point in [[4.3, 5.9], [9.0, 15.0], [19.3, 19.2], [0.0, 12.0], [29.9, 3.0]] {
            assert!((value(point) - quadratic(point)).abs() < 1e-9, "at {point:?}");
        }
        assert_eq!(value([15.0, 15.0]), 0.0);
    }
}
