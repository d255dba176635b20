mod error;
mod text;
mod lattice;
mod grid;
mod units;
mod expr;
#[cfg(test)]
mod testing;
mod model;
mod fields;
mod machine;
mod geometry;
mod problem;
mod solver;
mod storage;
mod reference;
mod cpu;
mod gpu;
