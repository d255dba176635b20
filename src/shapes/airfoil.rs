//! Airfoils as anticlockwise rings of unit chord, with the nose at the origin.

use std::f64::consts::PI;

use super::MAX_POINTS;
use crate::error::{Error, Result};
use crate::geometry::shape::{Bounds, signed_area};
use crate::grid::Point;

const NACA_STATIONS: usize = 200;
const MIN_POINTS: usize = 4;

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

fn unclear(cause: impl Into<String>) -> Error {
    Error::input(cause)
        .help("give one x y pair a line: round the outline from the trailing edge, or one surface after the other")
}

/// A line's numbers, if it holds nothing else.
fn numbers(line: &str, decimal_comma: bool) -> Option<Vec<f64>> {
    let line = line.split(['#', '!']).next().unwrap_or(line).replace("\",\"", " ");
    let separates = |c: char| c.is_whitespace() || ";|\"()".contains(c) || (c == ',' && !decimal_comma);
    let number = |word: &str| {
        let word = word.trim_matches(',').replace(',', ".").replace('\u{2212}', "-").replace(['D', 'd'], "e");
        word.parse().ok().filter(|value: &f64| value.abs() < 1e30)
    };
    line.split(separates).filter(|word| !word.trim_matches(',').is_empty()).take(5).map(number).collect()
}

/// The rows of the file's table, in whichever reading of its commas gives the most.
fn table(text: &str) -> Result<Vec<Vec<f64>>> {
    let lines: Vec<(usize, &str)> =
        text.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty()).take(MAX_POINTS + 1).collect();
    if lines.len() > MAX_POINTS {
        return Err(Error::input(format!("it has more than the limit of {MAX_POINTS} lines")).help("use fewer points"));
    }
    let readings = [false, true].map(|comma| lines.iter().map(|(_, line)| numbers(line, comma)).collect::<Vec<_>>());
    let rows_of = |(rows, width): &(&Vec<Option<Vec<f64>>>, usize)| {
        rows.iter().flatten().filter(|row| row.len() == *width).count()
    };
    let options = [(&readings[0], 3), (&readings[1], 3), (&readings[0], 2), (&readings[1], 2)];
    let (rows, width) = options.into_iter().max_by_key(rows_of).unwrap_or(options[2]);
    if rows_of(&(&readings[0], 4)) > rows_of(&(rows, width)) {
        return Err(unclear(
            "its lines hold four numbers; if those are two with decimal commas, the commas between them are ambiguous",
        ));
    }
    let is_row = |index: &usize| rows[*index].as_ref().is_some_and(|row| row.len() == width);
    let starts_with_number =
        |line: &str| line.trim_start_matches(['-', '+', '.', '"']).starts_with(|c: char| c.is_ascii_digit());
    // A title may look like a row, but the table starts with two.
    let first =
        (0..rows.len().saturating_sub(1)).find(|index| is_row(index) && is_row(&(index + 1))).unwrap_or(rows.len());
    // Some sites append the camber line and the chord as tables of their own.
    let other_table = |index: &usize| {
        ["camber line", "chord line"].iter().any(|title| lines[*index].1.to_lowercase().starts_with(title))
    };
    let end = (first..rows.len()).find(other_table).unwrap_or(rows.len());
    let end = (first..end).rfind(is_row).map_or(first, |last| last + 1);
    if let Some((number, line)) =
        (first..end).filter(|index| !is_row(index)).map(|index| lines[index]).find(|(_, line)| starts_with_number(line))
    {
        return Err(unclear(format!(
            "line {} is not {width} numbers: `{}`",
            number + 1,
            line.chars().take(60).collect::<String>()
        )));
    }
    Ok((first..end).filter(is_row).filter_map(|index| rows[index].clone()).collect())
}

/// Drops a third column that is constant or counts the rows.
fn pairs(rows: &[Vec<f64>]) -> Result<Vec<Point>> {
    let width = rows.first().map_or(2, Vec::len);
    let is_spare = |column: &usize| {
        [0.0, 1.0].iter().any(|step| rows.windows(2).all(|pair| pair[1][*column] - pair[0][*column] == *step))
    };
    let spare = if width == 2 { Some(2) } else { (0..3).rfind(is_spare) };
    let spare = spare.ok_or_else(|| unclear("it has three columns, and which two are x and y is ambiguous"))?;
    let [x, y] = [usize::from(spare == 0), if spare == 2 { 1 } else { 2 }];
    Ok(rows.iter().map(|row| [row[x], row[y]]).collect())
}

/// Drops Lednicer's line of point counts, or a title of two numbers.
fn without_counts(points: &[Point]) -> Result<&[Point]> {
    let Some((&[upper, lower], rest)) = points.split_first() else { return Ok(points) };
    if !([upper, lower].iter().all(|count| count.fract() == 0.0 && *count >= 2.0)) {
        return Ok(points);
    }
    let bounds = Bounds::of(rest.iter().copied());
    match (upper + lower == rest.len() as f64, lower > bounds.max[1] + 0.1 * bounds.size()[0]) {
        (true, _) => Ok(rest),
        (false, false) => Ok(points),
        (false, true) => Err(unclear(format!("it announces {upper} and {lower} points, but holds {}", rest.len()))),
    }
}

/// Reads coordinates in Selig's or Lednicer's order, either way round, at any scale.
pub fn parse(text: &str) -> Result<Vec<Point>> {
    let mut ring = without_counts(&pairs(&table(text)?)?)?.to_vec();
    let bounds = Bounds::of(ring.iter().copied());
    let [chord, height] = bounds.size();
    if ring.len() < MIN_POINTS || chord < 1e-12 {
        return Err(unclear(format!("it holds {} points, which make no outline", ring.len())));
    }
    if height > chord {
        return Err(unclear("the outline is taller than it is long, so its columns are swapped or in different units"));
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
    if heading(&ring).abs() > (0.1 * chord).max(longest.min(0.5 * chord)) {
        return Err(unclear(
            "the outline does not return to where it starts: the file is cut short, or holds one surface",
        ));
    }
    if travelled > 3.0 * chord {
        return Err(unclear("the points go back and forth: they are out of order, or there are several outlines"));
    }
    // Fractions and percent keep their own nose and chord, which need not be among the points.
    let nominal = [1.0, 100.0]
        .into_iter()
        .find(|scale| (bounds.max[0] / scale - 1.0).abs() < 0.01 && (bounds.min[0] / scale).abs() < 0.01);
    let nose = ring.iter().find(|point| point[0] == bounds.min[0]).copied().unwrap_or(bounds.min);
    let (origin, scale) = nominal.map_or((nose, chord), |scale| ([0.0; 2], scale));
    let mut ring: Vec<Point> =
        ring.iter().map(|point| [0, 1].map(|axis| (point[axis] - origin[axis]) / scale)).collect();
    ring.dedup();
    if ring.first() == ring.last() {
        ring.pop();
    }
    if signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    Ok(ring)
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
            prop_assert!(same_body(&parse(&text).unwrap(), &expected));
        }

        #[test]
        fn any_text_gives_an_error_or_a_finite_ring(text in "([-0-9.,e]{1,5}[ ,;][-0-9.,]{1,4}\n){0,12}") {
            prop_assert!(parse(&text).iter().flatten().flatten().all(|value| value.is_finite()));
        }
    }
}
