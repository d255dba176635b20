//! The moments along a part of one row, and their sums.

use std::ops::Range;

use crate::geometry::{GeometryRow, SOLID};
use crate::lattice::{Q, SCALAR_Q};
use crate::physics::{Medium, MediumConstants, Model, Moments, Physics, SCALAR_PLANES, SiteSums, stored_scalar};
use crate::storage::Real;

/// The sums of a row are taken in this many independent parts, which lets the compiler use vectors.
const PARTS: usize = 8;

pub struct RowMoments<R> {
    columns: Range<usize>,
    excess_density: Vec<R>,
    ux: Vec<R>,
    uy: Vec<R>,
    /// Empty for a plain flow.
    scalar: Vec<f64>,
    viscosity: Vec<f64>,
}

#[derive(Default)]
struct PartialSums {
    excess_mass: [f64; PARTS],
    ux: [f64; PARTS],
    uy: [f64; PARTS],
    twice_energy: [f64; PARTS],
    peak_speed_squared: [f64; PARTS],
}

impl PartialSums {
    #[inline(always)]
    fn add<R: Real>(&mut self, part: usize, model: Model, excess: R, [ux, uy]: [R; 2]) {
        let speed_squared = ux * ux + uy * uy;
        let twice_energy = if model.is_compressible() { speed_squared + excess * speed_squared } else { speed_squared };
        self.excess_mass[part] += excess.into();
        self.ux[part] += ux.into();
        self.uy[part] += uy.into();
        self.twice_energy[part] += twice_energy.into();
        // Unlike `max`, this is one instruction.
        let peak = self.peak_speed_squared[part];
        self.peak_speed_squared[part] = if speed_squared.into() > peak { speed_squared.into() } else { peak };
    }
}

impl<R: Real> RowMoments<R> {
    pub fn new(columns: Range<usize>) -> RowMoments<R> {
        let zeros = || vec![R::zero(); columns.len()];
        RowMoments {
            excess_density: zeros(),
            ux: zeros(),
            uy: zeros(),
            scalar: Vec::new(),
            viscosity: Vec::new(),
            columns,
        }
    }

    pub fn sites(&self) -> impl Iterator<Item = Moments> {
        let at = |x: usize| Moments {
            excess_density: self.excess_density[x].into(),
            velocity: [self.ux[x].into(), self.uy[x].into()],
            scalar: self.scalar.get(x).copied().unwrap_or(0.0),
            viscosity: self.viscosity.get(x).copied().unwrap_or(0.0),
        };
        (0..self.columns.len()).map(at)
    }

    /// The slow way, for any physics. `of_site` takes a column of the grid.
    pub fn set_by_site(&mut self, of_site: impl Fn(usize) -> Moments) {
        self.scalar.clear();
        self.viscosity.clear();
        for (index, moments) in self.columns.clone().map(of_site).enumerate() {
            self.excess_density[index] = R::of(moments.excess_density);
            [self.ux[index], self.uy[index]] = moments.velocity.map(R::of);
            self.scalar.push(moments.scalar);
            self.viscosity.push(moments.viscosity);
        }
    }

    /// Adds the scalar of row `y`, whose geometry is `row`, but not in the `covered` columns, which are in order.
    pub fn add_scalar_to(&self, sums: &mut SiteSums, y: usize, row: &GeometryRow, media: &[Medium], covered: &[usize]) {
        let counts = |x: &usize| row.holds_scalar(*x) && covered.binary_search(x).is_err();
        for (x, value) in self.columns.clone().zip(&self.scalar).filter(|(x, _)| counts(x)) {
            sums.add_scalar([x, y], *value, media[row.scalar.medium_at(x)].capacity);
        }
    }

    /// After `set`, in a row that has only the plain `fluid`. The `planes` and the `source` start at its first column.
    #[inline(always)]
    pub fn couple(&mut self, physics: &Physics, fluid: &MediumConstants, planes: &[&[R]], source: &[R], flags: &[u16]) {
        let count = self.columns.len();
        let is_fluid = |x: usize| flags.get(self.columns.start + x).is_none_or(|flags| flags & SOLID == 0);
        self.viscosity.clear();
        if let Some(plane) = physics.viscosity_plane() {
            self.viscosity.extend((0..count).map(|x| if is_fluid(x) { planes[plane][x].into() } else { 0.0 }));
        }
        self.scalar.clear();
        if let Some(model) = physics.scalar() {
            let g: [&[R]; SCALAR_Q] = std::array::from_fn(|i| &planes[SCALAR_PLANES.start + i][..count]);
            let value = |x: usize| stored_scalar(|i| g[i][x].into(), fluid) - source[x].into() / 2.0;
            self.scalar.extend((0..count).map(|x| if is_fluid(x) { value(x) } else { 0.0 }));
            for (line, buoyancy) in [&mut self.ux, &mut self.uy].into_iter().zip(model.buoyancy) {
                for (velocity, value) in line.iter_mut().zip(&self.scalar) {
                    *velocity -= R::of(buoyancy / 2.0 * value);
                }
            }
        }
        for velocity in self.ux.iter_mut().chain(&mut self.uy) {
            *velocity *= R::of(fluid.regain);
        }
    }

    /// For a plain flow. The lines `f` and `acceleration` start at its first column. `flags` are those of the whole
    /// row.
    #[inline(always)]
    pub fn set(&mut self, model: Model, f: [&[R]; Q], acceleration: [&[R]; 2], flags: &[u16]) {
        let one = R::one();
        let half = R::of(0.5);
        let is_compressible = model.is_compressible();
        // With slices of one length, the loop needs no checks.
        let count = self.columns.len();
        let f = f.map(|line| &line[..count]);
        let [gx, gy] = acceleration.map(|line| &line[..count]);
        let excess = &mut self.excess_density[..count];
        let ux = &mut self.ux[..count];
        let uy = &mut self.uy[..count];
        for x in 0..count {
            excess[x] = f[0][x] + f[1][x] + f[2][x] + f[3][x] + f[4][x] + f[5][x] + f[6][x] + f[7][x] + f[8][x];
            let volume = if is_compressible { one / (one + excess[x]) } else { one };
            let rising = f[5][x] - f[6][x];
            let falling = f[7][x] - f[8][x];
            // After a collision, the populations hold the whole of the step's force.
            ux[x] = (f[1][x] - f[2][x] + (rising + falling)) * volume - half * gx[x];
            uy[x] = (f[3][x] - f[4][x] + (rising - falling)) * volume - half * gy[x];
        }
        self.clear_solids(flags.get(self.columns.clone()).unwrap_or_default());
    }

    /// Puts the flow at rest in these `columns` of the grid.
    pub fn clear(&mut self, columns: &[usize]) {
        for values in [&mut self.excess_density, &mut self.ux, &mut self.uy] {
            for x in columns {
                values[x - self.columns.start] = R::zero();
            }
        }
    }

    /// What a pass leaves in solid sites means nothing.
    #[inline(always)]
    fn clear_solids(&mut self, flags: &[u16]) {
        for values in [&mut self.excess_density, &mut self.ux, &mut self.uy] {
            for (value, flags) in values.iter_mut().zip(flags) {
                *value = if flags & SOLID == 0 { *value } else { R::zero() };
            }
        }
    }

    /// Quick sums of row `y`. Unless the row has blown up, they tell only the row of the peak, and not its column.
    #[inline(always)]
    pub fn sums(&self, y: usize, model: Model) -> SiteSums {
        let parts = self.partial_sums(model);
        let total = |parts: [f64; PARTS]| parts.iter().sum::<f64>();
        let sums = SiteSums {
            excess_mass: total(parts.excess_mass),
            velocity: [total(parts.ux), total(parts.uy)],
            energy: total(parts.twice_energy) / 2.0,
            peak_speed_squared: parts.peak_speed_squared.into_iter().fold(0.0, f64::max),
            peak_site: [0, y],
            ..SiteSums::default()
        };
        let mean_excess = sums.excess_mass / self.ux.len() as f64;
        let is_healthy = SiteSums::is_healthy(mean_excess, sums.peak_speed_squared) && sums.energy.is_finite();
        if is_healthy { sums } else { self.sums_by_site(y, model) }
    }

    /// Slow sums of row `y`, which find the peak and every site that has blown up.
    pub fn sums_by_site(&self, y: usize, model: Model) -> SiteSums {
        let mut sums = SiteSums::default();
        for (x, moments) in self.columns.clone().zip(self.sites()) {
            sums.add_site([x, y], moments, model.inertia(moments.excess_density));
        }
        sums
    }

    #[inline(always)]
    fn partial_sums(&self, model: Model) -> PartialSums {
        let (excess, excess_tail) = self.excess_density.as_chunks::<PARTS>();
        let (ux, ux_tail) = self.ux.as_chunks::<PARTS>();
        let (uy, uy_tail) = self.uy.as_chunks::<PARTS>();
        let mut sums = PartialSums::default();
        for ((excess, ux), uy) in excess.iter().zip(ux).zip(uy) {
            for part in 0..PARTS {
                sums.add(part, model, excess[part], [ux[part], uy[part]]);
            }
        }
        for part in 0..ux_tail.len() {
            sums.add(part, model, excess_tail[part], [ux_tail[part], uy_tail[part]]);
        }
        sums
    }
}
