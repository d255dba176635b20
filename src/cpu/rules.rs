//! Streaming into one site at a boundary. `shaders/physics/rules.wgsl` has the same algebra.

use crate::geometry::shape::{dot, minus, plus};
use crate::geometry::{Link, Rule, link_bit};
use crate::lattice::{C, OPPOSITE, Populations, Q, SOUND_SPEED, W, along, is_straight};
use crate::physics::{Constants, Model};

pub struct Rules<'a> {
    pub model: Model,
    pub constants: &'a Constants,
    pub signals: &'a [f64],
}

#[inline(always)]
pub fn momentum(f: impl Fn(usize) -> f64) -> [f64; 2] {
    let (rising, falling) = (f(5) - f(6), f(7) - f(8));
    [f(1) - f(2) + (rising + falling), f(3) - f(4) + (rising - falling)]
}

/// The outlet links of a site, summed with their lattice weights.
#[derive(Default)]
struct Opening {
    mass: f64,
    inward: [f64; 2],
    pull: f64,
    reach: f64,
    target: f64,
    spread: f64,
}

impl Rules<'_> {
    /// The populations that arrive at a site. `previous` gives one of the last step by offset and direction.
    #[inline(always)]
    pub fn gather(
        &self,
        flags: u16,
        links: &[Link],
        acceleration: [f64; 2],
        previous: impl Fn([i32; 2], usize) -> f64,
    ) -> Populations {
        let mut f = [0.0; Q];
        for i in 0..Q {
            let back = OPPOSITE[i];
            f[i] = if flags & link_bit(i) != 0 { previous([0, 0], back) } else { previous(C[back], i) };
        }
        let mut opening = Opening::default();
        for link in links {
            let (i, value) = (link.direction, link.value.at(self.signals));
            if link.rule == Rule::Blend {
                f[i] += link.weight * (previous(link.tap_offset, link.tap) - f[i]) + value;
                continue;
            }
            let pushed = f[i] + value;
            if link.rule == Rule::Wall {
                let shift = link.own_weight * (previous([0, 0], i) - pushed)
                    + link.weight * (previous(link.tap_offset, link.tap) - f[i])
                    + link.opposite_weight * (previous(link.tap_offset, OPPOSITE[link.tap]) - pushed);
                f[i] = pushed + shift;
                f[0] -= shift;
                continue;
            }
            let j = momentum(|k| previous([0, 0], k));
            let is_alone = link.tap_offset == [0, 0] || is_straight(i);
            let change = if is_alone { [0.0; 2] } else { minus(momentum(|k| previous(link.tap_offset, k)), j) };
            let (c, towards) = (C[i].map(f64::from), link.tap_offset.map(f64::from));
            let inward = plus(c, towards);
            match link.rule {
                Rule::Drain => {
                    let outflow = -dot(inward, j) - 0.5 * dot(inward, change);
                    let weight = (1.0 - link.weight / outflow.max(link.weight)).min(0.5);
                    let shift = weight * (previous(link.tap_offset, link.tap) - pushed);
                    f[i] = pushed + shift;
                    f[0] -= shift;
                }
                Rule::Pressure => {
                    let inertia = self.model.inertia(value);
                    let u = [0, 1].map(|k| (j[k] + 0.5 * change[k]) / inertia - 0.5 * acceleration[k]);
                    let even = value + inertia * (4.5 * along(i, u).powi(2) - 1.5 * dot(u, u));
                    f[i] = W[i] * (2.0 * even + self.constants.pressure_shear * dot(inward, change)) - f[i];
                }
                _ => {
                    f[i] = previous(if is_alone { [0, 0] } else { link.tap_offset }, link.tap);
                    opening.mass += W[i];
                    opening.inward = plus(opening.inward, c.map(|c| c * W[i]));
                    opening.pull += W[i] * link.weight;
                    opening.reach += W[i] * link.reach;
                    opening.target += W[i] * value;
                    opening.spread += if is_straight(i) { -dot(towards, j) } else { 0.5 * dot(towards, change) };
                }
            }
        }
        if opening.mass > 0.0 {
            let own = std::array::from_fn(|k| previous([0, 0], k));
            let step = self.outlet_density_step(&opening, &f, &own, acceleration);
            for link in links.iter().filter(|link| link.rule == Rule::Outlet) {
                f[link.direction] += W[link.direction] * step;
            }
        }
        f
    }

    fn outlet_density_step(&self, opening: &Opening, f: &Populations, own: &Populations, g: [f64; 2]) -> f64 {
        let push = dot(opening.inward, opening.inward).sqrt();
        let normal = opening.inward.map(|component| -component / push.max(1e-6));
        let excess: f64 = own.iter().sum();
        let old_flux = dot(normal, momentum(|k| own[k])) - dot(normal, g) * self.model.inertia(excess);
        let speed = SOUND_SPEED + old_flux;
        let rise = speed * (f.iter().sum::<f64>() - excess) - (dot(normal, momentum(|k| f[k])) - old_flux);
        let pull = opening.pull / opening.mass;
        let drive =
            rise + self.constants.outlet_speed * opening.spread + pull * (excess - opening.target / opening.mass);
        -drive / (speed * opening.mass + push + pull * opening.reach / opening.mass)
    }
}
