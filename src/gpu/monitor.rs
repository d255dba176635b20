//! Readings, reduced on the GPU and read back without stalling it.

use std::collections::{BTreeMap, VecDeque};

use super::batch::Batch;
use super::device::{Readback, dispatch, dispatched};
use super::shader::{Entry, HELPER_WORKGROUP};
use super::slabs::{Bound, Slabs};
use super::tables::read_reals;
use crate::error::Result;
use crate::geometry::Gauged;
use crate::grid::centre;
use crate::physics::Moments;
use crate::physics::{SideSums, SiteSums};
use crate::problem::Problem;
use crate::solver::Reading;

/// The numbers that each job gives.
const RESULTS: usize = 9;
/// Enough to fill a large card, and few enough to read back quickly.
const SITE_JOBS: usize = 2048;
const SURFACE_JOB_ENTRIES: usize = 1024;
/// One a thread, so that a side takes no longer than the sums over the sites.
const SIDE_JOB_ENTRIES: usize = HELPER_WORKGROUP as usize;

#[derive(Clone, Copy)]
enum Purpose {
    Sites,
    Probe { probe: usize, weight: f64 },
    Surface { frame: usize },
    Side { gauge: usize, share: f64, drains: bool },
}

struct Job {
    purpose: Purpose,
    member: usize,
    /// An index into the slab.
    first_site: usize,
    count: usize,
    /// Of a surface or a side.
    entries: Vec<u32>,
}

struct SlabJobs {
    jobs: Vec<Job>,
    bound: Bound,
    results: wgpu::Buffer,
}

pub struct Monitor {
    pipeline: wgpu::ComputePipeline,
    slabs: Vec<SlabJobs>,
    /// With their steps.
    pending: VecDeque<(u64, Readback)>,
    idle: Vec<wgpu::Buffer>,
}

fn jobs(slabs: &Slabs, slab: usize) -> Vec<Job> {
    let members = slabs.problem.members().into_iter().enumerate();
    members.flat_map(|(member, problem)| member_jobs(slabs, slab, member, problem)).collect()
}

fn member_jobs(slabs: &Slabs, slab: usize, member: usize, problem: &Problem) -> Vec<Job> {
    let (extent, in_slab, counted) = (slabs.partition.extent, &slabs.partition.owned[slab], problem.owned_rows());
    let owned = in_slab.start.max(counted.start)..in_slab.end.min(counted.end).max(in_slab.start.max(counted.start));
    let index = |[x, y]: [usize; 2]| (member * problem.grid().ny + y - in_slab.start + extent.halo) * extent.pitch + x;
    let job = |purpose: Purpose, first_site: usize, count: usize| Job {
        purpose,
        member,
        first_site,
        count,
        entries: Vec::new(),
    };
    let sites = index([0, owned.start])..index([0, owned.end]);
    let length =
        (sites.len() * slabs.variant.members / SITE_JOBS).max(1).next_multiple_of(4 * HELPER_WORKGROUP as usize);
    let mut jobs: Vec<Job> =
        sites.clone().step_by(length).map(|first| job(Purpose::Sites, first, length.min(sites.end - first))).collect();
    for (probe, stencil) in problem.probes.iter().map(|probe| &probe.stencil).enumerate() {
        let here = stencil.0.iter().filter(|(site, _)| owned.contains(&site[1]));
        jobs.extend(here.map(|&(site, weight)| job(Purpose::Probe { probe, weight }, index(site), 1)));
    }
    // Entries that share a key join the latest job with that key, while it has room.
    let mut open_jobs: BTreeMap<[usize; 2], usize> = BTreeMap::new();
    let mut add_entry = |key: [usize; 2], purpose: Purpose, room: usize, site: usize, links: u16| {
        let has_room = |open: &&usize| jobs[**open].count < room && site - jobs[**open].first_site < 1 << 24;
        let open = open_jobs.get(&key).filter(has_room).copied().unwrap_or_else(|| {
            open_jobs.insert(key, jobs.len());
            jobs.push(job(purpose, site, 0));
            jobs.len() - 1
        });
        let open = &mut jobs[open];
        open.entries.push(((site - open.first_site) as u32) << 8 | u32::from(links));
        open.count += 1;
    };
    for y in owned.clone() {
        let row = &problem.geometry.rows[y];
        for surface in &row.surface {
            let (frame, site) = (surface.frame as usize, index([surface.x as usize, y]));
            add_entry([0, frame], Purpose::Surface { frame }, SURFACE_JOB_ENTRIES, site, surface.links);
        }
        for &Gauged { x, gauge, links, share, drains } in &row.gauged {
            let variety = (1.0 / share) as usize + 2 * usize::from(drains);
            add_entry(
                [variety, gauge],
                Purpose::Side { gauge, share, drains },
                SIDE_JOB_ENTRIES,
                index([x as usize, y]),
                links,
            );
        }
    }
    jobs
}

/// The jobs, followed by the entries that they point to.
fn work(jobs: &mut [Job]) -> Vec<[u32; 4]> {
    let mut work = vec![[0; 4]; dispatched(jobs.len())];
    for (index, job) in jobs.iter_mut().enumerate() {
        let mut entries = std::mem::take(&mut job.entries);
        let at = if entries.is_empty() { 0 } else { work.len() };
        let side = if let Purpose::Side { drains, .. } = job.purpose { 1 + usize::from(drains) } else { 0 };
        work[index] = [job.first_site, job.count, at, side].map(|word| word as u32);
        entries.resize(entries.len().next_multiple_of(4), 0);
        work.extend(entries.as_chunks().0);
    }
    work
}

impl Monitor {
    pub fn new(slabs: &mut Slabs) -> Result<Monitor> {
        let pipeline = slabs.pipelines(&[Entry::Monitor])?.remove(0);
        let of_slab = |slab: usize| {
            let mut jobs = jobs(slabs, slab);
            let results = slabs.device.storage((jobs.len() * RESULTS * slabs.variant.precision.real_bytes()) as u64)?;
            Ok(SlabJobs { bound: slabs.bind(slab, &work(&mut jobs), Some(&results))?, jobs, results })
        };
        let slabs = (0..slabs.slabs.len()).map(of_slab).collect::<Result<_>>()?;
        Ok(Monitor { pipeline, slabs, pending: VecDeque::new(), idle: Vec::new() })
    }

    pub fn request(&mut self, slabs: &Slabs, batch: &mut Batch, state: usize, step: u64) -> Result<()> {
        let size = self.slabs.iter().map(|slab| slab.results.size()).sum();
        let staging = self.idle.pop().map_or_else(|| slabs.device.staging(size), Ok)?;
        let offset = batch.schedule(slabs, 0, step..=step);
        batch.compute(slabs, |pass| {
            pass.set_pipeline(&self.pipeline);
            for slab in &self.slabs {
                pass.set_bind_group(0, &slab.bound[state], &[offset]);
                dispatch(pass, slab.jobs.len());
            }
        });
        let encoder = batch.encoder(slabs);
        let mut at = 0;
        for slab in &self.slabs {
            encoder.copy_buffer_to_buffer(&slab.results, 0, &staging, at, slab.results.size());
            at += slab.results.size();
        }
        self.pending.push_back((step, Readback::after(encoder, staging)));
        batch.submit_if_full(slabs)
    }

    pub fn is_pending(&self, step: u64) -> bool {
        self.pending.back().is_some_and(|(last, _)| *last == step)
    }

    /// With `wait`, the requests must have been submitted.
    pub fn collect(&mut self, slabs: &Slabs, wait: bool) -> Result<Vec<Reading>> {
        let ready = self.pending.iter().take_while(|(_, readback)| wait || readback.is_ready()).count();
        let mut readings = Vec::new();
        for (step, readback) in self.pending.drain(..ready).collect::<Vec<_>>() {
            readings.extend(readback.read(&slabs.device, |bytes| self.reading(slabs, step, bytes))?);
            self.idle.push(readback.buffer);
        }
        Ok(readings)
    }

    /// One for each member.
    fn reading(&self, slabs: &Slabs, step: u64, mut bytes: &[u8]) -> Vec<Reading> {
        let (members, extent) = (slabs.problem.members(), slabs.partition.extent);
        let blank = |problem: &&Problem| Reading {
            probes: vec![Moments::default(); problem.probes.len()],
            ..Reading::new(step, &problem.boundaries)
        };
        let mut readings: Vec<Reading> = members.iter().map(blank).collect();
        for (slab, owned) in self.slabs.iter().zip(&slabs.partition.owned) {
            let (own, rest) = bytes.split_at(slab.results.size() as usize);
            bytes = rest;
            let site_at = |index: usize| {
                [
                    index % extent.pitch,
                    (index / extent.pitch + owned.start).saturating_sub(extent.halo) % members[0].grid().ny,
                ]
            };
            let results = read_reals(own, slabs.variant.precision);
            for (job, &[a, b, c, energy, bad, bad_x, bad_y, peak, peak_offset]) in
                slab.jobs.iter().zip(results.as_chunks().0)
            {
                let (problem, reading) = (members[job.member], &mut readings[job.member]);
                match job.purpose {
                    Purpose::Sites => reading.sums.add(&SiteSums {
                        excess_mass: a,
                        velocity: [b, c],
                        energy,
                        peak_speed_squared: peak,
                        peak_site: site_at(job.first_site + peak_offset as usize),
                        bad_sites: bad,
                        bad_position_sum: [
                            bad_x + 0.5 * bad,
                            bad_y + (owned.start as f64 - extent.halo as f64 + 0.5) * bad,
                        ],
                    }),
                    Purpose::Probe { probe, weight } => {
                        reading.probes[probe].add_weighted(weight, Moments { excess_density: a, velocity: [b, c] });
                    }
                    Purpose::Surface { frame } => {
                        reading.add_load(
                            problem.geometry.frames[frame],
                            centre(site_at(job.first_site)),
                            crate::physics::Load { force: [a, b], torque: c },
                        );
                    }
                    Purpose::Side { gauge, share, .. } => {
                        reading.sides[gauge].add(SideSums { inflow: a, excess_density: b, sites: c }, share);
                    }
                }
            }
        }
        readings
    }
}
