//! The values that the keys of a moving body take.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use strum::{Display, IntoStaticStr, VariantArray};

use super::marks::Holds;

/// In the order in which a body keeps its coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Coordinate {
    X,
    Y,
    Angle,
}

/// For x, y and the angle. A case may give one number, which is for x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct PerCoordinate(pub [f64; 3]);

impl JsonSchema for PerCoordinate {
    fn schema_name() -> Cow<'static, str> {
        "PerCoordinate".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let number = json_schema!({ "type": "number" });
        let list = json_schema!({ "type": "array", "items": number, "minItems": 3, "maxItems": 3 });
        json_schema!({ "anyOf": [number, list], "holds": Holds::PerCoordinate })
    }
}
