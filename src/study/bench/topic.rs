//! The studies.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::error::{Error, Result};

/// What one study varies.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    /// The layouts, kernels and precisions, on the user's own case.
    Case,
    Size,
    Precision,
    Threads,
    Workgroup,
    Divergence,
    Stride,
    Depth,
    Roofline,
}

impl Topic {
    /// Those that are `asked` for in their usual order, or else those that suit a command with a case or without one.
    pub fn chosen(asked: &[Topic], has_case: bool) -> Result<Vec<Topic>> {
        if asked.contains(&Topic::Case) && !has_case {
            return Err(Error::input("the study `case` needs a case").help("for example: lbm bench cylinder.toml"));
        }
        let is_chosen = |topic: &Topic| match asked {
            [] if has_case => matches!(topic, Topic::Case | Topic::Depth),
            [] => *topic != Topic::Case,
            _ => asked.contains(topic),
        };
        Ok(Topic::VARIANTS.iter().copied().filter(is_chosen).collect())
    }
}
