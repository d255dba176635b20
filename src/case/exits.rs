//! How firmly the open sides hold their pressure.
//!
//! An outlet that lets sound leave has the inertia of a length of channel, and no passive rule can
//! avoid that. It does no harm where the inlets fix the flow through it, so the outlet is then soft, and
//! is told that flow. Where pressure decides the flow, or shares it out, the outlet must be firmer.

use super::history::peak_over_time;
use super::scales::{Drivers, PEAK_VELOCITY, Scales, USUAL_VELOCITY};
use super::sides::{CaseSpan, holds_both_ends};
use super::through::Through;
use crate::expr::Expr;
use crate::geometry::{Opening, Pull, SideKind, Sides, Source, Span};
use crate::grid::{Grid, Side};
use crate::lattice::SOUND_SPEED;
use crate::units::Units;

/// The cell Reynolds number past which anti-bounce-back may blow up, and a firm outlet takes its place.
const PRESSURE_CELL_REYNOLDS: f64 = 12.0;
/// The one past which the layer in front of an inlet that draws fluid out is thinner than the lattice can hold.
const DRAIN_CELL_REYNOLDS: f64 = 2.0;
/// Fluid that comes in at a held pressure feeds sound, at a rate of a few times speed over length.
const SOUND_GAIN: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// Sound leaves.
    Soft,
    /// Sound dies within a few crossings, and the flow is soon shared among the exits.
    Medium,
    /// The pressure is held at every moment, and sound comes back.
    Firm,
}

impl Hold {
    /// The outlet's inertia, as a length of channel, in lengths of the domain.
    fn inertia(self) -> f64 {
        match self {
            // The one at which the jolt of a start dies soonest.
            Hold::Soft => 2.0,
            Hold::Medium => 0.25,
            Hold::Firm => 0.001,
        }
    }

    /// The rule infers the pressure at the side from the flow beyond it, which it takes to go straight on.
    /// Where that is not so, it holds the last site's instead, unless it is too firm for that.
    fn pull(self, grid: Grid, span: &CaseSpan) -> Pull {
        Pull {
            strength: SOUND_SPEED * SOUND_SPEED / (self.inertia() * grid.size()[span.side.axis()]),
            reach: if span.is_straight() || self == Hold::Firm { 0.5 } else { 0.0 },
        }
    }
}

pub struct Exits<'a> {
    pub drivers: &'a Drivers<'a>,
    pub through: &'a Through,
    pub scales: Scales,
    /// With the time step.
    pub units: Units,
}

/// Whether two openings are parts of one: end to end on a side, or round a corner.
fn are_joined(grid: Grid, a: &Opening, b: &Opening) -> bool {
    let reaches = |opening: &Opening, corner: Side| match corner.is_high() {
        true => opening.sites.end as f64 == opening.side.length(grid),
        false => opening.sites.start == 0,
    };
    if a.side == b.side {
        return a.span != b.span && a.sites.end == b.sites.start;
    }
    a.side.axis() != b.side.axis() && reaches(a, b.side) && reaches(b, a.side)
}

impl Exits<'_> {
    fn held(&self) -> impl Iterator<Item = &CaseSpan> {
        self.drivers.spans.iter().filter(|span| span.holds_pressure())
    }

    fn is_one_exit(&self) -> bool {
        let openings: Vec<&Opening> = self.held().flat_map(|span| &span.openings).collect();
        let pairs =
            openings.iter().enumerate().flat_map(|(index, a)| openings[index + 1..].iter().map(move |b| (a, b)));
        // Each span of a single exit has one opening, which also bounds this search.
        self.held().all(|span| span.openings.len() == 1)
            && pairs.filter(|(a, b)| are_joined(self.drivers.grid, a, b)).count() + 1 >= openings.len()
    }

    /// Whether pressure sides would let sound grow, faster than friction takes it away.
    fn feeds_sound(&self) -> bool {
        let dx = self.units.dx;
        let passage = self.through.passage.filter(|_| self.through.is_suction());
        passage.is_some_and(|passage| {
            let friction = 12.0 * self.scales.viscosity / (passage.typical_width() * dx).powi(2);
            friction < SOUND_GAIN * self.through.peak_rate.abs() / (passage.area * dx * dx)
        })
    }

    fn is_pressure_driven(&self) -> bool {
        let falls_through =
            |axis: usize| !self.drivers.acceleration[axis].is_zero() && holds_both_ends(self.drivers.spans, axis);
        self.through.pressure_range > 0.0 || (0..2).any(falls_through)
    }

    /// Whether the inlets alone decide what flows through the outlets.
    fn is_flow_known(&self) -> bool {
        let are_all_outlets = self.feeds_sound() || self.held().all(|span| span.kind == SideKind::Outlet);
        are_all_outlets && !self.is_pressure_driven() && self.is_one_exit()
    }

    fn are_all_straight(&self) -> bool {
        self.held().all(CaseSpan::is_straight)
    }

    /// In cells a step: the speed at which the outlets carry what is uneven along them out of the domain.
    pub fn outlet_speed(&self) -> f64 {
        let speed = (self.scales.velocity / self.units.velocity()).min(2.0 * PEAK_VELOCITY);
        match self.hold() {
            // Only this evens out the flow along a soft outlet, so a slow flow gets more than its own.
            Hold::Soft => speed.max(USUAL_VELOCITY),
            // It would force a flow that converges on the opening to leave at a right angle.
            _ if !self.are_all_straight() => 0.0,
            _ => speed,
        }
    }

    pub fn hold(&self) -> Hold {
        let sides: Vec<Side> = self.held().map(|span| span.side).collect();
        // Round a corner, it is pressure that shares the flow among the sides.
        if self.is_flow_known() && sides.windows(2).all(|pair| pair[0] == pair[1]) {
            return if self.are_all_straight() { Hold::Soft } else { Hold::Medium };
        }
        let swings = self.through.frequency.is_some() || self.held().any(|span| span.pressure.varies_in_time());
        match &self.through.inflow {
            None if !self.is_pressure_driven() => Hold::Soft,
            Some(_) if !swings || self.feeds_sound() => Hold::Medium,
            _ => Hold::Firm,
        }
    }

    /// Says why outlets are not the soft ones that let sound leave.
    pub fn note(&self) -> Option<String> {
        let note = match self.hold() {
            Hold::Firm => {
                "the outlets hold their pressure firmly and reflect sound: pressure decides the flow through them"
            }
            _ => return None,
        };
        self.held().any(|span| span.kind == SideKind::Outlet).then(|| note.to_owned())
    }

    /// The growth in a step of the speed at which the inlets' flow leaves through the `span`, in lattice units.
    fn expected_growth(&self, span: &CaseSpan) -> Expr {
        // A stream goes straight on, if it can.
        let faces_inlet = |span: &CaseSpan| self.through.driving_side == Some(span.side.opposite());
        let any_faces_inlet = self.held().any(faces_inlet);
        let takes_flow = |span: &CaseSpan| faces_inlet(span) || !any_faces_inlet;
        let Some(inflow) = self.through.inflow.as_ref().filter(|_| takes_flow(span)) else { return Expr::ZERO };
        let sites = self.held().filter(|span| takes_flow(span)).map(CaseSpan::open_width).sum::<f64>();
        self.units.expr_to_lattice(inflow, sites * self.units.dx * self.units.velocity()).growth(1.0)
    }

    fn drain_speed(&self, span: &CaseSpan) -> Option<f64> {
        let (normal, points) = (&span.velocity[span.side.axis()], span.few_points(self.drivers.grid, self.units));
        let outward = -span.side.inward();
        let fastest = |t: f64| points.iter().map(|point| outward * normal.eval(*point, t)).fold(0.0, f64::max);
        let peak = peak_over_time(std::slice::from_ref(normal), fastest).unwrap_or(f64::MAX);
        let resolved = DRAIN_CELL_REYNOLDS * self.scales.viscosity / self.units.dx;
        (peak > resolved).then(|| resolved / self.units.velocity())
    }

    /// The sides in lattice units, each with its rule.
    pub fn sides(&self) -> Sides {
        let (hold, is_flow_known, feeds_sound) = (self.hold(), self.is_flow_known(), self.feeds_sound());
        let speed = self.scales.velocity.max(self.through.passage_speed(self.units.dx));
        let is_coarse = speed * self.units.dx / self.scales.viscosity > PRESSURE_CELL_REYNOLDS;
        let turns_corner = (0..2).all(|axis| self.held().any(|span| span.side.axis() == axis));
        let to_lattice = |span: &CaseSpan| {
            let own_hold = match span.kind {
                SideKind::Outlet if hold == Hold::Firm && (turns_corner || !span.is_straight()) && !is_coarse => None,
                SideKind::Outlet => Some(hold),
                SideKind::Pressure if feeds_sound => Some(hold),
                SideKind::Pressure if is_coarse => Some(Hold::Firm),
                _ => None,
            };
            let pull = own_hold.map(|hold| hold.pull(self.drivers.grid, span));
            let mut target = self.units.expr_to_lattice(&span.pressure, self.units.pressure());
            if let Some(pull) = pull.filter(|_| is_flow_known && !span.is_buried()) {
                target = target - self.expected_growth(span).scaled(1.0 / pull.strength);
            }
            Span {
                excess_density: Source::new(target),
                pull,
                drain_speed: (span.kind == SideKind::Inlet).then(|| self.drain_speed(span)).flatten(),
                ..span.to_lattice(self.units)
            }
        };
        Side::ALL.map(|side| self.drivers.spans.iter().filter(|span| span.side == side).map(to_lattice).collect())
    }
}
