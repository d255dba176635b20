//! Airfoils as anticlockwise rings of unit chord, with the nose at the origin.

use std::f64::consts::PI;

use super::coordinates::{self, unclear, without_counts};
use super::{ShapeReading, doubt};
use crate::error::{Error, Result};
use crate::geometry::shape::{Bounds, signed_area};
use crate::grid::Point;
use crate::text::short;

const NACA_STATIONS: usize = 200;
const MIN_POINTS: usize = 4;
/// In chords: how far from the origin a file's nose may lie, and its tail from the nose's level, before the file looks
/// like an element of a wing.
const IN_PLACE: f64 = 0.03;
const AS_POLYGON: &str = "to leave an outline where it lies, such as a slat or a flap, give it as the `file` of \
                          `shape = \"polygon\"`";

/// A four-digit section (Jacobs, Ward and Pinkerton), with the original open trailing edge.
pub fn naca(name: &str) -> Result<Vec<Point>> {
    let lower = name.to_lowercase();
    let digits: Option<Vec<u32>> = lower.trim_start_matches("naca").trim().chars().map(|c| c.to_digit(10)).collect();
    let section = |digits: &[u32]| match *digits {
        [camber, place, tens, ones] if tens + ones > 0 && (camber == 0 || place > 0) => {
            Some([f64::from(camber) / 100.0, f64::from(place) / 10.0, f64::from(10 * tens + ones) / 100.0])
        }
        _ => None,
    };
    let [camber, place, thickness] = digits.as_deref().and_then(section).ok_or_else(|| {
        Error::input(format!("`{name}` is not a NACA four-digit section"))
            .help("give four digits like \"2412\": camber, its place, and a thickness above 00; other airfoils come from a `file`")
    })?;
    let point = |station: usize, side: f64| {
        let x = (1.0 - (PI * station as f64 / NACA_STATIONS as f64).cos()) / 2.0;
        let half = 5.0 * thickness * (0.2969 * x.sqrt() + x * (-0.1260 + x * (-0.3516 + x * (0.2843 - 0.1015 * x))));
        let curvature = camber / if x < place { place * place } else { (1.0 - place).powi(2) };
        let (sin, cos) = (2.0 * curvature * (place - x)).atan().sin_cos();
        [x - side * half * sin, camber - curvature * (x - place).powi(2) + side * half * cos]
    };
    let upper = (0..=NACA_STATIONS).rev().map(|station| point(station, 1.0));
    Ok(upper.chain((1..=NACA_STATIONS).map(|station| point(station, -1.0))).collect())
}

/// Reads coordinates in Selig's or Lednicer's order, either way round, at any scale.
pub fn parse(text: &str) -> Result<ShapeReading<Vec<Point>>> {
    let ShapeReading { shape: points, mut doubts } = coordinates::read(text)?;
    let mut ring = without_counts(&points)?.to_vec();
    let bounds = Bounds::of(ring.iter().copied());
    let [chord, height] = bounds.size();
    if ring.len() < MIN_POINTS || chord < 1e-12 {
        return Err(unclear(format!("it holds {} points, which make no outline", ring.len())));
    }
    if height > chord {
        let cause =
            "the outline is taller than it is long: it is turned, or its columns are swapped or in different units";
        return Err(Error::input(cause).help(format!("give x and then y, with the chord along x; {AS_POLYGON}")));
    }
    // Two surfaces that run the same way have a leap between them.
    let heading = |part: &[Point]| part[part.len() - 1][0] - part[0][0];
    let leap = (1..ring.len()).find(|k| {
        (ring[*k][0] - ring[k - 1][0]).abs() > 0.8 * chord && heading(&ring[..*k]) * heading(&ring[*k..]) > 0.0
    });
    if let Some(leap) = leap {
        ring[..leap].reverse();
    }
    let travelled: f64 = ring.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).sum();
    let longest = ring.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).fold(0.0, f64::max);
    // A file may leave out its closing point, and so end one step short. Steps differ a little, and two are too many.
    if heading(&ring).abs() > (0.1 * chord).max((1.5 * longest).min(0.5 * chord)) {
        let cause = "the outline does not return to where it starts: the file is cut short, or holds one surface";
        return Err(Error::input(cause).help(format!("give both surfaces, to the trailing edge; {AS_POLYGON}")));
    }
    if travelled > 3.0 * chord {
        let cause = "the points go back and forth: they are out of order, or there are several outlines";
        return Err(Error::input(cause).help(format!("give one outline a file, in order round it; {AS_POLYGON}")));
    }
    // Fractions and percent keep their own nose and chord, which need not be among the points.
    let nominal = [1.0, 100.0]
        .into_iter()
        .find(|scale| (bounds.max[0] / scale - 1.0).abs() < 0.01 && (bounds.min[0] / scale).abs() < 0.01);
    let nose = ring.iter().find(|point| point[0] == bounds.min[0]).copied().unwrap_or(bounds.min);
    let (origin, scale) = nominal.map_or((nose, chord), |scale| ([0.0; 2], scale));
    let tail = ring.iter().find(|point| point[0] == bounds.max[0]).copied().unwrap_or(bounds.max);
    let is_in_place = [nose[0], nose[1], tail[1] - nose[1]].iter().all(|offset| offset.abs() <= IN_PLACE * chord);
    if nominal.is_none() && !is_in_place {
        let [from, to] = [nose, tail].map(|[x, y]| format!("({}, {})", short(x), short(y)));
        let finding =
            format!("its outline runs from {from} to {to}, but is moved to `leading_edge` and scaled to `chord`");
        doubts.push(doubt(finding, AS_POLYGON).measured(chord));
    }
    let mut ring: Vec<Point> =
        ring.iter().map(|point| [0, 1].map(|axis| (point[axis] - origin[axis]) / scale)).collect();
    ring.dedup();
    if ring.first() == ring.last() {
        ring.pop();
    }
    if signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    Ok(ShapeReading { shape: ring, doubts })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn same_body(a: &[Point], b: &[Point]) -> bool {
        let near = |p: &Point| b.iter().any(|q| crate::geometry::shape::distance(*p, *q) < 1e-6);
        a.len() == b.len() && a.iter().all(near) && (signed_area(a) - signed_area(b)).abs() < 1e-6
    }

    #[test]
    fn a_naca_section_has_its_thickness_and_camber() {
        let height = |name: &str| Bounds::of(naca(name).unwrap());
        assert!((height("0012").size()[1] - 0.12).abs() < 1e-4);
        assert!((height("NACA 2412").max[1] - 0.0792).abs() < 1e-3);
        assert!(["012", "2012", "0000", "23012"].iter().all(|name| naca(name).is_err()));
    }

    #[test]
    fn what_is_ambiguous_is_named() {
        let cause = |text: &str| parse(text).unwrap_err().to_string();
        assert!(cause("1,0,0,0\n0,5,0,1\n0,0,0,0\n0,5,-0,1\n1,0,0,0").contains("decimal commas"));
        assert!(cause("0 0\n0.25 0.05\n0.5 0.06\n0.75 0.04\n1 0").contains("one surface"));
        assert!(cause("1 0\n0.5 0.06\n0.2 oops\n0 0\n0.5 -0.06\n1 0").contains("line 3"));
        assert!(cause("4. 4.\n0 0\n0.5 0.06\n1 0\n0 0\n0.5 -0.06\n1 0").contains("announces"));
    }

    #[test]
    fn a_file_may_end_one_step_short_but_not_two() {
        let start = "1 0\n0.8 0.03\n0.6 0.05\n0.4 0.06\n0.2 0.05\n0 0\n0.2 -0.05\n0.4 -0.06\n0.6 -0.05\n";
        assert_eq!(parse(&format!("{start}0.79 -0.03")).unwrap().shape.len(), 10);
        assert!(parse(start).unwrap_err().to_string().contains("cut short"));
    }

    #[test]
    fn an_element_of_a_wing_is_pointed_to_the_polygon() {
        let flap = parse("1.1 -0.1\n1 -0.03\n0.9 -0.02\n1 -0.08\n1.1 -0.1").unwrap();
        assert!(flap.doubts[0].to_string().contains("from (0.9, -0.02)") && flap.doubts[0].fix.contains("polygon"));
        let slat = parse("0 0\n-0.04 -0.03\n-0.06 -0.1\n-0.02 -0.06\n0 0").unwrap_err();
        assert!(slat.to_string().contains("polygon"));
        let in_millimetres = parse("250 0\n100 15\n0 0\n100 -10\n250 0").unwrap();
        assert!(in_millimetres.doubts.is_empty());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(96))]

        #[test]
        fn every_way_of_saving_gives_the_same_outline(
            (separator, comma) in prop::sample::select(vec![(" ", false), ("\t", true), (",", false), (";", true), (", ", false), ("  ", true)]),
            title in prop::sample::select(vec!["", "NACA 2412\n", "x,y\n", "# 17 points\nName\n\n"]),
            (lednicer, counts, backwards, percent) in any::<(bool, bool, bool, bool)>(),
        ) {
            let expected: Vec<Point> = naca("2412").unwrap().into_iter().step_by(10).collect();
            let mut points = expected.clone();
            if backwards {
                points.reverse();
            }
            if lednicer {
                points.insert(20, points[20]);
                points[..21].reverse();
            }
            let scale = if percent { 100.0 } else { 1.0 };
            let mut text: String = points.iter().map(|[x, y]| format!("{:.8}{separator}{:.8}\n", x * scale, y * scale)).collect();
            if lednicer && counts {
                text = format!("21.{separator}21.\n\n{text}");
            }
            let text = format!("{title}{}Measured in 1933.\n", if comma { text.replace('.', ",") } else { text });
            let read = parse(&text).unwrap();
            prop_assert!(same_body(&read.shape, &expected) && read.doubts.is_empty());
        }

        #[test]
        fn any_text_gives_an_error_or_a_finite_ring(text in "([-0-9.,e]{1,5}[ ,;][-0-9.,]{1,4}\n){0,12}") {
            prop_assert!(parse(&text).iter().flat_map(|read| &read.shape).flatten().all(|value| value.is_finite()));
        }
    }
}
