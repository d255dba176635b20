//! A case that resumes a run keeps what was chosen for that run, even where `auto` would now choose otherwise.

use toml::{Table, Value};

use crate::case::file::{Case, Earlier};
use crate::case::schema::{is_auto, put};

fn value<'a>(case: &'a Table, section: &str, name: &str) -> Option<&'a Value> {
    case.get(section)?.get(name)
}

/// Whether the run with this resolved case kept its level of pressure off the lattice.
pub fn subtracted_level(stored: &Table) -> bool {
    value(stored, "solver", "subtract_level").is_some_and(|flag| flag.as_bool() != Some(false))
}

impl Case {
    pub(crate) fn continuing(&self, earlier: Earlier) -> Case {
        let mut case = self.clone();
        let stored = earlier.table();
        // Release 0.1.0 had neither of these keys: it kept the level on the lattice, and disturbed nothing.
        let kept_level = !subtracted_level(&stored);
        if kept_level {
            let disturbance = value(&stored, "initial", "disturbance").cloned();
            case.choose("solver", "subtract_level", false.into());
            case.choose("initial", "disturbance", disturbance.unwrap_or(0.into()));
        }
        // Otherwise the same keys give the same choices, and a key that was taken out is a change.
        if kept_level || earlier.start_level.is_some() {
            case.keep_choices(&stored, "reference", &["length", "velocity"]);
            case.keep_choices(&stored, "solver", &["lattice_velocity", "collision", "equilibrium"]);
            if case.table().contains_key("scalar") {
                case.keep_choices(&stored, "scalar", &["initial_range"]);
            }
        }
        case.earlier = Some(earlier);
        case
    }

    fn keep_choices(&mut self, stored: &Table, section: &str, names: &[&str]) {
        for name in names {
            if let Some(chosen) = value(stored, section, name) {
                self.choose(section, name, chosen.clone());
            }
        }
    }

    /// Sets a key, if the case leaves it open.
    fn choose(&mut self, section: &str, name: &str, chosen: Value) {
        if value(self.table(), section, name).is_none_or(is_auto) {
            put(self.table_mut(), section, name, chosen);
        }
    }
}
