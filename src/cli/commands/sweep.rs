//! `lbm sweep`.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::console::Console;
use crate::cli::exit_status::require_films_and_report;
use crate::cli::options::{CaseArgs, FolderArgs, keys_and_values, output_folder};
use crate::cli::print::{self, ResultFormat};
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::study::sweep::{Processes, SweepResults, Variation};
use crate::study::{self, Outcome};
use crate::warning;

#[derive(Args)]
pub struct SweepArgs {
    /// A key and its values: a list, in which FIRST:LAST:STEP is a range and *.dat is files. Every combination is run
    #[arg(long, required_unless_present = "table", value_name = "KEY=A,B,C")]
    vary: Vec<String>,
    /// A CSV whose header names keys, with a variant in each row
    #[arg(long, value_name = "FILE.csv")]
    table: Option<PathBuf>,
    #[command(flatten)]
    folder: FolderArgs,
    #[command(flatten)]
    case: CaseArgs,
}

pub fn sweep(args: &SweepArgs, format: ResultFormat, processes: &dyn Processes) -> Result<Outcome> {
    let console = Console::for_study();
    let case = args.case.load()?;
    let mut varied = Vec::from_iter(args.table.as_deref().map(Variation::of_table).transpose()?);
    for (key, list) in keys_and_values("--vary", &args.vary)? {
        varied.push(Variation::of_list(&case, key, list)?);
    }
    let folder = output_folder(args.folder.output.as_deref(), &format!("{}-sweep", case.name()));

    let results = study::sweep::sweep(&case, &varied, &folder, args.folder.existing(), processes, &console)?;
    // Only the first process has results, and its exit status is the job's.
    let Some(results) = results else { return Ok(Outcome::Met) };

    console.warn_once(&warning::texts(&results.warnings));
    print::result(format, &results, &|| describe(&results, &folder));
    require_films_and_report(results.outcome, &results.warnings)?;
    Ok(results.outcome)
}

fn describe(results: &SweepResults, folder: &Path) -> String {
    let mut table = TextTable::default();
    for (status, count) in &results.statuses {
        table.row(&[&status.replace('_', " "), &format!("{count} of {} variants", results.variants.len())]);
    }
    table.row(&["results", &folder.display().to_string()]);
    table.to_string()
}
