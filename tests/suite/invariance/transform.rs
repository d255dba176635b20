//! Puts a case another way. Its *plain* form is in cells, steps and a density of 1.

use proptest::prelude::*;

pub const ALONG_X: [f64; 2] = [1.0, 0.0];
pub const ALONG_Y: [f64; 2] = [0.0, 1.0];

/// Mirrors x, then turns anticlockwise, then shifts by whole cells, and then changes the units.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    quarter_turns: usize,
    is_mirrored: bool,
    shift: [i32; 2],
    /// The side of a cell.
    pub length: f64,
    /// The length of a step.
    pub time: f64,
    pub density: f64,
}

pub fn transforms() -> impl Strategy<Value = Transform> {
    let scale = || prop::sample::select(vec![1.0, 1e-3, 0.37, 250.0]);
    let parts = (0usize..4, any::<bool>(), [-9..9, -9..9], scale(), scale(), scale());
    parts.prop_map(|(quarter_turns, is_mirrored, shift, length, time, density)| Transform {
        quarter_turns,
        is_mirrored,
        shift,
        length,
        time,
        density,
    })
}

impl Transform {
    pub const IDENTITY: Transform =
        Transform { quarter_turns: 0, is_mirrored: false, shift: [0; 2], length: 1.0, time: 1.0, density: 1.0 };

    pub fn direction(self, plain: [f64; 2]) -> [f64; 2] {
        let mut turned = [self.handedness() * plain[0], plain[1]];
        for _ in 0..self.quarter_turns {
            turned = [-turned[1], turned[0]];
        }
        turned
    }

    pub fn point(self, plain: [f64; 2]) -> [f64; 2] {
        let turned = self.direction(plain);
        [0, 1].map(|axis| (turned[axis] + f64::from(self.shift[axis])) * self.length)
    }

    /// The axis on which a plain one comes to lie, and the other way round. x is 0, and y is 1.
    pub fn axis(self, plain: usize) -> usize {
        (plain + self.quarter_turns) % 2
    }

    /// The name of the side whose outward normal is `plain_normal` in the plain form.
    pub fn side(self, plain_normal: [f64; 2]) -> &'static str {
        match self.direction(plain_normal) {
            [x, _] if x < 0.0 => "left",
            [x, _] if x > 0.0 => "right",
            [_, y] if y < 0.0 => "bottom",
            _ => "top",
        }
    }

    /// The sign that a rotation gains.
    pub fn handedness(self) -> f64 {
        if self.is_mirrored { -1.0 } else { 1.0 }
    }

    pub fn speed(self) -> f64 {
        self.length / self.time
    }

    pub fn flow_rate(self) -> f64 {
        self.speed() * self.length
    }

    pub fn pressure(self) -> f64 {
        self.density * self.speed().powi(2)
    }

    /// A TOML string for `plain` times `unit`. `plain` is an expression in the plain coordinates X, Y and T.
    pub fn scalar_expression(self, plain: &str, unit: f64) -> String {
        let text = plain
            .replace('X', &self.plain_coordinate(ALONG_X))
            .replace('Y', &self.plain_coordinate(ALONG_Y))
            .replace('T', &format!("(t/{})", self.time));
        format!("'({text})*({unit})'")
    }

    /// The same for a vector, as a TOML list.
    pub fn vector_expression(self, plain: [&str; 2], unit: f64) -> String {
        let component = |axis: usize| {
            let plain_axis = self.axis(axis);
            let sign = self.direction([ALONG_X, ALONG_Y][plain_axis])[axis];
            self.scalar_expression(plain[plain_axis], unit * sign)
        };
        format!("[{}, {}]", component(0), component(1))
    }

    /// An expression in x and y for the plain coordinate along `plain_direction`.
    fn plain_coordinate(self, plain_direction: [f64; 2]) -> String {
        let [along_x, along_y] = self.direction(plain_direction);
        let [shift_x, shift_y] = self.shift;
        let length = self.length;
        format!("(({along_x})*(x/{length} - ({shift_x})) + ({along_y})*(y/{length} - ({shift_y})))")
    }
}
