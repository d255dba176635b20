//! Draws a curve, in the plot and as a sample in the legend. Lengths are in the chart's pixels.

use std::f32::consts::TAU;

use super::curve::{ChartCurve, ErrorBar, Mark};
use super::plot_area::PlotArea;
use crate::picture::Pixel;
use crate::render::colours::{self, Colour};
use crate::render::drawing::{Drawing, Outline, Pen, Tint};

const CURVE_COLOURS: [Colour; 7] = [
    colours::BLUE,
    colours::VERMILION,
    colours::GREEN,
    colours::PURPLE,
    colours::ORANGE,
    colours::SKY_BLUE,
    [130, 130, 130],
];
/// It shows on a dark page too.
const GUIDE_COLOUR: Colour = [100, 102, 108];

const LINE_WIDTH: f32 = 4.0;
const THIN_LINE_WIDTH: f32 = 2.5;
const DASHES: [f32; 2] = [14.0, 10.0];
const SHORT_DASHES: [f32; 2] = [4.0, 6.0];
const DOT_RADIUS: f32 = 7.0;
/// A ring goes round a dot.
const RING_RADIUS: f32 = 11.0;
/// The caps of a bar stick out beyond a dot, so that even a short bar shows.
const CAP_HALF_WIDTH: f32 = 12.0;

impl ChartCurve {
    fn tint(&self) -> Tint {
        Tint::opaque(self.colour.map_or(GUIDE_COLOUR, |number| CURVE_COLOURS[number % CURVE_COLOURS.len()]))
    }

    fn line_pen(&self) -> Option<Pen> {
        let pen = Pen::new(self.tint(), LINE_WIDTH);
        match self.mark {
            Mark::Line | Mark::LineAndDots => Some(pen),
            Mark::Dashed => Some(Pen { dashes: Some(DASHES), ..pen }),
            Mark::Polygons { .. } => Some(Pen { width: THIN_LINE_WIDTH, dashes: Some(SHORT_DASHES), ..pen }),
            Mark::Dots | Mark::Rings => None,
        }
    }

    /// Once the colours have all been used, dots become diamonds.
    fn draw_point(&self, drawing: &mut Drawing, centre: Pixel) {
        let is_second_round = self.colour.is_some_and(|number| number >= CURVE_COLOURS.len());
        match self.mark {
            Mark::Line | Mark::Dashed => {}
            Mark::Dots | Mark::LineAndDots if is_second_round => drawing.fill(polygon(centre, 4), self.tint()),
            Mark::Dots | Mark::LineAndDots => drawing.fill(Outline::Circle { centre, radius: DOT_RADIUS }, self.tint()),
            Mark::Polygons { corners } => {
                drawing.stroke(polygon(centre, corners), Pen::new(self.tint(), THIN_LINE_WIDTH))
            }
            Mark::Rings => {
                drawing.stroke(Outline::Circle { centre, radius: RING_RADIUS }, Pen::new(self.tint(), THIN_LINE_WIDTH));
            }
        }
    }

    fn draw_bar(&self, drawing: &mut Drawing, plot: &PlotArea, bar: ErrorBar) {
        let pen = Pen::new(self.tint(), THIN_LINE_WIDTH);
        let ends = [[bar.x, bar.low], [bar.x, bar.high]];
        for line in plot.visible_lines(&ends) {
            drawing.stroke(Outline::Open(line), pen);
        }
        for [x, y] in ends.into_iter().filter_map(|end| plot.pixel_of(end)) {
            drawing.stroke(Outline::Open(vec![[x - CAP_HALF_WIDTH, y], [x + CAP_HALF_WIDTH, y]]), pen);
        }
    }

    pub fn draw(&self, drawing: &mut Drawing, plot: &PlotArea) {
        if let Some(pen) = self.line_pen() {
            for line in plot.visible_lines(&self.points) {
                drawing.stroke(Outline::Open(line), pen);
            }
        }
        for centre in self.points.iter().filter_map(|point| plot.pixel_of(*point)) {
            self.draw_point(drawing, centre);
        }
        for bar in &self.bars {
            self.draw_bar(drawing, plot, *bar);
        }
    }

    /// From `start` to the right.
    pub fn draw_sample(&self, drawing: &mut Drawing, [x, y]: Pixel, length: f32) {
        if let Some(pen) = self.line_pen() {
            drawing.stroke(Outline::Open(vec![[x, y], [x + length, y]]), pen);
        }
        self.draw_point(drawing, [x + length / 2.0, y]);
    }
}

/// A regular one with a corner at its top, about as large as a ring.
fn polygon([x, y]: Pixel, corners: usize) -> Outline {
    let corner = |index: usize| {
        let (sin, cos) = (TAU * index as f32 / corners as f32).sin_cos();
        [x + RING_RADIUS * sin, y - RING_RADIUS * cos]
    };
    Outline::polygon((0..corners).map(corner).collect())
}
