//! Tests whether bodies are their own mirror image, on a copy of them with its own resolution, and measures their
//! wake. All is in cells.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::stream::Stream;
use super::wake::{SAME_LINE, Wake};
use crate::geometry::shape::{Bounds, cross, dot, minus, plus};
use crate::geometry::{Boundaries, Geometry, RowResolver, View};
use crate::grid::{Point, centre};

/// The cells of the copy across the stream, and along it at most. They keep the test cheap for any size of grid.
const CELLS_ACROSS: f64 = 128.0;
const CELLS_ALONG: f64 = 1024.0;
/// Bodies that need a longer copy are far longer than they are wide, and have no wake to speak of.
const LONGEST_COPY: f64 = 4.0 * CELLS_ALONG;
/// The cells of the copy before and behind the bodies, in which the stream is free again.
const MARGIN: f64 = 2.0;
/// The share by which two things may differ and still count as mirror images.
const UNEVEN: f64 = 0.02;
/// A wake starts where what blocks the stream has shrunk to one part in this many.
const REAR_PARTS: usize = 4;

fn look_through(boundaries: &Boundaries, view: View) -> Geometry {
    RowResolver::new(&boundaries.seen_through(view)).rows_without_frames(|_| true)
}

/// Whether bodies cover all of the line along the stream that lies at `across`.
pub fn is_solid_along(boundaries: &Boundaries, stream: Stream, across: f64) -> bool {
    let length = boundaries.grid.size()[stream.axis];
    let half_cell = length / CELLS_ALONG / 2.0;
    let line = Bounds { min: stream.point(0.0, across - half_cell), max: stream.point(length, across + half_cell) };
    let view = View::of(line, CELLS_ALONG / length);
    let geometry = look_through(boundaries, view);
    (0..view.grid.ny).all(|y| (0..view.grid.nx).all(|x| geometry.is_solid([x, y])))
}

/// In a stream of this `breadth`. `None` unless what is solid in `region` is its own mirror image about that
/// region's middle line.
pub fn wake_behind_bodies(boundaries: &Boundaries, stream: Stream, region: Bounds, breadth: f64) -> Option<Wake> {
    let length = region.size()[stream.axis];
    let width = region.size()[stream.across()];
    if width < 1.0 {
        return None;
    }
    let scale = CELLS_ACROSS.min(CELLS_ALONG * width / length.max(width)).ceil() / width;
    let margin = stream.point(MARGIN / scale, 0.0);
    let min = [0, 1].map(|axis| (region.min[axis] - margin[axis]).max(0.0));
    let max = [0, 1].map(|axis| (region.max[axis] + margin[axis]).min(boundaries.grid.size()[axis]));
    let view = View::of(Bounds { min, max }, scale);
    let stations = view.grid.cells()[stream.axis];
    if stations as f64 > LONGEST_COPY {
        return None;
    }

    let mut blocked = symmetric_blockage(boundaries, view, stream)?;
    if stream.sense < 0.0 {
        blocked.reverse();
    }
    let (throat, most) = blocked.iter().copied().enumerate().max_by_key(|(_, count)| *count)?;
    let least = blocked[throat..].iter().copied().min()?;
    let rear = throat + blocked[throat..].iter().position(|count| REAR_PARTS * (count - least) <= most - least)?;
    let station = if stream.sense < 0.0 { stations - rear } else { rear };

    let gap = breadth - most as f64 / scale;
    let middle_line = view.grid.size()[stream.across()] / 2.0;
    let wake = Wake {
        start: view.to_domain(stream.point(station as f64, middle_line)),
        heading: stream.heading(),
        width: ((most - least) as f64 / scale).min(gap),
        breadth,
        gap,
        is_symmetric: true,
    };
    wake.if_resolved()
}

/// How many cells of the view are blocked at each station along the stream's axis. `None` unless they are their
/// own mirror image.
fn symmetric_blockage(boundaries: &Boundaries, view: View, stream: Stream) -> Option<Vec<usize>> {
    let geometry = look_through(boundaries, view);
    let stations = view.grid.cells()[stream.axis];
    let lanes = view.grid.cells()[stream.across()];
    // The lattice's direction that points up the axis.
    let forward = 1 + 2 * stream.axis;
    let is_blocked = |station: usize, lane: usize| {
        let site = stream.point(station, lane);
        // A thin plate has no solid site, but cuts the links of those in front of it.
        geometry.is_solid(site) || (station + 1 < stations && !geometry.is_open(site, forward))
    };
    let mut blocked = vec![0; stations];
    let mut uneven = 0;
    for (station, count) in blocked.iter_mut().enumerate() {
        for lane in 0..lanes {
            *count += usize::from(is_blocked(station, lane));
            uneven += usize::from(is_blocked(station, lane) != is_blocked(station, lanes - 1 - lane));
        }
    }
    if is_even_enough(uneven, blocked.iter().sum()) { Some(blocked) } else { None }
}

fn is_even_enough(uneven_cells: usize, all_cells: usize) -> bool {
    uneven_cells as f64 <= UNEVEN * all_cells as f64
}

/// Behind bodies that are their own mirror image about a stream at 45°.
pub fn wake_on_diagonal(boundaries: &Boundaries, stream: Stream) -> Option<Wake> {
    let is_square = |[x, y]: Point| (x.abs() - y.abs()).abs() < UNEVEN * x.abs();
    if !is_square(stream.drive) {
        return None;
    }
    let heading = stream.drive.map(|part| FRAC_1_SQRT_2.copysign(part));
    let extent = boundaries.extent_of_bodies().filter(|extent| is_square(extent.size()))?;
    let solid = symmetric_solid_points(boundaries, extent, heading)?;

    // With x along the stream and y across it.
    let turned = Bounds::of(solid.into_iter().map(|point| {
        let offset = minus(point, extent.middle());
        [dot(offset, heading), cross(heading, offset)]
    }));
    let grid = boundaries.grid;
    let breadth = SQRT_2 * grid.size()[0].min(grid.size()[1]);
    let gap = breadth - turned.size()[1];
    let start = plus(extent.middle(), heading.map(|part| part * turned.max[0]));
    let wake = Wake { start, heading, width: turned.size()[1].min(gap), breadth, gap, is_symmetric: true };

    let upstream_corner = [0, 1].map(|axis| if heading[axis] > 0.0 { 0.0 } else { grid.size()[axis] });
    let is_centred = cross(heading, minus(start, upstream_corner)).abs() < SAME_LINE;
    let is_symmetric = is_centred || grid.periodic.contains(&true) || wake.is_far_from_sides();
    Wake { is_symmetric, ..wake }.if_resolved()
}

/// Points all over what is solid in the square `extent`. `None` unless there are some, and they are their own mirror
/// image about the diagonal with this `heading`.
fn symmetric_solid_points(boundaries: &Boundaries, extent: Bounds, heading: Point) -> Option<Vec<Point>> {
    let side = extent.size()[0];
    let view = View::of(Bounds { min: extent.min, max: plus(extent.min, [side; 2]) }, CELLS_ACROSS / side);
    let geometry = look_through(boundaries, view);
    let last = view.grid.nx.min(view.grid.ny) - 1;
    let mirrored = |[x, y]: [usize; 2]| if heading[0] == heading[1] { [y, x] } else { [last - y, last - x] };
    let sites = (0..=last).flat_map(|y| (0..=last).map(move |x| [x, y]));
    let solid: Vec<[usize; 2]> = sites.filter(|site| geometry.is_solid(*site)).collect();
    let uneven = solid.iter().filter(|site| !geometry.is_solid(mirrored(**site))).count();
    if solid.is_empty() || !is_even_enough(uneven, solid.len()) {
        return None;
    }
    Some(solid.into_iter().map(|site| view.to_domain(centre(site))).collect())
}
