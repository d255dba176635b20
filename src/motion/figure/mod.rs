//! The shape of a moving body in its own axes, in a form that answers questions about any point quickly.

mod edge_grid;
mod edges;
mod piece;
mod probes;
mod whole;

pub use edge_grid::EdgeGrid;
pub use edges::{Edge, edges_of};
pub use piece::{Form, Gap, LINK_REACH, Piece};
pub use probes::{Probe, ProbeGroup};
pub use whole::Figure;
