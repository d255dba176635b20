//! The cases of `configs/`, built into the program.

use crate::error::{Error, Result};
use crate::text::suggestion;

/// A file's name, and its contents.
pub type ExampleFile = (&'static str, &'static [u8]);

pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
    /// The files that it names.
    pub files: &'static [ExampleFile],
}

macro_rules! example {
    ($name:literal $(, $file:literal)*) => {
        Example {
            name: $name,
            text: include_str!(concat!("../../../configs/", $name, ".toml")),
            files: &[$(($file, include_bytes!(concat!("../../../configs/", $file)))),*],
        }
    };
}

pub const EXAMPLES: &[Example] = &[
    example!("cylinder"),
    example!("cavity"),
    example!("ghia", "ghia_u.csv", "ghia_v.csv"),
    example!("channel"),
    example!("taylor_green"),
    example!("airfoil"),
    example!("porous", "porous.png"),
    example!("drawing", "drawing.svg"),
    example!("step"),
    example!("shear_layer"),
    example!("jet"),
    example!("rayleigh_benard"),
    example!("heated_cylinder"),
    example!("heat_sink"),
    example!("y_mixer"),
    example!("blood"),
    example!("flapping_foil"),
    example!("spring_cylinder"),
    example!("settling_disc"),
    example!("stirred_cup"),
];

impl Example {
    pub fn find(name: &str) -> Result<&'static Example> {
        let name = name.trim().trim_end_matches(".toml");
        EXAMPLES.iter().find(|example| example.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = EXAMPLES.iter().map(|example| example.name).collect();
            Error::input(format!("there is no example called `{name}`")).help(suggestion(name, &names))
        })
    }

    /// The comment on its first line.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
