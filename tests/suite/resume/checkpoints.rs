//! A resumed run is the same as one that never stopped, or else is refused.

use crate::support::{SMALL, WorkDir, assert_near, difference, hdf5_options, history, list, number};

#[test]
fn a_hundred_and_one_steps_and_two_hundred_more_are_three_hundred_and_one() {
    for options in ["--backend cpu", "--backend gpu --layout aos", "--backend gpu --precision f16", "--precision f64"] {
        let dir = WorkDir::with(SMALL);
        let run = format!("run case.toml {options} --set solver.steps_per_pass=1");
        dir.lbm(&format!("{run} -o whole")).exits(0);
        dir.lbm(&format!("{run} -o parts --set run.steps=101")).exits(0);
        // The second time, nothing is left to do.
        for _ in 0..2 {
            dir.lbm(&format!("{run} -o parts --resume")).exits(0);
            assert!(history(&dir, "whole") == history(&dir, "parts"), "{options}");
        }
    }
}

#[test]
fn the_mean_and_the_test_for_a_steady_flow_go_on_where_they_were() {
    // A GPU keeps their arrays itself.
    for options in ["--backend cpu", "--backend gpu", "--backend gpu --precision f64"] {
        let dir = WorkDir::with(SMALL);
        let run = format!(
            "run case.toml {options} --json --set output={{mean=true,image=[],report=false}} \
            --set run.steady=1e-12 --set run.average_from=0.2"
        );
        let whole = dir.lbm(&format!("{run} -o whole")).exits(4).json();
        dir.lbm(&format!("{run} -o parts --set run.steps=170")).exits(4);
        let parts = dir.lbm(&format!("{run} -o parts --resume")).exits(4).json();
        assert!(list(&whole["residuals"]).len() > 1);
        assert_eq!(whole["residuals"], parts["residuals"], "{options}");
        assert!(dir.dataset("whole/mean.h5", "ux") == dir.dataset("parts/mean.h5", "ux"), "{options}");
    }
}

#[test]
fn a_checkpoint_resumes_on_any_back_end_layout_and_precision() {
    let dir = WorkDir::with(SMALL);
    dir.lbm("run case.toml -o whole").exits(0);
    let legs = [
        "--set run.steps=77 --backend gpu --set solver.steps_per_pass=5",
        "--set run.steps=150 --backend reference",
        "--set run.steps=222 --layout aos --precision f64",
        "--set run.steps=301 --backend gpu --set solver.max_binding_bytes=9000",
    ];
    for options in legs {
        dir.lbm(&format!("run case.toml -o parts --resume {options}")).exits(0);
    }
    assert!(difference(&dir.last_velocity("parts"), &dir.last_velocity("whole")) < 5e-5);
    assert_eq!(dir.table("parts/series.csv")["step"], dir.table("whole/series.csv")["step"]);
}

#[test]
fn what_cannot_be_resumed_is_refused_and_nothing_changes() {
    let dir = WorkDir::with(SMALL);
    dir.lbm("run case.toml -o out --set run.steps=101").exits(0);
    let before = history(&dir, "out");
    let refusal = |options: &str| dir.lbm(&format!("run case.toml -o out --resume {options}")).exits(2);

    refusal("--set fluid.viscosity=0.03").says("fluid.viscosity was 0.02 and is now 0.03");
    refusal("--set body.0.center=[0.6,0.4]").says("body.0.center");
    refusal("--set boundary.top=slip").says("boundary.top.type was wall");
    refusal("--set run.steps=50").says("past the case's end");

    let good = dir.read("out/checkpoint.h5");
    let mut one_bit_flipped = good.clone();
    one_bit_flipped[good.len() * 3 / 4] ^= 1;
    let first_half = good[..good.len() / 2].to_vec();
    for damaged in [one_bit_flipped, first_half, Vec::new()] {
        dir.write("out/checkpoint.h5", damaged);
        refusal("").says("checkpoint.h5 is damaged");
    }

    dir.write("out/checkpoint.h5", &good);
    let file = hdf5_options().open_rw(dir.path("out/checkpoint.h5")).unwrap();
    file.attr("format_version").unwrap().write_scalar(&99u32).unwrap();
    file.close().unwrap();
    refusal("").says("format version 99");

    assert!(history(&dir, "out") == before);
}

/// Keys that a resumed case gains or loses. Each text is a part of an inline table, with its comma.
#[derive(Clone, Copy)]
struct OptionalKeys {
    /// The domain's origin, which decides what an absent key means.
    origin: &'static str,
    of_span: &'static str,
    of_body: &'static str,
}

impl OptionalKeys {
    fn in_span(origin: &'static str, keys: &'static str) -> OptionalKeys {
        OptionalKeys { origin, of_span: keys, of_body: "" }
    }

    fn in_body(origin: &'static str, keys: &'static str) -> OptionalKeys {
        OptionalKeys { origin, of_span: "", of_body: keys }
    }

    fn case(self) -> String {
        let OptionalKeys { origin, of_span, of_body } = self;
        format!(
            "domain = {{ size = [4, 2], cells = [16, 8], origin = {origin} }}
            fluid.viscosity = 0.1
            run.steps = 4
            reference = {{ length = 1, velocity = 1 }}
            solver.backend = 'cpu'
            output = {{ image = [], report = false }}
            boundary = {{ all = 'wall', right = 'outlet', left = [{{ {of_span} type = 'inlet', velocity = [1, 0] }}] }}
            body = [{{ {of_body} shape = 'svg', file = 'dot.svg' }}]"
        )
    }

    /// Resumes a run that has the keys with a case that lacks them, and the other way round.
    #[track_caller]
    fn assert_resume_exits(self, status: i32, words: &str) {
        let dir = WorkDir::new();
        let dot = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4"><circle cx="4" cy="2" r="1"/></svg>"#;
        dir.write("dot.svg", dot);
        dir.write("given.toml", self.case());
        dir.write("absent.toml", OptionalKeys { of_span: "", of_body: "", ..self }.case());
        for [first, second] in [["given", "absent"], ["absent", "given"]] {
            dir.lbm(&format!("run {first}.toml -o {first}")).exits(0);
            dir.lbm(&format!("run {second}.toml -o {first} --resume --set run.steps=8")).exits(status).says(words);
            dir.lbm(&format!("run {first}.toml -o {first} --resume --set run.steps=12")).exits(0);
        }
    }
}

#[test]
fn a_zero_that_is_not_the_default_cannot_be_taken_out_or_put_in() {
    OptionalKeys::in_span("[-2, -1]", "from = 0,").assert_resume_exits(2, "boundary.left.0.from");
    OptionalKeys::in_span("[-2, -1]", "to = 0.0,").assert_resume_exits(2, "boundary.left.0.to");
    OptionalKeys::in_body("[-2, -1]", "min = [0, 0],").assert_resume_exits(2, "body.0.min");
    OptionalKeys::in_body("[-2, -1]", "max = [0, 0],").assert_resume_exits(2, "body.0.max");
    OptionalKeys::in_body("[-2, -1]", "name = '0',").assert_resume_exits(2, "body.0.name");
}

#[test]
fn a_zero_that_is_the_default_can_be_taken_out_or_put_in() {
    OptionalKeys::in_span("[-2, 0]", "from = 0,").assert_resume_exits(0, "");
    OptionalKeys::in_span("[-2, -2]", "to = 0,").assert_resume_exits(0, "");
    OptionalKeys::in_body("[0, 0]", "min = [0, 0], invert = false,").assert_resume_exits(0, "");
}

#[test]
fn what_a_user_deletes_or_damages_takes_nothing_else_with_it() {
    let dir = WorkDir::with(SMALL);
    dir.lbm("run case.toml -o whole").exits(0);

    dir.lbm("run case.toml -o out --set run.steps=201").exits(0);
    dir.remove_file("out/frames/speed_000001.png");
    let series = dir.text("out/series.csv");
    let mut lines: Vec<&str> = series.lines().collect();
    lines.remove(2);
    dir.write("out/series.csv", lines.join("\n") + "\n");
    dir.lbm("run case.toml -o out --resume").exits(0).says("the history has a gap");
    let frames = dir.list("out/frames");
    assert_eq!(frames.len(), dir.list("whole/frames").len() - 1);
    for name in frames {
        assert!(dir.read(&format!("out/frames/{name}")) == dir.read(&format!("whole/frames/{name}")), "{name}");
    }

    dir.lbm("run case.toml -o unsaved --set output.checkpoint=false").exits(0);
    dir.write("unsaved/summary.json", r#"{ "status": "#);
    dir.lbm("run case.toml -o unsaved --resume --set run.steps=10").exits(2).says("no checkpoint.h5");
    assert!(history(&dir, "unsaved") == history(&dir, "whole"));
}

#[test]
fn a_run_resumes_once_the_run_that_it_started_from_is_gone() {
    let dir = WorkDir::with(
        "domain = { size = [1, 1], cells = [16, 16] }
        fluid.reynolds = 20
        run.steps = 96
        output = { image = [], report = false }
        boundary = { top = { type = 'wall', velocity = [1, 0] }, all = 'wall' }
        probe = [{ name = 'p', at = [0.3, 0.6] }]",
    );
    dir.lbm("run case.toml -o first --set initial.pressure=5000").exits(0);
    let from_first = "run case.toml --set initial.from=first";
    let whole = dir.lbm(&format!("{from_first} -o whole --json --set run.steps=192")).exits(0).json();
    dir.lbm(&format!("{from_first} -o parts")).exits(0);

    dir.remove_folder("first");
    let parts = dir.lbm(&format!("{from_first} -o parts --resume --json --set run.steps=192")).exits(0).json();
    assert_eq!(parts["probes"], whole["probes"]);
    assert_near(number(&parts["probes"]["p"]["pressure"]), 5000.0, 1e-3);
}
