//! What `lbm bench` compares and writes. No test looks at a speed.

use serde_json::Value;

use super::readers::assert_svg_has;
use crate::support::{SMALL, WorkDir, assert_near, list, number};

/// As release 0.1.0 wrote it, with a study that none has yet.
const OTHER_MACHINE: &str = r#"{ "device": "Card <2> & co", "cpu": "CPU", "rows": [
    { "study": "size", "series": "SoA", "x": 64.0, "backend": "gpu", "size": 64, "configuration": "",
      "mlups": 900.0, "spread": 1.98, "gigabytes_a_second": 64.8, "share_of_copy": 0.9 },
    { "study": "unheard_of" }] }"#;

fn series_of(found: &Value) -> Vec<&str> {
    list(&found["rows"]).iter().map(|row| row["series"].as_str().unwrap()).collect()
}

#[test]
fn bench_gives_a_table_and_charts_with_another_machine_over_them() {
    let dir = WorkDir::new();
    dir.write("other.json", "{}");
    dir.lbm("bench --compare other.json").exits(2).says("is not what lbm bench writes");
    dir.write("other.json", OTHER_MACHINE);
    let found = dir.lbm("bench --backend gpu --size 32 --study size --compare other.json --json").exits(0).json();
    let mut series = series_of(&found);
    // Only a real GPU has it.
    series.retain(|name| *name != "AoS, unstaged");
    assert_eq!(series, ["plain copy", "AoS", "SoA", "multi-step", "CPU", "CPU, AoS"]);
    assert_eq!(dir.list("out/bench"), ["bench.csv", "bench.html", "bench.json", "size.svg"]);
    assert_svg_has(&dir, "out/bench/size.svg", &["Card <2> & co", "spread over 10%"]);
    assert!(dir.text("out/bench/bench.html").contains("of a plain copy in SoA"));

    let table = dir.table("out/bench/bench.csv");
    for (index, row) in list(&found["rows"]).iter().enumerate() {
        assert_eq!(row["noisy"], number(&row["spread"]) > 0.1);
        assert!((table["slowest_mlups"][index]..=table["fastest_mlups"][index]).contains(&number(&row["mlups"])));
    }
}

#[test]
fn a_case_is_timed_in_each_layout_and_precision() {
    let dir = WorkDir::with(SMALL);
    dir.lbm("bench --study case").exits(2).says("needs a case");
    let found = dir.lbm("bench case.toml --study case --threads 1 --json").exits(0).json();
    assert_eq!(series_of(&found), ["one step", "multi-step", "one step, AoS", "multi-step, AoS"].repeat(3));
    let last = &list(&found["rows"])[11];
    assert_eq!([&last["layout"], &last["precision"]], ["aos", "f16"]);
    assert_eq!(last["cells"], serde_json::json!([40, 20]));
}

#[test]
fn each_point_of_the_roofline_has_the_intensity_of_its_own_traffic() {
    let dir = WorkDir::new();
    let found = dir.lbm("bench --backend cpu --threads 1 --size 32 --study roofline,depth --json").exits(0).json();
    let rows = list(&found["rows"]);
    let on_roofline = |series: &str, depth: u64| {
        let is_it =
            |row: &&Value| row["study"] == "roofline" && row["series"] == series && row["steps_per_pass"] == depth;
        number(&rows.iter().find(is_it).unwrap()["x"])
    };
    assert_near(on_roofline("SoA, f32", 1), 75.0 / 72.0, 1e-12);
    assert_near(on_roofline("SoA, f64", 1), 75.0 / 144.0, 1e-12);
    assert_near(on_roofline("AoS", 1), 75.0 / 72.0, 1e-12);
    assert!(on_roofline("SoA, f16", 4) > 2.0 * on_roofline("SoA, f16", 1));
    let depths = rows.iter().filter(|row| row["study"] == "depth" && row["traffic_limit_mlups"].is_f64());
    assert!(depths.map(|row| number(&row["x"])).eq((1..=12).map(f64::from)));
    assert_svg_has(&dir, "out/bench/roofline.svg", &["copy, and peak in f32", "copy, and peak in f64"]);
}
