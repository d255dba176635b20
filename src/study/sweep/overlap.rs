//! Refuses varied keys that undo each other, since the table would label rows with values that were never run.

use toml::{Table, Value};

use crate::case::key_parts;
use crate::error::{Error, Result};
use crate::grid::Side;

pub fn refuse_repeats(keys: &[&str]) -> Result<()> {
    for (index, key) in keys.iter().enumerate() {
        if keys[..index].iter().any(|earlier| key_parts(earlier) == key_parts(key)) {
            return Err(Error::input(format!("{key} is varied twice")).help("give all of its values in one --vary"));
        }
    }
    Ok(())
}

/// The places that get a plain value when `value` is put at `place`.
fn leaves(place: Vec<String>, value: &Value) -> Vec<Vec<String>> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Table(table) => table.iter().map(|(name, inner)| (name.trim().to_lowercase(), inner)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, inner)| (index.to_string(), inner)).collect(),
        _ => Vec::new(),
    };
    if inner.is_empty() {
        return vec![place];
    }
    inner.into_iter().flat_map(|(name, inner)| leaves([&place[..], &[name]].concat(), inner)).collect()
}

/// The table on the way to `place` that lacks the next part of it, if there is one.
fn table_that_lacks<'a>(case: &Value, place: &'a [String]) -> Option<&'a [String]> {
    let mut holder = case;
    for (depth, part) in place.iter().enumerate() {
        holder = match holder {
            Value::Table(table) if !table.contains_key(part) => return Some(&place[..depth]),
            Value::Table(table) => &table[part],
            other => other.get(part.parse::<usize>().ok()?)?,
        };
    }
    None
}

/// `changes` were made in their order, and gave `case`.
///
/// Setting a key takes out those that say the same thing in another way. Looking for what is gone from the result
/// finds every such group, wherever it is.
pub fn refuse_overridden(changes: &[(&str, &String)], case: Table) -> Result<()> {
    let case = Value::Table(case);
    let is_named = |side: &Side| case.get("boundary").is_some_and(|sides| sides.get(side.to_string()).is_some());
    for (index, (key, text)) in changes.iter().enumerate() {
        if key_parts(key).starts_with(&key_parts("boundary.all")) && Side::ALL.iter().all(is_named) {
            return Err(Error::input(format!("varying {key} changes nothing, since all four sides are named"))
                .help("vary a side itself, such as boundary.left"));
        }
        let value = text.parse().unwrap_or_else(|_| Value::from(text.as_str()));
        for place in leaves(key_parts(key), &value) {
            let emptied = table_that_lacks(&case, &place);
            let overrides = |later: &[String]| {
                // A side that is given as a word has that word for its type.
                let sets_its_type = later.strip_prefix(&place[..]).is_some_and(|rest| rest == ["type"]);
                place.starts_with(later) || sets_its_type || emptied.is_some_and(|table| later.starts_with(table))
            };
            if let Some((later, _)) = changes[index + 1..].iter().rfind(|(later, _)| overrides(&key_parts(later))) {
                return Err(Error::input(format!(
                    "{key} and {later} cannot both be varied: the second overrides the first"
                ))
                .help("vary one of them, or make a sweep for each"));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;

    fn check(changes: &[(&str, &str)]) -> Result<()> {
        let case = Case::from_toml("small", include_str!("../../../tests/data/small.toml"))?.with(changes)?;
        let texts: Vec<String> = changes.iter().map(|(_, text)| (*text).to_owned()).collect();
        let changes: Vec<(&str, &String)> = changes.iter().map(|(key, _)| *key).zip(&texts).collect();
        refuse_overridden(&changes, case.plan()?.resolved())
    }

    #[test]
    fn keys_that_undo_each_other_are_refused() {
        let pairs = [
            [("fluid.reynolds", "5"), ("Fluid.Viscosity", "0.1")],
            [("run.time", "1"), ("run.steps", "9")],
            [("domain.cells", "[20, 10]"), ("domain.spacing", "0.05")],
            [("fluid", "{ reynolds = 5 }"), ("fluid.viscosity", "0.1")],
            [("fluid.density", "2"), ("fluid", "{ viscosity = 0.1 }")],
            [("body[0].center", "[0.5, 0.5]"), ("body.0.center.1", "0.4")],
            [("boundary.top", "wall"), ("boundary.top.type", "slip")],
        ];
        for pair in pairs {
            assert!(check(&pair).unwrap_err().to_string().contains("overrides the first"), "{pair:?}");
        }
        let sides = [("boundary.all", "slip"), ("boundary.top", "wall"), ("boundary.bottom", "wall")];
        assert!(check(&sides).unwrap_err().to_string().contains("changes nothing"));
        assert!(refuse_repeats(&["body.0.radius", "Body[0].radius"]).is_err());
    }

    #[test]
    fn keys_that_work_together_are_not() {
        let pairs = [
            [("fluid.reynolds", "5"), ("fluid.density", "2")],
            [("fluid", "{ reynolds = 5 }"), ("fluid.density", "2")],
            [("body.0.center.0", "0.6"), ("body.0.center.1", "0.4")],
            [("boundary.top", "wall"), ("boundary.top.velocity", "[1, 0]")],
            [("boundary.all", "slip"), ("boundary.top", "wall")],
            [("output.image", "{ field = \"ux\" }"), ("output.image.0.width", "200")],
        ];
        for pair in pairs {
            check(&pair).unwrap();
        }
    }
}
