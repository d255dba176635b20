//! The boundaries of one patch.
//!
//! The sweep knows of none: it pulls every population from upstream. So before a row is swept, what each of its blocked
//! links supplies is written to the place upstream. Nothing else reads that, since the link is blocked both ways.
//!
//! Rules read the populations that this overwrites. So they are evaluated some rows ahead, and applied later.

mod blocked_site;
mod bounce;
mod link_columns;
mod moving_walls;
mod of_patch;
mod open_sites;
mod rule_step;
mod scalar_links;
mod wall_links;

pub use of_patch::PatchBoundaries;
pub use rule_step::RuleStep;
