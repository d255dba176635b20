//! A polygon's corners from a file, left where they lie.

use super::coordinates::{self, without_counts};
use super::reading::{ShapeReading, doubt};
use crate::error::{Error, Result};
use crate::geometry::shape::{Bounds, Outline, Region, signed_area};
use crate::grid::Point;

/// Files of wings with several elements put this point between them.
const SEPARATOR: Point = [999.0; 2];
/// A surface runs from one end of the outline to the other, and so spans over this share of its width.
const MIN_SURFACE_SPAN: f64 = 0.8;
/// The share of the area that crossings may change unremarked. The surfaces at a sharp trailing edge may cross by the
/// rounding of their digits.
const MAX_CROSSED_AREA: f64 = 1e-3;

pub fn parse(text: &str) -> Result<ShapeReading<Vec<Point>>> {
    let ShapeReading { shape: points, mut doubts } = coordinates::read(text)?;
    let ring = ring_of(&points)?;
    if ring.len() < 3 {
        let cause = format!("it has {} points on lines of numbers alone, which make no polygon", ring.len());
        return Err(Error::input(cause)
            .help("give one x y pair a line, with no column of text or gaps, for three or more corners"));
    }
    if holds_several(&ring) {
        return Err(Error::input("it holds several outlines").help("give each a file and a [[body]] of its own"));
    }
    if crosses_itself(&ring) {
        doubts.push(doubt("its outline crosses itself", "give one outline a file, with the points in order round it"));
    }
    Ok(ShapeReading { shape: ring, doubts })
}

/// The points in order round the outline, each once.
fn ring_of(points: &[Point]) -> Result<Vec<Point>> {
    // A first corner with whole coordinates looks like Lednicer's counts. It is a corner unless two surfaces follow it.
    let may_have_counts = points.get(1..).and_then(second_surface).is_some();
    let corners = if may_have_counts { without_counts(points)? } else { points };
    let mut ring = corners.to_vec();
    if let Some(start) = second_surface(&ring) {
        ring[..start].reverse();
    }
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    Ok(ring)
}

/// Where the second surface starts, if the points are two that both run from one end to the other.
fn second_surface(points: &[Point]) -> Option<usize> {
    let width = Bounds::of(points.iter().copied()).size()[0];
    for heading in [1.0, -1.0] {
        let runs: Vec<&[Point]> = points.chunk_by(|from, to| (to[0] - from[0]) * heading >= 0.0).collect();
        if let [first, second] = runs[..]
            && is_surface(first, width)
            && is_surface(second, width)
        {
            return Some(first.len());
        }
    }
    None
}

/// `run` never turns back along x.
fn is_surface(run: &[Point], width: f64) -> bool {
    // The sides of a box also run one way, but in a single step: the others go straight up or down.
    let steps_along_x = run.windows(2).filter(|pair| pair[0][0] != pair[1][0]).count();
    let span = (run[run.len() - 1][0] - run[0][0]).abs();
    steps_along_x >= 2 && span > MIN_SURFACE_SPAN * width
}

fn holds_several(ring: &[Point]) -> bool {
    let closes_early = ring[1..].contains(&ring[0]);
    // In an outline that is itself about as large, the separator may be a true corner.
    let others = Bounds::of(ring.iter().copied().filter(|point| *point != SEPARATOR));
    let is_separated = ring.contains(&SEPARATOR) && others.max[1] < SEPARATOR[1] / 10.0;
    closes_early || is_separated
}

/// A ring that does not cross itself fills just the area that it encloses.
fn crosses_itself(ring: &[Point]) -> bool {
    let enclosed = signed_area(ring).abs();
    let Ok(filled) = Region::inside(&Outline { rings: vec![ring.to_vec()], even_odd: true }) else { return false };
    (filled.area() - enclosed).abs() > MAX_CROSSED_AREA * filled.area()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_stay_as_they_are_written() {
        // Its first corner could be the counts of the four that follow.
        let house = parse("x;y\n2;2\n8;2\n8;6\n5;8,5\n2;6\n2;2\n").unwrap();
        assert_eq!(house.shape, [[2.0, 2.0], [8.0, 2.0], [8.0, 6.0], [5.0, 8.5], [2.0, 6.0]]);
        assert!(house.doubts.is_empty());
        assert_eq!(parse("0 0\n1 0\n0 9").unwrap().shape.len(), 3);
    }

    #[test]
    fn a_header_orders_the_columns_and_a_spoilt_row_is_named() {
        assert_eq!(parse("Y (m),X (m)\n0,0\n0,4\n1,3").unwrap().shape, [[0.0, 0.0], [4.0, 0.0], [3.0, 1.0]]);
        for spoilt in ["n/a,0.5", "NaN,0.5", ",0.5", "#DIV/0!,0.5", "about 2,0.5"] {
            for line in [2, 3, 5] {
                let mut lines = vec!["x,y", "0,0", "4,0", "4,3", "2,5", "0,3"];
                lines.insert(line - 1, spoilt);
                let doubts = parse(&lines.join("\n")).unwrap().doubts;
                assert!(doubts[0].finding.starts_with(&format!("line {line} is skipped")), "{spoilt}");
            }
        }
        assert_eq!(parse("5\n0,0\n4,0\n4,3").unwrap().doubts, []);
        assert_eq!(parse("Plate 7\n0,0\n4,0\n# corner 3\n4,3\nDrawn in 1990").unwrap().doubts, []);
    }

    #[test]
    fn a_spoilt_first_or_last_corner_is_not_taken_for_a_title() {
        for spoilt in ["n/a,0.5", "NaN 0.5", "2,inf", ",0.5", "#DIV/0!,0.5", "#N/A;1"] {
            let first = parse(&format!("{spoilt}\n0,0\n4,0\n4,3")).unwrap().doubts;
            let last = parse(&format!("0,0\n4,0\n4,3\n{spoilt}")).unwrap().doubts;
            assert!(first[0].finding.starts_with("line 1 is skipped"), "{spoilt}");
            assert!(last[0].finding.starts_with("line 4 is skipped"), "{spoilt}");
        }
        assert_eq!(parse("y,x\nn/a,1\n0,0\n0,4\n1,3").unwrap().shape[1], [4.0, 0.0]);
    }

    #[test]
    fn two_surfaces_are_joined_into_one_ring() {
        for counts in ["", "3. 3.\n\n"] {
            let read = parse(&format!("flap\n{counts}5 0\n6 0.5\n7 -1\n\n5 0\n6 -0.8\n7 -1\n")).unwrap();
            assert_eq!(read.shape, [[7.0, -1.0], [6.0, 0.5], [5.0, 0.0], [6.0, -0.8]]);
        }
    }

    #[test]
    fn what_is_not_one_outline_is_named() {
        for between in ["0 0\n", "999.0 999.0\n"] {
            let error = parse(&format!("0 0\n1 0\n1 1\n0 1\n{between}3 0\n4 0\n4 1\n")).unwrap_err();
            assert!(error.to_string().contains("several outlines"));
        }
        assert!(parse("0 0\n2 0\n0 1\n3 1").unwrap().doubts[0].finding.contains("crosses itself"));
        assert!(parse("0 0\n1 1").unwrap_err().to_string().contains("2 points"));
    }
}
