//! The sound that bodies make when they appear, vanish or jump in mid-flow.

use crate::geometry::shape::{Bounds, distance};
use crate::grid::Point;
use crate::simulation::Simulation;
use crate::text::short;
use crate::warning::{Code, Warning};

/// In reference times: about how long it shows in the forces, between walls.
const DURATION: f64 = 10.0;

/// It has the time of the last such change.
#[derive(Clone, Copy, Default)]
pub struct Ringing(Option<f64>);

/// The corners of the rectangle around each shape, where it was last read. They are in the case's units.
pub struct BodyPlaces(Vec<Point>);

impl Ringing {
    pub fn since(time: f64) -> Ringing {
        Ringing(Some(time))
    }

    pub fn warning(self, flow: &Simulation) -> Option<Warning> {
        let start = self.0?;
        let end = start + DURATION * flow.plan().scales.time();
        let finding =
            format!("the bodies changed at t = {}, and the sound of that rings in forces and pressures", short(start));
        let fix = format!("read them from about t = {} on, or restart", short(end));
        (flow.time() < end).then(|| Warning::new(Code::NotSettled, finding, fix))
    }
}

impl BodyPlaces {
    pub fn of(flow: &Simulation) -> BodyPlaces {
        let plan = flow.plan();
        let walls = plan.walls(&flow.latest_measurement().reading.motions).whole;
        let corners = walls.all_parts().map(|part| part.shape.bounds()).flat_map(|Bounds { min, max }| [min, max]);
        BodyPlaces(corners.map(|corner| plan.units.to_case(corner)).collect())
    }

    /// By more than half a cell.
    pub fn differ_from_those_of(&self, flow: &Simulation) -> bool {
        let dx = flow.plan().finest().units.dx;
        self.0.iter().zip(BodyPlaces::of(flow).0).any(|(before, after)| distance(*before, after) > dx / 2.0)
    }
}
