//! What a key's declaration can say beyond its type.

use serde::{Deserialize, Serialize};

/// What a key bears on, and so whether it may change when a run is resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// It changes the flow, so a resumed run must keep it. At its default it is not recorded, so a new key
    /// leaves the checkpoints of earlier releases valid.
    Physics,
    /// It changes the flow, but a resumed run must keep only what the plan derives from it. So `fluid.reynolds`
    /// may take the place of the `fluid.viscosity` that it implies.
    DerivedPhysics,
    /// It changes only how the flow is computed, and a resumed run may change it.
    Execution,
    /// It changes what is written, or when the run ends. A finished run whose case changes it writes its files again.
    Output,
}

/// What a key's value is, where its Rust type does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holds {
    /// A number above zero, or a pair of them.
    Positive,
    /// A name that the user chose. Its letter case and its spaces stay as typed.
    Name,
    /// A path from the case's folder, which stays as typed. The resolved case has it absolute, and as physics the
    /// file counts by its contents.
    File,
    /// Four digits. Given as a number, they get their leading zeros back.
    NacaDigits,
    /// A number, or an expression in x, y and t. The type `Expr` brings this mark with it.
    Formula,
    /// A number, or three. The type `PerCoordinate` brings this mark with it.
    PerCoordinate,
    /// A word, a table or a list of tables. The type `SideKeys` brings this mark with it.
    Side,
    /// Names of the user's own, each with a number or a table. The type `ParameterTable` brings this mark with it.
    Parameters,
}

/// One form of a table, to which only some of its keys apply.
#[derive(Debug, Serialize, Deserialize)]
pub struct TableForm {
    /// The table has this form if it gives this key,
    pub key: String,
    /// and the key has this word, if there is one.
    pub word: Option<String>,
    /// What a message calls the form.
    pub description: String,
    /// In the order in which a message lists them.
    pub keys: Vec<String>,
}

pub fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).to_owned()).collect()
}
