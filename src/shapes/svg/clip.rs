//! The part of the page that a `clipPath` lets through.

use crate::geometry::shape::Region;
use usvg::{ClipPath, Fill, Group, Node, Transform};

use super::curves::Flattener;
use super::cutter::Cutter;
use crate::error::Result;

pub struct ClipReader<'a> {
    pub flattener: Flattener,
    pub cutter: &'a mut Cutter,
}

impl ClipReader<'_> {
    /// `transform` is that of the group which is clipped.
    pub fn region(&mut self, clip: &ClipPath, transform: Transform) -> Result<Region> {
        let covered = self.covered_by(clip.root(), transform.pre_concat(clip.transform()))?;
        self.within(covered, clip.clip_path(), transform)
    }

    /// The union of a clip's shapes, which may have clips of their own.
    fn covered_by(&mut self, group: &Group, outer: Transform) -> Result<Region> {
        let transform = outer.pre_concat(group.transform());
        let mut regions = Vec::new();
        for node in group.children() {
            match node {
                Node::Group(inner) => regions.push(self.covered_by(inner, transform)?),
                Node::Path(path) => {
                    let rule = path.fill().map(Fill::rule).unwrap_or_default();
                    let outline = self.flattener.fill(path.data(), rule, transform)?;
                    regions.push(self.cutter.inside(&outline)?);
                }
                _ => {}
            }
        }
        // The one corner more makes empty groups count towards the limit too.
        let corners: usize = regions.iter().map(Region::corner_count).sum();
        self.cutter.spend(corners + 1)?;
        self.within(Region::union(regions)?, group.clip_path(), transform)
    }

    fn within(&mut self, region: Region, clip: Option<&ClipPath>, transform: Transform) -> Result<Region> {
        let Some(clip) = clip else { return Ok(region) };
        region.intersection(&self.region(clip, transform)?)
    }
}
