//! `lbm bench`.

use std::path::PathBuf;

use clap::Args;

use crate::case::Case;
use crate::cli::console::Console;
use crate::cli::options::{MachineArgs, choice_of, keys_and_values};
use crate::cli::print::{self, ResultFormat};
use crate::cli::study_files;
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::output::Folder;
use crate::run::Observer;
use crate::study::bench::{BenchRequest, BenchResults, HEADER, JSON_FILE, Topic, read_others, write_files};
use crate::study::{self, Outcome};
use crate::warning;

#[derive(Args)]
pub struct BenchArgs {
    /// A case of your own, on which to compare layouts, kernels and precisions
    case: Option<PathBuf>,
    /// Set a key of the case
    #[arg(long, value_name = "KEY=VALUE", requires = "case")]
    set: Vec<String>,
    /// The studies to make [default: all, or with a case: case,depth]
    #[arg(long, value_delimiter = ',', value_parser = choice_of::<Topic>())]
    study: Vec<Topic>,
    /// Cells along a side [default: from 128 to far beyond the cache]
    #[arg(long, value_delimiter = ',', value_name = "N")]
    size: Vec<usize>,
    /// Lay the results of another machine over the charts. It may be repeated
    #[arg(long, value_name = "BENCH.json")]
    compare: Vec<PathBuf>,
    /// The folder for bench.html, bench.csv, bench.json and the charts
    #[arg(short, long, value_name = "DIR", default_value = "out/bench")]
    output: PathBuf,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn bench(args: &BenchArgs, format: ResultFormat) -> Result<Outcome> {
    let console = Console::for_study();
    let others = read_others(&args.compare)?;
    // An empty case checks the options as it would its own keys.
    let case = args.case.as_ref().map_or_else(|| Case::from_toml("bench", ""), Case::load)?;
    let case = case.with(&keys_and_values("--set", &args.set)?)?.with(&args.machine.overrides())?;
    let request = BenchRequest {
        settings: case.settings()?,
        case: args.case.as_ref().map(|_| &case),
        topics: &args.study,
        sizes: &args.size,
    };
    let results = study::bench::bench(&request, &console)?;
    console.warn_once(&warning::texts(&results.warnings));
    print::result(format, &results, &|| describe(&results));

    let outcome = if console.should_stop() {
        Outcome::Interrupted
    } else if results.rows.is_empty() && !results.warnings.is_empty() {
        Outcome::Missed
    } else {
        Outcome::Met
    };
    if study_files::may_replace(&args.output, JSON_FILE, outcome) {
        write_files(&Folder::at(&args.output), &results, &others)?;
        print::message(&format!("bench.html, bench.csv, {JSON_FILE} and the charts are in {}", args.output.display()));
    }
    Ok(outcome)
}

fn describe(results: &BenchResults) -> String {
    let mut table = TextTable::with_header(&HEADER);
    for row in results.table() {
        table.row(&row.each_ref().map(String::as_str));
    }
    format!("device: {}\nCPU: {}\n\n{table}", results.device, results.cpu)
}
