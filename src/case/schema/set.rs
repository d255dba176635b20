//! Changes one key of a case, as `--set` does.

use toml::{Table, Value};

use super::tree::{CASE, KeyTable, PARAMETERS};
use crate::error::{Error, Result};
use crate::grid::Side;
use crate::text::Named;

/// A TOML value, where anything that does not look like one is a string.
pub fn parse_value(text: &str) -> Result<Value> {
    let text = text.trim();
    match text.parse::<Value>() {
        Ok(Value::Datetime(_)) => Ok(text.into()),
        Ok(value) => Ok(value),
        Err(error) if text.starts_with(['[', '{', '"', '\'']) => {
            Err(Error::input(format!("`{text}` is not a TOML value: {}", error.message())).help(
                "put words and expressions inside a list in quotes, and quote the whole for your shell: \
                 --set 'key=[\"y\", 0]'",
            ))
        }
        Err(_) => Ok(text.into()),
    }
}

/// The parts of a dotted key, as the case spells them: `Body[0].radius` is `body.0.radius`.
pub fn key_parts(key: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for part in key.replace('[', ".").replace(']', "").split('.') {
        let is_users_name = parts == [PARAMETERS];
        parts.push(if is_users_name { part.trim().to_owned() } else { part.trim().to_lowercase() });
    }
    parts
}

/// Puts `value` at the key with these `parts`, and makes the tables and lists on the way to it.
pub fn set(mut case: Table, parts: &[String], value: Value) -> Result<Table> {
    copy_all_to_side(&mut case, parts);
    let parts = &key_of_parameter(&mut case, parts, &value);
    let mut root = Value::Table(case);
    let mut place = &mut root;
    let mut declared = Some(&*CASE);
    for (depth, part) in parts.iter().enumerate() {
        // A side that is given as a word has that word for its type.
        if parts[0] == "boundary" && place.is_str() {
            *place = Value::Table(Table::from_iter([("type".to_owned(), place.clone())]));
        }
        if let Value::Table(table) = place {
            if let Some(declared) = declared {
                remove_alternatives(table, declared, part);
            }
            declared = declared.and_then(|declared| declared.key(part)?.kind.table());
        }
        place = enter(place, part, empty_holder_of(parts.get(depth + 1)))?;
    }
    *place = value;
    match root {
        Value::Table(case) => Ok(case),
        _ => Err(Error::input("the key is empty").help("give a dotted key, as in fluid.viscosity")),
    }
}

/// One key of a side that `all` covers changes that side's own copy.
fn copy_all_to_side(case: &mut Table, parts: &[String]) {
    if let [section, side, _, ..] = parts
        && section == "boundary"
        && Side::named(side).is_some()
        && let Some(Value::Table(sides)) = case.get_mut("boundary")
        && let Some(all) = sides.get("all").cloned()
    {
        sides.entry(side).or_insert(all);
    }
}

/// A parameter is found in any letter case, and keeps its range when it is given a number.
fn key_of_parameter(case: &mut Table, parts: &[String], value: &Value) -> Vec<String> {
    let mut parts = parts.to_vec();
    if let [section, name, within @ ..] = &mut parts[..]
        && section == PARAMETERS
        && let Some(Value::Table(parameters)) = case.get_mut(PARAMETERS)
        && let Some((spelling, entry)) =
            parameters.iter_mut().find(|(own, _)| own.to_lowercase() == name.to_lowercase())
    {
        name.clone_from(spelling);
        if !within.is_empty() && !entry.is_table() {
            *entry = Value::Table(Table::from_iter([("value".to_owned(), entry.clone())]));
        } else if within.is_empty() && entry.is_table() && !value.is_table() {
            parts.push("value".to_owned());
        }
    }
    parts
}

/// Takes out the keys that say the same thing as `name`, and those that go with them.
fn remove_alternatives(table: &mut Table, declared: &KeyTable, name: &str) {
    let groups = declared.alternatives.iter().filter(|group| group.iter().any(|member| member == name));
    for replaced in groups.flatten().filter(|member| *member != name) {
        table.retain(|key, _| key != replaced);
        for companion in declared.keys.iter().filter(|key| key.goes_with.as_ref() == Some(replaced)) {
            table.remove(&companion.name);
        }
    }
}

/// A list if the next part of the key is an index, or else a table.
fn empty_holder_of(next_part: Option<&String>) -> Value {
    match next_part {
        Some(part) if part.parse::<usize>().is_ok() => Value::Array(Vec::new()),
        _ => Value::Table(Table::new()),
    }
}

/// The `part` of a table or a list. One that is not there yet starts as `empty`.
fn enter<'a>(holder: &'a mut Value, part: &str, empty: Value) -> Result<&'a mut Value> {
    match holder {
        Value::Table(table) => Ok(table.entry(part).or_insert(empty)),
        Value::Array(items) => {
            let index = part.parse::<usize>().ok().filter(|index| *index <= items.len()).ok_or_else(|| {
                Error::input(format!("`{part}` is not an index of this list, which has {} entries", items.len()))
                    .help("count from 0, as in body.0.radius; the next free index adds an entry")
            })?;
            if index == items.len() {
                items.push(empty);
            }
            Ok(&mut items[index])
        }
        other => Err(Error::input(format!("`{part}` cannot be a part of the {} {other}", other.type_str()))
            .help("set the key itself")),
    }
}
