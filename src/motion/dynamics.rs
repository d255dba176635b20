//! What a coupling makes of a body's sums: its new velocity, its reported loads and its repayments.
//! `shaders/motion/dynamics.wgsl` has the same.

use std::array::from_fn;

use super::body::{ANGLE, Freedom, MAX_BODY_SPEED, MovingBody};
use super::guidance::{Guidance, Guide};
use super::inertia::Inertia;
use super::pose::Pose;
use super::state::{BodyState, SplitCoordinates};
use super::sums::{BodySums, Sum};
use crate::geometry::shape::{cross, dot, minus, scaled};
use crate::grid::Point;

/// Of the ballast: the share whose last acceleration is handed back to the body. The rest is real inertia, without
/// which a light plate would flutter on the film of fluid beside a wall.
pub(super) const CARRIED_SHARE: f64 = 0.5;
/// Of a load's surprise: the shares that its trend and the trend's slope take up, in the steps that it is smoothed
/// over.
const TREND_GAIN: f64 = 0.5;
const SLOPE_GAIN: f64 = 0.25;
/// The steps in which a debt is repaid. The scalar's swings with every site that is covered, so it is given longer.
const MASS_REPAYMENT_STEPS: f64 = 64.0;
const SCALAR_REPAYMENT_STEPS: f64 = 512.0;
/// Of a site's room, for each of its links in a step.
const MOST_SCALAR_REPAYMENT: f64 = 0.02;

/// How a body's free coordinates answer an impulse.
#[derive(Clone, Copy)]
pub struct Response {
    /// Of each coordinate: one over its inertia, or 0 if it is prescribed.
    mobility: [f64; 3],
    /// The momentum that a unit of spin gives a body whose centroid is off its pivot.
    swing: Point,
}

impl Response {
    /// `centroid` is from the pivot, in the domain's axes.
    pub fn new(body: &MovingBody, centroid: Point) -> Response {
        let Inertia { mass, moment, ballast, .. } = body.inertia;
        let over = |axis: usize, inertia: f64| if body.coordinates[axis].is_free() { 1.0 / inertia } else { 0.0 };
        let swing = scaled([-centroid[1], centroid[0]], mass);
        let [x, y] = [0, 1].map(|axis| over(axis, mass + ballast[axis]));
        let turning = over(ANGLE, moment + ballast[ANGLE] - x * swing[0].powi(2) - y * swing[1].powi(2));
        Response { mobility: [x, y, turning], swing }
    }

    /// What the velocity of each coordinate gains.
    pub fn to(self, impulse: [f64; 3]) -> [f64; 3] {
        let Response { mobility, swing } = self;
        let of_pivot = [0, 1].map(|axis| mobility[axis] * impulse[axis]);
        let spin = mobility[ANGLE] * (impulse[ANGLE] - dot(swing, of_pivot));
        let [x, y] = [0, 1].map(|axis| of_pivot[axis] - mobility[axis] * swing[axis] * spin);
        [x, y, spin]
    }
}

impl BodyState {
    pub fn pose(&self) -> Pose {
        let [x, y, angle] = self.coordinates().joined();
        Pose { pivot: [x, y], angle }
    }

    /// Takes the body through the interval that has just ended, in which its surface gathered these `sums`.
    pub fn couple(&mut self, body: &MovingBody, sums: &BodySums, guidance: &Guidance, guide: &Guide) {
        let interval = guidance.interval;
        self.follow_loads(sums, guidance);
        self.plan_repayments(sums, interval);
        let travel = self.travel(interval);
        let gain = self.gain_in_velocity(body, sums, guidance, guide);
        let moved = self.coordinates().moved(travel);
        for axis in 0..3 {
            let is_free = body.coordinates[axis].is_free();
            let SplitCoordinates { whole, part } = if is_free { moved } else { guide.coordinates };
            self.whole[axis] = whole[axis];
            self.part[axis] = part[axis];
            self.velocity[axis] = if is_free { self.velocity[axis] + gain[axis] } else { guide.velocity[axis] };
            self.acceleration[axis] = gain[axis] / interval;
        }
    }

    /// Holds a free body still from now on if the lattice cannot follow it. The next reading then ends the run.
    pub fn stop_if_too_fast(&mut self, body: &MovingBody, interval: f64) {
        let is_slow_enough = body.top_speed(self.velocity_after(interval)) <= MAX_BODY_SPEED;
        if body.is_free() && (!is_slow_enough || self.is_stopped != 0.0) {
            self.is_stopped = 1.0;
            self.velocity = [0.0; 3];
            self.acceleration = [0.0; 3];
        }
    }

    fn gain_in_velocity(&self, body: &MovingBody, sums: &BodySums, guidance: &Guidance, guide: &Guide) -> [f64; 3] {
        let inertia = &body.inertia;
        let interval = guidance.interval;
        let travel = self.travel(interval);
        let is_free = |axis: usize| body.coordinates[axis].is_free();
        let turn = if is_free(ANGLE) { travel[ANGLE] } else { interval * guide.velocity[ANGLE] };
        let halfway = Pose { angle: self.pose().angle + turn / 2.0, ..self.pose() };
        let centroid = halfway.axes().turned(inertia.centroid);
        let response = Response::new(body, centroid);

        let weight = minus(scaled(guidance.gravity, inertia.mass), scaled(guidance.borne, inertia.area));
        let centrifugal = scaled(centroid, inertia.mass * (turn / interval).powi(2));
        let steady = [weight[0] + centrifugal[0], weight[1] + centrifugal[1], cross(centroid, weight)];
        // A prescribed coordinate that speeds up throws the others, unless the pivot is the centroid.
        let forced: [f64; 3] =
            from_fn(|axis| if is_free(axis) { 0.0 } else { guide.velocity[axis] - self.velocity[axis] });
        let swing = response.swing;
        let thrown = [swing[0] * forced[ANGLE], swing[1] * forced[ANGLE], dot(swing, [forced[0], forced[1]])];

        let of_fluid = [Sum::ForceX, Sum::ForceY, Sum::Torque].map(|sum| sums.get(sum));
        let coordinates = self.coordinates().joined();
        response.to(from_fn(|axis| {
            let Freedom::Free { stiffness, damping } = body.coordinates[axis] else { return 0.0 };
            let mean_travel = interval * (self.velocity[axis] / 2.0 + self.acceleration[axis] * interval / 6.0);
            let spring = stiffness * (coordinates[axis] - body.home()[axis] + mean_travel);
            let carried_on = CARRIED_SHARE * inertia.ballast[axis] * self.acceleration[axis];
            of_fluid[axis] + interval * (steady[axis] - spring + carried_on) - damping * travel[axis] - thrown[axis]
        }))
    }

    /// Each site that is covered or uncovered jolts the loads. A trend with a slope smooths that without lagging.
    fn follow_loads(&mut self, sums: &BodySums, guidance: &Guidance) {
        let Guidance { interval, smoothing_share: share, .. } = *guidance;
        let [trend_gain, slope_gain] = match self.has_trend {
            0.0 => [1.0, 0.0],
            _ => [TREND_GAIN * share, SLOPE_GAIN * share * share],
        };
        for (index, sum) in [Sum::ForceX, Sum::ForceY, Sum::Torque, Sum::ScalarFlow].into_iter().enumerate() {
            let expected = self.trend[index] + self.trend_slope[index];
            let surprise = sums.get(sum) / interval - expected;
            self.trend[index] = expected + trend_gain * surprise;
            self.trend_slope[index] += slope_gain * surprise;
        }
        self.wetted = sums.get(Sum::Wetted) / interval;
        self.on_surface = sums.get(Sum::OnSurface) / interval;
        self.has_trend = 1.0;
    }

    fn plan_repayments(&mut self, sums: &BodySums, interval: f64) {
        // For each step, and each unit of what it is shared by.
        let instalment = |debt: f64, steps: f64, shared_by: Sum| match sums.get(shared_by) {
            shares if shares > 0.0 => debt / steps * interval / shares,
            _ => 0.0,
        };
        self.mass_debt += sums.get(Sum::MassLeak);
        self.mass_repayment = instalment(self.mass_debt, MASS_REPAYMENT_STEPS, Sum::LinkWeight);
        self.scalar_debt += sums.get(Sum::ScalarLeak);
        let room = if self.scalar_debt > 0.0 { Sum::RoomBelow } else { Sum::RoomAbove };
        let wanted = instalment(self.scalar_debt, SCALAR_REPAYMENT_STEPS, room);
        self.scalar_repayment = wanted.clamp(-MOST_SCALAR_REPAYMENT, MOST_SCALAR_REPAYMENT);
    }
}
