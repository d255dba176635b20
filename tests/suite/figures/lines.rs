//! The charts, histories and comparisons of lines.

use super::readers::{AWKWARD, assert_svg_has, awkward, pdf_text, svg_texts};
use crate::support::{SMALL, WorkDir, assert_near, has_warning, number};

/// It settles to ux = 4 y (1 - y).
const CHANNEL: &str = "
    domain = { size = [0.25, 1], cells = [4, 16] }
    fluid = { viscosity = 1, acceleration = [8, 0] }
    boundary = { top = 'wall', bottom = 'wall', all = 'periodic' }
    reference = { length = 1, velocity = 1 }
    run.time = 1.5
    solver = { backend = 'cpu', precision = 'f64' }
    output = { image = [], report = false }
    [[line]]
    name = 'across'
    from = [0.1, 1]
    to = [0.1, 0]
    points = 3
    compare = 'measured.csv'";

#[test]
fn the_difference_is_the_largest_at_the_table_s_own_points() {
    let dir = WorkDir::with(CHANNEL);
    // The first is 0.02 too high. The line's own three points would miss both by far more.
    dir.write(
        "measured.csv",
        "Probe 3\r\n\r\nY (m);u_x [m/s];v;error\r\n0,25;0,77;0;1\r\n0,9;0,36;;1\r\n1,5;9;9;1\r\n",
    );
    let summary = dir.lbm("run case.toml -o out --json --set line.0.format=pdf").exits(0);
    let summary = summary.says("1 of its points are left out").says("nothing is compared with `error`").json();
    let difference = &summary["lines"]["across"]["difference"];
    assert_near(number(&difference["ux"]), 0.02, 0.01);
    assert!(number(&difference["uy"]) < 1e-9 && has_warning(&summary, "placement"));
    assert!(pdf_text(&dir, "out/lines/across.pdf").contains("measured.csv, at most 0.02 away"));

    dir.lbm("render out --format svg").exits(0);
    assert_svg_has(&dir, "out/lines/across.svg", &["measured.csv, at most 0.02 away"]);
    assert_eq!(dir.text("out/lines/across.svg").matches("<circle").count(), 3 + 2, "the points, and two in legends");

    dir.write("measured.csv", "y,ux\n0.5,1.1\n");
    dir.lbm("render out --format svg").exits(0);
    assert_svg_has(&dir, "out/lines/across.svg", &["measured.csv"]);
    dir.lbm("run case.toml -o out --resume --set line.0.format=pdf").exits(0).says("difference.ux = 0.1");
    dir.remove_file("measured.csv");
    dir.lbm("render out --format png").exits(0);
    assert_eq!(dir.picture("out/lines/across.png").width(), 1280);
}

#[test]
fn a_table_that_cannot_be_used_is_refused_before_the_run() {
    let dir = WorkDir::with(CHANNEL);
    dir.lbm("run case.toml -o out").exits(2).says("cannot read");
    let refusals = [
        ("y,u_re100\n0.5,1\n", "ux, uy, pressure"),
        ("x,ux\n0.1,1\n", "does not run along"),
        ("y,u,ux\n0.5,1,1\n", "two of its columns are `ux`"),
        ("y,ux\n500,1\n", "it has no value on the line"),
        ("y,ux\n0.5,1\n,2\n", "line 3: it has no `y`"),
        ("y;ux\n1;1.250\n", "ambiguous"),
    ];
    for (table, words) in refusals {
        dir.write("measured.csv", table);
        dir.lbm("run case.toml -o out").exits(2).says("line.0.compare").says(words);
    }
    assert!(!dir.has("out"));
}

#[test]
fn a_history_has_each_time_once_whether_or_not_the_run_was_resumed() {
    let dir = WorkDir::with(&SMALL.replace("points = 5", "points = 5\nevery = 0.25"));
    dir.lbm("run case.toml -o whole").exits(0);
    let history = dir.table("whole/lines/across.history.csv");
    assert!(dir.text("whole/lines/across.history.csv").starts_with("time,x,y,ux,uy,pressure,distance\n"));
    let times: Vec<f64> = history["time"].iter().step_by(5).map(|time| (time * 1e4).round()).collect();
    assert_eq!(times, [0.0, 2500.0, 5000.0, 7500.0, 7525.0]);
    assert_eq!(history["ux"][20..], dir.table("whole/lines/across.csv")["ux"]);

    dir.lbm("run case.toml -o parts --set run.steps=100").exits(0);
    dir.lbm("run case.toml -o parts --resume --set run.steps=150").exits(0);
    dir.lbm("run case.toml -o parts --resume").exits(0);
    assert_eq!(dir.text("parts/lines/across.history.csv"), dir.text("whole/lines/across.history.csv"));
}

#[test]
fn a_line_s_chart_has_every_field_and_its_labels_as_typed() {
    let dir = WorkDir::with(&format!("{SMALL}\n[scalar]\nprandtl = 1\nlabel = {}\n[units]\nscalar = '°C'", awkward()));
    dir.lbm("run case.toml -o out").exits(0);
    assert_svg_has(&dir, "out/lines/across.svg", &["across: velocity", "ux", "uy", "across: pressure"]);
    assert!(svg_texts(&dir, "out/lines/across.svg").contains(&format!("{AWKWARD} (°C)")));
}
