//! One run, from its plan to its folder of results.
//!
//! A [`Run`] is the flow on its way, and writes nothing. `drive` steps it, and a `Recorder` writes its files as they
//! fall due. [`run`] joins the three, after `start` has found out what the folder already holds.

mod checkpoint;
mod checks;
mod divergence;
mod drive;
mod engine;
mod flow_run;
mod footage;
mod frames;
mod fronts;
mod grid_array;
mod history;
mod into_folder;
mod kept;
mod levelled;
mod line_history;
mod mean;
mod measure;
mod motion_statistics;
mod observer;
mod ownership;
mod presentation;
mod profiles;
mod recorder;
mod redraw;
mod resume;
mod scalar_checks;
mod scalar_swing;
mod slice;
mod start;
mod steady;
mod stored;
mod summarise;
mod tables;
#[cfg(test)]
mod tests;
mod together;
mod unsteadiness;
mod velocity_sums;
mod whole_fields;

pub use checks::too_fast;
pub use divergence::describe as describe_divergence;
pub use drive::{compute, drive};
pub use engine::Engine;
pub use flow_run::{Run, StartState, tuning_budget};
pub use into_folder::{Builder, run};
pub use levelled::raise_blocks;
pub use measure::Measurement;
pub use observer::Observer;
pub use presentation::{check_films, lacks_film_or_report};
pub use redraw::redraw;
pub use slice::Slice;
pub use start::Existing;
pub use stored::read_summary;
pub use together::run_together;
pub use whole_fields::{public_fields, whole_fields};
