//! A drawing as a PDF of one page, whose texts can be selected and searched.

use std::collections::BTreeSet;

use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use tiny_skia::FillRule;

use super::elements::{Drawing, Element, Label, Outline, Pen, Tint};
use super::pdf_font::{UsedGlyphs, deflated};
use crate::picture::{Pixel, nominal_size};
use crate::render::canvas::Canvas;
use crate::render::colours::{Colour, INK, OPAQUE};

/// An inch has 72 of the one, and 96 of the other.
const POINTS_A_PIXEL: f32 = 0.75;
/// In radii: how far the control points of a cubic curve lie from its ends, if it is to be a quarter of a circle.
const QUARTER_CIRCLE_REACH: f32 = 0.552_284_8;
const FONT_NAME: Name = Name(b"Text");

/// A page's operators, and what they refer to.
struct Page<'a> {
    content: Content,
    glyphs: UsedGlyphs,
    rasters: Vec<&'a Canvas>,
    alphas: BTreeSet<u8>,
    /// That which the next operator would paint with.
    alpha: u8,
}

impl Drawing {
    pub(super) fn pdf(&self) -> Vec<u8> {
        let scale = POINTS_A_PIXEL / self.density;
        let [width, height] = self.size.map(|pixels| pixels as f32 * scale);
        let mut page = Page {
            content: Content::new(),
            glyphs: UsedGlyphs::default(),
            rasters: Vec::new(),
            alphas: BTreeSet::new(),
            alpha: OPAQUE,
        };
        // A page's y runs upwards.
        page.content.transform([scale, 0.0, 0.0, -scale, 0.0, height]);
        page.content.set_line_join(LineJoinStyle::RoundJoin);
        page.draw(self);
        page.into_file(Rect::new(0.0, 0.0, width, height))
    }
}

fn raster_name(index: usize) -> String {
    format!("Raster{index}")
}

fn alpha_name(alpha: u8) -> String {
    format!("Alpha{alpha}")
}

fn shares(colour: Colour) -> [f32; 3] {
    colour.map(|channel| f32::from(channel) / f32::from(u8::MAX))
}

impl<'a> Page<'a> {
    fn draw(&mut self, drawing: &'a Drawing) {
        for element in &drawing.elements {
            match element {
                Element::Ground(colour) => {
                    self.set_fill(Tint::opaque(*colour));
                    self.content.rect(0.0, 0.0, drawing.size[0] as f32, drawing.size[1] as f32).fill_nonzero();
                }
                Element::Stroke(outline, pen) => self.stroke(outline, *pen),
                Element::Fill(outline, tint) => self.fill(outline, *tint),
                Element::Text(label) => self.text(label),
                Element::Raster { layer, corner } => self.raster(layer, *corner),
                Element::Inset { drawing, corner } => self.inset(drawing, *corner),
            }
        }
    }

    fn set_alpha(&mut self, alpha: u8) {
        if alpha != self.alpha {
            self.alpha = alpha;
            self.alphas.insert(alpha);
            self.content.set_parameters(Name(alpha_name(alpha).as_bytes()));
        }
    }

    fn set_fill(&mut self, tint: Tint) {
        let [red, green, blue] = shares(tint.colour);
        self.set_alpha(tint.alpha);
        self.content.set_fill_rgb(red, green, blue);
    }

    fn stroke(&mut self, outline: &Outline, pen: Pen) {
        let [red, green, blue] = shares(pen.tint.colour);
        self.set_alpha(pen.tint.alpha);
        self.content.set_stroke_rgb(red, green, blue).set_line_width(pen.width);
        self.content.set_dash_pattern(pen.dashes.into_iter().flatten(), 0.0);
        self.add_outline(outline);
        self.content.stroke();
    }

    fn fill(&mut self, outline: &Outline, tint: Tint) {
        self.set_fill(tint);
        self.add_outline(outline);
        match outline.rule() {
            FillRule::Winding => self.content.fill_nonzero(),
            FillRule::EvenOdd => self.content.fill_even_odd(),
        };
    }

    fn add_outline(&mut self, outline: &Outline) {
        match outline {
            Outline::Open(points) => self.add_line(points),
            Outline::Rings { rings, .. } => {
                for ring in rings {
                    self.add_line(ring);
                    self.content.close_path();
                }
            }
            Outline::Circle { centre, radius } => self.add_circle(*centre, *radius),
        }
    }

    fn add_line(&mut self, points: &[Pixel]) {
        let Some((&[x, y], rest)) = points.split_first() else { return };
        self.content.move_to(x, y);
        for &[x, y] in rest {
            self.content.line_to(x, y);
        }
    }

    fn add_circle(&mut self, [x, y]: Pixel, radius: f32) {
        let reach = QUARTER_CIRCLE_REACH * radius;
        self.content.move_to(x + radius, y);
        self.content.cubic_to(x + radius, y + reach, x + reach, y + radius, x, y + radius);
        self.content.cubic_to(x - reach, y + radius, x - radius, y + reach, x - radius, y);
        self.content.cubic_to(x - radius, y - reach, x - reach, y - radius, x, y - radius);
        self.content.cubic_to(x + reach, y - radius, x + radius, y - reach, x + radius, y);
        self.content.close_path();
    }

    fn text(&mut self, label: &Label) {
        let [x, y] = label.origin();
        // Each mirrors the letters back, as the page has been mirrored.
        let matrix = if label.is_upright { [0.0, -1.0, -1.0, 0.0, x, y] } else { [1.0, 0.0, 0.0, -1.0, x, y] };
        let codes = self.glyphs.encode(&label.text);
        self.set_fill(Tint::opaque(INK));
        self.content.begin_text().set_font(FONT_NAME, nominal_size(label.size));
        self.content.set_text_matrix(matrix).show(Str(&codes)).end_text();
    }

    fn raster(&mut self, layer: &'a Canvas, corner: [usize; 2]) {
        let [left, top] = corner.map(|pixels| pixels as f32);
        let [width, height] = layer.size().map(|pixels| pixels as f32);
        self.set_alpha(OPAQUE);
        self.content.save_state().transform([width, 0.0, 0.0, -height, left, top + height]);
        self.content.x_object(Name(raster_name(self.rasters.len()).as_bytes())).restore_state();
        self.rasters.push(layer);
    }

    fn inset(&mut self, drawing: &'a Drawing, corner: [usize; 2]) {
        let [left, top] = corner.map(|pixels| pixels as f32);
        let [width, height] = drawing.size.map(|pixels| pixels as f32);
        let saved_alpha = self.alpha;
        self.content.save_state().transform([1.0, 0.0, 0.0, 1.0, left, top]);
        self.content.rect(0.0, 0.0, width, height).clip_nonzero().end_path();
        self.draw(drawing);
        self.content.restore_state();
        self.alpha = saved_alpha;
    }

    fn into_file(self, paper: Rect) -> Vec<u8> {
        let mut pdf = Pdf::new();
        let mut ids = Ref::new(1);
        let [catalog_id, tree_id, page_id, content_id] = std::array::from_fn(|_| ids.bump());
        pdf.catalog(catalog_id).pages(tree_id);
        pdf.pages(tree_id).kids([page_id]).count(1);
        pdf.stream(content_id, &deflated(&self.content.finish())).filter(Filter::FlateDecode);
        let font_id = self.glyphs.write_font(&mut pdf, &mut ids);
        let raster_ids: Vec<Ref> = self.rasters.iter().map(|layer| write_raster(&mut pdf, &mut ids, layer)).collect();

        let mut page = pdf.page(page_id);
        page.parent(tree_id).media_box(paper).contents(content_id);
        let mut resources = page.resources();
        resources.fonts().pair(FONT_NAME, font_id);
        let mut rasters = resources.x_objects();
        for (index, id) in raster_ids.into_iter().enumerate() {
            rasters.pair(Name(raster_name(index).as_bytes()), id);
        }
        rasters.finish();
        let mut states = resources.ext_g_states();
        for alpha in self.alphas {
            let opacity = Tint { colour: INK, alpha }.opacity();
            let mut state =
                states.insert(Name(alpha_name(alpha).as_bytes())).start::<pdf_writer::writers::ExtGraphicsState>();
            state.stroking_alpha(opacity).non_stroking_alpha(opacity);
        }
        states.finish();
        resources.finish();
        page.finish();
        pdf.finish()
    }
}

/// Its opacity is a grey picture of its own, if any of it is transparent.
fn write_raster(pdf: &mut Pdf, ids: &mut Ref, layer: &Canvas) -> Ref {
    let [width, height] = layer.size().map(|pixels| pixels as i32);
    let pixels = layer.straight_pixels();
    let alphas: Vec<u8> = pixels.iter().map(|[.., alpha]| *alpha).collect();
    let mask_id = alphas.iter().any(|alpha| *alpha != OPAQUE).then(|| ids.bump());
    if let Some(id) = mask_id {
        let samples = deflated(&alphas);
        let mut mask = pdf.image_xobject(id, &samples);
        mask.filter(Filter::FlateDecode);
        mask.width(width).height(height).bits_per_component(8).color_space().device_gray();
    }

    let id = ids.bump();
    let colours: Vec<u8> = pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let samples = deflated(&colours);
    let mut image = pdf.image_xobject(id, &samples);
    image.filter(Filter::FlateDecode);
    image.width(width).height(height).bits_per_component(8).color_space().device_rgb();
    if let Some(mask_id) = mask_id {
        image.s_mask(mask_id);
    }
    id
}
