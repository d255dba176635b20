//! Times the candidate kernels for as long as the run can afford, and remembers what it found.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use etcetera::BaseStrategy;

use super::adapter::Capabilities;
use super::batch::Batch;
use super::choice::Choice;
use super::plan::Plan;
use super::slabs::Slabs;
use crate::error::Result;

/// Of a run's time. It leaves a margin under 5% for a trial that takes longer than foreseen.
const BUDGET: f64 = 0.035;
/// A run of fewer passes cannot afford even one measurement.
const MIN_PASSES: u64 = 200;
const TRIAL_SECONDS: f64 = 0.004;

/// Seconds a step, by case and then by choice.
type Timings = BTreeMap<String, BTreeMap<String, f64>>;

struct Cache(Option<PathBuf>);

impl Cache {
    fn of(adapter: &Capabilities) -> Cache {
        let name = format!("{} {} {} {}", env!("CARGO_PKG_VERSION"), adapter.name, adapter.api, adapter.driver);
        let name: String = name.chars().take(160).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        Cache(
            etcetera::choose_base_strategy()
                .ok()
                .map(|folders| folders.cache_dir().join("ninefold").join(format!("tuning-{name}.json"))),
        )
    }

    fn read(&self) -> Timings {
        let read = |path: &PathBuf| serde_json::from_slice(&std::fs::read(path).ok()?).ok();
        let mut timings: Timings = self.0.as_ref().and_then(read).unwrap_or_default();
        timings.values_mut().for_each(|case| case.retain(|_, seconds| *seconds > 0.0));
        timings
    }

    /// A cache that cannot be written only costs the next run its tuning.
    fn write(&self, timings: &Timings) -> Option<()> {
        let path = self.0.as_ref()?;
        let beside = path.with_extension(format!("{}.tmp", std::process::id()));
        std::fs::create_dir_all(path.parent()?).ok()?;
        std::fs::write(&beside, serde_json::to_vec_pretty(timings).ok()?).ok()?;
        std::fs::rename(beside, path).ok()
    }
}

/// Seconds a step. The passes write only the spare buffers, so the state is untouched.
fn time(slabs: &Slabs, plan: &Plan, give_up_above: f64) -> Result<f64> {
    let (depth, mut batch) = (plan.choice.depth() as u64, Batch::new(slabs)?);
    let mut run = |passes: u64| -> Result<f64> {
        let start = Instant::now();
        let offset = batch.schedule(slabs, depth, 1..=depth);
        batch.compute(slabs, |pass| (0..passes).for_each(|_| plan.record(pass, 0, depth, offset)));
        batch.finish(slabs)?;
        Ok(start.elapsed().as_secs_f64() / passes as f64)
    };
    // The first use of a pipeline may finish its compilation.
    run(1)?;
    let mut seconds = run(1)?;
    if seconds < TRIAL_SECONDS && (seconds / (depth as f64) < give_up_above || seconds < TRIAL_SECONDS / 10.0) {
        seconds = run((TRIAL_SECONDS / seconds).clamp(2.0, 64.0) as u64)?;
        seconds = seconds.min(run((TRIAL_SECONDS / seconds).clamp(2.0, 512.0) as u64)?);
    }
    Ok(seconds / depth as f64)
}

/// The fastest of `candidates` that a run of `steps` can find, and the seconds that finding it cost.
///
/// A candidate that the adapter turns out not to build is passed over, as long as there is another.
pub fn tune(slabs: &mut Slabs, candidates: &[Choice], steps: u64) -> Result<(Plan, f64)> {
    let cache = Cache::of(&slabs.device.capabilities);
    let mut timings = cache.read();
    let geometry = &slabs.problem.geometry;
    let links: usize = geometry.rows.iter().map(|row| row.links.len()).sum();
    // Cases whose boundaries are about as large share their timings.
    let sizes = [links, geometry.solid_sites(0..geometry.rows.len())].map(|count| (count + 1).ilog2());
    let known = timings.entry(format!("{:?} {:?} {sizes:?}", slabs.partition.extent, slabs.variant)).or_default();
    let label = |choice: &Choice| format!("{choice:?}");
    let cached = candidates.iter().filter_map(|choice| Some((*known.get(&label(choice))?, *choice)));
    // Timings from runs that were held to other kernels say nothing until the first guess has one too.
    let cached = cached.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| known.contains_key(&label(&candidates[0])));

    let building = Instant::now();
    let first = cached.map_or(candidates[0], |(_, choice)| choice);
    let mut plan = match Plan::new(slabs, first) {
        Ok(plan) => plan,
        Err(error) if candidates.len() == 1 || slabs.device.check().is_err() => return Err(error),
        Err(_) => {
            let others: Vec<Choice> = candidates.iter().copied().filter(|choice| *choice != first).collect();
            return tune(slabs, &others, steps);
        }
    };
    let untried: Vec<Choice> = candidates
        .iter()
        .copied()
        .filter(|c| *c != plan.choice && (cached.is_none() || !known.contains_key(&label(c))))
        .collect();
    if untried.is_empty() || steps < MIN_PASSES * plan.choice.depth() as u64 {
        return Ok((plan, 0.0));
    }
    let start = Instant::now();
    let mut best = time(slabs, &plan, f64::INFINITY)?;
    known.insert(label(&plan.choice), best);
    let mut dearest = building.elapsed().as_secs_f64();
    for choice in untried {
        // A driver that had the first kernel cached says nothing of what compiling a new one costs.
        if start.elapsed().as_secs_f64() + dearest.max(0.5) > BUDGET * best * steps as f64 {
            break;
        }
        let trial = Instant::now();
        let Ok(rival) = Plan::new(slabs, choice) else {
            slabs.device.check()?;
            continue;
        };
        let seconds = time(slabs, &rival, 2.0 * best)?;
        known.insert(label(&choice), seconds);
        dearest = dearest.max(trial.elapsed().as_secs_f64());
        if seconds < best {
            (plan, best) = (rival, seconds);
        }
    }
    cache.write(&timings);
    Ok((plan, start.elapsed().as_secs_f64()))
}
