//! All the shapes of one moving body, and what they add up to.

use super::edges::edges_of;
use super::piece::{Form, Piece};
use super::probes::{Probe, ProbeGroup};
use crate::error::Result;
use crate::geometry::Part;
use crate::geometry::shape::{Region, Shape, cross, distance, dot, minus, plus, scaled};
use crate::grid::Point;

/// In cells: the radius of a probe on an outline, and the most that two are apart.
const PROBE_RADIUS: f64 = 0.25;
const PROBE_SPACING: f64 = 1.0;
/// A surface that is longer than this many spacings gets fewer probes.
const MOST_PROBES: f64 = 16_384.0;

#[derive(Clone, Debug)]
pub struct Figure {
    pub pieces: Vec<Piece>,
    pub probes: Vec<ProbeGroup>,
    /// How far its surface gets from the pivot.
    pub radius: f64,
    pub perimeter: f64,
    /// The fluid's first answer to a sudden turn about the pivot, as a torque for each unit of spin.
    pub turning_resistance: f64,
}

impl Figure {
    /// Contacts are sought up to `contact_reach` from it.
    pub fn new(parts: &[&Part], pivot: Point, contact_reach: f64) -> Result<Figure> {
        let mut figure =
            Figure { pieces: Vec::new(), probes: Vec::new(), radius: 0.0, perimeter: 0.0, turning_resistance: 0.0 };
        for of_entry in parts.chunk_by(|one, other| one.entry == other.entry) {
            let is_inverted = of_entry[0].invert;
            if is_inverted && of_entry.len() > 1 {
                // The parts of a drawing invert together.
                let union = Region::of_shapes(&Vec::from_iter(of_entry.iter().map(|part| &part.shape)))?;
                figure.add(&Shape::Outline(union.into_outline()), is_inverted, pivot, contact_reach)?;
                continue;
            }
            for part in of_entry {
                figure.add(&part.shape, is_inverted, pivot, contact_reach)?;
            }
        }
        Ok(figure)
    }

    pub fn is_inverted(&self) -> bool {
        self.pieces.iter().any(|piece| piece.is_inverted)
    }

    /// Of two bodies, that with the lower rank feels for the other. It is the smaller.
    pub fn rank(&self) -> f32 {
        if self.is_inverted() { f32::MAX } else { self.radius as f32 }
    }

    pub fn all_probes(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().flat_map(|group| &group.probes)
    }

    fn add(&mut self, shape: &Shape, is_inverted: bool, pivot: Point, contact_reach: f64) -> Result<()> {
        let piece = Piece::new(shape, is_inverted, pivot, contact_reach)?;
        let edges = Vec::from_iter(edges_of(shape).into_iter().map(|edge| edge.map(|end| minus(end, pivot))));
        let perimeter: f64 = edges.iter().map(|[from, to]| distance(*from, *to)).sum();
        let spacing = PROBE_SPACING.max(perimeter / MOST_PROBES);
        let mut probes: Vec<Probe> = Vec::new();
        for &[from, to] in edges.iter().filter(|[from, to]| from != to) {
            self.radius = self.radius.max(distance(from, [0.0; 2]));
            let length = distance(from, to);
            let count = (length / spacing).ceil();
            let tangent = scaled(minus(to, from), 1.0 / length);
            for index in 0..count as usize {
                let at = plus(from, scaled(tangent, (index as f64 + 0.5) * length / count));
                // Sliding meets a third of the resistance that pushing does.
                self.turning_resistance +=
                    (dot(at, tangent).powi(2) + cross(at, tangent).powi(2) / 3.0) * length / count;
                let probe = probe_inside(&piece, at, [-tangent[1], tangent[0]]);
                if probes.last().is_none_or(|last| distance(last.at, probe.at) > spacing / 4.0) {
                    probes.push(probe);
                }
            }
        }
        if let (Form::Circle { radius }, false) = (&piece.form, is_inverted) {
            probes = vec![Probe::new(piece.centre, *radius)];
        }
        self.probes.extend(ProbeGroup::all_of(&probes));
        self.perimeter += perimeter;
        self.pieces.push(piece);
        Ok(())
    }
}

/// One that touches the surface `at` a point from within. `normal` may point either way.
fn probe_inside(piece: &Piece, at: Point, normal: Point) -> Probe {
    let [left, right] = [1.0, -1.0].map(|sense| plus(at, scaled(normal, sense * PROBE_RADIUS)));
    let is_solid = |point: Point| piece.contains(minus(point, piece.centre));
    match [left, right].into_iter().find(|point| is_solid(*point)) {
        Some(inside) => Probe::new(inside, PROBE_RADIUS),
        // The plate is thinner than a probe.
        None => Probe::new(at, 0.0),
    }
}
