//! Some steps between two couplings, for a solver that looks only at the sites which a surface comes near in them.

use std::sync::Arc;

use super::body::Motion;
use super::figure::LINK_REACH;
use super::placement::{Image, Placement};
use super::state::BodyState;
use crate::geometry::shape::{Bounds, minus};
use crate::grid::Point;

pub struct Interval {
    pub motion: Arc<Motion>,
    pub states: Vec<BodyState>,
    /// For each step, and in it for each body.
    pub placements: Vec<Vec<Placement>>,
    /// For each body, and each step: no site that is further from its surface at the start has met it by then.
    reaches: Vec<Vec<f64>>,
}

impl Interval {
    pub(super) fn new(motion: Arc<Motion>, states: Vec<BodyState>, placements: Vec<Vec<Placement>>) -> Interval {
        let reaches_of = |body: usize| {
            let mut reach = LINK_REACH;
            let mut reaches = Vec::with_capacity(placements.len());
            for of_step in &placements {
                reaches.push(reach);
                reach += motion.bodies[body].top_speed(of_step[body].velocity);
            }
            reaches
        };
        let reaches = (0..states.len()).map(reaches_of).collect();
        Interval { motion, states, placements, reaches }
    }

    pub fn images_near(&self, region: Bounds) -> Vec<Image> {
        let reach = self.reaches.iter().flatten().copied().fold(0.0, f64::max);
        self.motion.images_near(region, reach, |body| self.placements[0][body].before)
    }

    /// Of `count` sites in a row from the point `first`, gives `visit` the index of each that the piece of `image` may
    /// come near, and how many steps pass before it can.
    pub fn visit_near_sites(&self, image: &Image, first: Point, count: usize, mut visit: impl FnMut(usize, usize)) {
        let piece = self.motion.piece(image);
        let axes = self.placements[0][image.body].before;
        let reaches = &self.reaches[image.body];
        let reach = reaches.last().copied().unwrap_or(0.0);
        let mut index = 0;
        while index < count {
            let clearance = piece.clearance(minus(axes.to_body([first[0] + index as f64, first[1]]), piece.centre));
            if clearance <= reach {
                visit(index, reaches.partition_point(|reach| *reach < clearance));
            }
            index += ((clearance - reach) as usize).clamp(1, count);
        }
    }
}
