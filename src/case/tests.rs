use proptest::prelude::*;

use super::*;
use crate::error::ErrorKind;

const SMALL: &str = include_str!("../../tests/data/small.toml");

fn small() -> Case {
    Case::from_toml("small", SMALL).unwrap()
}

#[test]
fn setting_one_alternative_replaces_the_other() {
    let plan = small()
        .with(&[
            ("domain.spacing", "0.1"),
            ("fluid.reynolds", "30"),
            ("run.time", "1"),
            ("boundary.top.velocity", "[1, 0]"),
        ])
        .unwrap()
        .plan()
        .unwrap();
    assert_eq!(plan.grid().cells(), [20, 10]);
    assert_eq!(plan.steps, 200);
    assert!((plan.scales.viscosity - 0.01).abs() < 1e-15);
}

#[test]
fn setting_a_velocity_removes_the_flow_rate_and_its_profile() {
    let inlet = ("boundary.left", "{ type = 'inlet', flow_rate = 1, profile = 'uniform' }");
    let case = small().with(&[inlet, ("boundary.left.velocity", "[1, 0]")]).unwrap();
    assert_eq!(case.table()["boundary"]["left"].to_string(), r#"{ type = "inlet", velocity = [1, 0] }"#);
}

#[test]
fn an_error_names_its_key_and_says_what_to_write() {
    let faults = [
        ["body.0", "{ shape = 'circle', radius = 1 }", "body.0.center", "add it, as two numbers, like [0.5, 0.5]"],
        ["body.0.angle", "5", "body.0.angle", "does not apply to the shape `circle`"],
        ["domain.cells", "[40, 0]", "domain.cells.1", "give a whole number from 1 to 2147483648"],
        ["run", "{ time = 1, steps = 2 }", "run.steps", "keep one of: time, steps"],
        ["run", "{}", "run", "one of these keys is required: time, steps"],
        ["boundary.top", "wal", "boundary.top", "did you mean `wall`?"],
    ];
    for [changed, value, blamed, words] in faults {
        let error = small().with(&[(changed, value)]).unwrap().plan().err().unwrap();
        assert_eq!(error.key(), Some(blamed));
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn the_resolved_case_and_a_longer_run_have_the_same_physics() {
    for example in EXAMPLES.iter().filter(|example| example.files.is_empty()) {
        let plan = Case::example(example.name).unwrap().plan().unwrap();
        let again = Case::from_toml("again", &plan.resolved().to_string()).unwrap();
        let longer = plan.case.with(&[("run.time", "5000")]).unwrap();
        for other in [again, longer] {
            assert_eq!(differences(&plan.identity(), &other.plan().unwrap().identity()), [""; 0], "{}", example.name);
        }
    }
}

#[test]
fn past_a_limit_a_case_is_refused() {
    let points = format!("[{}]", vec!["[0,0]"; crate::shapes::MAX_POINTS + 1].join(","));
    let changes = [
        ("body", format!("[{{ shape = 'polygon', points = {points} }}]")),
        ("initial.pressure", "1+".repeat(3000) + "1"),
    ];
    for change in changes {
        assert!(small().with(&[change]).unwrap().plan().is_err_and(|error| error.to_string().contains("limit")));
    }
    assert!(Case::from_toml("deep", &format!("a = {}", "[".repeat(100_000))).is_err());
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn any_value_for_any_key_gives_a_plan_or_a_clear_error(
        lines in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![
            "0", "-1", "1e-29", "1e29", "1e400", "inf", "0.5", "7", "true", "''", "'x'", "'1/0'", "'auto'", "'wall'", "[]", "[0, 0]", "[1, 1]",
            "[1e29, -1e29]", "['t', 'y']", "[[1, 2]]", "{}", "[{}]", "1979-05-27",
        ])), 1..3),
    ) {
        let mut text: Vec<String> = SMALL.lines().map(str::to_owned).collect();
        let keyed: Vec<usize> = (0..text.len()).filter(|line| text[*line].contains(" = ")).collect();
        for (index, value) in lines {
            let line = &mut text[*index.get(&keyed)];
            *line = format!("{} = {value}", line.split(" = ").next().unwrap());
        }
        match Case::from_toml("odd", &text.join("\n")).and_then(|case| case.plan()) {
            Ok(plan) => prop_assert!(plan.physics.flow().tau > 0.5 && plan.units.dt.is_normal() && plan.steps > 0),
            Err(error) => prop_assert!(error.kind() == ErrorKind::Input && error.to_string().contains("help: "), "{}", error),
        }
    }
}
