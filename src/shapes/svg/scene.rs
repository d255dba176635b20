//! What a drawing paints, as clipped outlines from the bottom up.

use usvg::Transform;

use super::curves::{Flattener, too_many_points};
use super::cutter::Cutter;
use super::document::Document;
use crate::error::Result;
use crate::geometry::shape::{Outline, signed_area};
use crate::grid::Point;
use crate::shapes::region::Region;
use crate::shapes::tone::brightness;
use crate::shapes::{MAX_POINTS, doubt};
use crate::warning::Warning;

/// In cells: how far a stroke may stand out of its own fill without being missed.
const HAIRLINE: f64 = 0.5;

/// Brightness and opacity run from 0 to 1.
#[derive(Clone, Copy)]
pub struct Paint {
    pub darkest: f32,
    pub lightest: f32,
    /// Where it is least.
    pub opacity: f32,
}

impl Paint {
    pub fn brightness(self) -> f32 {
        (self.darkest + self.lightest) / 2.0
    }

    /// More than half transparent, at least in places.
    pub fn is_faint(self) -> bool {
        self.opacity < 0.5
    }
}

/// One fill or one stroke.
pub struct Layer {
    pub outline: Outline,
    pub paint: Paint,
    pub is_stroke: bool,
    /// Counts the visible paths, from 1.
    pub path: usize,
}

#[derive(Default)]
pub struct LayerStack {
    pub layers: Vec<Layer>,
    /// The visible paths, with those that have only a stroke.
    pub paths: usize,
    /// In cells: the width of each stroke that is left out, though it would add to the shape.
    pub missed_strokes: Vec<f64>,
    pub has_fill: bool,
    /// Whether a clip took anything away.
    pub is_clipped: bool,
    /// Whether a path lies away from its `abs_transform`, which usvg gets wrong for some uses of a `symbol`.
    pub is_moved: bool,
    pub doubts: Vec<Warning>,
}

/// What the groups around a path do to it.
#[derive(Clone, Copy)]
struct Context {
    transform: Transform,
    opacity: f32,
}

struct LayerCollector<'a> {
    flattener: Flattener,
    with_strokes: bool,
    cutter: &'a mut Cutter,
    points: usize,
    scene: LayerStack,
}

impl LayerStack {
    pub fn of(document: &Document, cells: Point, with_strokes: bool, cutter: &mut Cutter) -> Result<LayerStack> {
        let flattener = Flattener { pixels: document.size(), cells };
        let mut painter = LayerCollector { flattener, with_strokes, cutter, points: 0, scene: LayerStack::default() };
        painter.add_group(document.tree.root(), Context { transform: Transform::identity(), opacity: 1.0 })?;
        painter.scene.layers.retain(|layer| !layer.outline.rings.is_empty());
        Ok(painter.scene)
    }
}

fn is_same(a: Transform, b: Transform) -> bool {
    let [a, b] = [a, b].map(|matrix| [matrix.sx, matrix.kx, matrix.ky, matrix.sy, matrix.tx, matrix.ty]);
    a.into_iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-4 * a.abs().max(1.0))
}

impl LayerCollector<'_> {
    fn doubt(&mut self, finding: &str, fix: &str) {
        if !self.scene.doubts.iter().any(|known| known.finding == finding) {
            self.scene.doubts.push(doubt(finding, fix));
        }
    }

    fn add_group(&mut self, group: &usvg::Group, outer: Context) -> Result<()> {
        if group.opacity().get() == 0.0 {
            return Ok(());
        }
        let context = Context {
            transform: outer.transform.pre_concat(group.transform()),
            opacity: outer.opacity * group.opacity().get(),
        };
        if group.mask().is_some() {
            self.doubt(
                "a mask is ignored, so what it hides is read too",
                "make it a clip, or cut the paths themselves",
            );
        }
        if !group.filters().is_empty() {
            self.doubt("a filter is ignored, so its shape is read without it", "remove the filter");
        }
        if group.blend_mode() != usvg::BlendMode::Normal {
            self.doubt("a blend mode is ignored", "combine those paths into one");
        }
        let first_layer = self.scene.layers.len();
        for node in group.children() {
            match node {
                usvg::Node::Group(inner) => self.add_group(inner, context)?,
                usvg::Node::Path(path) if path.is_visible() => self.add_path(path, context)?,
                _ => {}
            }
        }
        if let Some(clip) = group.clip_path() {
            let clip = self.clip_region(clip, context.transform)?;
            for layer in &mut self.scene.layers[first_layer..] {
                self.scene.is_clipped |= self.cutter.clip(&mut layer.outline, &clip)?;
            }
        }
        Ok(())
    }

    /// `transform` is that of the group which is clipped.
    fn clip_region(&mut self, clip: &usvg::ClipPath, transform: Transform) -> Result<Region> {
        let own = self.covered_by(clip.root(), transform.pre_concat(clip.transform()))?;
        self.within(own, clip.clip_path(), transform)
    }

    /// The union of a clip's shapes, which may have clips of their own.
    fn covered_by(&mut self, group: &usvg::Group, outer: Transform) -> Result<Region> {
        let transform = outer.pre_concat(group.transform());
        let mut regions = Vec::new();
        for node in group.children() {
            match node {
                usvg::Node::Group(inner) => regions.push(self.covered_by(inner, transform)?),
                usvg::Node::Path(path) => {
                    let rule = path.fill().map(usvg::Fill::rule).unwrap_or_default();
                    regions.push(self.cutter.inside(&self.flattener.fill(path.data(), rule, transform)?)?);
                }
                _ => {}
            }
        }
        self.cutter.spend(1 + regions.iter().map(Region::corner_count).sum::<usize>())?;
        self.within(Region::union(regions)?, group.clip_path(), transform)
    }

    fn within(&mut self, region: Region, clip: Option<&usvg::ClipPath>, transform: Transform) -> Result<Region> {
        let Some(clip) = clip else { return Ok(region) };
        region.intersection(&self.clip_region(clip, transform)?)
    }

    fn add_path(&mut self, path: &usvg::Path, context: Context) -> Result<()> {
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0);
        let stroke = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0);
        if fill.is_none() && stroke.is_none() {
            return Ok(());
        }
        self.scene.paths += 1;
        self.scene.is_moved |= !is_same(context.transform, path.abs_transform());
        let first_layer = self.scene.layers.len();
        if let Some(fill) = fill {
            let outline = self.flattener.fill(path.data(), fill.rule(), context.transform)?;
            self.scene.has_fill |= !outline.rings.is_empty();
            let paint = self.paint(fill.paint(), context.opacity * fill.opacity().get());
            self.add_layer(Layer { outline, paint, is_stroke: false, path: self.scene.paths })?;
        }
        match stroke {
            Some(stroke) if self.with_strokes => self.add_stroke(path, stroke, context)?,
            Some(stroke) => {
                let width = f64::from(stroke.width().get()) * self.flattener.cells_a_unit(context.transform);
                if fill.is_none() || width / 2.0 > HAIRLINE || self.has_bare_line(path, context)? {
                    self.scene.missed_strokes.push(width);
                }
            }
            None => {}
        }
        if path.paint_order() == usvg::PaintOrder::StrokeAndFill {
            self.scene.layers[first_layer..].reverse();
        }
        Ok(())
    }

    /// A line has the default fill like any path, but nothing for it to fill.
    fn has_bare_line(&self, path: &usvg::Path, context: Context) -> Result<bool> {
        let is_bare = |line: &Vec<Point>| {
            line.len() > 1 && line.windows(2).all(|edge| signed_area(&[line[0], edge[0], edge[1]]).abs() < 1e-12)
        };
        Ok(self.flattener.subpaths(path.data(), context.transform)?.iter().any(is_bare))
    }

    fn add_stroke(&mut self, path: &usvg::Path, stroke: &usvg::Stroke, context: Context) -> Result<()> {
        let Some(edge) = self.flattener.stroke(path.data(), stroke, context.transform)? else {
            self.doubt("a stroke is ignored, as it has no extent or too many dashes", "convert it to a path");
            return Ok(());
        };
        let outline = self.cutter.inside(&edge)?.into_outline();
        let paint = self.paint(stroke.paint(), context.opacity * stroke.opacity().get());
        self.add_layer(Layer { outline, paint, is_stroke: true, path: self.scene.paths })
    }

    fn add_layer(&mut self, layer: Layer) -> Result<()> {
        // A ring's first point is where it starts from, and its last may repeat that.
        self.points += layer.outline.corner_count() - layer.outline.rings.len();
        self.scene.layers.push(layer);
        if self.points > MAX_POINTS { Err(too_many_points()) } else { Ok(()) }
    }

    fn paint(&mut self, paint: &usvg::Paint, opacity: f32) -> Paint {
        let plain = |color: usvg::Color, opacity: f32| {
            let [red, green, blue] = [color.red, color.green, color.blue].map(|channel| f32::from(channel) / 255.0);
            let level = brightness(red, green, blue);
            Paint { darkest: level, lightest: level, opacity }
        };
        let stops = match paint {
            usvg::Paint::Color(color) => return plain(*color, opacity),
            usvg::Paint::LinearGradient(gradient) => gradient.stops(),
            usvg::Paint::RadialGradient(gradient) => gradient.stops(),
            usvg::Paint::Pattern(_) => {
                self.doubt("a pattern is read as plain black paint", "draw its shapes as paths, or use a plain fill");
                &[]
            }
        };
        let widened = |all: Paint, next: Paint| Paint {
            darkest: all.darkest.min(next.darkest),
            lightest: all.lightest.max(next.lightest),
            opacity: all.opacity.min(next.opacity),
        };
        let paints = stops.iter().map(|stop| plain(stop.color(), opacity * stop.opacity().get()));
        paints.reduce(widened).unwrap_or(plain(usvg::Color::black(), opacity))
    }
}
