//! The integration tests, in one program so that it is linked once.

mod agreement;
mod commands;
mod exact;
mod pictures;
mod resume;
mod scaling;
mod shapes;
mod storage;
mod studies;
mod support;
mod systems;
