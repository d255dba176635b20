//! Expressions in x, y, t and a case's parameters.
//!
//! An [`Expr`] is a tree. `parse` reads one from a case's text, `build` derives new ones, `row` evaluates one along a
//! row of sites, and `separate` splits one into parts in space and parts in time.

mod build;
mod course;
mod function;
mod operator;
mod parameter;
mod parse;
mod postfix;
mod rate;
mod row;
mod separate;
#[cfg(test)]
mod tests;
mod tree;

pub use course::Course;
pub use parameter::{Moment, Parameter};
pub use parse::{Definitions, is_built_in, is_name};
pub use separate::Separated;
pub use tree::{Expr, Variable};
