//! A small case with every type of side, two bodies, a line and probes, which can be written under any transform.

use proptest::prelude::*;

use super::transform::Transform;

#[derive(Clone, Copy, Debug)]
enum SpanType {
    Wall,
    Lid,
    VelocityInlet,
    FlowRateInlet,
    Pressure,
    Outlet,
    Slip,
}

/// A side of two spans.
#[derive(Clone, Copy, Debug)]
struct SplitSide {
    types: [SpanType; 2],
    /// Where the spans meet, in cells.
    meeting: f64,
}

/// The outward normals of the left, right, bottom and top sides.
const NORMALS: [[f64; 2]; 4] = [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]];

/// In its plain form.
#[derive(Clone, Debug)]
pub struct RandomCase {
    size: [f64; 2],
    /// In the order of `NORMALS`.
    sides: [SplitSide; 4],
    is_periodic_in_x: bool,
    roller: [f64; 2],
    wedge: [f64; 2],
    /// The line joins the first two.
    probes: Vec<[f64; 2]>,
    collision: &'static str,
    viscosity: f64,
}

/// Places are whole quarters of a cell, which often puts them on sites, edges and corners.
fn in_cells(quarters: u32) -> f64 {
    f64::from(quarters) / 4.0
}

fn split_sides() -> impl Strategy<Value = SplitSide> {
    use SpanType::*;
    // Outlets are drawn twice as often as the others.
    let span_type =
        || prop::sample::select(vec![Wall, Lid, VelocityInlet, FlowRateInlet, Pressure, Outlet, Outlet, Slip]);
    let parts = ([span_type(), span_type()], 12u32..44);
    parts.prop_map(|(types, quarters)| SplitSide { types, meeting: in_cells(quarters) })
}

pub fn random_cases() -> impl Strategy<Value = RandomCase> {
    let place = [0u32..=56, 0u32..=56].prop_map(|quarters| quarters.map(in_cells));
    let parts = (
        [14u32..22, 14u32..22],
        prop::array::uniform4(split_sides()),
        prop::bool::weighted(0.2),
        prop::array::uniform8(place),
        prop::sample::select(vec!["bgk", "trt", "central"]),
        0.03..0.15,
    );
    parts.prop_map(|(cells, sides, is_periodic_in_x, places, collision, viscosity)| RandomCase {
        size: cells.map(f64::from),
        sides,
        is_periodic_in_x,
        roller: places[0],
        wedge: places[1],
        probes: places[2..].to_vec(),
        collision,
        viscosity,
    })
}

impl SpanType {
    /// The span's type and values, as the keys of an inline table. Its side runs along the plain axis `along`.
    fn keys(self, along: usize, transform: Transform) -> String {
        match self {
            SpanType::Wall => "type = 'wall'".to_owned(),
            SpanType::Slip => "type = 'slip'".to_owned(),
            SpanType::Lid => {
                let mut plain = ["0", "0"];
                plain[along] = "0.03*(1 + 0.3*sin((X + Y)/5))*cos(T/40)";
                format!("type = 'wall', velocity = {}", transform.vector_expression(plain, transform.speed()))
            }
            SpanType::VelocityInlet => {
                let plain = ["0.02 + 0.01*sin(Y/4 - T/30)", "-0.01*cos(X/6)"];
                format!("type = 'inlet', velocity = {}", transform.vector_expression(plain, transform.speed()))
            }
            SpanType::FlowRateInlet => {
                let flow_rate = transform.scalar_expression("0.1*tanh(T/20)", transform.flow_rate());
                format!("type = 'inlet', flow_rate = {flow_rate}")
            }
            SpanType::Pressure => {
                let pressure = transform.scalar_expression("7 + 0.001*cos((X - Y)/9)", transform.pressure());
                format!("type = 'pressure', pressure = {pressure}")
            }
            SpanType::Outlet => {
                format!("type = 'outlet', pressure = {}", transform.scalar_expression("7", transform.pressure()))
            }
        }
    }
}

impl RandomCase {
    /// The case as TOML.
    pub fn text(&self, transform: Transform) -> String {
        let mut parts = vec![self.domain(transform), self.physics(transform)];
        for (index, normal) in NORMALS.into_iter().enumerate() {
            parts.push(format!("boundary.{} = {}", transform.side(normal), self.side(index, transform)));
        }
        parts.push(self.bodies(transform));
        parts.push(self.line_and_probes(transform));
        parts.join("\n")
    }

    fn domain(&self, transform: Transform) -> String {
        let corner = transform.point([0.0; 2]);
        let opposite = transform.point(self.size);
        let origin = [0, 1].map(|axis| corner[axis].min(opposite[axis]));
        let size = [0, 1].map(|axis| (corner[axis] - opposite[axis]).abs());
        format!("domain = {{ origin = {origin:?}, size = {size:?}, spacing = {} }}", transform.length)
    }

    fn physics(&self, transform: Transform) -> String {
        let viscosity = self.viscosity * transform.speed() * transform.length;
        let density = transform.density;
        let acceleration = transform.vector_expression(["2e-5", "-1e-5"], transform.speed() / transform.time);
        let reference_length = 10.0 * transform.length;
        let reference_velocity = 0.05 * transform.speed();
        let collision = self.collision;
        let initial_velocity = transform.vector_expression(["0.02*sin(Y/3)", "0.01*cos(X/4)"], transform.speed());
        format!(
            "fluid = {{ viscosity = {viscosity}, density = {density}, acceleration = {acceleration} }}
            reference = {{ length = {reference_length}, velocity = {reference_velocity} }}
            solver = {{ collision = '{collision}', lattice_velocity = 0.05, precision = 'f64' }}
            initial = {{ velocity = {initial_velocity}, disturbance = 0 }}
            run.steps = 90"
        )
    }

    /// The TOML value of the side with this index in `NORMALS`. Its spans keep their names under any transform.
    fn side(&self, index: usize, transform: Transform) -> String {
        let runs_along_y = index < 2;
        if runs_along_y && self.is_periodic_in_x {
            return "'periodic'".to_owned();
        }
        let along = usize::from(runs_along_y);
        let side = self.sides[index];
        let plain_ends = [0.0, side.meeting, self.size[along]];
        let ends = plain_ends.map(|end| transform.point([end; 2])[transform.axis(along)]);

        let mut spans = Vec::new();
        for (half, span_type) in side.types.into_iter().enumerate() {
            let from = ends[half].min(ends[half + 1]);
            let to = ends[half].max(ends[half + 1]);
            let keys = span_type.keys(along, transform);
            spans.push(format!("{{ name = 's{index}{half}', from = {from}, to = {to}, {keys} }}"));
        }
        // A case lists its spans in rising order.
        if ends[0] > ends[1] {
            spans.reverse();
        }
        format!("[{}]", spans.join(", "))
    }

    fn bodies(&self, transform: Transform) -> String {
        let center = transform.point(self.roller);
        let radius = 2.5 * transform.length;
        let spin = 0.004 * transform.handedness() / transform.time;
        let corners = [[-2.0, -1.5], [3.0, -0.5], [0.25, 2.5]];
        let points = corners.map(|[x, y]| transform.point([self.wedge[0] + x, self.wedge[1] + y]));
        let roller = format!(
            "name = 'roller', shape = 'circle', center = {center:?}, radius = {radius}, angular_velocity = {spin}"
        );
        let wedge = format!("name = 'wedge', shape = 'polygon', points = {points:?}");
        format!("body = [{{ {roller} }}, {{ {wedge} }}]")
    }

    fn line_and_probes(&self, transform: Transform) -> String {
        let from = transform.point(self.probes[0]);
        let to = transform.point(self.probes[1]);
        let mut text = format!("line = [{{ name = 'cut', from = {from:?}, to = {to:?} }}]\n");
        let corners = [[0.0; 2], self.size];
        for (index, place) in self.probes.iter().chain(&corners).enumerate() {
            text += &format!("[[probe]]\nname = 'p{index}'\nat = {:?}\n", transform.point(*place));
        }
        text
    }
}
