//! Sweeps over tables and globs, and their reports.

use super::readers::{assert_svg_has, pdf_text};
use crate::support::{Outcome, WorkDir, list};

const WING: &str = "
    domain = { size = [3, 2], origin = [-1, -1], spacing = 0.0625 }
    fluid.reynolds = 10
    boundary = { left = { type = 'inlet', velocity = [1, 0] }, right = 'outlet', all = 'slip' }
    run.steps = 48
    solver.backend = 'cpu'
    body = [{ name = 'wing', shape = 'airfoil', naca = '0030', chord = 1, leading_edge = [0, 0] }]";

#[test]
fn each_row_of_a_table_is_a_variant() {
    let dir = WorkDir::with(WING);
    dir.write(
        "runs.csv",
        "sep=;\r\nFluid.Reynolds;body[0].naca;output.surface;Notes\r\n12,5;0024;TRUE;a\r\n20;;false;b\r\n",
    );
    let results = dir.lbm("sweep case.toml -o out --table runs.csv --vary fluid.density=1,2 --json").exits(0).json();
    let table = dir.table("out/results.csv");
    assert_eq!(table["viscosity"], [0.08, 0.08, 0.05, 0.05]);
    assert_eq!(table["fluid.density"], [1.0, 2.0, 1.0, 2.0]);
    assert!(list(&results["variants"])[2]["body.0.naca"].is_null());
    assert!(dir.has("out/variants/0001/surfaces/wing.svg") && !dir.has("out/variants/0002/surfaces"));

    let page = dir.text("out/report.html");
    for part in ["Against fluid.reynolds", "Against body.0.naca", "Against fluid.density", "data:image/png"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("Polar") && !page.contains("http:"));
}

#[test]
fn a_bad_table_is_refused_with_its_line_before_anything_runs() {
    let dir = WorkDir::with(WING);
    let refusals = [
        ("fluid.reynold\n5\n", "did you mean `reynolds`"),
        ("reynolds\n5\n", "such as fluid.reynolds"),
        ("fluid.reynolds\n5\n\n-1\n", "runs.csv, line 4"),
        ("fluid.reynolds\n5\n1,000\n", "ambiguous"),
        ("body.0.angle_of_attack\n(4)\n", "ambiguous"),
        ("fluid.reynolds,\n5,7\n", "`7` stands under no key"),
        ("fluid.reynolds,Fluid.Reynolds\n5,7\n", "varied twice"),
    ];
    for (table, words) in refusals {
        dir.write("runs.csv", table);
        dir.lbm("sweep case.toml -o out --table runs.csv").exits(2).says(words);
    }
    dir.lbm("sweep case.toml -o out --vary body.0.file=none/*.dat").exits(2).says("no file matches");
    assert!(!dir.has("out"));
}

#[test]
fn a_glob_of_airfoils_at_some_angles_gives_a_polar_of_each() {
    let dir = WorkDir::new();
    dir.write("a [b]/case.toml", WING);
    for (name, thickness) in [("thin&flat", 0.1), ("thick", 0.2)] {
        let points = format!("{name}\n1 0\n0.7 {thickness}\n0.3 {thickness}\n0 0\n0.3 -0.1\n0.7 -0.1\n1 0\n");
        dir.write(&format!("a [b]/foils/{name}.dat"), points);
    }
    dir.write("a [b]/foils/._thick.dat", "what macOS leaves");
    let sweep = |options: &str| {
        let mut command = dir.command(&format!("sweep -o out --vary body.0.file=foils/*.dat {options}"));
        Outcome::of(command.arg("a [b]/case.toml"))
    };
    sweep("--vary body.0.angle_of_attack=0:10:5").exits(0);
    let labels = ["wing: polar", "body.0.file = thick.dat", "body.0.file = thin&flat.dat"];
    assert_svg_has(&dir, "out/plots/wing.polar.svg", &labels);
    assert_svg_has(&dir, "out/plots/wing.cl.vs.body.0.file.svg", &["thick.dat", "body.0.angle_of_attack = 10"]);

    dir.write("out/plots/wing.cl.pdf.txt", "the user's");
    sweep("--force --set output.chart_format=pdf").exits(0);
    assert!(dir.list("out/plots").iter().all(|name| name.contains(".pdf")) && dir.has("out/plots/wing.cl.pdf.txt"));
    assert!(pdf_text(&dir, "out/plots/wing.cl.pdf").contains("thin&flat.dat"));

    dir.remove_folder("out");
    dir.write("out/report.html", "the user's");
    sweep("--force").exits(2).says("no sweep has written it");
}
