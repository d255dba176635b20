//! Spells the keys of a case as they are declared, and refuses those that are not.

use toml::{Table, Value};

use super::node::joined;
use super::spaces::with_plain_spaces;
use super::tree::{CASE, Key, KeyTable, ValueKind};
use crate::error::{Error, Result};
use crate::text::suggestion;

/// Words and expressions also get plain spaces, while paths and names stay as typed.
pub fn normalise(case: &mut Table) -> Result<()> {
    normalise_table(case, &CASE, "")
}

fn normalise_table(table: &mut Table, declared: &KeyTable, path: &str) -> Result<()> {
    for (written, mut value) in std::mem::take(table) {
        let written = with_plain_spaces(&written);
        let Some(key) = declared.keys.iter().find(|key| key.name.eq_ignore_ascii_case(written.trim())) else {
            return Err(unknown(&written, declared, path));
        };
        let path = joined(path, &key.name);
        // A lone `[body]` is the first of a list.
        if matches!(key.kind, ValueKind::Tables { .. }) && value.is_table() {
            value = Value::Array(vec![value]);
        }
        normalise_value(&mut value, &key.kind, &path)?;
        if table.insert(key.name.clone(), value).is_some() {
            let error = Error::at(&path, "this key is given twice, in different letter case");
            return Err(error.help("remove one of them"));
        }
    }
    Ok(())
}

fn normalise_value(value: &mut Value, kind: &ValueKind, path: &str) -> Result<()> {
    match (kind, value) {
        (ValueKind::Table(declared) | ValueKind::Side { span: declared, .. }, Value::Table(table)) => {
            normalise_table(table, declared, path)?;
        }
        (ValueKind::Tables { table: declared, .. } | ValueKind::Side { span: declared, .. }, Value::Array(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                if let Value::Table(table) = item {
                    normalise_table(table, declared, &joined(path, index))?;
                }
            }
        }
        (ValueKind::Parameters { with_range }, Value::Table(table)) => normalise_parameters(table, with_range, path)?,
        (ValueKind::Name | ValueKind::File, _) => {}
        (_, value) => make_spaces_plain(value),
    }
    Ok(())
}

/// Their names keep their letter case.
fn normalise_parameters(table: &mut Table, with_range: &KeyTable, path: &str) -> Result<()> {
    for (name, value) in table {
        match value {
            Value::Table(keys) => normalise_table(keys, with_range, &joined(path, name))?,
            other => make_spaces_plain(other),
        }
    }
    Ok(())
}

fn make_spaces_plain(value: &mut Value) {
    match value {
        Value::String(text) => *text = with_plain_spaces(text),
        Value::Array(items) => {
            for item in items {
                make_spaces_plain(item);
            }
        }
        _ => {}
    }
}

fn unknown(written: &str, declared: &KeyTable, path: &str) -> Error {
    let has_it = |table: &KeyTable| table.keys.iter().any(|key| key.name.eq_ignore_ascii_case(written));
    let homes: Vec<&Key> = CASE.keys.iter().filter(|section| section.kind.table().is_some_and(has_it)).collect();
    let names: Vec<&str> = declared.keys.iter().map(|key| key.name.as_str()).collect();
    let advice = suggestion(written, &names);
    let help = match homes[..] {
        [section] => format!("`{written}` belongs under [{}]. Here, {advice}", section.name),
        _ => advice,
    };
    Error::at(&joined(path, written), "unknown key").help(help)
}
