//! Tells whoever resumes a run of release 0.1.0 which rules differ from those that it has had so far.

use crate::case::file::{Case, Earlier};
use crate::geometry::shape::Shape;
use crate::geometry::{Boundaries, Part, SideKind, Span, periodic_shifts};
use crate::warning::{Code, Warning};

/// Of the files that now read otherwise. More would bury the rest of the message.
const MOST_FILES_NAMED: usize = 4;

/// `shapes` has a phrase for each file that now reads as another shape.
pub fn corrections(case: &Case, boundaries: &Boundaries, shapes: &[String]) -> Option<Warning> {
    if !case.earlier.as_ref().is_some_and(Earlier::has_checkpoint_of_first_release) {
        return None;
    }
    let mut changes: Vec<&str> = shapes.iter().take(MOST_FILES_NAMED).map(String::as_str).collect();
    changes.extend(corrected_rules(boundaries));
    if changes.is_empty() {
        return None;
    }
    let finding =
        format!("the run began with an earlier release, and corrected rules take over here ({})", changes.join("; "));
    Some(Warning::new(Code::Resume, finding, "let the flow settle again, or start afresh with --force"))
}

fn corrected_rules(boundaries: &Boundaries) -> Vec<&'static str> {
    let any_part = |test: &dyn Fn(&Part) -> bool| boundaries.parts.iter().any(test);
    let any_span = |test: fn(&Span) -> bool| boundaries.sides.iter().flatten().any(test);
    let mut rules = Vec::new();
    if any_part(&|part| !matches!(part.shape, Shape::Mask(_))) {
        rules.push("curved walls keep mass");
    }
    if !boundaries.parts.is_empty() && any_span(|span| span.kind.holds_pressure()) {
        rules.push("bodies go on beyond the sides");
    }
    if any_part(&|part| periodic_shifts(boundaries.grid, part.shape.bounds())[0] != [0.0; 2]) {
        rules.push("every periodic copy of a body counts");
    }
    if any_span(|span| span.pull.is_some()) {
        rules.push("outlets hold their pressure more exactly");
    }
    if any_span(|span| span.start.fract() != 0.0 || span.end.fract() != 0.0) {
        rules.push("spans end where they are given");
    }
    if any_span(is_corrected_inlet) {
        rules.push("inlets deliver their whole flow");
    }
    rules
}

fn is_corrected_inlet(span: &Span) -> bool {
    let is_oblique = span.velocity.iter().all(|component| !component.is_zero());
    span.kind == SideKind::Inlet && (is_oblique || span.drain_speed.is_some())
}
