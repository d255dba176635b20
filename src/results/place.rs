//! Where a reported number was measured.

use std::fmt;

use crate::physics::quantities::Dimension;

/// The variants are in the order in which tables and the report list them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Body(String),
    Probe(String),
    /// The mean of the velocity over the whole domain.
    MeanVelocity,
    Side(String),
    Line(String),
    Domain,
}

/// What comes before the last dot of a name such as `cylinder.cd` or `sides.left.pressure`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Body(name) | Place::Probe(name) => f.write_str(name),
            Place::MeanVelocity => f.write_str("mean_velocity"),
            Place::Side(name) => write!(f, "sides.{name}"),
            Place::Line(name) => write!(f, "lines.{name}"),
            Place::Domain => f.write_str("domain"),
        }
    }
}

impl Place {
    /// The name of one of its quantities in tables and studies.
    pub fn dotted(&self, quantity: &str) -> String {
        format!("{self}.{quantity}")
    }
}

/// The value of one quantity, or of one statistic of it, in the case's units.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub name: String,
    pub dimension: Dimension,
    pub value: f64,
}

impl Number {
    pub fn new(name: impl Into<String>, dimension: Dimension, value: f64) -> Number {
        Number { name: name.into(), dimension, value }
    }

    /// The value of the one among `numbers` that has this name.
    pub fn find(numbers: &[Number], name: &str) -> Option<f64> {
        numbers.iter().find(|number| number.name == name).map(|number| number.value)
    }
}
