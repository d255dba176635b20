//! What a run with moving bodies stores and draws.

use ndarray::Axis;

use crate::support::{MOVING, WorkDir, assert_same_picture, history, times_seen_by_readers};

#[test]
fn each_snapshot_has_its_mask_and_its_poses_and_can_be_drawn_again() {
    let dir = WorkDir::with(MOVING);
    dir.lbm("run case.toml -o out --backend cpu").exits(0);
    let [solid, pose] = ["solid", "pose"].map(|name| dir.dataset("out/fields.h5", name));
    assert_eq!(solid.shape(), [5, 32, 48]);
    assert_eq!(pose.shape(), [5, 3, 3]);
    let series = dir.table("out/series.csv");
    assert_eq!(pose[[4, 1, 2]], *series["plate.angle"].last().unwrap());
    for (mask, poses) in solid.axis_iter(Axis(0)).zip(pose.axis_iter(Axis(0))) {
        for (cell, is_solid) in mask.indexed_iter().filter(|(cell, _)| cell[0] < 12) {
            let from_disc = (cell[1] as f64 + 0.5 - poses[[0, 0]]).hypot(cell[0] as f64 + 0.5 - poses[[0, 1]]);
            assert!((from_disc - 4.2).abs() < 0.01 || (*is_solid == 1.0) == (from_disc < 4.2));
        }
    }
    assert_eq!(times_seen_by_readers(&dir, &["out".to_owned()])[0], [[0.0, 100.0, 200.0, 300.0, 301.0]; 4]);

    let drawn = dir.picture("out/frames/speed_000003.png");
    dir.lbm("render out").exits(0);
    assert_same_picture(&dir.picture("out/frames/speed_000003.png"), &drawn);

    // The plate has crossed the periodic side by then, and its pivot is still in the middle of the view.
    dir.lbm("render out --field speed --name near --follow plate --region 36,15,46,25 --no-frame --width 200").exits(0);
    let middle = |frame: u32| *dir.picture(&format!("out/frames/near_00000{frame}.png")).get_pixel(100, 100);
    assert!((1..5).all(|frame| middle(frame) == middle(0)));
    assert_ne!(middle(4), *dir.picture("out/frames/near_000004.png").get_pixel(130, 100));
}

#[test]
fn a_run_that_stops_between_two_couplings_resumes_to_the_bit() {
    let dir = WorkDir::with(MOVING);
    for backend in ["cpu", "gpu"] {
        let run = |options: &str| dir.lbm(&format!("run case.toml --backend {backend} {options}")).exits(0);
        run(&format!("-o {backend}"));
        run(&format!("-o {backend}_resumed --set run.steps=157"));
        run(&format!("-o {backend}_resumed --resume"));
        assert!(history(&dir, &format!("{backend}_resumed")) == history(&dir, backend), "{backend}");
    }
}
