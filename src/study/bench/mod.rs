//! The layout study: how layouts, kernels, precisions, workgroups and solids change the speed here.

mod measure;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::error::{Error, Result};
use crate::lattice::Q;
use crate::render::chart::{Chart, Mark};
use crate::run::{Engine, Observer};
use crate::solver::{Backend, Kernel, Layout, Precision, Settings};
use crate::text::Named;
use measure::Solids;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    Size,
    Precision,
    Threads,
    Workgroup,
    Divergence,
}

/// From in cache to far beyond it.
const SIZES: [usize; 7] = [128, 256, 512, 1024, 2048, 4096, 8192];
const LARGEST_CPU_SIZE: usize = 4096;
const LARGEST_SOFTWARE_SIZE: usize = 512;
/// Of the studies that hold the size fixed.
const USUAL_SIZE: usize = 4096;

#[derive(Serialize)]
pub struct Row {
    pub study: Topic,
    /// The curve that it is on.
    pub series: String,
    /// Its place on that curve: cells along a side, bits, threads, workgroup size, or 0 to 2 for no, one or many solids.
    pub x: f64,
    pub backend: Backend,
    pub size: usize,
    /// What ran, in words.
    pub configuration: String,
    pub mlups: f64,
    /// The range of the repeats over their median.
    pub spread: f64,
    /// As if every step read and wrote each population once.
    pub gigabytes_a_second: f64,
    pub share_of_copy: f64,
}

#[derive(Serialize)]
pub struct Study {
    pub device: String,
    pub cpu: String,
    pub rows: Vec<Row>,
}

struct Runner<'a> {
    observer: &'a dyn Observer,
    rows: Vec<Row>,
    /// The copy's rate for each back end and size.
    copies: Vec<((Backend, usize), measure::Rate)>,
    engine: Engine,
    threads: usize,
}

impl Runner<'_> {
    fn copy(&mut self, backend: Backend, size: usize) -> Result<&measure::Rate> {
        if self.copies.iter().all(|(key, _)| *key != (backend, size)) {
            let engine = if backend == Backend::Gpu { self.engine } else { Engine::Cpu };
            self.copies.push(((backend, size), measure::copy(size, engine, self.threads)?));
        }
        let index = self.copies.iter().position(|(key, _)| *key == (backend, size)).unwrap_or(0);
        Ok(&self.copies[index].1)
    }

    /// `settings` of `None` is the plain copy.
    fn add(
        &mut self,
        (study, series, x): (Topic, &str, usize),
        size: usize,
        solids: Solids,
        settings: Option<Settings>,
    ) -> Result<()> {
        if self.observer.should_stop() {
            return Ok(());
        }
        let backend = settings.as_ref().and_then(|settings| settings.backend).unwrap_or(self.engine.backend());
        let &measure::Rate { median: copy, spread } = self.copy(backend, size)?;
        let (mlups, spread, bytes, configuration) = match settings {
            None => (copy, spread, 4, "read and write once".to_owned()),
            Some(settings) => {
                let (rate, ran) = measure::solver(size, solids, &settings)?;
                let parallel = ran
                    .workgroup_size
                    .map_or(format!("{} threads", ran.threads.unwrap_or(1)), |size| format!("workgroup {size}"));
                let solids = ["", ", one solid block", ", scattered solids"][solids as usize];
                let words = format!(
                    "{} {} {} x{}, {parallel}{solids}",
                    ran.layout, ran.precision, ran.kernel, ran.steps_per_pass
                );
                (rate.median, rate.spread, ran.precision.bytes(), words)
            }
        };
        let gigabytes_a_second = mlups * (2 * Q * bytes) as f64 / 1e3;
        let share_of_copy = mlups * bytes as f64 / (4.0 * copy);
        self.rows.push(Row {
            study,
            series: series.to_owned(),
            x: x as f64,
            backend,
            size,
            configuration,
            mlups,
            spread,
            gigabytes_a_second,
            share_of_copy,
        });
        Ok(())
    }

    fn study(&mut self, topic: Topic, sizes: &[usize], base: &Settings) -> Result<()> {
        let one_step = Settings { steps_per_pass: Some(1), ..base.clone() };
        let on_cpu = Settings { backend: Some(Backend::Cpu), device: None, ..base.clone() };
        let capabilities = if let Engine::Gpu(adapter) = self.engine { Some(&adapter.capabilities) } else { None };
        // A software adapter would choose the one-step kernel.
        let software = capabilities.filter(|adapter| adapter.is_software());
        let several = Settings {
            kernel: software.map(|adapter| if adapter.subgroup_sizes.is_some() { Kernel::March } else { Kernel::Tile }),
            ..base.clone()
        };
        let both = [("one step", &one_step), ("multi-step", &several)];
        let usual = sizes.iter().copied().rfind(|size| *size <= USUAL_SIZE).unwrap_or(sizes[0]);
        match topic {
            Topic::Size => sizes.iter().try_for_each(|&size| {
                let aos = Settings { layout: Layout::Aos, ..one_step.clone() };
                let cpu = (capabilities.is_some() && size <= LARGEST_CPU_SIZE).then(|| ("CPU", Some(on_cpu.clone())));
                let all = [
                    ("plain copy", None),
                    ("AoS", Some(aos)),
                    ("SoA", Some(one_step.clone())),
                    ("multi-step", Some(several.clone())),
                ];
                all.into_iter()
                    .chain(cpu)
                    .try_for_each(|(series, settings)| self.add((topic, series, size), size, Solids::None, settings))
            }),
            Topic::Precision => [Precision::F16, Precision::F32, Precision::F64]
                .into_iter()
                .filter(|p| capabilities.is_none_or(|c| c.supports(*p)))
                .try_for_each(|precision| {
                    both.iter().try_for_each(|(series, settings)| {
                        self.add(
                            (topic, series, 8 * precision.bytes()),
                            usual,
                            Solids::None,
                            Some(Settings { precision, ..(*settings).clone() }),
                        )
                    })
                }),
            Topic::Threads => {
                let counts: Vec<usize> = (0..)
                    .map(|power| 1 << power)
                    .take_while(|count| *count < self.threads)
                    .chain([self.threads])
                    .collect();
                counts.into_iter().try_for_each(|count| {
                    [("one step", Some(1)), ("multi-step", None)].into_iter().try_for_each(
                        |(series, steps_per_pass)| {
                            self.add(
                                (topic, series, count),
                                usual.min(2048),
                                Solids::None,
                                Some(Settings { threads: Some(count), steps_per_pass, ..on_cpu.clone() }),
                            )
                        },
                    )
                })
            }
            Topic::Workgroup => (5..)
                .map(|power| 1 << power)
                .take_while(|size| capabilities.is_some_and(|c| *size <= c.max_workgroup_size))
                .try_for_each(|size| {
                    [("SoA", Layout::Soa), ("AoS", Layout::Aos)].into_iter().try_for_each(|(series, layout)| {
                        self.add(
                            (topic, series, size as usize),
                            usual,
                            Solids::None,
                            Some(Settings { workgroup_size: Some(size), layout, ..one_step.clone() }),
                        )
                    })
                }),
            Topic::Divergence => [Solids::None, Solids::Block, Solids::Scattered].into_iter().try_for_each(|solids| {
                both.iter().try_for_each(|(series, settings)| {
                    self.add((topic, series, solids as usize), usual, solids, Some((*settings).clone()))
                })
            }),
        }
    }
}

/// Empty `topics` and `sizes` mean the usual ones.
pub fn bench(settings: &Settings, topics: &[Topic], sizes: &[usize], observer: &dyn Observer) -> Result<Study> {
    let engine = Engine::choose(settings, &mut Vec::new())?;
    if sizes.iter().any(|size| !(32..=65_536).contains(size)) || engine.backend() == Backend::Reference {
        return Err(Error::input("lbm bench takes sizes from 32 to 65536, on the gpu or the cpu back end")
            .help("for example: lbm bench --size 256,1024"));
    }
    let (largest, memory) = match engine {
        Engine::Gpu(adapter) if adapter.capabilities.is_software() => (LARGEST_SOFTWARE_SIZE, None),
        Engine::Gpu(adapter) => (
            adapter.capabilities.memory_bytes.map_or(USUAL_SIZE / 2, |_| usize::MAX),
            adapter.capabilities.memory_bytes,
        ),
        _ => (LARGEST_CPU_SIZE, None),
    };
    // With room for f64 and for the rest of the machine.
    let fits = |size: &usize| {
        *size <= largest
            && (size * size * 300) as u64 <= memory.unwrap_or_else(crate::machine::available_memory).max(1 << 24)
    };
    let mut sizes: Vec<usize> =
        if sizes.is_empty() { SIZES.into_iter().filter(fits).collect() } else { sizes.to_vec() };
    sizes.sort_unstable();
    let needed = (2 * Q * 4) as f64 * (sizes[sizes.len() - 1] as f64).powi(2);
    crate::machine::require_memory("memory", needed, memory.unwrap_or_else(crate::machine::available_memory))?;
    let base = Settings { backend: Some(engine.backend()), ..settings.clone() };
    let mut runner = Runner {
        observer,
        rows: Vec::new(),
        copies: Vec::new(),
        engine,
        threads: settings.threads.unwrap_or_else(crate::machine::cores),
    };
    for topic in Topic::VARIANTS.iter().filter(|topic| topics.is_empty() || topics.contains(topic)) {
        let name = topic.name();
        observer.note(&format!("measuring: {name}"));
        runner.study(*topic, &sizes, &base)?;
    }
    Ok(Study { device: engine.device(), cpu: crate::machine::cpu_name(), rows: runner.rows })
}

impl Study {
    pub fn charts(&self) -> Vec<(String, Chart)> {
        let chart = |rows: &[Row]| {
            let (topic, size) = (rows[0].study, rows[0].size);
            let (title, x_label) = match topic {
                Topic::Size => (self.device.clone(), "cells along a side"),
                Topic::Precision => (format!("Precision, at {size}²"), "stored population"),
                Topic::Threads => (format!("CPU threads, at {size}²"), "threads"),
                Topic::Workgroup => (format!("Occupancy of the one-step kernel, at {size}²"), "threads in a workgroup"),
                Topic::Divergence => (format!("30% solid, at {size}²"), "solid sites"),
            };
            let name_of = |x: f64| match topic {
                Topic::Precision => format!("f{x}"),
                Topic::Divergence => ["none", "one block", "scattered"][x as usize].to_owned(),
                _ => x.to_string(),
            };
            let mut chart = Chart::new(&title, x_label, "billions of site updates a second").starting_at_zero();
            chart = chart
                .logarithmic(topic != Topic::Divergence, false)
                .x_ticks(rows.iter().map(|row| (row.x, name_of(row.x))).collect());
            let is_first =
                |(index, row): &(usize, &Row)| rows[..*index].iter().all(|earlier| earlier.series != row.series);
            for (_, first) in rows.iter().enumerate().filter(is_first) {
                let points = rows.iter().filter(|row| row.series == first.series).map(|row| [row.x, row.mlups / 1e3]);
                chart = chart.curve(
                    &first.series,
                    if first.series == "plain copy" { Mark::Dashed } else { Mark::LineAndDots },
                    points,
                );
            }
            (topic.to_string(), chart)
        };
        self.rows.chunk_by(|a, b| a.study == b.study).map(chart).collect()
    }
}
