//! One message to a page.
//!
//! It has the length of a JSON header as four bytes, and that header. A picture follows as its palette, its shades, and
//! any velocities as pairs of 16-bit integers. Numbers are little-endian, and rows run upwards.

use std::collections::BTreeMap;

use serde::Serialize;

use super::charts::ChartNews;
use super::look::{Look, RangeWish};
use super::scenery::Layout;
use super::sight::{Shown, Sight};
use super::status::FlowStatus;
use crate::error::{Error, Result};
use crate::grid::Point;
use crate::motion::Pose;
use crate::nest::BASE;
use crate::picture::{PictureField, Style};
use crate::render::{LiveFrame, LiveRange, Raster, Scene};
use crate::text::Named;

/// As many as fit under a colour bar on a phone.
const MOST_TICKS: f32 = 6.0;

#[derive(Serialize)]
struct Header<'a> {
    trouble: Option<String>,
    flow: Option<FlowHeader<'a>>,
}

#[derive(Serialize)]
struct FlowHeader<'a> {
    status: FlowStatus,
    /// Only if the page lacks it.
    layout: Option<&'a Layout>,
    charts: ChartNews,
    /// In the base grid's cells.
    poses: Vec<Pose>,
    picture: Picture,
}

/// In the case's units.
#[derive(Serialize)]
struct RasterPlace {
    corner: Point,
    side: f64,
    size: [usize; 2],
}

#[derive(Serialize)]
struct Tick {
    value: f64,
    /// Of the way along the bar.
    share: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Picture {
    field: &'static str,
    bar_name: String,
    /// Of the field's own values. The ticks are less any level that the bar's name gives.
    range: [f64; 2],
    ticks: Vec<Tick>,
    is_pale: bool,
    shades: RasterPlace,
    velocity: Option<RasterPlace>,
    /// What 1 stands for in the velocities.
    velocity_unit: f64,
    /// By the names of the fields. `None` outside the fluid.
    at_pointer: Option<BTreeMap<&'static str, f64>>,
}

/// What a range belongs to. With another, it starts afresh.
#[derive(PartialEq)]
struct RangeOwner {
    case: String,
    field: PictureField,
    wish: RangeWish,
    given: Option<[f64; 2]>,
}

/// Makes the frames of one page.
#[derive(Default)]
pub struct FrameMaker {
    range: LiveRange,
    range_owner: Option<RangeOwner>,
    /// The serial of the scenery whose layout the page has.
    sent_scenery: Option<u64>,
}

impl RasterPlace {
    fn of<T>(raster: &Raster<T>, scene: &Scene) -> RasterPlace {
        RasterPlace {
            corner: scene.units.to_case(raster.corner),
            side: raster.side * scene.units.dx,
            size: [raster.values.ncols(), raster.values.nrows()],
        }
    }
}

impl Picture {
    /// It appends its arrays to `arrays`.
    fn new(frame: &LiveFrame, look: &Look, scene: &Scene, style: &Style, arrays: &mut Vec<u8>) -> Picture {
        arrays.extend(frame.palette.iter().flatten());
        arrays.extend_from_slice(frame.shades.values.as_standard_layout().as_slice().unwrap_or_default());

        let velocity = look.wants_velocity.then(|| frame.velocity(style.view(scene.grid)));
        let components = || velocity.iter().flat_map(|raster| &raster.values).flatten();
        let velocity_unit = components().fold(0.0, |peak, part| part.abs().max(peak)) / f64::from(i16::MAX);
        arrays.extend(components().flat_map(|part| ((part / velocity_unit).round() as i16).to_le_bytes()));

        let at_pointer = look.pointer.and_then(|pointer| frame.at(scene.units.to_lattice(pointer))).map(|values| {
            let stored = values.stored.into_iter().map(|(quantity, value)| (quantity.name, value));
            [(style.quantity.name(), values.shown)].into_iter().chain(stored).collect()
        });
        let tick = |value: f64| Tick { value, share: frame.scale.share_of(value) };
        Picture {
            field: style.quantity.name(),
            bar_name: frame.bar_name.clone(),
            range: frame.scale.range.map(|end| end + frame.level),
            ticks: frame.scale.ticks(MOST_TICKS).into_iter().map(tick).collect(),
            is_pale: style.colours().is_pale(),
            shades: RasterPlace::of(&frame.shades, scene),
            velocity: velocity.as_ref().map(|raster| RasterPlace::of(raster, scene)),
            velocity_unit,
            at_pointer,
        }
    }
}

fn message(header: &Header, arrays: &[u8]) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(header).map_err(|cause| Error::machine(format!("cannot send a frame: {cause}")))?;
    Ok([&(json.len() as u32).to_le_bytes()[..], &json, arrays].concat())
}

impl FrameMaker {
    pub fn frame(&mut self, sight: Sight, look: &Look) -> Result<Vec<u8>> {
        let Some(Shown { status, scenery, charts, scene, poses, glimpse, .. }) = sight.flow else {
            return message(&Header { trouble: sight.trouble, flow: None }, &[]);
        };
        let glimpse = glimpse()?;
        let style = scenery.style(look, &scene, &glimpse.sets[BASE].quantities());
        let owner =
            RangeOwner { case: scene.name.clone(), field: style.quantity, wish: look.range, given: style.range };
        if self.range_owner.as_ref() != Some(&owner) {
            self.range = LiveRange::default();
            self.range_owner = Some(owner);
        }
        let frame = LiveFrame::new(&scene, &style, glimpse, scenery.drawing, &mut self.range);

        let mut arrays = Vec::new();
        let picture = Picture::new(&frame, look, &scene, &style, &mut arrays);
        let is_new = self.sent_scenery.replace(scenery.serial) != Some(scenery.serial);
        let poses =
            scene.motion.iter().flat_map(|motion| poses.iter().map(|pose| motion.within_domain(*pose))).collect();
        let flow = FlowHeader { status, layout: is_new.then_some(&scenery.layout), charts, poses, picture };
        message(&Header { trouble: sight.trouble, flow: Some(flow) }, &arrays)
    }
}
