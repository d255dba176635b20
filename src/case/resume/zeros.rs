//! The zeros that the stored identity leaves out.
//!
//! The first release recorded no value that is zero or false, even where leaving the key out means something else.
//! The keys of that time keep this rule, so that releases can resume each other's runs, and the zeros that matter
//! are compared through the stored case instead. A new key needs no entry in this file.

use toml::{Table, Value};

use super::canonical::{Identity, canonical, is_zero};
use crate::case::plan::Plan;
use crate::case::schema::joined;
use crate::grid::Side;

/// In cells. A side of the domain that is this near to 0 lies on it.
const ON_ZERO: f64 = 1e-9;

/// Whether a zero goes unrecorded for the key at this dotted path, although that is not its default.
pub fn is_zero_left_out(path: &str) -> bool {
    let section = path.split('.').next().unwrap_or_default();
    let name = path.rsplit('.').next().unwrap_or_default();
    let names: &[&str] = match section {
        "boundary" => &["velocity", "flow_rate", "name", "from", "to"],
        "initial" => &["pressure", "disturbance"],
        "body" => &["name", "center", "min", "max", "angle", "naca", "file", "leading_edge", "strokes"],
        "probe" => &["name", "at"],
        _ => &[],
    };
    names.contains(&name)
}

/// What `case` gives for a side, under its own name or as `all`.
pub fn given_side(case: &Table, side: Side) -> Option<&Value> {
    let sides = case.get("boundary")?;
    sides.get(side.to_string()).or(sides.get("all"))
}

/// The keys of `case` that are zero, and would mean something else on the domain of `plan` if left out.
pub fn telling_zeros(plan: &Plan, case: &Table) -> Identity {
    let is_on_zero = |coordinate: f64| coordinate.abs() < ON_ZERO * plan.units.dx;
    let low_is_zero = plan.units.origin.map(is_on_zero);
    let high_is_zero = plan.units.to_case(plan.grid().size()).map(is_on_zero);
    let mut zeros = Identity::new();
    for side in Side::ALL {
        let along = 1 - side.axis();
        let spans = tables(&format!("boundary.{side}"), given_side(case, side));
        for (index, span) in spans.iter().enumerate() {
            // Without ends of their own, the first and the last span reach those of the side.
            if !(index == 0 && low_is_zero[along]) {
                zeros.extend(span.zero("from"));
            }
            if !(index + 1 == spans.len() && high_is_zero[along]) {
                zeros.extend(span.zero("to"));
            }
            zeros.extend(span.zero("flow_rate"));
            zeros.extend(span.zero("name"));
        }
    }
    for body in tables("body", case.get("body")) {
        // Without corners of its own, a picture or a drawing fills the domain.
        if low_is_zero != [true; 2] {
            zeros.extend(body.zero("min"));
        }
        if high_is_zero != [true; 2] {
            zeros.extend(body.zero("max"));
        }
        zeros.extend(body.zero("name"));
    }
    for probe in tables("probe", case.get("probe")) {
        zeros.extend(probe.zero("name"));
    }
    for initial in tables("initial", case.get("initial")) {
        zeros.extend(initial.zero("disturbance"));
    }
    zeros
}

struct TableAtPath<'a> {
    path: String,
    table: &'a Value,
}

impl TableAtPath<'_> {
    /// The entry of an identity for the key `name`, if that is zero.
    fn zero(&self, name: &str) -> Option<(String, String)> {
        let text = canonical(self.table.get(name)?);
        is_zero(&text).then(|| (joined(&self.path, name), text))
    }
}

/// The tables that the `value` at `path` is or lists.
fn tables<'a>(path: &str, value: Option<&'a Value>) -> Vec<TableAtPath<'a>> {
    match value {
        Some(Value::Array(items)) => {
            items.iter().enumerate().map(|(index, table)| TableAtPath { path: joined(path, index), table }).collect()
        }
        Some(table @ Value::Table(_)) => vec![TableAtPath { path: path.to_owned(), table }],
        _ => Vec::new(),
    }
}
