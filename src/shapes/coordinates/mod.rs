//! Tables of x and y, as airfoil databases, spreadsheets and CAD programs write them.
//!
//! `line` says what one line holds, `table` finds the rows among the lines, and `points` picks x and y from the rows.

mod line;
mod points;
mod table;

pub use points::{read, without_counts};
pub use table::unclear;
