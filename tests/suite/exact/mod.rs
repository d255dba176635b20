//! Exact solutions, conservation and symmetry. All back ends share the links, so only these can find a fault in them.

mod bodies;
mod conservation;
mod profiles;
mod published;
mod surfaces;
mod velocity_error;
mod waves;
