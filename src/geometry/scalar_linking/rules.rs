//! The rule of a scalar's link, and its part in what is reported.

use crate::geometry::scalar::{ScalarCondition, ScalarLattice, ScalarLink};
use crate::geometry::signal::{BoundaryExpr, Signals, Value, ValueTerm};
use crate::grid::Point;

/// Where a link of the scalar ends.
pub struct LinkEnd<'a> {
    /// The population that the link supplies.
    pub direction: usize,
    pub condition: &'a ScalarCondition<BoundaryExpr>,
    /// The fraction of the link at which the surface lies, and where the condition is evaluated.
    pub q: f64,
    pub at: Point,
    /// Of the surface that the link stands for.
    pub length: f64,
    pub crossing: Crossing,
    /// Whether the link in the other direction is open.
    pub has_site_behind: bool,
    /// That of the link's site.
    pub conductivity: f64,
}

/// How fluid crosses a link.
#[derive(Clone, Copy, PartialEq)]
pub enum Crossing {
    None,
    /// The surface only slides along itself, but it crosses the cells' faces at this speed.
    Sliding(Value),
    /// The surface may blow, and does so at this speed.
    Blowing(Value),
    /// The flow's own links tell how fast.
    OpenSide,
}

/// The scalar on a stretch of surface, times its length: `known` plus `site_weight` times the scalar beside it.
pub struct SurfaceValue {
    pub site_weight: f64,
    pub known: Value,
}

impl LinkEnd<'_> {
    /// `factor` times the condition's value.
    fn value(&self, factor: f64, signals: &mut Signals) -> Value {
        let Some(expr) = self.condition.value() else { return Value::default() };
        signals.value(&[ValueTerm { factor, expr, at: self.at }])
    }

    pub fn link(&self, lattice: &ScalarLattice, signals: &mut Signals) -> ScalarLink {
        let mut link = ScalarLink::bouncing(self.direction);
        let is_passable = matches!(self.crossing, Crossing::Blowing(_) | Crossing::OpenSide);
        match self.condition {
            ScalarCondition::Held(_) if !is_passable => return self.held_wall(lattice, signals),
            ScalarCondition::Held(_) | ScalarCondition::Brought(_) => {
                link.carried_in = true;
                link.value = self.value(1.0, signals);
            }
            ScalarCondition::Flux(_) => link.value = self.value(self.length, signals),
            ScalarCondition::Insulated => {}
        }
        if matches!(self.condition, ScalarCondition::Held(_)) {
            // It is explicit, and so is capped where it would overshoot.
            link.conductance = 2.0 * (self.conductivity * lattice.diffusivity).min(lattice.weight);
        }
        match self.crossing {
            Crossing::None => {}
            Crossing::Sliding(speed) | Crossing::Blowing(speed) => link.speed = speed,
            Crossing::OpenSide => link.crosses_side = true,
        }
        link
    }

    /// Anti-bounce-back, interpolated with Bouzidi's weights (after Li, Mei and Klausner).
    fn held_wall(&self, lattice: &ScalarLattice, signals: &mut Signals) -> ScalarLink {
        let q = if self.has_site_behind { self.q } else { self.q.max(0.5) };
        let wall_share = if q > 0.5 { 0.5 / q } else { 1.0 };
        ScalarLink {
            sent: -wall_share.min(2.0 * q),
            own: 1.0 - wall_share,
            behind: (2.0 * q - 1.0).min(0.0),
            value: self.value(2.0 * lattice.weight * wall_share, signals),
            ..ScalarLink::bouncing(self.direction)
        }
    }

    pub fn surface_value(&self, lattice: &ScalarLattice, signals: &mut Signals) -> SurfaceValue {
        match self.condition {
            ScalarCondition::Held(_) => SurfaceValue { site_weight: 0.0, known: self.value(self.length, signals) },
            ScalarCondition::Flux(_) => {
                // The link's length of surface is also the cosine between it and the normal.
                let distance = self.q * self.length.min(1.0);
                let rise = distance / (self.conductivity * lattice.diffusivity);
                SurfaceValue { site_weight: self.length, known: self.value(self.length * rise, signals) }
            }
            _ => SurfaceValue { site_weight: self.length, known: Value::default() },
        }
    }
}
