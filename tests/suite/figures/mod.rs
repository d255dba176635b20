//! What goes into a paper: styled pictures, the charts of lines and surfaces, and the reports of studies.

mod bench;
mod lines;
mod pores;
mod readers;
mod styles;
mod surfaces;
mod sweeps;
