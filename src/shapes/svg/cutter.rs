//! Cuts outlines by each other, within a limit on the work.

use super::document::past_limit;
use crate::error::Result;
use crate::geometry::shape::Outline;
use crate::shapes::region::Region;

/// Over all the operations on one drawing. One clip or hole may cut thousands of paths.
const MAX_CORNERS: usize = 10_000_000;
/// A cut that takes less than this share of the area comes from the rounding of the drawing's coordinates.
const NO_CUT: f64 = 1e-5;

#[derive(Default)]
pub struct Cutter {
    corners: usize,
}

impl Cutter {
    pub fn spend(&mut self, corners: usize) -> Result<()> {
        self.corners += corners;
        if self.corners > MAX_CORNERS {
            return Err(past_limit(format!("{MAX_CORNERS} points in its clips and holes, counted at each use")));
        }
        Ok(())
    }

    pub fn inside(&mut self, outline: &Outline) -> Result<Region> {
        self.spend(outline.corner_count())?;
        Region::inside(outline)
    }

    pub fn union<'a>(&mut self, outlines: impl IntoIterator<Item = &'a Outline>) -> Result<Region> {
        let regions = outlines.into_iter().map(|outline| self.inside(outline)).collect::<Result<Vec<_>>>()?;
        Region::union(regions)
    }

    /// Keeps what lies within `clip`, and tells whether that took anything away.
    pub fn clip(&mut self, outline: &mut Outline, clip: &Region) -> Result<bool> {
        // Design tools clip every path to the frame.
        if clip.as_rectangle().is_some_and(|frame| frame.contains(outline.bounds())) {
            return Ok(false);
        }
        self.spend(clip.corner_count())?;
        self.cut(outline, |whole| whole.intersection(clip))
    }

    pub fn subtract(&mut self, outline: &mut Outline, holes: &Region) -> Result<bool> {
        self.cut(outline, |whole| whole.without(holes))
    }

    /// An outline that loses nothing stays as it is, to the last bit.
    fn cut(&mut self, outline: &mut Outline, rest: impl Fn(&Region) -> Result<Region>) -> Result<bool> {
        let whole = self.inside(outline)?;
        let rest = rest(&whole)?;
        let is_cut = rest.area() < (1.0 - NO_CUT) * whole.area();
        if is_cut {
            *outline = rest.into_outline();
        }
        Ok(is_cut)
    }
}
