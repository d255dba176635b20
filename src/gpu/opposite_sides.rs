//! Lets one block serve two opposite sides of the domain.
//!
//! A block takes about as long however little of it is used, and the strips leave it only a thin rim at each side. The
//! slab is a torus whose links across a side are blocked, so the two rims lie side by side there. A *joined* region
//! starts in the upper or the right rim, and runs on beyond the grid's end into the other.

use std::ops::Range;

use super::regions::Region;

/// Where the slab wraps onto itself along an axis that ends at sides.
#[derive(Clone, Copy)]
pub struct Seam {
    pub axis: usize,
    /// The grid's along that axis, and the slab's, which may include a column of padding.
    pub cells: usize,
    pub period: usize,
}

impl Seam {
    fn range(self, region: &Region) -> &Range<usize> {
        [&region.columns, &region.rows][self.axis]
    }

    fn with_range(self, region: &Region, range: Range<usize>) -> Region {
        match self.axis {
            0 => Region { columns: range, ..region.clone() },
            _ => Region { rows: range, ..region.clone() },
        }
    }

    /// `regions`, with those joined that face each other across the seam and are together at most `longest`.
    pub fn joined(self, mut regions: Vec<Region>, longest: usize) -> Vec<Region> {
        let is_low_rim = |region: &mut Region| self.range(region).start == 0 && self.range(region).end < self.cells;
        let low_rims: Vec<Region> = regions.extract_if(.., is_low_rim).collect();
        for low in low_rims {
            let end = self.period + self.range(&low).end;
            let faces = |other: &&mut Region| {
                let range = self.range(other);
                range.end == self.cells
                    && end - range.start <= longest
                    && self.with_range(&low, range.clone()) == **other
            };
            match regions.iter_mut().find(faces) {
                Some(high) => *high = self.with_range(high, self.range(high).start..end),
                None => regions.push(low),
            }
        }
        regions
    }

    /// The parts of `region` on each side of the seam, as the grid numbers them.
    pub fn parted(self, region: &Region) -> Vec<Region> {
        let Range { start, end } = self.range(region).clone();
        let before = start..end.min(self.cells);
        let beyond = start.saturating_sub(self.period)..end.saturating_sub(self.period);
        [before, beyond].into_iter().filter(|part| !part.is_empty()).map(|part| self.with_range(region, part)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IN_X: Seam = Seam { axis: 0, cells: 99, period: 100 };

    fn region(columns: Range<usize>, rows: Range<usize>) -> Region {
        Region { columns, rows }
    }

    #[test]
    fn rims_that_face_each_other_are_joined_and_can_be_parted_again() {
        let rims = vec![region(90..99, 0..50), region(0..10, 0..50)];
        let joined = IN_X.joined(rims.clone(), 20);
        assert_eq!(joined, [region(90..110, 0..50)]);
        assert_eq!(IN_X.parted(&joined[0]), rims);
    }

    #[test]
    fn others_stay_as_they_are() {
        let too_long = vec![region(88..99, 0..50), region(0..10, 0..50)];
        let out_of_line = vec![region(90..99, 0..40), region(0..10, 0..50)];
        let short_of_the_side = vec![region(88..98, 0..50), region(0..4, 0..50)];
        let from_side_to_side = vec![region(0..99, 0..50)];
        for regions in [too_long, out_of_line, short_of_the_side, from_side_to_side] {
            assert_eq!(IN_X.joined(regions.clone(), 20), regions);
            assert_eq!(IN_X.parted(&regions[0]), regions[..1]);
        }
    }
}
