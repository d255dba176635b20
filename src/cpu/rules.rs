//! Streaming of the flow into one site at a boundary. `docs/method.md` has the formulas, and
//! `shaders/flow/rules.wgsl` the same algebra.

use crate::geometry::shape::{dot, minus, plus};
use crate::geometry::{Link, Rule, link_bit};
use crate::lattice::{C, OPPOSITE, Populations, Q, SOUND_SPEED, W, along, is_straight};
use crate::physics::{KernelConstants, Model};

/// The offset of a site from itself.
const HERE: [i32; 2] = [0, 0];
/// Keeps the normal finite at a site whose outlet links cancel each other.
const LEAST_PUSH: f64 = 1e-6;

/// What the rules need beside the populations, for one step.
pub struct LinkRules<'a> {
    pub model: Model,
    pub constants: &'a KernelConstants,
    pub signals: &'a [f64],
}

#[inline(always)]
pub fn momentum(f: impl Fn(usize) -> f64) -> [f64; 2] {
    let rising = f(5) - f(6);
    let falling = f(7) - f(8);
    [f(1) - f(2) + (rising + falling), f(3) - f(4) + (rising - falling)]
}

/// The momentum around a link that crosses an open side, a step earlier.
struct SideMomentum {
    /// At the link's own site.
    j: [f64; 2],
    /// From there to the next site along the side, or zero if the link reads no other.
    change: [f64; 2],
    /// The side's normal.
    inward: [f64; 2],
}

/// The outlet links of a site, summed with their lattice weights.
#[derive(Default)]
struct OutletSums {
    mass: f64,
    inward: [f64; 2],
    pull: f64,
    reach: f64,
    /// Of the excess density that the outlet is pulled to.
    target: f64,
    /// The central difference, along the side, of the momentum along the side. It is not weighted.
    spread: f64,
}

/// Whether an open link reads the next site along the side, and not only its own.
#[inline(always)]
fn reads_neighbour(link: &Link) -> bool {
    link.tap_offset != HERE && !is_straight(link.direction)
}

impl SideMomentum {
    #[inline(always)]
    fn around(link: &Link, previous: &impl Fn([i32; 2], usize) -> f64) -> SideMomentum {
        let j = momentum(|k| previous(HERE, k));
        let mut change = [0.0; 2];
        if reads_neighbour(link) {
            change = minus(momentum(|k| previous(link.tap_offset, k)), j);
        }
        let inward = plus(C[link.direction].map(f64::from), link.tap_offset.map(f64::from));
        SideMomentum { j, change, inward }
    }

    /// 0 while the lattice resolves the layer in front of an inlet that draws fluid out, and up to a half beyond that.
    #[inline(always)]
    fn drain_weight(&self, link: &Link) -> f64 {
        let outflow = -dot(self.inward, self.j) - 0.5 * dot(self.inward, self.change);
        (1.0 - link.weight / outflow.max(link.weight)).min(0.5)
    }
}

impl OutletSums {
    #[inline(always)]
    fn add(&mut self, link: &Link, target: f64, around: &SideMomentum) {
        let i = link.direction;
        let towards = link.tap_offset.map(f64::from);
        self.mass += W[i];
        self.inward = plus(self.inward, C[i].map(|c| f64::from(c) * W[i]));
        self.pull += W[i] * link.weight;
        self.reach += W[i] * link.reach;
        self.target += W[i] * target;
        self.spread += if is_straight(i) { -dot(towards, around.j) } else { 0.5 * dot(towards, around.change) };
    }
}

impl LinkRules<'_> {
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
            f[i] = if flags & link_bit(i) != 0 { previous(HERE, back) } else { previous(C[back], i) };
        }
        let mut outlet = OutletSums::default();
        for link in links {
            let value = link.value.at(self.signals);
            if link.rule.is_open() {
                self.apply_open_rule(link, value, acceleration, &previous, &mut f, &mut outlet);
            } else {
                apply_wall_rule(link, value, &previous, &mut f);
            }
        }
        if outlet.mass > 0.0 {
            let own = std::array::from_fn(|k| previous(HERE, k));
            let step = self.outlet_density_step(&outlet, &f, &own, acceleration);
            for link in links.iter().filter(|link| link.rule == Rule::Outlet) {
                f[link.direction] += W[link.direction] * step;
            }
        }
        f
    }

    /// `f` holds the link's population as it has bounced back.
    #[inline(always)]
    fn apply_open_rule(
        &self,
        link: &Link,
        value: f64,
        acceleration: [f64; 2],
        previous: &impl Fn([i32; 2], usize) -> f64,
        f: &mut Populations,
        outlet: &mut OutletSums,
    ) {
        let i = link.direction;
        let around = SideMomentum::around(link, previous);
        match link.rule {
            Rule::Drain => {
                let pushed = f[i] + value;
                let shift = around.drain_weight(link) * (previous(link.tap_offset, link.tap) - pushed);
                f[i] = pushed + shift;
                f[0] -= shift;
            }
            Rule::Pressure => {
                let inertia = self.model.inertia(value);
                let u = [0, 1].map(|k| (around.j[k] + 0.5 * around.change[k]) / inertia - 0.5 * acceleration[k]);
                let even = value + inertia * (4.5 * along(i, u).powi(2) - 1.5 * dot(u, u));
                let shear = self.constants.pressure_shear * dot(around.inward, around.change);
                f[i] = W[i] * (2.0 * even + shear) - f[i];
            }
            _ => {
                f[i] = previous(if reads_neighbour(link) { link.tap_offset } else { HERE }, link.tap);
                outlet.add(link, value, &around);
            }
        }
    }

    /// How much denser the fluid just outside must be than at the site for no wave to come in.
    fn outlet_density_step(&self, outlet: &OutletSums, f: &Populations, own: &Populations, g: [f64; 2]) -> f64 {
        let push = dot(outlet.inward, outlet.inward).sqrt();
        let normal = outlet.inward.map(|component| -component / push.max(LEAST_PUSH));
        let excess: f64 = own.iter().sum();
        let old_flux = dot(normal, momentum(|k| own[k])) - dot(normal, g) * self.model.inertia(excess);
        let speed = SOUND_SPEED + old_flux;
        let rise = speed * (f.iter().sum::<f64>() - excess) - (dot(normal, momentum(|k| f[k])) - old_flux);
        let pull = outlet.pull / outlet.mass;
        let drive = rise + self.constants.outlet_speed * outlet.spread + pull * (excess - outlet.target / outlet.mass);
        -drive / (speed * outlet.mass + push + pull * outlet.reach / outlet.mass)
    }
}

/// `Rule::Blend` or `Rule::Wall`. `f` holds the link's population as it has bounced back.
#[inline(always)]
fn apply_wall_rule(link: &Link, value: f64, previous: &impl Fn([i32; 2], usize) -> f64, f: &mut Populations) {
    let i = link.direction;
    if link.rule == Rule::Blend {
        f[i] += link.weight * (previous(link.tap_offset, link.tap) - f[i]) + value;
        return;
    }
    // What moves away from a wall has the wall's push in it already.
    let pushed = f[i] + value;
    let shift = link.own_weight * (previous(HERE, i) - pushed)
        + link.weight * (previous(link.tap_offset, link.tap) - f[i])
        + link.opposite_weight * (previous(link.tap_offset, OPPOSITE[link.tap]) - pushed);
    f[i] = pushed + shift;
    f[0] -= shift;
}
