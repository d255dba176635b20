//! Shapes that come from files, and the warnings that they may not be what was meant.

use std::sync::Arc;

use ndarray::Array2;

use super::reader::BodyReader;
use crate::case::keys::Word;
use crate::error::Result;
use crate::geometry::shape::{Bounds, Mask, Outline, Shape};
use crate::grid::Point;
use crate::input::decode;
use crate::shapes::{MAX_TEXT_BYTES, ShapeReading, Tone, doubt, mask, svg};
use crate::text::{short, significant};
use crate::warning::Warning;

/// A smaller stretch comes from rounding a size to whole pixels or cells.
const MAX_STRETCH: f64 = 1.02;
/// In cells: how far a drawing's shapes may reach past its page unremarked. Less covers no further site.
const MAX_OVERHANG: f64 = 0.5;

type SolidPixels = Arc<Array2<bool>>;

impl BodyReader<'_> {
    pub fn coordinates(&mut self, parse: fn(&str) -> Result<ShapeReading<Vec<Point>>>) -> Result<Vec<Point>> {
        let text = decode(&self.contents(MAX_TEXT_BYTES)?);
        self.accept(parse(&text))
    }

    pub fn image(&mut self) -> Result<Shape> {
        let tone = self.keys.solid.map_or(Tone::Dark, Word::get);
        let frame = self.frame()?;
        let reading = self.picture(tone)?;
        let solid = self.accept(Ok(reading))?;
        let placed = self.fitted([solid.ncols() as f64, solid.nrows() as f64], frame);
        Ok(Shape::Mask(Mask { solid, bounds: self.on_lattice(placed) }))
    }

    /// Variants that lay one picture in different places, or on different grids, share it too.
    fn picture(&self, tone: Tone) -> Result<ShapeReading<SolidPixels>> {
        let read = || {
            let contents = self.contents(mask::MAX_BYTES)?;
            let ShapeReading { shape, doubts } = self.naming_file(mask::decode(&contents, tone))?;
            Ok(ShapeReading { shape: Arc::new(shape), doubts })
        };
        let weigh = |picture: &Result<ShapeReading<SolidPixels>>| picture.as_ref().map_or(0, |read| read.shape.len());
        // An error names the table, so that is among the inputs.
        self.case.shared((self.path, &self.keys.file, tone), weigh, read)
    }

    pub fn drawing(&mut self) -> Result<Vec<Shape>> {
        let frame = self.frame()?;
        let text = decode(&self.contents(MAX_TEXT_BYTES)?);
        let document = self.naming_file(svg::SvgDocument::parse(&text))?;
        let page = self.fitted(document.size(), frame);
        let options = svg::DrawingOptions {
            cells: page.size().map(|length| length / self.units.dx),
            solid: self.keys.solid.map(Word::get),
            strokes: self.keys.strokes,
        };
        let drawing = self.accept(svg::read(&document, options))?;
        if let Some(correction) = drawing.correction {
            let phrase = format!("{}: {correction}", self.subject());
            self.findings.corrections.push(phrase);
        }
        let shapes: Vec<Shape> = drawing.outlines.into_iter().map(|outline| self.on_page(outline, page)).collect();
        self.warn_of_overhang(&shapes, self.on_lattice(page));
        Ok(shapes)
    }

    fn contents(&self, limit: u64) -> Result<Vec<u8>> {
        let file = self.required(self.keys.file.as_deref(), "file")?;
        self.case.read_file(file, limit).map_err(|error| error.with_key(&self.key("file")))
    }

    fn file_name(&self) -> &str {
        self.keys.file.as_deref().unwrap_or_default()
    }

    /// The key and the file, as a message names them.
    fn subject(&self) -> String {
        format!("{} ({})", self.path, self.file_name())
    }

    fn warn(&mut self, doubt: Warning) {
        let warning = doubt.about(self.subject());
        self.findings.warnings.push(warning);
    }

    fn naming_file<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.about(self.file_name()).with_key(&self.key("file")))
    }

    /// Passes on the doubts of a reading, and gives its shape.
    fn accept<T>(&mut self, reading: Result<ShapeReading<T>>) -> Result<T> {
        let ShapeReading { shape, doubts } = self.naming_file(reading)?;
        for doubt in doubts {
            self.warn(doubt);
        }
        Ok(shape)
    }

    /// The rectangle that a picture or a page is laid over. Its corners default to the domain's.
    fn frame(&self) -> Result<Bounds> {
        let min = self.keys.min.unwrap_or(self.units.to_case([0.0; 2]));
        let max = self.keys.max.unwrap_or(self.units.to_case(self.grid.size()));
        self.corners(min, max)
    }

    /// Where in `frame` a picture or a page of `size` lies.
    fn fitted(&mut self, size: Point, frame: Bounds) -> Bounds {
        match self.keys.fit {
            Some(fit) => fit.get().place(size, frame),
            None => {
                self.warn_of_stretch(size, frame.size());
                frame
            }
        }
    }

    fn warn_of_stretch(&mut self, size: Point, room: Point) {
        let widening = (room[0] / size[0]) / (room[1] / size[1]);
        let stretch = widening.max(1.0 / widening);
        if stretch > MAX_STRETCH {
            let [width, height] = size.map(short);
            let [room_width, room_height] = room.map(short);
            let finding = format!(
                "it is stretched {} times in {}, from {width} x {height} to {room_width} x {room_height}, so a circle \
                 becomes an ellipse",
                significant(stretch, 3),
                if widening > 1.0 { "x" } else { "y" }
            );
            let fix = "set `fit = \"contain\"` to keep its proportions, or `fit = \"stretch\"` if this is meant";
            self.warn(doubt(finding, fix).measured(stretch));
        }
    }

    fn on_lattice(&self, bounds: Bounds) -> Bounds {
        Bounds::of([bounds.min, bounds.max].map(|corner| self.units.to_lattice(corner)))
    }

    /// The coordinates of `outline` run from 0 to 1 across the page.
    fn on_page(&self, outline: Outline, page: Bounds) -> Shape {
        let place = |point: Point| [0, 1].map(|axis| page.min[axis] + point[axis] * page.size()[axis]);
        let rings = outline.rings.into_iter().map(|ring| self.ring(ring.into_iter().map(place))).collect();
        Shape::Outline(Outline { rings, ..outline })
    }

    /// Only what is still in the domain counts.
    fn warn_of_overhang(&mut self, shapes: &[Shape], page: Bounds) {
        let mut solid = Bounds::around(shapes);
        for axis in (0..2).filter(|axis| !self.grid.periodic[*axis]) {
            solid.min[axis] = solid.min[axis].max(0.0);
            solid.max[axis] = solid.max[axis].min(self.grid.size()[axis]);
        }
        let along = |axis: usize| (page.min[axis] - solid.min[axis]).max(solid.max[axis] - page.max[axis]);
        let overhang = along(0).max(along(1));
        if overhang > MAX_OVERHANG {
            let finding =
                format!("it is solid up to {} cells beyond its page, where a viewer shows nothing", short(overhang));
            let fix = "enlarge the page, or set `solid`, which keeps only what is on it";
            self.warn(doubt(finding, fix).measured(overhang));
        }
    }
}
