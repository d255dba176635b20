//! From a TOML case to a checked plan for a run. Each folder uses only those above it in this list.
//!
//! | Folder | Job |
//! | --- | --- |
//! | `keys/` | Declares every key, as a field of a struct |
//! | `schema/` | Reads TOML into those structs, and derives `--set` and the JSON Schema from them |
//! | `file/` | The [`Case`] as it was written |
//! | `prescribed/` | Its domain, sides, bodies and start, in its own units |
//! | `choices/` | What it leaves open: the scales, the time step, the model, the outlets' rules and a disturbance |
//! | `checks/` | Refuses what cannot work, and warns of what may not |
//! | `plan/` | Puts those together as a [`Plan`] |
//! | `resume/` | What must stay the same for one run to continue another |

mod checks;
mod choices;
mod file;
mod keys;
mod plan;
mod prescribed;
mod resume;
mod schema;
#[cfg(test)]
mod tests;

pub(crate) use checks::rounded_force;
pub(crate) use choices::Hold;
pub use file::{Case, CellArrays};
pub(crate) use file::{EXAMPLES, Earlier, Example, HeldFiles, PortableCase};
pub(crate) use plan::{
    Chord, ComparedField, Comparison, Every, LONGEST_UNWATCHED, Plan, PlannedLine, PlannedPicture, PlannedProbe,
    Section, SteerablePlan, Steering, Targets,
};
pub(crate) use resume::{Identity, Release, differences};
pub(crate) use schema::{VISCOSITY, json_schema, key_parts};

/// Those of `[fluid]` that each give the viscosity.
pub(crate) const VISCOSITY_KEYS: &[&str] = keys::FluidKeys::VISCOSITY;
