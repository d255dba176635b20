//! From a case and its varied keys to the plan of every combination.

use std::collections::BTreeMap;
use std::path::Path;

use super::each::for_each_index;
use super::folder::variant_folder;
use super::overlap;
use super::values::{self, MAX_VARIANTS};
use super::variation::{Variation, VariedRow};
use crate::case::{Case, Plan, key_parts};
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::Part;
use crate::output::{Cell, Folder};
use crate::problem::InitialFlow;
use crate::results::Summary;
use crate::run::{Existing, read_summary};

/// A variant keeps shapes up to this size, which is about that of the rest of its plan.
const MOST_KEPT_BYTES: usize = 32 << 10;
/// Up to this many sites, a geometry is resolved in a moment, even before the grid is known to fit the machine.
const MOST_SITES_CHECKED_EARLY: usize = 1 << 24;

/// One combination of the varied keys' values.
pub struct SweepVariant {
    /// One for each varied key, in their order. It is blank where a table leaves the case's own.
    pub values: Vec<Cell>,
    /// For its numbers and settings. It may lack its shapes and its start, which `full_plan` has.
    pub plan: Plan,
    /// `None` if the plan lacks nothing.
    pub bulk: Option<VariantBulk>,
    /// Whether it is known already that the bodies leave some fluid.
    has_fluid: bool,
    pub folder: Folder,
}

/// What large files have put into a variant's plan. It is held only while the variant is checked, run or drawn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct VariantBulk {
    /// As `values_that_shape` gives them. Variants with the same ones share their shapes.
    shaping_values: Vec<String>,
    pub shape_bytes: usize,
}

impl VariantBulk {
    fn take_from(plan: &mut Plan, changes: &[(&str, &str)]) -> Option<VariantBulk> {
        let shape_bytes = plan.boundaries.parts.iter().map(Part::bytes).sum();
        if shape_bytes <= MOST_KEPT_BYTES && !matches!(plan.initial.flow, InitialFlow::Sampled(_)) {
            return None;
        }
        plan.boundaries.parts = Vec::new();
        plan.initial.flow = InitialFlow::Formulas { excess_density: Expr::ZERO, velocity: [Expr::ZERO; 2] };
        Some(VariantBulk { shaping_values: values_that_shape(changes), shape_bytes })
    }
}

/// Those of `changes` that bear on the bodies or on a stored start, files first. Variants are taken in the order of
/// these, so that those which share a file follow each other.
fn values_that_shape(changes: &[(&str, &str)]) -> Vec<String> {
    let mut files = Vec::new();
    let mut others = Vec::new();
    for (key, value) in changes {
        let parts = key_parts(key);
        match Vec::from_iter(parts.iter().map(String::as_str))[..] {
            ["body", .., "file"] | ["initial", "from"] => files.push(value.to_string()),
            ["body" | "domain", ..] => others.push(value.to_string()),
            _ => {}
        }
    }
    files.extend(others);
    files
}

/// Keeps their order, but for bringing together those that share their bulk.
pub fn grouped<'a>(variants: impl IntoIterator<Item = &'a SweepVariant>) -> Vec<&'a SweepVariant> {
    let mut variants = Vec::from_iter(variants);
    variants.sort_by_key(|variant| &variant.bulk);
    variants
}

impl SweepVariant {
    fn new(base: &Case, combination: &Combination, folder: Folder, existing: Existing) -> Result<SweepVariant> {
        let changes = &combination.changes();
        let mut plan = existing.plan(&base.with(changes)?, &folder)?;
        overlap::refuse_overridden(changes, plan.resolved())?;
        let values = combination.values().map(|(key, text)| values::cell(key, text.unwrap_or_default())).collect();
        // Checking while the shapes are at hand saves reading them again.
        let is_small = plan.grid().nx.saturating_mul(plan.grid().ny) <= MOST_SITES_CHECKED_EARLY;
        let has_fluid = is_small && plan.require_fluid().is_ok();
        let bulk = VariantBulk::take_from(&mut plan, changes);
        Ok(SweepVariant { values, plan, bulk, has_fluid, folder })
    }

    /// The plan to run or to draw. Its files are read again only if no other variant has lately used them.
    pub fn full_plan(&self) -> Result<Plan> {
        if self.bulk.is_none() { Ok(self.plan.clone()) } else { self.plan.case.plan() }
    }

    pub fn require_fluid(&self) -> Result<()> {
        if self.has_fluid { Ok(()) } else { self.full_plan()?.require_fluid() }
    }

    /// The summary in its folder, if that holds this very case, run to an end.
    pub fn final_summary(&self) -> Option<Summary> {
        let summary = read_summary(&self.folder)?;
        let manifest = self.folder.manifest()?;
        let is_same_case =
            manifest.physics == self.plan.identity() && manifest.case == self.plan.resolved().to_string();
        if is_same_case { Some(summary) } else { None }
    }
}

/// There is at least one. The last key changes fastest.
pub fn all_variants(case: &Case, varied: &[Variation], path: &Path, existing: Existing) -> Result<Vec<SweepVariant>> {
    let keys: Vec<&str> = varied.iter().flat_map(|variation| &variation.keys).map(String::as_str).collect();
    overlap::refuse_repeats(&keys)?;
    let mut base = with_sparing_outputs(case)?;
    base.share_work();

    let mut order = Vec::from_iter(0..count_combinations(varied)?);
    order.sort_by_cached_key(|index| values_that_shape(&Combination::new(varied, *index).changes()));
    let planned = for_each_index(order.len(), |place| {
        let index = order[place];
        let combination = Combination::new(varied, index);
        let variant = SweepVariant::new(&base, &combination, variant_folder(path, index), existing);
        variant.map_err(|error| combination.locate(error))
    })?;
    let by_index: BTreeMap<usize, SweepVariant> = order.into_iter().zip(planned).collect();
    Ok(by_index.into_values().collect())
}

/// A variant has no checkpoint, and has pictures and a report only if the case asks for them.
fn with_sparing_outputs(case: &Case) -> Result<Case> {
    let mut sparing = case.with(&[("output.checkpoint", "false")])?;
    if !case.has("output", "image") {
        sparing.set("output.image", "[]")?;
    }
    if !case.has("output", "report") {
        sparing.set("output.report", "false")?;
    }
    Ok(sparing)
}

fn count_combinations(varied: &[Variation]) -> Result<usize> {
    let mut count: usize = 1;
    for variation in varied {
        count = count.saturating_mul(variation.rows.len());
    }
    if count > MAX_VARIANTS { Err(values::too_many()) } else { Ok(count) }
}

/// One row from each variation.
struct Combination<'a> {
    varied: &'a [Variation],
    rows: Vec<&'a VariedRow>,
}

impl<'a> Combination<'a> {
    /// `index` is read as a number whose digits choose the rows, with the last variation's lowest.
    fn new(varied: &'a [Variation], mut index: usize) -> Combination<'a> {
        let mut rows = Vec::new();
        for variation in varied.iter().rev() {
            rows.push(&variation.rows[index % variation.rows.len()]);
            index /= variation.rows.len();
        }
        rows.reverse();
        Combination { varied, rows }
    }

    /// Each varied key, with its value as TOML if it has one here.
    fn values(&self) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        let keys = self.varied.iter().flat_map(|variation| &variation.keys).map(String::as_str);
        keys.zip(self.rows.iter().flat_map(|row| &row.values).map(Option::as_deref))
    }

    fn changes(&self) -> Vec<(&'a str, &'a str)> {
        self.values().filter_map(|(key, value)| Some((key, value?))).collect()
    }

    /// Says which row of a table it is from.
    fn locate(&self, error: Error) -> Error {
        match self.rows.iter().find_map(|row| row.origin.as_ref()) {
            Some(origin) => error.about(origin),
            None => error,
        }
    }
}
