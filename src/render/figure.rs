//! The frame around a flow: its layout, axes, title and colour bar.

use image::RgbImage;

use super::canvas::{Canvas, INK, PAPER, fitted, text_width};
use crate::picture::Colormap;
use crate::picture::{Area, Figure};
use crate::text::significant;
use crate::units::Units;

/// Round values from `low` to `high`, at most about `most` of them.
pub fn ticks(low: f64, high: f64, most: f32) -> Vec<f64> {
    let least = (high - low) / f64::from(most.max(1.0));
    let decade = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|round| round * decade)
        .find(|step| *step >= least * 0.999)
        .unwrap_or(10.0 * decade);
    let (first, last) = ((low / step - 1e-6).ceil() as i64, (high / step + 1e-6).floor() as i64);
    let found: Vec<f64> = (first..=last).take(100).map(|k| k as f64 * step).collect();
    if found.len() < 2 { vec![low, high] } else { found }
}

pub fn label(value: f64) -> String {
    let text = if value != 0.0 && !(0.99e-4..1e5).contains(&value.abs()) {
        format!("{:e}", crate::text::rounded(value, 4))
    } else {
        significant(value, 5)
    };
    text.replace('-', "\u{2212}")
}

impl Figure {
    fn outline(&self, canvas: &mut Canvas, area: Area) {
        let ([left, top], [right, bottom], half) = (area.at(0.0, 1.0), area.at(1.0, 0.0), self.hairline() / 2.0);
        let (left, top, right, bottom) = (left - half, top - half, right + half, bottom + half);
        canvas.line(
            &[[left - half, top], [right, top], [right, bottom], [left, bottom], [left, top]],
            INK,
            self.hairline(),
        );
    }

    /// Ticks and their numbers along the bottom of `area`, or up its side at `edge`: 0 for left, 1 for right.
    fn scale(&self, canvas: &mut Canvas, area: Area, edge: Option<f64>, [low, high]: [f64; 2]) {
        let (size, tick) = (0.9 * self.em, 0.3 * self.em);
        let room =
            if edge.is_some() { area.size[1] as f32 / (2.6 * self.em) } else { area.size[0] as f32 / (4.0 * self.em) };
        let crisp = |at: f32| (at - self.hairline() / 2.0).round() + self.hairline() / 2.0;
        for value in ticks(low, high, room.min(12.0)) {
            let part = (value - low) / (high - low);
            if let Some(edge) = edge {
                let ([x, y], out) = (area.at(edge, part), 2.0 * edge as f32 - 1.0);
                canvas.line(&[[x, crisp(y)], [x + out * tick, crisp(y)]], INK, self.hairline());
                canvas.text(&label(value), [x + out * 1.8 * tick, y], 1.0 - edge as f32, size);
            } else {
                let [x, y] = area.at(part, 0.0);
                canvas.line(&[[crisp(x), y], [crisp(x), y + tick]], INK, self.hairline());
                canvas.text(&label(value), [x, y + 0.95 * self.em], 0.5, size);
            }
        }
    }

    /// All that is the same in every frame.
    pub fn axes(&self, units: Units) -> Canvas {
        let mut canvas = Canvas::filled(self.size, PAPER);
        let [min, max] = [self.view.min, self.view.max].map(|corner| units.to_case(corner));
        self.outline(&mut canvas, self.plot);
        self.scale(&mut canvas, self.plot, None, [min[0], max[0]]);
        self.scale(&mut canvas, self.plot, Some(0.0), [min[1], max[1]]);
        let [x, y] = self.plot.at(0.5, 0.0);
        canvas.text("x", [x, y + 2.1 * self.em], 0.5, self.em);
        canvas.text("y", [0.4 * self.em, self.plot.at(0.0, 0.5)[1]], 0.0, self.em);
        canvas
    }

    pub fn heading(&self, canvas: &mut Canvas, title: &str, note: &str) {
        let ([left, top], right) = (self.plot.at(0.0, 1.0), self.plot.at(1.0, 1.0)[0]);
        // A narrow plot lends its heading the margins.
        let (left, right) = if right - left < 22.0 * self.em {
            (0.4 * self.em, self.size[0] as f32 - 0.4 * self.em)
        } else {
            (left, right)
        };
        let room = right - left - text_width(note, self.em) - self.em;
        canvas.text(&fitted(title, 1.1 * self.em, room), [left, top - 1.15 * self.em], 0.0, 1.1 * self.em);
        canvas.text(note, [right, top - 1.15 * self.em], 1.0, self.em);
    }

    pub fn colour_bar(&self, canvas: &mut Canvas, colormap: Colormap, range: [f64; 2], name: &str) {
        let (Area { corner, size: [across, up] }, mut bar) = (self.bar, Canvas::clear(self.bar.size));
        let upright = corner[1] == self.plot.corner[1];
        let length = if upright { up } else { across };
        let colours: Vec<[u8; 3]> =
            (0..length).map(|index| colormap.colour((index as f64 + 0.5) / length as f64)).collect();
        for (index, pixel) in bar.pixels().iter_mut().enumerate() {
            let [red, green, blue] = colours[if upright { up - 1 - index / across } else { index % across }];
            *pixel = [red, green, blue, 255];
        }
        canvas.overlay(&bar, corner);
        self.outline(canvas, self.bar);
        self.scale(canvas, self.bar, upright.then_some(1.0), range);
        let [x, y] = self.bar.at(0.0, if upright { 0.0 } else { 0.5 });
        if upright {
            canvas.text(name, [x, y + 2.1 * self.em], 0.0, self.em);
        } else if x > text_width(name, self.em) + self.em {
            canvas.text(name, [x - 0.8 * self.em, y], 1.0, self.em);
        }
    }
}

/// Pictures in rows, each under its caption.
pub fn contact_sheet(pictures: &[(String, RgbImage)]) -> RgbImage {
    const GAP: usize = 8;
    const CAPTION: usize = 20;
    let largest =
        |size: fn(&RgbImage) -> u32| pictures.iter().map(|(_, picture)| size(picture) as usize).max().unwrap_or(1);
    let cell = [largest(RgbImage::width) + GAP, largest(RgbImage::height) + CAPTION + GAP];
    let columns = ((pictures.len() * cell[1]) as f64 * 1.4 / cell[0] as f64)
        .sqrt()
        .round()
        .clamp(1.0, pictures.len().max(1) as f64) as usize;
    let mut canvas = Canvas::filled([columns * cell[0] + GAP, pictures.len().div_ceil(columns) * cell[1] + GAP], PAPER);
    for (index, (caption, picture)) in pictures.iter().enumerate() {
        let [x, y] = [GAP + index % columns * cell[0], GAP + index / columns * cell[1]];
        canvas.text(&fitted(caption, 14.0, (cell[0] - GAP) as f32), [x as f32, (y + CAPTION / 2) as f32], 0.0, 14.0);
        canvas.overlay(&Canvas::from_image(picture), [x, y + CAPTION]);
    }
    canvas.into_image()
}
