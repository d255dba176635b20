//! One pass over a band of one panel: a row is loaded once and leaves several time steps later.

use fearless_simd::{Level, Simd, dispatch};

use super::collide::{Options, Rates, collide};
use super::lanes::Wide;
use super::panel::{CHUNK, LINE, Lines, MAX_WIDTH, Panel, State, lines, prefetch, store};
use super::rules::Rules;
use crate::grid::wrap;
use crate::lattice::{C, OPPOSITE, Q};
use crate::physics::Constants;
use crate::problem::Problem;
use crate::solver::Layout;
use crate::storage::{Real, Stored};

/// The last three rows of every time level, and the force on the row in hand.
pub struct Scratch<R> {
    levels: Vec<[Lines<R>; 3]>,
    force: Lines<R, 2>,
    /// The row that is on its way from one level to the next.
    passing: Lines<R>,
}

impl<R: Real> Scratch<R> {
    pub fn new(depth: usize) -> Scratch<R> {
        Scratch { levels: (0..depth).map(|_| [lines(), lines(), lines()]).collect(), force: lines(), passing: lines() }
    }
}

/// Planes of force: for each, the x and then the y components of row after row.
pub type ForcePlanes<R> = Vec<Vec<R>>;

pub struct Pass<'a, T: Stored> {
    pub problem: &'a Problem,
    pub constants: &'a Constants,
    pub level: Level,
    pub layout: Layout,
    pub source: &'a State<T>,
    pub force_planes: &'a ForcePlanes<T::Real>,
    /// One list for each step of the pass.
    pub signals: &'a [Vec<f64>],
}

impl<T: Stored> Pass<'_, T> {
    /// Fills `band`, the panel's rows from `first_row` on.
    pub fn run(&self, panel: &Panel, first_row: usize, band: &mut [T], scratch: &mut Scratch<T::Real>) {
        let (grid, steps) = (self.problem.grid(), self.signals.len());
        let row_length = panel.columns.len() * Q;
        let share = row_length / steps;
        let options = Options::new(self.problem.physics.flow(), !self.problem.physics.parameters.force.is_zero());
        for loaded in 0..band.len() / row_length + 2 * steps {
            let row_at = |level: usize| wrap((first_row + loaded) as i64 - (steps + level) as i64, grid.ny);
            let slot = loaded % 3;
            let places = CHUNK..CHUNK + panel.width();
            self.source.load(panel.column(0, grid.nx), row_at(0), &mut scratch.passing, places);
            let next_loaded = self.source.row(panel.columns.start, wrap(row_at(0) as i64 + 1, grid.ny));
            let next_stored =
                loaded.checked_sub(2 * steps).map_or(&[][..], |done| &band[done * row_length..][..row_length]);
            for level in 1..=steps {
                for row in [next_loaded, next_stored] {
                    prefetch(row.get((level - 1) * share..level * share).unwrap_or_default());
                }
                let rows = &mut scratch.levels[level - 1];
                std::mem::swap(&mut rows[slot], &mut scratch.passing);
                if loaded < 2 * level {
                    break;
                }
                let (y, signals) = (row_at(level), &self.signals[level - 1]);
                if options.forced {
                    let amplitudes = &signals[self.problem.force_signal()..];
                    fill_force(&mut scratch.force, panel, grid.nx, y, self.force_planes, amplitudes);
                }
                let ages = [1, 2, 3].map(|age| (slot + age) % 3);
                let update = RowUpdate {
                    rows: ages.map(|age| &rows[age]),
                    force: &scratch.force,
                    blocked: &panel.rows[y].blocked,
                    width: panel.width(),
                    constants: self.constants,
                    options,
                };
                dispatch!(self.level, simd => update.vectors(simd, &mut scratch.passing));
                self.ruled_sites(&update, panel, y, signals, &mut scratch.passing);
                if level < steps {
                    recycle(&mut scratch.levels[level - 1..=level], ages, panel, y);
                }
            }
            if let Some(done) = loaded.checked_sub(2 * steps) {
                store(self.layout, &scratch.passing, CHUNK + panel.halo, &mut band[done * row_length..][..row_length]);
            }
        }
    }

    /// The few sites with rules are done again, one by one.
    fn ruled_sites(
        &self,
        update: &RowUpdate<T::Real>,
        panel: &Panel,
        y: usize,
        signals: &[f64],
        out: &mut Lines<T::Real>,
    ) {
        let row = &self.problem.geometry.rows[y];
        let rules = Rules { model: self.problem.physics.flow(), constants: self.constants, signals };
        for &(place, index) in &panel.rows[y].ruled {
            let (ruled, at) = (&row.ruled[index], CHUNK + place);
            let force = [update.force[0].0[at].into(), update.force[1].0[at].into()];
            let previous = |[dx, dy]: [i32; 2], i: usize| {
                update.rows[(1 + dy) as usize][i].0[at.wrapping_add_signed(dx as isize)].into()
            };
            let f = rules.gather(row.flags[ruled.x as usize], row.links_of(ruled), force, previous);
            for (line, value) in out.iter_mut().zip(collide(update.options, &Rates::new(0.0, self.constants), f, force))
            {
                line.0[at] = Real::of(value);
            }
        }
    }
}

/// After row `y` has been updated from the first of two `levels`, moves the lines that this was the
/// last use of into the second's oldest row, which is where the next update will write. It then
/// finds them in the first-level cache, which halves the traffic to the second.
#[inline]
fn recycle<R>(levels: &mut [[Lines<R>; 3]], [below, here, above]: [usize; 3], panel: &Panel, y: usize) {
    let [read, next] = levels else { return };
    let row = |up: usize| &panel.rows[wrap((y + up) as i64, panel.rows.len())];
    // Bounce-back reads a row's own lines, and rules may read all three rows.
    let here_is_spent = row(1).ruled.is_empty();
    let above_is_spent = row(1).blocked.is_empty() && row(2).ruled.is_empty();
    for (i, line) in next[above].iter_mut().enumerate() {
        match C[i][1] {
            1 => std::mem::swap(line, &mut read[below][i]),
            0 if here_is_spent => std::mem::swap(line, &mut read[here][i]),
            -1 if above_is_spent => std::mem::swap(line, &mut read[above][i]),
            _ => {}
        }
    }
}

pub fn fill_force<R: Real>(
    force: &mut Lines<R, 2>,
    panel: &Panel,
    nx: usize,
    y: usize,
    planes: &ForcePlanes<R>,
    amplitudes: &[f64],
) {
    for (axis, line) in force.iter_mut().enumerate() {
        let line = &mut line.0[CHUNK..][..panel.width()];
        line.fill(R::of(amplitudes[axis]));
        for (plane, amplitude) in planes.iter().zip(&amplitudes[2..]).filter(|(_, amplitude)| **amplitude != 0.0) {
            let row = &plane[(2 * y + axis) * nx..][..nx];
            let values = row[panel.column(0, nx)..].iter().chain(row.iter().cycle());
            line.iter_mut().zip(values).for_each(|(sum, value)| *sum += R::of(*amplitude) * *value);
        }
    }
}

/// One time step of one row.
struct RowUpdate<'a, R> {
    /// The rows below, here and above, one step earlier.
    rows: [&'a Lines<R>; 3],
    force: &'a Lines<R, 2>,
    blocked: &'a [[u16; 8]],
    width: usize,
    constants: &'a Constants,
    options: Options,
}

impl<R: Real> RowUpdate<'_, R> {
    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S, out: &mut Lines<R>) {
        if self.options == Options::PLAIN {
            self.vectors_with(simd, Options::PLAIN, out);
        } else {
            self.vectors_with(simd, self.options, out);
        }
    }

    #[inline(always)]
    fn vectors_with<S: Simd>(&self, simd: S, options: Options, out: &mut Lines<R>) {
        let zero = Wide::<S, R>::splat(simd, 0.0);
        let rates = Rates::new(zero, self.constants);
        let (rows, force, blocked, lanes) = (self.rows, self.force, self.blocked, Wide::<S, R>::LEN);
        let upstream: [&[R; LINE]; Q] = std::array::from_fn(|i| &rows[(1 - C[i][1]) as usize][i].0);
        let out = out.each_mut().map(|line| &mut line.0);
        for vector in 0..self.width.min(MAX_WIDTH).div_ceil(lanes) {
            let (place, at) = (vector * lanes, CHUNK + vector * lanes);
            let mut f = [zero; Q];
            for i in 0..Q {
                f[i] = Wide::load(simd, upstream[i], at.wrapping_add_signed(-C[i][0] as isize));
            }
            if let Some(bits) = blocked.get(place / CHUNK).filter(|bits| **bits != [0; 8]) {
                for i in 1..Q {
                    let bounced = Wide::load(simd, &rows[1][OPPOSITE[i]].0, at);
                    f[i] = f[i].replaced(simd, bits[i - 1] >> (place % CHUNK), bounced);
                }
            }
            let mut acceleration = [zero; 2];
            if options.forced {
                acceleration = [Wide::load(simd, &force[0].0, at), Wide::load(simd, &force[1].0, at)];
            }
            let f = collide(options, &rates, f, acceleration);
            for i in 0..Q {
                f[i].store(out[i], at);
            }
        }
    }
}
