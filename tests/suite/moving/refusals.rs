//! Motion that cannot be computed is refused before the run where that can be known, and stops it otherwise.

use crate::support::{MOVING, WorkDir};

#[test]
fn a_motion_that_cannot_work_is_refused_with_its_cause() {
    let dir = WorkDir::with(MOVING);
    for (change, words) in [
        ("body.1.displacement=[0,'t/10']", "leaves the domain through its top side"),
        ("body.1.displacement=['if(t<50,0,3)',0]", "cannot jump"),
        ("body.1.rotation='x*t'", "body.1.rotation"),
        ("body.1.free=['angle']", "body.1"),
        ("body.0.density=0.01", "body.0.density"),
        ("body.0.center=[24,3]", "starts partly inside a wall"),
        ("body.0.conductivity=2", "body.0"),
        ("body.3.stiffness=1", "body.3.stiffness"),
        ("output.image.0.follow=plat", "did you mean"),
    ] {
        dir.lbm(&format!("check case.toml --backend cpu --set {change}")).exits(2).says(words);
    }
}

#[test]
fn a_free_body_that_leaves_stops_the_run() {
    let dir = WorkDir::with(
        r#"
        domain = { size = [3, 2], cells = [36, 24] }
        fluid.viscosity = 0.05
        boundary = { left = { type = "inlet", velocity = [1, 0] }, right = "outlet", all = "slip" }
        initial.velocity = [1, 0]
        body = [{ name = "ball", shape = "circle", center = [2, 1], radius = 0.3, free = ["x"] }]
        run.time = 5
        "#,
    );
    dir.lbm("run case.toml -o out --backend cpu").exits(3).says("`ball`").says("right");
    assert!(dir.has("out/summary.json"));
}
