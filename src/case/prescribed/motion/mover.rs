//! One body that moves.

use std::f64::consts::PI;
use std::sync::Arc;

use super::keys::MotionKeys;
use crate::case::schema::joined;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::Part;
use crate::geometry::shape::{Lamina, Region, Shape, dot, minus, plus, scaled};
use crate::grid::Point;
use crate::motion::{ANGLE, Figure, Freedom, Inertia, MovingBody, ScalarRole};
use crate::text::short;
use crate::units::Units;

/// Of the fluid's density. The coupling of a lighter body has not been shown to be accurate.
const LEAST_DENSITY_RATIO: f64 = 0.1;
/// In cells. Further from its body, a pivot would cost the surface's place its digits in f32.
const FURTHEST_PIVOT: f64 = 1e5;

#[derive(Clone)]
pub struct Mover {
    /// An index into the names of the bodies.
    pub body: usize,
    /// That of its first table, such as `body.0`.
    pub path: String,
    keys: MotionKeys,
    /// These three are in cells.
    pub pivot: Point,
    pub figure: Arc<Figure>,
    inertia: Inertia,
}

/// The area that `parts` cover, its centroid, and its second moment about that.
struct Section {
    lamina: Lamina,
    moment: f64,
}

impl Section {
    fn of(parts: &[&Part]) -> Result<Section> {
        let shapes = Vec::from_iter(parts.iter().map(|part| &part.shape));
        if let [Shape::Circle { radius, .. }] = shapes[..] {
            return Ok(Section { lamina: shapes[0].lamina(), moment: PI * radius.powi(4) / 2.0 });
        }
        let union = Region::of_shapes(&shapes)?;
        if union.area() <= Lamina::LEAST_AREA {
            let plates = Lamina::sum(shapes.iter().map(|shape| shape.lamina()));
            return Ok(Section { lamina: plates.unwrap_or(shapes[0].lamina()), moment: 0.0 });
        }
        let lamina = Shape::Outline(union.clone().into_outline()).lamina();
        Ok(Section { lamina, moment: union.second_moment(lamina.centroid) })
    }
}

impl Mover {
    /// The body of these `parts`. Contacts are sought up to `contact_reach` from it.
    pub(super) fn new(parts: &[&Part], keys: MotionKeys, units: Units, contact_reach: f64) -> Result<Mover> {
        let path = joined("body", parts[0].entry);
        keys.check(&path)?;
        let is_inverted = parts.iter().any(|part| part.invert);
        if is_inverted && keys.is_free() {
            return Err(Error::at(&joined(&path, "free"), "an inverted shape has no end, and so no mass")
                .help("draw the body as a ring, or prescribe its motion"));
        }
        let ratio = keys.density.map_or(1.0, |density| density / units.density);
        if ratio < LEAST_DENSITY_RATIO {
            let cause = format!("this is {} of the fluid's density; the limit is {LEAST_DENSITY_RATIO}", short(ratio));
            let help =
                format!("give at least {}, in the units of fluid.density", short(LEAST_DENSITY_RATIO * units.density));
            return Err(Error::at(&joined(&path, "density"), cause).help(help));
        }
        let Section { lamina, moment } = Section::of(parts).map_err(|error| error.with_key(&path))?;
        let pivot = keys.pivot.map_or(lamina.centroid, |pivot| units.to_lattice(pivot));
        let centroid = minus(lamina.centroid, pivot);
        if dot(centroid, centroid).sqrt() > FURTHEST_PIVOT {
            let cause = format!("it is more than {FURTHEST_PIVOT} cells from its body");
            return Err(Error::at(&joined(&path, "pivot"), cause).help("check its units"));
        }
        let inertia = Inertia {
            area: if is_inverted { -lamina.area } else { lamina.area },
            mass: ratio * lamina.area,
            centroid,
            moment: ratio * (moment + lamina.area * dot(centroid, centroid)),
            ballast: [0.0; 3],
        };
        let figure = Figure::new(parts, pivot, contact_reach).map_err(|error| error.with_key(&path))?;
        Ok(Mover { body: parts[0].body, path, keys, pivot, figure: Arc::new(figure), inertia })
    }

    /// By coordinate.
    pub fn free(&self) -> [bool; 3] {
        self.keys.free
    }

    /// Of each coordinate, from where the shape is given. The angle is in radians.
    pub fn offsets(&self) -> [Expr; 3] {
        let [x, y] = self.keys.displacement.clone().unwrap_or([Expr::ZERO; 2]);
        let angle = self.keys.rotation.as_ref().filter(|degrees| !degrees.is_zero());
        [x, y, angle.map_or(Expr::ZERO, |degrees| degrees.scaled(PI / 180.0))]
    }

    /// The key that prescribes most of a move by `travel`, in cells and radians.
    pub fn key_behind(&self, travel: [f64; 3]) -> String {
        let is_turn = travel[ANGLE].abs() * self.figure.radius > travel[0].hypot(travel[1]);
        let names_turn = self.keys.displacement.is_none() || (is_turn && self.keys.rotation.is_some());
        joined(&self.path, if names_turn { "rotation" } else { "displacement" })
    }

    pub fn centroid(&self) -> Point {
        plus(self.pivot, self.inertia.centroid)
    }

    /// In the case's units.
    pub fn area(&self, units: Units) -> f64 {
        self.inertia.area * units.dx * units.dx
    }

    pub fn density_ratio(&self) -> f64 {
        self.inertia.mass / self.inertia.area
    }

    /// Of the spring on each free coordinate, in the case's units.
    pub fn stiffness(&self) -> [f64; 3] {
        std::array::from_fn(|axis| if self.keys.free[axis] { self.keys.stiffness.0[axis] } else { 0.0 })
    }

    /// The highest angular frequency at which a spring swings it, with about the fluid that it takes along.
    pub fn spring_frequency(&self, units: Units) -> f64 {
        let Inertia { mass, moment, .. } = self.inertia;
        let swept = self.figure.perimeter.powi(2) / (4.0 * PI);
        let swept_moment = self.figure.turning_resistance;
        let inertias = scaled([mass + swept, (moment + swept_moment) * units.dx * units.dx], units.mass());
        let [x, y, angle] = self.stiffness();
        (x.max(y) / inertias[0]).max(angle / inertias[1]).sqrt()
    }

    /// `units` have the time step.
    pub fn to_lattice(&self, units: Units) -> MovingBody {
        let offsets = self.offsets();
        let coordinates: [Freedom; 3] = std::array::from_fn(|axis| {
            let [unit, inertia] = if axis == ANGLE { [1.0, units.dx * units.dx] } else { [units.dx, 1.0] };
            if !self.keys.free[axis] {
                return Freedom::Prescribed(units.expr_to_lattice(&offsets[axis], unit));
            }
            let damping_unit = inertia * units.mass() / units.dt;
            Freedom::Free {
                stiffness: self.keys.stiffness.0[axis] * units.dt / damping_unit,
                damping: self.keys.damping.0[axis] / damping_unit,
            }
        });
        let (scalar_role, scalar) = match (&self.keys.scalar, &self.keys.scalar_flux) {
            (Some(held), _) => (ScalarRole::Holds, units.scalar_to_lattice(held)),
            (None, Some(flux)) => {
                (ScalarRole::Emits, units.expr_to_lattice(flux, units.scalar.unit * units.velocity()))
            }
            (None, None) => (ScalarRole::Emits, Expr::ZERO),
        };
        MovingBody {
            body: self.body,
            pivot: self.pivot,
            figure: Arc::clone(&self.figure),
            inertia: self.inertia,
            coordinates,
            scalar_role,
            scalar,
            first_scalar: 0.0,
            starts_beyond: [false; 4],
        }
    }
}
