//! What the domain's sides do to the links that cross them.

use super::signal::{Signals, Source, Term, Value};
use crate::expr::Expr;
use crate::grid::{Grid, Point, Side, centre};
use crate::lattice::{C, Q, W};
use crate::text::named_enum;

named_enum! {
    /// In the order of their claim to the link through a corner.
    SideKind {
        Inlet = "inlet", Wall = "wall", Pressure = "pressure", Outlet = "outlet", Slip = "slip", Periodic = "periodic"
    }
}

/// A stretch of a side, in lattice units. It starts where the one before it ends.
#[derive(Clone, Debug)]
pub struct Span {
    pub kind: SideKind,
    pub end: f64,
    pub velocity: [Source; 2],
    pub excess_density: Source,
}

impl Span {
    pub fn new(kind: SideKind, end: f64, velocity: [Expr; 2], excess_density: Expr) -> Span {
        Span { kind, end, velocity: velocity.map(Source::new), excess_density: Source::new(excess_density) }
    }
}

/// The spans of each side, in the order of `Side::ALL`.
pub type Sides = [Vec<Span>; 4];

#[derive(Clone, Copy, Debug)]
pub struct SideLink {
    pub kind: SideKind,
    /// The axis that the side is normal to.
    pub axis: usize,
    pub value: Value,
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
    (0..2).filter(crosses).map(move |axis| Side::new(axis, C[i][axis] < 0))
}

impl SideLinks {
    pub fn new(grid: Grid, sides: &Sides, signals: &mut Signals) -> SideLinks {
        let resolver = Resolver { grid, sides };
        let links = Side::ALL.map(|side| {
            let (normal, tangent) = (side.axis(), 1 - side.axis());
            let count = if grid.periodic[normal] { 0 } else { grid.cells()[tangent] };
            let site_links = |along: usize| {
                let mut site = [along; 2];
                site[normal] = if side.is_high() { grid.cells()[normal] - 1 } else { 0 };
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

struct Resolver<'a> {
    grid: Grid,
    sides: &'a Sides,
}

/// A span with its place on a side.
#[derive(Clone, Copy)]
struct Placed<'a> {
    span: &'a Span,
    side: Side,
    /// The edges of the first and the last cell that it holds.
    ends: [f64; 2],
}

impl<'a> Resolver<'a> {
    /// The span beside the site that is `along` cells from the low end of `side`.
    fn span(&self, side: Side, along: usize) -> Placed<'a> {
        let spans = &self.sides[side as usize];
        let index = spans.partition_point(|span| span.end.round() <= along as f64).min(spans.len() - 1);
        let start = index.checked_sub(1).map_or(0.0, |before| spans[before].end);
        Placed { span: &spans[index], side, ends: [start.round(), spans[index].end.round()] }
    }

    fn link(&self, site: [usize; 2], i: usize, signals: &mut Signals) -> SideLink {
        let at: Point = [0, 1].map(|axis| centre(site)[axis] - f64::from(C[i][axis]) / 2.0);
        let mut met: Vec<Placed<'a>> =
            sides_crossed(self.grid, site, i).map(|side| self.span(side, site[1 - side.axis()])).collect();
        met.sort_by_key(|placed| placed.span.kind as usize);
        let (owner, axis) = (met[0], met[0].side.axis());
        let mut kind = owner.span.kind;
        let mut terms: Vec<Term<'a>> = Vec::new();
        match kind {
            SideKind::Inlet | SideKind::Wall => {
                for (component, c) in C[i].into_iter().enumerate() {
                    self.add_velocity(&mut terms, &met, component, 6.0 * W[i] * f64::from(c), at);
                }
            }
            SideKind::Pressure | SideKind::Outlet => {
                met.retain(|placed| placed.span.kind == kind);
                terms.extend(met.iter().map(|placed| (1.0 / met.len() as f64, &placed.span.excess_density, at)));
            }
            // A reflected population comes from the next site along, which must reflect it too.
            SideKind::Slip | SideKind::Periodic => {
                let next = self.grid.resolve(1 - axis, site[1 - axis] as i64 - i64::from(C[i][1 - axis]));
                if next.is_none_or(|next| self.span(owner.side, next).span.kind != SideKind::Slip) {
                    kind = SideKind::Wall;
                }
            }
        }

        SideLink { kind, axis, value: signals.value(&terms) }
    }

    /// Adds `factor` times one component of the velocity at the point where a link meets `met`.
    fn add_velocity(&self, terms: &mut Vec<Term<'a>>, met: &[Placed<'a>], component: usize, factor: f64, at: Point) {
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
        let is_end = placed.span.kind == SideKind::Wall && placed.ends.contains(&at[component]);
        let wraps = self.grid.periodic[component] && placed.ends == [0.0, placed.side.length(self.grid)];
        // The two links that cross a lid at one point add and take the same mass. At a closed end
        // one of them is missing, so the other is at rest, and the lid as a whole makes none.
        match (is_end, wraps, kind(across)) {
            (true, true, _) => {
                terms.extend(placed.ends.map(|end| (factor / 2.0, source, placed.side.point(self.grid, end))));
            }
            (true, _, None | Some(SideKind::Wall | SideKind::Slip)) => {}
            _ => terms.push((factor, source, at)),
        }
    }
}
