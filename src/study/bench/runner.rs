//! Times the points of the chosen studies.

use std::collections::HashMap;

use strum::VariantArray;

use super::copy::{COPIED_SITE_BYTES, time_copy_on_cpu, time_copy_on_gpu};
use super::flow::{Solids, time_flow};
use super::points::{BenchPoint, BenchSetup, Topic, Workload};
use super::results::{BenchResults, BenchRow};
use super::sizes::{ALLOWED_SIZES, choose_sizes};
use super::timing::UpdateRate;
use crate::error::{Error, Result};
use crate::machine::{cores, cpu_name};
use crate::run::{Engine, Observer};
use crate::solver::{Backend, Execution, Settings};

/// With no `topics` it makes every study, and with no `sizes` it uses those that suit the device.
pub fn bench(settings: &Settings, topics: &[Topic], sizes: &[usize], observer: &dyn Observer) -> Result<BenchResults> {
    let engine = Engine::choose(settings, &mut Vec::new())?;
    if sizes.iter().any(|size| !ALLOWED_SIZES.contains(size)) || engine.backend() == Backend::Reference {
        let allowed = format!("sizes from {} to {}", ALLOWED_SIZES.start(), ALLOWED_SIZES.end());
        return Err(Error::input(format!("lbm bench takes {allowed}, on the gpu or the cpu back end"))
            .help("for example: lbm bench --size 256,1024"));
    }
    let setup = BenchSetup {
        settings: Settings { backend: Some(engine.backend()), ..settings.clone() },
        gpu: if let Engine::Gpu(adapter) = engine { Some(&adapter.capabilities) } else { None },
        threads: settings.threads.unwrap_or_else(cores),
        sizes: choose_sizes(sizes, engine)?,
    };

    let mut timer = PointTimer { engine, threads: setup.threads, copy_rates: HashMap::new() };
    let mut rows = Vec::new();
    for &topic in Topic::VARIANTS {
        if !topics.is_empty() && !topics.contains(&topic) {
            continue;
        }
        observer.note(&format!("measuring: {topic}"));
        for point in setup.points(topic) {
            if observer.should_stop() {
                break;
            }
            rows.push(timer.time_point(topic, &point)?);
        }
    }
    Ok(BenchResults { device: engine.device(), cpu: cpu_name(), rows })
}

struct PointTimer {
    engine: Engine,
    threads: usize,
    /// Each is timed once, and every rate on that back end and size is compared with it.
    copy_rates: HashMap<CopyKey, UpdateRate>,
}

#[derive(PartialEq, Eq, Hash)]
struct CopyKey {
    backend: Backend,
    size: usize,
}

struct TimedWorkload {
    rate: UpdateRate,
    site_bytes: usize,
    description: String,
}

impl PointTimer {
    fn time_point(&mut self, topic: Topic, point: &BenchPoint) -> Result<BenchRow> {
        let backend = match &point.workload {
            Workload::Copy => self.engine.backend(),
            Workload::Flow { settings, .. } => settings.backend.unwrap_or(self.engine.backend()),
        };
        let copy = self.copy_rate(backend, point.size)?;
        let timed = match &point.workload {
            Workload::Copy => TimedWorkload {
                rate: copy,
                site_bytes: COPIED_SITE_BYTES,
                description: "read and write once".to_owned(),
            },
            Workload::Flow { settings, solids } => {
                let flow = time_flow(point.size, *solids, settings)?;
                let description = describe(&flow.execution, *solids);
                TimedWorkload { rate: flow.rate, site_bytes: flow.site_bytes, description }
            }
        };
        let bandwidth = gigabytes_a_second(timed.rate, timed.site_bytes);
        Ok(BenchRow {
            study: topic,
            series: point.series,
            x: point.x as f64,
            backend,
            size: point.size,
            configuration: timed.description,
            mlups: timed.rate.mlups,
            spread: timed.rate.spread,
            gigabytes_a_second: bandwidth,
            share_of_copy: bandwidth / gigabytes_a_second(copy, COPIED_SITE_BYTES),
        })
    }

    fn copy_rate(&mut self, backend: Backend, size: usize) -> Result<UpdateRate> {
        let key = CopyKey { backend, size };
        if let Some(known) = self.copy_rates.get(&key) {
            return Ok(*known);
        }
        let rate = match self.engine {
            Engine::Gpu(adapter) if backend == Backend::Gpu => time_copy_on_gpu(size, adapter)?,
            _ => time_copy_on_cpu(size, self.threads)?,
        };
        self.copy_rates.insert(key, rate);
        Ok(rate)
    }
}

/// As if every update read its site once and wrote it once.
fn gigabytes_a_second(rate: UpdateRate, site_bytes: usize) -> f64 {
    rate.mlups * (2 * site_bytes) as f64 / 1e3
}

/// Such as `soa f32 march x8, workgroup 64, one solid block`.
fn describe(execution: &Execution, solids: Solids) -> String {
    let Execution { layout, precision, kernel, steps_per_pass, .. } = execution;
    let parallelism = match execution.workgroup_size {
        Some(size) => format!("workgroup {size}"),
        None => format!("{} threads", execution.threads.unwrap_or(1)),
    };
    let solids = match solids {
        Solids::None => "",
        Solids::Block => ", one solid block",
        Solids::Scattered => ", scattered solids",
    };
    format!("{layout} {precision} {kernel} x{steps_per_pass}, {parallelism}{solids}")
}
