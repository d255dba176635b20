//! What each of the studies compares, as a list of points to be timed.

use strum::VariantArray;

use super::flow::Solids;
use super::series;
use super::sizes::LARGEST_ON_CPU;
use super::topic::Topic;
use crate::gpu::Capabilities;
use crate::solver::{Backend, Kernel, Layout, MAX_DEPTH, Precision, Settings};

/// The studies that hold the size fixed use the largest up to this, which is far beyond any cache.
const FIXED_SIZE: usize = 4096;
/// Those that have many points on the CPU, or go down to one thread, would take long on a larger grid.
const FIXED_SIZE_ON_CPU: usize = 2048;
/// A smaller workgroup would leave lanes of a subgroup idle on most GPUs.
const SMALLEST_WORKGROUP: u32 = 32;
/// In words. AoS has 9.
const STRIDES: [usize; 15] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 20, 24, 32];
/// The roofline has every depth in f32, and these in the other precisions.
const SOME_DEPTHS: [usize; 5] = [1, 2, 4, 6, 8];
/// The first is that which the others are checked against.
const PRECISIONS: [Precision; 3] = [Precision::F32, Precision::F64, Precision::F16];

pub struct BenchPoint {
    pub series: String,
    /// Its place on that curve. The roofline's is known only once it has run.
    pub x: usize,
    pub workload: Workload,
}

#[derive(Clone, PartialEq)]
pub enum Workload {
    /// Within the bytes of `size`² sites.
    Copy {
        backend: Backend,
        size: usize,
        stride: Option<usize>,
    },
    /// In f32 or in f64.
    Arithmetic {
        backend: Backend,
        precision: Precision,
    },
    Flow {
        flow: TimedCase,
        settings: Settings,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum TimedCase {
    /// The shear wave, on `size`² cells.
    Wave {
        size: usize,
        solids: Solids,
    },
    Users,
}

impl TimedCase {
    fn open_wave(size: usize) -> TimedCase {
        TimedCase::Wave { size, solids: Solids::None }
    }

    fn point(self, series: &str, x: usize, settings: Settings) -> BenchPoint {
        BenchPoint { series: series.to_owned(), x, workload: Workload::Flow { flow: self, settings } }
    }
}

/// What the points of every study are derived from.
pub struct BenchSetup<'a> {
    pub backend: Backend,
    /// The user's, without those that the studies vary.
    pub settings: Settings,
    /// `None` on the CPU.
    pub gpu: Option<&'a Capabilities>,
    /// The most that the CPU is to use.
    pub threads: usize,
    /// At least one, in ascending order.
    pub sizes: Vec<usize>,
    /// The sites of the user's case, if there is one.
    pub case_sites: Option<usize>,
}

fn in_aos(settings: Settings) -> Settings {
    Settings { layout: Layout::Aos, ..settings }
}

impl BenchSetup<'_> {
    pub fn points(&self, topic: Topic) -> Vec<BenchPoint> {
        match topic {
            Topic::Case => self.case_points(),
            Topic::Size => self.size_points(),
            Topic::Precision => self.precision_points(),
            Topic::Threads => self.thread_points(),
            Topic::Workgroup => self.workgroup_points(),
            Topic::Divergence => self.divergence_points(),
            Topic::Stride => self.stride_points(),
            Topic::Depth => self.depth_points(),
            Topic::Roofline => self.roofline_points(),
        }
    }

    fn case_points(&self) -> Vec<BenchPoint> {
        let mut ways = Vec::new();
        if self.gpu.is_some() {
            for kernel in [Kernel::Site, Kernel::Tile, Kernel::Block, Kernel::March] {
                ways.push((format!("SoA, {kernel}"), self.with_kernel(kernel)));
            }
            for kernel in [Kernel::Site, Kernel::Staged] {
                ways.push((format!("AoS, {kernel}"), in_aos(self.with_kernel(kernel))));
            }
            if self.case_sites.is_some_and(|sites| sites <= LARGEST_ON_CPU.pow(2)) {
                ways.push((series::CPU.to_owned(), self.on_cpu()));
            }
        } else {
            ways.extend(self.ways_on_cpu().map(|(series, settings)| (series.to_owned(), settings)));
        }
        let mut points = Vec::new();
        for precision in self.precisions() {
            for (series, settings) in &ways {
                points.push(TimedCase::Users.point(
                    series,
                    bits(precision),
                    Settings { precision, ..settings.clone() },
                ));
            }
        }
        points
    }

    fn size_points(&self) -> Vec<BenchPoint> {
        let mut points = Vec::new();
        for &size in &self.sizes {
            points.push(BenchPoint { x: size, ..self.plain_copy(size) });
            let mut ways = self.layouts();
            ways.push((series::MULTI_STEP, self.multi_step()));
            if self.gpu.is_some() && size <= LARGEST_ON_CPU {
                ways.extend([(series::CPU, self.on_cpu()), (series::CPU_AOS, in_aos(self.on_cpu()))]);
            }
            points.extend(
                ways.into_iter().map(|(series, settings)| TimedCase::open_wave(size).point(series, size, settings)),
            );
        }
        points
    }

    fn precision_points(&self) -> Vec<BenchPoint> {
        let flow = self.flow(FIXED_SIZE);
        let mut points = Vec::new();
        for precision in self.precisions() {
            points.push(flow.point(series::ONE_STEP, bits(precision), Settings { precision, ..self.one_step() }));
            points.push(flow.point(series::MULTI_STEP, bits(precision), Settings { precision, ..self.multi_step() }));
        }
        points
    }

    fn thread_points(&self) -> Vec<BenchPoint> {
        let flow = self.flow(FIXED_SIZE_ON_CPU);
        let mut points = Vec::new();
        for threads in powers_of_two_and_then(self.threads) {
            // One step a pass in AoS would take long with few threads, and show nothing new.
            for (series, settings) in self.ways_on_cpu().into_iter().filter(|(name, _)| *name != series::ONE_STEP_AOS) {
                points.push(flow.point(series, threads, Settings { threads: Some(threads), ..settings }));
            }
        }
        points
    }

    fn workgroup_points(&self) -> Vec<BenchPoint> {
        let Some(gpu) = self.gpu else { return Vec::new() };
        let flow = self.flow(FIXED_SIZE);
        let mut points = Vec::new();
        let mut workgroup = SMALLEST_WORKGROUP;
        while workgroup <= gpu.max_workgroup_size {
            for (series, settings) in self.layouts().into_iter().filter(|(name, _)| *name != series::UNSTAGED_AOS) {
                points.push(flow.point(
                    series,
                    workgroup as usize,
                    Settings { workgroup_size: Some(workgroup), ..settings },
                ));
            }
            workgroup *= 2;
        }
        points
    }

    fn divergence_points(&self) -> Vec<BenchPoint> {
        let mut points = Vec::new();
        for (x, &solids) in Solids::VARIANTS.iter().enumerate() {
            let flow = TimedCase::Wave { size: self.size_up_to(FIXED_SIZE), solids };
            points.push(flow.point(series::ONE_STEP, x, self.one_step()));
            points.push(flow.point(series::MULTI_STEP, x, self.multi_step()));
        }
        points
    }

    fn stride_points(&self) -> Vec<BenchPoint> {
        let size = self.size_up_to(self.size_for_many_points());
        let workload = |stride| Workload::Copy { backend: self.backend, size, stride: Some(stride) };
        STRIDES
            .map(|stride| BenchPoint { series: series::STRIDED_COPY.to_owned(), x: stride, workload: workload(stride) })
            .into()
    }

    fn depth_points(&self) -> Vec<BenchPoint> {
        let flow = self.flow(self.size_for_many_points());
        (1..=MAX_DEPTH).map(|depth| flow.point(series::MULTI_STEP, depth, self.at_depth(depth))).collect()
    }

    fn roofline_points(&self) -> Vec<BenchPoint> {
        let size = self.size_up_to(self.size_for_many_points());
        let flow = TimedCase::open_wave(size);
        let mut points = vec![self.plain_copy(size)];
        for precision in self.precisions().filter(|precision| *precision != Precision::F16) {
            let workload = Workload::Arithmetic { backend: self.backend, precision };
            points.push(BenchPoint { series: series::peak_in(precision), x: 0, workload });
        }
        for precision in self.precisions() {
            for depth in (1..=MAX_DEPTH).filter(|depth| precision == Precision::F32 || SOME_DEPTHS.contains(depth)) {
                points.push(flow.point(&series::soa_in(precision), 0, Settings { precision, ..self.at_depth(depth) }));
            }
        }
        let of_aos = self.layouts().into_iter().filter(|(_, settings)| settings.layout == Layout::Aos);
        points.extend(
            of_aos.map(|(series, settings)| flow.point(series, 0, Settings { precision: Precision::F32, ..settings })),
        );
        points
    }

    fn plain_copy(&self, size: usize) -> BenchPoint {
        let workload = Workload::Copy { backend: self.backend, size, stride: None };
        BenchPoint { series: series::PLAIN_COPY.to_owned(), x: 0, workload }
    }

    /// The user's, or else the wave on up to `largest`² cells.
    fn flow(&self, largest: usize) -> TimedCase {
        if self.case_sites.is_some() { TimedCase::Users } else { TimedCase::open_wave(self.size_up_to(largest)) }
    }

    fn size_up_to(&self, largest: usize) -> usize {
        self.sizes.iter().copied().rfind(|size| *size <= largest).unwrap_or(self.sizes[0])
    }

    fn size_for_many_points(&self) -> usize {
        if self.gpu.is_some() { FIXED_SIZE } else { FIXED_SIZE_ON_CPU }
    }

    fn precisions(&self) -> impl Iterator<Item = Precision> {
        PRECISIONS.into_iter().filter(|precision| self.gpu.is_none_or(|gpu| gpu.supports(*precision)))
    }

    /// Each with one step a pass, and the name of its curve.
    fn layouts(&self) -> Vec<(&'static str, Settings)> {
        let mut layouts = vec![(series::AOS, in_aos(self.one_step())), (series::SOA, self.one_step())];
        // A software adapter gains nothing by staging, and does without it unless it is told to.
        if self.gpu.is_some_and(|gpu| !gpu.is_software()) {
            layouts.push((series::UNSTAGED_AOS, in_aos(self.with_kernel(Kernel::Site))));
        }
        layouts
    }

    fn ways_on_cpu(&self) -> [(&'static str, Settings); 4] {
        let one_step = Settings { steps_per_pass: Some(1), ..self.on_cpu() };
        [
            (series::ONE_STEP, one_step.clone()),
            (series::MULTI_STEP, self.on_cpu()),
            (series::ONE_STEP_AOS, in_aos(one_step)),
            (series::MULTI_STEP_AOS, in_aos(self.on_cpu())),
        ]
    }

    fn with_kernel(&self, kernel: Kernel) -> Settings {
        Settings { kernel: Some(kernel), ..self.settings.clone() }
    }

    fn one_step(&self) -> Settings {
        Settings { steps_per_pass: Some(1), ..self.settings.clone() }
    }

    fn multi_step(&self) -> Settings {
        // Left to itself, a software adapter would choose the one-step kernel.
        match self.gpu {
            Some(gpu) if gpu.is_software() && gpu.subgroup_sizes.is_some() => self.with_kernel(Kernel::March),
            Some(gpu) if gpu.is_software() => self.with_kernel(Kernel::Tile),
            _ => self.settings.clone(),
        }
    }

    fn at_depth(&self, depth: usize) -> Settings {
        if depth == 1 { self.one_step() } else { Settings { steps_per_pass: Some(depth), ..self.multi_step() } }
    }

    fn on_cpu(&self) -> Settings {
        Settings { backend: Some(Backend::Cpu), device: None, ..self.settings.clone() }
    }
}

fn bits(precision: Precision) -> usize {
    8 * precision.bytes()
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
