//! Lays a chart out, and draws its title, its axes and its grid.

use super::axis::NamedTick;
use super::legend::Legend;
use super::line_chart::Chart;
use super::plot_area::{PlotArea, Scale};
use crate::picture::{Area, text_width};
use crate::render::colours::{Colour, PAPER};
use crate::render::drawing::{Drawing, Label, Outline, Pen, TextAnchor, TextFit, Tint};

/// A chart has two pixels for each of a web page, so that its PNG is sharp in print.
const DENSITY: f32 = 2.0;
const AXIS_COLOUR: Colour = [128, 128, 128];
const GRID_ALPHA: u8 = 64;

// These are in the chart's pixels, and set only the look.
const WIDTH: usize = 1280;
const PLOT_HEIGHT: usize = 560;
const TITLE_HEIGHT: usize = 84;
/// Half of the x axis's last label lies in it.
const RIGHT_MARGIN: usize = 64;
const LEAST_LEFT_MARGIN: f32 = 176.0;
const EDGE_MARGIN: usize = 16;
/// For the title of an axis.
const AXIS_TITLE_HEIGHT: usize = 48;
const TITLE_SIZE: f32 = 39.0;
const LABEL_SIZE: f32 = 32.0;
const NOTE_SIZE: f32 = 24.0;
/// From a point to the end of its note, which lies above it and to its left.
const NOTE_OFFSET: [f32; 2] = [-6.0, -22.0];
const AXIS_WIDTH: f32 = 2.0;
const TICK_LENGTH: f32 = 10.0;
/// From an axis to its labels, and between two labels.
const LABEL_GAP: f32 = 16.0;
/// An upright label of the x axis is made to fit this.
const LONGEST_UPRIGHT_LABEL: f32 = 260.0;

/// The labels of the x axis.
struct BottomLabels {
    ticks: Vec<NamedTick>,
    /// Whether they stand upright, as they would run into each other if they lay.
    are_upright: bool,
}

impl BottomLabels {
    fn new(scale: &Scale, plot_width: usize) -> BottomLabels {
        let all = scale.axis.ticks(&scale.span);
        let pixels = |tick: &NamedTick| scale.share_of(tick.value).unwrap_or(0.0) as f32 * plot_width as f32;
        let is_crowded = |pair: &[NamedTick]| {
            let widths: f32 = pair.iter().map(|tick| text_width(&tick.name, LABEL_SIZE)).sum();
            pixels(&pair[1]) - pixels(&pair[0]) < (widths + LABEL_GAP) / 2.0
        };
        let are_upright = all.windows(2).any(is_crowded);
        let mut ticks = all;
        ticks.dedup_by(|next, kept| pixels(next) - pixels(kept) < LABEL_SIZE);
        BottomLabels { ticks, are_upright }
    }

    /// With the gap above them.
    fn height(&self) -> usize {
        let own = if self.are_upright { longest(&self.ticks).min(LONGEST_UPRIGHT_LABEL) } else { LABEL_SIZE };
        (LABEL_GAP + own) as usize
    }

    fn draw(&self, drawing: &mut Drawing, plot: &PlotArea) {
        for tick in &self.ticks {
            let Some(across) = plot.x.share_of(tick.value) else { continue };
            let [x, bottom] = plot.area.at(across, 0.0);
            drawing.stroke(Outline::Open(vec![[x, plot.area.top()], [x, bottom]]), grid_pen());
            drawing.line(&[[x, bottom], [x, bottom + TICK_LENGTH]], AXIS_COLOUR, AXIS_WIDTH);
            let top = bottom + LABEL_GAP;
            drawing.label(if self.are_upright {
                let label = Label::new(&tick.name, [x, top], TextAnchor::End, LABEL_SIZE);
                label.upright().within(LONGEST_UPRIGHT_LABEL, TextFit::Shrunk)
            } else {
                let room = 2.0 * x.min(WIDTH as f32 - x);
                let label = Label::new(&tick.name, [x, top + LABEL_SIZE / 2.0], TextAnchor::Middle, LABEL_SIZE);
                label.within(room, TextFit::Shrunk)
            });
        }
    }
}

fn longest(ticks: &[NamedTick]) -> f32 {
    ticks.iter().map(|tick| text_width(&tick.name, LABEL_SIZE)).fold(0.0, f32::max)
}

fn grid_pen() -> Pen {
    Pen::new(Tint { colour: AXIS_COLOUR, alpha: GRID_ALPHA }, AXIS_WIDTH)
}

fn draw_left_ticks(drawing: &mut Drawing, plot: &PlotArea, ticks: &[NamedTick]) {
    for tick in ticks {
        let Some(up) = plot.y.share_of(tick.value) else { continue };
        let [left, y] = plot.area.at(0.0, up);
        drawing.stroke(Outline::Open(vec![[left, y], [plot.area.right(), y]]), grid_pen());
        drawing.line(&[[left - TICK_LENGTH, y], [left, y]], AXIS_COLOUR, AXIS_WIDTH);
        drawing.text(&tick.name, [left - LABEL_GAP, y], TextAnchor::End, LABEL_SIZE);
    }
}

impl Chart {
    pub fn drawing(&self) -> Drawing {
        let values = self.all_values();
        let x = Scale { axis: &self.x_axis, span: self.x_axis.span(values.iter().map(|[x, _]| *x)) };
        let y = Scale { axis: &self.y_axis, span: self.y_axis.span(values.iter().map(|[_, y]| *y)) };
        let left_ticks = self.y_axis.ticks(&y.span);
        let for_labels = (EDGE_MARGIN + AXIS_TITLE_HEIGHT) as f32 + longest(&left_ticks) + LABEL_GAP;
        let left = for_labels.max(LEAST_LEFT_MARGIN) as usize;
        let area = Area { corner: [left, TITLE_HEIGHT], size: [WIDTH - left - RIGHT_MARGIN, PLOT_HEIGHT] };
        let plot = PlotArea { area, x, y };

        let bottom_labels = BottomLabels::new(&plot.x, area.size[0]);
        let legend = Legend::of(self, WIDTH);
        let legend_top = TITLE_HEIGHT + PLOT_HEIGHT + bottom_labels.height() + AXIS_TITLE_HEIGHT + EDGE_MARGIN / 2;
        let mut drawing = Drawing::filled([WIDTH, legend_top + legend.height() + EDGE_MARGIN], PAPER);
        drawing.density = DENSITY;

        self.draw_titles(&mut drawing, area, bottom_labels.height());
        bottom_labels.draw(&mut drawing, &plot);
        draw_left_ticks(&mut drawing, &plot, &left_ticks);
        drawing.line(&[area.at(0.0, 1.0), area.at(0.0, 0.0), area.at(1.0, 0.0)], AXIS_COLOUR, AXIS_WIDTH);
        for curve in &self.curves {
            curve.draw(&mut drawing, &plot);
        }
        for note in &self.notes {
            let Some([x, y]) = plot.pixel_of(note.at) else { continue };
            drawing.text(&note.text, [x + NOTE_OFFSET[0], y + NOTE_OFFSET[1]], TextAnchor::End, NOTE_SIZE);
        }
        legend.draw(&mut drawing, legend_top);
        drawing
    }

    fn draw_titles(&self, drawing: &mut Drawing, area: Area, labels_height: usize) {
        let [middle_x, middle_y] = area.at(0.5, 0.5);
        let centred = |text: &str, at, size| Label::new(text, at, TextAnchor::Middle, size);

        let title = centred(&self.title, [WIDTH as f32 / 2.0, TITLE_HEIGHT as f32 / 2.0], TITLE_SIZE);
        drawing.label(title.within((WIDTH - 2 * EDGE_MARGIN) as f32, TextFit::Shrunk));
        let below = area.bottom() + (labels_height + AXIS_TITLE_HEIGHT / 2) as f32;
        let x_title = centred(&self.x_axis.title, [middle_x, below], LABEL_SIZE);
        drawing.label(x_title.within(area.size[0] as f32, TextFit::Shrunk));
        let beside = (EDGE_MARGIN + AXIS_TITLE_HEIGHT / 3) as f32;
        let y_title = centred(&self.y_axis.title, [beside, middle_y], LABEL_SIZE).upright();
        drawing.label(y_title.within(PLOT_HEIGHT as f32, TextFit::Shrunk));
    }
}

/// One after another, for a web page.
pub fn inline_svgs<'a>(charts: impl IntoIterator<Item = &'a Chart>) -> String {
    charts.into_iter().map(|chart| chart.drawing().inline_svg()).collect()
}

/// The `charts` as the panels of one figure, in rows of so many `columns`.
pub fn panels(charts: &[Chart], columns: usize) -> Drawing {
    if let [only] = charts {
        return only.drawing();
    }
    let drawings: Vec<Drawing> = charts.iter().map(Chart::drawing).collect();
    let row_height = |row: &[Drawing]| row.iter().map(|drawing| drawing.size[1]).max().unwrap_or(0);
    let height = drawings.chunks(columns).map(row_height).sum();
    let mut figure = Drawing::filled([WIDTH * columns.min(charts.len()), height], PAPER);
    figure.density = DENSITY;
    let mut top = 0;
    for row in drawings.chunks(columns) {
        for (column, drawing) in row.iter().enumerate() {
            figure.inset(drawing.clone(), [column * WIDTH, top]);
        }
        top += row_height(row);
    }
    figure
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::picture::FileFormat;
    use crate::render::chart::Mark;

    #[test]
    fn names_stay_text_and_any_values_can_be_drawn() {
        let odd = [[0.0, f64::NAN], [1.0, 0.0], [1.0, 0.0], [f64::INFINITY, 2.0]];
        let linear = || Chart::new("<b>", "x", "y");
        for chart in [linear(), linear().logarithmic_x().logarithmic_y()] {
            let drawing = chart.curve("<script>", Mark::Dashed, odd).drawing();
            let svg = drawing.inline_svg();
            assert!(svg.contains("&lt;script&gt;") && !svg.contains("<b>") && !svg.contains("NaN"));
            for &format in FileFormat::VARIANTS {
                assert!(!drawing.encode(format).unwrap().is_empty());
            }
        }
    }

    #[test]
    fn curves_that_do_not_fit_are_counted_in_the_legend() {
        let add = |chart: Chart, height: i32| chart.curve("curve", Mark::Dots, [[0.0, f64::from(height)]]);
        let svg = (0..17).fold(Chart::new("", "", ""), add).drawing().inline_svg();
        assert!(svg.contains(">and 3 not drawn<"));
    }
}
