//! The direction of the flow at any point of the plot.

use ndarray::Array2;
use rayon::prelude::*;

use crate::picture::Pixel;

/// In radians. Round a centre the direction turns once, by 2π, and elsewhere by nothing or by -2π.
const NEARLY_A_TURN: f32 = 6.0;

/// `from`, moved `by` times the vector `along`.
pub fn moved(from: Pixel, along: Pixel, by: f32) -> Pixel {
    [from[0] + by * along[0], from[1] + by * along[1]]
}

pub fn distance(a: Pixel, b: Pixel) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

pub struct Directions {
    velocities: Array2<Pixel>,
}

impl Directions {
    /// `velocities` has one for each pixel, with y downwards, and is zero in solids.
    pub fn new(velocities: Array2<Pixel>) -> Directions {
        Directions { velocities }
    }

    /// The plot's width and height.
    pub fn size(&self) -> [usize; 2] {
        [self.velocities.ncols(), self.velocities.nrows()]
    }

    /// A unit vector, interpolated bilinearly. `None` beside a solid or an edge, and where the fluid is at rest.
    pub fn at(&self, point: Pixel) -> Option<Pixel> {
        let [x, y] = point.map(|coordinate| coordinate - 0.5);
        if !(x >= 0.0 && y >= 0.0) {
            return None;
        }
        let column = x as u32;
        let row = y as u32;
        // These equal `fract`, which is a call into the C library on most processors.
        let across = x - column as f32;
        let along = y - row as f32;
        let mut sum = [0.0; 2];
        for [right, down] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let velocity = *self.velocities.get([row as usize + down, column as usize + right])?;
            if velocity == [0.0; 2] {
                return None;
            }
            let weight = (1.0 - right as f32 - across).abs() * (1.0 - down as f32 - along).abs();
            sum = moved(sum, velocity, weight);
        }
        let length = sum[0].hypot(sum[1]);
        (length > 0.0 && length.is_finite()).then(|| [sum[0] / length, sum[1] / length])
    }

    /// The corners between pixels that the flow turns around.
    pub fn vortices(&self) -> Vec<Pixel> {
        let [width, height] = self.size();
        let in_row = |y: usize| {
            let above = self.velocities.row(y - 1);
            let below = self.velocities.row(y);
            let is_centre = move |x: &usize| {
                let circuit = [above[x - 1], above[*x], below[*x], below[x - 1]];
                // The first test is the cheaper, and rules out nearly all.
                both_components_change_sign(&circuit) && turning_around(&circuit) > NEARLY_A_TURN
            };
            (1..width).filter(is_centre).map(move |x| [x as f32, y as f32])
        };
        (1..height).into_par_iter().flat_map_iter(in_row).collect()
    }
}

fn both_components_change_sign(circuit: &[Pixel; 4]) -> bool {
    let changes_sign = |axis: usize| circuit.iter().any(|u| u[axis] > 0.0) && circuit.iter().any(|u| u[axis] <= 0.0);
    changes_sign(0) && changes_sign(1)
}

/// The angle by which the velocity turns on the way round four pixels.
fn turning_around(circuit: &[Pixel; 4]) -> f32 {
    (0..4).map(|corner| angle_between(circuit[corner], circuit[(corner + 1) % 4])).sum()
}

fn angle_between(a: Pixel, b: Pixel) -> f32 {
    let cross = a[0] * b[1] - a[1] * b[0];
    let dot = a[0] * b[0] + a[1] * b[1];
    cross.atan2(dot)
}
