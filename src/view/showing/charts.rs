//! The latest forces and probe values. A page is sent only the rows that it lacks.

use std::collections::VecDeque;

use serde::Serialize;

use crate::case::Plan;
use crate::results::{PlaceSeries, Series};

/// At ten rows a reference time, some ten periods of a wake.
const MOST_ROWS: usize = 500;
/// Of bodies, and of probes: as many lines as one chart can tell apart. They are the first ones and the latest.
const FIRST_PLACES: usize = 3;
const LAST_PLACES: usize = 4;
/// In a row of the series, after the step.
const TIME_COLUMN: usize = 1;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
enum Chart {
    Bodies,
    Probes,
}

#[derive(Clone, PartialEq, Serialize)]
struct Line {
    chart: Chart,
    place: String,
    quantity: &'static str,
}

/// How far a page has got.
#[derive(Clone, Copy, Default)]
pub struct ChartCursor {
    epoch: u64,
    rows: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChartNews {
    /// If it is there, the rows take the place of all earlier ones.
    lines: Option<Vec<Line>>,
    /// Each has the time, and then a value for each line.
    rows: Vec<Vec<f64>>,
    /// The same for the present, which may be no row.
    now: Vec<f64>,
    most_rows: usize,
    #[serde(skip)]
    pub cursor: ChartCursor,
}

#[derive(Default)]
pub struct Charts {
    lines: Vec<Line>,
    /// Where each line is in a row of the series.
    columns: Vec<usize>,
    rows: VecDeque<Vec<f64>>,
    now: Vec<f64>,
    /// In time. Readings come more often than the series asks when turns are short.
    least_spacing: f64,
    /// Its epoch changes whenever the rows do so other than by growing.
    end: ChartCursor,
}

impl Charts {
    /// Lines that go on keep their past.
    pub fn adapt_to(&mut self, plan: &Plan) {
        let series = Series::new(plan);
        let mut lines = Vec::new();
        self.columns.clear();
        let mut column = TIME_COLUMN + 1 + series.domain.columns.len();
        let mut add = |chart: Chart, places: &[PlaceSeries]| {
            for (index, place) in places.iter().enumerate() {
                let is_shown = index < FIRST_PLACES || index + LAST_PLACES >= places.len();
                for (offset, own) in place.columns.iter().enumerate().filter(|_| is_shown) {
                    lines.push(Line { chart, place: place.place.to_string(), quantity: own.quantity });
                    self.columns.push(column + offset);
                }
                column += place.columns.len();
            }
        };
        add(Chart::Bodies, &series.bodies);
        add(Chart::Probes, &series.probes);
        self.least_spacing = plan.outputs.series_every.interval() * plan.units.dt / 2.0;
        if lines == self.lines {
            return;
        }

        let sources = Vec::from_iter(lines.iter().map(|line| self.lines.iter().position(|old| old == line)));
        for row in &mut self.rows {
            let values = sources.iter().map(|source| source.map_or(f64::NAN, |line| row[1 + line]));
            *row = [row[0]].into_iter().chain(values).collect();
        }
        self.now.clear();
        self.lines = lines;
        self.end.epoch += 1;
    }

    /// Forgets what came after `time`.
    pub fn rewind(&mut self, time: f64) {
        let kept = self.rows.partition_point(|row| row[0] <= time);
        if kept < self.rows.len() {
            self.rows.truncate(kept);
            self.end.epoch += 1;
        }
    }

    pub fn push(&mut self, of_series: &[f64]) {
        let time = of_series[TIME_COLUMN];
        self.now = [time].into_iter().chain(self.columns.iter().map(|column| of_series[*column])).collect();
        self.rewind(time);
        if self.rows.back().is_some_and(|last| time < last[0] + self.least_spacing) {
            return;
        }
        if self.rows.len() == MOST_ROWS {
            self.rows.pop_front();
        }
        self.rows.push_back(self.now.clone());
        self.end.rows += 1;
    }

    /// For a page that has got to `cursor`, or has nothing yet.
    pub fn news(&self, cursor: Option<ChartCursor>) -> ChartNews {
        let lacking = cursor.filter(|cursor| cursor.epoch == self.end.epoch).map(|cursor| self.end.rows - cursor.rows);
        let first = lacking.map_or(0, |lacking| self.rows.len().saturating_sub(lacking as usize));
        ChartNews {
            lines: lacking.is_none().then(|| self.lines.clone()),
            rows: self.rows.range(first..).cloned().collect(),
            now: self.now.clone(),
            most_rows: MOST_ROWS,
            cursor: self.end,
        }
    }
}
