//! One pass over a band of one panel: a row is loaded once and leaves several time steps later.

use fearless_simd::{Level, Simd, dispatch};

use super::collide::{Options, Rates, collide};
use super::lanes::Wide;
use super::panel::{CHUNK, LINE, Lines, MAX_WIDTH, Panel, State, store};
use super::rules::Rules;
use crate::grid::wrap;
use crate::lattice::{C, OPPOSITE, Q};
use crate::model::Constants;
use crate::problem::Problem;
use crate::solver::Layout;
use crate::storage::{Real, Stored};

/// The last three rows of every time level, and the force on the row in hand.
pub struct Scratch<R> {
    levels: Vec<[Lines<R>; 3]>,
    force: Box<Lines<R, 2>>,
}

impl<R: Real> Scratch<R> {
    pub fn new(depth: usize) -> Scratch<R> {
        let line = [R::zero(); LINE];
        Scratch { levels: vec![[Lines([line; Q]); 3]; depth + 1], force: Box::new(Lines([line; 2])) }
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
        let options = Options::new(self.problem.model, !self.problem.forcing.is_zero());
        for loaded in 0..band.len() / row_length + 2 * steps {
            let row_at = |level: usize| wrap((first_row + loaded) as i64 - (steps + level) as i64, grid.ny);
            let slot = loaded % 3;
            let places = CHUNK..CHUNK + panel.width();
            self.source.load(panel.column(0, grid.nx), row_at(0), &mut scratch.levels[0][slot], places);
            for level in 1..=steps.min(loaded / 2) {
                let (y, signals) = (row_at(level), &self.signals[level - 1]);
                if options.forced {
                    let amplitudes = &signals[self.problem.force_signal()..];
                    fill_force(&mut scratch.force, panel, grid.nx, y, self.force_planes, amplitudes);
                }
                let (earlier, later) = scratch.levels.split_at_mut(level);
                let update = RowUpdate {
                    rows: [1, 2, 3].map(|age| &earlier[level - 1][(slot + age) % 3]),
                    force: &scratch.force,
                    blocked: &panel.rows[y].blocked,
                    width: panel.width(),
                    constants: self.constants,
                    options,
                };
                // The last level is stored at once, so one row of it is enough.
                let out = &mut later[0][if level == steps { 0 } else { slot }];
                dispatch!(self.level, simd => update.vectors(simd, out));
                self.ruled_sites(&update, panel, y, signals, out);
            }
            if let Some(done) = loaded.checked_sub(2 * steps) {
                let row = &mut band[done * row_length..][..row_length];
                store(self.layout, &scratch.levels[steps][0], CHUNK + panel.halo, row);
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
        let rules = Rules { model: self.problem.model, constants: self.constants, signals };
        for &(place, index) in &panel.rows[y].ruled {
            let (ruled, at) = (&row.ruled[index], CHUNK + place);
            let force = [update.force.0[0][at].into(), update.force.0[1][at].into()];
            let previous = |[dx, dy]: [i32; 2], i: usize| {
                update.rows[(1 + dy) as usize].0[i][at.wrapping_add_signed(dx as isize)].into()
            };
            let f = rules.gather(row.flags[ruled.x as usize], row.links_of(ruled), force, previous);
            for (line, value) in
                out.0.iter_mut().zip(collide(update.options, &Rates::new(0.0, self.constants), f, force))
            {
                line[at] = Real::of(value);
            }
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
    for (axis, line) in force.0.iter_mut().enumerate() {
        let line = &mut line[CHUNK..][..panel.width()];
        line.fill(R::of(amplitudes[axis]));
        for (plane, amplitude) in planes.iter().zip(&amplitudes[2..]).filter(|(_, amplitude)| **amplitude != 0.0) {
            let row = &plane[(2 * y + axis) * nx..][..nx];
            let values = row[panel.column(0, nx)..].iter().chain(row.iter().cycle());
            line.iter_mut().zip(values).for_each(|(sum, value)| *sum = *sum + R::of(*amplitude) * *value);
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
        for vector in 0..self.width.min(MAX_WIDTH).div_ceil(lanes) {
            let (place, at) = (vector * lanes, CHUNK + vector * lanes);
            let mut f = [zero; Q];
            for i in 0..Q {
                f[i] = Wide::load(simd, &rows[(1 - C[i][1]) as usize].0[i], at.wrapping_add_signed(-C[i][0] as isize));
            }
            if let Some(bits) = blocked.get(place / CHUNK).filter(|bits| **bits != [0; 8]) {
                for i in 1..Q {
                    let bounced = Wide::load(simd, &rows[1].0[OPPOSITE[i]], at);
                    f[i] = f[i].replaced(simd, bits[i - 1] >> (place % CHUNK), bounced);
                }
            }
            let mut acceleration = [zero; 2];
            if options.forced {
                acceleration = [Wide::load(simd, &force.0[0], at), Wide::load(simd, &force.0[1], at)];
            }
            for (value, line) in collide(options, &rates, f, acceleration).into_iter().zip(&mut out.0) {
                value.store(line, at);
            }
        }
    }
}
