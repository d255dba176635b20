//! What a drawing paints, as clipped outlines from the bottom up.

use usvg::{BlendMode, ClipPath, Fill, Group, Node, PaintOrder, Path, Stroke, Transform};

use super::clip::ClipReader;
use super::curves::Flattener;
use super::cutter::Cutter;
use super::document::SvgDocument;
use super::limits::too_many_points;
use super::paint::Paint;
use crate::error::Result;
use crate::geometry::shape::{Outline, signed_area};
use crate::grid::Point;
use crate::shapes::limits::MAX_POINTS;
use crate::shapes::reading::doubt;
use crate::warning::Warning;

/// In cells: how far a stroke may stand out of its own fill without being missed.
const HAIRLINE: f64 = 0.5;
/// As a share of the page: a smaller triangle is three points in a line, but for rounding.
const NO_AREA: f64 = 1e-12;
/// Transforms are in `f32`, so two ways to multiply the same ones agree only to a few digits.
const TRANSFORM_TOLERANCE: f32 = 1e-4;

/// Whether strokes become layers, as fills do.
#[derive(Clone, Copy, PartialEq)]
pub enum Strokes {
    Painted,
    LeftOut,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LayerKind {
    Fill,
    Stroke,
}

/// One fill or one stroke.
pub struct PaintedLayer {
    pub outline: Outline,
    pub paint: Paint,
    pub kind: LayerKind,
    /// Which of the visible paths it belongs to, from 1.
    pub path_number: usize,
}

#[derive(Default)]
pub struct LayerStack {
    pub layers: Vec<PaintedLayer>,
    /// The visible paths, with those that have only a stroke.
    pub path_count: usize,
    /// In cells: the width of each stroke that is left out, though it would add to the shape.
    pub missed_strokes: Vec<f64>,
    /// Whether any path has a fill, even one that is clipped away.
    pub has_fill: bool,
    /// Whether a clip took anything away.
    pub is_clipped: bool,
    /// Whether a path lies away from its `abs_transform`, which usvg gets wrong for some uses of a `symbol`.
    pub is_moved: bool,
    pub doubts: Vec<Warning>,
}

impl LayerStack {
    /// `cells` is the page's size on the grid.
    pub fn of(document: &SvgDocument, cells: Point, strokes: Strokes, cutter: &mut Cutter) -> Result<LayerStack> {
        let flattener = Flattener { pixels: document.size(), cells };
        let mut collector = LayerCollector { flattener, strokes, cutter, point_count: 0, stack: LayerStack::default() };
        collector.add_group(document.tree.root(), Inherited { transform: Transform::identity(), opacity: 1.0 })?;
        let mut stack = collector.stack;
        stack.layers.retain(|layer| !layer.outline.rings.is_empty());
        Ok(stack)
    }
}

/// What the groups around a path do to it.
#[derive(Clone, Copy)]
struct Inherited {
    transform: Transform,
    opacity: f32,
}

/// Walks a drawing's tree in the order in which a viewer paints it.
struct LayerCollector<'a> {
    flattener: Flattener,
    strokes: Strokes,
    cutter: &'a mut Cutter,
    point_count: usize,
    stack: LayerStack,
}

impl LayerCollector<'_> {
    fn add_group(&mut self, group: &Group, outer: Inherited) -> Result<()> {
        if group.opacity().get() == 0.0 {
            return Ok(());
        }
        self.warn_of_effects(group);
        let inherited = Inherited {
            transform: outer.transform.pre_concat(group.transform()),
            opacity: outer.opacity * group.opacity().get(),
        };
        let first_layer = self.stack.layers.len();
        for node in group.children() {
            match node {
                Node::Group(inner) => self.add_group(inner, inherited)?,
                Node::Path(path) if path.is_visible() => self.add_path(path, inherited)?,
                _ => {}
            }
        }
        if let Some(clip) = group.clip_path() {
            self.clip_layers_from(first_layer, clip, inherited.transform)?;
        }
        Ok(())
    }

    fn warn_of_effects(&mut self, group: &Group) {
        if group.mask().is_some() {
            let fix = "make it a clip, or cut the paths themselves";
            self.warn_once("a mask is ignored, so what it hides is read too", fix);
        }
        if !group.filters().is_empty() {
            self.warn_once("a filter is ignored, so its shape is read without it", "remove the filter");
        }
        if group.blend_mode() != BlendMode::Normal {
            self.warn_once("a blend mode is ignored", "combine those paths into one");
        }
    }

    fn clip_layers_from(&mut self, first_layer: usize, clip: &ClipPath, transform: Transform) -> Result<()> {
        let mut reader = ClipReader { flattener: self.flattener, cutter: self.cutter };
        let region = reader.region(clip, transform)?;
        for layer in &mut self.stack.layers[first_layer..] {
            if let Some(clipped) = self.cutter.clipped(&layer.outline, &region)? {
                layer.outline = clipped;
                self.stack.is_clipped = true;
            }
        }
        Ok(())
    }

    fn add_path(&mut self, path: &Path, inherited: Inherited) -> Result<()> {
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0);
        let stroke = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0);
        if fill.is_none() && stroke.is_none() {
            return Ok(());
        }
        self.stack.path_count += 1;
        self.stack.is_moved |= !are_alike(inherited.transform, path.abs_transform());
        let first_layer = self.stack.layers.len();
        if let Some(fill) = fill {
            self.add_fill(path, fill, inherited)?;
        }
        if let Some(stroke) = stroke {
            match self.strokes {
                Strokes::Painted => self.add_stroke(path, stroke, inherited)?,
                Strokes::LeftOut => self.leave_out_stroke(path, stroke, fill, inherited.transform)?,
            }
        }
        if path.paint_order() == PaintOrder::StrokeAndFill {
            self.stack.layers[first_layer..].reverse();
        }
        Ok(())
    }

    fn add_fill(&mut self, path: &Path, fill: &Fill, inherited: Inherited) -> Result<()> {
        let outline = self.flattener.fill(path.data(), fill.rule(), inherited.transform)?;
        self.stack.has_fill |= !outline.rings.is_empty();
        self.add_layer(LayerKind::Fill, outline, fill.paint(), inherited.opacity * fill.opacity().get())
    }

    fn add_stroke(&mut self, path: &Path, stroke: &Stroke, inherited: Inherited) -> Result<()> {
        let Some(edge) = self.flattener.stroke(path.data(), stroke, inherited.transform)? else {
            self.warn_once("a stroke is ignored, as it has no extent or too many dashes", "convert it to a path");
            return Ok(());
        };
        let outline = self.cutter.inside(&edge)?.into_outline();
        self.add_layer(LayerKind::Stroke, outline, stroke.paint(), inherited.opacity * stroke.opacity().get())
    }

    /// Notes the stroke as missed, unless it is only a hairline round its own fill.
    fn leave_out_stroke(
        &mut self,
        path: &Path,
        stroke: &Stroke,
        fill: Option<&Fill>,
        transform: Transform,
    ) -> Result<()> {
        let width = f64::from(stroke.width().get()) * self.flattener.cells_a_unit(transform);
        if fill.is_none() || width / 2.0 > HAIRLINE || self.has_straight_subpath(path, transform)? {
            self.stack.missed_strokes.push(width);
        }
        Ok(())
    }

    /// A line has the default fill like any path, but nothing for it to fill.
    fn has_straight_subpath(&self, path: &Path, transform: Transform) -> Result<bool> {
        let subpaths = self.flattener.subpaths(path.data(), transform)?;
        Ok(subpaths.iter().any(|subpath| is_straight(subpath)))
    }

    fn add_layer(&mut self, kind: LayerKind, outline: Outline, paint: &usvg::Paint, opacity: f32) -> Result<()> {
        if matches!(paint, usvg::Paint::Pattern(_)) {
            self.warn_once("a pattern is read as plain black paint", "draw its shapes as paths, or use a plain fill");
        }
        // A ring's first point is where it starts from, and its last may repeat that.
        self.point_count += outline.corner_count() - outline.rings.len();
        if self.point_count > MAX_POINTS {
            return Err(too_many_points());
        }
        let paint = Paint::of(paint, opacity);
        self.stack.layers.push(PaintedLayer { outline, paint, kind, path_number: self.stack.path_count });
        Ok(())
    }

    fn warn_once(&mut self, finding: &str, fix: &str) {
        if !self.stack.doubts.iter().any(|known| known.finding == finding) {
            self.stack.doubts.push(doubt(finding, fix));
        }
    }
}

fn is_straight(points: &[Point]) -> bool {
    points.len() > 1 && points.windows(2).all(|edge| signed_area(&[points[0], edge[0], edge[1]]).abs() < NO_AREA)
}

fn are_alike(first: Transform, second: Transform) -> bool {
    let entries = |matrix: Transform| [matrix.sx, matrix.kx, matrix.ky, matrix.sy, matrix.tx, matrix.ty];
    let mut pairs = entries(first).into_iter().zip(entries(second));
    pairs.all(|(a, b)| (a - b).abs() <= TRANSFORM_TOLERANCE * a.abs().max(1.0))
}
