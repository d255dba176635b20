//! A frame for a page to colour in: a shade for each cell in view, and the velocity at a few of them.

use std::time::{Duration, Instant};

use ndarray::{Array2, ArrayView2, Zip, s};

use super::captions::Captions;
use super::colour_scale::ColourScale;
use super::colours::{Colour, SOLID};
use super::cutout::{SolidEdge, cut_out};
use super::margin::SolidMargin;
use super::painter::SHADES;
use super::palette::evenly_spaced;
use super::range::AutoRange;
use super::ranging::{PictureKind, Ranging};
use super::sampling::Sampling;
use super::scene::Scene;
use super::subject::{Subject, level};
use crate::fields::{FieldSet, Glimpse};
use crate::geometry::shape::Bounds;
use crate::grid::{Grid, Point};
use crate::nest::BASE;
use crate::physics::quantities::FieldQuantity;
use crate::picture::Style;

/// The one after those of the colour map.
const SOLID_SHADE: u8 = SHADES as u8;
/// Enough for smooth lines, and few beside the shades.
const MOST_VELOCITIES: usize = 16_000;
/// An automatic range counts frames, and is made for films of about this many seconds a frame.
const BETWEEN_RANGES: Duration = Duration::from_millis(200);

/// Who draws the bodies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BodyDrawing {
    /// The page, from their outlines. The fluid's colours then go on a little way under those.
    Outlines,
    Cells,
}

/// Values on square cells. Arrays are indexed `[y, x]`, and places are in the cells of the scene's grid.
pub struct Raster<T> {
    /// The lower left one.
    pub corner: Point,
    pub side: f64,
    pub values: Array2<T>,
}

pub struct LiveFrame {
    /// Indices into the `palette`.
    pub shades: Raster<u8>,
    pub palette: Vec<Colour>,
    pub scale: ColourScale,
    /// What the colours stand for, with its unit.
    pub bar_name: String,
    /// What has been taken from the values before they were coloured.
    pub level: f64,
    sampling: Sampling,
    fields: FieldSet,
    subject: Subject,
}

/// What a frame has at one point.
pub struct PointValues {
    /// That of the colours.
    pub shown: f64,
    pub stored: Vec<(FieldQuantity, f64)>,
}

/// The colour bar of one viewer and one field, from frame to frame.
#[derive(Default)]
pub struct LiveRange {
    auto_range: AutoRange,
    latest: Option<(Instant, ColourScale)>,
}

impl LiveRange {
    fn scale(&mut self, scene: &Scene, style: &Style, subject: &mut Subject) -> ColourScale {
        if let Some((when, scale)) = self.latest
            && when.elapsed() < BETWEEN_RANGES
        {
            return scale;
        }
        subject.measure(style);
        let scale = Ranging::new(scene, style.quantity, PictureKind::Still).scale(style, subject, &mut self.auto_range);
        self.latest = Some((Instant::now(), scale));
        scale
    }
}

/// The glimpse on one uniform grid.
fn sampled(scene: &Scene, style: &Style, mut glimpse: Glimpse, bodies: BodyDrawing) -> (Sampling, FieldSet) {
    if let Some(nest) = &scene.nest {
        let sampling = Sampling::new(scene, style);
        let edge = if bodies == BodyDrawing::Outlines { SolidEdge::Hidden } else { SolidEdge::Shown };
        return (sampling, cut_out(nest, &glimpse.sets, sampling, edge));
    }
    let fields = glimpse.sets.remove(BASE);
    let rows = glimpse.excerpt.rows;
    let periodic = [scene.grid.periodic[0], scene.grid.periodic[1] && rows.len() == scene.grid.ny];
    let grid = Grid { nx: fields.solid.ncols(), ny: fields.solid.nrows(), periodic };
    (Sampling { corner: [0.0, rows.start as f64], side: glimpse.excerpt.side as f64, grid }, fields)
}

impl Sampling {
    /// The part of `values` that `view` needs.
    fn seen<'a, T>(self, values: &'a Array2<T>, view: Bounds) -> (Point, ArrayView2<'a, T>) {
        let [columns, rows] = [0, 1].map(|axis| {
            let cell = |at: f64| ((at - self.corner[axis]) / self.side) as usize;
            let end = cell(view.max[axis]).saturating_add(2).min(self.grid.cells()[axis]);
            cell(view.min[axis]).saturating_sub(1).min(end - 1)..end
        });
        let first = [columns.start, rows.start];
        let corner = [0, 1].map(|axis| self.corner[axis] + first[axis] as f64 * self.side);
        (corner, values.slice(s![rows, columns]))
    }
}

impl LiveFrame {
    pub fn new(
        scene: &Scene,
        style: &Style,
        glimpse: Glimpse,
        bodies: BodyDrawing,
        range: &mut LiveRange,
    ) -> LiveFrame {
        let (sampling, fields) = sampled(scene, style, glimpse, bodies);
        let mut subject = Subject::of_fields(scene, style, sampling, &fields);
        let scale = range.scale(scene, style, &mut subject);
        if bodies == BodyDrawing::Outlines {
            SolidMargin::new(&subject.solid, sampling.grid).fill(&mut subject.values);
        }

        let view = style.view(scene.grid);
        let (corner, values) = sampling.seen(&subject.values, view);
        let (_, solid) = sampling.seen(&subject.solid, view);
        let [low, high] = scale.positions();
        let shades_per_unit = (SHADES - 1) as f64 / (high - low);
        let shades = Zip::from(values).and(solid).map_collect(|value, is_solid| {
            let shade = ((scale.position_of(f64::from(*value)) - low) * shades_per_unit + 0.5) as u8;
            if *is_solid && bodies == BodyDrawing::Cells { SOLID_SHADE } else { shade.min(SOLID_SHADE - 1) }
        });
        LiveFrame {
            shades: Raster { corner, side: sampling.side, values: shades },
            palette: evenly_spaced(SHADES).map(|at| style.colours().colour(at)).chain([SOLID]).collect(),
            scale,
            bar_name: Captions::new(scene, style).bar_name,
            sampling,
            fields,
            subject,
            level: level(scene, style),
        }
    }

    /// At every few cells of `view`, in the case's units. It is zero in solids.
    pub fn velocity(&self, view: Bounds) -> Raster<Point> {
        let [(corner, ux), (_, uy)] = self.fields.velocity().map(|component| self.sampling.seen(component, view));
        let stride = (ux.len() as f64 / MOST_VELOCITIES as f64).sqrt().ceil();
        let every = s![..;stride as usize, ..;stride as usize];
        Raster {
            // The centre of its first cell is that of the first which it takes.
            corner: corner.map(|at| at - (stride - 1.0) / 2.0 * self.sampling.side),
            side: stride * self.sampling.side,
            values: Zip::from(ux.slice(every)).and(uy.slice(every)).map_collect(|ux, uy| [*ux, *uy]),
        }
    }

    /// Of the cell that holds `point`. `None` outside the frame, and where the shown field has no value.
    pub fn at(&self, point: Point) -> Option<PointValues> {
        let Sampling { corner, side, grid } = self.sampling;
        let index = |axis: usize| {
            let cells = (point[axis] - corner[axis]) / side;
            (0.0..grid.size()[axis]).contains(&cells).then_some(cells as usize)
        };
        let cell = [index(1)?, index(0)?];
        (!self.subject.solid[cell]).then(|| PointValues {
            shown: f64::from(self.subject.values[cell]) + self.level,
            stored: self.fields.fields.iter().map(|field| (field.quantity, field.values[cell])).collect(),
        })
    }
}
