//! Runs the programs in `examples/`, each of which checks its own answer.

#[path = "../../examples/run_a_case.rs"]
mod run_a_case;
#[path = "../../examples/step_a_flow.rs"]
mod step_a_flow;
#[path = "../../examples/vary_a_key.rs"]
mod vary_a_key;

#[test]
fn a_case_that_is_run_has_the_published_drag() {
    run_a_case::main().unwrap();
}

#[test]
fn a_flow_that_is_stepped_follows_the_exact_solution() {
    step_a_flow::main().unwrap();
}

#[test]
fn a_key_that_is_varied_gives_the_published_permeabilities() {
    vary_a_key::main().unwrap();
}
