//! A varied key as the x axis of a chart.

use std::collections::BTreeMap;

use super::variant_result::VariantResult;
use crate::output::Cell;
use crate::render::chart::{Mark, NamedTick};

pub struct KeyAxis<'a> {
    /// All that are varied, and the place of its own among them.
    keys: &'a [String],
    pub key: usize,
    is_numeric: bool,
    /// The place of each of its distinct values, in the order of the variants. Unless all are numbers, they stand there.
    places: BTreeMap<&'a str, usize>,
}

/// Variants that differ in no key but that of an axis, in their order along it.
pub struct Family<'a> {
    /// The values of the other keys.
    pub name: String,
    pub members: Vec<&'a VariantResult<'a>>,
    /// Whether a line through them means anything.
    pub is_joined: bool,
}

impl<'a> KeyAxis<'a> {
    pub fn new(keys: &'a [String], key: usize, results: &'a [VariantResult]) -> KeyAxis<'a> {
        let mut places = BTreeMap::new();
        for result in results {
            let next = places.len();
            places.entry(result.labels[key].as_str()).or_insert(next);
        }
        let is_numeric = results.iter().all(|result| matches!(result.variant.values[key], Cell::Number(_)));
        KeyAxis { keys, key, is_numeric, places }
    }

    /// One for each key. A key of numbers goes before one of words, then the key with more values, and then the
    /// earlier. A key with one value has none, unless it would be the first.
    pub fn all(keys: &'a [String], results: &'a [VariantResult]) -> Vec<KeyAxis<'a>> {
        let mut axes: Vec<KeyAxis> = (0..keys.len()).map(|key| KeyAxis::new(keys, key, results)).collect();
        axes.sort_by_key(|axis| std::cmp::Reverse((axis.has_several_values(), axis.is_numeric, axis.places.len())));
        let count = axes.iter().filter(|axis| axis.has_several_values()).count();
        axes.truncate(count.max(1));
        axes
    }

    pub fn name(&self) -> &'a str {
        &self.keys[self.key]
    }

    pub fn has_several_values(&self) -> bool {
        self.places.len() > 1
    }

    pub fn position(&self, result: &VariantResult) -> f64 {
        match result.variant.values[self.key] {
            Cell::Number(x) if self.is_numeric => x,
            _ => self.places[result.labels[self.key].as_str()] as f64,
        }
    }

    /// None for numbers, for which a chart finds its own.
    pub fn ticks(&self) -> Vec<NamedTick> {
        let tick = |(label, place): (&&str, &usize)| NamedTick { value: *place as f64, name: (*label).to_owned() };
        self.places.iter().filter(|_| !self.is_numeric).map(tick).collect()
    }

    /// Where no two variants share their other keys, as the rows of a table need not, all are one loose family.
    pub fn families(&self, results: &'a [VariantResult]) -> Vec<Family<'a>> {
        let mut families: Vec<Family> = Vec::new();
        let mut index_of_name = BTreeMap::new();
        for result in results {
            let others = (0..self.keys.len()).filter(|key| *key != self.key);
            let name =
                Vec::from_iter(others.map(|key| format!("{} = {}", self.keys[key], result.labels[key]))).join(", ");
            let index = *index_of_name.entry(name.clone()).or_insert(families.len());
            if index == families.len() {
                families.push(Family { name, members: Vec::new(), is_joined: true });
            }
            families[index].members.push(result);
        }
        if families.len() == results.len() {
            families = vec![Family { name: String::new(), members: results.iter().collect(), is_joined: false }];
        }
        for family in &mut families {
            family.members.sort_by(|a, b| self.position(a).total_cmp(&self.position(b)));
        }
        families
    }
}

impl Family<'_> {
    pub fn mark(&self) -> Mark {
        if self.is_joined { Mark::LineAndDots } else { Mark::Dots }
    }
}
