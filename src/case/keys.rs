//! Every key of a case. The check for unknown keys and the JSON Schema both come from this table.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::inlets::Profile;
use crate::geometry::SideKind;
use crate::physics::{Collision, Equilibrium};
use crate::picture::{Animation, Colormap, PictureField};
use crate::shapes::{Fit, Tone};
use crate::solver::{Backend, Kernel, Layout, Precision};
use crate::text::Named;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ShapeKind {
    Circle,
    Rectangle,
    Polygon,
    Airfoil,
    Image,
    Svg,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Number,
    Count,
    Flag,
    Text,
    Expression,
    Word(fn() -> Vec<&'static str>),
    Pair(&'static Kind),
    List(&'static Kind),
    OrAuto(&'static Kind),
    Table(&'static [Key]),
    Tables(&'static [Key]),
    /// A type's name, a table of `SPAN`, or a list of those.
    Side,
}

pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub doc: &'static str,
}

const fn key(name: &'static str, kind: Kind, doc: &'static str) -> Key {
    Key { name, kind, doc }
}

use Kind::{Count, Expression, Flag, List, Number, OrAuto, Pair, Side, Table, Tables, Text, Word};
const POINT: Kind = Pair(&Number);
const VECTOR: Kind = Pair(&Expression);

/// Keys of one table that say the same thing in different ways.
pub const ALTERNATIVES: [&[&str]; 6] = [
    &["cells", "spacing"],
    &["viscosity", "reynolds", "tau", "omega"],
    &["time", "steps"],
    &["naca", "file"],
    &["points", "file"],
    &["velocity", "flow_rate"],
];

pub const CASE: &[Key] = &[
    key("domain", Table(DOMAIN), "The rectangle and its cells."),
    key("fluid", Table(FLUID), "The fluid, and any force on it."),
    key("reference", Table(REFERENCE), "The scales behind Re, the coefficients and the time step."),
    key("boundary", Table(BOUNDARY), "The four sides."),
    key("initial", Table(INITIAL), "The flow at time 0."),
    key("body", Tables(BODY), "Solid shapes."),
    key("probe", Tables(PROBE), "Points that are recorded through the run."),
    key("line", Tables(LINE), "Profiles of the final flow."),
    key("run", Table(RUN), "When to stop."),
    key("solver", Table(SOLVER), "The method, and where it runs."),
    key("output", Table(OUTPUT), "What is written."),
];

const DOMAIN: &[Key] = &[
    key("size", POINT, "Width and height. Without it, the case is in lattice units."),
    key("origin", POINT, "The lower left corner."),
    key("cells", Pair(&Count), "Cells in x and y."),
    key("spacing", Number, "The side of a cell."),
];

const FLUID: &[Key] = &[
    key("viscosity", Number, "Kinematic viscosity."),
    key("reynolds", Number, "Reynolds number on the reference scales."),
    key("tau", Number, "Relaxation time, in lattice units only."),
    key("omega", Number, "One over the relaxation time, in lattice units only."),
    key("density", Number, "Density at rest."),
    key("acceleration", VECTOR, "Body force per unit mass."),
];

const REFERENCE: &[Key] = &[key("length", Number, "Reference length."), key("velocity", Number, "Reference velocity.")];

const BOUNDARY: &[Key] = &[
    key("left", Side, "The side at the lowest x."),
    key("right", Side, "The side at the highest x."),
    key("bottom", Side, "The side at the lowest y."),
    key("top", Side, "The side at the highest y."),
    key("all", Side, "Every side that is not named."),
];

pub const SPAN: &[Key] = &[
    key("type", Word(SideKind::names), "What the side does."),
    key("velocity", VECTOR, "Of an inlet, or of a wall along itself."),
    key(
        "flow_rate",
        Expression,
        "Of an inlet, in place of its velocity: volume per unit time and depth, into the domain.",
    ),
    key("profile", Word(Profile::names), "How an inlet's flow rate is spread over it."),
    key("name", Text, "Names it in the results. Sides that share a name are summed."),
    key("pressure", Expression, "Of a pressure side or an outlet."),
    key("from", Number, "Where a span starts along the side."),
    key("to", Number, "Where a span ends along the side."),
];

const INITIAL: &[Key] = &[
    key("velocity", VECTOR, "Velocity at time 0."),
    key("pressure", Expression, "Pressure at time 0."),
    key("from", Text, "Another run's folder or fields.h5, whose last snapshot is the start."),
    key(
        "disturbance",
        OrAuto(&Number),
        "The peak of a swirl that breaks a symmetry, as a share of the reference velocity.",
    ),
];

const BODY: &[Key] = &[
    key("name", Text, "Shapes that share a name are one body."),
    key("shape", Word(ShapeKind::names), "The kind of shape."),
    key("center", POINT, "Of a circle."),
    key("radius", Number, "Of a circle."),
    key("angular_velocity", Number, "Of a circle's surface, anticlockwise."),
    key("min", POINT, "The lower left corner of a rectangle, picture or drawing."),
    key("max", POINT, "The upper right corner of a rectangle, picture or drawing."),
    key("angle", Number, "Degrees that a rectangle is turned, anticlockwise."),
    key("points", List(&POINT), "The corners of a polygon."),
    key("naca", Text, "An airfoil's four digits."),
    key("file", Text, "Coordinates of an airfoil or a polygon, a picture or an SVG drawing."),
    key("chord", Number, "An airfoil's length."),
    key("leading_edge", POINT, "Where an airfoil's nose is."),
    key("angle_of_attack", Number, "Degrees that an airfoil's nose is up."),
    key("solid", Word(Tone::names), "Which pixels of a picture, or which paint of a drawing, are solid."),
    key("strokes", Flag, "Whether a drawing's strokes are solid."),
    key("fit", Word(Fit::names), "Whether a picture or drawing is stretched, or keeps its proportions."),
    key("invert", Flag, "Solid outside the shape instead of inside."),
];

const PROBE: &[Key] = &[key("name", Text, "Names its columns."), key("at", POINT, "Where it is.")];

const LINE: &[Key] = &[
    key("name", Text, "Names its file."),
    key("from", POINT, "One end."),
    key("to", POINT, "The other end."),
    key("points", Count, "How many points, both ends included."),
];

const RUN: &[Key] = &[
    key("time", Number, "The time to stop at."),
    key("steps", Count, "The step to stop at."),
    key("steady", Number, "Stop once the velocity changes by less than this fraction in a reference time."),
    key("average_from", Number, "The time at which statistics start."),
];

const SOLVER: &[Key] = &[
    key("collision", OrAuto(&Word(Collision::names)), "The collision operator."),
    key("equilibrium", OrAuto(&Word(Equilibrium::names)), "The equilibrium."),
    key("smagorinsky", Number, "The Smagorinsky constant; 0 is off."),
    key("lattice_velocity", OrAuto(&Number), "The reference velocity in cells a step. It sets the time step."),
    key("subtract_level", Flag, "Whether a level of pressure and the fluid's weight are kept off the lattice."),
    key("backend", OrAuto(&Word(Backend::names)), "Where the flow is computed."),
    key("device", Text, "A GPU's index, or a part of its name."),
    key("layout", Word(Layout::names), "The populations' order in memory."),
    key("precision", Word(Precision::names), "The populations' number type."),
    key("kernel", OrAuto(&Word(Kernel::names)), "The GPU kernel."),
    key("steps_per_pass", OrAuto(&Count), "Time steps for each pass over memory."),
    key("workgroup_size", OrAuto(&Count), "Threads in a GPU workgroup."),
    key("threads", OrAuto(&Count), "CPU threads."),
    key("max_binding_bytes", OrAuto(&Count), "The largest GPU binding to use."),
];

const OUTPUT: &[Key] = &[
    key("fields", Flag, "Whether to write fields.h5."),
    key("fields_every", Number, "Time between snapshots."),
    key("series_every", Number, "Time between rows of series.csv."),
    key("checkpoint", Flag, "Whether to write checkpoint.h5."),
    key("checkpoint_every", Number, "Time between checkpoints."),
    key("mean", Flag, "Whether to write mean.h5, the fields averaged from run.average_from on."),
    key("surface", Flag, "Whether to write pressure and shear along each body."),
    key("report", Flag, "Whether to write report.html."),
    key("image", Tables(IMAGE), "Pictures."),
];

const IMAGE: &[Key] = &[
    key("field", Word(PictureField::names), "What is drawn."),
    key("name", Text, "Names its files, in place of the field."),
    key("every", Number, "Time between frames."),
    key("range", OrAuto(&POINT), "The values at the ends of the colour bar."),
    key("colormap", OrAuto(&Word(Colormap::names)), "The colours."),
    key("width", Count, "In pixels."),
    key("region", Pair(&POINT), "The lower left and upper right corners of the part that is drawn."),
    key("animation", Word(Animation::names), "Also join the frames into a film."),
    key("bare", Flag, "One pixel a cell, and no legend."),
];
