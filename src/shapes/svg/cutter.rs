//! Cuts outlines by each other, within a limit on the work.

use super::limits::past_limit;
use crate::error::Result;
use crate::geometry::shape::{Outline, Region};

/// Over all the operations on one drawing. One clip or hole may cut thousands of paths.
const MAX_CORNERS: usize = 10_000_000;
/// A cut that takes less than this share of the area comes from the rounding of the drawing's coordinates.
const NO_CUT: f64 = 1e-5;

/// An outline that a cut takes nothing from is not replaced, so that it stays as it is to the last bit.
#[derive(Default)]
pub struct Cutter {
    corners_spent: usize,
}

impl Cutter {
    pub fn spend(&mut self, corners: usize) -> Result<()> {
        self.corners_spent += corners;
        if self.corners_spent > MAX_CORNERS {
            return Err(past_limit(&format!("{MAX_CORNERS} points in its clips and holes, counted at each use")));
        }
        Ok(())
    }

    pub fn inside(&mut self, outline: &Outline) -> Result<Region> {
        self.spend(outline.corner_count())?;
        Region::inside(outline)
    }

    pub fn union<'a>(&mut self, outlines: impl IntoIterator<Item = &'a Outline>) -> Result<Region> {
        let mut regions = Vec::new();
        for outline in outlines {
            regions.push(self.inside(outline)?);
        }
        Region::union(regions)
    }

    /// The part of `outline` within `clip`, or `None` if that is all of it.
    pub fn clipped(&mut self, outline: &Outline, clip: &Region) -> Result<Option<Outline>> {
        // Design tools clip every path to the frame.
        if clip.as_rectangle().is_some_and(|frame| frame.contains(outline.bounds())) {
            return Ok(None);
        }
        self.spend(clip.corner_count())?;
        let whole = self.inside(outline)?;
        Ok(if_smaller(whole.intersection(clip)?, &whole))
    }

    /// The part of `outline` outside `holes`, or `None` if that is all of it.
    pub fn without(&mut self, outline: &Outline, holes: &Region) -> Result<Option<Outline>> {
        let whole = self.inside(outline)?;
        Ok(if_smaller(whole.without(holes)?, &whole))
    }
}

fn if_smaller(part: Region, whole: &Region) -> Option<Outline> {
    let is_smaller = part.area() < (1.0 - NO_CUT) * whole.area();
    is_smaller.then(|| part.into_outline())
}
