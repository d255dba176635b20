//! The reference length and velocity, and the viscosity.

use super::moving::settling_speed;
use super::rheology::{NominalLaw, USUAL_SHEARS, WORKING_SHEAR, read_rheology, require_below_nominal};
use super::speeds::{PEAK_VELOCITY, PrescribedSpeeds, Reasoned, buoyant_speed, driven_speed, released_speed};
use crate::case::file::Case;
use crate::case::keys::{CaseKeys, FluidKeys};
use crate::case::prescribed::{Drivers, UnitSystem};
use crate::case::schema::{Parameters, joined, missing_alternative};
use crate::error::{Error, Result};
use crate::expr::{Expr, Moment};
use crate::geometry::SideKind;
use crate::physics::Rheology;
use crate::text::{rounded, short};

/// Of the speed of free fall: about the highest that a buoyant flow reaches.
const BUOYANT_PEAK: f64 = 0.5;

/// Of the estimated speed of a body that settles: about that of the fluid which it drives through the gaps.
const SETTLING_PEAK: f64 = 1.5;
/// Enough for the estimate of a speed to settle at an index of 0.2.
const ESTIMATE_ROUNDS: usize = 24;

/// In the case's units.
#[derive(Clone, Copy, Debug)]
pub struct Scales {
    pub length: f64,
    pub velocity: f64,
    /// With a rheology, the nominal one.
    pub viscosity: f64,
    pub rheology: Option<Rheology>,
    /// That viscosity over the one which the case gives. They differ only under a power law.
    pub nominal_share: f64,
    /// The lowest and the highest that the ranges of the parameters and the usual shear rates allow.
    pub viscosity_range: [f64; 2],
    /// The largest speed that the case prescribes or leads one to expect.
    pub peak_speed: f64,
    /// The largest that it prescribes, which may be 0.
    pub prescribed_speed: f64,
}

impl Scales {
    pub fn reynolds(self) -> f64 {
        self.velocity * self.length / self.viscosity
    }

    /// Of a fluid with this `nominal` viscosity, at so many times the reference velocity over the reference length.
    fn viscosity_at(self, nominal: f64, shear: f64) -> f64 {
        self.rheology.map_or(nominal, |rheology| rheology.viscosity(nominal, shear * self.velocity / self.length))
    }

    /// The one that decides the flow through a passage.
    pub fn working_viscosity(self) -> f64 {
        self.viscosity_at(self.viscosity, WORKING_SHEAR)
    }

    /// Widens the range to what a fluid with this `nominal` viscosity usually has.
    fn allow_for(&mut self, nominal: f64) {
        for viscosity in USUAL_SHEARS.map(|shear| self.viscosity_at(nominal, shear)) {
            let [lowest, highest] = self.viscosity_range;
            self.viscosity_range = [lowest.min(viscosity), highest.max(viscosity)];
        }
    }

    /// On the peak speed and a cell of side `dx`.
    pub fn cell_reynolds(self, dx: f64) -> f64 {
        self.peak_speed * dx / self.viscosity_range[0]
    }

    /// In which the flow changes: by being carried along, or by diffusion if that is quicker.
    pub fn time(self) -> f64 {
        (self.length / self.velocity).min(self.length * self.length / self.viscosity)
    }
}

/// `notes` is told what was inferred.
pub fn choose_scales(keys: &CaseKeys, drivers: &Drivers, notes: &mut Vec<String>) -> Result<Scales> {
    let CaseKeys { reference, fluid, .. } = keys;
    let mut noted = |key: &str, inferred: Reasoned| {
        notes.push(format!("reference.{key} = {}: {}", short(inferred.value), inferred.reason));
        inferred.value
    };
    let length = reference.length.unwrap_or_else(|| noted("length", infer_length(drivers)));

    let speeds = PrescribedSpeeds::of(drivers);
    if speeds.is_unbounded && reference.velocity.is_none() && drivers.unit_system == UnitSystem::Own {
        return Err(needs_velocity("a prescribed speed grows with time without bound"));
    }
    // A Reynolds number needs the velocity first, and an estimate of the velocity needs the viscosity first.
    let known_velocity = reference.velocity.or_else(|| speeds.typical.map(|typical| noted("velocity", typical)));
    let viscosity = read_viscosity(fluid, length, known_velocity, drivers.unit_system)?;
    let rheology = read_rheology(keys)?;
    if let Some(rheology) = rheology {
        require_below_nominal(rheology, viscosity)?;
    }
    let estimate = || estimate_with_rheology(drivers, length, viscosity, rheology);
    let velocity = known_velocity.unwrap_or_else(|| noted("velocity", estimate()));
    let law = rheology.map(|rheology| NominalLaw::new(rheology, fluid, velocity / length));
    let nominal_share = law.as_ref().map_or(1.0, |law| law.share);

    let rising = buoyant_speed(drivers, length, viscosity * nominal_share);
    let is_only_buoyant = rising > 0.0 && speeds.peak == 0.0 && driven_speed(drivers, viscosity) < rising;
    let expected = if speeds.peak > 0.0 {
        speeds.peak
    } else if is_only_buoyant {
        0.0
    } else {
        velocity
    };
    let mut scales = Scales {
        length,
        velocity,
        viscosity: viscosity * nominal_share,
        rheology: law.map(|law| law.rheology),
        nominal_share,
        viscosity_range: [f64::INFINITY, 0.0],
        peak_speed: expected.max(BUOYANT_PEAK * rising).max(SETTLING_PEAK * settling_speed(drivers, viscosity)),
        prescribed_speed: speeds.peak,
    };
    scales.allow_for(scales.viscosity);
    Ok(scales)
}

/// The viscosity as a function of the parameters. Their ranges widen that of the `scales`.
pub fn viscosity_law(case: &Case, parameters: &Parameters, scales: &mut Scales) -> Result<Expr> {
    let given = |name: &&'static str| Some((*name, parameters.expression_at(case.table(), "fluid", name)?));
    let Some((name, value)) = FluidKeys::VISCOSITY.iter().find_map(given).filter(|(_, value)| value.has_parameters())
    else {
        return Ok(Expr::Number(scales.viscosity));
    };
    let of_tau = |tau: Expr| (tau - Expr::Number(0.5)) / Expr::Number(3.0);
    let law = match name {
        "reynolds" => Expr::Number(scales.velocity * scales.length) / value,
        "tau" => of_tau(value),
        "omega" => of_tau(Expr::ONE / value),
        _ => value,
    };
    for courses in &Expr::settings_of([&law]) {
        let viscosity = law.eval([0.0; 2], Moment { t: 0.0, courses });
        if !(viscosity > 0.0 && viscosity.is_finite()) {
            let cause = format!("within the ranges of its parameters, this gives a viscosity of {}", short(viscosity));
            return Err(Error::at(&joined("fluid", name), cause).help("narrow their `min` and `max`"));
        }
        scales.allow_for(viscosity * scales.nominal_share);
    }
    Ok(law)
}

fn infer_length(drivers: &Drivers) -> Reasoned {
    if let Some(value) = drivers.body_length {
        return Reasoned { value, reason: "the size of the first body" };
    }
    let has_wall_across =
        |axis: usize| drivers.spans.iter().any(|span| span.side.axis() == axis && span.kind == SideKind::Wall);
    let [width, height] = drivers.size();
    match [0, 1].map(has_wall_across) {
        [false, true] => Reasoned { value: height, reason: "the distance between the walls" },
        [true, false] => Reasoned { value: width, reason: "the distance between the walls" },
        _ => Reasoned { value: width.min(height), reason: "the domain's shorter side" },
    }
}

/// The speed and the viscosity depend on each other, so they are sought in turn.
fn estimate_with_rheology(drivers: &Drivers, length: f64, viscosity: f64, rheology: Option<Rheology>) -> Reasoned {
    let mut estimate = estimate_velocity(drivers, length, viscosity);
    let Some(rheology) = rheology else { return estimate };
    for _ in 0..ESTIMATE_ROUNDS {
        let next =
            estimate_velocity(drivers, length, rheology.viscosity(viscosity, WORKING_SHEAR * estimate.value / length));
        // In a fluid that thickens, a whole step would overshoot.
        let value = estimate.value * (next.value / estimate.value).powf(1.0 / rheology.index.max(1.0));
        estimate = Reasoned { value: rounded(value, 3), ..next };
    }
    estimate
}

/// For a case that prescribes no speed.
fn estimate_velocity(drivers: &Drivers, length: f64, viscosity: f64) -> Reasoned {
    // In lattice units the time step cannot shorten to suit a generous estimate.
    let capped = |speed: f64| match drivers.unit_system {
        UnitSystem::Lattice => speed.min(PEAK_VELOCITY),
        UnitSystem::Own => speed,
    };
    let driven = driven_speed(drivers, viscosity);
    let rising = buoyant_speed(drivers, length, viscosity);
    let settling = settling_speed(drivers, viscosity);
    // The weight that gives a body its speed is borne by the level, and drives nothing else.
    if settling > driven.max(rising) {
        return Reasoned { value: capped(settling), reason: "estimated from the weight of a free body" };
    }
    if rising > driven {
        return Reasoned { value: capped(rising), reason: "estimated from the buoyancy" };
    }
    if driven > 0.0 {
        let reason = "estimated from the force and the pressures; give it if you know it";
        return Reasoned { value: capped(driven), reason };
    }
    let released = released_speed(drivers);
    if released > 0.0 {
        return Reasoned { value: rounded(capped(released), 2), reason: "from the initial pressure" };
    }
    Reasoned { value: viscosity / length, reason: "viscosity over length, as nothing drives the flow" }
}

fn needs_velocity(why: &str) -> Error {
    Error::at("reference.velocity", format!("it is needed, because {why}"))
        .help("add [reference] with the flow's typical `velocity`")
}

fn read_viscosity(fluid: &FluidKeys, length: f64, velocity: Option<f64>, unit_system: UnitSystem) -> Result<f64> {
    if let Some(viscosity) = fluid.viscosity {
        return Ok(viscosity);
    }
    if let Some(reynolds) = fluid.reynolds {
        let velocity =
            velocity.ok_or_else(|| needs_velocity("fluid.reynolds is given and the case prescribes no speed"))?;
        return Ok(velocity * length / reynolds);
    }
    Ok((read_tau(fluid, unit_system)? - 0.5) / 3.0)
}

/// The relaxation time, given as itself or as its inverse.
fn read_tau(fluid: &FluidKeys, unit_system: UnitSystem) -> Result<f64> {
    let needs_lattice_units = |name: &str| {
        Error::at(&joined("fluid", name), format!("{name} is for lattice units, but this case has a domain.size"))
            .help("give fluid.viscosity or fluid.reynolds")
    };
    match (fluid.tau, fluid.omega) {
        (None, None) => Err(missing_alternative("fluid", FluidKeys::VISCOSITY)),
        (Some(_), _) if unit_system == UnitSystem::Own => Err(needs_lattice_units("tau")),
        (Some(tau), _) if tau <= 0.5 => {
            Err(Error::at("fluid.tau", "tau must be above 0.5, where the viscosity is zero")
                .help("use a value from about 0.51 to 1"))
        }
        (Some(tau), _) => Ok(tau),
        (_, Some(_)) if unit_system == UnitSystem::Own => Err(needs_lattice_units("omega")),
        (_, Some(omega)) if omega >= 2.0 => {
            Err(Error::at("fluid.omega", "omega must be below 2, where the viscosity is zero")
                .help("use a value from about 1 to 1.96"))
        }
        (_, Some(omega)) => Ok(1.0 / omega),
    }
}
