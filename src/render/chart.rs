//! Line charts as SVG.

use plotters::prelude::*;

use super::figure::label;
use crate::error::{Error, Result};

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(130, 130, 130),
];
const MAX_POINTS: usize = 1600;
const MAX_CURVES: usize = 14;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Line,
    Dashed,
    Dots,
    LineAndDots,
}

struct Curve {
    name: String,
    points: Vec<[f64; 2]>,
    mark: Mark,
}

#[derive(Default)]
pub struct Chart {
    title: String,
    labels: [String; 2],
    logarithmic: [bool; 2],
    from_zero: bool,
    y_range: Option<[f64; 2]>,
    x_ticks: Vec<(f64, String)>,
    curves: Vec<Curve>,
}

/// At most `MAX_POINTS`, keeping the lowest and the highest of each stretch, so that no peak is lost.
fn thinned(points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    if points.len() <= MAX_POINTS {
        return points;
    }
    let extremes = |stretch: &[[f64; 2]]| {
        let pick = |sign: f64| {
            stretch
                .iter()
                .copied()
                .fold(stretch[0], |best, point| if sign * point[1] > sign * best[1] { point } else { best })
        };
        if pick(-1.0)[0] < pick(1.0)[0] { [pick(-1.0), pick(1.0)] } else { [pick(1.0), pick(-1.0)] }
    };
    points.chunks(points.len().div_ceil(MAX_POINTS / 2)).flat_map(extremes).collect()
}

impl Chart {
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Chart {
        Chart { title: title.to_owned(), labels: [x_label.to_owned(), y_label.to_owned()], ..Chart::default() }
    }

    pub fn logarithmic(self, x: bool, y: bool) -> Chart {
        Chart { logarithmic: [x, y], ..self }
    }

    pub fn starting_at_zero(self) -> Chart {
        Chart { from_zero: true, ..self }
    }

    /// Ticks at these values of x, with these names, in place of round ones.
    pub fn x_ticks(self, mut ticks: Vec<(f64, String)>) -> Chart {
        ticks.dedup();
        let placed = ticks.into_iter().map(|(x, name)| (if self.logarithmic[0] { x.log10() } else { x }, name));
        Chart { x_ticks: placed.collect(), ..self }
    }

    /// Values beyond this are drawn at the edge.
    pub fn y_range(self, range: [f64; 2]) -> Chart {
        Chart { y_range: Some(range), ..self }
    }

    pub fn curve(mut self, name: &str, mark: Mark, points: impl IntoIterator<Item = [f64; 2]>) -> Chart {
        let points = thinned(points.into_iter().collect());
        self.curves.extend((!points.is_empty() && self.curves.len() < MAX_CURVES).then(|| Curve {
            name: name.to_owned(),
            points,
            mark,
        }));
        self
    }

    /// A curve's points as they are placed on the axes.
    fn placed(&self, curve: &Curve) -> Vec<(f64, f64)> {
        let place = |point: &[f64; 2]| {
            [0, 1].map(|axis| if self.logarithmic[axis] { point[axis].log10() } else { point[axis] })
        };
        let finite = curve.points.iter().map(place).filter(|point| point.iter().all(|value| value.abs() < 1e100));
        finite.map(|[x, y]| (x, self.y_range.map_or(y, |[low, high]| y.max(low).min(high)))).collect()
    }

    fn span(&self, axis: usize) -> std::ops::Range<f64> {
        let values: Vec<f64> =
            self.curves.iter().flat_map(|curve| self.placed(curve)).map(|(x, y)| [x, y][axis]).collect();
        let (low, high) = values
            .iter()
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(*value), high.max(*value)));
        if values.is_empty() {
            return 0.0..1.0;
        }
        let zero_based = axis == 1 && self.from_zero;
        let margin =
            (if axis == 0 { 0.02 } else { 0.06 } * (high - if zero_based { 0.0 } else { low })).max(2e-4 * high.abs());
        let margin = if margin > 1e-100 { margin } else { 1.0 };
        (if zero_based { 0.0 } else { low - margin })..high + margin
    }

    /// Round values, and on a logarithmic axis the powers of ten with as many between them as fit.
    fn ticks(&self, axis: usize) -> Vec<f64> {
        let span = self.span(axis);
        let decades = span.end - span.start;
        if axis == 0 && !self.x_ticks.is_empty() {
            return self.x_ticks.iter().map(|(x, _)| *x).collect();
        }
        if !self.logarithmic[axis] {
            return super::figure::ticks(span.start, span.end, 8.0);
        }
        let within: &[f64] = if decades > 3.0 {
            &[1.0]
        } else if decades > 1.0 {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0]
        };
        let powers = (span.start.floor() as i32..=span.end as i32).step_by((decades / 8.0).ceil() as usize);
        powers
            .flat_map(|power| within.iter().map(move |factor| f64::from(power) + factor.log10()))
            .filter(|tick| span.contains(tick))
            .collect()
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error + '_>> {
        const HEIGHT: i32 = 380;
        let font = |size: u32| ("sans-serif", size).into_font();
        let named: Vec<(usize, &Curve)> =
            self.curves.iter().enumerate().filter(|(_, curve)| !curve.name.is_empty()).collect();
        let columns = if named.iter().any(|(_, curve)| curve.name.chars().count() > 22) { 2 } else { 3 };
        let root =
            SVGBackend::with_string(svg, (640, (HEIGHT as usize + 22 * named.len().div_ceil(columns) + 6) as u32))
                .into_drawing_area();
        root.fill(&WHITE)?;
        let (above, below) = root.split_vertically(HEIGHT);
        let [x, y] = [0, 1].map(|axis| Ticked(self.span(axis), self.ticks(axis)));
        let mut chart = ChartBuilder::on(&above)
            .caption(&self.title, font(21))
            .margin(10)
            .margin_right(32)
            .x_label_area_size(46)
            .y_label_area_size(78)
            .build_cartesian_2d(x, y)?;
        let shown = |axis: usize, at: f64| label(if self.logarithmic[axis] { 10f64.powf(at) } else { at });
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(128, 128, 128).mix(0.25))
            .axis_style(RGBColor(128, 128, 128))
            .label_style(font(17))
            .x_desc(&self.labels[0])
            .y_desc(&self.labels[1])
            .x_label_formatter(&|at| {
                self.x_ticks.iter().find(|(x, _)| x == at).map_or_else(|| shown(0, *at), |(_, name)| name.clone())
            })
            .y_label_formatter(&|at| shown(1, *at))
            .draw()?;
        let colour = |index: usize| COLOURS[index % COLOURS.len()];
        for (index, curve) in self.curves.iter().enumerate() {
            let (points, pen) = (self.placed(curve), colour(index).stroke_width(2));
            match curve.mark {
                Mark::Line | Mark::LineAndDots => drop(chart.draw_series(LineSeries::new(points.clone(), pen))?),
                Mark::Dashed => drop(chart.draw_series(DashedLineSeries::new(points.clone(), 7, 5, pen))?),
                Mark::Dots => {}
            }
            if matches!(curve.mark, Mark::Dots | Mark::LineAndDots) {
                chart.draw_series(points.into_iter().map(|point| Circle::new(point, 4, colour(index).filled())))?;
            }
        }
        for (place, (index, curve)) in named.into_iter().enumerate() {
            let (x, y) = (60 + (place % columns * 570 / columns) as i32, 10 + (place / columns * 22) as i32);
            below.draw(&Rectangle::new([(x, y - 3), (x + 18, y + 3)], colour(index).filled()))?;
            below.draw(&Text::new(curve.name.chars().take(36).collect::<String>(), (x + 24, y - 7), font(17)))?;
        }
        Ok(root.present()?)
    }

    pub fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg)
            .map_err(|cause| Error::machine(format!("cannot draw the chart `{}`: {cause}", self.title)))?;
        Ok(svg)
    }
}

/// An axis with ticks of our own choosing.
struct Ticked(std::ops::Range<f64>, Vec<f64>);

impl Ranged for Ticked {
    type FormatOption = plotters::coord::ranged1d::NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        first + (f64::from(last - first) * (value - self.0.start) / (self.0.end - self.0.start)).round() as i32
    }

    fn key_points<Hint: plotters::coord::ranged1d::KeyPointHint>(&self, _hint: Hint) -> Vec<f64> {
        self.1.clone()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.0.clone()
    }
}

impl plotters::coord::ranged1d::ValueFormatter<f64> for Ticked {
    fn format(value: &f64) -> String {
        label(*value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_any_values_can_be_drawn() {
        let odd = [[0.0, f64::NAN], [1.0, 0.0], [1.0, 0.0], [f64::INFINITY, 2.0]];
        for log in [false, true] {
            let svg =
                Chart::new("<b>", "x", "y").logarithmic(log, log).curve("<script>", Mark::Dashed, odd).svg().unwrap();
            assert!(svg.contains("&lt;script&gt;") && !svg.contains("<b>"));
        }
    }
}
