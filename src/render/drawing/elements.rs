//! What a drawing consists of. Places are in pixels from its upper left corner.

use tiny_skia::FillRule;

use crate::picture::{Pixel, text_width};
use crate::render::canvas::Canvas;
use crate::render::colours::{Colour, OPAQUE};

/// How far the middle of a digit lies above the baseline, as a share of the text's size.
const MIDDLE_ABOVE_BASELINE: f32 = 0.31;

#[derive(Clone)]
pub struct Drawing {
    pub size: [usize; 2],
    /// Its pixels for each pixel of a web page, of which there are 96 to the inch. It sets the size of an SVG or a PDF.
    pub density: f32,
    /// Later ones lie over earlier ones.
    pub(super) elements: Vec<Element>,
}

#[derive(Clone)]
pub(super) enum Element {
    /// Covers all of the drawing.
    Ground(Colour),
    Stroke(Outline, Pen),
    Fill(Outline, Tint),
    Text(Label),
    Raster {
        layer: Canvas,
        corner: [usize; 2],
    },
    /// What lies beyond its own size is cut off.
    Inset {
        drawing: Drawing,
        corner: [usize; 2],
    },
}

#[derive(Clone)]
pub enum Outline {
    Open(Vec<Pixel>),
    Rings { rings: Vec<Vec<Pixel>>, rule: FillRule },
    Circle { centre: Pixel, radius: f32 },
}

impl Outline {
    pub fn polygon(corners: Vec<Pixel>) -> Outline {
        Outline::Rings { rings: vec![corners], rule: FillRule::Winding }
    }

    pub(super) fn rule(&self) -> FillRule {
        match self {
            Outline::Rings { rule, .. } => *rule,
            Outline::Open(_) | Outline::Circle { .. } => FillRule::Winding,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Tint {
    pub colour: Colour,
    pub alpha: u8,
}

impl Tint {
    pub fn opaque(colour: Colour) -> Tint {
        Tint { colour, alpha: OPAQUE }
    }

    pub(super) fn opacity(self) -> f32 {
        f32::from(self.alpha) / f32::from(OPAQUE)
    }
}

/// Its lines have butt ends and round joins.
#[derive(Clone, Copy)]
pub struct Pen {
    pub tint: Tint,
    pub width: f32,
    /// The length of a dash, and of the gap after it.
    pub dashes: Option<[f32; 2]>,
}

impl Pen {
    pub fn new(tint: Tint, width: f32) -> Pen {
        Pen { tint, width, dashes: None }
    }

    pub fn opaque(colour: Colour, width: f32) -> Pen {
        Pen::new(Tint::opaque(colour), width)
    }
}

/// The part of a text that lies at the place where it is drawn.
#[derive(Clone, Copy)]
pub enum TextAnchor {
    Start,
    Middle,
    End,
}

/// What becomes of a text that is too long for its place.
#[derive(Clone, Copy, PartialEq)]
pub enum TextFit {
    /// It ends in an ellipsis.
    Cut,
    /// It gets smaller, and stays whole.
    Shrunk,
}

/// A line of text in the colour of ink. What lies under it must be opaque.
#[derive(Clone)]
pub struct Label {
    pub(super) text: String,
    /// The text is centred in height on it.
    at: Pixel,
    pub(super) anchor: TextAnchor,
    pub(super) size: f32,
    /// Whether it reads from the bottom up.
    pub(super) is_upright: bool,
}

impl Label {
    pub fn new(text: &str, at: Pixel, anchor: TextAnchor, size: f32) -> Label {
        // XML cannot hold these, and a file's name may.
        let text = text.replace(|character: char| character.is_control(), "\u{fffd}");
        Label { text, at, anchor, size, is_upright: false }
    }

    pub fn upright(self) -> Label {
        Label { is_upright: true, ..self }
    }

    pub fn moved_to(self, at: Pixel) -> Label {
        Label { at, ..self }
    }

    /// No longer than `length`.
    pub fn within(mut self, length: f32, fit: TextFit) -> Label {
        if self.length() <= length {
            return self;
        }
        match fit {
            TextFit::Shrunk => self.size *= length.max(1.0) / self.length(),
            TextFit::Cut => {
                // The ellipsis is about as wide as the text is high.
                while !self.text.is_empty() && self.length() > length - self.size {
                    self.text.pop();
                }
                self.text.push('…');
            }
        }
        self
    }

    pub fn length(&self) -> f32 {
        text_width(&self.text, self.size)
    }

    /// The point of its baseline that is level with its anchor.
    pub(super) fn anchor_point(&self) -> Pixel {
        let [x, y] = self.at;
        let drop = MIDDLE_ABOVE_BASELINE * self.size;
        if self.is_upright { [x + drop, y] } else { [x, y + drop] }
    }

    /// The start of its baseline.
    pub(super) fn origin(&self) -> Pixel {
        let share = match self.anchor {
            TextAnchor::Start => 0.0,
            TextAnchor::Middle => 0.5,
            TextAnchor::End => 1.0,
        };
        let [x, y] = self.anchor_point();
        let back = share * self.length();
        if self.is_upright { [x, y + back] } else { [x - back, y] }
    }
}

impl Drawing {
    pub fn transparent(size: [usize; 2]) -> Drawing {
        Drawing { size, density: 1.0, elements: Vec::new() }
    }

    pub fn filled(size: [usize; 2], colour: Colour) -> Drawing {
        Drawing { elements: vec![Element::Ground(colour)], ..Drawing::transparent(size) }
    }

    pub fn stroke(&mut self, outline: Outline, pen: Pen) {
        self.elements.push(Element::Stroke(outline, pen));
    }

    pub fn line(&mut self, points: &[Pixel], colour: Colour, width: f32) {
        self.stroke(Outline::Open(points.to_vec()), Pen::opaque(colour, width));
    }

    pub fn fill(&mut self, outline: Outline, tint: Tint) {
        self.elements.push(Element::Fill(outline, tint));
    }

    pub fn label(&mut self, label: Label) {
        if !label.text.is_empty() {
            self.elements.push(Element::Text(label));
        }
    }

    pub fn text(&mut self, text: &str, at: Pixel, anchor: TextAnchor, size: f32) {
        self.label(Label::new(text, at, anchor, size));
    }

    /// `layer` must fit, with its upper left corner at `corner`.
    pub fn raster(&mut self, layer: Canvas, corner: [usize; 2]) {
        self.elements.push(Element::Raster { layer, corner });
    }

    /// `drawing` must fit, with its upper left corner at `corner`.
    pub fn inset(&mut self, drawing: Drawing, corner: [usize; 2]) {
        self.elements.push(Element::Inset { drawing, corner });
    }

    /// Lays `other`, which has the same corner, over this.
    pub fn extend(&mut self, other: Drawing) {
        self.elements.extend(other.elements);
    }
}
