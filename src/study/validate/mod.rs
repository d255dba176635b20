//! Runs published benchmarks, and puts each result beside its reference.

mod bodies;
mod profiles;
mod published;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::{Outcome, Overrides, quiet_plan};
use crate::case::Case;
use crate::error::{Error, Result};
use crate::render::chart::Chart;
use crate::results::Summary;
use crate::run::{Observer, Run, compute};
use crate::text::suggestion;

pub struct Benchmark {
    pub name: &'static str,
    pub source: &'static str,
    run: fn(&mut Trial) -> Result<()>,
}

const DFG: &str = "Schäfer and Turek (1996); reference values of Nabh (1998) and FeatFlow";
const GHIA: &str = "Ghia, Ghia and Shin (1982)";

pub const BENCHMARKS: &[Benchmark] = &[
    Benchmark { name: "dfg-2d1", source: DFG, run: bodies::dfg_steady },
    Benchmark { name: "dfg-2d2", source: DFG, run: bodies::dfg_unsteady },
    Benchmark { name: "cavity-100", source: GHIA, run: |trial| profiles::ghia(trial, 100, [64, 128], 0.02) },
    Benchmark { name: "cavity-400", source: GHIA, run: |trial| profiles::ghia(trial, 400, [96, 256], 0.02) },
    Benchmark { name: "cavity-1000", source: "Botella and Peyret (1998)", run: profiles::botella },
    Benchmark {
        name: "cavity-5000",
        source: GHIA,
        run: |trial| profiles::ghia(trial, 5000, [160, 384], if trial.full { 0.04 } else { 0.08 }),
    },
    Benchmark { name: "step", source: "Gartling (1990)", run: profiles::step },
    Benchmark { name: "array", source: "Sangani and Acrivos (1982)", run: bodies::array },
    Benchmark {
        name: "cylinder-40",
        source: "Dennis and Chang (1970), Fornberg (1980) and three later studies",
        run: bodies::cylinder_steady,
    },
    Benchmark {
        name: "cylinder-100",
        source: "Park et al. (1998), Posdziech and Grundmann (2007) and three other studies",
        run: bodies::cylinder_shedding,
    },
    Benchmark { name: "naca-0012", source: "Lockard et al., Wu et al. and Nita et al.", run: bodies::naca },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ToleranceSource {
    /// The interval that the benchmark's authors give.
    Published,
    /// A margin of our choosing about the published values.
    Ours,
}

#[derive(Serialize)]
pub struct Check {
    pub benchmark: &'static str,
    pub quantity: String,
    pub cells: [usize; 2],
    pub value: f64,
    pub reference: f64,
    /// The lowest and the highest value that passes.
    pub tolerance: [f64; 2],
    pub tolerance_source: ToleranceSource,
    pub passed: bool,
    pub source: &'static str,
}

#[derive(Serialize)]
pub struct Validation {
    pub full: bool,
    pub device: String,
    pub passed: bool,
    pub checks: Vec<Check>,
    #[serde(skip)]
    pub charts: Vec<(String, Chart)>,
    #[serde(skip)]
    pub outcome: Outcome,
}

/// One benchmark while it runs.
struct Trial<'a> {
    benchmark: &'static Benchmark,
    full: bool,
    overrides: &'a Overrides,
    observer: &'a dyn Observer,
    validation: &'a mut Validation,
    cells: [usize; 2],
    /// Whether the latest run reached its end.
    is_sound: bool,
}

impl Trial<'_> {
    /// The quick or the full one of two.
    fn pick<T>(&self, [quick, full]: [T; 2]) -> T {
        if self.full { full } else { quick }
    }

    fn run(&mut self, case: &str, changes: &[(&str, String)]) -> Result<(Run, Summary)> {
        let plan = quiet_plan(&Case::from_toml(self.benchmark.name, case)?.with(changes)?.with(self.overrides)?)?;
        self.cells = plan.grid().cells();
        self.observer.note(&format!("{}: {} x {} cells", self.benchmark.name, self.cells[0], self.cells[1]));
        let (course, summary) = compute(plan, self.observer)?;
        self.is_sound = Outcome::of(&summary) <= Outcome::Missed;
        summary.divergence.iter().for_each(|divergence| self.observer.note(&divergence.message));
        self.validation.device.clone_from(&summary.device);
        Ok((course, summary))
    }

    fn check(
        &mut self,
        quantity: &str,
        value: f64,
        reference: f64,
        tolerance: [f64; 2],
        tolerance_source: ToleranceSource,
    ) {
        let passed = self.is_sound && tolerance[0] <= value && value <= tolerance[1];
        let Benchmark { name, source, .. } = *self.benchmark;
        self.validation.checks.push(Check {
            benchmark: name,
            quantity: quantity.to_owned(),
            cells: self.cells,
            value,
            reference,
            tolerance,
            tolerance_source,
            passed,
            source,
        });
    }

    /// Passes within a fraction of the range of the published values.
    fn check_near(&mut self, quantity: &str, value: f64, published: &[f64], fraction: f64) {
        let known: Vec<f64> = published.iter().copied().filter(|number| number.is_finite()).collect();
        let [low, high] = [f64::min, f64::max].map(|pick| known.iter().copied().reduce(pick).unwrap_or(f64::NAN));
        self.check(
            quantity,
            value,
            (low + high) / 2.0,
            [low * (1.0 - fraction), high * (1.0 + fraction)],
            ToleranceSource::Ours,
        );
    }

    fn plot(&mut self, chart: Chart) {
        self.validation.charts.push((self.benchmark.name.to_owned(), chart));
    }
}

/// Those whose names start with any of `names`, or all.
pub fn select(names: &[String]) -> Result<Vec<&'static Benchmark>> {
    let all: Vec<&str> = BENCHMARKS.iter().map(|benchmark| benchmark.name).collect();
    let picks = |name: &String, benchmark: &str| {
        let name = name.trim().to_lowercase().replace('_', "-");
        if all.contains(&name.as_str()) { benchmark == name } else { benchmark.starts_with(&name) }
    };
    if let Some(unknown) = names.iter().find(|name| !all.iter().any(|benchmark| picks(name, benchmark))) {
        return Err(Error::input(format!("there is no benchmark called `{unknown}`")).help(suggestion(unknown, &all)));
    }
    Ok(BENCHMARKS
        .iter()
        .filter(|benchmark| names.is_empty() || names.iter().any(|name| picks(name, benchmark.name)))
        .collect())
}

pub fn validate(
    benchmarks: &[&'static Benchmark],
    full: bool,
    overrides: &Overrides,
    observer: &dyn Observer,
) -> Result<Validation> {
    let mut validation = Validation {
        full,
        device: String::new(),
        passed: false,
        checks: Vec::new(),
        charts: Vec::new(),
        outcome: Outcome::Met,
    };
    for benchmark in benchmarks.iter().take_while(|_| !observer.should_stop()) {
        (benchmark.run)(&mut Trial {
            benchmark,
            full,
            overrides,
            observer,
            validation: &mut validation,
            cells: [0; 2],
            is_sound: false,
        })?;
    }
    validation.passed = validation.checks.iter().all(|check| check.passed) && !observer.should_stop();
    validation.outcome = if observer.should_stop() {
        Outcome::Interrupted
    } else if validation.passed {
        Outcome::Met
    } else {
        Outcome::Missed
    };
    Ok(validation)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn too_coarse(trial: &mut Trial) -> Result<()> {
        profiles::ghia(trial, 100, [6, 6], 0.02)
    }

    #[test]
    fn a_result_out_of_tolerance_is_a_miss() {
        const COARSE: Benchmark = Benchmark { name: "coarse", source: GHIA, run: too_coarse };
        let found = validate(&[&COARSE], false, &vec![("solver.backend", "cpu".to_owned())], &()).unwrap();
        assert!(!found.passed && found.outcome == Outcome::Missed);
    }
}
