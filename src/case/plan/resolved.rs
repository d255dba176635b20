//! The resolved case, which a run stores with its results.

use toml::Table;

use super::description::Plan;
use crate::case::prescribed::UnitSystem;
use crate::case::schema::{ValueKind, given_keys, put, value_at_mut};
use crate::text::rounded;

impl Plan {
    /// The case with its choices written in and its paths absolute, so that it gives this run from anywhere.
    pub fn resolved(&self) -> Table {
        let mut table = self.case.table().clone();
        self.write_choices(&mut table);
        self.make_paths_absolute(&mut table);
        table
    }

    fn write_choices(&self, table: &mut Table) {
        let model = self.physics.flow();
        put(table, "reference", "length", self.scales.length.into());
        put(table, "reference", "velocity", self.scales.velocity.into());
        put(table, "solver", "collision", model.collision.to_string().into());
        put(table, "solver", "equilibrium", model.equilibrium.to_string().into());
        put(table, "solver", "subtract_level", self.subtracts_level.into());
        if self.unit_system == UnitSystem::Own {
            put(table, "solver", "lattice_velocity", rounded(self.lattice_velocity(), 15).into());
        }
    }

    /// A file that is not on the disk, such as one of a built-in example, keeps its name.
    fn make_paths_absolute(&self, table: &mut Table) {
        for given in given_keys(self.case.table()) {
            if matches!(given.key.kind, ValueKind::File)
                && let Some(written) = given.value.as_str()
                && let Ok(path) = self.case.path(written.trim()).canonicalize()
                && let Some(value) = value_at_mut(table, &given.path)
            {
                *value = path.display().to_string().into();
            }
        }
    }
}
