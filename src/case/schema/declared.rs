//! The declarations of the keys, as schemars describes them.

use schemars::generate::SchemaSettings;
use serde_json::Value as Json;

use crate::case::keys::CaseKeys;

/// The schema of `CaseKeys` with all of its marks, and with each table written out where it is used.
pub fn declared_schema() -> Json {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<CaseKeys>().to_value();
    remove_null(&mut schema);
    schema
}

/// schemars lets an `Option` be null, which TOML does not have.
fn remove_null(schema: &mut Json) {
    if let Some(Json::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        schema["type"] = types[0].take();
    }
    if let Some(Json::Array(words)) = schema.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    if let Some(Json::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        for choice in choices.iter_mut() {
            remove_null(choice);
        }
        if let [Json::Object(only)] = &mut choices[..] {
            let only = std::mem::take(only);
            if let Json::Object(keywords) = schema {
                keywords.shift_remove("anyOf");
                keywords.extend(only);
            }
        }
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(inner) = schema.get_mut(keyword) {
            remove_null(inner);
        }
    }
    if let Some(Json::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut() {
            remove_null(property);
        }
    }
}

/// Whether the field `name` of the struct with this schema is other than an `Option`.
pub fn needs_value(table: &Json, name: &str) -> bool {
    table["required"].as_array().is_some_and(|names| names.iter().any(|required| required == name))
}
