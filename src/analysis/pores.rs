//! Which pores of a picture can carry a flow, and how much of its resistance lies in the narrowest.

use ndarray::Array2;

use crate::fields::Fields;
use crate::geometry::shape::distance;
use crate::grid::Grid;
use crate::lattice::C;

const STRAIGHT: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const DIAGONAL: [[i32; 2]; 4] = [[1, 1], [1, -1], [-1, 1], [-1, -1]];

/// What lies beyond the edges of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiling {
    /// Nothing: the flow enters through one face and leaves through the other.
    Single,
    /// Copies of the picture, on all sides.
    Periodic,
}

// SEAM: write `flowing_pores(solid, axis, Tiling::Single or Tiling::Periodic)`.
#[allow(dead_code)]
pub fn flowing(solid: &Array2<bool>, axis: usize, periodic: bool) -> Array2<bool> {
    flowing_pores(solid, axis, if periodic { Tiling::Periodic } else { Tiling::Single })
}

/// The pore pixels, indexed `[y, x]`, that lie in a cluster which joins the two faces normal to
/// `axis`, or which winds around that axis if the picture is `periodic`. Pixels that meet at a
/// corner are joined, as they are on the lattice.
pub fn flowing_pores(solid: &Array2<bool>, axis: usize, tiling: Tiling) -> Array2<bool> {
    let periodic = tiling == Tiling::Periodic;
    let grid = Grid { nx: solid.ncols(), ny: solid.nrows(), periodic: [periodic; 2] };
    // Where along the axis each pixel was first reached, without wrapping.
    let mut reached: Array2<Option<i32>> = Array2::from_elem(solid.dim(), None);
    let mut flowing = Array2::from_elem(solid.dim(), false);
    for ((y, x), _) in solid.indexed_iter().filter(|(_, solid)| !**solid) {
        if reached[[y, x]].is_some() {
            continue;
        }
        reached[[y, x]] = Some([x, y][axis] as i32);
        let (mut cluster, mut visited, mut winds) = (vec![[x, y]], 0, false);
        while let Some(&site) = cluster.get(visited) {
            visited += 1;
            for (c, [x, y]) in
                C.iter().filter_map(|c| Some((c, grid.neighbour(site, *c)?))).filter(|(_, [x, y])| !solid[[*y, *x]])
            {
                let place = reached[[site[1], site[0]]].map(|place| place + c[axis]);
                if reached[[y, x]].is_none() {
                    reached[[y, x]] = place;
                    cluster.push([x, y]);
                }
                winds |= reached[[y, x]] != place;
            }
        }
        let touches = |face: usize| cluster.iter().any(|site| site[axis] == face);
        if if periodic { winds } else { touches(0) && touches(grid.cells()[axis] - 1) } {
            cluster.into_iter().for_each(|[x, y]| flowing[[y, x]] = true);
        }
    }
    flowing
}

/// Passages that are at most two pixels wide.
pub struct Throats {
    /// Their share of the power that the flow loses to friction, which is their share of its resistance.
    pub share: f64,
    /// The pixel of theirs, as x and y, that loses most.
    pub worst: [usize; 2],
}

/// `None` if nothing flows through any throat.
pub fn throats(flow: &Fields, grid: Grid) -> Option<Throats> {
    let mut total = 0.0;
    let mut in_throats = 0.0;
    let mut greatest = 0.0;
    let mut worst = None;
    for ((y, x), _) in flow.solid.indexed_iter().filter(|(_, solid)| !**solid) {
        let loss = friction(flow, grid, [x, y]);
        total += loss;
        if is_throat(&flow.solid, grid, [x, y]) {
            in_throats += loss;
            if loss > greatest {
                greatest = loss;
                worst = Some([x, y]);
            }
        }
    }
    worst.map(|worst| Throats { share: in_throats / total, worst })
}

/// The square of the velocity's gradient, over the halves of the links that belong to `site`.
fn friction(flow: &Fields, grid: Grid, site: [usize; 2]) -> f64 {
    let velocity = |[x, y]: [usize; 2]| [flow.ux[[y, x]], flow.uy[[y, x]]];
    let on_link = |[x, y]: [usize; 2]| {
        let change = distance(velocity(site), velocity([x, y]));
        // A wall lies halfway along its link.
        let slope = if flow.solid[[y, x]] { 2.0 * change } else { change };
        slope * slope / 2.0
    };
    STRAIGHT.into_iter().filter_map(|offset| grid.neighbour(site, offset)).map(on_link).sum()
}

fn is_throat(solid: &Array2<bool>, grid: Grid, site: [usize; 2]) -> bool {
    let is_solid = |offset: [i32; 2]| grid.neighbour(site, offset).is_some_and(|[x, y]| solid[[y, x]]);
    let is_narrow = |[x, y]: [i32; 2]| is_solid([x, y]) && (is_solid([-x, -y]) || is_solid([-2 * x, -2 * y]));
    let leaks_at_corner = |[x, y]: [i32; 2]| is_solid([x, 0]) && is_solid([0, y]) && !is_solid([x, y]);
    // A gap between two corners has no length, so its loss lies in the pixels beside it.
    let is_between_corners = |[x, y]: [i32; 2]| {
        let is_pinched = |slope: i32| is_solid([x + 1, y + slope]) && is_solid([x - 1, y - slope]);
        !is_solid([x, y]) && (is_pinched(1) || is_pinched(-1))
    };
    is_between_corners([0, 0])
        || STRAIGHT.into_iter().any(|way| is_narrow(way) || is_between_corners(way))
        || DIAGONAL.into_iter().any(leaks_at_corner)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(rows: &[&str], axis: usize, periodic: bool) -> usize {
        let solid = Array2::from_shape_fn((rows.len(), rows[0].len()), |(y, x)| rows[y].as_bytes()[x] == b'#');
        flowing(&solid, axis, periodic).iter().filter(|flows| **flows).count()
    }

    #[test]
    fn a_path_between_the_faces_need_not_wind_around() {
        let sloping = ["######", "..####", "##..##", "####..", "######", "#.####", "######"];
        assert_eq!([count(&sloping, 0, false), count(&sloping, 1, false), count(&sloping, 0, true)], [6, 0, 0]);
        assert_eq!(count(&["####", "....", "####"], 0, true), 4);
    }
}
