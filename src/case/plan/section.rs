//! The bodies whose shapes have a measure of their own: an airfoil's chord, and a circle's angle.

use std::collections::BTreeMap;

use crate::case::keys::{BodyKeys, ShapeKind};
use crate::geometry::Boundaries;
use crate::geometry::shape::{dot, minus, plus, scaled};
use crate::grid::Point;
use crate::motion::{MovingBody, Pose};
use crate::units::Units;

/// Of the chord, from the nose: where the moment on a thin airfoil does not change with its angle.
const MOMENT_CENTRE: f64 = 0.25;

/// In the case's units.
#[derive(Clone, Copy, Debug)]
pub enum Section {
    /// The first airfoil among a body's shapes.
    Airfoil(Chord),
    /// A body that is one circle.
    Circle { centre: Point },
}

#[derive(Clone, Copy, Debug)]
pub struct Chord {
    nose: Point,
    /// From the nose to the tail.
    pub span: Point,
    /// From the quarter chord to the centroid of the whole body.
    pub lever: Point,
}

impl Section {
    /// Once its `body` has moved to `pose`.
    pub fn moved(self, body: &MovingBody, pose: Pose, units: Units) -> Section {
        let axes = pose.axes();
        let carried = |point: Point| units.to_case(axes.to_domain(minus(units.to_lattice(point), body.pivot)));
        match self {
            Section::Airfoil(Chord { nose, span, lever }) => {
                Section::Airfoil(Chord { nose: carried(nose), span: axes.turned(span), lever: axes.turned(lever) })
            }
            Section::Circle { centre } => Section::Circle { centre: carried(centre) },
        }
    }
}

impl Chord {
    /// x/c: 0 at the nose, and 1 at the tail.
    pub fn share_at(self, point: Point) -> f64 {
        dot(minus(point, self.nose), self.span) / dot(self.span, self.span)
    }

    fn of(keys: &BodyKeys, centroid: Point) -> Option<Chord> {
        let nose = keys.leading_edge?;
        let (sin, cos) = keys.angle_of_attack.to_radians().sin_cos();
        let span = scaled([cos, -sin], keys.chord?);
        Some(Chord { nose, span, lever: minus(centroid, plus(nose, scaled(span, MOMENT_CENTRE))) })
    }
}

/// By the index of the body. `entries` are the case's own.
pub fn sections(entries: &[BodyKeys], boundaries: &Boundaries, units: Units) -> BTreeMap<usize, Section> {
    let mut shapes_of_bodies: BTreeMap<usize, Vec<&BodyKeys>> = BTreeMap::new();
    for part in boundaries.all_parts() {
        shapes_of_bodies.entry(part.body).or_default().extend(entries.get(part.entry));
    }
    let is_airfoil = |keys: &BodyKeys| keys.shape.get() == ShapeKind::Airfoil;
    // They take long to find for a tangled drawing.
    let centroids = if entries.iter().any(is_airfoil) { boundaries.centres() } else { Vec::new() };

    let mut sections = BTreeMap::new();
    for (body, shapes) in shapes_of_bodies {
        let section = match (shapes.iter().find(|keys| is_airfoil(keys)), &shapes[..]) {
            (Some(airfoil), _) => Chord::of(airfoil, units.to_case(centroids[body])).map(Section::Airfoil),
            (None, [only]) => only.center.map(|centre| Section::Circle { centre }),
            (None, _) => None,
        };
        sections.extend(section.map(|section| (body, section)));
    }
    sections
}
