//! The names of a case's units. They are labels only, and convert nothing.

use serde::{Deserialize, Serialize};

use crate::physics::quantities::Dimension;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct UnitLabels {
    pub length: Option<String>,
    pub time: Option<String>,
    pub mass: Option<String>,
    pub scalar: Option<String>,
}

impl UnitLabels {
    pub fn given(&self) -> impl Iterator<Item = &String> {
        [&self.length, &self.time, &self.mass, &self.scalar].into_iter().flatten()
    }

    /// Such as `mm/s`. `None` for a pure number, and if it needs a unit that has no name.
    pub fn of(&self, dimension: Dimension) -> Option<String> {
        let is_si = [&self.length, &self.time, &self.mass].map(Option::as_deref) == ["m", "s", "kg"].map(Some);
        match dimension {
            Dimension::NONE => None,
            Dimension::ANGLE => Some(dimension.to_string()),
            Dimension::PRESSURE if is_si => Some("Pa".to_owned()),
            Dimension::FORCE if is_si => Some("N/m".to_owned()),
            _ => self.spelt_out(dimension),
        }
    }

    fn spelt_out(&self, dimension: Dimension) -> Option<String> {
        let bases = [
            (&self.scalar, dimension.scalar),
            (&self.mass, dimension.mass),
            (&self.length, dimension.length),
            (&self.time, dimension.time),
        ];
        let bases = Vec::from_iter(bases.into_iter().filter(|(_, power)| *power != 0));
        if let [(only, 1)] = bases[..] {
            return only.clone();
        }
        let mut above = Vec::new();
        let mut below = Vec::new();
        for (label, power) in bases {
            let factors = if power > 0 { &mut above } else { &mut below };
            factors.push(raised(label.as_ref()?, power.unsigned_abs()));
        }
        let numerator = if above.is_empty() { "1".to_owned() } else { above.join("·") };
        Some(match &below[..] {
            [] => numerator,
            [only] => format!("{numerator}/{only}"),
            several => format!("{numerator}/({})", several.join("·")),
        })
    }

    /// Such as `speed (mm/s)`, or the name alone.
    pub fn titled(&self, name: &str, dimension: Dimension) -> String {
        self.of(dimension).map_or(name.to_owned(), |unit| format!("{name} ({unit})"))
    }

    /// Such as `2.5 s`, or the number alone.
    pub fn measure(&self, number: &str, dimension: Dimension) -> String {
        self.of(dimension).map_or(number.to_owned(), |unit| format!("{number} {unit}"))
    }
}

/// A label that is a product or a quotient itself goes in brackets.
fn raised(label: &str, power: u8) -> String {
    let base = if label.contains([' ', '/', '·', '*']) { format!("({label})") } else { label.to_owned() };
    match power {
        1 => base,
        2 => base + "²",
        _ => format!("{base}^{power}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(length: &str, time: &str, mass: Option<&str>) -> UnitLabels {
        UnitLabels { length: Some(length.into()), time: Some(time.into()), mass: mass.map(Into::into), scalar: None }
    }

    #[test]
    fn units_follow_from_those_that_are_named() {
        let small = labels("mm", "s", None);
        assert_eq!(small.titled("speed", Dimension::VELOCITY), "speed (mm/s)");
        assert_eq!(small.of(Dimension::FREQUENCY).unwrap(), "1/s");
        assert_eq!(small.of(Dimension::FLOW_RATE).unwrap(), "mm²/s");
        assert_eq!(small.titled("pressure", Dimension::PRESSURE), "pressure");
        assert_eq!(labels("cm", "s", Some("g")).of(Dimension::PRESSURE).unwrap(), "g/(cm·s²)");
        assert_eq!(labels("m", "s", Some("kg")).of(Dimension::PRESSURE).unwrap(), "Pa");
        assert_eq!(labels("D", "D/U", None).of(Dimension::FREQUENCY).unwrap(), "1/(D/U)");
        assert_eq!(labels("D", "D/U", None).of(Dimension::TIME).unwrap(), "D/U");
    }
}
