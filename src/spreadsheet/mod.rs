//! Reads the tables that users bring, as spreadsheets of any language save them.

mod numbers;
mod sheet;
#[cfg(test)]
mod tests;

pub use sheet::{Sheet, SheetRow};
