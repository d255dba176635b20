use ndarray::Array2;

use super::*;

fn count(rows: &[&str], axis: usize, periodic: bool) -> usize {
    let solid = Array2::from_shape_fn((rows.len(), rows[0].len()), |(y, x)| rows[y].as_bytes()[x] == b'#');
    flowing(&solid, axis, periodic).iter().filter(|flows| **flows).count()
}

#[test]
fn a_path_between_the_faces_need_not_wind_around() {
    let sloping = ["######", "..####", "##..##", "####..", "######", "#.####", "######"];
    assert_eq!([count(&sloping, 0, false), count(&sloping, 1, false), count(&sloping, 0, true)], [6, 0, 0]);
    assert_eq!(count(&["####", "....", "####"], 0, true), 4);
}
