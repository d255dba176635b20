//! The sites of a patch that have boundaries.

use crate::cpu::extent::{Extent, Place};
use crate::geometry::{Geometry, Link, link_bit};

/// A fluid site of a patch that has blocked links.
pub struct BlockedSite<'a> {
    pub place: Place,
    pub in_grid: [usize; 2],
    pub medium: usize,
    pub flags: u16,
    /// Those with rules.
    pub links: &'a [Link],
}

impl BlockedSite<'_> {
    pub fn row(&self) -> usize {
        self.place[1] as usize
    }

    /// Its links that only bounce back.
    pub fn bouncing(&self) -> BouncingLinks {
        let flags = self.links.iter().fold(self.flags, |flags, link| flags & !link_bit(link.direction));
        BouncingLinks { place: self.place, flags }
    }
}

pub struct BouncingLinks {
    pub place: Place,
    pub flags: u16,
}

/// Row after row. What a pass leaves in solid sites means nothing, so those need no boundaries.
pub fn blocked_sites<'a>(geometry: &'a Geometry, extent: &Extent) -> Vec<BlockedSite<'a>> {
    let mut sites = Vec::new();
    for row in 0..extent.rows.places() {
        let y = extent.rows.in_grid(row);
        let of_row = &geometry.rows[y];
        if of_row.flags.is_empty() {
            continue;
        }
        for column in 0..extent.columns.places() {
            let x = extent.columns.in_grid(column);
            if of_row.flags[x] != 0 && !of_row.is_solid(x) {
                let place = [column as isize, row as isize];
                sites.push(BlockedSite {
                    place,
                    in_grid: [x, y],
                    medium: of_row.scalar.medium_at(x),
                    flags: of_row.flags[x],
                    links: of_row.links_at(x),
                });
            }
        }
    }
    sites
}
