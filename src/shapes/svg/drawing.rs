//! Reads a drawing's solids as the keys of its body ask.

use super::any_tone::all_but_ground;
use super::cutter::Cutter;
use super::document::SvgDocument;
use super::ground::ground_layers;
use super::layers::{LayerStack, Strokes};
use super::omission::Omission;
use super::one_tone::painted_in;
use crate::error::{Error, Result};
use crate::geometry::shape::Outline;
use crate::grid::Point;
use crate::shapes::reading::{ShapeReading, doubt};
use crate::shapes::tone::Tone;
use crate::text::short;
use crate::warning::Warning;

#[derive(Clone, Copy)]
pub struct DrawingOptions {
    /// The page's size on the grid, which sets how finely curves are followed.
    pub cells: Point,
    /// `None` makes every fill solid but the ground.
    pub solid: Option<Tone>,
    /// Whether strokes count, like fills. `None` leaves them out, as `false` does, but with a warning.
    pub strokes: Option<bool>,
}

#[derive(Debug)]
pub struct Drawing {
    pub outlines: Vec<Outline>,
    /// Why the outlines are not those that release 0.1 read, if they are not. A run that it began resumes with these.
    pub correction: Option<&'static str>,
}

pub fn read(document: &SvgDocument, options: DrawingOptions) -> Result<ShapeReading<Drawing>> {
    let strokes = if options.strokes == Some(true) { Strokes::Painted } else { Strokes::LeftOut };
    let mut cutter = Cutter::default();
    let stack = LayerStack::of(document, options.cells, strokes, &mut cutter)?;
    if !stack.has_fill && stack.layers.is_empty() {
        return Err(Error::input("it has no filled path")
            .help("give the shapes a fill, or set `strokes = true`; convert text to paths first"));
    }
    let grounds = ground_layers(&stack, document);
    let correction = correction(&stack, &grounds, options);

    let mut doubts = stack.doubts;
    doubts.extend(omissions_in_doubt(document, strokes));
    if options.strokes.is_none() {
        doubts.extend(missed_strokes_in_doubt(&stack.missed_strokes));
    }
    let solids = match options.solid {
        Some(tone) => painted_in(tone, stack.layers, &grounds, &mut cutter)?,
        None => all_but_ground(stack.layers, &grounds),
    };
    doubts.extend(solids.doubts);
    if solids.shape.is_empty() {
        let fix = "check `solid` and `strokes`, and that the shapes lie on the page and within their clips";
        doubts.push(doubt("nothing in it is solid", fix));
    }
    Ok(ShapeReading { shape: Drawing { outlines: solids.shape, correction }, doubts })
}

/// See [`Drawing::correction`].
fn correction(stack: &LayerStack, grounds: &[usize], options: DrawingOptions) -> Option<&'static str> {
    let drops_ground = options.solid.is_none() && !grounds.is_empty();
    if drops_ground && stack.is_clipped {
        Some("its ground is not solid, and its clips apply")
    } else if drops_ground {
        Some("its ground is not solid")
    } else if stack.is_clipped {
        Some("its clips apply")
    } else if stack.is_moved {
        Some("its symbols lie where a viewer shows them")
    } else {
        None
    }
}

fn omissions_in_doubt(document: &SvgDocument, strokes: Strokes) -> Vec<Warning> {
    let matters = |omission: &Omission| *omission != Omission::FixedStrokeWidth || strokes == Strokes::Painted;
    document.omissions.iter().copied().filter(matters).map(Omission::warning).collect()
}

fn missed_strokes_in_doubt(widths: &[f64]) -> Option<Warning> {
    let widest = widths.iter().copied().reduce(f64::max)?;
    let finding = match widths.len() {
        1 => format!("a stroke, {} cells wide, is ignored", short(widest)),
        count => format!("{count} strokes, up to {} cells wide, are ignored", short(widest)),
    };
    let fix = "set `strokes = true` to make strokes solid, or `strokes = false` if they are not";
    Some(doubt(finding, fix).measured(widest))
}
