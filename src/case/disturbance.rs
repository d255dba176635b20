//! `initial.disturbance`: where a swirl is needed to let a symmetric flow leave its symmetry.
//!
//! The kernels keep a symmetry exactly, so not even rounding would start an instability.

use super::node::Node;
use super::scales::{Drivers, Scales};
use super::stream::Stream;
use super::through::Through;
use super::wake::{Search, Wake};
use crate::error::Result;
use crate::geometry::Boundaries;
use crate::geometry::shape::{Shape, cross};
use crate::grid::Point;
use crate::problem::Swirl;
use crate::text::short;

/// Of the reference velocity.
const USUAL_SHARE: f64 = 0.01;
/// A circle's wake is stable up to a Reynolds number of 46, and those of the bluffest bodies up to about 30.
const STABLE_CIRCLE: f64 = 42.0;
const STABLE_OTHERS: f64 = 30.0;

pub struct Disturbance<'a> {
    pub drivers: &'a Drivers<'a>,
    pub boundaries: &'a Boundaries,
    pub through: &'a Through,
    pub scales: Scales,
}

/// The point that is `along` a line from `start` with that `heading`, and `aside` to its left.
fn offset(start: Point, heading: Point, along: f64, aside: f64) -> Point {
    let left = [-heading[1], heading[0]];
    [0, 1].map(|k| start[k] + along * heading[k] + aside * left[k])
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
        let Disturbance { drivers, boundaries, through, scales } = *self;
        let stream = Stream::find(drivers, through, 10.0 * scales.time());
        let wake = stream.and_then(|stream| Search { drivers, boundaries, through }.wake(stream));
        let share = match (given, wake) {
            (Some(share), _) => share,
            (None, Some(wake)) if self.may_be_unstable(wake) && !self.starts_disturbed(wake) => {
                notes.push(format!(
                    "initial.disturbance = {USUAL_SHARE}: the flow is symmetric, and may be unstable at Re = {} on its wake",
                    short(self.reynolds(wake))
                ));
                USUAL_SHARE
            }
            (None, _) => return Ok(None),
        };
        let peak = share * lattice_velocity;
        Ok(Some(match wake {
            Some(wake) => self.swirl_behind(wake.start, wake.heading, wake.width, peak),
            None => self.swirl_in_middle(stream, peak),
        }))
    }

    fn reynolds(&self, wake: Wake) -> f64 {
        let dx = self.drivers.units.dx;
        let in_gap = if wake.gap < wake.breadth / 2.0 { self.through.peak_rate.abs() / (wake.gap * dx) } else { 0.0 };
        self.scales.peak_speed.max(in_gap) * wake.width * dx / self.scales.viscosity
    }

    fn may_be_unstable(&self, wake: Wake) -> bool {
        let is_one_circle = matches!(&self.boundaries.parts[..], [part] if matches!(part.shape, Shape::Circle { .. }));
        let is_turning = self.drivers.parts.iter().any(|part| part.angular_velocity != 0.0);
        let stable = if is_one_circle { STABLE_CIRCLE } else { STABLE_OTHERS };
        wake.is_symmetric && !is_turning && self.reynolds(wake) > stable
    }

    /// Whether the initial flow already crosses the wake's axis, as that of a run which sheds does.
    fn starts_disturbed(&self, wake: Wake) -> bool {
        let crossing = |step: i32| {
            let at = offset(wake.start, wake.heading, (1.0 + f64::from(step) / 2.0) * wake.width, 0.0);
            let [ux, uy, ..] = self.drivers.start.at(self.drivers.units.to_case(at));
            cross(wake.heading, [ux, uy]).abs()
        };
        (0..8).map(crossing).any(|speed| speed > USUAL_SHARE * self.scales.velocity)
    }

    fn swirl_in_middle(&self, stream: Option<Stream>, peak: f64) -> Swirl {
        let size = self.boundaries.grid.size();
        let width = (self.scales.length / self.drivers.units.dx).min(size[0].min(size[1]) / 6.0);
        self.swirl_behind(size.map(|cells| cells / 2.0), stream.map_or([1.0, 0.0], Stream::heading), width, peak)
    }

    /// A `width` behind `start`, and a little off the axis.
    fn swirl_behind(&self, start: Point, heading: Point, width: f64, peak: f64) -> Swirl {
        let grid = self.boundaries.grid;
        let radius = (width / 2.0).max(1.5);
        let centre = offset(start, heading, width, radius / 2.0);
        let inside = |k: usize| {
            let margin = (2.0 * radius).min(grid.size()[k] / 2.0);
            if grid.periodic[k] { centre[k] } else { centre[k].clamp(margin, grid.size()[k] - margin) }
        };
        Swirl { centre: [inside(0), inside(1)], radius, peak }
    }
}
