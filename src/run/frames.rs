//! Draws frames and writes them, on two threads beside the solver's.

use std::collections::BTreeMap;

use crate::case::{Plan, PlannedPicture};
use crate::error::Result;
use crate::output::{Folder, Worker, write_png};
use crate::render::{AutoRange, Painter, PictureKind, Scene};
use crate::solver::Preview;

/// The automatic range of each picture, by name.
pub type Ranges = BTreeMap<String, AutoRange>;

/// What the drawing thread holds.
struct DrawingState {
    scene: Scene,
    folder: Folder,
    painters: BTreeMap<String, Painter>,
    ranges: Ranges,
    /// The thread that encodes and writes the frames.
    encoder: Worker<()>,
}

impl DrawingState {
    fn draw(&mut self, picture: &PlannedPicture, index: u64, time: f64, preview: Preview) -> Result<()> {
        let fields = preview()?;
        let kind = if picture.every.is_some() { PictureKind::Film } else { PictureKind::Still };
        let new_painter = || Painter::new(&self.scene, &picture.style, &fields.solid, kind);
        let painter = self.painters.entry(picture.name.clone()).or_insert_with(new_painter);
        let range = self.ranges.entry(picture.name.clone()).or_default();
        let frame = painter.frame(&fields, time, range);
        let path = self.folder.frame(&picture.name, index);
        self.encoder.send(move |()| write_png(&path, &frame))
    }

    fn flush(&mut self) -> Result<Ranges> {
        // Jobs are done in order, so an empty one is done once all the others are.
        self.encoder.call(|()| Ok(()))?;
        Ok(self.ranges.clone())
    }
}

impl Plan {
    /// What its pictures show besides the fields.
    pub fn scene(&self) -> Scene {
        Scene {
            name: self.case.name().to_owned(),
            grid: self.grid(),
            units: self.units,
            boundaries: Some(self.boundaries.clone()),
            pressure_level: self.start_level(),
            length: self.scales.length,
            velocity: self.scales.velocity,
            prescribed_speed: self.scales.prescribed_speed,
        }
    }
}

pub struct FrameWriter(Worker<DrawingState>);

impl FrameWriter {
    /// `ranges` are those that earlier frames have reached.
    pub fn new(scene: Scene, folder: &Folder, ranges: Ranges) -> Result<FrameWriter> {
        let encoder = Worker::new(())?;
        let state = DrawingState { scene, folder: folder.clone(), painters: BTreeMap::new(), ranges, encoder };
        Ok(FrameWriter(Worker::new(state)?))
    }

    /// Waits only if the threads are behind. `preview` has blocks of the side that the picture's style asks for.
    pub fn draw(&mut self, picture: &PlannedPicture, index: u64, time: f64, preview: Preview) -> Result<()> {
        let picture = picture.clone();
        self.0.send(move |state| state.draw(&picture, index, time, preview))
    }

    /// Waits until every frame is on the disk.
    pub fn flush(&mut self) -> Result<Ranges> {
        self.0.call(DrawingState::flush)
    }
}
