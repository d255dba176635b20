//! Changes one key of a case, as `--set` does.

use toml::{Table, Value};

use super::keys::ALTERNATIVES;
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
            Err(Error::input(format!("`{text}` is not a TOML value: {}", error.message()))
                .help("put words and expressions inside a list in quotes, and quote the whole for your shell: --set 'key=[\"y\", 0]'"))
        }
        Err(_) => Ok(text.into()),
    }
}

/// The parts of a dotted key, as the case spells them: `Body[0].radius` is `body.0.radius`.
pub fn key_parts(key: &str) -> Vec<String> {
    key.replace('[', ".").replace(']', "").split('.').map(|part| part.trim().to_lowercase()).collect()
}

pub fn set(case: &mut Table, parts: &[String], value: Value) -> Result<()> {
    // One key of a side that `all` covers changes that side's own copy.
    if let ([section, side, _, ..], Some(Value::Table(sides))) = (parts, case.get_mut("boundary"))
        && section == "boundary"
        && Side::named(side).is_some()
        && let Some(all) = sides.get("all").cloned()
    {
        sides.entry(side).or_insert(all);
    }
    let mut root = Value::Table(std::mem::take(case));
    let result = set_within(&mut root, parts, value, parts[0] == "boundary");
    if let Value::Table(table) = root {
        *case = table;
    }
    result
}

fn set_within(place: &mut Value, parts: &[String], value: Value, in_boundary: bool) -> Result<()> {
    let Some((part, rest)) = parts.split_first() else {
        *place = value;
        return Ok(());
    };
    let empty = || match rest.first() {
        Some(next) if next.parse::<usize>().is_ok() => Value::Array(Vec::new()),
        _ => Value::Table(Table::new()),
    };
    if in_boundary && place.is_str() {
        *place = Value::Table(Table::from_iter([("type".to_owned(), place.clone())]));
    }
    match place {
        Value::Table(table) => {
            for group in ALTERNATIVES.iter().filter(|group| group.contains(&part.as_str())) {
                table.retain(|key, _| key == part || !group.contains(&key));
            }
            if in_boundary && part == "velocity" {
                // It belonged to the flow rate.
                table.remove("profile");
            }
            set_within(table.entry(part).or_insert_with(empty), rest, value, in_boundary)
        }
        Value::Array(items) => {
            let index = part.parse::<usize>().ok().filter(|index| *index <= items.len()).ok_or_else(|| {
                Error::input(format!("`{part}` is not an index of this list, which has {} entries", items.len()))
                    .help("count from 0, as in body.0.radius; the next free index adds an entry")
            })?;
            if index == items.len() {
                items.push(empty());
            }
            set_within(&mut items[index], rest, value, in_boundary)
        }
        other => Err(Error::input(format!("`{part}` cannot be a part of the {} {other}", other.type_str()))
            .help("set the key itself")),
    }
}
