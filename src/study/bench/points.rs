//! What each of the studies compares, as a list of points to be timed.

use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

use super::flow::Solids;
use super::sizes::LARGEST_ON_CPU;
use crate::gpu::Capabilities;
use crate::solver::{Backend, Kernel, Layout, Precision, Settings};

/// The studies that hold the size fixed use the largest up to this, which is far beyond any cache.
const FIXED_SIZE: usize = 4096;
/// The study of threads goes down to one, which would take long on a larger grid.
const FIXED_SIZE_FOR_THREADS: usize = 2048;
/// A smaller workgroup would leave lanes of a subgroup idle on most GPUs.
const SMALLEST_WORKGROUP: u32 = 32;

/// What one study varies.
#[derive(Clone, Copy, PartialEq, Serialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    Size,
    Precision,
    Threads,
    Workgroup,
    Divergence,
}

/// A curve of a study's chart.
#[derive(Clone, Copy, PartialEq, Serialize, Display, IntoStaticStr)]
#[serde(into = "&'static str")]
pub enum BenchSeries {
    #[strum(serialize = "plain copy")]
    PlainCopy,
    #[strum(serialize = "AoS")]
    Aos,
    #[strum(serialize = "SoA")]
    Soa,
    #[strum(serialize = "one step")]
    OneStep,
    #[strum(serialize = "multi-step")]
    MultiStep,
    #[strum(serialize = "CPU")]
    Cpu,
}

pub struct BenchPoint {
    pub series: BenchSeries,
    /// Its place on that curve: cells along a side, bits, threads, workgroup size, or the index of its `Solids`.
    pub x: usize,
    /// The cells along a side.
    pub size: usize,
    pub workload: Workload,
}

pub enum Workload {
    Copy,
    Flow { settings: Settings, solids: Solids },
}

impl Workload {
    fn open_flow(settings: Settings) -> Workload {
        Workload::Flow { settings, solids: Solids::None }
    }
}

/// What the points of every study are derived from.
pub struct BenchSetup<'a> {
    /// The user's, with the back end that was chosen.
    pub settings: Settings,
    /// `None` on the CPU.
    pub gpu: Option<&'a Capabilities>,
    /// The most that the CPU is to use.
    pub threads: usize,
    /// At least one, in ascending order.
    pub sizes: Vec<usize>,
}

impl BenchSetup<'_> {
    pub fn points(&self, topic: Topic) -> Vec<BenchPoint> {
        match topic {
            Topic::Size => self.size_points(),
            Topic::Precision => self.precision_points(),
            Topic::Threads => self.thread_points(),
            Topic::Workgroup => self.workgroup_points(),
            Topic::Divergence => self.divergence_points(),
        }
    }

    fn size_points(&self) -> Vec<BenchPoint> {
        let mut points = Vec::new();
        for &size in &self.sizes {
            let mut add = |series, workload| points.push(BenchPoint { series, x: size, size, workload });
            add(BenchSeries::PlainCopy, Workload::Copy);
            add(BenchSeries::Aos, Workload::open_flow(Settings { layout: Layout::Aos, ..self.one_step() }));
            add(BenchSeries::Soa, Workload::open_flow(self.one_step()));
            add(BenchSeries::MultiStep, Workload::open_flow(self.multi_step()));
            if self.gpu.is_some() && size <= LARGEST_ON_CPU {
                add(BenchSeries::Cpu, Workload::open_flow(self.on_cpu()));
            }
        }
        points
    }

    fn precision_points(&self) -> Vec<BenchPoint> {
        let size = self.fixed_size();
        let mut points = Vec::new();
        for precision in [Precision::F16, Precision::F32, Precision::F64] {
            if self.gpu.is_some_and(|gpu| !gpu.supports(precision)) {
                continue;
            }
            let bits = 8 * precision.bytes();
            let mut add = |series, settings| {
                let workload = Workload::open_flow(Settings { precision, ..settings });
                points.push(BenchPoint { series, x: bits, size, workload });
            };
            add(BenchSeries::OneStep, self.one_step());
            add(BenchSeries::MultiStep, self.multi_step());
        }
        points
    }

    fn thread_points(&self) -> Vec<BenchPoint> {
        let size = self.fixed_size().min(FIXED_SIZE_FOR_THREADS);
        let mut points = Vec::new();
        for threads in powers_of_two_and_then(self.threads) {
            let mut add = |series, steps_per_pass| {
                let settings = Settings { threads: Some(threads), steps_per_pass, ..self.on_cpu() };
                points.push(BenchPoint { series, x: threads, size, workload: Workload::open_flow(settings) });
            };
            add(BenchSeries::OneStep, Some(1));
            add(BenchSeries::MultiStep, None);
        }
        points
    }

    fn workgroup_points(&self) -> Vec<BenchPoint> {
        let Some(gpu) = self.gpu else { return Vec::new() };
        let size = self.fixed_size();
        let mut points = Vec::new();
        let mut workgroup = SMALLEST_WORKGROUP;
        while workgroup <= gpu.max_workgroup_size {
            let mut add = |series, layout| {
                let settings = Settings { workgroup_size: Some(workgroup), layout, ..self.one_step() };
                points.push(BenchPoint {
                    series,
                    x: workgroup as usize,
                    size,
                    workload: Workload::open_flow(settings),
                });
            };
            add(BenchSeries::Soa, Layout::Soa);
            add(BenchSeries::Aos, Layout::Aos);
            workgroup *= 2;
        }
        points
    }

    fn divergence_points(&self) -> Vec<BenchPoint> {
        let size = self.fixed_size();
        let mut points = Vec::new();
        for (x, &solids) in Solids::VARIANTS.iter().enumerate() {
            let mut add = |series, settings| {
                points.push(BenchPoint { series, x, size, workload: Workload::Flow { settings, solids } });
            };
            add(BenchSeries::OneStep, self.one_step());
            add(BenchSeries::MultiStep, self.multi_step());
        }
        points
    }

    fn fixed_size(&self) -> usize {
        self.sizes.iter().copied().rfind(|size| *size <= FIXED_SIZE).unwrap_or(self.sizes[0])
    }

    fn one_step(&self) -> Settings {
        Settings { steps_per_pass: Some(1), ..self.settings.clone() }
    }

    fn multi_step(&self) -> Settings {
        // Left to itself, a software adapter would choose the one-step kernel.
        let kernel = match self.gpu {
            Some(gpu) if gpu.is_software() && gpu.subgroup_sizes.is_some() => Some(Kernel::March),
            Some(gpu) if gpu.is_software() => Some(Kernel::Tile),
            _ => None,
        };
        Settings { kernel, ..self.settings.clone() }
    }

    fn on_cpu(&self) -> Settings {
        Settings { backend: Some(Backend::Cpu), device: None, ..self.settings.clone() }
    }
}

/// The powers of two below `last`, and `last` itself.
fn powers_of_two_and_then(last: usize) -> Vec<usize> {
    let mut counts = Vec::new();
    let mut count = 1;
    while count < last {
        counts.push(count);
        count *= 2;
    }
    counts.push(last);
    counts
}
