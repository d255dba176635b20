//! The bodies as a page draws them, and finds them under the pointer. All is in the base grid's cells.

use std::fmt::Write;

use serde::Serialize;

use crate::case::Plan;
use crate::geometry::Part;
use crate::geometry::shape::{Bounds, Shape};
use crate::grid::Point;
use crate::render::BodyDrawing;

/// A page could not draw more in every frame. The latest are listed, and the others show as cells.
const MOST_BODIES: usize = 500;
const MOST_CORNERS: usize = 50_000;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
enum Material {
    Solid,
    /// The scalar shows through it.
    Conductor,
    Porous,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShapePath {
    /// As SVG writes one.
    path: String,
    is_even_odd: bool,
}

/// One `[[body]]` table.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BodyOutline {
    entry: usize,
    name: String,
    material: Material,
    /// Empty if it shows as cells.
    shapes: Vec<ShapePath>,
    is_inverted: bool,
    bounds: [Point; 2],
    moving: Option<MovingOutline>,
}

#[derive(Serialize)]
struct MovingOutline {
    /// Among the poses of a frame.
    index: usize,
    /// Where the shapes are given.
    pivot: Point,
}

pub struct Outlines {
    pub bodies: Vec<BodyOutline>,
    pub drawing: BodyDrawing,
}

fn corners(shape: &Shape) -> usize {
    if let Shape::Outline(outline) = shape { outline.corner_count() } else { 1 }
}

fn path_of(shape: &Shape) -> Option<ShapePath> {
    match shape {
        Shape::Circle { centre: [x, y], radius } => {
            let half_turn = |to: f64| format!("A{radius} {radius} 0 0 0 {to} {y}");
            let path = format!("M{} {y}{}{}Z", x + radius, half_turn(x - radius), half_turn(x + radius));
            Some(ShapePath { path, is_even_odd: false })
        }
        Shape::Outline(outline) => {
            let mut path = String::new();
            for ring in outline.rings.iter().filter(|ring| !ring.is_empty()) {
                path.push('M');
                for [x, y] in ring {
                    _ = write!(path, "{} {} ", *x as f32, *y as f32);
                }
                path.push('Z');
            }
            Some(ShapePath { path, is_even_odd: outline.even_odd })
        }
        Shape::Mask(_) => None,
    }
}

impl Outlines {
    pub fn of(plan: &Plan) -> Outlines {
        let boundaries = &plan.boundaries;
        let same_entry = |one: &Part, other: &Part| one.entry == other.entry;
        let solid = boundaries.parts.chunk_by(same_entry).map(|parts| {
            let material = if parts[0].conducts() { Material::Conductor } else { Material::Solid };
            (parts, material)
        });
        let porous = boundaries.porous.chunk_by(same_entry).map(|parts| (parts, Material::Porous));
        let tables = Vec::from_iter(porous.chain(solid));

        let mut drawing = if tables.len() > MOST_BODIES { BodyDrawing::Cells } else { BodyDrawing::Outlines };
        let mut corners_left = MOST_CORNERS;
        let mut bodies = Vec::new();
        for &(parts, material) in &tables[tables.len().saturating_sub(MOST_BODIES)..] {
            let first = &parts[0];
            let own_corners: usize = parts.iter().map(|part| corners(&part.shape)).sum();
            // The outside of several shapes has no outline.
            let has_outline = own_corners <= corners_left && (parts.len() == 1 || !first.invert);
            let mut shapes = Vec::new();
            if has_outline {
                corners_left -= own_corners;
                shapes.extend(parts.iter().filter_map(|part| path_of(&part.shape)));
            }
            if shapes.is_empty() {
                drawing = BodyDrawing::Cells;
            }
            let Bounds { min, max } = Bounds::around(parts.iter().map(|part| &part.shape));
            let moving = plan.motion.as_ref().and_then(|motion| {
                let index = motion.index_of(first.body)?;
                Some(MovingOutline { index, pivot: motion.bodies[index].pivot })
            });
            bodies.push(BodyOutline {
                entry: first.entry,
                name: boundaries.bodies[first.body].clone(),
                material,
                shapes,
                is_inverted: first.invert,
                bounds: [min, max],
                moving,
            });
        }
        Outlines { bodies, drawing }
    }
}
