//! Flows that between them have every kind of site.

use std::sync::Arc;

use super::support::problem;
use crate::problem::Problem;

/// The flow varies along both axes, so that a population from the wrong neighbour shows. So does the force.
pub const START: &str = r#"
    domain.cells = [192, 120]
    initial.velocity = ["0.04*sin(2*pi*y/24) + 0.01*cos(2*pi*x/16)", "0.03*cos(2*pi*x/32 + 2*pi*y/40)"]
    run.steps = 29
    fluid.tau = 0.7
"#;
const FORCE: &str = r#"fluid.acceleration = ["1e-4*sin(2*pi*y/30)*cos(t/3)", "5e-5*cos(2*pi*x/48)"]"#;

#[derive(Clone, Copy, Debug)]
pub enum TestFlow {
    /// Nothing but fluid.
    Periodic,
    /// A channel full of blocks, all of whose links bounce back.
    Walled,
    /// An inlet, an outlet and a turning cylinder.
    Ruled,
    /// A channel full of circles at rest, under a lid that swings. Lanes can apply all of its rules.
    Curved,
    /// Circles at rest that nearly touch, so that some sites have walls at both ends of a line.
    Pinched,
}

impl TestFlow {
    pub const ALL: [TestFlow; 5] =
        [TestFlow::Periodic, TestFlow::Walled, TestFlow::Ruled, TestFlow::Curved, TestFlow::Pinched];

    pub fn problem(self) -> Arc<Problem> {
        let rest = match self {
            TestFlow::Periodic => format!("{FORCE}\nboundary.all = 'periodic'"),
            TestFlow::Walled => {
                format!("{FORCE}\nboundary = {{ left = 'periodic', right = 'periodic', all = 'wall' }}\n{}", blocks())
            }
            TestFlow::Ruled => r#"
                boundary.left = { type = "inlet", velocity = ["0.03*sin(pi*y/120) * (1 + 0.2*sin(t/4))", 0] }
                boundary.right = "outlet"
                boundary.all = "periodic"
                body = [{ shape = "circle", center = [30.3, 20.6], radius = 4.2, angular_velocity = 0.005 }]
            "#
            .to_owned(),
            TestFlow::Curved => {
                let lid = "{ type = 'wall', velocity = ['0.02 + 0.01*sin(t/4)', 0] }";
                let sides = format!("boundary = {{ top = {lid}, bottom = 'wall', all = 'periodic' }}");
                format!("{FORCE}\n{sides}\n{}", circles(23, 0.0))
            }
            TestFlow::Pinched => format!("{FORCE}\nboundary.all = 'periodic'\n{}", packed_circles()),
        };
        problem(&format!("{START}\n{rest}"))
    }
}

/// Small rectangles all over the grid, with their edges halfway between sites.
fn blocks() -> String {
    let mut text = String::new();
    for index in 0..60 {
        let x = 2 + index * 37 % 184;
        let y = 3 + index * 23 % 110;
        text += &format!("[[body]]\nshape = 'rectangle'\nmin = [{x}, {y}]\nmax = [{}, {}]\n", x + 3, y + 2);
    }
    text
}

/// All over the grid, `pitch` apart.
pub fn circles(pitch: usize, angular_velocity: f64) -> String {
    let mut text = String::new();
    for y in (6..114).step_by(pitch) {
        for x in (y % 5..188).step_by(pitch) {
            text += &format!("[[body]]\nshape = 'circle'\ncenter = [{x}.3, {y}.6]\nradius = {}\n", pitch as f64 / 4.2);
            text += &format!("angular_velocity = {angular_velocity}\n");
        }
    }
    text
}

/// All over the grid, with gaps of about a cell. They are too small for any kernel to skip one.
fn packed_circles() -> String {
    let mut text = String::new();
    for y in (3..120).step_by(6) {
        for x in (3..192).step_by(6) {
            text += &format!("[[body]]\nshape = 'circle'\ncenter = [{x}.3, {y}.6]\nradius = 2.4\n");
        }
    }
    text
}
