//! The reasons why a result may be wrong, or may not be what the user meant.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, IntoStaticStr, VariantArray};

/// The kind of a warning. Scripts test these names, so a released one never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    /// The lattice's sound is too slow for the flow's speed, its pressures or its changes.
    Compressibility,
    /// A body, a gap or a thin layer has too few cells.
    Resolution,
    /// The precision rounds away something that matters.
    RoundOff,
    /// A side that should carry a flow is buried, or its flow has no way out.
    Sealed,
    /// What flows in is not what flows out.
    MassBalance,
    /// An open side disturbs the flow, or sends sound back.
    Reflection,
    /// A file of shapes may not mean what was read from it.
    ShapeFile,
    /// The relaxation time is one at which the collision rings or blows up.
    Stability,
    /// A real flow at this Reynolds number is not plane.
    ThreeDimensional,
    /// A body or a probe lies where it does nothing.
    Placement,
    /// The flow or its forces were still changing at the end.
    NotSettled,
    Diverged,
    /// Results do not approach a limit as the grid is refined.
    Convergence,
    /// A file that was asked for is missing or incomplete.
    Output,
    /// A key has no effect.
    Setting,
    /// This machine cannot do what was asked, or does it another way.
    Machine,
    /// A resumed run is not quite the one that was stopped.
    Resume,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub code: Code,
    /// What was seen, with its figures.
    pub finding: String,
    /// The measured figure that the finding rests on, if there is one.
    pub figure: Option<f64>,
    pub fix: String,
}

impl Warning {
    pub fn new(code: Code, finding: impl Into<String>, fix: impl Into<String>) -> Warning {
        Warning { code, finding: finding.into(), figure: None, fix: fix.into() }
    }

    pub fn measured(self, figure: f64) -> Warning {
        Warning { figure: Some(figure), ..self }
    }

    /// Says which file, grid or variant the warning is about.
    pub fn about(self, subject: impl fmt::Display) -> Warning {
        Warning { finding: format!("{subject}: {}", self.finding), ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.finding, self.fix)
    }
}

pub fn texts(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(Warning::to_string).collect()
}

pub fn codes(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(|warning| warning.code.to_string()).collect()
}

/// Writes the three lists that every JSON result has. The field that holds them needs `#[serde(flatten)]`.
pub fn as_lists<S: Serializer>(warnings: &[Warning], serializer: S) -> Result<S::Ok, S::Error> {
    let mut lists = serializer.serialize_map(Some(3))?;
    lists.serialize_entry("warnings", &texts(warnings))?;
    lists.serialize_entry("warning_codes", &codes(warnings))?;
    lists.serialize_entry("warning_details", warnings)?;
    lists.end()
}

/// For a cell of a table: in alphabetical order, with spaces between them.
pub fn distinct_codes(warnings: &[Warning]) -> String {
    Vec::from_iter(std::collections::BTreeSet::from_iter(codes(warnings))).join(" ")
}
