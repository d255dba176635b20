//! A case that is being edited.

use std::collections::BTreeSet;
use std::sync::Arc;

use toml::{Table, Value};

use super::opening::Opening;
use crate::case::{Case, Plan};
use crate::error::Result;
use crate::simulation::Simulation;
use crate::text::rounded;

pub const BODIES: &str = "body";
pub const PROBES: &str = "probe";

/// It drops the binary dust of a scale that has been worked out.
const DIGITS: usize = 14;

#[derive(Clone)]
pub struct Document {
    /// It holds its files.
    pub case: Case,
    pub opening: Arc<Opening>,
    /// The names of the bodies and probes that were made on the page.
    additions: BTreeSet<String>,
}

pub fn name_of(entry: &Value) -> Option<&str> {
    entry.get("name")?.as_str().map(str::trim)
}

fn entries<'a>(case: &'a Case, list: &str) -> &'a [Value] {
    case.table().get(list).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn has_name(case: &Case, name: &str) -> bool {
    let mut all = entries(case, BODIES).iter().chain(entries(case, PROBES));
    all.any(|entry| name_of(entry).is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

impl Document {
    /// `flow` has just been built from `case`.
    pub fn new(case: Case, flow: &Simulation) -> Result<Document> {
        Ok(Document { opening: Arc::new(Opening::of(&case, flow)?), case, additions: BTreeSet::new() })
    }

    /// The tables of `BODIES` or of `PROBES`.
    pub fn entries(&self, list: &str) -> &[Value] {
        entries(&self.case, list)
    }

    /// A list that ends up empty is taken out.
    pub fn change_entries(&mut self, list: &str, change: impl FnOnce(&mut Vec<Value>)) {
        let mut all = self.entries(list).to_vec();
        change(&mut all);
        if all.is_empty() {
            self.case.table_mut().remove(list);
        } else {
            self.case.table_mut().insert(list.to_owned(), all.into());
        }
    }

    /// Such as `drawn_2`, which no body or probe has yet.
    pub fn free_name(&self, stem: &str) -> String {
        let mut numbered = (1..).map(|number| format!("{stem}_{number}"));
        numbered.find(|name| !has_name(&self.case, name)).unwrap_or_default()
    }

    /// `keys` are those after the name.
    pub fn add(&mut self, list: &str, name: String, keys: Table) {
        let mut entry = Table::from_iter([("name".to_owned(), name.as_str().into())]);
        entry.extend(keys);
        self.change_entries(list, |all| all.push(entry.into()));
        self.additions.insert(name);
    }

    /// Writes down the scales that `plan` has inferred. Another body would change them, and with them the meaning of
    /// every coefficient, and the viscosity of a case that gives its Reynolds number.
    pub fn keep_scales(&mut self, plan: &Plan) -> Result<()> {
        if !self.case.has("reference", "length") {
            self.case.put("reference.length", rounded(plan.scales.length, DIGITS))?;
        }
        let has_driving_body =
            plan.motion.is_some() || plan.boundaries.parts.iter().any(|part| part.velocity.is_some());
        // A parameter may be meant to change an inlet's speed, and a force's speed must follow the viscosity.
        let has_fixed_inlets = plan.scales.prescribed_speed > 0.0 && !self.case.table().contains_key("parameters");
        let follows_bodies = has_driving_body || has_fixed_inlets;
        if follows_bodies && !self.case.has("reference", "velocity") {
            self.case.put("reference.velocity", rounded(plan.scales.velocity, DIGITS))?;
        }
        Ok(())
    }

    /// With what was added to `earlier` on the page, and is not in this case by name. `None` if there is nothing such.
    pub fn with_additions_of(&self, earlier: &Document, plan: &Plan) -> Result<Option<Document>> {
        let mut joined = self.clone();
        for list in [BODIES, PROBES] {
            for entry in earlier.entries(list) {
                let is_wanted = |name: &&str| earlier.additions.contains(*name) && !has_name(&self.case, name);
                let (Some(name), Some(keys)) = (name_of(entry).filter(is_wanted), entry.as_table()) else { continue };
                let mut keys = keys.clone();
                if let Some(Value::String(file)) = keys.get_mut("file")
                    && let Some(contents) = earlier.case.held_files().get(file)
                {
                    *file = joined.case.hold(file, Arc::clone(contents));
                }
                joined.add(list, name.to_owned(), keys);
            }
        }
        if joined.additions.is_empty() {
            return Ok(None);
        }
        joined.keep_scales(plan)?;
        Ok(Some(joined))
    }
}
