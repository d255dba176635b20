//! Arrays of values over the grid.

mod blocks;
mod flow;
mod glimpse;
mod set;

pub use blocks::{BlockSums, SummedMoments};
pub use flow::{BlockFields, Fields};
pub use glimpse::{Excerpt, Glimpse};
pub use set::{Field, FieldSet};
