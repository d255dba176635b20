//! The speeds and the frequencies that moving bodies bring into a flow, in the case's units.

use std::f64::consts::PI;

use crate::case::prescribed::{Drivers, Mover, frequency, peak_over_time};
use crate::expr::{Expr, Moment};
use crate::motion::ANGLE;
use crate::text::rounded;

/// The drag of a slow cylinder is about this many times its speed and the dynamic viscosity, between distant walls.
const CREEPING_DRAG: f64 = 4.0 * PI;
/// The drag coefficient of a fast one.
const FAST_DRAG: f64 = 1.0;

/// Of each coordinate.
pub fn prescribed_rates(mover: &Mover) -> [Expr; 3] {
    mover.offsets().each_ref().map(Expr::rate)
}

/// The highest of any point of a body whose coordinates change at these `rates`. `None` if it grows without bound.
pub fn peak_speed(mover: &Mover, rates: &[Expr], dx: f64) -> Option<f64> {
    let speed_at = |moment: Moment| {
        let [vx, vy, spin] = [0, 1, ANGLE].map(|axis| rates[axis].eval([0.0; 2], moment));
        vx.hypot(vy) + spin.abs() * mover.figure.radius * dx
    };
    peak_over_time(rates, &speed_at)
}

/// About the highest at which the free bodies sink or rise. It is 0 if none does.
pub fn settling_speed(drivers: &Drivers, viscosity: f64) -> f64 {
    let gravity = drivers.motion.gravity();
    let peak_along = |axis: usize| {
        let size = |moment: Moment| gravity[axis].eval([0.0; 2], moment).abs();
        peak_over_time(&gravity[axis..=axis], &size).unwrap_or(0.0)
    };
    // Along a periodic axis the fluid falls too.
    let gravity = [0, 1].map(|axis| if drivers.grid.periodic[axis] { 0.0 } else { peak_along(axis) });
    let speeds = drivers.motion.movers.iter().map(|mover| settling_speed_of(mover, drivers, gravity, viscosity));
    rounded(speeds.fold(0.0, f64::max), 3)
}

fn settling_speed_of(mover: &Mover, drivers: &Drivers, gravity: [f64; 2], viscosity: f64) -> f64 {
    let units = drivers.units;
    let free = mover.free();
    let swings = free[ANGLE] && mover.centroid() != mover.pivot;
    let [along_x, along_y] = [0, 1].map(|axis| if free[axis] || swings { gravity[axis] } else { 0.0 });
    let area = mover.area(units);
    // Over the fluid's density, as are the drags below.
    let weight = (mover.density_ratio() - 1.0).abs() * area * along_x.hypot(along_y);
    if weight == 0.0 {
        return 0.0;
    }
    let radius = mover.figure.radius * units.dx;
    let linear = CREEPING_DRAG * viscosity;
    let quadratic = FAST_DRAG * (area / PI).sqrt();
    let terminal = 2.0 * weight / (linear + (linear * linear + 4.0 * quadratic * weight).sqrt());

    let [width, height] = drivers.size();
    let mut drop = if free[0] || free[1] { width.max(height) } else { 2.0 * radius };
    let is_loose = |axis: usize| free[axis] && gravity[axis] > 0.0;
    let weakest_spring = (0..2).filter(|axis| is_loose(*axis)).map(|axis| mover.stiffness()[axis]).reduce(f64::min);
    if let Some(stiffness) = weakest_spring.filter(|stiffness| *stiffness > 0.0) {
        drop = drop.min(weight * units.density / stiffness / 2.0);
    }
    let free_fall = (2.0 * weight * drop / ((mover.density_ratio() + 1.0) * area)).sqrt();
    terminal.min(free_fall)
}

/// The highest angular frequency at which a body is shaken, or swings on a spring. `instant` is a time in which nothing
/// happens.
pub fn shaking_frequency(mover: &Mover, drivers: &Drivers, instant: f64) -> f64 {
    let prescribed = prescribed_rates(mover).into_iter().filter_map(|rate| frequency(&rate, instant));
    prescribed.fold(mover.spring_frequency(drivers.units), f64::max)
}

/// The same of all bodies. It is 0 if none is shaken.
pub fn fastest_shaking(drivers: &Drivers, instant: f64) -> f64 {
    drivers.motion.movers.iter().map(|mover| shaking_frequency(mover, drivers, instant)).fold(0.0, f64::max)
}
