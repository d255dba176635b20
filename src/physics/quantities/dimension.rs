//! The physical dimension of a quantity.

use std::fmt;

/// Powers of length, time, mass and the scalar. The flow is plane, so masses, forces and rates are per unit depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    pub length: i8,
    pub time: i8,
    pub mass: i8,
    pub scalar: i8,
    /// An angle is in degrees, whatever the case's units.
    pub degrees: i8,
}

impl Dimension {
    pub const NONE: Dimension = Dimension { length: 0, time: 0, mass: 0, scalar: 0, degrees: 0 };
    pub const LENGTH: Dimension = Dimension { length: 1, ..Dimension::NONE };
    pub const TIME: Dimension = Dimension { time: 1, ..Dimension::NONE };
    pub const ANGLE: Dimension = Dimension { degrees: 1, ..Dimension::NONE };
    pub const FREQUENCY: Dimension = Dimension { time: -1, ..Dimension::NONE };
    pub const VELOCITY: Dimension = Dimension { length: 1, time: -1, mass: 0, ..Dimension::NONE };
    pub const PRESSURE: Dimension = Dimension { length: -1, time: -2, mass: 1, ..Dimension::NONE };
    pub const MASS: Dimension = Dimension { length: -1, time: 0, mass: 1, ..Dimension::NONE };
    pub const FORCE: Dimension = Dimension { length: 0, time: -2, mass: 1, ..Dimension::NONE };
    pub const TORQUE: Dimension = Dimension { length: 1, time: -2, mass: 1, ..Dimension::NONE };
    pub const ENERGY: Dimension = Dimension::TORQUE;
    pub const POWER: Dimension = Dimension { time: -3, ..Dimension::ENERGY };
    pub const FLOW_RATE: Dimension = Dimension { length: 2, time: -1, mass: 0, ..Dimension::NONE };

    pub const VISCOSITY: Dimension = Dimension::FLOW_RATE;
    pub const SCALAR: Dimension = Dimension { scalar: 1, ..Dimension::NONE };
    pub const SCALAR_TOTAL: Dimension = Dimension { length: 2, ..Dimension::SCALAR };
    pub const SCALAR_FLOW: Dimension = Dimension { scalar: 1, ..Dimension::FLOW_RATE };
    pub const SCALAR_FLUX: Dimension = Dimension { scalar: 1, ..Dimension::VELOCITY };

    /// What a reader would call it, if it is one of the usual ones.
    fn usual_name(self) -> Option<&'static str> {
        match self {
            Dimension::NONE => Some("dimensionless"),
            Dimension::ANGLE => Some("degrees"),
            Dimension::VELOCITY => Some("length / time"),
            Dimension::PRESSURE => Some("force / area"),
            Dimension::FORCE => Some("force / depth"),
            Dimension::TORQUE => Some("torque / depth"),
            Dimension::POWER => Some("power / depth"),
            Dimension::FLOW_RATE => Some("volume / time / depth"),
            Dimension::SCALAR_FLOW => Some("scalar volume / time / depth"),
            _ => None,
        }
    }
}

/// The words that stand in for a unit, since a case may use any consistent ones.
impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.usual_name() {
            return f.write_str(name);
        }
        let mut factors = Vec::new();
        for (base, power) in
            [("scalar", self.scalar), ("mass", self.mass), ("length", self.length), ("time", self.time)]
        {
            match power {
                0 => {}
                1 => factors.push(base.to_owned()),
                _ => factors.push(format!("{base}^{power}")),
            }
        }
        f.write_str(&factors.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dimension_without_a_usual_name_is_spelt_out() {
        assert_eq!(Dimension::FORCE.to_string(), "force / depth");
        assert_eq!(Dimension::MASS.to_string(), "mass length^-1");
    }
}
