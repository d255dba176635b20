//! Finds the bodies that move among a case's, and puts them on the lattice together.

use std::borrow::Cow;
use std::sync::Arc;

use super::keys::{MotionKeys, refuse_keys_of_fixed_bodies};
use super::mover::Mover;
use crate::case::keys::{BodyKeys, CaseKeys};
use crate::case::schema::joined;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::shape::{Region, Shape};
use crate::geometry::{Boundaries, Part};
use crate::level::Level;
use crate::motion::{CONTACT_REACH, FixedWalls, MOST_COUPLING_STEPS, Motion, wall_edges};
use crate::units::Units;

/// Every pair of them is looked at for contact, and a GPU is told of each for every step.
const MAX_MOVING_BODIES: usize = 1024;
const MAX_MOVING_SHAPES: usize = 4096;

/// It is empty if nothing moves.
#[derive(Clone, Default)]
pub struct CaseMotion {
    /// In the order of the bodies.
    pub movers: Vec<Mover>,
    /// `fluid.acceleration` as the case gives it, if any body is free.
    gravity: Option<[Expr; 2]>,
    contact_reach: f64,
}

impl CaseMotion {
    /// A picture among the moving `parts` becomes the outline of its pixels.
    pub fn read(keys: &CaseKeys, parts: &mut [Part], units: Units) -> Result<CaseMotion> {
        let entries = keys.body.as_deref().unwrap_or_default();
        let given = Vec::from_iter(entries.iter().map(MotionKeys::of));
        let of_bodies = first_entries(entries, &given, parts)?;
        let moves = |part: &Part| given.get(part.entry).is_some_and(MotionKeys::moves);
        if of_bodies.len() > MAX_MOVING_BODIES || parts.iter().filter(|part| moves(part)).count() > MAX_MOVING_SHAPES {
            let cause = format!("at most {MAX_MOVING_BODIES} bodies can move, with {MAX_MOVING_SHAPES} shapes in all");
            return Err(Error::at("body", cause).help("use fewer"));
        }
        for part in parts.iter_mut().filter(|part| moves(part) && matches!(part.shape, Shape::Mask(_))) {
            let pixels =
                Region::of_shapes(&[&part.shape]).map_err(|error| error.with_key(&joined("body", part.entry)))?;
            part.shape = Shape::Outline(pixels.into_outline());
        }
        let has_free_body = given.iter().any(MotionKeys::is_free);
        let radius_of = |part: &Part| if let Shape::Circle { radius, .. } = part.shape { radius } else { 0.0 };
        let widest_probe = parts.iter().filter(|part| moves(part) && !part.invert).map(radius_of).fold(1.0, f64::max);
        let contact_reach = if has_free_body { CONTACT_REACH + widest_probe + 0.5 } else { 0.0 };
        let mut movers = Vec::new();
        for FirstEntry { body, entry } in of_bodies {
            let own = Vec::from_iter(parts.iter().filter(|part| part.body == body));
            movers.push(Mover::new(&own, given[entry].clone(), units, contact_reach)?);
        }
        if !movers.is_empty() {
            refuse_what_bodies_cannot_move_in(keys, has_free_body)?;
        }
        Ok(CaseMotion { movers, gravity: has_free_body.then(|| keys.fluid.acceleration.clone()), contact_reach })
    }

    /// That which gives the free bodies their weight.
    pub fn gravity(&self) -> [Expr; 2] {
        self.gravity.clone().unwrap_or([Expr::ZERO; 2])
    }

    /// `boundaries` without the bodies that move.
    pub fn left_out_of<'a>(&self, boundaries: &'a Boundaries) -> Cow<'a, Boundaries> {
        boundaries.without(|body| self.movers.binary_search_by_key(&body, |mover| mover.body).is_ok())
    }

    /// `None` if nothing moves. The `boundaries` have their sides' kinds, and `units` the time step.
    pub fn to_lattice(
        &self,
        boundaries: &Boundaries,
        level: &Level,
        units: Units,
        smoothing_steps: u64,
    ) -> Result<Option<Motion>> {
        if self.movers.is_empty() {
            return Ok(None);
        }
        let grid = boundaries.grid;
        let on_lattice = |acceleration: &Expr| units.expr_to_lattice(acceleration, units.acceleration());
        let mut motion = Motion {
            grid,
            bodies: self.movers.iter().map(|mover| mover.to_lattice(units)).collect(),
            coupling_steps: MOST_COUPLING_STEPS,
            smoothing_steps,
            walls: None,
            gravity: self.gravity().each_ref().map(on_lattice),
            borne: level.gradient.each_ref().map(|gradient| on_lattice(&gradient.scaled(1.0 / units.density))),
        };
        if motion.has_free_body() {
            let edges = wall_edges(&motion.left_out_of(boundaries));
            let walls =
                FixedWalls::new(&edges, grid.size(), self.contact_reach).map_err(|error| error.with_key("body"))?;
            motion.walls = Some(Arc::new(walls));
            motion.release_mounted_probes();
            motion.choose_coupling();
        }
        for body in &mut motion.bodies {
            body.starts_beyond = body.reaches_beyond(grid, body.prescribed_pose(0.0.into()));
        }
        self.require_apart(&motion, &boundaries.bodies)?;
        Ok(Some(motion))
    }

    fn require_apart(&self, motion: &Motion, names: &[String]) -> Result<()> {
        let Some(overlap) = motion.first_overlap() else { return Ok(()) };
        let mover = &self.movers[overlap.body];
        let other = match overlap.other {
            Some(other) => format!("`{}`", names[self.movers[other].body]),
            None => "a wall or a fixed body".to_owned(),
        };
        Err(Error::at(&mover.path, format!("the free body `{}` starts partly inside {other}", names[mover.body]))
            .help("move them apart, by a cell or more"))
    }
}

struct FirstEntry {
    body: usize,
    entry: usize,
}

/// Of each body that moves. All its other tables must agree with that.
fn first_entries(entries: &[BodyKeys], given: &[MotionKeys], parts: &[Part]) -> Result<Vec<FirstEntry>> {
    let mut firsts: Vec<Option<usize>> = Vec::new();
    for &Part { body, entry, .. } in parts.iter().filter(|part| part.entry < entries.len()) {
        firsts.resize(firsts.len().max(body + 1), None);
        let first = *firsts[body].get_or_insert(entry);
        if given[entry].moves() {
            refuse_keys_of_fixed_bodies(&entries[entry], &joined("body", entry))?;
        }
        if first != entry && (given[entry].moves() || given[first].moves()) {
            require_agreement(entries, given, [first, entry])?;
        }
    }
    for (entry, keys) in given.iter().enumerate() {
        if let Some(name) = keys.idle_key() {
            let need =
                if name == "pivot" { "`rotation`, `displacement` or `free`" } else { "`free`, such as [\"x\", \"y\"]" };
            let key = joined(&joined("body", entry), name);
            return Err(
                Error::at(&key, "this key has no effect on this body").help(format!("add {need}, or remove it"))
            );
        }
    }
    let of_body = |(body, entry): (usize, Option<usize>)| Some(FirstEntry { body, entry: entry? });
    Ok(firsts.into_iter().enumerate().filter_map(of_body).filter(|first| given[first.entry].moves()).collect())
}

/// Two tables of one body, of which at least one moves.
fn require_agreement(entries: &[BodyKeys], given: &[MotionKeys], [first, later]: [usize; 2]) -> Result<()> {
    let path = joined("body", later);
    if entries[first].name.is_none() || entries[later].name.is_none() {
        let cause = format!("this shape and body.{first} have no name, so they are one body, and one of them moves");
        return Err(Error::at(&path, cause).help("give each a `name` of its own, or one name if they move together"));
    }
    let Some(name) = given[first].difference(&given[later]) else { return Ok(()) };
    Err(Error::at(&joined(&path, name), format!("this differs from body.{first}, which has the same name"))
        .help("shapes that share a name move as one: give them the same value, or different names"))
}

fn refuse_what_bodies_cannot_move_in(keys: &CaseKeys, has_free_body: bool) -> Result<()> {
    if has_free_body && keys.fluid.acceleration.iter().any(Expr::varies_in_space) {
        return Err(Error::at(
            "fluid.acceleration",
            "a free body feels this as its weight, so it cannot depend on x or y",
        )
        .help("give the same acceleration everywhere, or drive the flow from its sides"));
    }
    let stores_more =
        |body: &BodyKeys| body.permeability.is_some() && body.capacity.is_some_and(|capacity| capacity != 1.0);
    match keys.body.iter().flatten().position(stores_more) {
        Some(entry) => Err(Error::at(
            &joined(&joined("body", entry), "capacity"),
            "a body that moves could pass through this porous one, and would lose what that stores",
        )
        .help("remove this key")),
        None => Ok(()),
    }
}
