//! Bad input is refused with its cause.

use crate::support::{HEATED, SMALL, WorkDir};

fn assert_refused(case: &str, refusals: &[(&str, &str)]) {
    let dir = WorkDir::with(case);
    for (change, words) in refusals {
        dir.lbm(&format!("check case.toml --backend cpu --set {change}")).exits(2).says(words);
    }
}

#[test]
fn keys_of_a_scalar_need_its_table() {
    let refusals = [
        ("boundary.top={type='wall',scalar=1}", "[scalar]"),
        ("body.0.scalar_flux=1", "[scalar]"),
        ("body.0.conductivity=2", "[scalar]"),
        ("output.image=[{field='scalar'}]", "[scalar]"),
        ("scalar.label=dye", "diffusivity"),
    ];
    assert_refused(SMALL, &refusals);
}

#[test]
fn values_that_make_no_sense() {
    let refusals = [
        ("scalar.diffusivity=-1", "positive"),
        ("boundary.top={type='wall',scalar=1,scalar_flux=1}", "scalar_flux"),
        ("scalar={diffusivity=1,prandtl=1}", "prandtl"),
        ("scalar.initial=sqrt(x-5)", "scalar.initial"),
        ("body.0.capacity=2", "conductivity"),
        ("body.2.scalar=1", "passes through"),
        ("body.2.conductivity=0", "positive"),
        ("body.3.permeability=0", "positive"),
        ("fluid.depth=-2", "positive"),
        ("fluid.rheology={model='power_law',index=0.5}", "permeability"),
    ];
    assert_refused(HEATED, &refusals);
    let refusals = [
        ("fluid.rheology={model='carreau',index=0.5}", "time"),
        ("fluid.rheology={model='bingham',index=0.5}", "power_law"),
        ("fluid.rheology={model='power_law',index=0}", "positive"),
    ];
    assert_refused(SMALL, &refusals);
}
