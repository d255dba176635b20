//! Sorts the ruled sites into those that a lane can serve from a fixed record, and the others.
//!
//! `shaders/flow/lane_rules.wgsl` reads the records.

use std::collections::BTreeMap;

use crate::geometry::{GeometryRow, Link, Rule, Value};
use crate::lattice::{C, LINKS, OPPOSITE};
use crate::problem::Problem;

/// One number for each link of a site. It takes as much room as a link does.
pub type LinkSet = [f64; LINKS];

/// Those of the longest record.
pub const MOST_SETS: usize = 3;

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
    pub pushes: bool,
    /// The one signal that those may follow.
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

fn ruled_sites(rows: &[GeometryRow]) -> impl Iterator<Item = &[Link]> {
    rows.iter().flat_map(|row| row.ruled.iter().map(|site| row.links_of(site)))
}

impl LaneRules {
    /// All that `problem` has a use for.
    pub fn of(problem: &Problem) -> LaneRules {
        let mut rules = LaneRules::default();
        // The records serve the flow's populations alone.
        if problem.physics.sets.len() > 1 {
            return rules;
        }
        let mut links_of_signal: BTreeMap<u32, usize> = BTreeMap::new();
        for links in ruled_sites(&problem.geometry.rows) {
            if links.iter().all(is_curve) {
                rules.curves = true;
                rules.bent_curves |= links.iter().any(|link| link.opposite_weight != 0.0);
            } else if links.iter().all(is_push) {
                rules.pushes = true;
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
        ruled_sites(rows).any(|links| self.kind_of(links) == SiteKind::Irregular)
    }

    /// What each set in the record of such a site takes from a link.
    fn sets(self, kind: SiteKind) -> &'static [fn(&Link) -> f64] {
        const CURVE: [fn(&Link) -> f64; MOST_SETS] =
            [|link| link.weight, |link| link.own_weight, |link| link.opposite_weight];
        const PUSH: [fn(&Link) -> f64; 2] = [|link| link.value.constant, |link| link.value.scale];
        match kind {
            SiteKind::Irregular => &[],
            SiteKind::Pushed => &PUSH,
            SiteKind::Curved if self.bent_curves => &CURVE,
            SiteKind::Curved => &CURVE[..2],
        }
    }

    /// That of a site with these `links`.
    pub fn record(self, links: &[Link]) -> impl Iterator<Item = LinkSet> {
        self.sets(self.kind_of(links)).iter().map(move |number_of| {
            let mut set = LinkSet::default();
            for link in links {
                set[link.direction - 1] = number_of(link);
            }
            set
        })
    }

    /// The links of `row`, and as many more as its records take the room of.
    pub fn table_length(self, row: &GeometryRow) -> usize {
        let sets = row.ruled.iter().map(|site| self.sets(self.kind_of(row.links_of(site))).len());
        row.links.len() + sets.sum::<usize>()
    }
}
