//! Draws the frames of one picture.

use image::RgbImage;
use ndarray::{Array2, Zip};

use super::arrows::Arrows;
use super::axes::{draw_arrow_key, draw_axes, draw_bar_name, draw_colour_bar, draw_heading, draw_levels};
use super::bodies;
use super::canvas::Canvas;
use super::captions::{Captions, Moment};
use super::colour_scale::ColourScale;
use super::colours::{OPAQUE, PAPER, opaque};
use super::contours::contours;
use super::drawing::{Drawing, Outline, Pen, Tint};
use super::margin::SolidMargin;
use super::palette::evenly_spaced;
use super::range::{AutoRange, round_up};
use super::ranging::{PictureKind, Ranging};
use super::resample::Resampler;
use super::sampling::Sampling;
use super::scene::Scene;
use super::streamlines::{self, Directions};
use super::subject::Subject;
use crate::motion::Pose;
use crate::physics::quantities::Column;
use crate::picture::{Figure, FileFormat, Overlay, PictureField, Pixel, Spacing, Style};

/// The colours that a colour map is divided into. The number is odd, so that zero has one of its own.
pub const SHADES: usize = 255;
/// The colours under a line show through a little.
const LINE_ALPHA: u8 = 215;
/// In hairlines.
const CONTOUR_WIDTH: f32 = 0.9;

pub struct Frame {
    pub image: RgbImage,
    /// The same, if it is to be an SVG or a PDF too.
    pub drawing: Option<Drawing>,
}

/// A part that is the same in every frame, and is turned into pixels once.
struct Layer {
    drawing: Drawing,
    pixels: Canvas,
}

impl Layer {
    fn new(drawing: Drawing) -> Layer {
        Layer { pixels: drawing.to_canvas(), drawing }
    }
}

/// The flow in one frame, without its bodies.
struct Flow {
    colours: Canvas,
    lines: Drawing,
}

pub struct Painter {
    style: Style,
    captions: Captions,
    kind: PictureKind,
    /// The speed that the case leads one to expect.
    expected_speed: f64,
    figure: Figure,
    ranging: Ranging,
    resampler: Resampler,
    margin: SolidMargin,
    bodies: Layer,
    /// `None` for a picture without a frame.
    axes: Option<Layer>,
    /// One for each value of a byte. The last is the top shade again.
    shades: [[u8; 4]; SHADES + 1],
}

impl Painter {
    /// `first` is the subject of any of its frames, which must all have the same solids.
    pub fn new(scene: &Scene, style: &Style, first: &Subject, kind: PictureKind) -> Painter {
        let solid = &first.solid;
        let figure = style.figure(scene.grid);
        let sampling = Sampling::new(scene, style);
        let resampler = Resampler::new(&figure, sampling);
        let bodies = match scene.outlines(style) {
            Some(boundaries) => bodies::from_shapes(&figure, boundaries, style.quantity),
            None => bodies::from_cells(&figure, &resampler, solid, sampling.side),
        };
        let shades: Vec<[u8; 4]> = evenly_spaced(SHADES).map(|at| opaque(style.colours().colour(at))).collect();
        Painter {
            style: style.clone(),
            captions: Captions::new(scene, style),
            kind,
            expected_speed: scene.prescribed_speed.max(scene.velocity),
            figure,
            ranging: Ranging::new(scene, style.quantity, kind),
            margin: SolidMargin::new(solid, sampling.grid),
            bodies: Layer::new(bodies),
            axes: style.is_framed().then(|| Layer::new(draw_axes(&figure, scene.units, &scene.unit_labels))),
            shades: std::array::from_fn(|index| shades[index.min(SHADES - 1)]),
            resampler,
        }
    }

    /// For the one frame in which the moving bodies have these `poses`.
    pub fn at(poses: &[Pose], scene: &Scene, style: &Style, subject: &Subject, kind: PictureKind) -> Painter {
        Painter::new(&scene.at(poses), &scene.followed(style, poses), subject, kind)
    }

    /// That of the colour map. An automatic range needs the frames in their order.
    pub fn scale(&self, subject: &Subject, auto_range: &mut AutoRange) -> ColourScale {
        self.ranging.scale(&self.style, subject, auto_range)
    }

    pub fn frame(&self, subject: Subject, moment: Moment, scale: ColourScale) -> Frame {
        let arrows = self.arrows(&subject);
        let flow = self.flow(subject, scale, arrows);
        let legend = self.axes.as_ref().map(|_| self.legend(moment, scale, arrows));
        let drawing = (self.style.format != FileFormat::Png).then(|| self.whole_drawing(&flow, legend.clone()));

        let plot = self.plot(flow);
        let Some((axes, legend)) = self.axes.as_ref().zip(legend) else {
            return Frame { image: plot.into_image(), drawing };
        };
        let mut canvas = axes.pixels.clone();
        canvas.overlay(&plot, self.figure.plot.corner);
        legend.draw_on(&mut canvas);
        Frame { image: canvas.into_image(), drawing }
    }

    /// The one frame of a picture that has no others.
    pub fn still(&self, subject: Subject, moment: Moment) -> Frame {
        let scale = self.scale(&subject, &mut AutoRange::default());
        self.frame(subject, moment, scale)
    }

    /// The flow alone, at the size that it has in a frame, and with a range of its own.
    pub fn thumbnail(&self, subject: Subject) -> RgbImage {
        let scale = self.scale(&subject, &mut AutoRange::default());
        let arrows = self.arrows(&subject);
        self.plot(self.flow(subject, scale, arrows)).into_image()
    }

    /// The flow and the bodies, without anything around them.
    fn plot(&self, Flow { mut colours, lines }: Flow) -> Canvas {
        lines.draw_on(&mut colours);
        colours.overlay(&self.bodies.pixels, [0; 2]);
        colours
    }

    /// A frame in which only the colours are pixels.
    fn whole_drawing(&self, flow: &Flow, legend: Option<Drawing>) -> Drawing {
        let mut plot = Drawing::transparent(self.figure.plot.size);
        plot.raster(flow.colours.clone(), [0; 2]);
        plot.extend(flow.lines.clone());
        plot.extend(self.bodies.drawing.clone());
        let Some((axes, legend)) = self.axes.as_ref().zip(legend) else { return plot };
        let mut whole = axes.drawing.clone();
        whole.inset(plot, self.figure.plot.corner);
        whole.extend(legend);
        whole
    }

    /// What is drawn around the plot, and may change from frame to frame.
    fn legend(&self, moment: Moment, scale: ColourScale, arrows: Option<Arrows>) -> Drawing {
        let Painter { figure, captions, style, .. } = self;
        let mut legend = Drawing::transparent(figure.size);
        draw_heading(&mut legend, figure, &captions.title, &captions.of_moment(moment), captions.fit);
        draw_colour_bar(&mut legend, figure, style.colours(), scale);
        draw_bar_name(&mut legend, figure, &captions.bar_name, captions.fit);
        if style.overlay == Overlay::Contours {
            draw_levels(&mut legend, figure, scale, style.line_colour());
        }
        if let Some(arrows) = arrows {
            draw_arrow_key(&mut legend, figure, arrows, &captions.units);
        }
        legend
    }

    /// Those of a film have one scale in all its frames.
    fn arrows(&self, subject: &Subject) -> Option<Arrows> {
        let fits_the_flow = self.kind == PictureKind::Still && subject.typical_speed > 0.0;
        let speed = if fits_the_flow { subject.typical_speed } else { self.expected_speed };
        (self.style.overlay == Overlay::Arrows).then(|| Arrows::new(&self.figure, round_up(speed)))
    }

    fn flow(&self, subject: Subject, scale: ColourScale, arrows: Option<Arrows>) -> Flow {
        let Subject { mut values, velocity, .. } = subject;
        let mut lines = Drawing::transparent(self.figure.plot.size);
        self.margin.fill(&mut values);
        if was_never_stored(self.style.quantity, &values) {
            return Flow { colours: Canvas::filled(self.figure.plot.size, PAPER), lines };
        }
        let tint = Tint { colour: self.style.line_colour(), alpha: LINE_ALPHA };
        if self.style.overlay == Overlay::Contours {
            let levels: Vec<f32> = scale.levels().into_iter().map(|level| level as f32).collect();
            for line in contours(&self.resampler.apply(&values), &levels) {
                lines.stroke(Outline::Open(line), Pen::new(tint, CONTOUR_WIDTH * self.figure.hairline()));
            }
        }
        if let Some(velocity) = velocity {
            let at_pixels = velocity.map(|component| self.resampler.apply(&component));
            if self.style.has_streamlines() {
                // The two differ where a tall domain has been squeezed.
                let pixels_per_cell =
                    [0, 1].map(|axis| self.figure.plot.size[axis] as f32 / self.figure.view.size()[axis] as f32);
                let directions = Directions::new(self.in_fluid(&at_pixels, pixels_per_cell));
                streamlines::draw(&mut lines, &self.figure, &directions, tint);
            }
            if let Some(arrows) = arrows {
                arrows.draw(&mut lines, &self.in_fluid(&at_pixels, [1.0; 2]), tint);
            }
        }
        Flow { colours: self.shaded(&values, scale), lines }
    }

    /// A value beyond the range gets the colour of the nearer end.
    fn shaded(&self, values: &Array2<f32>, scale: ColourScale) -> Canvas {
        let [low, high] = scale.positions();
        let shades_per_unit = ((SHADES - 1) as f64 / (high - low)) as f32;
        let low = low as f32;
        let shade_at = |position: f32| self.shades[usize::from(((position - low) * shades_per_unit + 0.5) as u8)];
        let mut canvas = Canvas::transparent(self.figure.plot.size);
        // A loop of its own keeps the usual scale in vectors.
        match self.style.spacing {
            Spacing::Linear => self.resampler.apply_into(values, canvas.pixels_mut(), shade_at),
            Spacing::Log => {
                let shade_of = |value: f32| shade_at(scale.position_of(f64::from(value)) as f32);
                self.resampler.apply_into(values, canvas.pixels_mut(), shade_of);
            }
        }
        canvas
    }

    /// The velocity at each pixel times a factor for each axis, with y downwards. It is zero under the bodies.
    fn in_fluid(&self, [ux, uy]: &[Array2<f32>; 2], [factor_x, factor_y]: [f32; 2]) -> Array2<Pixel> {
        let width = self.bodies.pixels.width();
        let body_pixels = self.bodies.pixels.pixels();
        Zip::indexed(ux).and(uy).par_map_collect(|(y, x), ux, uy| {
            let [.., body_alpha] = body_pixels[y * width + x];
            if body_alpha > OPAQUE / 2 { [0.0; 2] } else { [ux * factor_x, -uy * factor_y] }
        })
    }
}

/// Whether `values` are from a snapshot that a release without this field wrote. Its plot stays blank.
fn was_never_stored(field: PictureField, values: &Array2<f32>) -> bool {
    let PictureField::Stored(quantity) = field else { return false };
    quantity.column != Column::Always && values.iter().any(|value| value.is_nan())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fields::FieldSet;
    use crate::grid::Grid;
    use crate::physics::quantities::{Datum, FieldQuantity, PRESSURE};
    use crate::units::Units;

    #[test]
    fn any_quantity_can_be_drawn_and_one_that_was_never_stored_stays_blank() {
        let dye = FieldQuantity { name: "dye", datum: Datum::Zero, column: Column::SinceLaterRelease, ..PRESSURE };
        let scene = Scene {
            name: "case".to_owned(),
            grid: Grid { nx: 4, ny: 4, periodic: [false; 2] },
            units: Units::LATTICE,
            nest: None,
            boundaries: None,
            motion: None,
            length: 1.0,
            velocity: 1.0,
            prescribed_speed: 1.0,
            pressure_level: 0.0,
            scalar_label: String::new(),
            scalar_values: None,
            unit_labels: Default::default(),
        };
        let style = Style { bare: true, ..Style::of(PictureField::Stored(dye)) };
        let mut fields = FieldSet::zeros(&[dye], 4, 4);
        for (value, colour) in [(2.0, style.colours().colour(1.0)), (f64::NAN, PAPER)] {
            fields[dye].fill(value);
            let subject = Subject::new(&scene, &style, &[], vec![fields.clone()]);
            let frame = Painter::new(&scene, &style, &subject, PictureKind::Still).thumbnail(subject);
            assert!(frame.pixels().all(|pixel| pixel.0 == colour), "{value}");
        }
    }
}
