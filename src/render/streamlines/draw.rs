//! Draws the lines, each with an arrow.

use super::directions::{Directions, moved};
use super::trace::{STEP, trace};
use crate::picture::{Figure, Pixel};
use crate::render::drawing::{Drawing, Outline, Pen, Tint};

/// The spacing between lines follows the size of the text.
const SPACING_IN_EMS: f32 = 0.8;
/// Even a narrow plot has about this many lines across.
const FEWEST_LINES: f32 = 20.0;
/// In pixels. Closer lines would merge.
const LEAST_SPACING: f32 = 5.0;
const LINE_WIDTHS_PER_SPACING: f32 = 13.0;
/// In pixels. A thinner line would fade away.
const LEAST_LINE_WIDTH: f32 = 0.6;
/// In spacings. A shorter line gets no arrow.
const SHORTEST_WITH_ARROW: f32 = 5.0;

pub fn draw(plot: &mut Drawing, figure: &Figure, directions: &Directions, tint: Tint) {
    let spacing = spacing(figure);
    let width = (spacing / LINE_WIDTHS_PER_SPACING).max(LEAST_LINE_WIDTH);
    for (index, line) in trace(directions, spacing).iter().enumerate() {
        plot.stroke(Outline::Open(line.clone()), Pen::new(tint, width));
        if line.len() as f32 * STEP > SHORTEST_WITH_ARROW * spacing
            && let Some(arrow) = arrowhead(directions, place_of_arrow(line, index), spacing)
        {
            plot.fill(arrow, tint);
        }
    }
}

/// In pixels.
fn spacing(figure: &Figure) -> f32 {
    let [width, height] = figure.plot.size;
    let widest = width.min(height) as f32 / FEWEST_LINES;
    (SPACING_IN_EMS * figure.em).min(widest).max(LEAST_SPACING)
}

/// Somewhere in the middle three fifths of the `index`th line. Steps of the golden section keep the arrows of
/// neighbours from lining up.
fn place_of_arrow(line: &[Pixel], index: usize) -> Pixel {
    const GOLDEN_SECTION: f32 = 0.618;
    let share = 0.2 + 0.6 * (GOLDEN_SECTION * index as f32).fract();
    line[(share * line.len() as f32) as usize]
}

/// A triangle around `place` that points downstream.
fn arrowhead(directions: &Directions, place: Pixel, spacing: f32) -> Option<Outline> {
    // Its size is the distance from `place` back to its base. The last two are multiples of that.
    const SIZES_PER_SPACING: f32 = 4.5;
    const TIP_AHEAD: f32 = 1.3;
    const HALF_WIDTH: f32 = 0.9;

    let size = spacing / SIZES_PER_SPACING;
    let [x, y] = directions.at(place)?;
    let tip = moved(place, [x, y], TIP_AHEAD * size);
    let base = moved(place, [x, y], -size);
    Some(Outline::polygon(vec![tip, moved(base, [-y, x], HALF_WIDTH * size), moved(base, [y, -x], HALF_WIDTH * size)]))
}
