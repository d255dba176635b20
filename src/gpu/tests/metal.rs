//! What Metal does differently, on whichever adapter is at hand.

use super::support::{gpu, problem};
use crate::error::Result;
use crate::fields::Fields;
use crate::gpu::{Adapter, Gpu};
use crate::solver::{Kernel, Settings, Solver, Wait, initialise};

/// A flow with wide stretches of plain fluid, which `march` takes.
const SHEAR: &str = r#"
    domain = { cells = [96, 40] }
    fluid = { tau = 0.7 }
    boundary = { all = "periodic" }
    initial = { velocity = ["0.04 * sin(2 * pi * y / 40)", "0.01 * cos(2 * pi * x / 96)"] }
    run = { steps = 30 }
"#;

/// An adapter that describes itself as wgpu describes every one of Apple's.
fn as_on_metal() -> Adapter {
    let mut adapter = Adapter::select(None).unwrap().clone();
    adapter.capabilities.subgroup_sizes = Some([4, 64]);
    adapter.capabilities.api = "Metal".to_owned();
    // A device of its own, since they are kept by index.
    adapter.capabilities.index = usize::MAX;
    adapter
}

fn solver(adapter: &Adapter, kernel: Kernel, steps_per_pass: Option<usize>) -> Result<Gpu> {
    let problem = problem(SHEAR);
    let settings = Settings { kernel: Some(kernel), steps_per_pass, ..Settings::default() };
    let mut gpu = gpu(adapter, &problem, &settings)?;
    initialise(&mut gpu, &problem, &Default::default())?;
    Ok(gpu)
}

fn final_fields(mut gpu: Gpu) -> Fields {
    gpu.advance(29).unwrap();
    Fields::from_set(gpu.fields(0..40).unwrap())
}

#[test]
fn march_goes_as_deep_as_the_real_subgroups_allow() {
    let real = Adapter::select(None).unwrap();
    let [fewest, most] = real.capabilities.subgroup_sizes.unwrap();
    let expected = final_fields(solver(real, Kernel::Site, None).unwrap());
    let adapter = as_on_metal();

    let chosen = solver(&adapter, Kernel::March, None).unwrap();
    assert!(chosen.execution().steps_per_pass >= 6.min(fewest as usize - 2));
    assert!(final_fields(chosen).relative_difference(&expected) < 1e-5);

    for depth in [3, 8, 12] {
        match solver(&adapter, Kernel::March, Some(depth)) {
            Ok(gpu) => assert!(final_fields(gpu).relative_difference(&expected) < 1e-5, "{depth} steps on {most}"),
            Err(error) => assert!(depth >= fewest as usize - 1 && error.to_string().contains("too narrow"), "{error}"),
        }
    }
}

#[test]
fn work_that_is_dropped_in_silence_is_an_error() {
    // So few steps fill no submission, which could bring the error to light before the call that is under test.
    let after_a_loss = || {
        let mut gpu = solver(&as_on_metal(), Kernel::Site, None).unwrap();
        gpu.advance(10).unwrap();
        gpu.finish().unwrap();
        let submission = gpu.state.batch.submission();
        gpu.advance(1).unwrap();
        gpu.state.batch.lose_recorded_work();
        gpu.advance(1).unwrap();
        assert_eq!(gpu.state.batch.submission(), submission);
        gpu
    };
    let reading = |mut gpu: Gpu| gpu.request_reading().and_then(|()| gpu.readings(Wait::ForAll));
    let more_steps = |mut gpu: Gpu| gpu.advance(100).and_then(|()| gpu.finish());
    let outcomes = [
        reading(after_a_loss()).map(drop),
        more_steps(after_a_loss()),
        after_a_loss().fields(0..40).map(drop),
        after_a_loss().read_rows(0..40).map(drop),
    ];
    for outcome in outcomes {
        assert!(outcome.unwrap_err().to_string().contains("dropped some of its work"));
    }
}
