//! Edits that move, resize, turn and erase what a case has.

use serde::Deserialize;
use toml::{Table, Value};

use super::document::{BODIES, Document, PROBES, name_of};
use super::drawing::snapped;
use super::formulas::{names_in, transform};
use crate::case::Plan;
use crate::error::{Error, Result};
use crate::geometry::shape::{Bounds, Shape, minus, plus};
use crate::grid::Point;
use crate::motion::Pose;
use crate::simulation::Simulation;

const POINT_KEYS: [&str; 5] = ["center", "min", "max", "leading_edge", "pivot"];
const LENGTH_KEYS: [&str; 2] = ["radius", "chord"];
/// Their expressions are of the domain's x and y, and so would stay behind.
const SURFACE_KEYS: [&str; 3] = ["surface_velocity", "scalar", "scalar_flux"];

/// One `[[body]]` table. Its name shows whether the page had an outdated list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodyAddress {
    entry: usize,
    name: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placing {
    shift: Point,
    /// These two are about the body's middle.
    scale: f64,
    /// Anticlockwise.
    degrees: f64,
}

fn add_degrees(keys: &mut Table, key: &str, degrees: f64) {
    transform(keys.entry(key).or_insert(0.into()), 1.0, degrees);
}

fn shape_of(keys: &Table) -> String {
    keys.get("shape").and_then(Value::as_str).unwrap_or_default().trim().to_lowercase()
}

/// The shapes of the tables at `entries`, in lattice units.
fn shapes<'a>(plan: &'a Plan, entries: &'a [usize]) -> impl Iterator<Item = &'a Shape> {
    plan.boundaries.all_parts().filter(|part| entries.contains(&part.entry)).map(|part| &part.shape)
}

impl Placing {
    /// Refuses what would change a body in more than its place, its size and its angle.
    fn require_possible(self, keys: &Table, shapes_of_body: usize) -> Result<()> {
        let is_coordinate = |name: &&str| ["x", "y"].iter().any(|axis| name.eq_ignore_ascii_case(axis));
        let is_placed = |key: &&&str| keys.get(**key).is_some_and(|value| names_in(value).iter().any(is_coordinate));
        if let Some(key) = SURFACE_KEYS.iter().find(is_placed) {
            return Err(Error::input(format!("this body's `{key}` is written in x and y, and would stay behind"))
                .help("give its place as parameters that both use, and move it with their sliders"));
        }
        let why_not = if matches!(shape_of(keys).as_str(), "image" | "svg") {
            "a drawing or a picture"
        } else if shapes_of_body > 1 {
            "a body of several shapes"
        } else if keys.get("points").is_some_and(|points| !names_in(points).is_empty()) {
            "a polygon whose corners are formulas"
        } else {
            return Ok(());
        };
        if self.degrees == 0.0 {
            return Ok(());
        }
        Err(Error::input(format!("{why_not} cannot be turned here")).help("turn it in its file, or draw it again"))
    }

    /// Gives `keys` the places that it leaves to a file or to the domain.
    fn spell_out(self, keys: &mut Table, entry: usize, middle: Point, plan: &Plan) {
        let shape = shape_of(keys);
        if shape == "image" || shape == "svg" {
            keys.entry("min").or_insert(plan.units.origin.to_vec().into());
            keys.entry("max").or_insert(plan.units.to_case(plan.grid().size()).to_vec().into());
        }
        if shape == "polygon"
            && (self.degrees != 0.0 || keys.contains_key("file"))
            && let Some(Shape::Outline(outline)) = shapes(plan, &[entry]).next()
        {
            let axes = Pose { pivot: middle, angle: self.degrees.to_radians() }.axes();
            let turned = |corner: &Point| axes.to_domain(minus(plan.units.to_case(*corner), middle)).to_vec();
            keys.remove("file");
            keys.insert("points".to_owned(), Vec::from_iter(outline.rings.iter().flatten().map(turned)).into());
        }
    }

    fn turn(self, keys: &mut Table) {
        match shape_of(keys).as_str() {
            _ if self.degrees == 0.0 => {}
            "airfoil" => add_degrees(keys, "angle_of_attack", -self.degrees),
            "rectangle" => add_degrees(keys, "angle", self.degrees),
            _ => {}
        }
    }

    fn shift_and_scale(self, keys: &mut Table, middle: Point) {
        let offset = plus(self.shift, middle.map(|along| (1.0 - self.scale) * along));
        let carry = |point: &mut Value| {
            for (along, offset) in point.as_array_mut().into_iter().flatten().zip(offset) {
                transform(along, self.scale, offset);
            }
        };
        for (key, value) in keys {
            if POINT_KEYS.contains(&key.as_str()) {
                carry(value);
            } else if LENGTH_KEYS.contains(&key.as_str()) {
                transform(value, self.scale, 0.0);
            } else if key == "points" {
                value.as_array_mut().into_iter().flatten().for_each(carry);
            }
        }
    }
}

impl Document {
    fn body_at(&self, address: &BodyAddress) -> Result<&Value> {
        let is_meant = |keys: &&Value| name_of(keys).is_none_or(|name| name == address.name);
        self.entries(BODIES).get(address.entry).filter(is_meant).ok_or_else(|| {
            Error::input(format!("`{}` is no [[body]] of the case as it now stands", address.name))
                .help("try again; a `solid` that a program gave as an array can be changed only there")
        })
    }

    /// Shapes that have been given one name go together.
    pub(super) fn place(&mut self, address: &BodyAddress, placing: Placing, plan: &Plan) -> Result<()> {
        let name = name_of(self.body_at(address)?);
        let mut bodies = self.entries(BODIES).to_vec();
        let goes_along =
            |entry: &usize| *entry == address.entry || (name.is_some() && name_of(&bodies[*entry]) == name);
        let entries = Vec::from_iter((0..bodies.len()).filter(goes_along));

        // The running flow has the body where this drag has taken it so far, and a file's points are needed as given.
        let has_points_in_file = |entry: &usize| {
            bodies[*entry].as_table().is_some_and(|keys| shape_of(keys) == "polygon" && keys.contains_key("file"))
        };
        let as_given = entries.iter().any(has_points_in_file).then(|| self.case.plan()).transpose()?;
        let plan = as_given.as_ref().unwrap_or(plan);

        let middle = plan.units.to_case(Bounds::around(shapes(plan, &entries)).middle()).map(|at| snapped(at, plan));
        let placing = Placing { shift: placing.shift.map(|along| snapped(along, plan)), ..placing };
        for &entry in &entries {
            let Some(keys) = bodies[entry].as_table_mut() else { continue };
            placing.require_possible(keys, entries.len())?;
            placing.spell_out(keys, entry, middle, plan);
            placing.turn(keys);
            placing.shift_and_scale(keys, middle);
        }
        self.change_entries(BODIES, |all| *all = bodies);
        self.case.release_unused_files();
        self.keep_scales(plan)
    }

    /// Makes a body that has fallen or drifted start from where it now is.
    pub(super) fn catch(&mut self, address: &BodyAddress, flow: &Simulation) -> Result<()> {
        let plan = flow.plan();
        let motions = &flow.latest_measurement().reading.motions;
        for (body, now) in plan.motion.iter().flat_map(|motion| motion.bodies.iter().zip(motions)) {
            if plan.boundaries.bodies[body.body] == address.name && body.is_loose() {
                let pivot = plan.motion.as_ref().map_or(now.pose, |motion| motion.within_domain(now.pose)).pivot;
                let drift =
                    |axis: usize| if body.coordinates[axis].is_free() { pivot[axis] - body.pivot[axis] } else { 0.0 };
                let shift = [0, 1].map(|axis| drift(axis) * plan.units.dx);
                return self.place(address, Placing { shift, scale: 1.0, degrees: 0.0 }, plan);
            }
        }
        Ok(())
    }

    pub(super) fn erase(&mut self, bodies: &[BodyAddress], probes: &[String], plan: &Plan) -> Result<()> {
        for address in bodies {
            self.body_at(address)?;
        }
        self.change_entries(PROBES, |all| all.retain(|keys| !probes.iter().any(|name| name_of(keys) == Some(name))));
        if bodies.is_empty() {
            return Ok(());
        }
        let mut entries = 0..;
        let mut is_erased = || entries.next().is_some_and(|entry| bodies.iter().any(|address| address.entry == entry));
        self.change_entries(BODIES, |all| all.retain(|_| !is_erased()));
        for address in bodies {
            if !self.entries(BODIES).iter().any(|keys| name_of(keys).unwrap_or(&address.name) == address.name) {
                self.forget_body(&address.name)?;
            }
        }
        self.case.release_unused_files();
        self.keep_scales(plan)
    }

    /// Takes out what refers to a body that has gone.
    fn forget_body(&mut self, name: &str) -> Result<()> {
        let names_it = |keys: &Value, key: &str| keys.get(key).and_then(Value::as_str).map(str::trim) == Some(name);
        if self.case.table().get("domain").is_some_and(|domain| names_it(domain, "around")) {
            return Err(Error::input(format!("the domain is laid around `{name}`, so that must stay"))
                .help("move it or resize it, or erase another body"));
        }
        self.change_entries("refine", |blocks| blocks.retain(|keys| !names_it(keys, "around")));
        let output = self.case.table_mut().get_mut("output");
        for picture in output.and_then(|output| output.get_mut("image")?.as_array_mut()).into_iter().flatten() {
            if names_it(picture, "follow")
                && let Some(keys) = picture.as_table_mut()
            {
                keys.remove("follow");
            }
        }
        Ok(())
    }
}
