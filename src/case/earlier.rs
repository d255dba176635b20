//! A case that resumes a run keeps what was chosen for that run, even where `auto` would now choose otherwise.

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::Case;
use super::node::Node;
use crate::geometry::shape::Shape;
use crate::geometry::{Boundaries, SideKind, Span, periodic_shifts};
use crate::warning::{Code, Warning};

/// The keys that a resolved case has whether or not they were given.
const CHOICES: [[&str; 2]; 5] = [
    ["reference", "length"],
    ["reference", "velocity"],
    ["solver", "lattice_velocity"],
    ["solver", "collision"],
    ["solver", "equilibrium"],
];

/// The run in the folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Earlier {
    /// Resolved, as TOML.
    pub case: String,
    pub has_checkpoint: bool,
    /// Its level of pressure at time 0, where a checkpoint takes the place of `initial.from`.
    pub start_level: Option<f64>,
}

fn value<'a>(table: &'a Table, [section, key]: [&str; 2]) -> Option<&'a Value> {
    table.get(section)?.get(key)
}

impl Earlier {
    fn table(&self) -> Table {
        self.case.parse().unwrap_or_default()
    }

    /// Release 0.1.0 kept the level on the lattice, and had no key for it.
    fn is_first_release(stored: &Table) -> bool {
        value(stored, ["solver", "subtract_level"]).is_none()
    }
}

impl Case {
    pub(crate) fn continuing(&self, earlier: Earlier) -> Case {
        let (mut case, stored) = (self.clone(), earlier.table());
        let kept_level = value(&stored, ["solver", "subtract_level"]).is_none_or(|flag| flag.as_bool() == Some(false));
        if kept_level {
            let disturbance = value(&stored, ["initial", "disturbance"]).cloned();
            case.choose(["solver", "subtract_level"], false.into());
            case.choose(["initial", "disturbance"], disturbance.unwrap_or(0.into()));
        }
        // Otherwise the same keys give the same choices, and a key that was taken out is a change.
        if kept_level || earlier.start_level.is_some() {
            for key in CHOICES {
                value(&stored, key).inspect(|chosen| case.choose(key, (*chosen).clone()));
            }
        }
        Case { earlier: Some(earlier), ..case }
    }

    /// Sets a key that the case leaves open.
    fn choose(&mut self, [section, key]: [&str; 2], chosen: Value) {
        let node = Node { path: String::new(), value: value(&self.table, [section, key]) };
        if node.or_auto(|_| Ok(())).is_ok_and(|given| given.is_none()) {
            let section = self.table_mut().entry(section).or_insert_with(|| Table::new().into());
            section.as_table_mut().map(|section| section.insert(key.to_owned(), chosen));
        }
    }

    /// Says which rules differ from those that the run has had so far. `shapes` are the files that now read otherwise.
    pub(super) fn corrections(&self, boundaries: &Boundaries, shapes: &[String]) -> Option<Warning> {
        self.earlier
            .as_ref()
            .filter(|earlier| earlier.has_checkpoint && Earlier::is_first_release(&earlier.table()))?;
        let (spans, parts) = (|| boundaries.sides.iter().flatten(), &boundaries.parts);
        let is_cut = |end: f64| end.fract() != 0.0;
        let is_corrected_inlet = |span: &Span| {
            let is_oblique = span.velocity.iter().all(|component| !component.is_zero());
            span.kind == SideKind::Inlet && (is_oblique || span.drain_speed.is_some())
        };
        let is_far = |shape: &Shape| {
            let nearest = periodic_shifts(boundaries.grid, shape.bounds())[0];
            nearest != [0.0; 2]
        };
        let rules = [
            ("curved walls keep mass", parts.iter().any(|part| !matches!(part.shape, Shape::Mask(_)))),
            ("bodies go on beyond the sides", !parts.is_empty() && spans().any(|span| span.kind.holds_pressure())),
            ("every periodic copy of a body counts", parts.iter().any(|part| is_far(&part.shape))),
            ("outlets hold their pressure more exactly", spans().any(|span| span.pull.is_some())),
            ("spans end where they are given", spans().any(|span| is_cut(span.start) || is_cut(span.end))),
            ("inlets deliver their whole flow", spans().any(is_corrected_inlet)),
        ];
        let rules = rules.into_iter().filter(|(_, applies)| *applies).map(|(rule, _)| rule.to_owned());
        let changes: Vec<String> = shapes.iter().take(4).cloned().chain(rules).collect();
        let finding = format!(
            "the run began with an earlier release, and corrected rules take over here ({})",
            changes.join("; ")
        );
        let fix = "let the flow settle again, or start afresh with --force";
        (!changes.is_empty()).then(|| Warning::new(Code::Resume, finding, fix))
    }
}
