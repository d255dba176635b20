//! `lbm bench`, `validate`, `converge` and `sweep`.

use std::path::Path;

use serde::Serialize;

use super::args::{BenchArgs, ConvergeArgs, SweepArgs, ValidateArgs, key_and_value};
use super::console::Console;
use super::run::{require_showpieces, usual_folder};
use super::{exit_status, print};
use crate::case::Case;
use crate::error::Result;
use crate::output::Folder;
use crate::render::chart::Chart;
use crate::run::Observer;
use crate::study::{self, Outcome, sweep::Crew};
use crate::text::significant;
use crate::warning;

/// Comes after the result is printed, so that a folder that cannot be written loses nothing.
fn save(
    folder: &Path,
    name: &str,
    result: &impl Serialize,
    charts: &[(String, Chart)],
    outcome: Outcome,
) -> Result<()> {
    if outcome > Outcome::Missed && folder.join(name).exists() {
        print::err(&format!("the study did not end, so the earlier results in {} are kept", folder.display()));
        return Ok(());
    }
    Folder::at(folder).write_json(name, result)?;
    study::write_charts(folder, charts)?;
    print::err(&format!("charts and {name} are in {}", folder.display()));
    Ok(())
}

pub fn bench(args: &BenchArgs, json: bool) -> Result<u8> {
    let console = Console::new(false).catching_signals();
    let settings = Case::from_toml("bench", "")?.with(&args.machine.overrides())?.settings()?;
    let found = study::bench::bench(&settings, &args.study, &args.size, &console)?;
    let rows = found.rows.iter().map(|row| {
        let rates = [
            format!("{:7.0}", row.mlups),
            format!("{:5.1}%", 100.0 * row.spread),
            format!("{:7.1}", row.gigabytes_a_second),
            format!("{:4.0}%", 100.0 * row.share_of_copy),
        ];
        let [mlups, spread, bandwidth, share] = rates;
        [
            row.study.to_string(),
            format!("{}²", row.size),
            row.series.clone(),
            row.backend.to_string(),
            mlups,
            spread,
            bandwidth,
            share,
            row.configuration.clone(),
        ]
    });
    let header = ["study", "grid", "series", "on", "  MLUPS", "spread", "   GB/s", "of copy", "what ran"];
    print::result(json, &found, || {
        format!("device: {}\nCPU: {}\n\n{}", found.device, found.cpu, print::headed(header, rows))
    });
    let outcome = if console.should_stop() { Outcome::Interrupted } else { Outcome::Met };
    save(&args.output, "bench.json", &found, &found.charts(), outcome)?;
    Ok(exit_status(outcome, &console))
}

pub fn validate(args: &ValidateArgs, json: bool) -> Result<u8> {
    let (console, benchmarks) = (Console::new(false).catching_signals(), study::validate::select(&args.names)?);
    let found = study::validate::validate(&benchmarks, args.full, &args.solver.overrides(), &console)?;
    console.clear();
    let rows = found.checks.iter().map(|check| {
        let [value, reference, low, high] =
            [check.value, check.reference, check.tolerance[0], check.tolerance[1]].map(|number| significant(number, 5));
        let (cells, verdict) =
            (format!("{} x {}", check.cells[0], check.cells[1]), if check.passed { "pass" } else { "FAIL" });
        [
            check.benchmark.to_owned(),
            cells,
            check.quantity.clone(),
            value,
            reference,
            format!("{low} to {high}"),
            check.tolerance_source.to_string(),
            verdict.to_owned(),
        ]
    });
    let sources =
        print::table(benchmarks.iter().map(|benchmark| [benchmark.name.to_owned(), benchmark.source.to_owned()]));
    let header = ["benchmark", "cells", "quantity", "result", "reference", "tolerance", "which is", ""];
    print::result(json, &found, || {
        format!("{}\n\nSources:\n{sources}\n\nComputed on {}.", print::headed(header, rows), found.device)
    });
    save(&args.output, "validation.json", &found, &found.charts, found.outcome)?;
    Ok(exit_status(found.outcome, &console))
}

pub fn converge(args: &ConvergeArgs, json: bool) -> Result<u8> {
    let (console, case) = (Console::new(false).catching_signals(), args.case.load()?);
    let found = study::converge::converge(&case, args.refine.clone(), &console)?;
    console.warn_once(&warning::texts(&found.warnings));
    let rows = found.quantities.iter().map(|(name, estimate)| {
        let values: Vec<String> = estimate.values.iter().map(|value| significant(*value, 6)).collect();
        let order = estimate.order.map_or("none".to_owned(), |order| significant(order, 3));
        [
            name.clone(),
            significant(estimate.extrapolated, 6),
            format!("± {}", significant(estimate.uncertainty, 2)),
            order,
            values.join(", "),
        ]
    });
    print::result(json, &found, || {
        print::headed(["quantity", "extrapolated", "uncertainty", "order", "on each grid"], rows)
    });
    let folder = args.output.clone().unwrap_or_else(|| usual_folder(&format!("{}-converge", case.name())));
    save(&folder, "convergence.json", &found, &found.charts(), found.outcome)?;
    Ok(exit_status(found.outcome, &console))
}

pub fn sweep(args: &SweepArgs, json: bool, crew: &dyn Crew) -> Result<u8> {
    let (console, case) = (Console::new(false).catching_signals(), args.case.load()?);
    let varied = args.vary.iter().map(|text| key_and_value("--vary", text)).collect::<Result<Vec<_>>>()?;
    let folder = args.folder.output.clone().unwrap_or_else(|| usual_folder(&format!("{}-sweep", case.name())));
    let Some(found) = study::sweep::sweep(&case, &varied, &folder, args.folder.existing(), crew, &console)? else {
        return Ok(0);
    };
    console.warn_once(&warning::texts(&found.warnings));
    let counts = found
        .statuses
        .iter()
        .map(|(status, count)| [status.replace('_', " "), format!("{count} of {} variants", found.variants.len())]);
    print::result(json, &found, || print::table(counts.chain([["results".to_owned(), folder.display().to_string()]])));
    require_showpieces(found.outcome, &found.warnings)?;
    Ok(exit_status(found.outcome, &console))
}
