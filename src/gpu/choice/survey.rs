//! What the choice of kernels depends on in a problem.

use crate::gpu::lane_rules::LaneRules;
use crate::gpu::regions::{Content, ContentMap, spans_of};
use crate::lattice::D2Q9;
use crate::physics::Physics;
use crate::problem::Problem;

/// The shares are counted in columns as wide as a strip of 32 lanes at this depth.
const SURVEY_DEPTH: usize = 8;
const SURVEY_COLUMNS: usize = 48;

#[derive(Clone, Copy)]
pub struct GridSurvey {
    pub cells: [usize; 2],
    /// At the ends of each axis.
    pub has_sides: [bool; 2],
    /// The shares of the grid whose worst within reach is a bounce-back wall, a curved one, or another rule.
    pub wall_share: f64,
    pub curve_share: f64,
    pub other_rule_share: f64,
    pub lane_rules: LaneRules,
    pub has_irregular_rules: bool,
    /// The populations of a site, those that move, and those that move from row to row.
    pub width: usize,
    pub moving_populations: usize,
    pub crossing_populations: usize,
}

impl GridSurvey {
    /// The least that any problem asks for: one site of a flow.
    pub fn smallest() -> GridSurvey {
        GridSurvey::of_one_site(D2Q9.velocities.to_vec())
    }

    pub fn without_grid(physics: &Physics) -> GridSurvey {
        GridSurvey::of_one_site(physics.sets.iter().flat_map(|set| set.lattice.velocities).copied().collect())
    }

    fn of_one_site(velocities: Vec<[i32; 2]>) -> GridSurvey {
        GridSurvey {
            cells: [1, 1],
            has_sides: [false; 2],
            wall_share: 0.0,
            curve_share: 0.0,
            other_rule_share: 0.0,
            lane_rules: LaneRules::default(),
            has_irregular_rules: false,
            width: velocities.len(),
            moving_populations: velocities.iter().filter(|velocity| **velocity != [0, 0]).count(),
            crossing_populations: velocities.iter().filter(|[_, up]| *up != 0).count(),
        }
    }

    pub fn of(problem: &Problem, lane_rules: LaneRules) -> GridSurvey {
        // The members of a stack are taken to be alike.
        let first = problem.members()[0];
        let grid = first.grid();
        let map = ContentMap::new(first, lane_rules, 0..grid.ny, spans_of(0..grid.nx, SURVEY_COLUMNS), SURVEY_DEPTH);
        GridSurvey {
            cells: problem.grid().cells(),
            has_sides: grid.periodic.map(|is_periodic| !is_periodic),
            wall_share: map.share(Content::Walls),
            curve_share: map.share(Content::Curves),
            other_rule_share: map.share(Content::OtherRules),
            lane_rules,
            has_irregular_rules: lane_rules.leaves_any_irregular(&problem.geometry.rows),
            ..GridSurvey::without_grid(&problem.physics)
        }
    }

    pub fn sites(&self) -> usize {
        self.cells[0] * self.cells[1]
    }

    pub fn is_plain(&self) -> bool {
        self.wall_share + self.curve_share + self.other_rule_share == 0.0
    }

    pub fn has_rules(&self) -> bool {
        self.has_irregular_rules || self.lane_rules != LaneRules::default()
    }
}
