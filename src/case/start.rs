//! `[initial]`: formulas, or the last snapshot of another run.

use std::sync::Arc;

use super::Case;
use super::node::Node;
use crate::error::Result;
use crate::expr::Expr;
use crate::grid::Point;
use crate::output::{Snapshot, StoredFields};
use crate::problem::Initial;
use crate::units::Units;

/// ux, uy and pressure at time 0, in the case's units.
#[derive(Clone)]
pub enum Start {
    Formulas([Expr; 3]),
    Earlier(Arc<Snapshot>),
}

impl Start {
    pub fn read(case: &Case, node: &Node) -> Result<Start> {
        let from = node.get("from");
        if let Some(written) = from.optional(Node::text)? {
            node.allow_only(&["from"], "a start from another run")?;
            let last = StoredFields::open(&case.path(&written)).and_then(|stored| stored.last());
            return last.map(|snapshot| Start::Earlier(Arc::new(snapshot))).map_err(|error| error.with_key(&from.path));
        }
        let [ux, uy] = node.get("velocity").optional(Node::vector)?.unwrap_or([Expr::ZERO; 2]);
        Ok(Start::Formulas([ux, uy, node.get("pressure").optional(Node::expression)?.unwrap_or(Expr::ZERO)]))
    }

    pub fn at(&self, point: Point) -> [f64; 3] {
        match self {
            Start::Formulas(formulas) => formulas.each_ref().map(|formula| formula.eval(point, 0.0)),
            Start::Earlier(snapshot) => snapshot.at(point),
        }
    }

    pub fn to_lattice(&self, units: Units) -> Initial {
        match self.clone() {
            Start::Formulas([ux, uy, pressure]) => {
                let parts = [(pressure, units.pressure()), (ux, units.velocity()), (uy, units.velocity())];
                Initial::Formulas(parts.map(|(formula, unit)| units.expr_to_lattice(&formula, unit)))
            }
            Start::Earlier(snapshot) => Initial::Sampled(Arc::new(move |point| {
                let [ux, uy, pressure] = snapshot.at(units.to_case(point));
                [pressure / units.pressure(), ux / units.velocity(), uy / units.velocity()]
            })),
        }
    }
}
