//! All that the threads of one solver share, and which of them takes which patch.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use fearless_simd::Level;
use rayon::prelude::*;

use super::boundaries::PatchBoundaries;
use super::collide::Constants;
use super::division::{Division, Residence};
use super::force::ForcePlanes;
use super::halos::{Transfer, transfers_to};
use super::open_patch::{Exchange, OpenPatch, Scratch};
use super::pass::Pass;
use super::patch::{Patch, Store};
use super::planes::PlaneShape;
use super::rules::LinkRules;
use super::subnormals::FlushedSubnormals;
use super::team::Beacon;
use super::terms::CollisionTerms;

use crate::motion::{BodySums, Interval, Walls};
use crate::physics::Model;
use crate::problem::Problem;
use crate::solver::Settings;
use crate::storage::Stored;

/// A patch, and its ties to the others.
struct TiedPatch<T: Stored> {
    patch: RwLock<Patch<T>>,
    /// It counts the passes whose results the patch has sent. Its lock is held until the last of them has ended.
    passes: Beacon,
    /// Indices of transfers.
    incoming: Vec<usize>,
    outgoing: Vec<usize>,
    /// The patches whose last pass its next one waits for, itself included.
    awaited: Vec<usize>,
}

/// The other members would wait for ever for the patches of one that has panicked.
struct ReleaseOnPanic<'a, T: Stored>(&'a [TiedPatch<T>]);

impl<T: Stored> Drop for ReleaseOnPanic<'_, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            for patch in self.0 {
                patch.passes.release();
            }
        }
    }
}

pub struct Work<T: Stored> {
    pub problem: Arc<Problem>,
    /// They change with the viscosity, between two jobs.
    constants: RwLock<Constants>,
    pub instructions: Level,
    pub division: Division,
    pub force_planes: RwLock<ForcePlanes<T::Real>>,
    patches: Vec<TiedPatch<T>>,
    transfers: Vec<Transfer<T::Real>>,
    /// One for each member of the team.
    scratch: Vec<Mutex<Scratch<T::Real>>>,
}

/// Some rounds over some patches, which the members of a team share.
pub struct Shift {
    patches: Arc<[usize]>,
    rounds: usize,
    /// The next of all their turns that nobody has taken.
    next: AtomicUsize,
}

impl Shift {
    pub fn new(patches: &Arc<[usize]>, rounds: usize) -> Shift {
        Shift { patches: Arc::clone(patches), rounds, next: AtomicUsize::new(0) }
    }
}

/// What the host has prepared for the steps of one job.
pub struct JobSteps {
    /// One list for each.
    pub signals: Vec<Vec<f64>>,
    /// `None` if no body moves.
    pub interval: Option<Interval>,
    pub model: Model,
}

/// One patch in one round.
#[derive(Clone, Copy)]
pub struct Turn {
    pub round: usize,
    pub patch: usize,
}

fn is_computed(problem: &Problem, division: &Division, patch: usize) -> bool {
    problem.owned_rows().contains(&division.extent(patch).rows.own.start)
}

impl<T: Stored> Work<T> {
    pub fn new(problem: Arc<Problem>, settings: &Settings, division: Division) -> Work<T> {
        let constants = Constants::new(&problem.physics, problem.physics.flow(), settings.precision.arithmetic());
        let velocities = problem.physics.sets.iter().flat_map(|set| set.lattice.velocities);
        let rises: Vec<i32> = velocities.map(|[_, up]| *up).collect();
        let all = 0..division.patches();
        let shapes: Vec<PlaneShape> =
            all.clone().map(|patch| PlaneShape::new(&division.extent(patch), rises.clone(), division.depth)).collect();
        let computed = all.clone().into_par_iter().filter(|patch| is_computed(&problem, &division, *patch));
        let transfers: Vec<Transfer<T::Real>> =
            computed.flat_map_iter(|patch| transfers_to(patch, &division, &shapes, &problem)).collect();

        let rules = LinkRules::new(&problem.physics, &constants);
        let tied = |index: usize| {
            let extent = division.extent(index);
            let shape = shapes[index].clone();
            let boundaries = PatchBoundaries::new(&problem, &extent, &shape, &rules);
            let store = Store::new(&extent, &shape, division.residence, settings.layout);
            let patch = RwLock::new(Patch { extent, shape, boundaries, store });
            TiedPatch {
                patch,
                passes: Beacon::default(),
                incoming: Vec::new(),
                outgoing: Vec::new(),
                awaited: vec![index],
            }
        };
        let mut patches: Vec<TiedPatch<T>> = all.into_par_iter().map(tied).collect();
        for (index, transfer) in transfers.iter().enumerate() {
            patches[transfer.sender].outgoing.push(index);
            let receiver = &mut patches[transfer.receiver];
            receiver.incoming.push(index);
            if is_computed(&problem, &division, transfer.sender) && !receiver.awaited.contains(&transfer.sender) {
                receiver.awaited.push(transfer.sender);
            }
        }
        let force_planes = ForcePlanes::new(problem.grid(), &problem.physics.parameters.force, division.depth);
        Work {
            force_planes: RwLock::new(force_planes),
            scratch: (0..division.threads).map(|_| Mutex::new(Scratch::new(&shapes, division.residence))).collect(),
            instructions: Level::new(),
            problem,
            constants: RwLock::new(constants),
            division,
            patches,
            transfers,
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let state: usize = (0..self.patches.len()).map(|index| self.patch(index).store.memory_bytes()).sum();
        let halos: usize = self.transfers.iter().map(Transfer::memory_bytes).sum();
        state + halos + self.forces().memory_bytes()
    }

    pub fn patch(&self, index: usize) -> RwLockReadGuard<'_, Patch<T>> {
        self.patches[index].patch.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn patch_mut(&self, index: usize) -> RwLockWriteGuard<'_, Patch<T>> {
        self.patches[index].patch.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn constants(&self) -> RwLockReadGuard<'_, Constants> {
        self.constants.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_constants(&self, constants: Constants) {
        *self.constants.write().unwrap_or_else(PoisonError::into_inner) = constants;
    }

    pub fn forces(&self) -> RwLockReadGuard<'_, ForcePlanes<T::Real>> {
        self.force_planes.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn scratch(&self, member: usize) -> MutexGuard<'_, Scratch<T::Real>> {
        self.scratch[member].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Those whose own rows lie within `rows`.
    pub fn patches_within(&self, rows: &[Range<usize>]) -> Arc<[usize]> {
        let is_within =
            |patch: &usize| rows.iter().any(|rows| rows.contains(&self.division.extent(*patch).rows.own.start));
        (0..self.patches.len()).filter(is_within).collect()
    }

    pub fn exchange(&self, patch: usize, passes: u64) -> Exchange<'_, T::Real> {
        let TiedPatch { incoming, outgoing, .. } = &self.patches[patch];
        Exchange { all: &self.transfers, incoming, outgoing, passes }
    }

    /// Patches that fit the cache stay with one thread. Others go to whichever is free, in case some cores are slower.
    fn keeps_patches_with_threads(&self, count: usize) -> bool {
        self.division.residence == Residence::Cache || count <= self.division.threads
    }

    /// Gives `take` the turns of `shift` that fall to `member`, round after round.
    pub fn share(&self, shift: &Shift, member: usize, mut take: impl FnMut(Turn)) {
        let count = shift.patches.len();
        let members = self.division.threads;
        if self.keeps_patches_with_threads(count) {
            let own = &shift.patches[member * count / members..(member + 1) * count / members];
            for round in 0..shift.rounds {
                own.iter().for_each(|&patch| take(Turn { round, patch }));
            }
            return;
        }
        loop {
            let turn = shift.next.fetch_add(1, Ordering::Relaxed);
            if turn >= shift.rounds * count {
                return;
            }
            take(Turn { round: turn / count, patch: shift.patches[turn % count] });
        }
    }

    /// A member's share of a pass for each round of `shift`, after `passes` earlier ones.
    pub fn take_passes(&self, shift: &Shift, member: usize, passes: u64, steps: &JobSteps) {
        let JobSteps { signals, interval, model } = steps;
        let _flushed = FlushedSubnormals::new();
        let _release = ReleaseOnPanic(&self.patches);
        let constants = self.constants();
        let force_planes = self.forces();
        let mut scratch = self.scratch(member);
        let depth = self.division.depth;
        let terms = CollisionTerms::of(&self.problem.physics);
        let physics = &self.problem.physics;
        let mut walls = Vec::new();
        if let Some(interval) = interval {
            walls.extend((0..signals.len()).map(|step| Walls::new(interval, step, physics, *model)));
        }
        self.share(shift, member, |Turn { round, patch }| {
            let of_pass = round * depth..signals.len().min((round + 1) * depth);
            let passes = passes + round as u64;
            let pass = Pass {
                problem: &self.problem,
                constants: &constants,
                terms,
                instructions: self.instructions,
                residence: self.division.residence,
                depth,
                force_planes: &force_planes,
                walls: walls.get(of_pass.clone()).unwrap_or_default(),
                signals: &signals[of_pass],
            };
            for &other in &self.patches[patch].awaited {
                self.patches[other].passes.wait_for(passes);
            }
            let announce = || self.patches[patch].passes.raise();
            let mut held = self.patch_mut(patch);
            if let (Some(moving), Some(interval), 0) = (&mut held.boundaries.moving, interval, round) {
                moving.survey(&self.problem, interval);
            }
            pass.run(&mut held, &mut scratch, &self.exchange(patch, passes), announce);
        });
    }

    /// `patches`, in the order in which to share them out: those that a moving body has slowed down most come first.
    pub fn slowest_first(&self, patches: &Arc<[usize]>) -> Arc<[usize]> {
        if self.problem.motion.is_none() || self.keeps_patches_with_threads(patches.len()) {
            return Arc::clone(patches);
        }
        let near_sites = |patch: usize| self.patch(patch).boundaries.moving.as_ref().map(|moving| moving.near_sites());
        let mut ordered = patches.to_vec();
        ordered.sort_by_cached_key(|patch| Reverse(near_sites(*patch)));
        ordered.into()
    }

    /// Moves what the moving walls of `patches` have exchanged into `sums`.
    pub fn collect_sums(&self, patches: &[usize], sums: &mut [BodySums]) {
        for &patch in patches {
            if let Some(moving) = self.patch_mut(patch).boundaries.near_moving() {
                for (total, own) in sums.iter_mut().zip(&mut moving.sums) {
                    total.absorb(&std::mem::take(own));
                }
            }
        }
    }

    /// Sends a patch that has been written from outside to its neighbours, as the state after `passes`.
    pub fn send(&self, index: usize, member: usize, passes: u64) {
        let mut patch = self.patch_mut(index);
        let mut scratch = self.scratch(member);
        let mut open = OpenPatch::new(&mut patch, &mut scratch);
        let rows = open.extent.rows.own_places();
        let exchange = Exchange { incoming: &[], ..self.exchange(index, passes) };
        open.enter(rows.clone(), &exchange);
        let at = open.at;
        open.leave(rows, &exchange, passes, &at);
    }
}
