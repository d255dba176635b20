//! Finds where a stream parts from something that is its own mirror image about the stream. All is in cells.
//!
//! The lattice has mirror lines along its axes and its diagonals. A stream at any other angle is uneven already.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::scales::Drivers;
use super::stream::Stream;
use super::through::Through;
use crate::geometry::shape::{Bounds, cross, distance, dot, minus, plus};
use crate::geometry::{Boundaries, Geometry, Resolver, SideKind, View};
use crate::grid::{Point, centre};

/// In its own widths: a body in a stream this wide hardly feels where in it it is.
const WIDE_STREAM: f64 = 10.0;
/// The cells of the copy of the bodies that is looked at, across the stream and along it at most.
const CELLS_ACROSS: f64 = 128.0;
const CELLS_ALONG: f64 = 1024.0;
/// The share by which two things may differ and still count as mirror images.
const UNEVEN: f64 = 0.02;
/// Two lines that are nearer than this are the same.
const SAME_LINE: f64 = 0.5;
/// Of a large array, only so many shapes are matched with their mirror images.
const MOST_MATCHED: usize = 64;

/// Where a stream parts from a body or a nozzle, on their common axis.
#[derive(Clone, Copy)]
pub struct Wake {
    pub start: Point,
    /// The stream's direction, of length 1.
    pub heading: Point,
    pub width: f64,
    /// That of the whole stream.
    pub breadth: f64,
    /// What is left of the breadth beside the body, or in the nozzle.
    pub gap: f64,
    /// Whether the sides leave the flow its symmetry, or nearly.
    pub is_symmetric: bool,
}

pub struct Search<'a> {
    pub drivers: &'a Drivers<'a>,
    pub boundaries: &'a Boundaries,
    pub through: &'a Through,
}

fn point(axis: usize, along: f64, across: f64) -> Point {
    if axis == 0 { [along, across] } else { [across, along] }
}

impl Search<'_> {
    /// A symmetric wake if there is one, or else that of a symmetric thing between uneven sides.
    pub fn wake(&self, stream: Stream) -> Option<Wake> {
        let is_symmetric = |wake: &Wake| wake.is_symmetric;
        let diagonal = self.on_diagonal(stream).filter(is_symmetric);
        let plain = diagonal.or_else(|| self.in_domain(stream)).or_else(|| self.behind_nozzle(stream));
        plain.filter(is_symmetric).or_else(|| self.in_channel(stream)).or_else(|| self.in_array(stream)).or(plain)
    }

    fn look_through(&self, view: View) -> Geometry {
        Resolver::new(&self.boundaries.seen_through(view)).rows_without_frames(|_| true)
    }

    /// Whether bodies cover all of the line along `axis` that lies at `across`.
    fn is_solid_along(&self, axis: usize, across: f64) -> bool {
        let length = self.boundaries.grid.size()[axis];
        let half_cell = length / CELLS_ALONG / 2.0;
        let line = Bounds { min: point(axis, 0.0, across - half_cell), max: point(axis, length, across + half_cell) };
        let view = View::of(line, CELLS_ALONG / length);
        let geometry = self.look_through(view);
        (0..view.grid.ny).all(|y| (0..view.grid.nx).all(|x| geometry.is_solid([x, y])))
    }

    /// For a wake in a stream that has the domain's whole breadth.
    fn is_symmetric_in_domain(&self, stream: Stream, wake: Wake) -> bool {
        let across = 1 - stream.axis;
        let is_centred = (wake.start[across] - wake.breadth / 2.0).abs() < SAME_LINE;
        is_centred || self.boundaries.grid.periodic[across] || wake.breadth > WIDE_STREAM * wake.width
    }

    fn in_domain(&self, stream: Stream) -> Option<Wake> {
        let breadth = self.boundaries.grid.size()[1 - stream.axis];
        let wake = self.behind_bodies(stream, self.boundaries.extent_of_bodies()?, breadth)?;
        Some(Wake { is_symmetric: self.is_symmetric_in_domain(stream, wake), ..wake })
    }

    /// In a channel between bodies that is drawn off the domain's middle. Its mouth gives its axis.
    fn in_channel(&self, stream: Stream) -> Option<Wake> {
        let (grid, side) = (self.boundaries.grid, self.through.driving_side?);
        let across = 1 - stream.axis;
        let openings = self.drivers.spans.iter().filter(|span| span.side == side).flat_map(|span| &span.openings);
        let mouth = Bounds::of(openings.flat_map(|opening| opening.ends).map(|end| side.point(grid, end)));
        let middle = mouth.middle()[across];
        let off_centre = middle - side.length(grid) / 2.0;
        let reach = side.length(grid) / 2.0 - off_centre.abs();
        let mut region = self.boundaries.extent_of_bodies()?;
        // The near side's mirror image must be a wall too.
        let beyond_mirror = middle - (reach + 0.5).copysign(off_centre);
        if off_centre.abs() < SAME_LINE || !self.is_solid_along(stream.axis, beyond_mirror) {
            return None;
        }
        region.min[across] = middle - reach;
        region.max[across] = middle + reach;
        self.behind_bodies(stream, region, 2.0 * reach)
    }

    /// In an array that repeats across the stream. A staggered one is a mirror image only with its copies.
    fn in_array(&self, stream: Stream) -> Option<Wake> {
        let (grid, across) = (self.boundaries.grid, 1 - stream.axis);
        if !grid.periodic[across] {
            return None;
        }
        let period = grid.size()[across];
        let domain = Bounds { min: [0.0; 2], max: grid.size() };
        let shapes: Vec<Bounds> = self.boundaries.parts.iter().map(|part| part.shape.bounds()).collect();
        let first = *shapes.iter().find(|shape| domain.contains(**shape))?;
        let are_images = |one: Bounds, other: Bounds| {
            let along = one.middle()[stream.axis] - other.middle()[stream.axis];
            let periods = (one.middle()[across] + other.middle()[across] - 2.0 * first.middle()[across]) / period;
            along.hypot((periods - periods.round()) * period) + distance(one.size(), other.size()) < SAME_LINE
        };
        let has_image = |one: &Bounds| shapes.iter().any(|other| are_images(*one, *other));
        if !shapes.iter().take(MOST_MATCHED).all(has_image) {
            return None;
        }
        self.behind_bodies(stream, first, period)
    }

    /// `None` unless what is solid in `region` is its own mirror image about that region's middle line.
    fn behind_bodies(&self, stream: Stream, region: Bounds, breadth: f64) -> Option<Wake> {
        let Stream { axis, sense, .. } = stream;
        let domain = self.boundaries.grid.size();
        let (length, width) = (region.size()[axis], region.size()[1 - axis]);
        if width < 1.0 {
            return None;
        }
        let scale = (CELLS_ACROSS.min(CELLS_ALONG * width / length.max(width)).ceil()) / width;
        let margin = point(axis, 2.0 / scale, 0.0);
        let min = [0, 1].map(|k| (region.min[k] - margin[k]).max(0.0));
        let max = [0, 1].map(|k| (region.max[k] + margin[k]).min(domain[k]));
        let view = View::of(Bounds { min, max }, scale);
        // Bodies far longer than they are wide have no wake to speak of.
        if view.grid.cells()[axis] as f64 > 4.0 * CELLS_ALONG {
            return None;
        }
        let geometry = self.look_through(view);
        let [stations, across] = [view.grid.cells()[axis], view.grid.cells()[1 - axis]];
        // Solid, or in front of a thin plate.
        let is_blocked = |station: usize, k: usize| {
            let site = if axis == 0 { [station, k] } else { [k, station] };
            geometry.is_solid(site) || (station + 1 < stations && !geometry.is_open(site, 1 + 2 * axis))
        };
        let count = |test: &dyn Fn(usize) -> bool| (0..across).filter(|k| test(*k)).count();
        let mut blocked: Vec<usize> = (0..stations).map(|station| count(&|k| is_blocked(station, k))).collect();
        let uneven = |station: usize| count(&|k| is_blocked(station, k) != is_blocked(station, across - 1 - k));
        if (0..stations).map(uneven).sum::<usize>() as f64 > UNEVEN * blocked.iter().sum::<usize>() as f64 {
            return None;
        }
        if sense < 0.0 {
            blocked.reverse();
        }
        let (throat, most) = blocked.iter().copied().enumerate().max_by_key(|(_, count)| *count)?;
        let least = blocked[throat..].iter().copied().min()?;
        let rear = throat + blocked[throat..].iter().position(|count| 4 * (count - least) <= most - least)?;
        let station = if sense < 0.0 { stations - rear } else { rear };
        let gap = breadth - most as f64 / scale;
        let width = ((most - least) as f64 / scale).min(gap);
        let start = view.to_domain(point(axis, station as f64, across as f64 / 2.0));
        (width >= 1.0).then_some(Wake { start, heading: stream.heading(), width, breadth, gap, is_symmetric: true })
    }

    /// Of a jet from a span in a wall.
    fn behind_nozzle(&self, stream: Stream) -> Option<Wake> {
        let (grid, side) = (self.boundaries.grid, self.through.driving_side.filter(|_| !self.through.is_suction())?);
        let open = self.drivers.spans.iter().filter(|span| span.side == side && span.kind != SideKind::Wall);
        let ends = Bounds::of(open.flat_map(|span| span.ends).map(|end| side.point(grid, end)));
        let (breadth, gap) = (side.length(grid), ends.size()[1 - stream.axis]);
        let width = gap.min(breadth - gap);
        let wake = Wake { start: ends.middle(), heading: stream.heading(), width, breadth, gap, is_symmetric: false };
        (width >= 1.0).then(|| Wake { is_symmetric: self.is_symmetric_in_domain(stream, wake), ..wake })
    }

    /// Behind bodies that are their own mirror image about a stream at 45°.
    fn on_diagonal(&self, stream: Stream) -> Option<Wake> {
        let is_square = |[x, y]: Point| (x.abs() - y.abs()).abs() < UNEVEN * x.abs();
        let heading = Some(stream.drive).filter(|drive| is_square(*drive))?.map(|part| FRAC_1_SQRT_2.copysign(part));
        let extent = self.boundaries.extent_of_bodies().filter(|extent| is_square(extent.size()))?;
        let side = extent.size()[0];
        let view = View::of(Bounds { min: extent.min, max: plus(extent.min, [side; 2]) }, CELLS_ACROSS / side);
        let geometry = self.look_through(view);

        let last = view.grid.nx.min(view.grid.ny) - 1;
        let mirrored = |[x, y]: [usize; 2]| if heading[0] == heading[1] { [y, x] } else { [last - y, last - x] };
        let sites = (0..=last).flat_map(|y| (0..=last).map(move |x| [x, y]));
        let solid: Vec<[usize; 2]> = sites.filter(|site| geometry.is_solid(*site)).collect();
        let uneven = solid.iter().filter(|site| !geometry.is_solid(mirrored(**site))).count();
        if solid.is_empty() || uneven as f64 > UNEVEN * solid.len() as f64 {
            return None;
        }

        // With x along the stream and y across it.
        let turned = Bounds::of(solid.iter().map(|site| {
            let offset = minus(view.to_domain(centre(*site)), extent.middle());
            [dot(offset, heading), cross(heading, offset)]
        }));
        let grid = self.boundaries.grid;
        let breadth = SQRT_2 * grid.size()[0].min(grid.size()[1]);
        let gap = breadth - turned.size()[1];
        let width = turned.size()[1].min(gap);
        let start = plus(extent.middle(), heading.map(|part| part * turned.max[0]));
        let upstream_corner = [0, 1].map(|axis| if heading[axis] > 0.0 { 0.0 } else { grid.size()[axis] });
        let is_centred = cross(heading, minus(start, upstream_corner)).abs() < SAME_LINE;
        let is_symmetric = is_centred || grid.periodic.contains(&true) || breadth > WIDE_STREAM * width;
        (width >= 1.0).then_some(Wake { start, heading, width, breadth, gap, is_symmetric })
    }
}
