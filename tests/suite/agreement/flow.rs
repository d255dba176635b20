//! Flows with no scalar, drag or rheology.

use proptest::prelude::*;

use super::comparison::{
    AOS_IN_SLABS, AOS_ON_CPU, DEEP_IN_SLABS, GPU, LOW_MEMORY, ON_CPU, ON_GPU, SPLIT, assert_agree,
};
use crate::support::{Changes, case, changed, run, seeded};

const CURVED: &str = include_str!("../../data/agreement.toml");

#[test]
fn curved_walls_and_an_unsteady_inlet() {
    assert_agree(&case(CURVED), 2e-5, &[ON_CPU, AOS_ON_CPU, ON_GPU, AOS_IN_SLABS, DEEP_IN_SLABS, LOW_MEMORY]);
}

#[test]
fn every_kind_of_side_and_corner() {
    let lid = r#"{ type = "wall", velocity = ["0.04*sin(x/9 - t/30)", 0] }"#;
    let pressure = r#"{ type = "pressure", pressure = "1e-3*tanh(y/20 - t/100)" }"#;
    let jet = r#"[{ type = "slip", to = 20 }, { type = "inlet", to = 31, velocity = [0.01, 0.04] }, { type = "outlet", from = 50 }]"#;
    let drain = r#"{ type = "inlet", velocity = ["-0.06*tanh(t/30)", 0.005] }"#;
    let sides: [Changes; 4] = [
        &[("boundary.left", drain), ("boundary.top", "slip"), ("fluid.tau", "0.55")],
        &[("boundary.top", lid), ("boundary.left", pressure), ("boundary.right", "slip"), ("boundary.bottom", jet)],
        &[
            ("boundary.left", "periodic"),
            ("boundary.right", "periodic"),
            ("boundary.top", lid),
            ("body.0.center", "[1.3, 20]"),
        ],
        &[("boundary.top", "outlet"), ("boundary.bottom", "pressure"), ("solver.equilibrium", "compressible")],
    ];
    for changes in sides {
        assert_agree(&changed(&case(CURVED), changes), 2e-5, &[AOS_ON_CPU, ON_GPU, AOS_IN_SLABS, DEEP_IN_SLABS]);
    }
}

#[test]
fn every_collision_and_kind_of_force() {
    let models: [Changes; 4] = [
        &[("solver.collision", "bgk"), ("fluid.acceleration", r#"["2e-5*cos(t/40)", -1e-5]"#)],
        &[("solver.collision", "central"), ("fluid.acceleration", r#"["3e-5*sin(y/7 - t/50)", "1e-6*x/9"]"#)],
        &[
            ("solver.smagorinsky", "0.3"),
            ("solver.equilibrium", "compressible"),
            ("fluid.acceleration", r#"[0, "3e-5*tanh(x/20 - t/99)"]"#),
        ],
        &[("solver.smagorinsky", "0.3"), ("solver.collision", "bgk")],
    ];
    for changes in models {
        assert_agree(&changed(&case(CURVED), changes), 2e-5, &[ON_CPU, ON_GPU, DEEP_IN_SLABS]);
    }
}

#[test]
fn every_depth_of_every_kernel() {
    let mut settings = vec![vec![("solver.steps_per_pass", "12"), ("solver.threads", "3")]];
    for depth in ["1", "2", "3", "4", "5", "6"] {
        let depth = ("solver.steps_per_pass", depth);
        settings.push(vec![depth, ("solver.threads", "3")]);
        settings.push(vec![depth, GPU, ("solver.kernel", "march")]);
        settings.push(vec![depth, GPU, ("solver.kernel", "tile")]);
        settings.push(vec![depth, GPU, ("solver.kernel", "block")]);
    }
    assert_agree(&case(CURVED), 5e-5, &settings.iter().map(Vec::as_slice).collect::<Vec<_>>());
}

#[test]
fn double_and_half_precision() {
    for (precision, tolerance) in [("f64", 1e-10), ("f16", 1e-2)] {
        let precision = ("solver.precision", precision);
        let settings: [Changes; 6] = [
            &[precision],
            &[precision, ("solver.steps_per_pass", "1")],
            &[precision, GPU],
            &[precision, GPU, ("solver.steps_per_pass", "4")],
            &[precision, GPU, ("solver.layout", "aos"), SPLIT],
            &[precision, GPU, ("solver.layout", "aos"), ("solver.kernel", "staged")],
        ];
        assert_agree(&case(CURVED), tolerance, &settings);
    }
}

#[test]
fn marching_through_plain_walls_on_a_wide_grid() {
    let blocks: Vec<String> = (0..60)
        .map(|k| (k * 37 % 590, k * 11 % 28))
        .map(|(x, y)| format!("{{ shape = \"rectangle\", min = [{x}, {y}], max = [{}, {}] }}", x + 7, y + 5))
        .collect();
    let text = "domain.cells = [602, 34]\nfluid = { tau = 0.7, acceleration = [2e-5, 1e-5] }\nboundary.all = \"periodic\"\nrun.steps = 101";
    let case = changed(&case(text), &[("body", &format!("[{}]", blocks.join(", ")))]);
    assert_agree(
        &case,
        2e-5,
        &[&[], &[GPU, ("solver.kernel", "march"), ("solver.steps_per_pass", "4"), ("solver.workgroup_size", "128")]],
    );
}

#[test]
fn readings_are_the_same_every_time() {
    let series = |changes: Changes| run(&changed(&case(CURVED), changes)).table("series.csv");
    assert_eq!(series(&[GPU, ("solver.steps_per_pass", "1")]), series(&[GPU, ("solver.steps_per_pass", "1")]));
    assert_eq!(series(&[("solver.threads", "1")]), series(&[("solver.threads", "4")]));
}

fn sides(axis: usize) -> impl Strategy<Value = [String; 2]> {
    let along = if axis == 0 { "[0, 0.03]" } else { "[0.03, 0]" };
    let lid = format!("{{ type = \"wall\", velocity = {along} }}");
    let inlet = r#"{ type = "inlet", velocity = ["0.02*cos(t/25 + y/9)", "0.01*sin(t/40)"] }"#;
    let one = prop::sample::select(["wall", "slip", "outlet", "pressure", inlet, &lid].map(str::to_owned).to_vec());
    prop_oneof![1 => Just(["periodic", "periodic"].map(str::to_owned)), 3 => [one.clone(), one]]
}

/// Its place and size are fractions of the grid's.
#[derive(Debug)]
struct RandomBody {
    x: f64,
    y: f64,
    size: f64,
    is_round: bool,
}

impl RandomBody {
    fn any() -> impl Strategy<Value = RandomBody> {
        let parts = (0.0..1.0f64, 0.0..1.0f64, 0.05..0.25f64, any::<bool>());
        parts.prop_map(|(x, y, size, is_round)| RandomBody { x, y, size, is_round })
    }

    /// A turning circle or a tilted rectangle.
    fn toml(&self, nx: u32, ny: u32) -> String {
        let x = self.x * f64::from(nx);
        let y = self.y * f64::from(ny);
        let size = self.size * f64::from(nx.min(ny));
        if self.is_round {
            let spin = 0.02 / size.max(1.0);
            format!("{{ shape = 'circle', center = [{x}, {y}], radius = {size}, angular_velocity = {spin} }}")
        } else {
            format!("{{ shape = 'rectangle', min = [{x}, {y}], max = [{}, {}], angle = 20 }}", x + size, y + size / 2.0)
        }
    }
}

const RANDOM_START: &str = r#"
    fluid.tau = 0.65
    run.steps = 61
    initial.velocity = ["0.03*cos(y/5)", "0.02*sin(x/4)"]
"#;
/// Those of a flow in f32.
const SITE_BYTES: u32 = 36;
/// The tables of the boundaries need some room too.
const LEAST_BINDING_BYTES: u32 = 16_000;

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_size_sides_bodies_depth_and_split(
        (nx, ny) in (1u32..90, 1u32..70),
        ([left, right], [bottom, top]) in (sides(0), sides(1)),
        bodies in prop::collection::vec(RandomBody::any(), 0..3),
        depth in 1u32..7,
        kernel in prop::sample::select(vec!["march", "tile", "block"]),
        slab_rows in 1u32..30,
    ) {
        let bodies: Vec<String> = bodies.iter().map(|body| body.toml(nx, ny)).collect();
        let changes = [
            ("boundary.left", &*left),
            ("boundary.right", &right),
            ("boundary.bottom", &bottom),
            ("boundary.top", &top),
            ("body", &format!("[{}]", bodies.join(", "))),
        ];
        let case = changed(&case(&format!("domain.cells = [{nx}, {ny}]{RANDOM_START}")), &changes);
        let slab_bytes = SITE_BYTES * nx.next_multiple_of(2) * (slab_rows + 2 * depth);
        let limit = ("solver.max_binding_bytes", &*slab_bytes.max(LEAST_BINDING_BYTES).to_string());
        let depth = ("solver.steps_per_pass", &*depth.to_string());
        assert_agree(&case, 5e-5, &[&[depth], &[depth, GPU, ("solver.kernel", kernel), limit]]);
    }
}
