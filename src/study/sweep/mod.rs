//! Runs every combination of some keys' values. Each variant is an ordinary run in a folder of its own.

mod execute;
mod gather;
mod values;

use std::path::Path;

pub use gather::Findings;
use rayon::prelude::*;

use crate::case::{Case, Plan};
use crate::error::{Error, Result};
use crate::output::{Cell, Folder};
use crate::run::{Engine, Existing, Observer, check_films, read_summary};

/// The processes that share a sweep out.
pub trait Crew {
    fn rank(&self) -> usize;
    fn size(&self) -> usize;
    /// Waits for all of them, and says whether each is ready to go on.
    fn agree(&self, is_ready: bool) -> bool;
}

pub struct Alone;

impl Crew for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn agree(&self, is_ready: bool) -> bool {
        is_ready
    }
}

struct Variant {
    /// Of the varied keys.
    values: Vec<Cell>,
    plan: Plan,
    folder: Folder,
}

impl Variant {
    /// Whether its folder holds this very case, run to an end.
    fn is_done(&self) -> bool {
        read_summary(&self.folder).is_some()
            && self.folder.manifest().is_some_and(|manifest| {
                manifest.physics == self.plan.physics() && manifest.case == self.plan.resolved().to_string()
            })
    }
}

fn variant_folder(path: &Path, index: usize) -> Folder {
    Folder::at(&path.join("variants").join(format!("{index:04}")))
}

/// The last key changes fastest.
fn variants(case: &Case, varied: &[(&str, &str)], path: &Path) -> Result<Vec<Variant>> {
    if let Some((key, _)) = varied
        .iter()
        .enumerate()
        .find(|(index, (key, _))| varied[..*index].iter().any(|(other, _)| other == key))
        .map(|(_, pair)| pair)
    {
        return Err(Error::input(format!("{key} is varied twice")).help("give all of its values in one --vary"));
    }
    let lists = varied.iter().map(|(_, text)| values::parse(text)).collect::<Result<Vec<_>>>()?;
    let count = lists
        .iter()
        .try_fold(1usize, |count, list| count.checked_mul(list.len()).filter(|count| *count <= values::MAX_VARIANTS));
    let mut base = case.with(&[("output.checkpoint", "false")])?;
    for (key, off) in [("image", "[]"), ("report", "false")].into_iter().filter(|(key, _)| !case.has("output", key)) {
        base.set(&format!("output.{key}"), off)?;
    }
    let variant = |index: usize| {
        let stride = |key: usize| lists[key + 1..].iter().map(Vec::len).product::<usize>();
        let changes: Vec<(&str, &String)> =
            (0..lists.len()).map(|key| (varied[key].0, &lists[key][index / stride(key) % lists[key].len()])).collect();
        let plan = base.with(&changes)?.plan()?;
        let cell = |text: &String| {
            text.replace('_', "")
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())
                .map_or_else(|| Cell::Text(text.trim_matches(['"', '\'']).to_owned()), Cell::Number)
        };
        Ok(Variant {
            values: changes.iter().map(|(_, text)| cell(text)).collect(),
            plan,
            folder: variant_folder(path, index),
        })
    };
    (0..count.ok_or_else(values::too_many)?).into_par_iter().map(variant).collect::<Vec<_>>().into_iter().collect()
}

/// Checks every variant, and only then claims the folder.
fn prepare(variants: &mut [Variant], path: &Path, existing: Existing) -> Result<Folder> {
    check_films(&variants[0].plan.outputs.pictures)?;
    for variant in variants {
        Engine::for_plan(&mut variant.plan.clone(), 1)?;
        variant.plan.problem()?;
    }
    if existing == Existing::Refuse
        && ["variants", "results.csv", "dataset.h5"].iter().any(|name| path.join(name).exists())
    {
        return Err(Error::input(format!("{} already holds a sweep", path.display()))
            .help("use --force to replace it, --resume to finish it, or -o for another folder"));
    }
    let folder = Folder::claim(path)?;
    gather::remove_results(&folder)?;
    let earlier = std::fs::read_dir(path.join("variants")).into_iter().flatten().flatten();
    for index in
        earlier.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|_| existing == Existing::Replace)
    {
        let old = variant_folder(path, index);
        old.clear()?;
        // This fails, as it should, if the user keeps something there.
        let _ = std::fs::remove_dir(old.path);
    }
    Ok(folder)
}

/// `varied` are keys with their lists. Only the first of the crew gets findings.
pub fn sweep(
    case: &Case,
    varied: &[(&str, &str)],
    path: &Path,
    existing: Existing,
    crew: &dyn Crew,
    observer: &dyn Observer,
) -> Result<Option<Findings>> {
    let prepared = variants(case, varied, path).and_then(|mut variants| {
        let folder = (crew.rank() == 0).then(|| prepare(&mut variants, path, existing)).transpose()?;
        Ok((variants, folder))
    });
    let is_agreed = crew.agree(prepared.is_ok());
    let (variants, folder) = prepared?;
    if !is_agreed {
        return Err(Error::machine("another rank could not read the case")
            .help("put the case and its files where every node sees them"));
    }
    let own: Vec<&Variant> =
        variants.iter().skip(crew.rank()).step_by(crew.size()).filter(|variant| !variant.is_done()).collect();
    execute::execute(&own, observer, crew.rank() == 0)?;
    crew.agree(true);
    let keys: Vec<String> = varied.iter().map(|(key, _)| key.trim().to_owned()).collect();
    folder.map(|folder| gather::gather(&folder, &keys, &variants)).transpose()
}
