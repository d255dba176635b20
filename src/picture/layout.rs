//! Where the plot and the colour bar lie in a picture.

use crate::geometry::shape::Bounds;
use crate::grid::Point;

/// A place in a picture, from its upper left corner.
pub type Pixel = [f32; 2];

/// In pixels.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub corner: [usize; 2],
    pub size: [usize; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub size: [usize; 2],
    /// The height of the text, which sets every margin.
    pub em: f32,
    pub plot: Area,
    pub bar: Area,
    /// What the plot shows, in lattice units.
    pub view: Bounds,
}

impl Area {
    /// The place a fraction of the way across and up.
    pub fn at(self, across: f64, up: f64) -> Pixel {
        [
            self.corner[0] as f32 + across as f32 * self.size[0] as f32,
            self.corner[1] as f32 + (1.0 - up as f32) * self.size[1] as f32,
        ]
    }
}

impl Figure {
    pub fn bare(view: Bounds) -> Figure {
        let plot = Area { corner: [0; 2], size: view.size().map(|cells| cells as usize) };
        Figure { size: plot.size, em: 12.0, plot, bar: plot, view }
    }

    pub fn new(view: Bounds, width: Option<usize>) -> Figure {
        let aspect = view.size()[1] / view.size()[0];
        let usual =
            if aspect < 0.6 { 1200 } else { (10.0 * (75.0 / aspect + 20.0).round()).clamp(360.0, 1200.0) as usize };
        let width = width.unwrap_or(usual);
        let em = (width as f32 * aspect.clamp(1.0, 3.0).sqrt() as f32 / if aspect < 0.6 { 66.0 } else { 50.0 })
            .max((width as f32 / 26.0).clamp(6.0, 13.0));
        let ems = |count: f32| (count * em).round() as usize;
        let bar_below = aspect < 0.4 || width < 320;
        let (left, top) = (ems(4.2), ems(2.4));
        let across = width - left - ems(if bar_below { 1.8 } else { 6.6 });
        // A domain that is far taller than wide is squeezed, where the user has not chosen its size.
        let up =
            ((across as f64 * aspect).round() as usize).clamp(ems(1.5), if width == usual { 4000 } else { 1 << 30 });
        let plot = Area { corner: [left, top], size: [across, up] };
        let (bar, below) = if bar_below {
            let length = across.min(ems(24.0));
            (Area { corner: [left + (across - length) / 2, top + up + ems(3.4)], size: [length, ems(0.8)] }, ems(6.2))
        } else {
            (Area { corner: [left + across + ems(1.3), top], size: [ems(0.9), up] }, ems(3.4))
        };
        Figure { size: [width, (top + up + below).next_multiple_of(2)], em, plot, bar, view }
    }

    /// Where a point in lattice units is, from the corner of the plot.
    pub fn in_plot(&self, point: Point) -> Pixel {
        let [across, up] = [0, 1].map(|axis| (point[axis] - self.view.min[axis]) / self.view.size()[axis]);
        Area { corner: [0; 2], ..self.plot }.at(across, up)
    }

    pub fn hairline(&self) -> f32 {
        (self.em / 18.0).round().max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plot_and_the_bar_fit_any_shape_and_width() {
        for (nx, ny) in [(1.0, 1.0), (3000.0, 2.0), (220.0, 41.0), (100.0, 100.0), (10.0, 900.0)] {
            for width in [None, Some(64), Some(319), Some(320), Some(5000)] {
                let figure = Figure::new(Bounds { min: [0.0; 2], max: [nx, ny] }, width);
                assert_eq!(figure.size[0], width.unwrap_or(figure.size[0]));
                for area in [figure.plot, figure.bar] {
                    assert!(
                        (0..2)
                            .all(|axis| area.size[axis] > 0 && area.corner[axis] + area.size[axis] < figure.size[axis])
                    );
                }
            }
        }
    }
}
