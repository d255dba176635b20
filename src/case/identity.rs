//! What must stay the same for one run to continue another, in a form that later releases can compare.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::node::joined;
use super::plan::Plan;
use crate::expr::Expr;
use crate::grid::Side;
use crate::text::significant;

/// Dotted keys and their values. A key whose value is zero or false is left out. Where that is not
/// what its absence means, the stored case tells: see `Plan::full_identity`.
pub type Identity = BTreeMap<String, String>;

const MAX_SHOWN: usize = 120;
const ZEROS: [&str; 3] = ["0", "[0, 0]", "false"];
/// The ends of keys, each with the word that means the same as leaving the key out.
const DEFAULT_WORDS: [(&str, &str); 3] = [(".profile", "parabolic"), (".fit", "stretch"), (DISTURBANCE, "auto")];
const DISTURBANCE: &str = "initial.disturbance";

/// The same for every spelling of a value.
fn canonical(value: &Value) -> String {
    let number = |value: f64| significant(value, 12);
    match value {
        Value::Integer(whole) => number(*whole as f64),
        Value::Float(real) => number(*real),
        Value::String(text) => match Expr::parse(text) {
            Ok(Expr::Number(constant)) => number(constant),
            _ => text.to_lowercase().replace(char::is_whitespace, ""),
        },
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("contents with checksum {:08x}", crc32fast::hash(bytes))
}

fn given_side(case: &Table, side: Side) -> Option<&Value> {
    case.get("boundary").and_then(|sides| sides.get(side.to_string()).or(sides.get("all")))
}

/// The tables that `value` is or lists, each under its dotted key.
fn tables<'a>(key: &str, value: Option<&'a Value>) -> Vec<(String, &'a Value)> {
    match value {
        Some(Value::Array(items)) => items.iter().enumerate().map(|(index, item)| (joined(key, index), item)).collect(),
        Some(table @ Value::Table(_)) => vec![(key.to_owned(), table)],
        _ => Vec::new(),
    }
}

impl Plan {
    /// `physics`, with the zeros that it leaves out although they matter.
    pub fn full_identity(&self) -> Identity {
        let mut physics = self.identity();
        physics.extend(self.telling_zeros(&self.case.table));
        physics
    }

    /// The same for an earlier run, which recorded `physics` and the resolved `case`.
    pub fn full_identity_of(&self, physics: &Identity, case: &str, is_from_first_release: bool) -> Identity {
        let mut physics = physics.clone();
        physics.extend(self.telling_zeros(&case.parse().unwrap_or_default()));
        // That release had no such key and disturbed nothing, so a case may say so or not.
        if is_from_first_release {
            physics.extend(self.telling_zeros(&self.case.table).remove_entry(DISTURBANCE));
        }
        physics
    }

    /// The keys of `case` that are zero, and would mean something else on this plan's domain if left out.
    fn telling_zeros(&self, case: &Table) -> Identity {
        let mut zeros = Identity::new();
        let mut note = |key: &str, table: &Value, name: &str| {
            if let Some(zero) = table.get(name).map(canonical).filter(|text| ZEROS.contains(&text.as_str())) {
                zeros.insert(joined(key, name), zero);
            }
        };
        let is_zero = |coordinate: f64| coordinate.abs() < 1e-9 * self.units.dx;
        let low_is_zero = self.units.origin.map(is_zero);
        let high_is_zero = self.units.to_case(self.grid().size()).map(is_zero);
        for side in Side::ALL {
            let along = 1 - side.axis();
            let spans = tables(&format!("boundary.{side}"), given_side(case, side));
            for (index, (key, span)) in spans.iter().enumerate() {
                // Without ends of their own, the first and the last span reach those of the side.
                if !(index == 0 && low_is_zero[along]) {
                    note(key, span, "from");
                }
                if !(index + 1 == spans.len() && high_is_zero[along]) {
                    note(key, span, "to");
                }
                note(key, span, "flow_rate");
                note(key, span, "name");
            }
        }
        for (key, body) in tables("body", case.get("body")) {
            // Without corners of its own, a picture or a drawing fills the domain.
            if low_is_zero != [true; 2] {
                note(&key, body, "min");
            }
            if high_is_zero != [true; 2] {
                note(&key, body, "max");
            }
            note(&key, body, "name");
        }
        for (key, probe) in tables("probe", case.get("probe")) {
            note(&key, probe, "name");
        }
        if let Some(initial) = case.get("initial") {
            note("initial", initial, "disturbance");
        }
        zeros
    }

    pub fn identity(&self) -> Identity {
        let (mut physics, table, units) = (Identity::new(), &self.case.table, self.units);
        let numbers = |values: &[f64]| Value::from(values.to_vec());
        let derived: [(&str, Value); 10] = [
            ("domain.cells", numbers(&self.grid().size())),
            ("domain.spacing", units.dx.into()),
            ("domain.origin", numbers(&units.origin)),
            ("fluid.density", units.density.into()),
            ("fluid.viscosity", self.scales.viscosity.into()),
            ("reference length and velocity", numbers(&[self.scales.length, self.scales.velocity])),
            ("the time step", units.dt.into()),
            ("solver.collision", self.physics.flow().collision.to_string().into()),
            ("solver.equilibrium", self.physics.flow().equilibrium.to_string().into()),
            ("solver.smagorinsky", self.physics.flow().smagorinsky.into()),
        ];
        derived.iter().for_each(|(key, value)| self.record(&mut physics, key.to_string(), value));
        for side in Side::ALL {
            let given = given_side(table, side);
            let key = format!("boundary.{side}{}", if given.is_some_and(Value::is_str) { ".type" } else { "" });
            given.inspect(|value| self.record(&mut physics, key, value));
        }
        let as_given =
            [("fluid", "acceleration"), ("initial", "velocity"), ("initial", "pressure"), ("initial", "disturbance")];
        for (section, key) in as_given {
            table
                .get(section)
                .and_then(|given| given.get(key))
                .inspect(|value| self.record(&mut physics, joined(section, key), value));
        }
        for list in ["body", "probe"] {
            table.get(list).inspect(|value| self.record(&mut physics, list.to_owned(), value));
        }
        physics
    }

    fn record(&self, physics: &mut Identity, key: String, value: &Value) {
        let text = match value {
            Value::Table(table) => {
                return table.iter().for_each(|(name, inner)| self.record(physics, joined(&key, name), inner));
            }
            Value::Array(items) if items.iter().all(Value::is_table) => {
                return items
                    .iter()
                    .enumerate()
                    .for_each(|(index, inner)| self.record(physics, joined(&key, index), inner));
            }
            // A file may move, but not change.
            Value::String(name) if key.ends_with(".file") => {
                checksum(&self.case.read_file(name.trim(), u64::MAX - 1).unwrap_or_default())
            }
            Value::String(name) if key.ends_with(".name") => super::source::with_plain_spaces(name).trim().to_owned(),
            other => canonical(other),
        };
        let is_default = DEFAULT_WORDS.iter().any(|(end, word)| key.ends_with(end) && text == *word);
        if !is_default && !ZEROS.contains(&text.as_str()) {
            physics.insert(key, if text.len() > MAX_SHOWN { checksum(text.as_bytes()) } else { text });
        }
    }
}

/// Each key that differs, with both values.
pub fn differences(before: &Identity, now: &Identity) -> Vec<String> {
    let keys: std::collections::BTreeSet<&String> = before.keys().chain(now.keys()).collect();
    let shown = |physics: &Identity, key: &String| physics.get(key).cloned().unwrap_or_else(|| "not set".to_owned());
    let changed = keys.into_iter().filter(|key| before.get(*key) != now.get(*key));
    changed.map(|key| format!("{key} was {} and is now {}", shown(before, key), shown(now, key))).collect()
}
