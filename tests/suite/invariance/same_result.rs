//! Runs each case in two forms, and compares the results.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::random_case::{RandomCase, random_cases};
use super::transform::{ALONG_X, ALONG_Y, Transform, transforms};
use crate::support::{case, difference, run, seeded};

/// The numbers of a run by name, turned back into what the plain form of its case would give.
struct PlainResults {
    transform: Transform,
    values: BTreeMap<String, f64>,
}

impl PlainResults {
    fn of(random_case: &RandomCase, transform: Transform) -> PlainResults {
        let summary = run(&case(&random_case.text(transform))).summary;
        let force = transform.pressure() * transform.length;
        let torque = force * transform.length * transform.handedness();

        let mut results = PlainResults { transform, values: BTreeMap::new() };
        results.add_vector("mean velocity", summary.mean_velocity, transform.speed());
        for (name, probe) in &summary.probes {
            results.add_vector(&format!("{name} velocity"), [probe.ux, probe.uy], transform.speed());
            results.add(&format!("{name} pressure"), probe.pressure, transform.pressure());
        }
        for (name, body) in &summary.bodies {
            results.add_vector(&format!("{name} force"), [body.fx, body.fy], force);
            results.add(&format!("{name} torque"), body.torque, torque);
        }
        for (name, side) in &summary.sides {
            results.add(&format!("{name} flow"), side.flow_rate, transform.flow_rate());
            results.add(&format!("{name} pressure"), side.pressure.unwrap_or(0.0), transform.pressure());
        }
        results.add("line flow", summary.lines["cut"].flow_rate, transform.flow_rate() * transform.handedness());
        results
    }

    fn add(&mut self, name: &str, value: f64, unit: f64) {
        self.values.insert(name.to_owned(), value / unit);
    }

    fn add_vector(&mut self, name: &str, vector: [f64; 2], unit: f64) {
        for (axis, plain_direction) in [("x", ALONG_X), ("y", ALONG_Y)] {
            let direction = self.transform.direction(plain_direction);
            self.add(&format!("{name} {axis}"), vector[0] * direction[0] + vector[1] * direction[1], unit);
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_case_put_another_way_has_the_same_result(random_case in random_cases(), transform in transforms()) {
        let plain = PlainResults::of(&random_case, Transform::IDENTITY).values;
        let transformed = PlainResults::of(&random_case, transform).values;
        prop_assert!(plain.keys().eq(transformed.keys()));
        for (name, expected) in plain {
            let found = transformed[&name];
            let is_same = (found - expected).abs() < 1e-10 * expected.abs().max(0.1);
            prop_assert!(is_same, "{name}: {found} and {expected}\n{}", random_case.text(Transform::IDENTITY));
        }
    }
}

#[test]
fn a_body_given_whole_periods_away_is_the_same_body() {
    let load_with_centre = |centre: &str| {
        let array = case(&format!(
            "domain.cells = [18, 22]
            fluid = {{ tau = 0.7, acceleration = [1e-5, 3e-6] }}
            boundary.all = 'periodic'
            run.steps = 300
            solver.precision = 'f64'
            body = [{{ shape = 'circle', center = {centre}, radius = 3.3 }}]"
        ));
        let body = &run(&array).summary.bodies["body"];
        vec![body.fx, body.fy, body.torque]
    };
    let expected = load_with_centre("[1.25, 20.5]");
    for centre in ["[-88.75, 20.5]", "[37.25, 130.5]", "[8.25, 9.5]"] {
        assert!(difference(&load_with_centre(centre), &expected) < 1e-10, "{centre}");
    }
}
