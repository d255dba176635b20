//! Measures the fronts that spread from the entries, on one copy of the domain.

use super::link_graph::{LinkGraph, STRAIGHT_LENGTH, UNREACHED};
use crate::geometry::SideOpening;
use crate::grid::Point;

/// In the domain's cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passage {
    /// The sum of length over width: pressure drop over density and the growth of the flow rate.
    pub inertance: f64,
    /// Pressure drop over dynamic viscosity and flow rate.
    pub resistance: f64,
    /// Of all the fluid that the entries reach.
    pub area: f64,
    /// The least width that all of the flow must pass.
    pub narrowest: f64,
    pub narrowest_at: Point,
}

impl Passage {
    /// Of the straight channel that has this ratio of inertance, L / w, to resistance, 12 L / w³.
    pub fn typical_width(&self) -> f64 {
        if self.resistance > 0.0 { (12.0 * self.inertance / self.resistance).sqrt() } else { f64::INFINITY }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// `None` if no entry leads to an exit.
    pub passage: Option<Passage>,
    /// The indices of the entries that are known to lead to no exit.
    pub dead_ends: Vec<usize>,
}

/// One cross-section, in the cells of the copy.
#[derive(Clone, Copy, Default)]
struct Front {
    width: f64,
    /// The sum over its sites of the squared distance from the nearest wall.
    conductance: f64,
    /// Any one of its sites.
    site: usize,
}

pub fn survey_graph(graph: &LinkGraph, entries: &[&SideOpening], exits: &[&SideOpening]) -> Survey {
    let sites_of_entries: Vec<Vec<usize>> = entries.iter().map(|entry| graph.sites_of(entry)).collect();
    let (from_entries, from_walls) =
        rayon::join(|| graph.distances(&sites_of_entries.concat()), || graph.distances(&graph.wall_sites()));
    let front_of = |site: usize| from_entries[site] / STRAIGHT_LENGTH;

    let mut exit_sites: Vec<usize> = exits.iter().flat_map(|exit| graph.sites_of(exit)).collect();
    exit_sites.retain(|site| from_entries[*site] != UNREACHED);
    let Some(last_front) = exit_sites.iter().map(|site| front_of(*site)).min() else {
        return Survey { passage: None, dead_ends: (0..entries.len()).collect() };
    };

    // A site's lag is how many fronts it lies before the last. It carries the flow only if a way leads from it to an
    // exit on which the lag never grows. From a dead end, every way first goes back towards the entries.
    let lag = |site: usize| last_front.saturating_sub(front_of(site));
    let worst_lags = graph.least_costs(&exit_sites, |step| step.cost_before.max(lag(step.to)));
    let carries_flow = |site: &usize| front_of(*site) <= last_front && worst_lags[*site] == lag(*site);

    let mut fronts = vec![Front::default(); last_front as usize + 1];
    for site in (0..from_entries.len()).filter(carries_flow) {
        let front = &mut fronts[front_of(site) as usize];
        front.width += 1.0;
        front.conductance += cells_from_wall(from_walls[site]).powi(2);
        front.site = site;
    }
    fronts.retain(|front| front.width > 0.0);

    let reached_sites = from_entries.iter().filter(|distance| **distance != UNREACHED).count();
    let is_dead_end = |entry: &usize| sites_of_entries[*entry].iter().all(|site| worst_lags[*site] == UNREACHED);
    Survey {
        passage: passage_through(graph, &fronts, reached_sites),
        dead_ends: (0..entries.len()).filter(is_dead_end).collect(),
    }
}

/// `distance` is from the nearest site beside a wall, which is half a cell from it.
fn cells_from_wall(distance: u32) -> f64 {
    if distance == UNREACHED { f64::INFINITY } else { 0.5 + f64::from(distance) / f64::from(STRAIGHT_LENGTH) }
}

/// The fronts are in series, and each is a cell of the copy long.
fn passage_through(graph: &LinkGraph, fronts: &[Front], reached_sites: usize) -> Option<Passage> {
    let scale = graph.view.scale;
    let narrowest = fronts.iter().min_by(|a, b| a.width.total_cmp(&b.width))?;
    Some(Passage {
        inertance: fronts.iter().map(|front| 1.0 / front.width).sum(),
        resistance: fronts.iter().map(|front| scale * scale / front.conductance).sum(),
        area: reached_sites as f64 / (scale * scale),
        narrowest: narrowest.width / scale,
        narrowest_at: graph.position(narrowest.site),
    })
}
