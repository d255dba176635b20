//! What follows from the declarations in `keys/`: the tree of keys, how a case's keys are spelt and its values
//! checked, `--set`, and the JSON Schema.

mod declared;
mod given;
mod node;
mod parameters;
mod published;
mod read;
mod set;
mod spaces;
mod spelling;
mod tree;

pub use given::{GivenKey, given_keys, put, value_at_mut};
pub use node::{is_auto, joined};
pub use parameters::{NamedParameter, ParameterUse, Parameters, VISCOSITY};
pub use published::json_schema;
pub use read::{missing_alternative, read_case, read_solver, required};
pub use set::{key_parts, parse_value, set};
pub use spaces::{with_plain_spaces, with_plain_spaces_outside_strings};
pub use spelling::normalise;
pub use tree::{CASE, PARAMETERS, ValueKind};
