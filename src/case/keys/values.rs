//! Lets words and expressions be the types of keys. Their values are checked before they come here.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::marks::Holds;
use crate::expr::Expr;
use crate::text::Named;

/// One of a closed set of choices, which a case gives by its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word<T>(T);

impl<T> Word<T> {
    pub fn get(self) -> T {
        self.0
    }
}

impl<'de, T: Named> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        T::named(&word).map(Word).ok_or_else(|| D::Error::custom("unknown word"))
    }
}

impl<T: Named> JsonSchema for Word<T> {
    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "enum": T::names() })
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Expr::from_postfix(Vec::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("not an expression"))
    }
}

impl JsonSchema for Expr {
    fn schema_name() -> Cow<'static, str> {
        "Expr".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "number", "holds": Holds::Formula })
    }
}
