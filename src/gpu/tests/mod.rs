//! Tests of the whole back end that need to see inside it, on whichever adapter is at hand.

mod collisions;
mod flows;
mod forecast;
mod kept;
mod kernels;
mod metal;
mod sides;
mod support;
mod tuning_keys;
mod yardsticks;

pub use kernels::{BLOCK_DEPTHS, MARCH_DEPTHS, TILE_DEPTHS};
