//! What is drawn around a plot: its axes, heading and colour bar.

use super::arrows::Arrows;
use super::canvas::Canvas;
use super::colour_scale::ColourScale;
use super::colours::{Colour, INK, PAPER, opaque};
use super::drawing::{Drawing, Label, TextAnchor, TextFit, Tint};
use super::ticks::label;
use crate::physics::quantities::Dimension;
use crate::picture::{Area, BarPlace, Colormap, Figure, Spacing, UnitLabels, text_width};
use crate::units::Units;

/// More ticks would crowd even a large picture.
const MAX_TICKS: f32 = 12.0;

// These lengths are in ems. They set only the look, and must fit the margins of a `Figure`.
const TICK_LENGTH: f32 = 0.3;
const NUMBER_SIZE: f32 = 0.9;
const TITLE_SIZE: f32 = 1.1;
/// The least distance between the ticks of a horizontal scale, and of a vertical one.
const TICK_SPACING_ACROSS: f32 = 4.0;
const TICK_SPACING_UP: f32 = 2.6;
/// From the bottom of an area to the middle of its numbers, and of its name.
const NUMBERS_BELOW: f32 = 0.95;
const NAME_BELOW: f32 = 2.1;
/// From the top of the plot to the middle of the heading.
const HEADING_ABOVE: f32 = 1.15;
/// Between text and the edge of the picture.
const EDGE_GAP: f32 = 0.4;
/// From the edge of the picture to the middle of an upright name.
const UPRIGHT_NAME_INSIDE: f32 = 0.7;
/// Between a lying colour bar and its name.
const BAR_NAME_GAP: f32 = 0.8;
/// The heading of a plot that is narrower than this spreads over the margins.
const MIN_HEADING_WIDTH: f32 = 22.0;

/// From the side of an area to its numbers, in lengths of a tick.
const NUMBERS_BESIDE: f32 = 1.8;

#[derive(Clone, Copy)]
enum ScaleSide {
    Left,
    Right,
}

impl ScaleSide {
    fn edge_of(self, area: Area) -> f32 {
        match self {
            ScaleSide::Left => area.left(),
            ScaleSide::Right => area.right(),
        }
    }

    /// The sign of x on the way out of the area.
    fn outward(self) -> f32 {
        match self {
            ScaleSide::Left => -1.0,
            ScaleSide::Right => 1.0,
        }
    }

    /// The end of a number that is nearer to the area.
    fn anchor(self) -> TextAnchor {
        match self {
            ScaleSide::Left => TextAnchor::End,
            ScaleSide::Right => TextAnchor::Start,
        }
    }
}

/// All that is the same in every frame.
pub fn draw_axes(figure: &Figure, units: Units, labels: &UnitLabels) -> Drawing {
    let Figure { plot, em, .. } = *figure;
    let [x_min, y_min] = units.to_case(figure.view.min);
    let [x_max, y_max] = units.to_case(figure.view.max);
    let [middle_x, middle_y] = plot.at(0.5, 0.5);

    let mut drawing = Drawing::filled(figure.size, PAPER);
    draw_border(&mut drawing, figure, plot);
    draw_scale_below(&mut drawing, figure, plot, ColourScale::given(Spacing::Linear, [x_min, x_max]));
    draw_scale_beside(&mut drawing, figure, plot, ScaleSide::Left, ColourScale::given(Spacing::Linear, [y_min, y_max]));
    let [x_name, y_name] = ["x", "y"].map(|name| labels.titled(name, Dimension::LENGTH));
    let x_name = Label::new(&x_name, [middle_x, plot.bottom() + NAME_BELOW * em], TextAnchor::Middle, em);
    drawing.label(x_name.within((plot.size[0] as f32).max(em), TextFit::Shrunk));
    if labels.length.is_some() {
        let y_name = Label::new(&y_name, [UPRIGHT_NAME_INSIDE * em, middle_y], TextAnchor::Middle, em).upright();
        drawing.label(y_name.within(2.0 * middle_y, TextFit::Shrunk));
    } else {
        drawing.text(&y_name, [EDGE_GAP * em, middle_y], TextAnchor::Start, em);
    }
    drawing
}

/// `title` goes at the left, and is made to `fit` beside `note` at the right.
pub fn draw_heading(drawing: &mut Drawing, figure: &Figure, title: &str, note: &str, fit: TextFit) {
    let Figure { plot, em, .. } = *figure;
    let mut left = plot.left();
    let mut right = plot.right();
    if right - left < MIN_HEADING_WIDTH * em {
        left = EDGE_GAP * em;
        right = figure.size[0] as f32 - EDGE_GAP * em;
    }
    let y = plot.top() - HEADING_ABOVE * em;
    let title_size = TITLE_SIZE * em;
    let title_width = right - left - text_width(note, em) - em;
    drawing.label(Label::new(title, [left, y], TextAnchor::Start, title_size).within(title_width, fit));
    drawing.text(note, [right, y], TextAnchor::End, em);
}

/// An arrow of a round speed, under the plot's lower left corner.
pub fn draw_arrow_key(drawing: &mut Drawing, figure: &Figure, arrows: Arrows, labels: &UnitLabels) {
    let Figure { plot, em, .. } = *figure;
    let y = plot.bottom() + NAME_BELOW * em;
    arrows.draw_one(drawing, [plot.left(), y], [arrows.spacing, 0.0], Tint::opaque(INK));
    let speed = labels.measure(&label(arrows.key_speed), Dimension::VELOCITY);
    drawing.text(&speed, [plot.left() + arrows.spacing + EDGE_GAP * em, y], TextAnchor::Start, NUMBER_SIZE * em);
}

pub fn draw_colour_bar(drawing: &mut Drawing, figure: &Figure, colormap: Colormap, scale: ColourScale) {
    drawing.raster(gradient(figure, colormap), figure.bar.corner);
    draw_border(drawing, figure, figure.bar);
    match figure.bar_place {
        BarPlace::Beside => draw_scale_beside(drawing, figure, figure.bar, ScaleSide::Right, scale),
        BarPlace::Below => draw_scale_below(drawing, figure, figure.bar, scale),
    }
}

/// A line across the colour bar at the value of each contour.
pub fn draw_levels(drawing: &mut Drawing, figure: &Figure, scale: ColourScale, colour: Colour) {
    for share in scale.levels().into_iter().map(|level| scale.share_of(level)) {
        let ends = match figure.bar_place {
            BarPlace::Beside => [figure.bar.at(0.0, share), figure.bar.at(1.0, share)],
            BarPlace::Below => [figure.bar.at(share, 0.0), figure.bar.at(share, 1.0)],
        };
        drawing.line(&ends, colour, figure.hairline());
    }
}

pub fn draw_bar_name(drawing: &mut Drawing, figure: &Figure, name: &str, fit: TextFit) {
    let Figure { bar, em, .. } = *figure;
    match figure.bar_place {
        BarPlace::Beside => {
            // A long name moves to the left, as far as the middle of the picture.
            let right = figure.size[0] as f32 - em / 4.0;
            let name = Label::new(name, [0.0; 2], TextAnchor::Start, em).within(right / 2.0 - em, fit);
            let left = bar.left().min(right - name.length());
            drawing.label(name.moved_to([left, bar.bottom() + NAME_BELOW * em]));
        }
        BarPlace::Below => {
            let [left, middle_y] = bar.at(0.0, 0.5);
            let name = Label::new(name, [left - BAR_NAME_GAP * em, middle_y], TextAnchor::End, em);
            // The usual title has the name too.
            if fit == TextFit::Shrunk || left > name.length() + em {
                drawing.label(name.within(left - em, fit));
            }
        }
    }
}

/// The inside of the colour bar. Values rise upwards, or to the right.
fn gradient(figure: &Figure, colormap: Colormap) -> Canvas {
    let [width, height] = figure.bar.size;
    let length = match figure.bar_place {
        BarPlace::Beside => height,
        BarPlace::Below => width,
    };
    let colours: Vec<Colour> = (0..length).map(|index| colormap.colour((index as f64 + 0.5) / length as f64)).collect();
    let mut layer = Canvas::transparent(figure.bar.size);
    for (index, pixel) in layer.pixels_mut().iter_mut().enumerate() {
        let along = match figure.bar_place {
            BarPlace::Beside => height - 1 - index / width,
            BarPlace::Below => index % width,
        };
        *pixel = opaque(colours[along]);
    }
    layer
}

/// A hairline just outside `area`.
fn draw_border(drawing: &mut Drawing, figure: &Figure, area: Area) {
    let half = figure.hairline() / 2.0;
    let left = area.left() - half;
    let top = area.top() - half;
    let right = area.right() + half;
    let bottom = area.bottom() + half;
    // It starts a little early, to fill its first corner.
    let corners = [[left - half, top], [right, top], [right, bottom], [left, bottom], [left, top]];
    drawing.line(&corners, INK, figure.hairline());
}

/// Ticks and their numbers along the bottom of `area`.
fn draw_scale_below(drawing: &mut Drawing, figure: &Figure, area: Area, scale: ColourScale) {
    let em = figure.em;
    let most = area.size[0] as f32 / (TICK_SPACING_ACROSS * em);
    for value in scale.ticks(most.min(MAX_TICKS)) {
        let [x, y] = area.at(scale.share_of(value), 0.0);
        let tick_x = on_whole_pixels(figure, x);
        drawing.line(&[[tick_x, y], [tick_x, y + TICK_LENGTH * em]], INK, figure.hairline());
        drawing.text(&label(value), [x, y + NUMBERS_BELOW * em], TextAnchor::Middle, NUMBER_SIZE * em);
    }
}

/// Ticks and their numbers up one side of `area`.
fn draw_scale_beside(drawing: &mut Drawing, figure: &Figure, area: Area, side: ScaleSide, scale: ColourScale) {
    let em = figure.em;
    let x = side.edge_of(area);
    let outward_tick = side.outward() * TICK_LENGTH * em;
    let most = area.size[1] as f32 / (TICK_SPACING_UP * em);
    for value in scale.ticks(most.min(MAX_TICKS)) {
        let [_, y] = area.at(0.0, scale.share_of(value));
        let tick_y = on_whole_pixels(figure, y);
        drawing.line(&[[x, tick_y], [x + outward_tick, tick_y]], INK, figure.hairline());
        drawing.text(&label(value), [x + NUMBERS_BESIDE * outward_tick, y], side.anchor(), NUMBER_SIZE * em);
    }
}

/// The place nearest to `at` where a hairline covers whole pixels, and so is sharp.
fn on_whole_pixels(figure: &Figure, at: f32) -> f32 {
    let half = figure.hairline() / 2.0;
    (at - half).round() + half
}
