//! Changes that studies and `lbm render` make to a case.

use std::sync::Arc;

use toml::Value;

use super::case::Case;
use crate::case::schema::{ParameterUse, Parameters, read_solver, value_at_mut};
use crate::error::Result;
use crate::solver::Settings;

/// A time between frames that is shorter than any step.
const EVERY_SNAPSHOT: &str = "1e-30";

impl Case {
    /// Makes each of `changes` in a copy.
    pub(crate) fn with<K: AsRef<str>, V: AsRef<str>>(&self, changes: &[(K, V)]) -> Result<Case> {
        let mut case = self.clone();
        for (key, value) in changes {
            case.set(key.as_ref(), value.as_ref())?;
        }
        Ok(case)
    }

    /// The same for changes that are Ninefold's and not the user's, who is then not warned of what they leave unused.
    pub(crate) fn adapted<K: AsRef<str>, V: AsRef<str>>(&self, changes: &[(K, V)]) -> Result<Case> {
        let mut case = self.with(changes)?;
        case.users_table.get_or_insert_with(|| Arc::clone(&self.table));
        Ok(case)
    }

    /// The names of those that none of the user's keys uses.
    pub(in crate::case) fn unused_parameters(&self) -> Result<Vec<String>> {
        let parameters = Parameters::read(self.users_table.as_deref().unwrap_or(self.table()))?;
        let unused = parameters.all.into_iter().filter(|parameter| parameter.usage == ParameterUse::Nothing);
        Ok(unused.map(|parameter| parameter.name).collect())
    }

    /// The lowest and the highest value of each parameter that can be set, in their order.
    pub(crate) fn parameter_ranges(&self) -> Result<Vec<[f64; 2]>> {
        Ok(Parameters::read(self.table())?.all.iter().map(|named| named.parameter.range).collect())
    }

    /// The `[solver]` settings alone, which need no more of a case.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let parameters = Parameters::read(self.table())?;
        Ok(read_solver(self.table(), &parameters.definitions)?.settings())
    }

    /// Takes a key out of the table at the dotted `path`.
    pub(crate) fn remove(&mut self, path: &str, key: &str) {
        if let Some(Value::Table(table)) = value_at_mut(self.table_mut(), path) {
            table.remove(key);
        }
    }

    pub(crate) fn has(&self, section: &str, key: &str) -> bool {
        self.table().get(section).is_some_and(|table| table.get(key).is_some())
    }

    fn pictures(&self) -> &[Value] {
        self.table().get("output").and_then(|output| output.get("image")?.as_array()).map_or(&[], Vec::as_slice)
    }

    /// Sets keys in every picture. A case that names none gets the usual ones.
    pub(crate) fn change_pictures(&mut self, changes: &[(&str, String)]) -> Result<()> {
        if self.pictures().is_empty() {
            let has_scalar = self.table().contains_key("scalar");
            self.set("output.image", if has_scalar { "[{}, { field = 'scalar' }]" } else { "[{}]" })?;
        }
        for index in 0..self.pictures().len() {
            self.change_picture(index, changes)?;
        }
        Ok(())
    }

    fn change_picture(&mut self, index: usize, changes: &[(&str, String)]) -> Result<()> {
        let path = format!("output.image.{index}");
        let before = self.pictures()[index].clone();
        let was_mean = before.get("mean") == Some(&Value::Boolean(true));
        let mut changes = changes.to_vec();
        let asked_mean = changes.iter().find(|(key, _)| *key == "mean").map(|(_, value)| value == "true");
        // The other pictures of the case may still become films.
        if was_mean && asked_mean.is_none() {
            changes.retain(|(key, _)| *key != "animation");
        }
        let changes = &changes;
        let is_changed = |wanted: &str| changes.iter().any(|(key, _)| *key == wanted);
        if asked_mean == Some(true) && !was_mean {
            self.remove(&path, "every");
            self.remove(&path, "animation");
            // It leaves the frames of the flow itself as they are.
            let asked_field = changes.iter().find(|(key, _)| *key == "field").and_then(|(_, value)| value.parse().ok());
            let name = before.get("name").or(asked_field.as_ref()).or(before.get("field")).and_then(Value::as_str);
            self.set(
                &format!("{path}.name"),
                &Value::from(format!("{}_mean", name.unwrap_or("speed").trim())).to_string(),
            )?;
        }
        let has_frames = before.get("every").is_some();
        // A film of a picture that had one frame is made of every snapshot.
        if is_changed("animation") && !has_frames {
            self.set(&format!("{path}.every"), EVERY_SNAPSHOT)?;
        }
        // A bare picture has no width of its own, so the one that is asked for replaces the other.
        if is_changed("width") && !is_changed("bare") {
            self.set(&format!("{path}.bare"), "false")?;
        }
        for (key, value) in changes {
            self.set(&format!("{path}.{key}"), value)?;
        }
        if is_changed("bare") && !is_changed("width") {
            self.remove(&path, "width");
        }
        Ok(())
    }

    /// Gives every chart of a line or a surface this `format`, which is TOML.
    pub(crate) fn change_charts(&mut self, format: &str) -> Result<()> {
        for line in 0..self.table().get("line").and_then(Value::as_array).map_or(0, Vec::len) {
            self.remove(&format!("line.{line}"), "format");
        }
        self.set("output.chart_format", format)?;
        Ok(())
    }

    /// A copy whose bodies keep their names, but are specks that need no file.
    pub(crate) fn without_shapes(&self) -> Case {
        let mut case = self.clone();
        if let Some(Value::Array(bodies)) = case.table_mut().get_mut("body") {
            for body in bodies {
                let mut speck = toml::toml! { shape = "circle" center = [0, 0] radius = 1e-20 };
                if let Some(name) = body.get("name") {
                    speck.insert("name".to_owned(), name.clone());
                }
                // It then has the columns of a body that moves.
                if ["displacement", "rotation", "free"].iter().any(|key| body.get(key).is_some()) {
                    speck.insert("rotation".to_owned(), "1e-20 * t".into());
                }
                *body = speck.into();
            }
        }
        // A speck has neither the size nor the pivot that a view would follow.
        let pictures = self.table().get("output").and_then(|output| output.get("image")?.as_array());
        for (index, picture) in pictures.into_iter().flatten().enumerate() {
            if picture.get("follow").is_some() {
                case.remove(&format!("output.image.{index}"), "follow");
                case.remove(&format!("output.image.{index}"), "region");
            }
        }
        case
    }
}
