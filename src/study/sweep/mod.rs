//! Runs every combination of some keys' values. Each variant is an ordinary run in a folder of its own.

mod crew;
mod doubts;
mod execute;
mod gather;
mod overlap;
mod table;
mod values;

use std::path::Path;

pub use crew::{Alone, Crew, Facts};
pub use gather::Findings;
use rayon::prelude::*;

use crate::case::{Case, Plan, key_parts};
use crate::error::{Error, Result};
use crate::output::{Cell, Folder};
use crate::run::{Engine, Existing, Observer, check_films, read_summary};
use execute::Threads;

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
                manifest.physics == self.plan.identity() && manifest.case == self.plan.resolved().to_string()
            })
    }
}

fn variant_folder(path: &Path, index: usize) -> Folder {
    Folder::at(&path.join("variants").join(format!("{index:04}")))
}

/// The last key changes fastest.
fn variants(case: &Case, varied: &[(&str, &str)], path: &Path, existing: Existing) -> Result<Vec<Variant>> {
    overlap::refuse_repeats(&varied.iter().map(|(key, _)| *key).collect::<Vec<_>>())?;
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
        let plan = existing.plan(&base.with(&changes)?, &variant_folder(path, index))?;
        overlap::refuse_overridden(&changes, plan.resolved())?;
        Ok(Variant {
            values: changes.iter().map(|(key, text)| values::cell(key, text)).collect(),
            plan,
            folder: variant_folder(path, index),
        })
    };
    (0..count.ok_or_else(values::too_many)?).into_par_iter().map(variant).collect::<Vec<_>>().into_iter().collect()
}

/// Checks every variant, and only then claims the folder.
fn prepare(variants: &[Variant], path: &Path, existing: Existing) -> Result<Folder> {
    check_films(&variants[0].plan.outputs.pictures)?;
    for variant in variants {
        // In a copy, since the warnings that this adds are added again when the variant runs.
        let mut plan = variant.plan.clone();
        Engine::for_plan(&mut plan, 1)?;
        plan.problem_to_look_at()?;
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

/// The first rank takes another's results only if they are of its own variants, to the letter.
fn facts(variants: &[Variant]) -> Facts {
    let mut checksum = crc32fast::Hasher::new();
    for Variant { plan, .. } in variants {
        checksum.update(format!("{:?}{}", plan.identity(), plan.resolved()).as_bytes());
    }
    let mut facts = variants[0].plan.identity();
    facts.insert("the checksum of the variants".to_owned(), format!("{:08x}", checksum.finalize()));
    facts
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
    let variants = variants(case, varied, path, existing)?;
    if crew.size() > 1 {
        crew.agree(facts(&variants))?;
    }
    let is_first = crew.rank() == 0;
    let folder = is_first.then(|| prepare(&variants, path, existing)).transpose()?;
    // No rank looks at the folder before the first has cleared it.
    crew.agree(Facts::new())?;

    let own: Vec<&Variant> =
        variants.iter().skip(crew.rank()).step_by(crew.size()).filter(|variant| !variant.is_done()).collect();
    let names_threads = varied.iter().any(|(key, _)| key_parts(key) == ["solver", "threads"]);
    let threads_differ = variants.iter().any(|other| other.plan.settings.threads != variants[0].plan.settings.threads);
    let threads = if names_threads || threads_differ { Threads::Varied } else { Threads::Shared };
    crew.work(&|| execute::execute(&own, threads, observer, is_first))?;
    crew.agree(Facts::new())?;

    let keys: Vec<String> = varied.iter().map(|(key, _)| key.trim().to_owned()).collect();
    folder.map(|folder| gather::gather(&folder, &keys, &variants)).transpose()
}
