//! From a case's TOML to the structs of `keys/`.
//!
//! Each value is first checked against its declaration, where an error can name the key and give a fix. That
//! leaves one spelling of every value, with the defaults filled in, which serde then takes as it is.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};
use toml::{Table, Value};

use super::node::{Node, is_auto, joined};
use super::tree::{CASE, Key, KeyTable, PARAMETERS, ValueKind};
use crate::case::keys::{CaseKeys, ParameterKeys, SolverKeys, TableForm};
use crate::error::{Error, Result};
use crate::expr::Definitions;
use crate::grid::Side;
use crate::text::Named;

pub fn read_case(case: &Table, definitions: &Definitions) -> Result<CaseKeys> {
    let mut tables = Map::new();
    for key in &CASE.keys {
        if let Some(table) = read_top_level(case, key, definitions)? {
            tables.insert(key.name.clone(), table);
        }
    }
    typed(Json::Object(tables))
}

/// `[solver]` alone, which needs no more of a case.
pub fn read_solver(case: &Table, definitions: &Definitions) -> Result<SolverKeys> {
    typed(read_top_level(case, declared("solver"), definitions)?.unwrap_or_default())
}

/// A parameter that is given as a table.
pub(super) fn read_parameter(node: &Node) -> Result<ParameterKeys> {
    let ValueKind::Parameters { with_range } = &declared(PARAMETERS).kind else {
        unreachable!("`keys/` declares the parameters as such");
    };
    typed(read_table(node, with_range)?)
}

/// The `value` of a key of the table at `path`, which only some forms of that table need.
pub fn required<T>(value: Option<T>, path: &str, name: &str) -> Result<T> {
    value.ok_or_else(|| {
        let absent = Node { path: joined(path, name), value: None, definitions: &Definitions::new() };
        // Reading nothing gives the error that says what to write.
        let error = read_value(&absent, &declared(&absent.path).kind).err();
        error.unwrap_or_else(|| absent.error("this key is required").help("add it"))
    })
}

/// The error for the table at `path`, which has none of the keys of `group`.
pub fn missing_alternative(path: &str, group: &[&str]) -> Error {
    Error::at(path, format!("one of these keys is required: {}", group.join(", ")))
        .help(format!("add one under [{path}]"))
}

fn declared(path: &str) -> &'static Key {
    CASE.key_at(path).unwrap_or_else(|| panic!("the code asks for `{path}`, which is not declared"))
}

fn typed<T: DeserializeOwned>(checked: Json) -> Result<T> {
    serde_json::from_value(checked).map_err(|error| Error::input(format!("the case cannot be read: {error}")))
}

fn read_top_level(case: &Table, key: &Key, definitions: &Definitions) -> Result<Option<Json>> {
    read_key(Node { path: key.name.clone(), value: case.get(&key.name), definitions }, key)
}

/// `None` where the key's field stays empty.
fn read_key<'a>(mut node: Node<'a>, key: &'a Key) -> Result<Option<Json>> {
    if key.allows_auto && node.value.is_some_and(is_auto) {
        node.value = None;
    }
    if !node.is_given() {
        if !key.needs_value {
            return Ok(None);
        }
        node.value = key.default.as_ref();
    }
    read_value(&node, &key.kind).map(Some)
}

fn read_value(node: &Node, kind: &ValueKind) -> Result<Json> {
    Ok(match kind {
        ValueKind::Number => node.number()?.into(),
        ValueKind::Positive => node.positive()?.into(),
        ValueKind::Count { most } => node.count(*most)?.into(),
        ValueKind::Flag => node.flag()?.into(),
        ValueKind::Text | ValueKind::File => node.text()?.into(),
        ValueKind::Name => node.name()?.into(),
        ValueKind::NacaDigits => node.naca_digits()?.into(),
        ValueKind::Formula => json!(node.expression()?.to_postfix()),
        ValueKind::PerCoordinate => json!(node.per_coordinate()?),
        ValueKind::Word(words) => node.word(words)?.into(),
        ValueKind::Pair { item, expected } => read_items(&node.pair(expected)?, item)?,
        ValueKind::List { item, expected } => read_items(&node.items(expected)?, item)?,
        ValueKind::Table(table) => read_table(node, table)?,
        ValueKind::Tables { table, most } => read_tables(node, table, *most)?,
        ValueKind::Side { span, most } => read_side(node, span, *most)?,
        ValueKind::Parameters { .. } => Json::Null,
    })
}

fn read_items(items: &[Node], kind: &ValueKind) -> Result<Json> {
    // `collect` cannot know the length through a `Result`, and would give each point of a polygon room for four.
    let mut values = Vec::with_capacity(items.len());
    for item in items {
        values.push(read_value(item, kind)?);
    }
    Ok(Json::Array(values))
}

fn read_tables(list: &Node, table: &KeyTable, most: usize) -> Result<Json> {
    list.tables(most)?.iter().map(|entry| read_table(entry, table)).collect()
}

/// In the form of a `SideKeys`.
fn read_side(side: &Node, span: &KeyTable, most: usize) -> Result<Json> {
    match side.value {
        Some(Value::Array(_)) => Ok(json!({ "List": read_tables(side, span, most)? })),
        Some(Value::Table(_)) => Ok(json!({ "Single": read_table(side, span)? })),
        word => {
            // The word stands for the span's `type`, but an error in it belongs to the side.
            let child = |name: &str| match name {
                "type" => Node { path: side.path.clone(), value: word, ..*side },
                _ => side.get(name),
            };
            Ok(json!({ "Single": read_keys(span, &child)? }))
        }
    }
}

fn read_table(node: &Node, table: &KeyTable) -> Result<Json> {
    node.require_table()?;
    for form in table.forms.iter().filter(|form| has_form(node, form)) {
        refuse_keys_of_other_forms(node, form)?;
    }
    for group in &table.alternatives {
        refuse_two_alternatives(node, group)?;
    }
    let child = |name: &str| {
        let child = node.get(name);
        if is_unused(node, &child) { Node { value: None, ..child } } else { child }
    };
    read_keys(table, &child)
}

/// `child` gives what the case has for a key.
fn read_keys<'a>(table: &'a KeyTable, child: &dyn Fn(&str) -> Node<'a>) -> Result<Json> {
    let mut values = Map::new();
    for key in &table.keys {
        if let Some(value) = read_key(child(&key.name), key)? {
            values.insert(key.name.clone(), value);
        }
    }
    Ok(Json::Object(values))
}

/// Where all four sides are named, `boundary.all` covers nothing, and may hold anything.
fn is_unused(table: &Node, key: &Node) -> bool {
    key.path == "boundary.all" && Side::names().iter().all(|side| table.get(side).is_given())
}

fn has_form(table: &Node, form: &TableForm) -> bool {
    let key = table.get(&form.key);
    match &form.word {
        Some(word) => key.is_word(word),
        None => key.is_given(),
    }
}

fn refuse_keys_of_other_forms(table: &Node, form: &TableForm) -> Result<()> {
    let mut given = table.value.and_then(Value::as_table).into_iter().flat_map(Table::keys);
    match given.find(|name| !form.keys.contains(name)) {
        None => Ok(()),
        Some(name) => Err(table
            .get(name)
            .error(format!("this key does not apply to {}", form.description))
            .help(format!("remove it; the keys that do are: {}", form.keys.join(", ")))),
    }
}

fn refuse_two_alternatives(table: &Node, group: &[String]) -> Result<()> {
    let given: Vec<&String> = group.iter().filter(|name| table.get(name).is_given()).collect();
    let [first, second, ..] = given[..] else { return Ok(()) };
    Err(table
        .get(second)
        .error(format!("`{first}` is given too, and they say the same thing"))
        .help(format!("keep one of: {}", group.join(", "))))
}
