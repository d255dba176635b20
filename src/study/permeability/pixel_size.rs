//! The side of a pixel, with its unit if it has one.

use std::str::FromStr;

/// In square metres.
const DARCY: f64 = 9.869_233e-13;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LengthUnit {
    pub symbol: &'static str,
    metres: f64,
}

const MICROMETRE: LengthUnit = LengthUnit { symbol: "µm", metres: 1e-6 };

/// Each way to write one. The micro sign and the Greek letter are different characters.
const UNITS: [(&str, LengthUnit); 9] = [
    ("nm", LengthUnit { symbol: "nm", metres: 1e-9 }),
    ("um", MICROMETRE),
    ("\u{b5}m", MICROMETRE),
    ("\u{3bc}m", MICROMETRE),
    ("micron", MICROMETRE),
    ("microns", MICROMETRE),
    ("mm", LengthUnit { symbol: "mm", metres: 1e-3 }),
    ("cm", LengthUnit { symbol: "cm", metres: 1e-2 }),
    ("m", LengthUnit { symbol: "m", metres: 1.0 }),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelSize {
    pub value: f64,
    pub unit: Option<LengthUnit>,
}

impl PixelSize {
    /// An area of so many square pixels: in square metres if there is a unit, and otherwise in the square of the value's.
    pub fn area(self, square_pixels: f64) -> f64 {
        square_pixels * (self.value * self.unit.map_or(1.0, |unit| unit.metres)).powi(2)
    }

    /// For an `area` that this has given. `None` without a unit.
    pub fn darcies(self, area: f64) -> Option<f64> {
        self.unit.map(|_| area / DARCY)
    }
}

impl FromStr for PixelSize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<PixelSize, &'static str> {
        const EXPECTED: &str = "give a number, and perhaps a unit of nm, um, mm, cm or m, as in 2.5um";
        let text = text.trim();
        let number = text.trim_end_matches(char::is_alphabetic);
        let value = number.trim().parse().map_err(|_| EXPECTED)?;
        let unit = match &text[number.len()..] {
            "" => None,
            word => Some(UNITS.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(word)).ok_or(EXPECTED)?.1),
        };
        Ok(PixelSize { value, unit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_gives_square_metres_and_darcies() {
        for text in ["2.5um", "2.5 µm", "2.5μm", "2500nm", "2.5e-3mm", "2.5e-6m"] {
            let size: PixelSize = text.parse().unwrap();
            assert!((size.area(4.0) / 2.5e-11 - 1.0).abs() < 1e-12, "{text}");
            assert!((size.darcies(2.5e-11).unwrap() - 25.331).abs() < 1e-3);
        }
        let plain: PixelSize = "0.5".parse().unwrap();
        assert_eq!((plain.area(4.0), plain.darcies(1.0)), (1.0, None));
        assert!(["um", "2,5um", "2 inch", ""].iter().all(|text| text.parse::<PixelSize>().is_err()));
    }
}
