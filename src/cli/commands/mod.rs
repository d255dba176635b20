//! One file a command, with its options, its work and the text of its result.

pub mod bench;
pub mod check;
pub mod converge;
pub mod devices;
pub mod manuals;
pub mod new;
pub mod permeability;
pub mod render;
pub mod run;
pub mod sweep;
pub mod validate;
pub mod view;
