//! Readings and fields from the CPU's state.

use std::ops::Range;

use fearless_simd::dispatch;

use super::collide::Constants;
use super::extent::Span;
use super::force::{ForceLines, force_lines};
use super::open_patch::OpenPatch;
use super::planes::FIRST_PLACE;
use super::row_moments::RowMoments;
use super::rules::LinkRules;
use super::surroundings::Surroundings;
use super::work::Work;
use crate::fields::{FieldSet, SummedMoments};
use crate::geometry::PorousRun;
use crate::geometry::shape::plus;
use crate::grid::centre;
use crate::motion::Cover;
use crate::physics::{CollidedSite, Controls, Drive, ExchangeSums, Load, Moments, SOURCE, SideSums, SiteSums};
use crate::solver::Reading;
use crate::storage::{Real, Stored};

/// A state, and all else that it takes to read it.
pub struct StateReader<'a, T: Stored> {
    work: &'a Work<T>,
    step: u64,
    /// Those of `step`.
    signals: &'a [f64],
    controls: &'a Controls,
    constants: Constants,
}

/// What the own sites of one patch add to a reading, row after row.
#[derive(Default)]
pub struct PatchReading {
    sums: Vec<SiteSums>,
    /// One for each of their entries in the geometry's `surface`, in its `gauged`, and in its scalar's `exchanges`.
    loads: Vec<Load>,
    sides: Vec<SideSums>,
    exchanges: Vec<ExchangeSums>,
    /// One for each of its `porous` runs, with the torque about the run's first site.
    drags: Vec<Load>,
}

/// A patch's own part of one row.
struct RowLines<'a, R> {
    y: usize,
    columns: &'a Span,
    planes: Vec<&'a [R]>,
    force: &'a ForceLines<R>,
}

impl<R: Real> RowLines<'_, R> {
    fn drive(&self, x: usize) -> Drive {
        let place = FIRST_PLACE + self.columns.place_of(x);
        let [gx, gy, source] = self.force.each_ref().map(|line| line.values()[place].into());
        Drive { acceleration: [gx, gy], source }
    }
}

/// Those of a row's `entries`, which are in the order of `x`, that lie in `columns`.
fn within<'a, E>(entries: &'a [E], columns: &Range<usize>, x: impl Fn(&E) -> u32) -> &'a [E] {
    let count_before = |column: usize| entries.partition_point(|entry| (x(entry) as usize) < column);
    &entries[count_before(columns.start)..count_before(columns.end)]
}

impl<'a, T: Stored> StateReader<'a, T> {
    pub fn new(work: &'a Work<T>, step: u64, signals: &'a [f64], controls: &'a Controls) -> StateReader<'a, T> {
        StateReader { work, step, signals, controls, constants: work.constants().clone() }
    }

    pub fn fields(&self, rows: Range<usize>) -> FieldSet {
        self.work.problem.fields(rows, |y| self.sites_of_row(y))
    }

    fn sites_of_row(&self, y: usize) -> Vec<Moments> {
        let mut sites = Vec::with_capacity(self.work.problem.grid().nx);
        for part in self.moments_of_row(y) {
            sites.extend(part.sites());
        }
        sites
    }

    /// The sums over each square of `side` sites in one row of those.
    pub fn summed_row(&self, row: usize, side: usize, cover: Option<&Cover>) -> Vec<SummedMoments> {
        let problem = &self.work.problem;
        let grid = problem.grid();
        let mut squares = vec![SummedMoments::default(); grid.nx.div_ceil(side)];
        for y in row * side..((row + 1) * side).min(grid.ny) {
            let geometry = &problem.geometry.rows[y];
            let mut is_covered = vec![false; grid.nx];
            for x in cover.iter().flat_map(|cover| cover.columns(problem.domain_row(y))) {
                is_covered[x] = !geometry.is_solid(x);
            }
            let sites = self.sites_of_row(y);
            for (index, (square, sites)) in squares.iter_mut().zip(sites.chunks(side)).enumerate() {
                for (x, site) in
                    (index * side..).zip(sites).filter(|(x, _)| !is_covered[*x] && geometry.holds_scalar(*x))
                {
                    square.sum.add_weighted(1.0, *site);
                    square.scalar_sites += 1.0;
                    square.fluid_sites += f64::from(!geometry.is_solid(x));
                }
            }
        }
        squares
    }

    /// `patch` has been entered whole.
    pub fn patch_reading(&self, patch: &mut OpenPatch<T>, cover: Option<&Cover>) -> PatchReading {
        let problem = &self.work.problem;
        let physics = &problem.physics;
        let planes = self.work.forces();
        let force = planes.with(&self.signals[problem.force_signal()..]);
        let rules = LinkRules::new(physics, &self.constants);
        let columns = &patch.extent.columns;
        let mut moments = RowMoments::new(columns.own.clone());
        let mut found = PatchReading::default();
        for y in patch.extent.rows.own.clone() {
            let row = &problem.geometry.rows[y];
            if y == patch.extent.rows.own.start || !force.is_uniform() {
                force.sum_row(columns, y, patch.force);
            }
            let place = patch.extent.rows.place_of(y) as isize;
            let line = |i: usize| &patch.values[patch.at.run(i, place, columns.own_places())];
            let lines = RowLines { y, columns, planes: (0..physics.width()).map(line).collect(), force: patch.force };
            let mut covered = cover.map_or(Vec::new(), |cover| cover.columns(problem.domain_row(y)));
            covered.extend(row.borrowed.iter().cloned().flatten());
            covered.retain(|x| columns.own.contains(x) && (!row.is_solid(*x) || row.is_borrowed(*x)));
            covered.sort_unstable();
            let mut sums = dispatch!(self.work.instructions, _simd => {
                self.set_moments(&mut moments, &lines);
                moments.clear(&covered);
                moments.sums(y, physics.flow())
            });
            if physics.scalar().is_some() {
                moments.add_scalar_to(&mut sums, y, row, &physics.parameters.media, &covered);
            }
            found.sums.push(sums);
            found.drags.extend(row.porous.iter().map(|run| self.drag_on(run, &lines)));

            let around = |x: u32| Surroundings::new(patch, problem, [x as usize, y], self.signals);
            for surface in within(&row.surface, &columns.own, |surface| surface.x) {
                found.loads.push(around(surface.x).load(surface, &rules));
            }
            for gauged in within(&row.gauged, &columns.own, |gauged| gauged.x) {
                found.sides.push(around(gauged.x).side_sums(gauged, &rules, self.drive([gauged.x as usize, y])));
            }
            for link in within(&row.scalar.exchanges, &columns.own, |link| link.x) {
                found.exchanges.push(around(link.x).exchange(link, &rules, lines.drive(link.x as usize)));
            }
        }
        found
    }

    #[inline(always)]
    fn set_moments(&self, moments: &mut RowMoments<T::Real>, lines: &RowLines<T::Real>) {
        let physics = &self.work.problem.physics;
        let row = &self.work.problem.geometry.rows[lines.y];
        if !row.scalar.media.is_empty() {
            let of_site = |x: usize| row.holds_scalar(x).then(|| self.in_lines(x, lines).moments);
            return moments.set_by_site(|x| of_site(x).unwrap_or_default());
        }
        let acceleration = [0, 1].map(|axis| &lines.force[axis].values()[FIRST_PLACE + lines.columns.low..]);
        moments.set(physics.flow(), std::array::from_fn(|i| lines.planes[i]), acceleration, &row.flags);
        if !physics.is_plain() {
            let source = &lines.force[SOURCE].values()[FIRST_PLACE + lines.columns.low..];
            moments.couple(physics, &self.constants.media[0], &lines.planes, source, &row.flags);
        }
    }

    fn in_lines(&self, x: usize, lines: &RowLines<T::Real>) -> CollidedSite {
        let stored = |plane: usize| lines.planes[plane][x - lines.columns.own.start].into();
        self.collided_site([x, lines.y], stored, lines.drive(x))
    }

    #[inline]
    fn collided_site(&self, [x, y]: [usize; 2], stored: impl Fn(usize) -> f64, drive: Drive) -> CollidedSite {
        let problem = &self.work.problem;
        let medium = &self.constants.media[problem.geometry.rows[y].scalar.medium_at(x)];
        CollidedSite::read(&problem.physics, stored, drive, medium)
    }

    /// That of the part of `run` which lies in `lines`.
    fn drag_on(&self, run: &PorousRun, lines: &RowLines<T::Real>) -> Load {
        let own = &lines.columns.own;
        let mut load = Load::default();
        for x in run.columns.start.max(own.start)..run.columns.end.min(own.end) {
            let force = self.in_lines(x, lines).drag_force;
            load.force = plus(load.force, force);
            load.torque += (x - run.columns.start) as f64 * force[1];
        }
        load
    }

    /// `parts` has one for each patch. They are added row by row, so the result does not depend on the bands.
    pub fn reading(&self, parts: &[&PatchReading]) -> Reading {
        let problem = &self.work.problem;
        let division = &self.work.division;
        let mut reading = Reading::new(self.step, &problem.boundaries);
        let mut sums: Vec<_> = parts.iter().map(|part| part.sums.iter()).collect();
        let mut loads: Vec<_> = parts.iter().map(|part| part.loads.iter()).collect();
        let mut sides: Vec<_> = parts.iter().map(|part| part.sides.iter()).collect();
        let mut exchanges: Vec<_> = parts.iter().map(|part| part.exchanges.iter()).collect();
        let mut drags: Vec<_> = parts.iter().map(|part| part.drags.iter()).collect();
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
                let links = within(&row.scalar.exchanges, &panel.own, |link| link.x);
                for (link, exchange) in links.iter().zip(&mut exchanges[patch]) {
                    reading.exchanges[link.exchange as usize].add(*exchange);
                }
                for (run, drag) in row.porous.iter().zip(&mut drags[patch]) {
                    reading.add_load(
                        problem.geometry.frames[run.frame as usize],
                        centre([run.columns.start, y]),
                        *drag,
                    );
                }
            }
        }
        reading.sums.peak_site = self.fastest_site(reading.sums.peak_site[1]);
        reading.probes = problem.probes.iter().map(|probe| probe.read(|site| self.site_moments(site))).collect();
        reading
    }

    fn fastest_site(&self, y: usize) -> [usize; 2] {
        let mut sums = SiteSums::default();
        let row = &self.work.problem.geometry.rows[y];
        for (mut moments, panel) in self.moments_of_row(y).into_iter().zip(&self.work.division.panels) {
            moments.clear(&Vec::from_iter(panel.own.clone().filter(|x| row.is_borrowed(*x))));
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
            let mut stored = bytemuck::zeroed_vec(problem.physics.width() * columns.own.len());
            for (i, line) in stored.chunks_exact_mut(columns.own.len()).enumerate() {
                patch.read_line(y, i, line);
            }
            let mut along_row = force_lines(columns.places());
            force.sum_row(columns, y, &mut along_row);
            let lines = RowLines { y, columns, planes: stored.chunks(columns.own.len()).collect(), force: &along_row };
            let mut moments = RowMoments::new(columns.own.clone());
            self.set_moments(&mut moments, &lines);
            moments
        };
        self.work.division.patches_of_row(y).map(of_patch).collect()
    }

    fn site_moments(&self, site: [usize; 2]) -> Moments {
        let patch = self.work.patch(self.work.division.patch_of(site));
        self.collided_site(site, |plane| patch.get(site, plane), self.drive(site)).moments
    }

    fn drive(&self, site: [usize; 2]) -> Drive {
        self.work.problem.physics.parameters.force.at(site, self.step, self.controls)
    }
}
