//! What changes only when the flow is built again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use super::look::{Look, RangeWish};
use super::outlines::{BodyOutline, Outlines};
use crate::case::Plan;
use crate::geometry::shape::Bounds;
use crate::grid::Point;
use crate::output::file_stem;
use crate::physics::quantities::{Dimension, FieldQuantity};
use crate::picture::{Overlay, PictureField, Spacing, Style};
use crate::render::{BodyDrawing, Scene};
use crate::text::Named;
use crate::view::editing::{Document, SliderRange};

/// A page could not mark more.
const MOST_PROBES: usize = 200;

/// Whose flow a view shows.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Purpose {
    /// Its own. It goes on while nobody watches, and the page may open another case.
    Command,
    /// A program's, which it steps only while a page is open.
    Script,
}

#[derive(Serialize)]
struct FieldChoice {
    name: &'static str,
    label: String,
}

#[derive(Serialize)]
struct ProbeMark {
    name: String,
    at: Point,
}

/// Places are in the case's units, but for those of the bodies.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    name: String,
    file_stem: String,
    purpose: Purpose,
    domain: [Point; 2],
    periodic: [bool; 2],
    cells: [usize; 2],
    dx: f64,
    finest_dx: f64,
    /// Of the finer blocks.
    blocks: Vec<[Point; 2]>,
    /// These three are as in the case's first picture.
    home: [Point; 2],
    first_field: &'static str,
    has_streamlines: bool,
    fields: Vec<FieldChoice>,
    reference_length: f64,
    reference_velocity: f64,
    reference_time: f64,
    time_unit: Option<String>,
    bodies: Vec<BodyOutline>,
    probes: Vec<ProbeMark>,
    parameters: Vec<SliderRange>,
    reynolds: SliderRange,
}

pub struct Scenery {
    /// No two in a process have the same.
    pub serial: u64,
    pub layout: Layout,
    pub scene: Arc<Scene>,
    pub drawing: BodyDrawing,
    /// Those of the case's pictures.
    styles: Vec<Style>,
}

impl Scenery {
    pub fn new(document: &Document, plan: &Plan, purpose: Purpose) -> Scenery {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let scene = plan.scene();
        let styles = Vec::from_iter(plan.outputs.pictures.iter().map(|picture| picture.style.clone()));
        let usual = plan.outputs.usual_style(PictureField::Speed);
        let first = styles.first().unwrap_or(&usual);
        let home = if first.following.is_some() { &usual } else { first }.view(scene.grid);

        let corners = |bounds: Bounds| [bounds.min, bounds.max].map(|corner| plan.units.to_case(corner));
        let is_offered = |field: &PictureField| {
            *field != PictureField::Streamlines && field.require_among(&plan.physics.quantities.fields).is_ok()
        };
        let choice = |field: PictureField| FieldChoice { name: field.name(), label: scene.name_of(field) };
        let probes = plan.outputs.probes.iter().rev().take(MOST_PROBES).rev();
        let Outlines { bodies, drawing } = Outlines::of(plan);
        let layout = Layout {
            name: scene.name.clone(),
            file_stem: file_stem(&scene.name),
            purpose,
            domain: corners(plan.nest.blocks[0].bounds()),
            periodic: scene.grid.periodic,
            cells: scene.grid.cells(),
            dx: plan.units.dx,
            finest_dx: plan.finest().units.dx,
            blocks: plan.nest.blocks[1..].iter().map(|block| corners(block.bounds())).collect(),
            home: corners(home),
            first_field: first.quantity.coloured_by().name(),
            has_streamlines: first.has_streamlines(),
            fields: PictureField::choices().into_iter().filter(is_offered).map(choice).collect(),
            reference_length: plan.scales.length,
            reference_velocity: plan.scales.velocity,
            reference_time: plan.scales.time(),
            time_unit: scene.unit_labels.of(Dimension::TIME),
            bodies,
            probes: probes
                .map(|probe| ProbeMark { name: probe.name.clone(), at: plan.units.to_case(probe.at) })
                .collect(),
            parameters: document.opening.parameters.clone(),
            reynolds: document.opening.reynolds.clone(),
        };
        Scenery { serial: SERIALS.fetch_add(1, Ordering::Relaxed), layout, scene: Arc::new(scene), drawing, styles }
    }

    /// For a flow in `scene` that has these `quantities`. A field that it lacks gives way to the speed.
    pub fn style(&self, look: &Look, scene: &Scene, quantities: &[FieldQuantity]) -> Style {
        let field = look.field.require_among(quantities).map_or(PictureField::Speed, |()| look.field.coloured_by());
        let of_case = self.styles.iter().find(|style| style.quantity.coloured_by() == field);
        let range = match look.range {
            RangeWish::Usual => of_case.and_then(|style| style.range),
            RangeWish::Automatic => None,
            RangeWish::Given(range) => Some(range),
        };
        let region = look.region(scene);
        let pixels = region.size()[0] / look.cells_per_pixel(scene);
        let style = Style {
            range,
            colormap: of_case.and_then(|style| style.colormap),
            spacing: of_case.map_or(Spacing::Linear, |style| style.spacing),
            region: Some(region),
            subdivision: scene.nest.as_ref().map_or(1.0, |nest| nest.finest_scale()),
            width: Some((pixels as usize).max(1)),
            frame: false,
            overlay: Overlay::None,
            ..Style::of(field)
        };
        // A logarithmic bar cannot have every range.
        if style.validate_range().is_ok() { style } else { Style { spacing: Spacing::Linear, ..style } }
    }
}
