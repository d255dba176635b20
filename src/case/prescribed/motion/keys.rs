//! The keys of motion in the `[[body]]` tables, and what they cannot go with.

use crate::case::keys::{BodyKeys, Coordinate, PerCoordinate};
use crate::case::schema::joined;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::grid::Point;

/// What one table says of its motion. The tables of one body must say the same.
#[derive(Clone, PartialEq)]
pub struct MotionKeys {
    pub displacement: Option<[Expr; 2]>,
    pub rotation: Option<Expr>,
    pub pivot: Option<Point>,
    /// By coordinate.
    pub free: [bool; 3],
    pub density: Option<f64>,
    pub stiffness: PerCoordinate,
    pub damping: PerCoordinate,
    pub scalar: Option<Expr>,
    pub scalar_flux: Option<Expr>,
}

impl MotionKeys {
    pub fn of(keys: &BodyKeys) -> MotionKeys {
        let is_free = |coordinate: Coordinate| keys.free.iter().flatten().any(|word| word.get() == coordinate);
        MotionKeys {
            displacement: keys.displacement.clone(),
            rotation: keys.rotation.clone(),
            pivot: keys.pivot,
            free: [Coordinate::X, Coordinate::Y, Coordinate::Angle].map(is_free),
            density: keys.density,
            stiffness: keys.stiffness,
            damping: keys.damping,
            scalar: keys.scalar.clone(),
            scalar_flux: keys.scalar_flux.clone(),
        }
    }

    pub fn is_free(&self) -> bool {
        self.free.contains(&true)
    }

    pub fn moves(&self) -> bool {
        self.displacement.is_some() || self.rotation.is_some() || self.is_free()
    }

    /// The first key in which they differ.
    pub fn difference(&self, other: &MotionKeys) -> Option<&'static str> {
        let agreements = [
            ("displacement", self.displacement == other.displacement),
            ("rotation", self.rotation == other.rotation),
            ("free", self.free == other.free),
            ("pivot", self.pivot == other.pivot),
            ("density", self.density == other.density),
            ("stiffness", self.stiffness == other.stiffness),
            ("damping", self.damping == other.damping),
            ("scalar", self.scalar == other.scalar),
            ("scalar_flux", self.scalar_flux == other.scalar_flux),
        ];
        agreements.into_iter().find(|(_, agree)| !agree).map(|(name, _)| name)
    }

    /// The first that is given of those which only a body that moves has a use for.
    pub fn idle_key(&self) -> Option<&'static str> {
        let given = [
            ("pivot", self.pivot.is_some() && !self.moves()),
            ("density", self.density.is_some() && !self.is_free()),
            ("stiffness", self.stiffness.0 != [0.0; 3] && !self.is_free()),
            ("damping", self.damping.0 != [0.0; 3] && !self.is_free()),
        ];
        given.into_iter().find(|(_, is_idle)| *is_idle).map(|(name, _)| name)
    }

    /// Of a body that moves, whose table is at `path`.
    pub fn check(&self, path: &str) -> Result<()> {
        let refusal = |name: &str, cause: &str, help: &str| Err(Error::at(&joined(path, name), cause).help(help));
        let [x, y] = self.displacement.clone().unwrap_or([Expr::ZERO; 2]);
        let angle = self.rotation.clone().unwrap_or(Expr::ZERO);
        for (coordinate, (name, offset)) in
            [("displacement", x), ("displacement", y), ("rotation", angle)].iter().enumerate()
        {
            if offset.varies_in_space() {
                let cause = "a body moves as a whole, so this may depend on t and on parameters, but not on x or y";
                return refusal(name, cause, "use `rotation` to turn it");
            }
            if self.free[coordinate] && !offset.is_zero() {
                let cause = "this prescribes a coordinate that `free` leaves to the flow";
                return refusal(name, cause, "write 0 for it here, or take it out of `free`");
            }
        }
        for (name, values) in [("stiffness", self.stiffness), ("damping", self.damping)] {
            if values.0.iter().any(|value| *value < 0.0) {
                return refusal(name, "it cannot be negative", "give 0 or more");
            }
        }
        for (name, value) in [("scalar", &self.scalar), ("scalar_flux", &self.scalar_flux)] {
            if value.as_ref().is_some_and(Expr::varies_in_space) {
                let cause = "on a body that moves, this may depend on t and on parameters, but not on x or y";
                return refusal(name, cause, "give one value for the whole surface");
            }
        }
        Ok(())
    }
}

/// For the table at `path`, whose body moves.
pub fn refuse_keys_of_fixed_bodies(keys: &BodyKeys, path: &str) -> Result<()> {
    const SLIDING: &str = "the surface of a body that moves cannot also slide or blow";
    const FILLED: &str = "neither the fluid nor the scalar can enter a body that moves";
    let refusals = [
        ("angular_velocity", !keys.angular_velocity.is_zero(), SLIDING, "turn it with `rotation`, in degrees"),
        ("surface_velocity", !keys.surface_velocity.iter().all(Expr::is_zero), SLIDING, "remove this key"),
        ("permeability", keys.permeability.is_some(), FILLED, "remove this key, or keep the body still"),
        ("conductivity", keys.conductivity.is_some(), FILLED, "give it a `scalar` or a `scalar_flux` instead"),
    ];
    match refusals.into_iter().find(|(_, is_given, ..)| *is_given) {
        Some((name, _, cause, help)) => Err(Error::at(&joined(path, name), cause).help(help)),
        None => Ok(()),
    }
}
