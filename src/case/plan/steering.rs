//! What a program may change while a flow runs, and the checks on what it asks for.

use super::description::Plan;
use crate::case::checks::{CheckedValues, PathCheck, ValueCheck};
use crate::case::choices::relaxation_time;
use crate::case::prescribed::{Interval, Prescription};
use crate::case::schema::{NamedParameter, ParameterUse, Parameters, VISCOSITY};
use crate::error::{Error, Result};
use crate::expr::{Course, Expr, Moment, Parameter};
use crate::text::{short, suggestion};
use crate::units::Units;

/// Of a range: a value that is this far outside it has only been rounded, as one that came by way of f32 is.
const ROUNDING: f64 = 1e-6;
/// Of a ramp. A jump shows at once, and the flow itself stops at what comes later.
const MOST_CHECKED_STEPS: u64 = 256;

/// A plan whose parameters can change.
pub struct SteerablePlan {
    pub plan: Plan,
    pub steering: Steering,
}

pub struct Steering {
    pub(super) parameters: Parameters,
    viscosity_law: Expr,
    first_viscosity: f64,
    given: Prescription,
    /// With the time step.
    units: Units,
    end_time: f64,
    /// The nominal viscosity over the one that a program sets.
    nominal_share: f64,
    /// Those that the collision keeps the scalar to, if it does.
    scalar_bounds: Option<Interval>,
}

/// What one call sets, once it has been checked.
pub struct Targets {
    /// By index. `None` for those that it leaves alone.
    pub parameters: Vec<Option<f64>>,
    pub viscosity: Option<f64>,
}

impl Steering {
    pub(super) fn new(plan: &Plan, parameters: Parameters, viscosity_law: Expr, given: Prescription) -> Steering {
        let is_bounded = plan.physics.scalar().is_some_and(|model| model.is_bounded());
        Steering {
            parameters,
            viscosity_law,
            first_viscosity: plan.scales.viscosity / plan.scales.nominal_share,
            given,
            units: plan.units,
            end_time: plan.units.time(plan.steps),
            nominal_share: plan.scales.nominal_share,
            scalar_bounds: plan.scalar.as_ref().filter(|_| is_bounded).map(|scalar| scalar.bounds),
        }
    }

    /// By index, as the case spells them.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parameters.all.iter().map(|parameter| parameter.name.as_str())
    }

    /// Those of the case's own values.
    pub fn first_courses(&self) -> Vec<Course> {
        self.parameters.all.iter().map(|named| Course::level(named.parameter.value)).collect()
    }

    /// The name and the case's own value of each parameter, and of the viscosity.
    pub fn first_values(&self) -> impl Iterator<Item = (&str, f64)> {
        let parameters = self.parameters.all.iter().map(|named| (named.name.as_str(), named.parameter.value));
        parameters.chain([(VISCOSITY, self.first_viscosity)])
    }

    /// Where the `courses` of the parameters lead it. `None` if it depends on none.
    pub fn viscosity_at_targets(&self, courses: &[Course]) -> Option<f64> {
        let courses = Vec::from_iter(courses.iter().map(|course| Course::level(course.target())));
        let law = &self.viscosity_law;
        law.has_parameters().then(|| law.eval([0.0; 2], Moment { t: 0.0, courses: &courses }))
    }

    pub fn relaxation_time(&self, viscosity: f64) -> Result<f64> {
        relaxation_time(viscosity * self.nominal_share, self.units).map_err(|error| error.with_key(VISCOSITY))
    }

    /// Checks the `values` that are asked of a flow at `step`, whose parameters are on these `courses`.
    pub fn targets(&self, values: &[(&str, f64)], courses: &[Course], step: u64) -> Result<Targets> {
        let mut targets = Targets { parameters: vec![None; courses.len()], viscosity: None };
        for &(name, value) in values {
            if !value.is_finite() {
                return Err(Error::at(name, format!("{value} is not a finite number")).help("give a number"));
            }
            if name.eq_ignore_ascii_case(VISCOSITY) {
                targets.viscosity = Some(value);
                continue;
            }
            let named = self.steerable(name)?;
            targets.parameters[named.parameter.index] = Some(within_range(named, value)?);
        }

        let level_at = |(target, course): (&Option<f64>, &Course)| Course::level(target.unwrap_or(course.target()));
        let courses: Vec<Course> = targets.parameters.iter().zip(courses).map(level_at).collect();
        self.require_carried(&courses, step).map_err(|error| blame(error, values))?;

        let sets_viscosity = Expr::parameters_of([&self.viscosity_law])
            .iter()
            .any(|parameter| targets.parameters[parameter.index].is_some());
        if sets_viscosity && targets.viscosity.is_none() {
            targets.viscosity = self.viscosity_at_targets(&courses);
        }
        if let Some(viscosity) = targets.viscosity {
            self.relaxation_time(viscosity)?;
        }
        Ok(targets)
    }

    /// Refuses `courses` on which a body of `plan` would jump, or leave the domain, in the time `ramp` after `step`.
    pub fn require_smooth_paths(&self, plan: &Plan, courses: &[Course], step: u64, ramp: f64) -> Result<()> {
        let Some(check) = plan.path_check(&self.given) else { return Ok(()) };
        let check = PathCheck { slower: "give `set` a longer `ramp`", ..check };
        let steps = ((ramp / self.units.dt).ceil() as u64).clamp(1, MOST_CHECKED_STEPS);
        check.check(step..step + steps, courses).map(drop)
    }

    fn steerable(&self, name: &str) -> Result<&NamedParameter> {
        let Some(named) = self.parameters.named(name) else { return Err(self.unknown(name)) };
        match &named.usage {
            ParameterUse::Nothing | ParameterUse::Steerable => Ok(named),
            ParameterUse::Fixed(key) => {
                Err(Error::at(name, format!("it gives {key}, which cannot change while a flow runs"))
                    .help(format!("set parameters.{name} in the case, and start a new flow")))
            }
        }
    }

    fn unknown(&self, name: &str) -> Error {
        if self.parameters.definitions.contains_key(&name.to_lowercase()) {
            return Error::at(name, "this parameter is given in terms of others").help("set those");
        }
        let known: Vec<&str> = self.names().chain([VISCOSITY]).collect();
        Error::at(name, "the case has no such parameter").help(suggestion(name, &known))
    }

    /// The plan has checked all values within the ranges, so only others cost any time.
    fn require_carried(&self, courses: &[Course], step: u64) -> Result<()> {
        let is_planned = |(named, course): (&NamedParameter, &Course)| {
            named.parameter.has_range() || course.target() == named.parameter.value
        };
        if self.parameters.all.iter().zip(courses).all(is_planned) {
            return Ok(());
        }
        let check = ValueCheck {
            drivers: &self.given.drivers(),
            units: self.units,
            end_time: self.end_time.max(self.units.time(step)),
            values: CheckedValues::Set(courses),
        };
        let peaks = if step == 0 { check.check(&self.given.level) } else { check.check_drivers(&self.given.level) };
        peaks?;
        self.require_within_bounds(courses)
    }

    fn require_within_bounds(&self, courses: &[Course]) -> Result<()> {
        let Some((bounds, scalar)) = self.scalar_bounds.zip(self.given.scalar.as_ref()) else { return Ok(()) };
        let as_set = |parameter: Parameter| {
            let value = courses[parameter.index].target();
            Some(Parameter { value, range: [value; 2], ..parameter })
        };
        if bounds.contains(scalar.bounds_with(&|value| value.with_parameters(&as_set).frozen())) {
            return Ok(());
        }
        let [low, high] = [bounds.low, bounds.high].map(short);
        Err(Error::at("scalar", format!("it would leave the range that the case allows for, from {low} to {high}")))
    }
}

fn within_range(named: &NamedParameter, value: f64) -> Result<f64> {
    let [min, max] = named.parameter.range;
    let margin = ROUNDING * (max - min);
    if !named.parameter.has_range() {
        return Ok(value);
    }
    if (min - margin..=max + margin).contains(&value) {
        return Ok(value.clamp(min, max));
    }
    let [value, min, max] = [value, min, max].map(short);
    Err(Error::at(&named.name, format!("{value} is outside its range, from {min} to {max}"))
        .help("give a value within it, or widen `min` and `max` under [parameters]"))
}

/// For an `error` in a key, which these `values` have caused.
fn blame(error: Error, values: &[(&str, f64)]) -> Error {
    let settings: Vec<String> = values.iter().map(|(name, value)| format!("{name} = {}", short(*value))).collect();
    error
        .about(format!("with {}", settings.join(", ")))
        .help("give the parameter a `min` and a `max` under [parameters], so that the time step allows for them")
}
