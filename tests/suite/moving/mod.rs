//! Bodies that move.

mod files;
mod free;
mod guided;
mod refusals;
