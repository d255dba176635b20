//! Finds the clusters of pores that lead through a picture.

use ndarray::Array2;

use crate::grid::Grid;
use crate::lattice::C;

/// What lies beyond the edges of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiling {
    /// Nothing: a flow enters through one face and leaves through the other.
    Single,
    /// Copies of the picture, on all sides.
    Periodic,
}

/// The pore pixels, indexed `[y, x]`, that lie in a cluster which joins the two faces normal to
/// `axis`, or which winds around that axis if the picture is periodic. Pixels that meet at a
/// corner are joined, as they are on the lattice.
pub fn flowing_pores(solid: &Array2<bool>, axis: usize, tiling: Tiling) -> Array2<bool> {
    let grid = Grid { nx: solid.ncols(), ny: solid.nrows(), periodic: [tiling == Tiling::Periodic; 2] };
    let mut search = ClusterSearch { solid, grid, axis, unwrapped: Array2::from_elem(solid.dim(), None) };
    let mut flowing = Array2::from_elem(solid.dim(), false);
    for ((y, x), is_solid) in solid.indexed_iter() {
        if *is_solid || search.unwrapped[[y, x]].is_some() {
            continue;
        }
        let cluster = search.cluster_of([x, y]);
        let leads_through = match tiling {
            Tiling::Single => cluster.touches(axis, 0) && cluster.touches(axis, grid.cells()[axis] - 1),
            Tiling::Periodic => cluster.winds_around,
        };
        if leads_through {
            for [x, y] in cluster.pixels {
                flowing[[y, x]] = true;
            }
        }
    }
    flowing
}

struct PoreCluster {
    /// Each as x and y.
    pixels: Vec<[usize; 2]>,
    /// Whether a way within it leads to a copy of itself that lies further along the axis.
    winds_around: bool,
}

impl PoreCluster {
    fn touches(&self, axis: usize, coordinate: usize) -> bool {
        self.pixels.iter().any(|pixel| pixel[axis] == coordinate)
    }
}

struct ClusterSearch<'a> {
    solid: &'a Array2<bool>,
    grid: Grid,
    axis: usize,
    /// For each pixel that has been reached, its coordinate along the axis if the way to it had not been wrapped.
    unwrapped: Array2<Option<i32>>,
}

impl ClusterSearch<'_> {
    /// Searches outwards from a pore pixel that has not been reached yet.
    fn cluster_of(&mut self, seed: [usize; 2]) -> PoreCluster {
        self.unwrapped[[seed[1], seed[0]]] = Some(seed[self.axis] as i32);
        let mut cluster = PoreCluster { pixels: vec![seed], winds_around: false };
        let mut visited = 0;
        while let Some(&pixel) = cluster.pixels.get(visited) {
            visited += 1;
            let here = self.unwrapped[[pixel[1], pixel[0]]];
            for step in C {
                let Some([x, y]) = self.grid.neighbour(pixel, step) else { continue };
                if self.solid[[y, x]] {
                    continue;
                }
                let by_this_way = here.map(|coordinate| coordinate + step[self.axis]);
                let known = &mut self.unwrapped[[y, x]];
                if known.is_none() {
                    *known = by_this_way;
                    cluster.pixels.push([x, y]);
                } else if *known != by_this_way {
                    cluster.winds_around = true;
                }
            }
        }
        cluster
    }
}
