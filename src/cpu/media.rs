//! The numbers of the media along one row, laid out as a line of populations is.

use fearless_simd::Simd;

use super::extent::Span;
use super::planes::{Aligned, CHUNK, FIRST_PLACE};
use super::wide::Wide;
use crate::geometry::ScalarRow;
use crate::physics::{MediumConstants, MediumRates};
use crate::storage::Real;

pub struct MediumLines<R> {
    /// One for each of `MediumConstants::numbers`.
    lines: [Aligned<R>; MediumConstants::NUMBERS],
}

impl<R: Real> MediumLines<R> {
    /// For rows of up to `places`.
    pub fn new(places: usize) -> MediumLines<R> {
        MediumLines { lines: std::array::from_fn(|_| Aligned::zeros(FIRST_PLACE + places + 2 * CHUNK)) }
    }

    /// Those of the vector of sites that starts `at`.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> MediumRates<Wide<S, R>> {
        let mut numbers = [Wide::splat(simd, 0.0); MediumConstants::NUMBERS];
        for (number, line) in numbers.iter_mut().zip(&self.lines) {
            *number = Wide::load(simd, line.values(), at);
        }
        MediumRates::new(numbers)
    }

    /// Writes them at the places of `columns`, in a `row` that has media.
    pub fn fill(&mut self, columns: &Span, row: &ScalarRow, media: &[MediumConstants]) {
        let mut place = 0;
        while place < columns.places() {
            // The halos wrap round the ends of the row.
            let rest = &row.media[columns.in_grid(place)..];
            let rest = &rest[..rest.len().min(columns.places() - place)];
            let length = rest.iter().position(|medium| *medium != rest[0]).unwrap_or(rest.len());
            for (line, number) in self.lines.iter_mut().zip(media[usize::from(rest[0])].numbers()) {
                line.values_mut()[FIRST_PLACE + place..][..length].fill(R::of(number));
            }
            place += length;
        }
    }
}
