//! Time steps of each back end and layout. Each checks its flow against the exact decay first.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ninefold::{Case, Result, Simulation};

const CELLS: u64 = 512;
const STEPS: u64 = 24;

fn checked_simulation(settings: &str) -> Result<Simulation> {
    let mut case = Case::example("taylor_green")?;
    case.set("domain.cells", &format!("[{CELLS}, {CELLS}]"))?.set("solver", settings)?;
    let mut simulation = Simulation::new(&case)?;
    let start = simulation.fields()?;
    simulation.advance(20 * STEPS)?;
    let (lost, exact) = (start.relative_difference(&simulation.fields()?), 1.0 - (-0.04 * simulation.time()).exp());
    assert!((lost / exact - 1.0).abs() < 0.1, "the vortices lost {lost} of their speed, not {exact}");
    Ok(simulation)
}

fn steps(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("taylor_green");
    // Reading the fields waits for the GPU, so a batch is long enough for that to cost little.
    group.sample_size(10).throughput(Throughput::Elements(CELLS * CELLS * 40 * STEPS));
    for backend in ["cpu", "gpu"] {
        for (name, keys) in [
            ("aos", "layout = 'aos', steps_per_pass = 1"),
            ("soa", "steps_per_pass = 1"),
            ("multi-step", "steps_per_pass = 6"),
        ] {
            group.bench_function(format!("{backend}/{name}"), |bencher| {
                let mut simulation =
                    checked_simulation(&format!("{{ backend = '{backend}', {keys} }}")).expect("the solver starts");
                bencher.iter(|| {
                    simulation.advance(40 * STEPS).and_then(|()| simulation.fields()).expect("the solver runs")
                });
            });
        }
    }
    group.finish();
}

criterion_group!(benches, steps);
criterion_main!(benches);
