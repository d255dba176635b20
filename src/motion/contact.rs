//! Keeps free bodies a cell clear of walls and of each other. `shaders/motion/contact.wgsl` has the same.
//!
//! Contacts are impulses, without friction or rebound. Each takes away just the approach that would close a gap before
//! the next coupling, so there is no stiffness to choose.

use std::array::from_fn;

use super::body::Motion;
use super::dynamics::Response;
use super::figure::{Figure, Gap, Piece, Probe};
use super::fixed_walls::CONTACT_REACH;
use super::pose::{Axes, Pose, velocity_at};
use super::state::BodyState;
use crate::geometry::shape::{cross, dot, minus, plus};
use crate::grid::Point;

/// In cells. The lattice cannot resolve a thinner film.
pub(super) const LEAST_GAP: f64 = 1.0;
/// Of what a gap lacks: the share that is made up by the next coupling, and the most in cells a step.
const RECOVERY: f64 = 0.2;
const FASTEST_RECOVERY: f64 = 0.002;
/// All contacts act at once, so each takes only this share of its approach away, in each of so many rounds.
const RELAXATION: f64 = 0.5;
const ROUNDS: usize = 8;
/// A contact that the free coordinates can open less readily than this share of their best is left alone.
const LEAST_LEVERAGE: f64 = 1e-3;

/// One side of a contact.
#[derive(Clone, Copy)]
struct Party<'a> {
    pieces: &'a [Piece],
    axes: Axes,
    /// Its mean until the next coupling.
    velocity: [f64; 3],
    /// `None` for the fixed walls.
    response: Option<Response>,
}

/// What a probe finds of another party.
#[derive(Clone, Copy)]
struct Touch {
    /// In the domain's axes.
    gap: Gap,
    /// From the other's pivot to the probe.
    other_arm: Point,
}

/// A probe of one party that is about to come too near another.
#[derive(Clone, Copy)]
struct Contact {
    /// By how much it approaches too fast.
    excess: f64,
    /// What a unit impulse is to the prober's coordinates, and to the other's.
    on_prober: [f64; 3],
    on_other: [f64; 3],
}

impl Party<'_> {
    fn gain(&self, impulse: [f64; 3]) -> [f64; 3] {
        self.response.map_or([0.0; 3], |response| response.to(impulse))
    }

    /// How fast a unit of `impulse` opens the contact that it acts at.
    fn mobility(&self, impulse: [f64; 3]) -> f64 {
        self.gain(impulse).into_iter().zip(impulse).map(|(gain, part)| gain * part).sum()
    }
}

impl Motion {
    /// Slows the free bodies that would come too near to anything before the next coupling.
    pub(super) fn keep_apart(&self, states: &mut [BodyState]) {
        let Some(walls) = &self.walls else { return };
        let mut parties = Vec::new();
        for (body, state) in self.bodies.iter().zip(&*states) {
            let axes = state.pose().axes();
            let response = Some(Response::new(body, axes.turned(body.inertia.centroid)));
            let velocity = state.velocity_after(self.coupling_steps as f64 / 2.0);
            parties.push(Party { pieces: &body.figure.pieces, axes, velocity, response });
        }
        let pieces = std::slice::from_ref(&walls.piece);
        let fixed = Party { pieces, axes: Pose::default().axes(), velocity: [0.0; 3], response: None };
        let neighbours = Vec::from_iter((0..parties.len()).map(|body| self.neighbours_of(body, &parties)));
        for _ in 0..ROUNDS {
            let gain_of = |body: usize| self.gain_from_contacts(body, &neighbours[body], &parties, &fixed);
            let gains = Vec::from_iter((0..parties.len()).map(gain_of));
            if gains.iter().all(|gain| *gain == [0.0; 3]) {
                return;
            }
            for ((party, state), gain) in parties.iter_mut().zip(&mut *states).zip(gains) {
                if gain != [0.0; 3] {
                    party.velocity = from_fn(|axis| party.velocity[axis] + gain[axis]);
                    state.velocity = party.velocity;
                    state.acceleration = [0.0; 3];
                }
            }
        }
    }

    /// The other bodies that a free one may touch.
    fn neighbours_of(&self, body: usize, parties: &[Party]) -> Vec<usize> {
        let figure = &self.bodies[body].figure;
        let is_near = |other: &usize| {
            let other_figure = &self.bodies[*other].figure;
            let apart = self.nearest_offset(minus(parties[*other].axes.pivot, parties[body].axes.pivot));
            dot(apart, apart) < (figure.radius + other_figure.radius + CONTACT_REACH).powi(2)
        };
        let count = if self.bodies[body].is_free() { parties.len() } else { 0 };
        (0..count).filter(|other| *other != body).filter(is_near).collect()
    }

    fn gain_from_contacts(&self, body: usize, neighbours: &[usize], parties: &[Party], fixed: &Party) -> [f64; 3] {
        let own = &parties[body];
        let figure = &self.bodies[body].figure;
        let mut impulse = [0.0; 3];
        let mut add = |part: [f64; 3]| impulse = from_fn(|axis| impulse[axis] + part[axis]);
        if self.bodies[body].is_free() {
            add(self.impulses(figure, own, fixed)[0]);
        }
        for &other in neighbours {
            let other_figure = &self.bodies[other].figure;
            if (figure.rank(), body) < (other_figure.rank(), other) {
                add(self.impulses(figure, own, &parties[other])[0]);
            } else {
                add(self.impulses(other_figure, &parties[other], own)[1]);
            }
        }
        own.gain(impulse)
    }

    /// On the prober, whose `figure` this is, and on the other, at their worst contact.
    fn impulses(&self, figure: &Figure, prober: &Party, other: &Party) -> [[f64; 3]; 2] {
        let mut worst: Option<Contact> = None;
        for piece in other.pieces {
            for group in &figure.probes {
                if self.feel(group.around, prober, other, piece).gap.width >= CONTACT_REACH {
                    continue;
                }
                let contacts = group.probes.iter().filter_map(|probe| self.contact(*probe, prober, other, piece));
                worst = worst
                    .into_iter()
                    .chain(contacts)
                    .reduce(|one, next| if next.excess > one.excess { next } else { one });
            }
        }
        let Some(contact) = worst else { return [[0.0; 3]; 2] };
        let size =
            RELAXATION * contact.excess / (prober.mobility(contact.on_prober) + other.mobility(contact.on_other));
        [contact.on_prober, contact.on_other].map(|unit| unit.map(|part| size * part))
    }

    fn feel(&self, probe: Probe, prober: &Party, other: &Party, piece: &Piece) -> Touch {
        let to_centre = other.axes.turned(piece.centre);
        let from_centre =
            self.nearest_offset(minus(prober.axes.to_domain(probe.at), plus(other.axes.pivot, to_centre)));
        let gap = piece.gap(other.axes.turned_back(from_centre));
        let gap = Gap { width: gap.width - probe.radius, normal: other.axes.turned(gap.normal) };
        Touch { gap, other_arm: plus(to_centre, from_centre) }
    }

    fn contact(&self, probe: Probe, prober: &Party, other: &Party, piece: &Piece) -> Option<Contact> {
        let Touch { gap: Gap { width, normal }, other_arm } = self.feel(probe, prober, other, piece);
        let arm = prober.axes.turned(probe.at);
        let approach = dot(normal, minus(velocity_at(other.velocity, other_arm), velocity_at(prober.velocity, arm)));
        let room = (width - LEAST_GAP) / self.coupling_steps as f64;
        let excess = approach - room.max(RECOVERY * room).max(-FASTEST_RECOVERY);
        if width >= CONTACT_REACH || excess <= 0.0 {
            return None;
        }
        let units = |normal: Point| {
            let on_prober = [normal[0], normal[1], cross(arm, normal)];
            [on_prober, [-normal[0], -normal[1], -cross(other_arm, normal)]]
        };
        let mobility = |[on_prober, on_other]: [[f64; 3]; 2]| prober.mobility(on_prober) + other.mobility(on_other);
        let sideways = mobility(units([-normal[1], normal[0]]));
        let [on_prober, on_other] = units(normal);
        let has_leverage = mobility([on_prober, on_other]) > LEAST_LEVERAGE * sideways;
        has_leverage.then_some(Contact { excess, on_prober, on_other })
    }
}
