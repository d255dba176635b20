//! Sorts the ruled sites into those that a lane can serve from a fixed record, and the others.
//!
//! `records.rs` writes the records.

use std::collections::BTreeMap;

use crate::geometry::{GeometryRow, Link, Rule, RuledSite, Value, link_bit};
use crate::lattice::{C, OPPOSITE, Q};
use crate::problem::Problem;

/// In the order in which a slab stores their links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum SiteKind {
    /// Only the loop over its links can serve it.
    Irregular,
    /// Its links bounce back and add a value: an inlet or a lid.
    Pushed,
    /// Beside a curved wall at rest.
    Curved,
}

/// What the records of one solver hold. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaneRules {
    pub curves: bool,
    /// Whether those also read the population that moves away from the wall at the site behind.
    pub bent_curves: bool,
    /// Whether a site of those has walls at both ends of a line.
    pub pinched_curves: bool,
    pub pushes: bool,
    /// Whether those have a part that never changes.
    pub steady_pushes: bool,
    /// The one signal that their other part may follow.
    pub push_signal: Option<u32>,
}

fn is_push(link: &Link) -> bool {
    link.rule == Rule::Blend && link.weight == 0.0
}

fn is_curve(link: &Link) -> bool {
    let taps_site_behind = link.tap_offset == C[link.direction] && link.tap == OPPOSITE[link.direction];
    let needs_no_tap = link.weight == 0.0 && link.opposite_weight == 0.0;
    link.rule == Rule::Wall && link.value == Value::default() && (taps_site_behind || needs_no_tap)
}

/// Whether the `flags` of a site block the link in `direction` and the opposite one.
pub fn is_pinched(flags: u16, direction: usize) -> bool {
    let both = link_bit(direction) | link_bit(OPPOSITE[direction]);
    flags & both == both
}

/// A site that has rules.
#[derive(Clone, Copy)]
pub struct SiteRules<'a> {
    pub flags: u16,
    pub links: &'a [Link],
}

impl SiteRules<'_> {
    pub fn of<'a>(row: &'a GeometryRow, site: &RuledSite) -> SiteRules<'a> {
        SiteRules { flags: row.flags_at(site.x as usize), links: row.links_of(site) }
    }
}

fn ruled_sites(rows: &[GeometryRow]) -> impl Iterator<Item = SiteRules<'_>> {
    rows.iter().flat_map(|row| row.ruled.iter().map(|site| SiteRules::of(row, site)))
}

impl LaneRules {
    /// All that `problem` has a use for.
    pub fn of(problem: &Problem) -> LaneRules {
        let mut rules = LaneRules::default();

        let mut links_of_signal: BTreeMap<u32, usize> = BTreeMap::new();
        for SiteRules { flags, links } in ruled_sites(&problem.geometry.rows) {
            if links.iter().all(is_curve) {
                rules.curves = true;
                rules.bent_curves |= links.iter().any(|link| link.opposite_weight != 0.0);
                rules.pinched_curves |= (1..Q).any(|direction| is_pinched(flags, direction));
            } else if links.iter().all(is_push) {
                rules.pushes = true;
                rules.steady_pushes |= links.iter().any(|link| link.value.constant != 0.0);
                for link in links.iter().filter(|link| link.value.scale != 0.0) {
                    *links_of_signal.entry(link.value.signal).or_default() += 1;
                }
            }
        }
        rules.push_signal = links_of_signal.into_iter().max_by_key(|(_, links)| *links).map(|(signal, _)| signal);
        rules
    }

    pub fn kind_of(self, links: &[Link]) -> SiteKind {
        let is_held = |value: Value| value.scale == 0.0 || self.push_signal == Some(value.signal);
        if self.curves && links.iter().all(is_curve) {
            SiteKind::Curved
        } else if self.pushes && links.iter().all(|link| is_push(link) && is_held(link.value)) {
            SiteKind::Pushed
        } else {
            SiteKind::Irregular
        }
    }

    /// `None` if the site has no rules.
    pub fn kind_at(self, row: &GeometryRow, x: usize) -> Option<SiteKind> {
        row.is_ruled(x).then(|| self.kind_of(row.links_at(x)))
    }

    pub fn leaves_any_irregular(self, rows: &[GeometryRow]) -> bool {
        ruled_sites(rows).any(|site| self.kind_of(site.links) == SiteKind::Irregular)
    }
}
