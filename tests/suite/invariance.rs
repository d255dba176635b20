//! A case that is turned, mirrored, shifted or given in other units has the same result.

use ninefold::Summary;
use proptest::prelude::*;

use crate::support::*;

/// How the case is put, as against its plain form in cells, steps and a density of 1.
#[derive(Clone, Copy, Debug)]
struct Frame {
    quarter_turns: usize,
    is_mirrored: bool,
    shift: [i32; 2],
    length: f64,
    time: f64,
    density: f64,
}

const PLAIN: Frame =
    Frame { quarter_turns: 0, is_mirrored: false, shift: [0; 2], length: 1.0, time: 1.0, density: 1.0 };

impl Frame {
    fn turn(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let start = [if self.is_mirrored { -x } else { x }, y];
        (0..self.quarter_turns).fold(start, |[x, y], _| [-y, x])
    }

    fn point(self, plain: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|k| (self.turn(plain)[k] + f64::from(self.shift[k])) * self.length)
    }

    fn handedness(self) -> f64 {
        if self.is_mirrored { -1.0 } else { 1.0 }
    }

    fn speed(self) -> f64 {
        self.length / self.time
    }

    fn pressure(self) -> f64 {
        self.density * self.speed().powi(2)
    }

    /// `plain` is in X, Y and T.
    fn expression(self, plain: &str, unit: f64) -> String {
        let coordinate = |direction: [f64; 2]| {
            let ([a, b], [sx, sy], length) = (self.turn(direction), self.shift, self.length);
            format!("(({a})*(x/{length} - ({sx})) + ({b})*(y/{length} - ({sy})))")
        };
        let text = plain.replace('X', &coordinate([1.0, 0.0])).replace('Y', &coordinate([0.0, 1.0]));
        format!("\"({})*({unit})\"", text.replace('T', &format!("(t/{})", self.time)))
    }

    fn vector(self, plain: [&str; 2], unit: f64) -> String {
        let component = |k: usize| {
            let from = usize::from(self.turn([1.0, 0.0])[k] == 0.0);
            self.expression(plain[from], unit * self.turn([[1.0, 0.0], [0.0, 1.0]][from])[k])
        };
        format!("[{}, {}]", component(0), component(1))
    }

    fn side(self, plain_normal: [f64; 2]) -> &'static str {
        match self.turn(plain_normal) {
            [x, _] if x < 0.0 => "left",
            [x, _] if x > 0.0 => "right",
            [_, y] if y < 0.0 => "bottom",
            _ => "top",
        }
    }
}

#[derive(Clone, Debug)]
struct Sketch {
    cells: [u32; 2],
    /// For each side, the types of its two spans and where they meet, in quarters of a cell.
    sides: [([&'static str; 2], u32); 4],
    is_periodic: bool,
    /// In quarters of a cell, which puts them on sites, edges and corners often.
    places: [[u32; 2]; 8],
    collision: &'static str,
    viscosity: f64,
}

fn sketches() -> impl Strategy<Value = Sketch> {
    let kind = || prop::sample::select(vec!["wall", "lid", "inlet", "rate", "pressure", "outlet", "outlet", "slip"]);
    let parts = (
        [14u32..22, 14u32..22],
        prop::array::uniform4(([kind(), kind()], 12u32..44)),
        prop::bool::weighted(0.2),
        prop::array::uniform8([0u32..=56, 0u32..=56]),
        prop::sample::select(vec!["bgk", "trt", "central"]),
        0.03..0.15,
    );
    parts.prop_map(|(cells, sides, is_periodic, places, collision, viscosity)| Sketch {
        cells,
        sides,
        is_periodic,
        places,
        collision,
        viscosity,
    })
}

fn frames() -> impl Strategy<Value = Frame> {
    let scale = || prop::sample::select(vec![1.0, 1e-3, 0.37, 250.0]);
    (0usize..4, any::<bool>(), [-9..9, -9..9], scale(), scale(), scale()).prop_map(
        |(quarter_turns, is_mirrored, shift, length, time, density)| Frame {
            quarter_turns,
            is_mirrored,
            shift,
            length,
            time,
            density,
        },
    )
}

impl Sketch {
    fn span(&self, frame: Frame, side: usize, half: usize) -> (f64, String) {
        let (size, axis) = (self.cells.map(f64::from), side / 2);
        let (kinds, meeting) = self.sides[side];
        let ends = [0.0, f64::from(meeting) / 4.0, size[1 - axis]];
        let along = usize::from(frame.turn([[0.0, 1.0], [1.0, 0.0]][axis])[0] == 0.0);
        let [a, b] = [half, half + 1].map(|end| frame.point([ends[end]; 2])[along]);
        let sliding = "0.03*(1 + 0.3*sin((X + Y)/5))*cos(T/40)";
        let values = match kinds[half] {
            "lid" => {
                format!("\"wall\", velocity = {}", frame.vector([["0", sliding], [sliding, "0"]][axis], frame.speed()))
            }
            "inlet" => format!(
                "\"inlet\", velocity = {}",
                frame.vector(["0.02 + 0.01*sin(Y/4 - T/30)", "-0.01*cos(X/6)"], frame.speed())
            ),
            "rate" => {
                format!("\"inlet\", flow_rate = {}", frame.expression("0.1*tanh(T/20)", frame.speed() * frame.length))
            }
            "pressure" => {
                format!("\"pressure\", pressure = {}", frame.expression("7 + 0.001*cos((X - Y)/9)", frame.pressure()))
            }
            "outlet" => format!("\"outlet\", pressure = {}", frame.expression("7", frame.pressure())),
            plain => format!("\"{plain}\""),
        };
        (a.min(b), format!("{{ name = \"s{side}{half}\", from = {}, to = {}, type = {values} }}", a.min(b), a.max(b)))
    }

    fn text(&self, frame: Frame) -> String {
        let [a, b] = [[0.0; 2], self.cells.map(f64::from)].map(|corner| frame.point(corner));
        let mut text = format!(
            "domain = {{ origin = {:?}, size = {:?}, spacing = {} }}\n\
             fluid = {{ viscosity = {}, density = {}, acceleration = {} }}\n\
             reference = {{ length = {}, velocity = {} }}\n\
             solver = {{ collision = \"{}\", lattice_velocity = 0.05, precision = \"f64\" }}\n\
             initial = {{ velocity = {}, disturbance = 0 }}\nrun.steps = 90\n",
            [0, 1].map(|k| a[k].min(b[k])),
            [0, 1].map(|k| (a[k] - b[k]).abs()),
            frame.length,
            self.viscosity * frame.speed() * frame.length,
            frame.density,
            frame.vector(["2e-5", "-1e-5"], frame.speed() / frame.time),
            10.0 * frame.length,
            0.05 * frame.speed(),
            self.collision,
            frame.vector(["0.02*sin(Y/3)", "0.01*cos(X/4)"], frame.speed()),
        );
        for (side, normal) in [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]].into_iter().enumerate() {
            let mut spans = [0, 1].map(|half| self.span(frame, side, half));
            spans.sort_by(|a, b| a.0.total_cmp(&b.0));
            let value = if self.is_periodic && side < 2 {
                "\"periodic\"".to_owned()
            } else {
                format!("[{}, {}]", spans[0].1, spans[1].1)
            };
            text += &format!("boundary.{} = {value}\n", frame.side(normal));
        }
        let plain = self.places.map(|place| place.map(|quarters| f64::from(quarters) / 4.0));
        let at = plain.map(|place| frame.point(place));
        let wedge =
            [[-2.0, -1.5], [3.0, -0.5], [0.25, 2.5]].map(|[x, y]| frame.point([plain[1][0] + x, plain[1][1] + y]));
        text += &format!(
            "body = [{{ name = \"roller\", shape = \"circle\", center = {:?}, radius = {}, angular_velocity = {} }},\n\
             {{ name = \"wedge\", shape = \"polygon\", points = {wedge:?} }}]\n\
             line = [{{ name = \"cut\", from = {:?}, to = {:?} }}]\n",
            at[0],
            2.5 * frame.length,
            0.004 * frame.handedness() / frame.time,
            at[2],
            at[3],
        );
        for (index, place) in at.iter().chain([&a, &b]).enumerate().skip(2) {
            text += &format!("[[probe]]\nname = \"p{index}\"\nat = {place:?}\n");
        }
        text
    }
}

/// Every result, as the plain form of the case would have it.
fn plain_results(summary: &Summary, frame: Frame) -> Vec<(String, f64)> {
    let mut results = Vec::new();
    let mut add_vector = |name: &str, vector: [f64; 2], unit: f64| {
        for direction in [[1.0, 0.0], [0.0, 1.0]].map(|plain| frame.turn(plain)) {
            results.push((name.to_owned(), (vector[0] * direction[0] + vector[1] * direction[1]) / unit));
        }
    };
    add_vector("mean", summary.mean_velocity, frame.speed());
    summary.probes.iter().for_each(|(name, probe)| add_vector(name, [probe.ux, probe.uy], frame.speed()));
    summary
        .bodies
        .iter()
        .for_each(|(name, body)| add_vector(name, [body.fx, body.fy], frame.pressure() * frame.length));
    let (rate, torque) = (frame.speed() * frame.length, frame.pressure() * frame.length.powi(2) * frame.handedness());
    results.extend(
        summary.probes.iter().map(|(name, probe)| (format!("{name} pressure"), probe.pressure / frame.pressure())),
    );
    results.extend(summary.bodies.iter().map(|(name, body)| (format!("{name} torque"), body.torque / torque)));
    for (name, side) in &summary.sides {
        results.push((format!("{name} flow"), side.flow_rate / rate));
        results.push((format!("{name} pressure"), side.pressure.unwrap_or(0.0) / frame.pressure()));
    }
    results.push(("line".to_owned(), summary.lines["cut"].flow_rate / rate * frame.handedness()));
    results
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_case_put_another_way_has_the_same_result(sketch in sketches(), frame in frames()) {
        let [plain, other] = [PLAIN, frame].map(|frame| plain_results(&run(&case(&sketch.text(frame))).summary, frame));
        prop_assert_eq!(plain.len(), other.len());
        for ((name, expected), (_, found)) in plain.into_iter().zip(other) {
            prop_assert!((found - expected).abs() < 1e-10 * expected.abs().max(0.1), "{name}: {found} and {expected}\n{}", sketch.text(PLAIN));
        }
    }
}

#[test]
fn a_body_given_whole_periods_away_is_the_same_body() {
    let with_centre = |centre: &str| {
        let text = format!(
            "domain.cells = [18, 22]\nfluid = {{ tau = 0.7, acceleration = [1e-5, 3e-6] }}\nboundary.all = \"periodic\"\nrun.steps = 300\n\
             solver.precision = \"f64\"\nbody = [{{ shape = \"circle\", center = {centre}, radius = 3.3 }}]"
        );
        let body = run(&case(&text)).summary.bodies["body"].clone();
        [body.fx, body.fy, body.torque]
    };
    for far in ["[-88.75, 20.5]", "[37.25, 130.5]", "[8.25, 9.5]"] {
        assert!(difference(&with_centre(far), &with_centre("[1.25, 20.5]")) < 1e-10, "{far}");
    }
}
