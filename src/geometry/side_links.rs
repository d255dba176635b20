//! What the domain's sides do to the links that cross them.

use std::collections::BTreeMap;

use super::openings::Frontage;
use super::sides::span_at;
use super::signal::{Signals, Value, ValueTerm};
use super::{Boundaries, Pull, SideKind, Sides, Span};
use crate::grid::{Grid, Point, Side, centre};
use crate::lattice::{C, Q, W};

#[derive(Clone, Copy, Debug)]
pub struct SideLink {
    pub kind: SideKind,
    /// The axis that the side is normal to.
    pub axis: usize,
    pub value: Value,
    pub pull: Option<Pull>,
    pub drain_speed: Option<f64>,
    /// The type of the other side, for a link through a corner.
    pub other_kind: Option<SideKind>,
    /// The reported sides that it carries flow for. Two sides of one type share their corner.
    pub gauges: [Option<usize>; 2],
}

/// The link for every population that enters through a side, whether or not a body is in the way.
pub struct SideLinks {
    grid: Grid,
    /// By side, then site along it, then tangential component of the direction.
    links: [Vec<[Option<SideLink>; 3]>; 4],
}

/// The sides that population `i` comes through on its way to `site`.
fn sides_crossed(grid: Grid, site: [usize; 2], i: usize) -> impl Iterator<Item = Side> {
    let crosses = move |axis: &usize| grid.resolve(*axis, site[*axis] as i64 - i64::from(C[i][*axis])).is_none();
    (0..2).filter(crosses).map(move |axis| if C[i][axis] < 0 { Side::high(axis) } else { Side::low(axis) })
}

impl SideLinks {
    pub fn new(boundaries: &Boundaries, signals: &mut Signals) -> SideLinks {
        let grid = boundaries.grid;
        let inflows = Side::ALL.map(|side| InletShares::new(boundaries, side));
        let resolver = SideLinker { grid, sides: &boundaries.sides, inflows };
        let links = Side::ALL.map(|side| {
            let (normal, tangent) = (side.axis(), 1 - side.axis());
            let count = if grid.periodic[normal] { 0 } else { grid.cells()[tangent] };
            let site_links = |along: usize| {
                let site = side.site(grid, along);
                let mut links = [None; 3];
                for i in (1..Q).filter(|i| sides_crossed(grid, site, *i).next() == Some(side)) {
                    links[(C[i][tangent] + 1) as usize] = Some(resolver.link(site, i, signals));
                }
                links
            };
            (0..count).map(site_links).collect()
        });
        SideLinks { grid, links }
    }

    pub fn get(&self, site: [usize; 2], i: usize) -> Option<SideLink> {
        let side = sides_crossed(self.grid, site, i).next()?;
        let tangent = 1 - side.axis();
        self.links[side as usize][site[tangent]][(C[i][tangent] + 1) as usize]
    }
}

/// How the open stretches of a side's inlets are shared among its sites.
struct InletShares {
    frontage: Frontage,
    /// By site: the stretches whose flow it takes in.
    portions: BTreeMap<usize, Vec<[f64; 2]>>,
}

impl InletShares {
    fn new(boundaries: &Boundaries, side: Side) -> Option<InletShares> {
        let spans = boundaries.sides[side as usize].iter().enumerate();
        let inlets: Vec<(usize, &Span)> = spans
            .filter(|(_, span)| span.kind == SideKind::Inlet && !span.velocity.iter().all(|v| v.is_zero()))
            .collect();
        if inlets.is_empty() {
            return None;
        }
        let frontage = Frontage::new(boundaries, side);
        let mut portions: BTreeMap<usize, Vec<[f64; 2]>> = BTreeMap::new();
        for opening in inlets.into_iter().flat_map(|(index, span)| frontage.openings(index, span)) {
            let mut low = opening.ends[0];
            for site in opening.sites.clone().filter(|site| frontage.reaches(*site, 0)) {
                let high = if site + 1 == opening.sites.end { opening.ends[1] } else { site as f64 + 1.0 };
                portions.entry(site).or_default().push([low, high]);
                low = high;
            }
        }
        Some(InletShares { frontage, portions })
    }
}

struct SideLinker<'a> {
    grid: Grid,
    sides: &'a Sides,
    inflows: [Option<InletShares>; 4],
}

/// A span with its place on a side.
#[derive(Clone, Copy)]
struct Placed<'a> {
    span: &'a Span,
    side: Side,
}

impl<'a> SideLinker<'a> {
    /// The span beside the site that is `along` cells from the low end of `side`.
    fn span(&self, side: Side, along: usize) -> Placed<'a> {
        let spans = &self.sides[side as usize];
        Placed { span: &spans[span_at(spans, along)], side }
    }

    /// The next site along a side, unless a corner comes first.
    fn next_site(&self, side: Side, along: usize, step: i32) -> Option<usize> {
        self.grid.resolve(1 - side.axis(), along as i64 + i64::from(step))
    }

    fn link(&self, site: [usize; 2], i: usize, signals: &mut Signals) -> SideLink {
        let at: Point = [0, 1].map(|axis| centre(site)[axis] - f64::from(C[i][axis]) / 2.0);
        let mut met: Vec<Placed<'a>> =
            sides_crossed(self.grid, site, i).map(|side| self.span(side, site[1 - side.axis()])).collect();
        met.sort_by_key(|placed| placed.span.kind as usize);
        let (owner, axis) = (met[0], met[0].side.axis());
        let other_kind = met.get(1).map(|placed| placed.span.kind);
        let next = self.next_site(owner.side, site[1 - axis], -C[i][1 - axis]);
        let next_kind = next.map(|next| self.span(owner.side, next).span.kind);
        let mut kind = owner.span.kind;
        let owners: Vec<&'a Span> = met.iter().map(|placed| placed.span).filter(|span| span.kind == kind).collect();
        let share = 1.0 / owners.len() as f64;
        let mut terms: Vec<ValueTerm<'a>> = Vec::new();
        match kind {
            SideKind::Inlet | SideKind::Wall => {
                for (component, c) in C[i].into_iter().enumerate() {
                    self.add_velocity(&mut terms, &met, component, 6.0 * W[i] * f64::from(c), at);
                }
                if kind == SideKind::Inlet && C[i][1 - axis] == 0 {
                    self.complete_inflow(&mut terms, owner, site[1 - axis]);
                }
            }
            // An outlet in a wall is the mouth of a duct, whose lip stops this link.
            SideKind::Pressure | SideKind::Outlet if owner.span.pull.is_some() && next_kind == Some(SideKind::Wall) => {
                kind = SideKind::Wall;
            }
            SideKind::Pressure | SideKind::Outlet => {
                terms.extend(owners.iter().map(|span| (share, &span.excess_density, at)));
            }
            // A reflected population comes from the next site along, which must reflect it too.
            SideKind::Slip | SideKind::Periodic if next_kind != Some(SideKind::Slip) => kind = SideKind::Wall,
            SideKind::Slip | SideKind::Periodic => {}
        }
        let mean = |of: fn(Pull) -> f64| share * owners.iter().filter_map(|span| span.pull).map(of).sum::<f64>();
        SideLink {
            kind,
            axis,
            value: signals.value(&terms),
            pull: owner
                .span
                .pull
                .map(|_| Pull { strength: mean(|pull| pull.strength), reach: mean(|pull| pull.reach) }),
            drain_speed: owner.span.drain_speed,
            other_kind,
            gauges: [0, 1].map(|index| owners.get(index).and_then(|span| span.gauge)),
        }
    }

    /// A site's three links take in Simpson's rule of the flow through its cell. Where an inlet ends
    /// within a cell, or a body takes a link away, the straight link makes up the difference.
    fn complete_inflow(&self, terms: &mut Vec<ValueTerm<'a>>, inlet: Placed<'a>, along: usize) {
        let Placed { span, side } = inlet;
        let Some(InletShares { frontage, portions }) = &self.inflows[side as usize] else { return };
        let inward = side.inward();
        let (normal, tangential) = (&span.velocity[side.axis()], &span.velocity[1 - side.axis()]);
        let mut add_flow = |factor: f64, at: f64| terms.push((inward * factor, normal, side.point(self.grid, at)));
        let middle = along as f64 + 0.5;
        let portions = portions.get(&along).map_or(&[][..], Vec::as_slice);
        if portions != [[middle - 0.5, middle + 0.5]] {
            let whole_cell = (-1.0, [middle - 0.5, middle + 0.5]);
            for (sign, [low, high]) in portions.iter().map(|portion| (1.0, *portion)).chain([whole_cell]) {
                for (weight, at) in [(1.0, low), (4.0, (low + high) / 2.0), (1.0, high)] {
                    add_flow(sign * weight * (high - low) / 6.0, at);
                }
            }
        }
        for step in [-1, 1] {
            let edge = side.point(self.grid, middle + f64::from(step) / 2.0);
            if !frontage.reaches(along, step) {
                terms.push((inward / 6.0, normal, edge));
                continue;
            }
            // The flow along the side adds to one link what it takes from the next site's. Here that is missing.
            let is_closed =
                |next: usize| self.span(side, next).span.kind == SideKind::Wall || !frontage.reaches(next, -step);
            if self.next_site(side, along, step).is_some_and(is_closed) {
                terms.push((f64::from(step) / 6.0, tangential, edge));
            }
        }
    }

    /// Adds `factor` times one component of the velocity at the point where a link meets `met`.
    fn add_velocity(
        &self,
        terms: &mut Vec<ValueTerm<'a>>,
        met: &[Placed<'a>],
        component: usize,
        factor: f64,
        at: Point,
    ) {
        let across = met.iter().find(|placed| placed.side.axis() == component);
        let along = met.iter().find(|placed| placed.side.axis() != component);
        let kind = |placed: Option<&Placed<'a>>| placed.map(|placed| placed.span.kind);
        let chosen = match (kind(across), kind(along)) {
            (Some(SideKind::Inlet), _) => across,
            (_, Some(SideKind::Wall)) => along,
            (None | Some(SideKind::Pressure | SideKind::Outlet), Some(SideKind::Inlet)) => along,
            _ => None,
        };
        let Some(&placed) = chosen else { return };
        let source = &placed.span.velocity[component];
        let ends = [placed.span.start.round(), placed.span.end.round()];
        let is_end = placed.span.kind == SideKind::Wall && ends.contains(&at[component]);
        let wraps = self.grid.periodic[component] && ends == [0.0, placed.side.length(self.grid)];
        // The two links that cross a lid at one point add and take the same mass. At a closed end
        // one of them is missing, so the other is at rest, and the lid as a whole makes none.
        match (is_end, wraps, kind(across)) {
            (true, true, _) => {
                terms.extend(ends.map(|end| (factor / 2.0, source, placed.side.point(self.grid, end))));
            }
            (true, _, None | Some(SideKind::Wall | SideKind::Slip)) => {}
            _ => terms.push((factor, source, at)),
        }
    }
}
