//! The declared keys, as a tree that the rest of the module walks.
//!
//! It is built from the program's own declarations, so a panic here is a mistake in `keys/`, and any test shows it.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::declared::{declared_schema, needs_value};
use crate::case::keys::{Holds, Role, TableForm};

/// The keys at the top of a case.
pub static CASE: LazyLock<KeyTable> = LazyLock::new(|| KeyTable::new(&declared_schema(), Role::Physics));

/// The table whose keys the user names.
pub const PARAMETERS: &str = "parameters";

/// The keywords of schemars and the marks that are understood. Any other would silently do nothing.
const KEYWORDS: &[&str] = &[
    "additionalProperties",
    "anyOf",
    "description",
    "enum",
    "format",
    "items",
    "maxItems",
    "maximum",
    "minItems",
    "minimum",
    "properties",
    "required",
    "type",
    // The marks.
    "alternatives",
    "auto",
    "default",
    "expected",
    "forms",
    "goes_with",
    "holds",
    "role",
];

pub struct KeyTable {
    /// In the order of their declaration.
    pub keys: Vec<Key>,
    /// Groups of keys that say the same thing in different ways.
    pub alternatives: Vec<Vec<String>>,
    pub forms: Vec<TableForm>,
}

pub struct Key {
    pub name: String,
    pub kind: ValueKind,
    pub role: Role,
    pub default: Option<toml::Value>,
    /// Whether its field must be filled, by the case or by the default.
    pub needs_value: bool,
    pub allows_auto: bool,
    pub goes_with: Option<String>,
}

pub enum ValueKind {
    Number,
    Positive,
    Count { most: u64 },
    Flag,
    Text,
    Name,
    File,
    NacaDigits,
    Formula,
    PerCoordinate,
    Word(Vec<String>),
    Pair { item: Box<ValueKind>, expected: String },
    List { item: Box<ValueKind>, expected: String },
    Table(KeyTable),
    Tables { table: KeyTable, most: usize },
    Side { span: KeyTable, most: usize },
    Parameters { with_range: KeyTable },
}

fn mark<T: DeserializeOwned>(schema: &Json, name: &str) -> Option<T> {
    let value = schema.get(name).filter(|value| !value.is_null())?;
    Some(T::deserialize(value).unwrap_or_else(|error| panic!("the mark `{name}` of a key is wrong: {error}")))
}

impl KeyTable {
    /// `role` is that of the keys which declare none.
    fn new(schema: &Json, role: Role) -> KeyTable {
        let properties = schema["properties"].as_object().into_iter().flatten();
        KeyTable {
            keys: properties.map(|(name, _)| Key::new(schema, name, role)).collect(),
            alternatives: mark(schema, "alternatives").unwrap_or_default(),
            forms: mark(schema, "forms").unwrap_or_default(),
        }
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// The key at a dotted path, in which the indices of lists do not matter.
    pub fn key_at(&self, path: &str) -> Option<&Key> {
        let mut names = path.split('.').filter(|part| part.parse::<usize>().is_err());
        let first = self.key(names.next()?)?;
        names.try_fold(first, |key, name| key.kind.table()?.key(name))
    }
}

impl Key {
    fn new(table: &Json, name: &str, role_of_table: Role) -> Key {
        let schema = &table["properties"][name];
        for keyword in schema.as_object().into_iter().flat_map(|keywords| keywords.keys()) {
            assert!(KEYWORDS.contains(&keyword.as_str()), "the key `{name}` has the unknown mark `{keyword}`");
        }
        let role = mark(schema, "role").unwrap_or(role_of_table);
        Key {
            name: name.to_owned(),
            kind: ValueKind::new(schema, mark(schema, "holds"), role),
            role,
            default: mark(schema, "default"),
            needs_value: needs_value(table, name),
            allows_auto: schema["auto"] == true,
            goes_with: mark(schema, "goes_with"),
        }
    }
}

impl ValueKind {
    fn new(schema: &Json, holds: Option<Holds>, role: Role) -> ValueKind {
        if let Some(words) = mark(schema, "enum") {
            return ValueKind::Word(words);
        }
        match (schema["type"].as_str(), holds) {
            (Some("object"), None) => ValueKind::Table(KeyTable::new(schema, role)),
            (Some("object"), Some(Holds::Parameters)) => {
                ValueKind::Parameters { with_range: KeyTable::new(&schema["additionalProperties"]["anyOf"][1], role) }
            }
            (Some("array"), _) => ValueKind::of_array(schema, holds, role),
            (Some("boolean"), None) => ValueKind::Flag,
            (Some("integer"), None) => {
                ValueKind::Count { most: mark(schema, "maximum").expect("a whole number needs `range(max = ..)`") }
            }
            (Some("number"), None) => ValueKind::Number,
            (Some("number"), Some(Holds::Positive)) => ValueKind::Positive,
            (Some("number"), Some(Holds::Formula)) => ValueKind::Formula,
            (Some("string"), None) => ValueKind::Text,
            (Some("string"), Some(Holds::Name)) => ValueKind::Name,
            (Some("string"), Some(Holds::File)) => ValueKind::File,
            (Some("string"), Some(Holds::NacaDigits)) => ValueKind::NacaDigits,
            (None, Some(Holds::PerCoordinate)) => ValueKind::PerCoordinate,
            (None, Some(Holds::Side)) => {
                let list = &schema["anyOf"][2];
                ValueKind::Side { span: KeyTable::new(&list["items"], role), most: most_tables(list) }
            }
            _ => panic!("a key cannot have this type: {schema}"),
        }
    }

    fn of_array(schema: &Json, holds: Option<Holds>, role: Role) -> ValueKind {
        let items = &schema["items"];
        if items["type"] == "object" {
            return ValueKind::Tables { table: KeyTable::new(items, role), most: most_tables(schema) };
        }
        let item = Box::new(ValueKind::new(items, holds.or(mark(items, "holds")), role));
        let expected: Option<String> = mark(schema, "expected");
        let is_pair = schema["minItems"] == 2 && schema["maxItems"] == 2;
        if !is_pair {
            return ValueKind::List { item, expected: expected.unwrap_or_else(|| "a list".to_owned()) };
        }
        let usual = match *item {
            ValueKind::Formula => "two numbers or expressions, like [1.0, 0]",
            _ => "two numbers, like [0.5, 0.5]",
        };
        ValueKind::Pair { item, expected: expected.unwrap_or_else(|| usual.to_owned()) }
    }

    /// The keys within, if the value is a table or a list of tables.
    pub fn table(&self) -> Option<&KeyTable> {
        match self {
            ValueKind::Table(table) | ValueKind::Tables { table, .. } | ValueKind::Side { span: table, .. } => {
                Some(table)
            }
            _ => None,
        }
    }
}

fn most_tables(list: &Json) -> usize {
    mark(list, "maxItems").expect("a list of tables needs `length(max = ..)`")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every table of keys, with its dotted name.
    fn tables(table: &'static KeyTable, path: &str) -> Vec<(String, &'static KeyTable)> {
        let mut all = vec![(path.to_owned(), table)];
        for key in &table.keys {
            if let Some(inner) = key.kind.table() {
                all.extend(tables(inner, &format!("{path}{}.", key.name)));
            }
        }
        all
    }

    #[test]
    fn the_manual_names_every_key() {
        let page = include_str!("../../../docs/cases.md");
        for (path, table) in tables(&CASE, "") {
            // The keys of shapes, spans and pictures are listed without the name of their table.
            let may_be_bare = !table.forms.is_empty() || path == "output.image.";
            for Key { name, .. } in &table.keys {
                let is_named = page.contains(&format!("`{path}{name}`"))
                    || (path.is_empty() && page.contains(&format!("[{name}]")))
                    || (may_be_bare && page.contains(&format!("`{name}`")));
                assert!(is_named, "docs/cases.md lacks `{path}{name}`");
            }
        }
    }

    #[test]
    fn marks_name_only_keys_of_their_own_table() {
        for (path, table) in tables(&CASE, "") {
            let in_forms = table.forms.iter().flat_map(|form| form.keys.iter().chain([&form.key]));
            let companions = table.keys.iter().filter_map(|key| key.goes_with.as_ref());
            for name in table.alternatives.iter().flatten().chain(in_forms).chain(companions) {
                assert!(table.key(name).is_some(), "there is no key `{path}{name}`");
            }
        }
    }

    #[test]
    fn each_key_of_a_body_or_a_side_applies_to_some_form_of_it() {
        for (path, table) in tables(&CASE, "") {
            if table.forms.iter().any(|form| form.word.is_some()) {
                for Key { name, .. } in &table.keys {
                    assert!(table.forms.iter().any(|form| form.keys.contains(name)), "no form lists `{path}{name}`");
                }
            }
        }
    }
}
