//! The scalar, thin and porous media, and rheologies.

mod commands;
mod defaults;
mod exact;
mod refusals;
