//! Changes that studies and `lbm render` make to a case.

use toml::Value;

use super::Case;
use super::node::Node;
use crate::error::Result;
use crate::solver::Settings;

impl Case {
    /// Makes each of `changes` in a copy.
    pub(crate) fn with<V: AsRef<str>>(&self, changes: &[(&str, V)]) -> Result<Case> {
        let mut case = self.clone();
        changes.iter().try_for_each(|(key, value)| case.set(key, value.as_ref()).map(drop))?;
        Ok(case)
    }

    /// The `[solver]` settings alone, which need no more of a case.
    pub(crate) fn settings(&self) -> Result<Settings> {
        super::plan::settings(&Node::section(&self.table, "solver")?)
    }

    /// Takes out a key of one of the case's tables.
    pub(crate) fn remove(&mut self, section: &str, key: &str) {
        self.table_mut().get_mut(section).and_then(Value::as_table_mut).map(|table| table.remove(key));
    }

    pub(crate) fn has(&self, section: &str, key: &str) -> bool {
        self.table.get(section).is_some_and(|table| table.get(key).is_some())
    }

    fn pictures(&self) -> &[Value] {
        self.table.get("output").and_then(|output| output.get("image")?.as_array()).map_or(&[], Vec::as_slice)
    }

    /// Leaves one picture: the case's own of that field, if it has one.
    pub(crate) fn keep_picture_of(&mut self, field: &str) -> Result<()> {
        let shows_it = |picture: &&Value| {
            picture
                .get("field")
                .and_then(Value::as_str)
                .is_some_and(|own| own.trim().eq_ignore_ascii_case(field.trim()))
        };
        let kept = self.pictures().iter().find(shows_it).map_or("{}".to_owned(), Value::to_string);
        self.set("output.image", &format!("[{kept}]")).map(drop)
    }

    /// Sets keys in every picture, of which there will be at least one.
    pub(crate) fn change_pictures(&mut self, changes: &[(&str, String)]) -> Result<()> {
        let is_changed = |wanted: &str| changes.iter().any(|(key, _)| *key == wanted);
        for index in 0..self.pictures().len().max(1) {
            let has = |key: &str| self.pictures().get(index).is_some_and(|picture| picture.get(key).is_some());
            // A film of a picture that had one frame is made of every snapshot, and a width ends a bare picture.
            let implied = [
                ("every", "1e-30", is_changed("animation") && !has("every")),
                ("bare", "false", is_changed("width") && !is_changed("bare")),
            ];
            let implied = implied.into_iter().filter(|(_, _, applies)| *applies).map(|(key, value, _)| (key, value));
            for (key, value) in implied.chain(changes.iter().map(|(key, value)| (*key, value.as_str()))) {
                self.set(&format!("output.image.{index}.{key}"), value)?;
            }
            if is_changed("bare") && !is_changed("width") {
                self.table_mut()["output"]["image"][index].as_table_mut().map(|picture| picture.remove("width"));
            }
        }
        Ok(())
    }

    /// A copy whose bodies keep their names, but are specks that need no file.
    pub(crate) fn without_shapes(&self) -> Case {
        let mut case = self.clone();
        for body in case.table_mut().get_mut("body").and_then(Value::as_array_mut).into_iter().flatten() {
            let mut speck = toml::toml! { shape = "circle" center = [0, 0] radius = 1e-20 };
            speck.extend(body.get("name").map(|name| ("name".to_owned(), name.clone())));
            *body = speck.into();
        }
        case
    }
}
