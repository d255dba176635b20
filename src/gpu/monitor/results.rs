//! Adds the results of the jobs up to readings.

use bytemuck::{Pod, Zeroable};

use super::jobs::{JobPurpose, SumJob};
use crate::gpu::reals::read_reals;
use crate::gpu::shader::ShaderConfig;
use crate::gpu::slabs::Slabs;
use crate::grid::centre;
use crate::physics::{ExchangeSums, Load, Moments, ScalarSums, SideSums, SiteSums};
use crate::problem::Problem;
use crate::solver::Reading;

/// What `monitor.wgsl` writes for a job.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct JobResult {
    /// Their meaning depends on the job's purpose, so they are read through the methods below.
    sums: [f64; 3],
    energy: f64,
    bad_sites: f64,
    /// Of their columns, and of their rows in the slab.
    bad_place_sum: [f64; 2],
    peak_speed_squared: f64,
    /// From the job's first site.
    peak_offset: f64,
    /// These are written only with a scalar or a rheology. The meaning of the first depends on the job's purpose too.
    coupled: [f64; 2],
    scalar_extremes: [f64; 2],
}

/// The numbers that the kernel writes for a job.
pub fn result_length(config: &ShaderConfig) -> usize {
    let has_all = config.coupled.scalar || config.coupled.rheology;
    let bytes = if has_all { size_of::<JobResult>() } else { std::mem::offset_of!(JobResult, coupled) };
    bytes / size_of::<f64>()
}

impl JobResult {
    fn read(numbers: &[f64]) -> JobResult {
        let mut result = JobResult::zeroed();
        bytemuck::cast_slice_mut(std::slice::from_mut(&mut result))[..numbers.len()].copy_from_slice(numbers);
        result
    }

    fn of_scalar(self) -> ScalarSums {
        let [content, capacity] = self.coupled;
        let [lowest, highest] = self.scalar_extremes;
        ScalarSums { content, capacity, lowest, highest }
    }

    fn of_exchange(self, length: f64) -> ExchangeSums {
        let [inflow, blown, on_surface] = self.sums;
        ExchangeSums { inflow, blown, on_surface, length }
    }

    fn of_sites(self) -> Moments {
        let [excess_density, ux, uy] = self.sums;
        let [scalar, viscosity] = self.coupled;
        Moments { excess_density, velocity: [ux, uy], scalar, viscosity }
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
    let results = reals.chunks_exact(result_length(&slabs.config)).map(JobResult::read);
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
                scalar: result.of_scalar(),
                bad_position_sum: [0, 1].map(|axis| result.bad_place_sum[axis] + origin[axis] * result.bad_sites),
            }),
            JobPurpose::Probe { probe } => {
                let mut moments = result.of_sites();
                if members[job.member].probes[probe].stencils.in_conductor.is_some() {
                    moments.scalar = 0.0;
                }
                reading.probes[probe].add_weighted(1.0, moments);
            }
            JobPurpose::ProbeInConductor { probe } => reading.probes[probe].scalar += result.of_sites().scalar,
            JobPurpose::Exchange { exchange } => reading.exchanges[exchange].add(result.of_exchange(job.length)),
            JobPurpose::Surface { frame } | JobPurpose::Porous { frame } => {
                let frame = members[job.member].geometry.frames[frame];
                reading.add_load(frame, centre(site_at(job.first_site)), result.of_surface());
            }
            JobPurpose::Side { gauge, share, .. } => reading.sides[gauge].add(result.of_side(), share),
        }
    }
}
