//! `[parameters]`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::marks::Holds;

/// The table's keys are names of the user's own. All other keys may use them, so `schema/parameters.rs` reads it first.
#[derive(Deserialize)]
pub struct ParameterTable;

impl JsonSchema for ParameterTable {
    fn schema_name() -> Cow<'static, str> {
        "ParameterTable".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let number = generator.subschema_for::<f64>();
        let with_range = generator.subschema_for::<ParameterKeys>();
        let entry = json_schema!({ "anyOf": [number, with_range] });
        json_schema!({ "type": "object", "additionalProperties": entry, "holds": Holds::Parameters })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ParameterKeys {
    /// The value at the start.
    pub value: f64,
    /// The lowest that it may be set to.
    pub min: Option<f64>,
    /// The highest that it may be set to.
    pub max: Option<f64>,
}
