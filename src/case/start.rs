//! `[initial]`: formulas, or the last snapshot of another run.

use std::sync::Arc;

use super::Case;
use super::node::Node;
use crate::error::Result;
use crate::expr::Expr;
use crate::grid::Point;
use crate::level::Level;
use crate::physics::Moments;
use crate::physics::quantities::{PRESSURE, UX, UY};
use crate::problem::InitialFlow;
use crate::stored_fields::{Snapshot, StoredFields};
use crate::units::Units;

/// The flow at time 0, in the case's units.
#[derive(Clone)]
pub struct Start {
    pub origin: Origin,
    /// What is taken out of its pressure.
    pub level: Level,
}

#[derive(Clone)]
pub enum Origin {
    /// Without a pressure, the fluid starts at its level.
    Formulas {
        velocity: [Expr; 2],
        pressure: Option<Expr>,
    },
    Earlier(Arc<Snapshot>),
}

impl Start {
    pub fn read(case: &Case, node: &Node) -> Result<Start> {
        let from = node.get("from");
        let origin = match from.optional(Node::text)? {
            Some(written) => {
                node.allow_only(&["from", "disturbance"], "a start from another run")?;
                match case.earlier.as_ref().and_then(|earlier| earlier.start_level) {
                    // The checkpoint has the flow, so the other run need not be there any more.
                    Some(level) => Origin::Formulas { velocity: [Expr::ZERO; 2], pressure: Some(Expr::Number(level)) },
                    None => {
                        let last = StoredFields::open(&case.path(&written)).and_then(|stored| stored.last());
                        Origin::Earlier(Arc::new(last.map_err(|error| error.with_key(&from.path))?))
                    }
                }
            }
            None => Origin::Formulas {
                velocity: node.get("velocity").optional(Node::vector)?.unwrap_or([Expr::ZERO; 2]),
                pressure: node.get("pressure").optional(Node::expression)?,
            },
        };
        Ok(Start { origin, level: Level::NONE })
    }

    pub fn has_even_pressure(&self) -> bool {
        matches!(&self.origin, Origin::Formulas { pressure, .. } if !pressure.as_ref().is_some_and(Expr::varies_in_space))
    }

    /// As it was given, if it was.
    pub fn true_pressure(&self, point: Point) -> Option<f64> {
        match &self.origin {
            Origin::Formulas { pressure, .. } => pressure.as_ref().map(|pressure| pressure.eval(point, 0.0)),
            // Inside the earlier run's bodies, all is zero.
            Origin::Earlier(snapshot) => Some([UX, UY, PRESSURE].map(|quantity| snapshot.at(quantity, point)))
                .filter(|flow| *flow != [0.0; 3])
                .map(|flow| flow[2]),
        }
    }

    /// ux, uy and the pressure above the level.
    pub fn at(&self, point: Point) -> [f64; 3] {
        let [ux, uy] = match &self.origin {
            Origin::Formulas { velocity, .. } => velocity.each_ref().map(|formula| formula.eval(point, 0.0)),
            Origin::Earlier(snapshot) => [UX, UY].map(|quantity| snapshot.at(quantity, point)),
        };
        [ux, uy, self.true_pressure(point).map_or(0.0, |pressure| pressure - self.level.at(0.0).pressure(point))]
    }

    /// ux, uy and the pressure above the level, if they are formulas.
    pub fn formulas(&self) -> Option<[Expr; 3]> {
        let Origin::Formulas { velocity: [ux, uy], pressure } = &self.origin else { return None };
        Some([ux.clone(), uy.clone(), pressure.as_ref().map_or(Expr::ZERO, |pressure| self.level.taken_from(pressure))])
    }

    pub fn to_lattice(&self, units: Units) -> InitialFlow {
        if let Some([ux, uy, pressure]) = self.formulas() {
            return InitialFlow::Formulas {
                excess_density: units.expr_to_lattice(&pressure, units.pressure()),
                velocity: [ux, uy].map(|formula| units.expr_to_lattice(&formula, units.velocity())),
            };
        }
        let start = self.clone();
        InitialFlow::Sampled(Arc::new(move |point| {
            let [ux, uy, pressure] = start.at(units.to_case(point));
            Moments {
                excess_density: pressure / units.pressure(),
                velocity: [ux / units.velocity(), uy / units.velocity()],
            }
        }))
    }
}
