//! Why a flow does not count as steady.

use crate::text::short;
use crate::warning::{Code, Warning};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsteadiness {
    Untested,
    /// Its relative change in a reference time.
    Change(f64),
    /// The case has yet to change a side or the force.
    ChangeToCome,
    /// A small disturbance is growing.
    Growth,
    /// The relative range of its energy between two tests.
    Energy(f64),
}

const RUN_LONGER: &str = "run for longer, or raise run.steady";

fn not_steady(why: &str, fix: &str) -> Warning {
    Warning::new(Code::NotSettled, format!("the flow was not steady by the end{why}"), fix)
}

impl Unsteadiness {
    /// For a run that has ended so.
    pub fn warning(self) -> Warning {
        match self {
            Unsteadiness::Untested => Warning::new(
                Code::NotSettled,
                "the run was too short to test whether the flow is steady",
                "run for longer",
            ),
            Unsteadiness::Change(change) => {
                not_steady(&format!(" (its last change was {})", short(change)), RUN_LONGER).measured(change)
            }
            Unsteadiness::ChangeToCome => not_steady(
                ", as the case still changes something that it prescribes",
                "run for longer, or remove run.steady",
            ),
            Unsteadiness::Growth => not_steady(
                ", as a disturbance is still growing",
                "run for longer; an unstable flow needs no run.steady",
            ),
            Unsteadiness::Energy(range) => {
                not_steady(&format!(" (its energy varied by {})", short(range)), RUN_LONGER).measured(range)
            }
        }
    }
}
