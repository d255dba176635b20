//! The scalar's streaming and its collision. `docs/method.md` has the formulas, under "Heat and dye".

use std::array::from_fn;

use super::site::ScalarPopulations;
use super::stream::Neighbourhood;
use crate::geometry::{ScalarLink, link_bit};
use crate::lattice::{C, FANS, OPPOSITE};
use crate::physics::collision::WholePopulations;
use crate::physics::{Medium, ScalarModel};

/// The scalar that the populations `g` hold.
pub fn held_scalar(g: &ScalarPopulations, medium: Medium) -> f64 {
    g.iter().sum::<f64>() / medium.capacity
}

impl Neighbourhood<'_> {
    /// The scalar's populations that arrive at the site in the next step, when the flow's are `arriving`.
    pub fn stream_scalar(&self, arriving: &WholePopulations, medium: Medium) -> ScalarPopulations {
        let [x, y] = self.site;
        let row = &self.problem.geometry.rows[y].scalar;
        let own = &self.site_at([0, 0]).g;
        let is_blocked = |i: usize| row.flags_at(x) & link_bit(i) != 0;
        let streamed: ScalarPopulations =
            from_fn(|i| if is_blocked(i) { own[OPPOSITE[i]] } else { self.site_at(C[OPPOSITE[i]]).g[i] });
        let mut g = streamed;
        for link in row.links_at(x) {
            let i = link.direction;
            let speed = self.speed_through(link, arriving);
            g[i] = link.sent * own[OPPOSITE[i]]
                + link.own * own[i]
                + link.behind * streamed[OPPOSITE[i]]
                + link.added(link.value.at(self.signals), speed, held_scalar(own, medium));
        }
        g
    }

    /// That at which fluid comes in.
    fn speed_through(&self, link: &ScalarLink, arriving: &WholePopulations) -> f64 {
        if link.crosses_side {
            FANS[link.direction].iter().map(|i| arriving[*i] - self.own()[OPPOSITE[*i]]).sum()
        } else {
            link.speed.at(self.signals)
        }
    }
}

/// In a flow with the momentum `j`.
pub fn collide_scalar(
    model: ScalarModel,
    medium: Medium,
    g: ScalarPopulations,
    j: [f64; 2],
    source: f64,
) -> ScalarPopulations {
    let value = held_scalar(&g, medium) + source / 2.0;
    let [low, high] = model.bounds;
    let within_bounds = (value - low).min(high - value).max(0.0);
    let room = if medium.is_bounded() { 2.0 * model.weight * within_bounds } else { f64::INFINITY };

    let mut collided = [0.0; 5];
    for (axis, forward) in [1, 3].into_iter().enumerate() {
        let backward = OPPOSITE[forward];
        let flux_rate = (1.0 / model.flux_time(medium.conductivity)).min(2.0 - model.damping() * j[axis].powi(2));
        let diffused = (1.0 - flux_rate) * (g[forward] - g[backward] - j[axis] * value);
        let diffused = diffused.max(-room).min(room);
        let flux = j[axis] * value + diffused;

        let at_rest = 2.0 * model.weight * value;
        let kept_spread = (1.0 - 1.0 / medium.spread_time(model)) * (g[forward] + g[backward] - at_rest);
        let spread = at_rest + 2.0 * j[axis] * diffused + kept_spread;
        collided[forward] = (spread + flux) / 2.0;
        collided[backward] = (spread - flux) / 2.0;
    }
    collided[0] = medium.capacity * (value + source / 2.0) - collided.iter().sum::<f64>();
    collided
}
