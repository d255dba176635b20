//! Rigid bodies that move through the lattice, along a prescribed path or freely. All is in lattice units, and
//! `docs/method.md` has the formulas, under "Moving bodies".
//!
//! The resolved geometry leaves these bodies out. Instead, each step asks which links their `figure`s cut (`sight`),
//! and replaces what would arrive along those (`wall`). What that exchanges goes into `sums`. Every few steps
//! (`coupling`), the sums move the free bodies (`dynamics`), unless something is in their way (`contact`).
//! `shaders/motion/` does the same on a GPU.

mod body;
mod contact;
mod coupling;
mod dynamics;
mod figure;
mod fixed_walls;
mod guidance;
mod inertia;
mod interval;
mod observation;
mod placed;
mod placement;
mod pose;
mod sight;
mod start;
mod state;
mod sums;
mod tracker;
mod wall;

pub use body::{ANGLE, Freedom, MAX_BODY_SPEED, Motion, MovingBody, ScalarRole};
pub use coupling::MOST_COUPLING_STEPS;
pub use figure::{EdgeGrid, Figure, Form, Piece, Probe};
pub use fixed_walls::{CONTACT_REACH, FixedWalls, wall_edges};
pub use guidance::Guidance;
pub use inertia::Inertia;
pub use interval::Interval;
pub use observation::{BodyMotion, Mishap};
pub use placement::Image;
pub use pose::Pose;
pub use state::{BodyRecord, BodyState};
pub use sums::{BodySums, SUM_COUNT};
pub use tracker::{Cover, Tracker};
pub use wall::{Arrivals, WallSite, Walls};
