//! A drawing as SVG. It has no ids and no styles, so any number can stand in one web page.

use base64::Engine;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use quick_xml::escape::escape;
use tiny_skia::FillRule;

use super::elements::{Drawing, Element, Label, Outline, Pen, TextAnchor, Tint};
use crate::picture::{Pixel, nominal_size};
use crate::render::canvas::Canvas;
use crate::render::colours::{Colour, INK, OPAQUE};

const NAMESPACES: &str = r#" xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
/// Texts are laid out for the first. Verdana has nearly the same widths.
const FONTS: &str = "DejaVu Sans, Verdana, sans-serif";

impl Drawing {
    pub(super) fn svg_file(&self) -> String {
        self.svg(NAMESPACES)
    }

    /// For a web page, which needs no namespace, and then holds no address at all.
    pub fn inline_svg(&self) -> String {
        self.svg("")
    }

    fn svg(&self, namespaces: &str) -> String {
        let [width, height] = self.size;
        let [shown_width, shown_height] = self.size.map(|pixels| pixels as f32 / self.density);
        let size = format!(r#"width="{shown_width}" height="{shown_height}" viewBox="0 0 {width} {height}""#);
        let defaults = format!(r#"font-family="{FONTS}" stroke-linejoin="round" xml:space="preserve""#);
        format!("<svg{namespaces} {size} {defaults}>\n{}</svg>\n", self.svg_elements())
    }

    fn svg_elements(&self) -> String {
        self.elements.iter().map(|element| self.svg_element(element) + "\n").collect()
    }

    fn svg_element(&self, element: &Element) -> String {
        match element {
            Element::Ground(colour) => format!(r#"<rect {} fill="{}"/>"#, frame([0; 2], self.size), hex(*colour)),
            Element::Stroke(outline, pen) => format!(r#"<{} fill="none" {}/>"#, shape(outline), stroke(*pen)),
            Element::Fill(outline, tint) => format!("<{} {}/>", shape(outline), painted("fill", *tint)),
            Element::Text(label) => text(label),
            Element::Raster { layer, corner } => {
                format!(
                    r#"<image {} xlink:href="data:image/png;base64,{}"/>"#,
                    frame(*corner, layer.size()),
                    png(layer)
                )
            }
            Element::Inset { drawing, corner } => {
                format!("<svg {}>\n{}</svg>", frame(*corner, drawing.size), drawing.svg_elements())
            }
        }
    }
}

fn frame([x, y]: [usize; 2], [width, height]: [usize; 2]) -> String {
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

/// To a hundredth of a pixel.
fn number(pixels: f32) -> f32 {
    (100.0 * pixels).round() / 100.0
}

fn points(points: &[Pixel]) -> String {
    let pairs: Vec<String> = points.iter().map(|[x, y]| format!("{},{}", number(*x), number(*y))).collect();
    pairs.join(" ")
}

/// The name of its element, and the attributes of its geometry.
fn shape(outline: &Outline) -> String {
    match outline {
        Outline::Open(corners) => format!(r#"polyline points="{}""#, points(corners)),
        Outline::Rings { rings, rule } => {
            let path: String = rings.iter().map(|ring| format!("M{}Z", points(ring))).collect();
            let rule = if *rule == FillRule::EvenOdd { r#" fill-rule="evenodd""# } else { "" };
            format!(r#"path d="{path}"{rule}"#)
        }
        Outline::Circle { centre: [x, y], radius } => {
            format!(r#"circle cx="{}" cy="{}" r="{}""#, number(*x), number(*y), number(*radius))
        }
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// `part` is `fill` or `stroke`.
fn painted(part: &str, tint: Tint) -> String {
    let mut attributes = format!(r#"{part}="{}""#, hex(tint.colour));
    if tint.alpha != OPAQUE {
        attributes += &format!(r#" {part}-opacity="{:.2}""#, tint.opacity());
    }
    attributes
}

fn stroke(pen: Pen) -> String {
    let mut attributes = format!(r#"{} stroke-width="{}""#, painted("stroke", pen.tint), number(pen.width));
    if let Some([dash, gap]) = pen.dashes {
        attributes += &format!(r#" stroke-dasharray="{dash} {gap}""#);
    }
    attributes
}

fn text(label: &Label) -> String {
    let [x, y] = label.anchor_point().map(number);
    let anchor = match label.anchor {
        TextAnchor::Start => "start",
        TextAnchor::Middle => "middle",
        TextAnchor::End => "end",
    };
    let turn = if label.is_upright { format!(r#" transform="rotate(-90 {x} {y})""#) } else { String::new() };
    let look = format!(r#"font-size="{}" fill="{}""#, number(nominal_size(label.size)), hex(INK));
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}" {look}{turn}>{}</text>"#, escape(&label.text))
}

/// In base 64.
fn png(layer: &Canvas) -> String {
    let [width, height] = layer.size().map(|pixels| pixels as u32);
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(layer.straight_pixels().as_flattened(), width, height, ExtendedColorType::Rgba8)
        .expect("writing to memory cannot fail");
    base64::engine::general_purpose::STANDARD.encode(bytes)
}
