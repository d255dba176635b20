//! Draws frames and writes them, on two threads beside the solver's.

use std::collections::BTreeMap;

use crate::case::{Picture, Plan};
use crate::error::Result;
use crate::output::{Folder, Worker, write_png};
use crate::render::{AutoRange, Painter, Scene};
use crate::solver::Preview;

/// The automatic range of each picture, by name.
pub type Ranges = BTreeMap<String, AutoRange>;

struct Easel {
    scene: Scene,
    folder: Folder,
    painters: BTreeMap<String, Painter>,
    ranges: Ranges,
    encoder: Worker<()>,
}

pub struct Studio(Worker<Easel>);

impl Plan {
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

impl Studio {
    pub fn new(scene: Scene, folder: &Folder, ranges: Ranges) -> Result<Studio> {
        Ok(Studio(Worker::new(Easel {
            scene,
            folder: folder.clone(),
            painters: BTreeMap::new(),
            ranges,
            encoder: Worker::new(())?,
        })?))
    }

    /// Waits only if the threads are behind. `preview` has blocks of the side that the picture's style asks for.
    pub fn draw(&mut self, picture: &Picture, index: u64, time: f64, preview: Preview) -> Result<()> {
        let picture = picture.clone();
        self.0.send(move |easel| {
            let fields = preview()?;
            let new_painter = || Painter::new(&easel.scene, &picture.style, &fields.solid, picture.every.is_some());
            let painter = easel.painters.entry(picture.name.clone()).or_insert_with(new_painter);
            let frame = painter.frame(&fields, time, easel.ranges.entry(picture.name.clone()).or_default());
            let path = easel.folder.frame(&picture.name, index);
            easel.encoder.send(move |()| write_png(&path, &frame))
        })
    }

    /// Waits until every frame is on the disk.
    pub fn flush(&mut self) -> Result<Ranges> {
        self.0.call(|easel| easel.encoder.call(|()| Ok(())).map(|()| easel.ranges.clone()))
    }
}
