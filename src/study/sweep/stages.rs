//! A sweep from start to end: list the variants, check them, run them, and gather their results.

use std::path::Path;

use super::each::for_each_index;
use super::execute::{ThreadUse, VariantRunner};
use super::folder;
use super::gather::{SweepResults, gather};
use super::processes::{Facts, Processes};
use super::variants::{SweepVariant, all_variants, grouped};
use super::variation::Variation;
use crate::case::{Case, key_parts};
use crate::error::Result;
use crate::run::{Engine, Existing, Observer, check_films};

/// Every one of `processes` calls this. Only the first gets results.
pub fn sweep(
    case: &Case,
    varied: &[Variation],
    path: &Path,
    existing: Existing,
    processes: &dyn Processes,
    observer: &dyn Observer,
) -> Result<Option<SweepResults>> {
    let variants = all_variants(case, varied, path, existing)?;
    if processes.count() > 1 {
        processes.agree(facts_of(&variants))?;
    }

    let mut claimed = None;
    if processes.is_first() {
        // Bad input is found before anything in the folder changes.
        check_all(&variants)?;
        claimed = Some(folder::claim(path, existing)?);
    }
    // No process looks at the folder before the first has cleared it.
    processes.wait_for_all()?;

    let dealt = variants.iter().skip(processes.rank()).step_by(processes.count());
    let to_run = grouped(dealt.filter(|variant| variant.final_summary().is_none()));
    let reporter: &dyn Observer = if processes.is_first() { observer } else { &() };
    let runner = VariantRunner::new(&to_run, thread_use(varied, &variants), observer, reporter);
    processes.work_or_stop_all(&|| runner.run_all())?;
    processes.wait_for_all()?;

    let Some(folder) = claimed else { return Ok(None) };
    let keys: Vec<String> = varied.iter().flat_map(|variation| variation.keys.clone()).collect();
    Ok(Some(gather(&folder, &keys, &variants)?))
}

/// The first process takes another's results only if they are of its own variants, to the letter.
fn facts_of(variants: &[SweepVariant]) -> Facts {
    let mut checksum = crc32fast::Hasher::new();
    for SweepVariant { plan, .. } in variants {
        checksum.update(format!("{:?}{}", plan.identity(), plan.resolved()).as_bytes());
    }
    let mut facts = variants[0].plan.identity();
    facts.insert("the checksum of the variants".to_owned(), format!("{:08x}", checksum.finalize()));
    facts
}

/// Fails if any variant cannot run on this machine, or has a fault in its geometry.
fn check_all(variants: &[SweepVariant]) -> Result<()> {
    check_films(&variants[0].plan.outputs.pictures)?;
    for variant in variants {
        // In a copy, since the warnings that this adds are added again when the variant runs.
        Engine::for_plan(&mut variant.plan.clone(), 1)?;
    }
    let variants = grouped(variants);
    for_each_index(variants.len(), |index| variants[index].require_fluid())?;
    Ok(())
}

fn thread_use(varied: &[Variation], variants: &[SweepVariant]) -> ThreadUse {
    let is_named =
        varied.iter().flat_map(|variation| &variation.keys).any(|key| key_parts(key) == ["solver", "threads"]);
    // They may also differ through a varied table that holds the key.
    let threads_of_first = variants[0].plan.settings.threads;
    let differs = variants.iter().any(|variant| variant.plan.settings.threads != threads_of_first);
    if is_named || differs { ThreadUse::Varied } else { ThreadUse::Shared }
}
