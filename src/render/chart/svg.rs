//! Draws a chart with plotters, which also escapes its texts.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::*;

use super::axis::ChartAxis;
use super::curve::{ChartCurve, Mark};
use super::line_chart::Chart;
use crate::error::{Error, Result};
use crate::render::colours::{self, Colour};
use crate::render::ticks::label;

const CURVE_COLOURS: [Colour; 7] = [
    colours::BLUE,
    colours::VERMILION,
    colours::GREEN,
    colours::PURPLE,
    colours::ORANGE,
    colours::SKY_BLUE,
    [130, 130, 130],
];
const AXIS_COLOUR: RGBColor = RGBColor(128, 128, 128);
const GRID_OPACITY: f64 = 0.25;

// These are in the SVG's pixels, and set only the look.
const WIDTH: u32 = 640;
const HEIGHT_WITHOUT_LEGEND: u32 = 380;
const MARGIN: u32 = 10;
/// Half of the x axis's last label lies in it.
const RIGHT_MARGIN: u32 = 32;
const X_LABELS_HEIGHT: u32 = 46;
const Y_LABELS_WIDTH: u32 = 78;
const TITLE_SIZE: u32 = 21;
const LABEL_SIZE: u32 = 17;
const LINE_WIDTH: u32 = 2;
const DASH_LENGTH: u32 = 7;
const DASH_GAP: u32 = 5;
const DOT_RADIUS: u32 = 4;

type SvgArea<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type SvgPlot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<TickedSpan, TickedSpan>>;
type DrawResult = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Chart {
    pub fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg)
            .map_err(|cause| Error::machine(format!("cannot draw the chart `{}`: {cause}", self.title)))?;
        Ok(svg)
    }

    fn draw(&self, svg: &mut String) -> DrawResult {
        let legend = ChartLegend::of(&self.curves);
        let page = SVGBackend::with_string(svg, (WIDTH, HEIGHT_WITHOUT_LEGEND + legend.height())).into_drawing_area();
        page.fill(&WHITE)?;
        let (plot_area, legend_area) = page.split_vertically(HEIGHT_WITHOUT_LEGEND);
        self.draw_plot(&plot_area)?;
        legend.draw(&legend_area)?;
        page.present()
    }

    fn draw_plot(&self, area: &SvgArea) -> DrawResult {
        let positions: Vec<Vec<[f64; 2]>> = self.curves.iter().map(|curve| self.positions(curve)).collect();
        let along = |axis: usize| -> Vec<f64> { positions.iter().flatten().map(|point| point[axis]).collect() };
        let mut plot = ChartBuilder::on(area)
            .caption(&self.title, font(TITLE_SIZE))
            .margin(MARGIN)
            .margin_right(RIGHT_MARGIN)
            .x_label_area_size(X_LABELS_HEIGHT)
            .y_label_area_size(Y_LABELS_WIDTH)
            .build_cartesian_2d(TickedSpan::new(&self.x_axis, &along(0)), TickedSpan::new(&self.y_axis, &along(1)))?;
        plot.configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(AXIS_COLOUR.mix(GRID_OPACITY))
            .axis_style(AXIS_COLOUR)
            .label_style(font(LABEL_SIZE))
            .x_desc(&self.x_axis.title)
            .y_desc(&self.y_axis.title)
            .x_label_formatter(&|position| self.x_axis.label_at(*position))
            .y_label_formatter(&|position| self.y_axis.label_at(*position))
            .draw()?;
        for (index, curve) in self.curves.iter().enumerate() {
            draw_curve(&mut plot, &positions[index], curve.mark, curve_colour(index))?;
        }
        Ok(())
    }
}

fn font(size: u32) -> FontDesc<'static> {
    ("sans-serif", size).into_font()
}

fn curve_colour(index: usize) -> RGBColor {
    let [red, green, blue] = CURVE_COLOURS[index % CURVE_COLOURS.len()];
    RGBColor(red, green, blue)
}

fn draw_curve(plot: &mut SvgPlot, positions: &[[f64; 2]], mark: Mark, colour: RGBColor) -> DrawResult {
    let points = positions.iter().map(|&[x, y]| (x, y));
    let pen = colour.stroke_width(LINE_WIDTH);
    if matches!(mark, Mark::Line | Mark::LineAndDots) {
        plot.draw_series(LineSeries::new(points.clone(), pen))?;
    }
    if mark == Mark::Dashed {
        plot.draw_series(DashedLineSeries::new(points.clone(), DASH_LENGTH, DASH_GAP, pen))?;
    }
    if matches!(mark, Mark::Dots | Mark::LineAndDots) {
        plot.draw_series(points.map(|point| Circle::new(point, DOT_RADIUS, colour.filled())))?;
    }
    Ok(())
}

/// The names of the curves, in rows under the plot, where they hide none of it.
struct ChartLegend<'a> {
    entries: Vec<LegendEntry<'a>>,
    columns: usize,
}

struct LegendEntry<'a> {
    name: &'a str,
    colour: RGBColor,
}

impl ChartLegend<'_> {
    /// The characters of a name that fit one of three columns, and one of two.
    const SHORT_NAME: usize = 22;
    const LONGEST_NAME: usize = 36;

    // These are in pixels. An entry is placed by the middle of its sample's left edge.
    const FIRST_ENTRY: [usize; 2] = [60, 10];
    const ROW_WIDTH: usize = 570;
    const ROW_HEIGHT: usize = 22;
    const BOTTOM_MARGIN: usize = 6;
    const SAMPLE_LENGTH: i32 = 18;
    const SAMPLE_HALF_HEIGHT: i32 = 3;
    const NAME_OFFSET: [i32; 2] = [24, -7];

    fn of(curves: &[ChartCurve]) -> ChartLegend<'_> {
        let mut entries = Vec::new();
        for (index, curve) in curves.iter().enumerate() {
            if !curve.name.is_empty() {
                entries.push(LegendEntry { name: &curve.name, colour: curve_colour(index) });
            }
        }
        let has_long_name = entries.iter().any(|entry| entry.name.chars().count() > Self::SHORT_NAME);
        ChartLegend { entries, columns: if has_long_name { 2 } else { 3 } }
    }

    fn height(&self) -> u32 {
        let rows = self.entries.len().div_ceil(self.columns);
        (rows * Self::ROW_HEIGHT + Self::BOTTOM_MARGIN) as u32
    }

    fn draw(&self, area: &SvgArea) -> DrawResult {
        for (place, entry) in self.entries.iter().enumerate() {
            let column = place % self.columns;
            let row = place / self.columns;
            let x = (Self::FIRST_ENTRY[0] + column * Self::ROW_WIDTH / self.columns) as i32;
            let y = (Self::FIRST_ENTRY[1] + row * Self::ROW_HEIGHT) as i32;
            let sample = [(x, y - Self::SAMPLE_HALF_HEIGHT), (x + Self::SAMPLE_LENGTH, y + Self::SAMPLE_HALF_HEIGHT)];
            area.draw(&Rectangle::new(sample, entry.colour.filled()))?;
            let name: String = entry.name.chars().take(Self::LONGEST_NAME).collect();
            area.draw(&Text::new(name, (x + Self::NAME_OFFSET[0], y + Self::NAME_OFFSET[1]), font(LABEL_SIZE)))?;
        }
        Ok(())
    }
}

/// An axis as plotters needs it, with ticks of our own choosing.
struct TickedSpan {
    span: Range<f64>,
    ticks: Vec<f64>,
}

impl TickedSpan {
    fn new(axis: &ChartAxis, positions: &[f64]) -> TickedSpan {
        let span = axis.span(positions);
        TickedSpan { ticks: axis.ticks(&span), span }
    }
}

impl Ranged for TickedSpan {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (first_pixel, last_pixel): (i32, i32)) -> i32 {
        let Range { start, end } = self.span;
        let pixels = f64::from(last_pixel - first_pixel);
        first_pixel + (pixels * (position - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _hint: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

impl ValueFormatter<f64> for TickedSpan {
    fn format(position: &f64) -> String {
        label(*position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_any_values_can_be_drawn() {
        let odd = [[0.0, f64::NAN], [1.0, 0.0], [1.0, 0.0], [f64::INFINITY, 2.0]];
        let linear = || Chart::new("<b>", "x", "y");
        for chart in [linear(), linear().logarithmic_x().logarithmic_y()] {
            let svg = chart.curve("<script>", Mark::Dashed, odd).svg().unwrap();
            assert!(svg.contains("&lt;script&gt;") && !svg.contains("<b>"));
        }
    }
}
