//! The D2Q9 lattice: rest, east, west, north, south, then north-east, south-west, south-east, north-west.

/// The number of the flow's populations at a site. Code that only moves populations asks `Physics::width`.
pub const Q: usize = 9;

/// The links from a site to its neighbours. Every set of populations moves along some of them.
pub const LINKS: usize = Q - 1;

/// The lattice velocities. Opposite directions are neighbours in this list.
pub const C: [[i32; 2]; Q] = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

pub const OPPOSITE: [usize; Q] = [0, 2, 1, 4, 3, 6, 5, 8, 7];

const AXIAL: f64 = 1.0 / 9.0;
const DIAGONAL: f64 = 1.0 / 36.0;

/// The quadrature weights, which are also the populations of fluid at rest.
pub const W: [f64; Q] = [4.0 / 9.0, AXIAL, AXIAL, AXIAL, AXIAL, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL];

/// The speed of sound, 1 / sqrt(3).
pub const SOUND_SPEED: f64 = 0.577_350_269_189_625_8;

/// The flow's populations at one site, less their weights. That form keeps the digits that matter.
pub type Populations = [f64; Q];

/// The lattice of one set of populations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VelocitySet {
    /// The velocity of each population. Each is one of `C`, and its opposite is in the list too.
    pub velocities: &'static [[i32; 2]],
}

pub const D2Q9: VelocitySet = VelocitySet { velocities: &C };

/// The number of the scalar's populations at a site. They move as the flow's first five do.
pub const SCALAR_Q: usize = 5;

pub const D2Q5: VelocitySet = VelocitySet { velocities: C.split_at(SCALAR_Q).0 };

/// One number that stays at its site.
pub const AT_REST: VelocitySet = VelocitySet { velocities: C.split_at(1).0 };

/// For each direction along an axis, the three of `C` that have its component.
pub const FANS: [[usize; 3]; SCALAR_Q] = [[0; 3], [1, 5, 7], [2, 6, 8], [3, 5, 8], [4, 6, 7]];

impl VelocitySet {
    /// The number of its populations at a site.
    pub const fn width(self) -> usize {
        self.velocities.len()
    }
}

/// c_i . v
pub fn along(i: usize, v: [f64; 2]) -> f64 {
    f64::from(C[i][0]) * v[0] + f64::from(C[i][1]) * v[1]
}

/// The sum of c_i f_i over the flow's populations, with which `site` begins.
pub fn momentum(site: &[f64]) -> [f64; 2] {
    [0, 1].map(|axis| (0..Q).map(|i| f64::from(C[i][axis]) * site[i]).sum())
}

/// Whether a moving direction lies along an axis.
pub fn is_straight(i: usize) -> bool {
    i < 5
}

/// Direction `i` with its component on `axis` reversed.
pub fn mirrored(i: usize, axis: usize) -> usize {
    const IN_X: [usize; Q] = [0, 2, 1, 3, 4, 8, 7, 6, 5];
    const IN_Y: [usize; Q] = [0, 1, 2, 4, 3, 7, 8, 5, 6];
    [IN_X, IN_Y][axis][i]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_are_isotropic() {
        let moment =
            |px: u32, py: u32| (0..Q).map(|i| W[i] * f64::from(C[i][0].pow(px) * C[i][1].pow(py))).sum::<f64>();
        for (px, py, exact) in [(0, 0, 1.0), (1, 0, 0.0), (2, 0, 1.0 / 3.0), (1, 1, 0.0), (2, 2, 1.0 / 9.0)] {
            assert!((moment(px, py) - exact).abs() < 1e-15);
        }
    }

    #[test]
    fn reflections_match_the_velocities() {
        for (i, [cx, cy]) in C.into_iter().enumerate() {
            assert_eq!(C[OPPOSITE[i]], [-cx, -cy]);
            assert_eq!(C[mirrored(i, 0)], [-cx, cy]);
            assert_eq!(C[mirrored(i, 1)], [cx, -cy]);
        }
    }
}
