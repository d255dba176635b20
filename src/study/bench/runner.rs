//! Times the points of the chosen studies.

use super::case_flow::CaseFlow;
use super::flow::{Solids, TimedFlow, time_flow};
use super::model::{self, COPIED_SITE_BYTES, OPERATIONS_AN_UPDATE, Pass, WORD_BYTES};
use super::points::{BenchPoint, BenchSetup, TimedCase, Workload};
use super::results::{BenchResults, BenchRow};
use super::sizes::{ALLOWED_SIZES, choose_sizes};
use super::timing::{Stopwatch, UpdateRate};
use super::topic::Topic;
use super::yardsticks::{Processor, time_arithmetic, time_copy};
use crate::case::Case;
use crate::error::{Error, ErrorKind, Result};
use crate::machine::{cores, cpu_name};
use crate::run::{Engine, Observer};
use crate::solver::{Backend, Execution, Layout, Precision, Settings};
use crate::warning::Code;

pub struct BenchRequest<'a> {
    pub settings: Settings,
    pub case: Option<&'a Case>,
    /// None for the usual ones.
    pub topics: &'a [Topic],
    /// None for those that suit the device.
    pub sizes: &'a [usize],
}

pub fn bench(request: &BenchRequest, observer: &dyn Observer) -> Result<BenchResults> {
    let topics = Topic::chosen(request.topics, request.case.is_some())?;
    let settings = Settings {
        layout: Layout::Soa,
        kernel: None,
        steps_per_pass: None,
        workgroup_size: None,
        ..request.settings.clone()
    };
    let engine = Engine::choose(&settings, &mut Vec::new())?;
    if request.sizes.iter().any(|size| !ALLOWED_SIZES.contains(size)) || engine.backend() == Backend::Reference {
        let allowed = format!("sizes from {} to {}", ALLOWED_SIZES.start(), ALLOWED_SIZES.end());
        return Err(Error::input(format!("lbm bench takes {allowed}, on the gpu or the cpu back end"))
            .help("for example: lbm bench --size 256,1024"));
    }
    let case_flow = request.case.map(CaseFlow::new).transpose()?;
    let setup = BenchSetup {
        backend: engine.backend(),
        gpu: if let Engine::Gpu(adapter) = engine { Some(&adapter.capabilities) } else { None },
        threads: settings.threads.unwrap_or_else(cores),
        settings: Settings { backend: Some(engine.backend()), ..settings },
        sizes: choose_sizes(request.sizes, engine)?,
        case_sites: case_flow.as_ref().map(|flow| flow.cells().iter().product()),
    };

    let mut timer =
        PointTimer { engine, threads: setup.threads, case_flow, stopwatch: Stopwatch::new(), known: Vec::new() };
    let case = request.case.map(|case| case.name().to_owned());
    let mut results =
        BenchResults { device: engine.device(), cpu: cpu_name(), case, rows: Vec::new(), warnings: Vec::new() };
    for topic in topics {
        observer.note(&format!("measuring: {topic}"));
        for point in setup.points(topic).iter().take_while(|_| !observer.should_stop()) {
            match timer.row(topic, point) {
                Ok(row) => results.rows.push(row),
                Err(error) => results.pass_over(topic, point, error)?,
            }
        }
    }
    Ok(results)
}

impl BenchResults {
    /// A point may ask for more than the device has, and some ways to run a user's case may fail. All else is an error.
    fn pass_over(&mut self, topic: Topic, point: &BenchPoint, error: Error) -> Result<()> {
        let is_beyond_device =
            error.kind() == ErrorKind::Input && error.key().is_some_and(|key| key.starts_with("solver."));
        match &point.workload {
            Workload::Flow { .. } if is_beyond_device && topic != Topic::Case => {}
            Workload::Flow { flow: TimedCase::Users, settings } => {
                let way = format!("`{}` in {} is left out of the study `{topic}`", point.series, settings.precision);
                self.warnings.push(error.to_warning(Code::Machine).about(&way));
            }
            _ => return Err(error),
        }
        Ok(())
    }
}

struct PointTimer {
    engine: Engine,
    threads: usize,
    case_flow: Option<CaseFlow>,
    stopwatch: Stopwatch,
    /// Each workload is timed once, however many studies have it.
    known: Vec<(Workload, Timed)>,
}

#[derive(Clone)]
enum Timed {
    Yardstick(UpdateRate),
    Flow(TimedFlow),
}

impl Timed {
    fn rate(&self) -> UpdateRate {
        match self {
            Timed::Yardstick(rate) | Timed::Flow(TimedFlow { rate, .. }) => *rate,
        }
    }
}

impl PointTimer {
    fn timed(&mut self, workload: &Workload) -> Result<Timed> {
        if let Some((_, timed)) = self.known.iter().find(|(known, _)| known == workload) {
            return Ok(timed.clone());
        }
        let on = |backend: Backend| match self.engine {
            Engine::Gpu(adapter) if backend == Backend::Gpu => Processor::Gpu(adapter),
            _ => Processor::Cpu { threads: self.threads },
        };
        let stopwatch = &mut self.stopwatch;
        let timed = match *workload {
            Workload::Copy { backend, size, stride } => {
                Timed::Yardstick(time_copy(on(backend), size, stride, stopwatch)?)
            }
            Workload::Arithmetic { backend, precision } => {
                Timed::Yardstick(time_arithmetic(on(backend), precision, stopwatch)?)
            }
            Workload::Flow { flow: TimedCase::Wave { size, solids }, ref settings } => {
                Timed::Flow(time_flow(size, solids, settings, stopwatch)?)
            }
            Workload::Flow { flow: TimedCase::Users, ref settings } => {
                let flow = self.case_flow.as_mut().expect("only a command with a case has points on it");
                Timed::Flow(flow.time(settings, stopwatch)?)
            }
        };
        self.known.push((workload.clone(), timed.clone()));
        Ok(timed)
    }

    fn plain_copy_mlups(&mut self, backend: Backend, size: usize) -> Result<f64> {
        Ok(self.timed(&Workload::Copy { backend, size, stride: None })?.rate().mlups)
    }

    fn row(&mut self, topic: Topic, point: &BenchPoint) -> Result<BenchRow> {
        let timed = self.timed(&point.workload)?;
        let mut row = BenchRow::new(topic, point, timed.rate(), self.engine.backend());
        match (&point.workload, timed) {
            (Workload::Flow { flow, .. }, Timed::Flow(timed)) => self.describe_flow(&mut row, *flow, &timed)?,
            (&Workload::Copy { size, stride, .. }, _) => self.describe_copy(&mut row, size, stride)?,
            (Workload::Arithmetic { precision, .. }, _) => {
                row.configuration = "multiply and add, in registers".to_owned();
                row.precision = Some(*precision);
            }
            (Workload::Flow { .. }, Timed::Yardstick(_)) => unreachable!("a flow is timed as one"),
        }
        if topic == Topic::Roofline {
            row.gigaflops = Some(row.mlups * OPERATIONS_AN_UPDATE / 1e3);
        }
        Ok(row)
    }

    fn describe_copy(&mut self, row: &mut BenchRow, size: usize, stride: Option<usize>) -> Result<()> {
        let plain = self.plain_copy_mlups(row.backend, size)?;
        row.size = size;
        row.set_bandwidth(COPIED_SITE_BYTES, plain);
        row.configuration = "read and write once".to_owned();
        if let Some(stride) = stride {
            let bytes = model::bytes_a_word(stride, model::transfer_bytes(row.backend));
            row.configuration = format!("stride {stride}: {bytes} bytes are predicted to move for each {WORD_BYTES}");
            row.predicted_bytes = Some(bytes);
            row.traffic_limit_mlups = Some(plain * WORD_BYTES as f64 / bytes as f64);
        }
        if row.study == Topic::Roofline {
            row.x = Pass { steps: 1, site_bytes: COPIED_SITE_BYTES, redundancy: 1.0 }.intensity();
        }
        Ok(())
    }

    fn describe_flow(&mut self, row: &mut BenchRow, flow: TimedCase, timed: &TimedFlow) -> Result<()> {
        let execution = &timed.execution;
        let pass =
            Pass { steps: execution.steps_per_pass, site_bytes: timed.site_bytes, redundancy: execution.redundancy };
        let solids = match flow {
            TimedCase::Wave { size, solids } => {
                row.size = size;
                solids
            }
            TimedCase::Users => {
                row.cells = self.case_flow.as_ref().map(CaseFlow::cells);
                row.size = row.cells.map_or(0, |[nx, ny]| (nx * ny).isqrt().max(1));
                Solids::None
            }
        };
        let copy = self.plain_copy_mlups(execution.backend, row.size)?;
        row.backend = execution.backend;
        row.set_bandwidth(pass.site_bytes, copy);
        row.configuration = describe(execution, solids);
        row.layout = Some(execution.layout);
        row.precision = Some(execution.precision);
        row.kernel = Some(execution.kernel.clone());
        row.steps_per_pass = Some(pass.steps);
        row.redundancy = Some(pass.redundancy);
        if row.study == Topic::Roofline {
            row.x = pass.intensity();
        }
        if row.study == Topic::Depth {
            let precision = if execution.precision == Precision::F64 { Precision::F64 } else { Precision::F32 };
            let peak = self.timed(&Workload::Arithmetic { backend: execution.backend, precision })?;
            row.traffic_limit_mlups = Some(pass.traffic_limit(copy));
            row.arithmetic_limit_mlups = Some(pass.arithmetic_limit(peak.rate().mlups));
        }
        Ok(())
    }
}

impl BenchRow {
    /// With its rate, and nothing yet of what ran.
    fn new(study: Topic, point: &BenchPoint, rate: UpdateRate, backend: Backend) -> BenchRow {
        BenchRow {
            study,
            series: point.series.clone(),
            x: point.x as f64,
            backend,
            size: 0,
            configuration: String::new(),
            mlups: rate.mlups,
            spread: rate.spread(),
            gigabytes_a_second: 0.0,
            share_of_copy: 0.0,
            slowest_mlups: Some(rate.slowest),
            fastest_mlups: Some(rate.fastest),
            timings: Some(rate.timings),
            noisy: rate.is_noisy(),
            cells: None,
            layout: None,
            precision: None,
            kernel: None,
            steps_per_pass: None,
            redundancy: None,
            gigaflops: None,
            predicted_bytes: None,
            traffic_limit_mlups: None,
            arithmetic_limit_mlups: None,
        }
    }

    /// As if every update read its site once and wrote it once.
    fn set_bandwidth(&mut self, site_bytes: usize, copy_mlups: f64) {
        self.gigabytes_a_second = self.mlups * (2 * site_bytes) as f64 / 1e3;
        self.share_of_copy = self.mlups * site_bytes as f64 / (copy_mlups * COPIED_SITE_BYTES as f64);
    }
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
