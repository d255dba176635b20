//! Time steps of each back end and layout. Each checks its flow against the exact decay first.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ninefold::{Case, Result, Simulation};

const CELLS: u64 = 512;
/// Enough for the vortices to lose a measurable part of their speed.
const CHECKED_STEPS: u64 = 480;
/// Reading the fields waits for the GPU, so a batch is long enough for that to cost little.
const TIMED_STEPS: u64 = 960;
/// That of the example's velocity, in its own units of time.
const DECAY_RATE: f64 = 0.04;

struct BenchedSolver {
    name: &'static str,
    /// Of the table `[solver]`.
    keys: &'static str,
}

const SOLVERS: [BenchedSolver; 3] = [
    BenchedSolver { name: "aos", keys: "layout = 'aos', steps_per_pass = 1" },
    BenchedSolver { name: "soa", keys: "steps_per_pass = 1" },
    BenchedSolver { name: "multi-step", keys: "steps_per_pass = 6" },
];

fn checked_simulation(backend: &str, solver: &BenchedSolver) -> Result<Simulation> {
    let mut case = Case::example("taylor_green")?;
    case.set("domain.cells", &format!("[{CELLS}, {CELLS}]"))?;
    case.set("solver", &format!("{{ backend = '{backend}', {} }}", solver.keys))?;
    let mut simulation = Simulation::new(&case)?;
    let start = simulation.fields()?;
    simulation.advance(CHECKED_STEPS)?;
    let lost = start.relative_difference(&simulation.fields()?);
    let exact = 1.0 - (-DECAY_RATE * simulation.time()).exp();
    assert!((lost / exact - 1.0).abs() < 0.1, "the vortices lost {lost} of their speed, not {exact}");
    Ok(simulation)
}

fn steps(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("taylor_green");
    group.sample_size(10).throughput(Throughput::Elements(CELLS * CELLS * TIMED_STEPS));
    for backend in ["cpu", "gpu"] {
        for solver in &SOLVERS {
            group.bench_function(format!("{backend}/{}", solver.name), |bencher| {
                let mut simulation = checked_simulation(backend, solver).expect("the solver starts");
                bencher.iter(|| {
                    simulation.advance(TIMED_STEPS).expect("the solver runs");
                    simulation.fields().expect("the solver gives its fields")
                });
            });
        }
    }
    group.finish();
}

criterion_group!(benches, steps);
criterion_main!(benches);
