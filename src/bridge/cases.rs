//! Cases from Python's values, which come as JSON.

use serde::de::DeserializeOwned;

use crate::case::{Case, EXAMPLES};
use crate::error::{Error, Result};

fn as_toml<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| {
        Error::input(format!("a case cannot hold this: {cause}"))
            .help("give numbers, text, booleans, and lists and dicts of those; leave a key out in place of None")
    })
}

pub fn case_from_json(name: &str, json: &str) -> Result<Case> {
    Case::from_toml(name, &as_toml::<toml::Table>(json)?.to_string())
}

pub fn set_from_json(case: &mut Case, key: &str, json: &str) -> Result<()> {
    let value: toml::Value = as_toml(json).map_err(|error| error.with_key(key))?;
    case.set(key, &value.to_string()).map(drop)
}

pub fn case_toml(case: &Case) -> String {
    case.to_toml()
}

pub fn example_names() -> Vec<&'static str> {
    EXAMPLES.iter().map(|example| example.name).collect()
}
