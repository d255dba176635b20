//! Sweeps, and runs over several processes.

#[cfg(feature = "mpi")]
mod ranks;
mod same_run;
mod sweeps;
