//! What moving surfaces make of the populations that arrive at a site. `shaders/motion/wall.wgsl` has the same.
//!
//! Like every rule, it reads only the previous step at the site and its neighbours.

use std::ops::Range;

use super::body::{Motion, ScalarRole};
use super::interval::Interval;
use super::placement::{Image, Placement};
use super::pose::velocity_at;
use super::sight::{Cut, Instant, Neighbour, Sight};
use super::state::BodyState;
use super::sums::{BodySums, Sum};
use crate::geometry::shape::{cross, dot, minus, scaled};
use crate::geometry::{Interpolation, WallWeights, link_bit};
use crate::grid::Point;
use crate::lattice::{C, OPPOSITE, Q, SCALAR_Q, W, along};
use crate::physics::{Model, Physics, SCALAR_PLANES};

const HERE: [i32; 2] = [0, 0];
/// The plane of the scalar's population at rest.
const SCALAR: usize = SCALAR_PLANES.start;

/// The moving bodies in one step.
pub struct Walls<'a> {
    /// How many steps of its interval come before it.
    pub earlier: usize,
    motion: &'a Motion,
    states: &'a [BodyState],
    placements: &'a [Placement],
    model: Model,
    /// Of each of the scalar's moving populations, if there is one.
    scalar_weight: Option<f64>,
}

/// A site that no fixed body covers.
pub struct WallSite<Previous> {
    pub point: Point,
    /// The links that fixed walls and sides block, for the flow and for the scalar. Those keep their own rules.
    pub flags: u16,
    pub scalar_flags: u16,
    /// Gives a plane of the last step at an offset. The flow's are less their weights.
    pub previous: Previous,
}

/// How the populations that arrive at a site differ from what the fixed geometry gives.
#[derive(Default)]
pub struct Arrivals {
    /// By plane.
    pub replaced: [Option<f64>; SCALAR_PLANES.end],
    /// What the populations at rest gain: the flow's, and the scalar's.
    pub added: f64,
    pub scalar_added: f64,
}

/// The update of one site, as it is put together.
struct Update<'a, Previous> {
    walls: &'a Walls<'a>,
    site: &'a WallSite<Previous>,
    sums: &'a mut [BodySums],
    arrivals: Arrivals,
}

/// Where population `i` comes from.
fn upstream(i: usize) -> [i32; 2] {
    C[OPPOSITE[i]]
}

impl<'a> Walls<'a> {
    /// In the step of `interval` that follows so many `earlier` ones, while the flow has this `model`.
    pub fn new(interval: &'a Interval, earlier: usize, physics: &Physics, model: Model) -> Self {
        Walls {
            earlier,
            motion: &interval.motion,
            states: &interval.states,
            placements: &interval.placements[earlier],
            model,
            scalar_weight: physics.scalar().map(|scalar| scalar.weight),
        }
    }

    /// `None` if no surface of the `images` is near the site. What they exchange with it is added to `sums`.
    pub fn arrivals<Previous: Fn([i32; 2], usize) -> f64>(
        &self,
        site: &WallSite<Previous>,
        images: &[Image],
        sums: &mut [BodySums],
    ) -> Option<Arrivals> {
        let sight_at = |instant: Instant| Sight::new(self.motion, self.placements, images, site.point, instant);
        let before = sight_at(Instant::Before);
        let cut_links = (1..Q).filter(|i| before.cuts[*i].is_some()).fold(0, |links, i| links | link_bit(i));
        if cut_links == 0 && before.passing.is_none() {
            return None;
        }
        let mut update = Update { walls: self, site, sums, arrivals: Arrivals::default() };
        if before.covering.is_none() {
            update.meet_walls(&before, cut_links);
        }
        let open_cuts = cut_links & !site.flags;
        match (before.covering, before.passing.map(|passing| (passing, sight_at(Instant::After)))) {
            (None, None) => {}
            (Some(covering), None) => update.fill(covering, open_cuts, 0),
            (Some(covering), Some((_, after))) if after.covering.is_some() => update.fill(covering, open_cuts, 0),
            (None, Some((passing, after))) if after.covering.is_some() => update.account(passing, -1.0),
            // It leaves a body, or a thin plate passes over it. Either way it joins the fluid that it was cut off from.
            (covering, Some((passing, after))) => {
                if covering.is_none() {
                    update.account(passing, -1.0);
                }
                let joined = (1..Q).filter(|i| after.cuts[*i].is_none()).fold(0, |links, i| links | link_bit(i));
                let donors = open_cuts & joined;
                update.fill(passing, if donors == 0 { open_cuts } else { donors }, donors);
                update.account(passing, 1.0);
            }
        }
        Some(update.arrivals)
    }
}

impl<Previous: Fn([i32; 2], usize) -> f64> Update<'_, Previous> {
    #[inline(always)]
    fn previous(&self, offset: [i32; 2], plane: usize) -> f64 {
        (self.site.previous)(offset, plane)
    }

    #[inline(always)]
    fn sum_at(&self, offset: [i32; 2], planes: Range<usize>) -> f64 {
        let mut sum = 0.0;
        for plane in planes {
            sum += self.previous(offset, plane);
        }
        sum
    }

    fn excess_at(&self, offset: [i32; 2]) -> f64 {
        self.sum_at(offset, 0..Q)
    }

    fn scalar_at(&self, offset: [i32; 2]) -> f64 {
        self.sum_at(offset, SCALAR_PLANES)
    }

    /// The value that a body holds the scalar at, if it does.
    fn held_by(&self, body: usize) -> Option<f64> {
        let holds = self.walls.motion.bodies[body].scalar_role == ScalarRole::Holds;
        holds.then(|| self.walls.placements[body].scalar)
    }

    /// The rules of the links that a fluid site `sees` cut.
    fn meet_walls(&mut self, sees: &Sight, cut_links: u16) {
        let inertia = if self.walls.model.is_compressible() { 1.0 + self.excess_at(HERE) } else { 1.0 };
        for (i, cut) in sees.cuts.iter().enumerate() {
            let Some(cut) = cut else { continue };
            if self.site.flags & link_bit(i) == 0 {
                self.bounce(i, cut, inertia, (cut_links | self.site.flags) & link_bit(OPPOSITE[i]) == 0);
            }
            if let Some(weight) = self.walls.scalar_weight
                && i < SCALAR_Q
                && self.site.scalar_flags & link_bit(i) == 0
            {
                self.bounce_scalar(i, cut, weight, inertia, cut_links | self.site.scalar_flags);
            }
        }
    }

    /// From the pivot to where the link of population `i` is `cut`, and the velocity of the surface there.
    fn surface_at(&self, i: usize, cut: &Cut) -> [Point; 2] {
        let arm = minus(cut.neighbour.arm, scaled(C[i].map(f64::from), cut.q));
        [arm, velocity_at(self.walls.placements[cut.neighbour.body].velocity, arm)]
    }

    /// The rule of a fixed curved wall, with the push of the surface. It is always the linear one: a parabola magnifies
    /// what the sites that join the fluid leave behind, and adds to the noise and the error of the drag.
    fn bounce(&mut self, i: usize, cut: &Cut, inertia: f64, has_site_behind: bool) {
        let body = cut.neighbour.body;
        let [arm, velocity] = self.surface_at(i, cut);
        let unit_push = 6.0 * W[i] * along(i, velocity);
        let push = inertia * unit_push;
        let bounced = self.previous(HERE, OPPOSITE[i]);
        let pushed = bounced + push;
        let weights = WallWeights::new(cut.q, has_site_behind, Interpolation::Linear);
        let mut shift = weights.own * (self.previous(HERE, i) - pushed);
        if has_site_behind {
            shift += weights.behind * (self.previous(C[i], OPPOSITE[i]) - bounced);
        }
        let repaid = W[i] * self.walls.states[body].mass_repayment;
        self.arrivals.replaced[i] = Some(pushed + shift);
        self.arrivals.added -= shift + repaid;

        // The momentum is measured from the surface's own velocity (Wen and others).
        let force = minus(scaled(velocity, push), scaled(C[i].map(f64::from), bounced + pushed + shift));
        // A prescribed body may come out of a wall, and then it does displace fluid.
        let displaced = if self.walls.motion.bodies[body].is_free() { 0.0 } else { unit_push };
        let sums = &mut self.sums[body];
        sums.add(Sum::ForceX, force[0]);
        sums.add(Sum::ForceY, force[1]);
        sums.add(Sum::Torque, cross(arm, force));
        sums.add(Sum::MassLeak, push - displaced - repaid);
        sums.add(Sum::LinkWeight, W[i]);
    }

    /// Nothing streams in along the `closed` links.
    fn bounce_scalar(&mut self, i: usize, cut: &Cut, weight: f64, inertia: f64, closed: u16) {
        let body = cut.neighbour.body;
        let [_, velocity] = self.surface_at(i, cut);
        let speed = inertia * along(i, velocity);
        let sent = self.previous(HERE, SCALAR + OPPOSITE[i]);
        self.sums[body].add(Sum::Wetted, cut.length);
        if let Some(held) = self.held_by(body) {
            let has_site_behind = closed & link_bit(OPPOSITE[i]) == 0;
            let q = if has_site_behind { cut.q } else { cut.q.max(0.5) };
            let wall_share = (0.5 / q).min(1.0);
            let mut arriving = 2.0 * weight * wall_share * held - wall_share.min(2.0 * q) * sent;
            arriving += (1.0 - wall_share) * self.previous(HERE, SCALAR + i);
            if q < 0.5 {
                arriving += (2.0 * q - 1.0) * self.previous(C[i], SCALAR + OPPOSITE[i]);
            }
            self.arrivals.replaced[SCALAR + i] = Some(arriving);
            self.sums[body].add(Sum::ScalarFlow, arriving - sent - speed * held);
            self.sums[body].add(Sum::OnSurface, cut.length * held);
            return;
        }
        let own = self.scalar_at(HERE);
        let beside =
            (1..SCALAR_Q).filter(|link| closed & link_bit(*link) == 0).map(|link| self.scalar_at(upstream(link)));
        let [lowest, highest] =
            beside.fold([own; 2], |[lowest, highest], value| [lowest.min(value), highest.max(value)]);
        let repayment = self.walls.states[body].scalar_repayment;
        let repaid = repayment * if repayment > 0.0 { own - lowest } else { highest - own };
        let emitted = cut.length * self.walls.placements[body].scalar;
        self.arrivals.replaced[SCALAR + i] = Some(sent + speed * own + emitted);
        self.arrivals.scalar_added -= repaid;
        let sums = &mut self.sums[body];
        sums.add(Sum::ScalarFlow, emitted);
        sums.add(Sum::ScalarLeak, speed * own - repaid);
        sums.add(Sum::OnSurface, cut.length * own);
        sums.add(Sum::RoomAbove, highest - own);
        sums.add(Sum::RoomBelow, own - lowest);
    }

    /// Gives the site the velocity of a body, and the density and the scalar of the neighbours along the links of
    /// `donors`. What those along `streaming` send it is kept, with its stress.
    fn fill(&mut self, Neighbour { body, arm }: Neighbour, donors: u16, streaming: u16) {
        let mean_of = |value_at: &dyn Fn([i32; 2]) -> f64| {
            let links = (1..Q).filter(|i| donors & link_bit(*i) != 0);
            let [sum, weight] =
                links.fold([0.0; 2], |[sum, weight], i| [sum + W[i] * value_at(upstream(i)), weight + W[i]]);
            if donors == 0 { value_at(HERE) } else { sum / weight }
        };
        let excess = mean_of(&|offset| self.excess_at(offset));
        let scalar =
            self.walls.scalar_weight.map(|_| self.held_by(body).unwrap_or_else(|| mean_of(&|at| self.scalar_at(at))));
        let inertia = self.walls.model.inertia(excess);
        let velocity = velocity_at(self.walls.placements[body].velocity, arm);
        self.arrivals = Arrivals::default();
        for i in 0..Q {
            let forwards = along(i, velocity);
            let back = OPPOSITE[i];
            self.arrivals.replaced[i] = Some(if streaming & link_bit(i) != 0 {
                self.previous(upstream(i), i)
            } else if streaming & link_bit(back) != 0 {
                self.previous(upstream(back), back) + 6.0 * W[i] * inertia * forwards
            } else {
                W[i] * (excess + inertia * (3.0 * forwards + 4.5 * forwards * forwards - 1.5 * dot(velocity, velocity)))
            });
        }
        if let Some((scalar, weight)) = scalar.zip(self.walls.scalar_weight) {
            self.arrivals.replaced[SCALAR] = Some((1.0 - 4.0 * weight) * scalar);
            for i in 1..SCALAR_Q {
                self.arrivals.replaced[SCALAR + i] = Some((weight + 0.5 * inertia * along(i, velocity)) * scalar);
            }
        }
    }

    /// What arrives in the set of `count` planes from the `first`, if the fixed walls of `flags` only bounce it back.
    fn arriving_sum(&self, first: usize, count: usize, flags: u16) -> f64 {
        let arriving = |i: usize| match self.arrivals.replaced[first + i] {
            Some(replaced) => replaced,
            None if flags & link_bit(i) != 0 => self.previous(HERE, first + OPPOSITE[i]),
            None => self.previous(upstream(i), first + i),
        };
        (0..count).map(arriving).sum()
    }

    /// Books what arrives at the site as a gain of the fluid's, or with a `sign` of -1 as a loss.
    fn account(&mut self, Neighbour { body, .. }: Neighbour, sign: f64) {
        let excess = self.arriving_sum(0, Q, self.site.flags) + self.arrivals.added;
        self.sums[body].add(Sum::MassLeak, sign * excess);
        if self.walls.scalar_weight.is_none() {
            return;
        }
        let scalar = self.arriving_sum(SCALAR, SCALAR_Q, self.site.scalar_flags) + self.arrivals.scalar_added;
        match self.held_by(body) {
            Some(held) => self.sums[body].add(Sum::ScalarFlow, sign * (scalar - held)),
            None => self.sums[body].add(Sum::ScalarLeak, sign * scalar),
        }
    }
}
