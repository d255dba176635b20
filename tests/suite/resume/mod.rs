//! Checkpoints, signals, kills and changes of schedule.

mod checkpoints;
mod every_step;
mod first_release;
mod intervals;
mod kills;
