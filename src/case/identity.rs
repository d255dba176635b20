//! What must stay the same for one run to continue another, in a form that later releases can compare.

use std::collections::BTreeMap;

use toml::Value;

use super::node::joined;
use super::plan::Plan;
use crate::expr::Expr;
use crate::grid::Side;
use crate::text::significant;

/// Dotted keys and their values. A key at its default of zero or false is left out.
pub type Physics = BTreeMap<String, String>;

const MAX_SHOWN: usize = 120;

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

impl Plan {
    pub fn physics(&self) -> Physics {
        let (mut physics, table, units) = (Physics::new(), &self.case.table, self.units);
        let numbers = |values: &[f64]| Value::from(values.to_vec());
        let derived: [(&str, Value); 10] = [
            ("domain.cells", numbers(&self.grid().size())),
            ("domain.spacing", units.dx.into()),
            ("domain.origin", numbers(&units.origin)),
            ("fluid.density", units.density.into()),
            ("fluid.viscosity", self.scales.viscosity.into()),
            ("reference length and velocity", numbers(&[self.scales.length, self.scales.velocity])),
            ("the time step", units.dt.into()),
            ("solver.collision", self.model.collision.to_string().into()),
            ("solver.equilibrium", self.model.equilibrium.to_string().into()),
            ("solver.smagorinsky", self.model.smagorinsky.into()),
        ];
        derived.iter().for_each(|(key, value)| self.record(&mut physics, key.to_string(), value));
        for side in Side::ALL {
            let given = table.get("boundary").and_then(|sides| sides.get(side.to_string()).or(sides.get("all")));
            let key = format!("boundary.{side}{}", if given.is_some_and(Value::is_str) { ".type" } else { "" });
            given.inspect(|value| self.record(&mut physics, key, value));
        }
        for (section, key) in [("fluid", "acceleration"), ("initial", "velocity"), ("initial", "pressure")] {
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

    fn record(&self, physics: &mut Physics, key: String, value: &Value) {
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
            Value::String(name) if key.ends_with(".name") => name.trim().to_owned(),
            other => canonical(other),
        };
        if !["0", "[0, 0]", "false"].contains(&text.as_str()) {
            physics.insert(key, if text.len() > MAX_SHOWN { checksum(text.as_bytes()) } else { text });
        }
    }
}

/// Each key that differs, with both values.
pub fn differences(before: &Physics, now: &Physics) -> Vec<String> {
    let keys: std::collections::BTreeSet<&String> = before.keys().chain(now.keys()).collect();
    let shown = |physics: &Physics, key: &String| physics.get(key).cloned().unwrap_or_else(|| "not set".to_owned());
    let changed = keys.into_iter().filter(|key| before.get(*key) != now.get(*key));
    changed.map(|key| format!("{key} was {} and is now {}", shown(before, key), shown(now, key))).collect()
}
