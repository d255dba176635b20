//! The direction of the flow at any point of the plot.

use ndarray::{Array2, ArrayView2};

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
        let mut sum = [0.0; 2];
        for [right, down] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let velocity = *self.velocities.get([y as usize + down, x as usize + right])?;
            if velocity == [0.0; 2] {
                return None;
            }
            let weight = (1.0 - right as f32 - x.fract()).abs() * (1.0 - down as f32 - y.fract()).abs();
            sum = moved(sum, velocity, weight);
        }
        let length = sum[0].hypot(sum[1]);
        (length > 0.0 && length.is_finite()).then(|| [sum[0] / length, sum[1] / length])
    }

    /// The corners between pixels that the flow turns around.
    pub fn vortices(&self) -> Vec<Pixel> {
        let squares_across = self.velocities.ncols().max(2) - 1;
        let mut centres = Vec::new();
        for (index, square) in self.velocities.windows((2, 2)).into_iter().enumerate() {
            // The first test is the cheaper, and rules out nearly all.
            if both_components_change_sign(&square) && turning_around(&square) > NEARLY_A_TURN {
                centres.push([(index % squares_across + 1) as f32, (index / squares_across + 1) as f32]);
            }
        }
        centres
    }
}

fn both_components_change_sign(square: &ArrayView2<Pixel>) -> bool {
    let changes_sign = |axis: usize| square.iter().any(|u| u[axis] > 0.0) && square.iter().any(|u| u[axis] <= 0.0);
    changes_sign(0) && changes_sign(1)
}

/// The angle by which the velocity turns on the way round four pixels.
fn turning_around(square: &ArrayView2<Pixel>) -> f32 {
    let circuit = [[0, 0], [0, 1], [1, 1], [1, 0], [0, 0]].map(|pixel| square[pixel]);
    circuit.windows(2).map(|pair| angle_between(pair[0], pair[1])).sum()
}

fn angle_between(a: Pixel, b: Pixel) -> f32 {
    let cross = a[0] * b[1] - a[1] * b[0];
    let dot = a[0] * b[0] + a[1] * b[1];
    cross.atan2(dot)
}
