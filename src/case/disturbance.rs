//! `initial.disturbance`: where a swirl is needed to let a symmetric flow leave its symmetry.
//!
//! The kernels keep a symmetry exactly, so not even rounding would start an instability.

use super::node::Node;
use super::scales::{Drivers, Scales, domain_points};
use super::through::Through;
use crate::error::Result;
use crate::geometry::shape::{Bounds, Shape};
use crate::geometry::{Boundaries, Resolver, SideKind, View};
use crate::grid::Point;
use crate::problem::Swirl;
use crate::text::short;

/// Of the reference velocity.
const USUAL_SHARE: f64 = 0.01;
/// A circle's wake is stable up to a Reynolds number of 46, and those of the bluffest bodies up to about 30.
const STABLE_CIRCLE: f64 = 42.0;
const STABLE_OTHERS: f64 = 30.0;
/// In its own widths: a body in a stream this wide hardly feels where in it it is.
const WIDE_STREAM: f64 = 10.0;
/// The cells of the copy of the bodies that is looked at, across the stream and along it at most.
const CELLS_ACROSS: f64 = 128.0;
const CELLS_ALONG: f64 = 1024.0;

#[derive(Clone, Copy)]
struct Stream {
    axis: usize,
    /// 1 or -1.
    sense: f64,
}

/// Where a stream parts from a body or a nozzle, on their common axis. In cells.
#[derive(Clone, Copy)]
struct Wake {
    start: Point,
    width: f64,
    /// What is left of the domain's width beside the body, or in the nozzle.
    gap: f64,
}

pub struct Disturbance<'a> {
    pub drivers: &'a Drivers<'a>,
    pub boundaries: &'a Boundaries,
    pub through: &'a Through,
    pub scales: Scales,
}

fn point(axis: usize, along: f64, across: f64) -> Point {
    if axis == 0 { [along, across] } else { [across, along] }
}

impl Disturbance<'_> {
    /// The swirl for a reference velocity of `lattice_velocity`.
    pub fn read(&self, node: &Node, lattice_velocity: f64, notes: &mut Vec<String>) -> Result<Option<Swirl>> {
        let given = node.or_auto(Node::number)?;
        if given.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return Err(node
                .error("this share of the reference velocity must be from 0 to 1")
                .help("0.01 is usual, and 0 is none"));
        }
        if given == Some(0.0) {
            return Ok(None);
        }
        let stream = self.stream();
        let wake = stream.and_then(|stream| self.behind_bodies(stream).or_else(|| self.behind_nozzle(stream)));
        let swirl = |share: f64| self.swirl(stream, wake, share * lattice_velocity);
        let share = match (given, stream.zip(wake)) {
            (Some(share), _) => share,
            (None, Some((stream, wake)))
                if self.may_be_unstable(stream, wake) && !self.starts_disturbed(stream, swirl(0.0)) =>
            {
                notes.push(format!(
                    "initial.disturbance = {USUAL_SHARE}: the flow is symmetric, and may be unstable at Re = {} on its wake",
                    short(self.reynolds(stream, wake))
                ));
                USUAL_SHARE
            }
            (None, _) => return Ok(None),
        };
        Ok(Some(swirl(share)))
    }

    fn stream(&self) -> Option<Stream> {
        if let Some(side) = self.through.driving_side {
            let is_forward = side.is_high() == self.through.is_suction();
            return Some(Stream { axis: side.axis(), sense: if is_forward { 1.0 } else { -1.0 } });
        }
        let Drivers { grid, units, acceleration, start, .. } = *self.drivers;
        let points = domain_points(grid, units, 8);
        let later = 10.0 * self.scales.time();
        let force = [0, 1].map(|axis| points.iter().map(|at| acceleration[axis].eval(*at, later)).sum::<f64>());
        let flow = [0, 1].map(|axis| points.iter().map(|at| start.at(*at)[axis]).sum::<f64>());
        let drive = [force, flow].into_iter().find(|drive| *drive != [0.0; 2])?;
        let axis = usize::from(drive[1].abs() > drive[0].abs());
        Some(Stream { axis, sense: drive[axis].signum() })
    }

    /// `None` unless the bodies are their own mirror image about a line along the stream.
    fn behind_bodies(&self, Stream { axis, sense }: Stream) -> Option<Wake> {
        let (extent, domain) = (self.boundaries.extent_of_bodies()?, self.boundaries.grid.size());
        let (length, width) = (extent.size()[axis], extent.size()[1 - axis]);
        if width < 1.0 {
            return None;
        }
        let scale = (CELLS_ACROSS.min(CELLS_ALONG * width / length.max(width)).ceil()) / width;
        let margin = point(axis, 2.0 / scale, 0.0);
        let min = [0, 1].map(|k| (extent.min[k] - margin[k]).max(0.0));
        let max = [0, 1].map(|k| (extent.max[k] + margin[k]).min(domain[k]));
        let view = View::of(Bounds { min, max }, scale);
        // Bodies far longer than they are wide have no wake to speak of.
        if view.grid.cells()[axis] as f64 > 4.0 * CELLS_ALONG {
            return None;
        }
        let geometry = Resolver::new(&self.boundaries.seen_through(view)).rows_without_frames(|_| true);
        let [stations, across] = [view.grid.cells()[axis], view.grid.cells()[1 - axis]];
        // Solid, or in front of a thin plate.
        let is_blocked = |station: usize, k: usize| {
            let site = if axis == 0 { [station, k] } else { [k, station] };
            geometry.is_solid(site) || (station + 1 < stations && !geometry.is_open(site, 1 + 2 * axis))
        };
        let count = |test: &dyn Fn(usize) -> bool| (0..across).filter(|k| test(*k)).count();
        let mut blocked: Vec<usize> = (0..stations).map(|station| count(&|k| is_blocked(station, k))).collect();
        let uneven = |station: usize| count(&|k| is_blocked(station, k) != is_blocked(station, across - 1 - k));
        if (0..stations).map(uneven).sum::<usize>() * 50 > blocked.iter().sum() {
            return None;
        }
        if sense < 0.0 {
            blocked.reverse();
        }
        let (throat, most) = blocked.iter().copied().enumerate().max_by_key(|(_, count)| *count)?;
        let least = blocked[throat..].iter().copied().min()?;
        let rear = throat + blocked[throat..].iter().position(|count| 4 * (count - least) <= most - least)?;
        let station = if sense < 0.0 { stations - rear } else { rear };
        let gap = domain[1 - axis] - most as f64 / scale;
        let start = view.to_domain(point(axis, station as f64, across as f64 / 2.0));
        Some(Wake { start, width: ((most - least) as f64 / scale).min(gap), gap }).filter(|wake| wake.width >= 1.0)
    }

    /// Of a jet from a span in a wall.
    fn behind_nozzle(&self, stream: Stream) -> Option<Wake> {
        let (grid, side) = (self.boundaries.grid, self.through.driving_side.filter(|_| !self.through.is_suction())?);
        let open = self.drivers.spans.iter().filter(|span| span.side == side && span.kind != SideKind::Wall);
        let ends = Bounds::of(open.flat_map(|span| span.ends).map(|end| side.point(grid, end)));
        let gap = ends.size()[1 - stream.axis];
        let start = [0, 1].map(|k| (ends.min[k] + ends.max[k]) / 2.0);
        Some(Wake { start, width: gap.min(side.length(grid) - gap), gap }).filter(|wake| wake.width >= 1.0)
    }

    fn reynolds(&self, stream: Stream, wake: Wake) -> f64 {
        let (dx, breadth) = (self.drivers.units.dx, self.boundaries.grid.size()[1 - stream.axis]);
        let in_gap = if wake.gap < breadth / 2.0 { self.through.peak_rate.abs() / (wake.gap * dx) } else { 0.0 };
        self.scales.peak_speed.max(in_gap) * wake.width * dx / self.scales.viscosity
    }

    fn may_be_unstable(&self, stream: Stream, wake: Wake) -> bool {
        let (grid, across) = (self.boundaries.grid, 1 - stream.axis);
        let breadth = grid.size()[across];
        let is_centred = (wake.start[across] - breadth / 2.0).abs() < 0.5;
        let is_one_circle = matches!(&self.boundaries.parts[..], [part] if matches!(part.shape, Shape::Circle { .. }));
        let is_turning = self.drivers.parts.iter().any(|part| part.angular_velocity != 0.0);
        (is_centred || grid.periodic[across] || breadth > WIDE_STREAM * wake.width)
            && !is_turning
            && self.reynolds(stream, wake) > if is_one_circle { STABLE_CIRCLE } else { STABLE_OTHERS }
    }

    /// Whether the initial flow already crosses the axis near the swirl, as that of a run which sheds does.
    fn starts_disturbed(&self, stream: Stream, swirl: Swirl) -> bool {
        let across = 1 - stream.axis;
        let crossing = |step: i32| {
            let shift = point(stream.axis, f64::from(step) * swirl.radius, -swirl.radius / 2.0);
            let at = self.drivers.units.to_case([0, 1].map(|k| swirl.centre[k] + shift[k]));
            self.drivers.start.at(at)[across].abs()
        };
        (0..8).map(crossing).any(|speed| speed > USUAL_SHARE * self.scales.velocity)
    }

    /// A width behind the wake's start and a little off its axis. Without a wake, that is the middle of the domain.
    fn swirl(&self, stream: Option<Stream>, wake: Option<Wake>, peak: f64) -> Swirl {
        let grid = self.boundaries.grid;
        let (size, Stream { axis, sense }) = (grid.size(), stream.unwrap_or(Stream { axis: 0, sense: 1.0 }));
        let (start, width) = match wake {
            Some(wake) => (wake.start, wake.width),
            None => (
                size.map(|cells| cells / 2.0),
                (self.scales.length / self.drivers.units.dx).min(size[0].min(size[1]) / 6.0),
            ),
        };
        let radius = (width / 2.0).max(1.5);
        let shift = point(axis, sense * width, radius / 2.0);
        let inside = |k: usize| {
            let margin = (2.0 * radius).min(size[k] / 2.0);
            if grid.periodic[k] { start[k] + shift[k] } else { (start[k] + shift[k]).clamp(margin, size[k] - margin) }
        };
        Swirl { centre: [inside(0), inside(1)], radius, peak }
    }
}
