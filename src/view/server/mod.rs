//! The server. It has one thread, and leaves frames and downloads to others.

mod assets;
mod gate;
mod link;
mod routes;
mod socket;

pub use gate::Token;
pub use routes::router;
