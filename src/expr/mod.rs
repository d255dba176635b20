//! Expressions in x, y and t.
//!
//! An [`Expr`] is a tree. `parse` reads one from a case's text, `build` derives new ones, `row` evaluates one along a
//! row of sites, and `separate` splits one into parts in space and parts in time.

mod build;
mod function;
mod operator;
mod parse;
mod row;
mod separate;
#[cfg(test)]
mod tests;
mod tree;

pub use separate::Separated;
pub use tree::{Expr, Variable};
