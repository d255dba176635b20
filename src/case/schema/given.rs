//! The keys that a case gives, each with its declaration.

use toml::{Table, Value};

use super::node::joined;
use super::tree::{CASE, Key, KeyTable};

pub struct GivenKey<'a> {
    /// Dotted, such as `body.0.radius`.
    pub path: String,
    pub key: &'static Key,
    pub value: &'a Value,
}

/// Every declared key that `case` has, at any depth. A table comes before the keys in it.
pub fn given_keys(case: &Table) -> Vec<GivenKey<'_>> {
    let mut found = Vec::new();
    collect(case, &CASE, "", &mut found);
    found
}

fn collect<'a>(table: &'a Table, declared: &'static KeyTable, path: &str, found: &mut Vec<GivenKey<'a>>) {
    for key in &declared.keys {
        let Some(value) = table.get(&key.name) else { continue };
        let path = joined(path, &key.name);
        found.push(GivenKey { path: path.clone(), key, value });
        match (key.kind.table(), value) {
            (Some(declared), Value::Table(inner)) => collect(inner, declared, &path, found),
            (Some(declared), Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    if let Value::Table(inner) = item {
                        collect(inner, declared, &joined(&path, index), found);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The value at a dotted `path`.
pub fn value_at_mut<'a>(case: &'a mut Table, path: &str) -> Option<&'a mut Value> {
    let mut parts = path.split('.');
    let mut value = case.get_mut(parts.next()?)?;
    for part in parts {
        value = match part.parse::<usize>() {
            Ok(index) => value.get_mut(index)?,
            Err(_) => value.get_mut(part)?,
        };
    }
    Some(value)
}

/// Sets a key of one of the case's own tables, which is made if it is not there.
pub fn put(case: &mut Table, section: &str, name: &str, value: Value) {
    if let Value::Table(section) = case.entry(section).or_insert_with(|| Table::new().into()) {
        section.insert(name.to_owned(), value);
    }
}
