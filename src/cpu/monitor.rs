//! Readings and fields from the CPU's state.

use std::ops::Range;

use fearless_simd::dispatch;

use super::extent::Place;
use super::force::force_lines;
use super::open_patch::OpenPatch;
use super::planes::FIRST_PLACE;
use super::row_moments::RowMoments;
use super::rules::{LinkNumbers, LinkRules, SiteInputs, momentum};
use super::work::Work;
use crate::fields::FieldSet;
use crate::geometry::{GaugedLinks, Link, SurfaceLinks};
use crate::grid::centre;
use crate::lattice::{Populations, Q};
use crate::physics::{Controls, Load, Moments, SideSums, SiteSums};
use crate::solver::Reading;
use crate::storage::Stored;

/// A state, and all else that it takes to read it.
pub struct StateReader<'a, T: Stored> {
    pub work: &'a Work<T>,
    pub step: u64,
    /// Those of `step`.
    pub signals: &'a [f64],
    pub controls: &'a Controls,
}

/// What the own sites of one patch add to a reading, row after row.
#[derive(Default)]
pub struct PatchReading {
    sums: Vec<SiteSums>,
    /// One for each of their entries in the geometry's `surface`, and in its `gauged`.
    loads: Vec<Load>,
    sides: Vec<SideSums>,
}

/// The populations round one of a patch's own sites.
struct Surroundings<'a, 'b, T: Stored> {
    patch: &'a OpenPatch<'b, T>,
    place: Place,
    links: &'a [Link],
    signals: &'a [f64],
}

impl<T: Stored> SiteInputs<f64> for Surroundings<'_, '_, T> {
    fn previous(&self, offset: [i32; 2], population: usize) -> f64 {
        let spot = self.patch.shape.spot(population, self.patch.extent.neighbour(self.place, offset));
        self.patch.values[self.patch.at.of(spot)].into()
    }

    fn numbers(&self, link: usize) -> LinkNumbers<f64> {
        LinkNumbers::of(&self.links[link], self.signals)
    }
}

impl<T: Stored> Surroundings<'_, '_, T> {
    fn sent(&self, offset: [i32; 2]) -> Populations {
        std::array::from_fn(|i| self.previous(offset, i))
    }
}

/// Those of a row's `entries`, which are in the order of `x`, that lie in `columns`.
fn within<'a, E>(entries: &'a [E], columns: &Range<usize>, x: impl Fn(&E) -> u32) -> &'a [E] {
    let count_before = |column: usize| entries.partition_point(|entry| (x(entry) as usize) < column);
    &entries[count_before(columns.start)..count_before(columns.end)]
}

impl<T: Stored> StateReader<'_, T> {
    pub fn fields(&self, rows: Range<usize>) -> FieldSet {
        self.work.problem.fields(rows, |y| self.moments_of_row(y).iter().flat_map(RowMoments::sites).collect())
    }

    /// `patch` has been entered whole.
    pub fn patch_reading(&self, patch: &mut OpenPatch<T>) -> PatchReading {
        let problem = &self.work.problem;
        let model = problem.physics.flow();
        let planes = self.work.forces();
        let force = planes.with(&self.signals[problem.force_signal()..]);
        let columns = &patch.extent.columns;
        let mut moments = RowMoments::new(columns.own.clone());
        let mut found = PatchReading::default();
        for y in patch.extent.rows.own.clone() {
            let row = &problem.geometry.rows[y];
            if y == patch.extent.rows.own.start || !force.is_uniform() {
                force.sum_row(columns, y, patch.force);
            }
            let place = patch.extent.rows.place_of(y) as isize;
            let f = std::array::from_fn(|i| &patch.values[patch.at.run(i, place, columns.own_places())]);
            let acceleration = patch.force.each_ref().map(|line| &line.values()[FIRST_PLACE + columns.low..]);
            found.sums.push(dispatch!(self.work.instructions, _simd => {
                moments.set(model, f, acceleration, &row.flags);
                moments.sums(y, model)
            }));
            for surface in within(&row.surface, &columns.own, |surface| surface.x) {
                found.loads.push(self.load(patch, surface, y));
            }
            for gauged in within(&row.gauged, &columns.own, |gauged| gauged.x) {
                found.sides.push(self.side_sums(patch, gauged, y));
            }
        }
        found
    }

    /// `parts` has one for each patch. They are added row by row, so the result does not depend on the bands.
    pub fn reading(&self, parts: &[&PatchReading]) -> Reading {
        let problem = &self.work.problem;
        let division = &self.work.division;
        let mut reading = Reading::new(self.step, &problem.boundaries);
        let mut sums: Vec<_> = parts.iter().map(|part| part.sums.iter()).collect();
        let mut loads: Vec<_> = parts.iter().map(|part| part.loads.iter()).collect();
        let mut sides: Vec<_> = parts.iter().map(|part| part.sides.iter()).collect();
        for y in problem.owned_rows() {
            let row = &problem.geometry.rows[y];
            for (patch, panel) in division.patches_of_row(y).zip(&division.panels) {
                if let Some(of_row) = sums[patch].next() {
                    reading.sums.add(of_row);
                }
                for (surface, load) in
                    within(&row.surface, &panel.own, |surface| surface.x).iter().zip(&mut loads[patch])
                {
                    let frame = problem.geometry.frames[surface.frame as usize];
                    reading.add_load(frame, centre([surface.x as usize, y]), *load);
                }
                for (gauged, side) in within(&row.gauged, &panel.own, |gauged| gauged.x).iter().zip(&mut sides[patch]) {
                    reading.sides[gauged.gauge].add(*side, gauged.share);
                }
            }
        }
        reading.sums.peak_site = self.fastest_site(reading.sums.peak_site[1]);
        reading.probes = problem.probes.iter().map(|probe| probe.read(|site| self.site_moments(site))).collect();
        reading
    }

    fn fastest_site(&self, y: usize) -> [usize; 2] {
        let mut sums = SiteSums::default();
        for moments in self.moments_of_row(y) {
            sums.add(&moments.sums_by_site(y, self.work.problem.physics.flow()));
        }
        sums.peak_site
    }

    /// One for each panel.
    fn moments_of_row(&self, y: usize) -> Vec<RowMoments<T::Real>> {
        let problem = &self.work.problem;
        let planes = self.work.forces();
        let force = planes.with(&self.signals[problem.force_signal()..]);
        let of_patch = |index: usize| {
            let patch = self.work.patch(index);
            let columns = &patch.extent.columns;
            let mut lines = bytemuck::zeroed_vec(Q * columns.own.len());
            for (i, line) in lines.chunks_exact_mut(columns.own.len()).enumerate() {
                patch.read_line(y, i, line);
            }
            let mut acceleration = force_lines(columns.places());
            force.sum_row(columns, y, &mut acceleration);
            let mut moments = RowMoments::new(columns.own.clone());
            moments.set(
                problem.physics.flow(),
                std::array::from_fn(|i| &lines[i * columns.own.len()..]),
                acceleration.each_ref().map(|line| &line.values()[FIRST_PLACE + columns.low..]),
                &problem.geometry.rows[y].flags,
            );
            moments
        };
        self.work.division.patches_of_row(y).map(of_patch).collect()
    }

    fn site_moments(&self, site: [usize; 2]) -> Moments {
        let patch = self.work.patch(self.work.division.patch_of(site));
        let f: Populations = std::array::from_fn(|i| patch.get(site, i));
        let excess_density = f.iter().sum();
        let inertia = self.work.problem.physics.flow().inertia(excess_density);
        let j = momentum(&f);
        let acceleration = self.acceleration(site);
        Moments { excess_density, velocity: [0, 1].map(|axis| j[axis] / inertia - acceleration[axis] / 2.0) }
    }

    fn load(&self, patch: &OpenPatch<T>, surface: &SurfaceLinks, y: usize) -> Load {
        let site = [surface.x as usize, y];
        let around = self.surroundings(patch, site);
        // No rule on a body's link reads the force.
        Load::of_site(surface.links, &around.sent([0, 0]), &self.arriving(&around, site, [0.0; 2]))
    }

    fn side_sums(&self, patch: &OpenPatch<T>, gauged: &GaugedLinks, y: usize) -> SideSums {
        let site = [gauged.x as usize, y];
        let around = self.surroundings(patch, site);
        let returned = self.arriving(&around, site, self.acceleration(site));
        SideSums::of_site(gauged, self.work.problem.geometry.flags_at(site), |offset| around.sent(offset), &returned)
    }

    fn surroundings<'a, 'b>(&'a self, patch: &'a OpenPatch<'b, T>, [x, y]: [usize; 2]) -> Surroundings<'a, 'b, T> {
        let links = self.work.problem.geometry.rows[y].links_at(x);
        Surroundings { patch, place: patch.extent.place_of([x, y]), links, signals: self.signals }
    }

    /// The flow's populations that will arrive at a site with blocked links in the next step.
    fn arriving(&self, around: &Surroundings<T>, site: [usize; 2], acceleration: [f64; 2]) -> Populations {
        let problem = &self.work.problem;
        let rules = LinkRules { model: problem.physics.flow(), constants: &self.work.constants() };
        rules.gather(problem.geometry.flags_at(site), around.links, acceleration, around)
    }

    fn acceleration(&self, site: [usize; 2]) -> [f64; 2] {
        self.work.problem.physics.parameters.force.at(site, self.step, self.controls)
    }
}
