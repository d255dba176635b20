//! Shapes that come from files, and the warnings that they may not be what was meant.

use std::sync::Arc;

use super::Reader;
use crate::case::node::Node;
use crate::error::Result;
use crate::geometry::shape::{Bounds, Mask, Outline, Shape};
use crate::grid::Point;
use crate::input::decode;
use crate::shapes::{Fit, MAX_TEXT_BYTES, Read, Tone, doubt, mask, svg};
use crate::text::{short, significant};
use crate::warning::Warning;

/// A smaller stretch comes from rounding a size to whole pixels or cells.
const MAX_STRETCH: f64 = 1.02;
/// In cells: how far a drawing's shapes may reach past its page unremarked.
const MAX_OVERHANG: f64 = 0.5;

impl Reader<'_> {
    /// The key and the file, as a message names them.
    fn subject(&self) -> Result<String> {
        Ok(format!("{} ({})", self.node.path, self.node.get("file").text()?))
    }

    fn warn(&mut self, doubts: impl IntoIterator<Item = Warning>) -> Result<()> {
        let subject = self.subject()?;
        self.warnings.extend(doubts.into_iter().map(|doubt| doubt.about(&subject)));
        Ok(())
    }

    fn contents(&self, limit: u64) -> Result<Vec<u8>> {
        let node = self.node.get("file");
        self.case.read_file(&node.text()?, limit).map_err(|error| error.with_key(&node.path))
    }

    /// Makes an error name the file.
    fn of_file<T>(&self, result: Result<T>) -> Result<T> {
        let node = self.node.get("file");
        let name = node.text()?;
        result.map_err(|error| error.about(name).with_key(&node.path))
    }

    /// Passes on the doubts of a reading, and gives its shape.
    fn accept<T>(&mut self, read: Result<Read<T>>) -> Result<T> {
        let Read { shape, doubts } = self.of_file(read)?;
        self.warn(doubts)?;
        Ok(shape)
    }

    pub(super) fn coordinates(&mut self, parse: fn(&str) -> Result<Read<Vec<Point>>>) -> Result<Vec<Point>> {
        let text = decode(&self.contents(MAX_TEXT_BYTES)?);
        self.accept(parse(&text))
    }

    /// Where in `frame` a picture or a page of `size` lies.
    fn fitted(&mut self, size: Point, frame: Bounds) -> Result<Bounds> {
        if let Some(fit) = self.node.get("fit").optional(Node::word::<Fit>)? {
            return Ok(fit.place(size, frame));
        }
        let room = frame.size();
        let widening = (room[0] / size[0]) / (room[1] / size[1]);
        let stretch = widening.max(1.0 / widening);
        if stretch > MAX_STRETCH {
            let [width, height, room_width, room_height] = [size[0], size[1], room[0], room[1]].map(short);
            let finding = format!(
                "it is stretched {} times in {}, from {width} x {height} to {room_width} x {room_height}, so a circle \
                 becomes an ellipse",
                significant(stretch, 3),
                if widening > 1.0 { "x" } else { "y" }
            );
            let fix = "set `fit = \"contain\"` to keep its proportions, or `fit = \"stretch\"` if this is meant";
            self.warn([doubt(finding, fix).measured(stretch)])?;
        }
        Ok(frame)
    }

    fn on_lattice(&self, bounds: Bounds) -> Bounds {
        Bounds::of([bounds.min, bounds.max].map(|corner| self.units.to_lattice(corner)))
    }

    pub(super) fn image(&mut self) -> Result<Shape> {
        let tone = self.node.get("solid").optional(Node::word)?.unwrap_or(Tone::Dark);
        let frame = self.corners(true)?;
        let contents = self.contents(mask::MAX_BYTES)?;
        let solid = self.accept(mask::decode(&contents, tone))?;
        let placed = self.fitted([solid.ncols() as f64, solid.nrows() as f64], frame)?;
        Ok(Shape::Mask(Mask { solid: Arc::new(solid), bounds: self.on_lattice(placed) }))
    }

    pub(super) fn drawing(&mut self) -> Result<Vec<Shape>> {
        let solid = self.node.get("solid").optional(Node::word)?;
        let strokes = self.node.get("strokes").optional(|node| node.flag(false))?;
        let frame = self.corners(true)?;
        let text = decode(&self.contents(MAX_TEXT_BYTES)?);
        let document = self.of_file(svg::Document::parse(&text))?;
        let page = self.fitted(document.size(), frame)?;
        let cells = page.size().map(|length| length / self.units.dx);
        let drawing = self.accept(svg::read(&document, svg::Options { cells, solid, strokes }))?;
        if let Some(correction) = drawing.correction {
            self.corrected.push(format!("{}: {correction}", self.subject()?));
        }
        let place = |point: Point| [0, 1].map(|axis| page.min[axis] + point[axis] * page.size()[axis]);
        let placed = |outline: Outline| {
            let rings = outline.rings.into_iter().map(|ring| self.ring(ring.into_iter().map(place))).collect();
            Shape::Outline(Outline { rings, ..outline })
        };
        let shapes: Vec<Shape> = drawing.outlines.into_iter().map(placed).collect();
        let overhang = self.overhang(&shapes, self.on_lattice(page));
        if overhang > MAX_OVERHANG {
            let finding =
                format!("it is solid up to {} cells beyond its page, where a viewer shows nothing", short(overhang));
            let fix = "enlarge the page, or set `solid`, which keeps only what is on it";
            self.warn([doubt(finding, fix).measured(overhang)])?;
        }
        Ok(shapes)
    }

    /// In cells: how far `shapes` reach past `page`, where that is still in the domain.
    fn overhang(&self, shapes: &[Shape], page: Bounds) -> f64 {
        let Bounds { min, max } = Bounds::around(shapes);
        let along = |axis: usize| match self.grid.periodic[axis] {
            true => (page.min[axis] - min[axis]).max(max[axis] - page.max[axis]),
            false => (page.min[axis] - min[axis].max(0.0)).max(max[axis].min(self.grid.size()[axis]) - page.max[axis]),
        };
        along(0).max(along(1))
    }
}
