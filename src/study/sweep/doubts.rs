//! Passes the variants' warnings on: each one once, with the variants that it concerns.

use std::collections::BTreeMap;

use crate::results::Summary;
use crate::warning::{Code, Warning};

/// Of warnings that differ in their figures alone, so many are passed on singly, and the rest as one.
const MAX_ALIKE: usize = 8;
/// More variants than this are given by their numbers, without their values.
const MAX_DESCRIBED: usize = 3;

pub fn of_summary(summary: &Summary) -> Vec<Warning> {
    let mut doubts = summary.doubts();
    // A summary from a release without codes has only the words.
    for text in &summary.warnings {
        if doubts.iter().all(|doubt| doubt.to_string() != *text) {
            let finding = format!("an earlier release warned, \"{text}\"");
            doubts.push(Warning::new(Code::Resume, finding, "use --force to have it run and checked again"));
        }
    }
    doubts
}

struct Concern {
    /// As the first of the variants has it.
    warning: Warning,
    variants: Vec<usize>,
    /// Whether the others have other figures.
    figures_differ: bool,
}

/// Such as `0, 2 to 5`, for ascending `numbers`.
fn listed(numbers: &[usize]) -> String {
    let describe = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first} to {last}"),
        few => few.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(describe).collect::<Vec<_>>().join(", ")
}

impl Concern {
    fn into_warning(self, labels: &[String]) -> Warning {
        let subject = match &self.variants[..] {
            [only] => format!("variant {only} ({})", labels[*only]),
            all if all.len() == labels.len() => "every variant".to_owned(),
            many if self.figures_differ => format!("variants {}, with the figures of the first", listed(many)),
            few if few.len() <= MAX_DESCRIBED => {
                let values: Vec<&str> = few.iter().map(|variant| labels[*variant].as_str()).collect();
                format!("variants {} ({})", listed(few), values.join("; "))
            }
            many => format!("variants {}", listed(many)),
        };
        self.warning.about(subject)
    }
}

/// `doubts` and `labels` have an entry for each variant.
pub fn merged(doubts: &[Vec<Warning>], labels: &[String]) -> Vec<Warning> {
    let mut concerns: Vec<Concern> = Vec::new();
    // The places in `concerns` of those that are the same but for their digits.
    let mut by_wording: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (variant, warnings) in doubts.iter().enumerate() {
        for warning in warnings {
            let text = warning.to_string();
            let wording = text.replace(|c: char| c.is_ascii_digit() || c == '.' || c == '-', "");
            let alike = by_wording.entry(wording).or_default();
            let same = alike.iter().copied().find(|place| concerns[*place].warning.to_string() == text);
            let Some(place) = same.or(alike.get(MAX_ALIKE).copied()) else {
                alike.push(concerns.len());
                concerns.push(Concern { warning: warning.clone(), variants: vec![variant], figures_differ: false });
                continue;
            };
            let concern = &mut concerns[place];
            concern.figures_differ |= same.is_none();
            if concern.variants.last() != Some(&variant) {
                concern.variants.push(variant);
            }
        }
    }
    concerns.into_iter().map(|concern| concern.into_warning(labels)).collect()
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
