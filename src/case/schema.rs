//! The table of keys, applied to a case and written as a JSON Schema.

use serde_json::{Value as Json, json};
use toml::{Table, Value};

use super::keys::{CASE, Key, Kind, SPAN};
use super::node::joined;
use super::source::with_plain_spaces;
use crate::error::{Error, Result};
use crate::text::suggestion;

/// Spells every key of `table` as the table of keys does, and refuses those that are not in it.
/// Words and expressions get plain spaces, while paths and names stay as typed.
pub fn normalise(table: &mut Table, keys: &[Key], path: &str) -> Result<()> {
    for (written, mut value) in std::mem::take(table) {
        let written = with_plain_spaces(&written);
        let Some(key) = keys.iter().find(|key| key.name.eq_ignore_ascii_case(written.trim())) else {
            return Err(unknown(&written, keys, path));
        };
        let path = joined(path, key.name);
        if matches!(key.kind, Kind::Tables(_)) && value.is_table() {
            value = Value::Array(vec![value]);
        }
        match (key.kind, &mut value) {
            (Kind::Table(keys), Value::Table(inner)) => normalise(inner, keys, &path)?,
            (Kind::Side, Value::Table(inner)) => normalise(inner, SPAN, &path)?,
            (Kind::Side | Kind::Tables(_), Value::Array(items)) => {
                let keys = if let Kind::Tables(keys) = key.kind { keys } else { SPAN };
                for (index, item) in items.iter_mut().enumerate() {
                    item.as_table_mut().map_or(Ok(()), |inner| normalise(inner, keys, &joined(&path, index)))?;
                }
            }
            (Kind::Text, _) if !["naca", "device"].contains(&key.name) => {}
            (_, value) => make_spaces_plain(value),
        }
        if table.insert(key.name.to_owned(), value).is_some() {
            return Err(
                Error::at(&path, "this key is given twice, in different letter case").help("remove one of them")
            );
        }
    }
    Ok(())
}

fn make_spaces_plain(value: &mut Value) {
    match value {
        Value::String(text) => *text = with_plain_spaces(text),
        Value::Array(items) => items.iter_mut().for_each(make_spaces_plain),
        _ => {}
    }
}

fn unknown(written: &str, keys: &[Key], path: &str) -> Error {
    let has_it = |section: &&Key| match section.kind {
        Kind::Table(keys) | Kind::Tables(keys) => keys.iter().any(|key| key.name.eq_ignore_ascii_case(written)),
        _ => false,
    };
    let names: Vec<&str> = keys.iter().map(|key| key.name).collect();
    let help = match CASE.iter().filter(has_it).collect::<Vec<_>>()[..] {
        [section] => format!("`{written}` belongs under [{}]. Here, {}", section.name, suggestion(written, &names)),
        _ => suggestion(written, &names),
    };
    Error::at(&joined(path, written), "unknown key").help(help)
}

fn of_table(keys: &[Key]) -> Json {
    let property = |key: &Key| {
        let mut schema = of_kind(key.kind);
        schema["description"] = key.doc.into();
        (key.name.to_owned(), schema)
    };
    let properties: serde_json::Map<String, Json> = keys.iter().map(property).collect();
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

fn of_kind(kind: Kind) -> Json {
    match kind {
        Kind::Number | Kind::Expression => json!({ "type": ["number", "string"] }),
        Kind::Count => json!({ "type": "integer", "minimum": 1 }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": ["string", "integer"] }),
        Kind::Word(names) => json!({ "enum": names() }),
        Kind::Pair(item) => json!({ "type": "array", "items": of_kind(*item), "minItems": 2, "maxItems": 2 }),
        Kind::List(item) => json!({ "type": "array", "items": of_kind(*item) }),
        Kind::OrAuto(other) => json!({ "anyOf": [of_kind(*other), { "const": "auto" }] }),
        Kind::Table(keys) => of_table(keys),
        Kind::Tables(keys) => json!({ "type": "array", "items": of_table(keys) }),
        Kind::Side => json!({ "anyOf": [of_kind(SPAN[0].kind), of_table(SPAN), of_kind(Kind::Tables(SPAN))] }),
    }
}

pub fn json_schema() -> Json {
    let mut schema = of_table(CASE);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Ninefold case".into();
    schema["required"] = json!(["domain", "fluid", "boundary", "run"]);
    schema
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_case_reference_mentions_every_key() {
        fn check(keys: &[Key], page: &str) {
            for key in keys {
                let forms = [format!("`{}`", key.name), format!(".{}`", key.name), format!("{}]", key.name)];
                assert!(forms.iter().any(|form| page.contains(form)), "docs/cases.md lacks `{}`", key.name);
                if let Kind::Table(inner) | Kind::Tables(inner) = key.kind {
                    check(inner, page);
                }
            }
        }
        check(CASE, include_str!("../../docs/cases.md"));
        check(SPAN, include_str!("../../docs/cases.md"));
    }
}
