//! The two forms of the flow's equilibrium.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Equilibrium {
    /// He and Luo's, in which momentum is the velocity times the rest density.
    Incompressible,
    Compressible,
}
