//! Refuses varied keys that undo each other, since the table would label rows with values that were never run.
//!
//! A *place* here is the parts of a key, such as `["body", "0", "radius"]`.

use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::grid::Side;

/// In lower case, which the name of a parameter need not be.
fn key_parts(key: &str) -> Vec<String> {
    crate::case::key_parts(&key.to_lowercase())
}

pub fn refuse_repeats(keys: &[&str]) -> Result<()> {
    for (index, key) in keys.iter().enumerate() {
        if keys[..index].iter().any(|earlier| key_parts(earlier) == key_parts(key)) {
            return Err(Error::input(format!("{key} is varied twice"))
                .help("give all of its values in one --vary, or in one column"));
        }
    }
    Ok(())
}

/// `changes` are keys with their values as TOML. They were made in their order, and gave `case`.
pub fn refuse_overridden(changes: &[(&str, &str)], case: Table) -> Result<()> {
    let case = Value::Table(case);
    for (index, (key, text)) in changes.iter().enumerate() {
        if key_parts(key).starts_with(&key_parts("boundary.all")) && names_every_side(&case) {
            return Err(Error::input(format!("varying {key} changes nothing, since all four sides are named"))
                .help("vary a side itself, such as boundary.left"));
        }
        let value = text.parse().unwrap_or_else(|_| Value::from(*text));
        let later_changes = &changes[index + 1..];
        for place in places_set(key_parts(key), &value) {
            let culprit = later_changes.iter().rfind(|(later, _)| overrides(&key_parts(later), &place, &case));
            if let Some((later, _)) = culprit {
                let finding = format!("{key} and {later} cannot both be varied: the second overrides the first");
                return Err(Error::input(finding).help("vary one of them, or make a sweep for each"));
            }
        }
    }
    Ok(())
}

fn names_every_side(case: &Value) -> bool {
    let Some(boundary) = case.get("boundary") else { return false };
    Side::ALL.iter().all(|side| boundary.get(side.to_string()).is_some())
}

/// The places that get a plain value when `value` is put at `place`.
fn places_set(place: Vec<String>, value: &Value) -> Vec<Vec<String>> {
    let inside = |part: String| [&place[..], &[part]].concat();
    let mut places = Vec::new();
    match value {
        Value::Table(table) => {
            for (name, inner) in table {
                places.extend(places_set(inside(name.trim().to_lowercase()), inner));
            }
        }
        Value::Array(items) => {
            for (index, inner) in items.iter().enumerate() {
                places.extend(places_set(inside(index.to_string()), inner));
            }
        }
        _ => {}
    }
    if places.is_empty() { vec![place] } else { places }
}

/// Whether setting `later` has undone what was set at `place`, on the way to `case`.
fn overrides(later: &[String], place: &[String], case: &Value) -> bool {
    let writes_over_it = place.starts_with(later);
    // A side that is given as a word has that word for its type.
    let sets_its_type = later.strip_prefix(place).is_some_and(|rest| rest == ["type"]);
    // Setting a key takes out those that say the same thing in another way. Looking for what is gone from the result
    // finds every such group, wherever it is.
    let takes_it_out = table_that_lacks(case, place).is_some_and(|table| later.starts_with(table));
    writes_over_it || sets_its_type || takes_it_out
}

/// The place of the table on the way to `place` that lacks the next part of it, if there is one.
fn table_that_lacks<'a>(case: &Value, place: &'a [String]) -> Option<&'a [String]> {
    let mut holder = case;
    for (depth, part) in place.iter().enumerate() {
        holder = match holder {
            Value::Table(table) => match table.iter().find(|(name, _)| name.to_lowercase() == *part) {
                Some((_, inner)) => inner,
                None => return Some(&place[..depth]),
            },
            other => other.get(part.parse::<usize>().ok()?)?,
        };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;

    fn check(changes: &[(&str, &str)]) -> Result<()> {
        let case = Case::from_toml("small", include_str!("../../../tests/data/small.toml"))?.with(changes)?;
        refuse_overridden(changes, case.plan()?.resolved())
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
