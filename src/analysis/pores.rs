//! Which pores of a picture can carry a flow.

use ndarray::Array2;

use crate::grid::Grid;
use crate::lattice::C;

/// The pore pixels, indexed `[y, x]`, that lie in a cluster which joins the two faces normal to
/// `axis`, or which winds around that axis if the picture is `periodic`. Pixels that meet at a
/// corner are joined, as they are on the lattice.
pub fn flowing(solid: &Array2<bool>, axis: usize, periodic: bool) -> Array2<bool> {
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
