//! Sound and vortices leave through an outlet.

use super::velocity_error::velocity_error;
use crate::support::{assert_near, case, changed, fields_after};

/// The share of a sound pulse's peak pressure that comes back from a side of this type.
fn echo_from(side_type: &str) -> f64 {
    let pulse = case(
        "domain.cells = [400, 4]
        fluid.tau = 0.51
        run.steps = 1
        boundary = { left = 'wall', right = 'outlet', all = 'periodic' }
        initial.pressure = '1e-4*exp(-((x-300)/15)^2)'
        initial.velocity = ['sqrt(3)*1e-4*exp(-((x-300)/15)^2)', 0]",
    );
    let fields = fields_after(&changed(&pulse, &[("boundary.right", side_type)]), 350);
    let peak = fields.pressure.iter().map(|pressure| pressure.abs()).fold(0.0, f64::max);
    peak / 1e-4
}

#[test]
fn a_sound_pulse_leaves_through_an_outlet() {
    let echo = echo_from("outlet");
    println!("echo {echo:.4}");
    assert!(echo < 0.05);
    assert!(echo_from("pressure") > 0.9);
}

#[test]
fn a_vortex_leaves_and_the_mean_pressure_holds() {
    let vortex_in_a_stream = case(
        "domain.cells = [120, 80]
        fluid.tau = 0.502
        run.steps = 1
        boundary.left = { type = 'inlet', velocity = [0.05, 0] }
        boundary.right = { type = 'outlet', pressure = 1e-3 }
        boundary.all = 'periodic'
        initial.velocity = [
            '0.05 - 0.012*(y-40)*exp(-((x-60)^2+(y-40)^2)/100)',
            '0.012*(x-60)*exp(-((x-60)^2+(y-40)^2)/100)',
        ]",
    );
    let fields = fields_after(&vortex_in_a_stream, 30_000);
    assert!(velocity_error(&fields, 1.0, |_, _| [0.05, 0.0]) < 0.005);
    assert_near(fields.pressure.mean().unwrap(), 1e-3, 0.01);
}
