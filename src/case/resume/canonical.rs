//! The form in which a checkpoint records keys. Releases compare each other's, so it must never change.

use std::collections::{BTreeMap, BTreeSet};

use toml::Value;

use crate::expr::Expr;
use crate::text::significant;

/// Dotted keys and their canonical values. A key at its default is left out.
pub type Identity = BTreeMap<String, String>;

/// Few enough that two ways to work out one number agree.
const DIGITS: usize = 12;
/// A longer value is recorded by its checksum, so that a message can show it.
const MAX_SHOWN_BYTES: usize = 120;

/// The same for every spelling of a value.
pub fn canonical(value: &Value) -> String {
    match value {
        Value::Integer(whole) => significant(*whole as f64, DIGITS),
        Value::Float(real) => significant(*real, DIGITS),
        Value::String(text) => match Expr::parse(text) {
            Ok(Expr::Number(constant)) => significant(constant, DIGITS),
            _ => text.to_lowercase().replace(char::is_whitespace, ""),
        },
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

pub fn is_zero(canonical: &str) -> bool {
    ["0", "[0, 0]", "false"].contains(&canonical)
}

pub fn checksum(bytes: &[u8]) -> String {
    format!("contents with checksum {:08x}", crc32fast::hash(bytes))
}

pub fn shortened(text: String) -> String {
    if text.len() > MAX_SHOWN_BYTES { checksum(text.as_bytes()) } else { text }
}

/// Each key that differs, with both values.
pub fn differences(before: &Identity, now: &Identity) -> Vec<String> {
    let keys: BTreeSet<&String> = before.keys().chain(now.keys()).collect();
    let shown = |identity: &Identity, key: &String| identity.get(key).map_or("not set", String::as_str).to_owned();
    let changed = keys.into_iter().filter(|key| before.get(*key) != now.get(*key));
    changed.map(|key| format!("{key} was {} and is now {}", shown(before, key), shown(now, key))).collect()
}
