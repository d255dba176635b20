//! `lbm permeability` on many pictures.

use image::{GrayImage, Luma};

use crate::support::{WorkDir, assert_near, list, number};

/// From the top, 4 rows of the label 2, then 12 of 0 and 4 of 1. The last ten columns are all 1.
fn label_at(x: u32, y: u32) -> u8 {
    match (x, y) {
        (30.., _) | (_, 16..) => 1,
        (_, ..4) => 2,
        _ => 0,
    }
}

fn with_scans() -> WorkDir {
    let dir = WorkDir::new();
    let labels = GrayImage::from_fn(40, 20, |x, y| Luma([label_at(x, y)]));
    labels.save(dir.path("slit.tif")).unwrap();
    // The colours are in no order of brightness.
    let mut encoder = png::Encoder::new(std::fs::File::create(dir.path("slit.png")).unwrap(), 40, 20);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[0, 128, 0, 255, 255, 255, 0, 0, 0]);
    encoder.write_header().unwrap().write_image_data(&labels).unwrap();
    dir
}

#[test]
fn many_pictures_give_one_table_in_darcies() {
    let dir = with_scans();
    let options = "--solid-labels 1,2 --crop 0,2,30,20 --refine 2 --direction both --pixel-size 2.5um";
    let found =
        dir.lbm(&format!("permeability slit.tif slit.png {options} -o out --backend cpu --json")).exits(0).json();
    let rows = list(&found);
    assert_eq!([&rows[1]["file"], &rows[1]["direction"], &rows[2]["file"]], ["slit.tif", "y", "slit.png"]);
    // A slit's permeability is porosity * width² / 12.
    let exact = 12.0 / 18.0 * (12.0 * 2.5e-6f64).powi(2) / 12.0;
    for row in [&rows[0], &rows[2]] {
        assert_near(number(&row["permeability"]), exact, 0.005);
        assert_near(number(&row["darcies"]), exact / 9.869_233e-13, 0.005);
    }
    assert_eq!(
        dir.table("out/results.csv")["darcies"],
        [number(&rows[0]["darcies"]), 0.0, number(&rows[2]["darcies"]), 0.0]
    );
    assert_eq!(dir.list("out"), ["results.csv", "slit-2_x", "slit-2_y", "slit_x", "slit_y"]);

    // With a mean velocity and a viscosity of 1, Darcy's law has the pressure fall by 1 / k, in µm.
    assert_near(dir.dataset("out/slit_x/fields.h5", "ux").mean().unwrap(), 1.0, 1e-4);
    let pressure = dir.dataset("out/slit_x/fields.h5", "pressure");
    assert_near((pressure[[0, 18, 20]] - pressure[[0, 18, 40]]) / 25.0, 1e-12 / exact, 0.005);
    assert_eq!(dir.picture("out/slit_x/solid.png").dimensions(), (60, 36));
    assert!(dir.has("out/slit_x/flow.png"));
    dir.lbm("render out/slit_x --field pressure --format pdf").exits(0);
}

#[test]
fn every_picture_is_checked_before_any_flow_runs() {
    let dir = with_scans();
    let refusals = [
        ("slit.png gone.png --solid-labels 1", "cannot read gone.png"),
        ("slit.png --solid-labels 7", "its labels are 0, 1, 2"),
        ("slit.png --solid-labels 1 --crop 0,0,41,20", "beyond its 40 x 20 pixels"),
        ("slit.png --crop 5,0,5,20", "top left corner"),
        ("slit.png --pixel-size 2inch", "as in 2.5um"),
        ("slit.png --refine 0", "--refine"),
    ];
    for (arguments, words) in refusals {
        dir.lbm(&format!("permeability {arguments} -o out")).exits(2).says(words);
    }
    assert!(!dir.has("out"));
    dir.write("out/results.csv", "the user's");
    dir.lbm("permeability slit.png -o out").exits(2).says("in the way");
}
