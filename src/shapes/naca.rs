//! The NACA four-digit sections of Jacobs, Ward and Pinkerton, with their original open trailing edge.

use std::f64::consts::PI;

use crate::error::{Error, Result};
use crate::grid::Point;

/// The edges along each surface. They crowd towards the nose and the tail, and the longest is 0.8% of the chord.
const EDGES_A_SURFACE: usize = 200;

/// The section as an anticlockwise ring of unit chord from the trailing edge, with the nose at the origin.
pub fn naca(name: &str) -> Result<Vec<Point>> {
    let Some(section) = NacaSection::named(name) else {
        return Err(Error::input(format!("`{name}` is not a NACA four-digit section")).help(
            "give four digits like \"2412\": camber, its place, and a thickness above 00; other airfoils come from a `file`",
        ));
    };
    let upper = (0..=EDGES_A_SURFACE).rev().map(|index| section.upper_point(station(index)));
    let lower = (1..=EDGES_A_SURFACE).map(|index| section.lower_point(station(index)));
    Ok(upper.chain(lower).collect())
}

/// Cosine spacing from 0 to 1.
fn station(index: usize) -> f64 {
    (1.0 - (PI * index as f64 / EDGES_A_SURFACE as f64).cos()) / 2.0
}

/// All in chords.
struct NacaSection {
    /// The greatest height of the camber line.
    camber: f64,
    /// The x of that height.
    place: f64,
    thickness: f64,
}

impl NacaSection {
    /// From a name such as "2412" or "NACA 2412".
    fn named(name: &str) -> Option<NacaSection> {
        let name = name.to_lowercase();
        let digits = name.trim_start_matches("naca").trim();
        let digits: Vec<u32> = digits.chars().map(|digit| digit.to_digit(10)).collect::<Option<_>>()?;
        let [camber, place, tens, ones] = digits[..] else { return None };
        let thickness = 10 * tens + ones;
        if thickness == 0 || (camber > 0 && place == 0) {
            return None;
        }
        Some(NacaSection {
            camber: f64::from(camber) / 100.0,
            place: f64::from(place) / 10.0,
            thickness: f64::from(thickness) / 100.0,
        })
    }

    fn upper_point(&self, x: f64) -> Point {
        self.off_camber_line(x, self.half_thickness(x))
    }

    fn lower_point(&self, x: f64) -> Point {
        self.off_camber_line(x, -self.half_thickness(x))
    }

    /// 5 t (0.2969 sqrt(x) - 0.1260 x - 0.3516 x² + 0.2843 x³ - 0.1015 x⁴)
    fn half_thickness(&self, x: f64) -> f64 {
        5.0 * self.thickness * (0.2969 * x.sqrt() + x * (-0.1260 + x * (-0.3516 + x * (0.2843 - 0.1015 * x))))
    }

    /// The point at `offset` along the camber line's upward normal at `x`. That line is two parabolas, which fall
    /// from its highest point to the nose and to the tail.
    fn off_camber_line(&self, x: f64, offset: f64) -> Point {
        let parabola_length = if x < self.place { self.place } else { 1.0 - self.place };
        let curvature = self.camber / (parabola_length * parabola_length);
        let height = self.camber - curvature * (x - self.place).powi(2);
        let slope = 2.0 * curvature * (self.place - x);
        let (sin, cos) = slope.atan().sin_cos();
        [x - offset * sin, height + offset * cos]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::shape::Bounds;

    #[test]
    fn a_naca_section_has_its_thickness_and_camber() {
        let bounds = |name: &str| Bounds::of(naca(name).unwrap());
        assert!((bounds("0012").size()[1] - 0.12).abs() < 1e-4);
        assert!((bounds("NACA 2412").max[1] - 0.0792).abs() < 1e-3);
        assert!(["012", "2012", "0000", "23012"].iter().all(|name| naca(name).is_err()));
    }
}
