//! A case as it was written: its text, its overrides, and the files that it names.

mod arrays;
mod case;
mod earlier;
mod edits;
mod examples;
mod held;
mod memo;
mod patterns;
mod shared_work;
mod text;
mod typos;

pub use arrays::CellArrays;
pub use case::{Case, HeldFiles};
pub use earlier::Earlier;
pub use examples::{EXAMPLES, Example};
pub use held::PortableCase;
