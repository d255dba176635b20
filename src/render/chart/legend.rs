//! The names of a chart's curves, in rows under the plot, where they hide none of it.

use super::curve::ChartCurve;
use super::line_chart::Chart;
use crate::picture::text_width;
use crate::render::drawing::{Drawing, Label, TextAnchor, TextFit};

// These are in the chart's pixels.
const SIDE_MARGIN: f32 = 60.0;
const ROW_HEIGHT: usize = 44;
const NAME_SIZE: f32 = 30.0;
const SAMPLE_LENGTH: f32 = 40.0;
/// From the start of a sample to that of its name.
const NAME_OFFSET: f32 = 52.0;
const COLUMN_GAP: f32 = 30.0;
const MAX_COLUMNS: usize = 4;

struct LegendEntry<'a> {
    name: String,
    /// `None` for a remark.
    curve: Option<&'a ChartCurve>,
}

pub struct Legend<'a> {
    entries: Vec<LegendEntry<'a>>,
    columns: usize,
    column_width: f32,
}

impl Legend<'_> {
    /// For a chart that is `width` pixels wide.
    pub fn of(chart: &Chart, width: usize) -> Legend<'_> {
        let mut entries: Vec<LegendEntry> = Vec::new();
        for curve in chart.curves.iter().filter(|curve| !curve.name.is_empty()) {
            entries.push(LegendEntry { name: curve.name.clone(), curve: Some(curve) });
        }
        if chart.curves_left_out() > 0 {
            entries.push(LegendEntry { name: format!("and {} not drawn", chart.curves_left_out()), curve: None });
        }
        let longest_name = entries.iter().map(|entry| text_width(&entry.name, NAME_SIZE)).fold(0.0, f32::max);
        let row_width = width as f32 - 2.0 * SIDE_MARGIN + COLUMN_GAP;
        let columns = ((row_width / (NAME_OFFSET + longest_name + COLUMN_GAP)) as usize).clamp(1, MAX_COLUMNS);
        Legend { entries, columns, column_width: row_width / columns as f32 }
    }

    pub fn height(&self) -> usize {
        self.entries.len().div_ceil(self.columns) * ROW_HEIGHT
    }

    pub fn draw(&self, drawing: &mut Drawing, top: usize) {
        for (place, entry) in self.entries.iter().enumerate() {
            let x = SIDE_MARGIN + (place % self.columns) as f32 * self.column_width;
            let y = (top + place / self.columns * ROW_HEIGHT + ROW_HEIGHT / 2) as f32;
            if let Some(curve) = entry.curve {
                curve.draw_sample(drawing, [x, y], SAMPLE_LENGTH);
            }
            let name = Label::new(&entry.name, [x + NAME_OFFSET, y], TextAnchor::Start, NAME_SIZE);
            drawing.label(name.within(self.column_width - NAME_OFFSET - COLUMN_GAP, TextFit::Shrunk));
        }
    }
}
