//! Adds the results of the jobs up to readings.

use bytemuck::{Pod, Zeroable};

use super::jobs::{JobPurpose, SumJob};
use crate::gpu::slabs::Slabs;
use crate::gpu::tables::read_reals;
use crate::grid::centre;
use crate::physics::{Load, Moments, SideSums, SiteSums};
use crate::problem::Problem;
use crate::solver::Reading;

/// What `monitor.wgsl` writes for a job.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct JobResult {
    /// Their meaning depends on the job's purpose, so they are read through the methods below.
    sums: [f64; 3],
    energy: f64,
    bad_sites: f64,
    /// Of their columns, and of their rows in the slab.
    bad_place_sum: [f64; 2],
    peak_speed_squared: f64,
    /// From the job's first site.
    peak_offset: f64,
}

impl JobResult {
    fn of_sites(self) -> Moments {
        let [excess_density, ux, uy] = self.sums;
        Moments { excess_density, velocity: [ux, uy] }
    }

    /// The torque is about the job's first site.
    fn of_surface(self) -> Load {
        let [fx, fy, torque] = self.sums;
        Load { force: [fx, fy], torque }
    }

    fn of_side(self) -> SideSums {
        let [inflow, excess_density, sites] = self.sums;
        SideSums { inflow, excess_density, sites }
    }
}

/// One for each member, with nothing added yet.
pub fn blank_readings(slabs: &Slabs, step: u64) -> Vec<Reading> {
    let blank = |member: &Problem| Reading {
        probes: vec![Moments::default(); member.probes.len()],
        ..Reading::new(step, &member.boundaries)
    };
    slabs.problem.members().into_iter().map(blank).collect()
}

/// Adds the `results` of one slab's `jobs` to the reading of each member.
pub fn add_results(readings: &mut [Reading], slabs: &Slabs, slab: usize, jobs: &[SumJob], results: &[u8]) {
    let members = slabs.problem.members();
    let extent = slabs.partition.extent;
    let first_owned = slabs.partition.owned[slab].start;
    let site_at = |index: usize| {
        let row = (index / extent.pitch + first_owned).saturating_sub(extent.halo);
        [index % extent.pitch, row % members[0].grid().ny]
    };
    // The centre of the slab's first site.
    let origin = [0.5, first_owned as f64 - extent.halo as f64 + 0.5];

    // The buffer may be longer than its results.
    let reals = read_reals(results, slabs.config.precision);
    let results: &[JobResult] = bytemuck::cast_slice(&reals[..jobs.len() * size_of::<JobResult>() / size_of::<f64>()]);
    for (job, result) in jobs.iter().zip(results) {
        let reading = &mut readings[job.member];
        match job.purpose {
            JobPurpose::Sites => reading.sums.add(&SiteSums {
                excess_mass: result.of_sites().excess_density,
                velocity: result.of_sites().velocity,
                energy: result.energy,
                peak_speed_squared: result.peak_speed_squared,
                peak_site: site_at(job.first_site + result.peak_offset as usize),
                bad_sites: result.bad_sites,
                bad_position_sum: [0, 1].map(|axis| result.bad_place_sum[axis] + origin[axis] * result.bad_sites),
            }),
            JobPurpose::Probe { probe } => reading.probes[probe].add_weighted(1.0, result.of_sites()),
            JobPurpose::Surface { frame } => {
                let frame = members[job.member].geometry.frames[frame];
                reading.add_load(frame, centre(site_at(job.first_site)), result.of_surface());
            }
            JobPurpose::Side { gauge, share, .. } => reading.sides[gauge].add(result.of_side(), share),
        }
    }
}
