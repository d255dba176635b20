//! `lbm validate`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::console::Console;
use crate::cli::options::SolverArgs;
use crate::cli::print::{self, ResultFormat};
use crate::cli::study_files;
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::study::validate::{Benchmark, Rigour, Validation};
use crate::study::{self, Outcome};
use crate::text::significant;

#[derive(Args)]
pub struct ValidateArgs {
    /// Benchmarks, or the starts of their names: dfg, cavity, cylinder, heated and others [default: all]
    names: Vec<String>,
    /// Use fine grids and strict tolerances, for a GPU
    #[arg(long)]
    full: bool,
    /// The folder for the plots and validation.json
    #[arg(short, long, value_name = "DIR", default_value = "out/validate")]
    output: PathBuf,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn validate(args: &ValidateArgs, format: ResultFormat) -> Result<Outcome> {
    let console = Console::for_study();
    let benchmarks = study::validate::select(&args.names)?;
    let rigour = if args.full { Rigour::Full } else { Rigour::Quick };
    let validation = study::validate::validate(&benchmarks, rigour, &args.solver.overrides(), &console)?;
    console.clear_progress();
    print::result(format, &validation, &|| describe(&validation, &benchmarks));
    study_files::save(&args.output, "validation.json", &validation, &validation.charts, validation.outcome)?;
    Ok(validation.outcome)
}

fn describe(validation: &Validation, benchmarks: &[&Benchmark]) -> String {
    let shown = |number: f64| significant(number, 5);
    let header = ["benchmark", "cells", "quantity", "result", "reference", "tolerance", "which is", ""];
    let mut checks = TextTable::with_header(&header);
    for check in &validation.checks {
        let [nx, ny] = check.cells;
        checks.row(&[
            check.benchmark,
            &format!("{nx} x {ny}"),
            &check.quantity,
            &shown(check.value),
            &shown(check.reference),
            &format!("{} to {}", shown(check.tolerance.low), shown(check.tolerance.high)),
            &check.tolerance_source.to_string(),
            if check.passed { "pass" } else { "FAIL" },
        ]);
    }
    let mut sources = TextTable::default();
    for benchmark in benchmarks {
        sources.row(&[benchmark.name, benchmark.source]);
    }
    format!("{checks}\n\nSources:\n{sources}\n\nComputed on {}.", validation.device)
}
