//! Passes the variants' warnings on: each one once, with the variants that it concerns.

use std::collections::BTreeMap;

use crate::results::Summary;
use crate::warning::{Code, Warning};

/// Of warnings that differ in their figures alone, so many are passed on singly, and the rest as one. That shows
/// their trend, and does not flood the screen.
const MAX_ALIKE: usize = 8;
/// More variants than this are given by their numbers, since their values would not fit on a line.
const MAX_DESCRIBED: usize = 3;

/// All that one variant's summary warns of.
pub fn of_summary(summary: &Summary) -> Vec<Warning> {
    let mut warnings = summary.doubts();
    // A summary from a release without codes has only the words.
    for text in &summary.warnings {
        if warnings.iter().all(|known| known.to_string() != *text) {
            let finding = format!("an earlier release warned, \"{text}\"");
            warnings.push(Warning::new(Code::Resume, finding, "use --force to have it run and checked again"));
        }
    }
    warnings
}

/// A warning, and the variants that gave it.
struct SharedWarning {
    /// As the first of the variants has it.
    warning: Warning,
    /// In ascending order.
    variants: Vec<usize>,
    /// Whether some of the others have other figures.
    figures_differ: bool,
}

impl SharedWarning {
    fn add_variant(&mut self, variant: usize) {
        if self.variants.last() != Some(&variant) {
            self.variants.push(variant);
        }
    }

    fn subject(&self, labels: &[String]) -> String {
        match &self.variants[..] {
            [only] => format!("variant {only} ({})", labels[*only]),
            all if all.len() == labels.len() => "every variant".to_owned(),
            many if self.figures_differ => format!("variants {}, with the figures of the first", listed(many)),
            few if few.len() <= MAX_DESCRIBED => {
                let values: Vec<&str> = few.iter().map(|variant| labels[*variant].as_str()).collect();
                format!("variants {} ({})", listed(few), values.join("; "))
            }
            many => format!("variants {}", listed(many)),
        }
    }
}

/// Such as `0, 2 to 5`, for ascending `numbers`.
fn listed(numbers: &[usize]) -> String {
    let mut items = Vec::new();
    for consecutive in numbers.chunk_by(|a, b| a + 1 == *b) {
        match consecutive {
            [first, _, .., last] => items.push(format!("{first} to {last}")),
            one_or_two => items.extend(one_or_two.iter().map(usize::to_string)),
        }
    }
    items.join(", ")
}

#[derive(Default)]
struct WarningMerger {
    /// In the order in which they were first given.
    shared: Vec<SharedWarning>,
    /// The places in `shared` of those that are the same but for their figures.
    places_by_wording: BTreeMap<String, Vec<usize>>,
}

impl WarningMerger {
    fn add(&mut self, variant: usize, warning: &Warning) {
        let text = warning.to_string();
        let wording = text.replace(|c: char| c.is_ascii_digit() || c == '.' || c == '-', "");
        let alike = self.places_by_wording.entry(wording).or_default();
        if let Some(&same) = alike.iter().find(|place| self.shared[**place].warning.to_string() == text) {
            self.shared[same].add_variant(variant);
        } else if let Some(&overflow) = alike.get(MAX_ALIKE) {
            self.shared[overflow].add_variant(variant);
            self.shared[overflow].figures_differ = true;
        } else {
            alike.push(self.shared.len());
            self.shared.push(SharedWarning {
                warning: warning.clone(),
                variants: vec![variant],
                figures_differ: false,
            });
        }
    }
}

/// `of_each` and `labels` have an entry for each variant.
pub fn merged(of_each: &[Vec<Warning>], labels: &[String]) -> Vec<Warning> {
    let mut merger = WarningMerger::default();
    for (variant, warnings) in of_each.iter().enumerate() {
        for warning in warnings {
            merger.add(variant, warning);
        }
    }
    let mut merged = Vec::new();
    for shared in merger.shared {
        let subject = shared.subject(labels);
        merged.push(shared.warning.about(subject));
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_warning_names_its_variants_and_a_flood_is_summed_up() {
        let own = |variant: usize| {
            let mut warnings = vec![Warning::new(Code::Placement, "a probe is buried", "move it")];
            warnings.extend([1, 3].contains(&variant).then(|| Warning::new(Code::Resolution, "a gap", "refine")));
            warnings
                .extend((variant > 0).then(|| Warning::new(Code::Stability, format!("tau is {variant}"), "refine")));
            warnings
        };
        let doubts: Vec<Vec<Warning>> = (0..100).map(own).collect();
        let labels: Vec<String> = (0..100).map(|variant| format!("a = {variant}")).collect();
        let findings: Vec<String> = merged(&doubts, &labels).into_iter().map(|warning| warning.finding).collect();
        assert_eq!(
            findings[..3],
            ["every variant: a probe is buried", "variants 1, 3 (a = 1; a = 3): a gap", "variant 1 (a = 1): tau is 1"]
        );
        assert_eq!(findings[10..], ["variants 9 to 99, with the figures of the first: tau is 9"]);
    }
}
