//! An airfoil's file as an anticlockwise ring of unit chord, with the nose at the origin.

use super::coordinates::{self, unclear, without_counts};
use super::reading::{ShapeReading, doubt};
use crate::error::{Error, Result};
use crate::geometry::shape::{Bounds, signed_area};
use crate::grid::Point;
use crate::text::short;
use crate::warning::Warning;

/// The tail, the nose and a point on each surface.
const MIN_POINTS: usize = 4;
/// A shorter chord is rounding, and scaling by it would make nonsense.
const MIN_CHORD: f64 = 1e-12;
/// In chords: a step along x that spans most of the airfoil leads from the end of one surface to the start of the other.
const MIN_LEAP: f64 = 0.8;
/// In chords: an outline may always end this far along x from its start, as its surfaces may differ in length.
const SMALL_GAP: f64 = 0.1;
/// In its longest steps: a file may leave out its closing point, and so end one step short. Steps differ a little, and
/// two are too many.
const GAP_IN_STEPS: f64 = 1.5;
/// In chords: however long its steps are, an outline that ends further from its start has not come back.
const LARGE_GAP: f64 = 0.5;
/// In chords: the way round an outline covers 2 along x, and the rest allows for coves.
const MAX_TRAVEL: f64 = 3.0;
/// The chords of files in fractions and in percent.
const NOMINAL_CHORDS: [f64; 2] = [1.0, 100.0];
/// In chords: the nominal nose and tail need not be among the points, so the ends may miss them by this much.
const NOMINAL_TOLERANCE: f64 = 0.01;
/// In chords: how far from the origin a file's nose may lie, and its tail from the nose's level, before the file looks
/// like an element of a wing.
const IN_PLACE: f64 = 0.03;
const AS_POLYGON: &str = "to leave an outline where it lies, such as a slat or a flap, give it as the `file` of \
                          `shape = \"polygon\"`";

/// Reads coordinates in Selig's or Lednicer's order, either way round, at any scale.
pub fn parse(text: &str) -> Result<ShapeReading<Vec<Point>>> {
    let ShapeReading { shape: points, mut doubts } = coordinates::read(text)?;
    let mut ring = without_counts(&points)?.to_vec();
    let bounds = Bounds::of(ring.iter().copied());
    let chord = bounds.size()[0];
    check_proportions(ring.len(), bounds)?;
    if let Some(start) = second_surface(&ring, chord) {
        ring[..start].reverse();
    }
    check_goes_round_once(&ring, chord)?;

    if let Some(nominal) = nominal_chord(bounds) {
        rescale(&mut ring, [0.0; 2], nominal);
    } else {
        let nose = first_at_x(&ring, bounds.min[0]).unwrap_or(bounds.min);
        let tail = first_at_x(&ring, bounds.max[0]).unwrap_or(bounds.max);
        doubts.extend(out_of_place(nose, tail, chord));
        rescale(&mut ring, nose, chord);
    }
    Ok(ShapeReading { shape: anticlockwise_without_repeats(ring), doubts })
}

fn check_proportions(point_count: usize, bounds: Bounds) -> Result<()> {
    let [chord, height] = bounds.size();
    if point_count < MIN_POINTS || chord < MIN_CHORD {
        return Err(unclear(format!("it holds {point_count} points, which make no outline")));
    }
    if height > chord {
        let cause =
            "the outline is taller than it is long: it is turned, or its columns are swapped or in different units";
        return Err(Error::input(cause).help(format!("give x and then y, with the chord along x; {AS_POLYGON}")));
    }
    Ok(())
}

/// Where the second surface starts, if there are two that run the same way. They have a leap between them.
fn second_surface(points: &[Point], chord: f64) -> Option<usize> {
    (1..points.len()).find(|&start| {
        let (first, second) = points.split_at(start);
        let is_leap = (points[start][0] - points[start - 1][0]).abs() > MIN_LEAP * chord;
        is_leap && advance(first) * advance(second) > 0.0
    })
}

/// How far along x the last point lies from the first.
fn advance(points: &[Point]) -> f64 {
    points[points.len() - 1][0] - points[0][0]
}

fn check_goes_round_once(ring: &[Point], chord: f64) -> Result<()> {
    let steps: Vec<f64> = ring.windows(2).map(|pair| advance(pair).abs()).collect();
    let longest_step = steps.iter().copied().fold(0.0, f64::max);
    let allowed_gap = (GAP_IN_STEPS * longest_step).clamp(SMALL_GAP * chord, LARGE_GAP * chord);
    if advance(ring).abs() > allowed_gap {
        let cause = "the outline does not return to where it starts: the file is cut short, or holds one surface";
        return Err(Error::input(cause).help(format!("give both surfaces, to the trailing edge; {AS_POLYGON}")));
    }
    if steps.iter().sum::<f64>() > MAX_TRAVEL * chord {
        let cause = "the points go back and forth: they are out of order, or there are several outlines";
        return Err(Error::input(cause).help(format!("give one outline a file, in order round it; {AS_POLYGON}")));
    }
    Ok(())
}

/// The chord of a file in fractions or in percent, which keeps its own origin.
fn nominal_chord(bounds: Bounds) -> Option<f64> {
    NOMINAL_CHORDS.into_iter().find(|chord| {
        let starts_at_nose = (bounds.min[0] / chord).abs() < NOMINAL_TOLERANCE;
        let ends_at_tail = (bounds.max[0] / chord - 1.0).abs() < NOMINAL_TOLERANCE;
        starts_at_nose && ends_at_tail
    })
}

fn first_at_x(ring: &[Point], x: f64) -> Option<Point> {
    ring.iter().copied().find(|point| point[0] == x)
}

/// A warning if the outline seems to be an element of a wing, whose place matters.
fn out_of_place(nose: Point, tail: Point, chord: f64) -> Option<Warning> {
    let is_small = |offset: f64| offset.abs() <= IN_PLACE * chord;
    if is_small(nose[0]) && is_small(nose[1]) && is_small(tail[1] - nose[1]) {
        return None;
    }
    let shown = |[x, y]: Point| format!("({}, {})", short(x), short(y));
    let finding = format!(
        "its outline runs from {} to {}, but is moved to `leading_edge` and scaled to `chord`",
        shown(nose),
        shown(tail)
    );
    Some(doubt(finding, AS_POLYGON).measured(chord))
}

fn rescale(ring: &mut [Point], nose: Point, chord: f64) {
    for [x, y] in ring {
        *x = (*x - nose[0]) / chord;
        *y = (*y - nose[1]) / chord;
    }
}

fn anticlockwise_without_repeats(mut ring: Vec<Point>) -> Vec<Point> {
    ring.dedup();
    if ring.first() == ring.last() {
        ring.pop();
    }
    if signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    ring
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::shape::distance;
    use crate::shapes::naca::naca;

    fn same_body(a: &[Point], b: &[Point]) -> bool {
        let near = |p: &Point| b.iter().any(|q| distance(*p, *q) < 1e-6);
        a.len() == b.len() && a.iter().all(near) && (signed_area(a) - signed_area(b)).abs() < 1e-6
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
