//! A drawing as pixels.

use ab_glyph::{Font, ScaleFont};
use tiny_skia::{Path, PathBuilder, Rect};

use super::elements::{Drawing, Element, Label, Outline};
use crate::picture::{FONT, Pixel};
use crate::render::canvas::{Canvas, paint};
use crate::render::colours::{OPAQUE, opaque};

impl Drawing {
    pub fn to_canvas(&self) -> Canvas {
        let mut canvas = Canvas::transparent(self.size);
        self.draw_on(&mut canvas);
        canvas
    }

    /// `canvas` has the same size.
    pub fn draw_on(&self, canvas: &mut Canvas) {
        for element in &self.elements {
            match element {
                Element::Ground(colour) => canvas.pixels_mut().fill(opaque(*colour)),
                Element::Stroke(outline, pen) => {
                    if let Some(path) = outline.path() {
                        canvas.stroke(&path, &paint(pen.tint.colour, pen.tint.alpha), pen.width, pen.dashes);
                    }
                }
                Element::Fill(outline, tint) => {
                    if let Some(path) = outline.path() {
                        canvas.fill(&path, &paint(tint.colour, tint.alpha), outline.rule());
                    }
                }
                Element::Text(label) => draw_label(canvas, label),
                Element::Raster { layer, corner } => canvas.overlay(layer, *corner),
                Element::Inset { drawing, corner } => canvas.overlay(&drawing.to_canvas(), *corner),
            }
        }
    }
}

impl Outline {
    /// Makes its inside transparent.
    pub fn erase_from(&self, canvas: &mut Canvas) {
        let eraser = tiny_skia::Paint { blend_mode: tiny_skia::BlendMode::DestinationOut, ..paint([0; 3], OPAQUE) };
        if let Some(path) = self.path() {
            canvas.fill(&path, &eraser, self.rule());
        }
    }

    /// `None` for fewer than two points.
    fn path(&self) -> Option<Path> {
        let mut path = PathBuilder::new();
        match self {
            Outline::Open(points) => add_line(&mut path, points),
            Outline::Rings { rings, .. } => {
                for ring in rings {
                    add_line(&mut path, ring);
                    path.close();
                }
            }
            Outline::Circle { centre: [x, y], radius } => {
                path.push_oval(Rect::from_xywh(x - radius, y - radius, 2.0 * radius, 2.0 * radius)?);
            }
        }
        path.finish()
    }
}

fn add_line(path: &mut PathBuilder, points: &[Pixel]) {
    let Some((&[x, y], rest)) = points.split_first() else { return };
    path.move_to(x, y);
    for &[x, y] in rest {
        path.line_to(x, y);
    }
}

/// An upright text is laid out on a page that has been turned a quarter clockwise.
fn draw_label(canvas: &mut Canvas, label: &Label) {
    let font = FONT.as_scaled(label.size);
    let [x, y] = label.origin().map(f32::round);
    let [mut along, baseline] = if label.is_upright { [-y, x] } else { [x, y] };
    for character in label.text.chars() {
        let id = font.glyph_id(character);
        if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(label.size, (along, baseline))) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|right, down, coverage| {
                let x = corner.x as i32 + right as i32;
                let y = corner.y as i32 + down as i32;
                canvas.add_ink(if label.is_upright { [y, -x - 1] } else { [x, y] }, coverage.min(1.0));
            });
        }
        along += font.h_advance(id);
    }
}
