//! `[[body]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use strum::{Display, IntoStaticStr, VariantArray};

use super::marks::{Holds, TableForm, owned};
use super::motion::{Coordinate, PerCoordinate};
use super::scalar::ScalarKeys;
use super::values::Word;
use crate::expr::Expr;
use crate::grid::Point;
use crate::shapes::{Fit, Tone};
use crate::text::Named;

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("alternatives" = [BodyKeys::POLYGON, BodyKeys::AIRFOIL, ScalarKeys::CONDITIONS]))]
#[schemars(extend("forms" = body_forms()))]
pub struct BodyKeys {
    /// Shapes that share a name are one body.
    #[schemars(extend("holds" = Holds::Name))]
    pub name: Option<String>,
    /// The kind of shape.
    pub shape: Word<ShapeKind>,
    /// Of a circle.
    pub center: Option<Point>,
    /// Of a circle.
    #[schemars(extend("holds" = Holds::Positive))]
    pub radius: Option<f64>,
    /// Of a circle's surface, anticlockwise. It may change with time.
    #[schemars(extend("default" = 0))]
    pub angular_velocity: Expr,
    /// The fluid's velocity on the outline, which blows, sucks or slides.
    #[schemars(extend("default" = [0, 0]))]
    pub surface_velocity: [Expr; 2],
    /// The lower left corner of a rectangle, picture or drawing.
    pub min: Option<Point>,
    /// The upper right corner of a rectangle, picture or drawing.
    pub max: Option<Point>,
    /// Degrees that a rectangle is turned, anticlockwise.
    pub angle: Option<f64>,
    /// The corners of a polygon.
    #[schemars(extend("expected" = "a list of points, like [[0, 0], [1, 0], [0, 1]]"))]
    pub points: Option<Vec<Point>>,
    /// An airfoil's four digits.
    #[schemars(extend("holds" = Holds::NacaDigits))]
    pub naca: Option<String>,
    /// Coordinates of an airfoil or a polygon, a picture or an SVG drawing.
    #[schemars(extend("holds" = Holds::File))]
    pub file: Option<String>,
    /// An airfoil's length.
    #[schemars(extend("holds" = Holds::Positive))]
    pub chord: Option<f64>,
    /// Where an airfoil's nose is.
    pub leading_edge: Option<Point>,
    /// Degrees that an airfoil's nose is up.
    #[schemars(extend("default" = 0))]
    pub angle_of_attack: f64,
    /// Which pixels of a picture, or which paint of a drawing, are solid.
    pub solid: Option<Word<Tone>>,
    /// Whether a drawing's strokes are solid.
    pub strokes: Option<bool>,
    /// Whether a picture or drawing is stretched, or keeps its proportions.
    #[schemars(extend("default" = "stretch"))]
    pub fit: Option<Word<Fit>>,
    /// Solid outside the shape instead of inside.
    #[schemars(extend("default" = false))]
    pub invert: bool,
    /// The value that the scalar is held at.
    pub scalar: Option<Expr>,
    /// What diffuses into the fluid, for each unit of length and time.
    pub scalar_flux: Option<Expr>,
    /// Relative to the fluid's. The scalar then lives in the body too.
    #[schemars(extend("holds" = Holds::Positive))]
    pub conductivity: Option<f64>,
    /// How much of the scalar a unit of its volume stores, relative to the fluid.
    #[schemars(extend("holds" = Holds::Positive, "default" = 1))]
    pub capacity: Option<f64>,
    /// In length squared. The body is then porous.
    #[schemars(extend("holds" = Holds::Positive))]
    pub permeability: Option<f64>,
    /// How far it has moved from where it is given, in x and in y, as expressions in t.
    pub displacement: Option<[Expr; 2]>,
    /// Degrees that it has turned from how it is given, anticlockwise, as an expression in t.
    pub rotation: Option<Expr>,
    /// What it turns about, in place of its centroid.
    pub pivot: Option<Point>,
    /// The coordinates that follow the loads on it.
    #[schemars(extend("expected" = "a list, like [\"x\", \"y\", \"angle\"]"))]
    pub free: Option<Vec<Word<Coordinate>>>,
    /// Of a free body, in place of the fluid's.
    #[schemars(extend("holds" = Holds::Positive))]
    pub density: Option<f64>,
    /// Of a free body's springs, per unit depth: for x and y, or for each of x, y and the angle in radians.
    #[schemars(extend("default" = 0))]
    pub stiffness: PerCoordinate,
    /// The same for its dampers.
    #[schemars(extend("default" = 0))]
    pub damping: PerCoordinate,
}

impl BodyKeys {
    pub const MEDIUM: &[&str] = &["conductivity", "capacity", "permeability"];
    pub const MOTION: &[&str] = &["displacement", "rotation", "pivot", "free", "density", "stiffness", "damping"];
    pub const POLYGON: &[&str] = &["points", "file"];
    pub const AIRFOIL: &[&str] = &["naca", "file"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ShapeKind {
    Circle,
    Rectangle,
    Polygon,
    Airfoil,
    Image,
    Svg,
}

fn body_forms() -> Vec<TableForm> {
    let form = |kind: ShapeKind| {
        let own: &[&str] = match kind {
            ShapeKind::Circle => &["center", "radius", "angular_velocity"],
            ShapeKind::Rectangle => &["min", "max", "angle"],
            ShapeKind::Polygon => &["points", "file"],
            ShapeKind::Airfoil => &["naca", "file", "chord", "leading_edge", "angle_of_attack"],
            ShapeKind::Image => &["file", "solid", "min", "max", "fit"],
            ShapeKind::Svg => &["file", "solid", "strokes", "min", "max", "fit"],
        };
        TableForm {
            key: "shape".to_owned(),
            word: Some(kind.to_string()),
            description: format!("the shape `{kind}`"),
            keys: owned(
                &[
                    &["name", "shape", "invert"],
                    own,
                    &["surface_velocity"],
                    ScalarKeys::CONDITIONS,
                    BodyKeys::MEDIUM,
                    BodyKeys::MOTION,
                ]
                .concat(),
            ),
        }
    };
    ShapeKind::choices().into_iter().map(form).collect()
}
