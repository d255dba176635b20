//! `lbm bench`.

use std::path::PathBuf;

use clap::Args;

use crate::case::Case;
use crate::cli::console::Console;
use crate::cli::options::{MachineArgs, choice_of};
use crate::cli::print::{self, ResultFormat};
use crate::cli::study_files;
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::run::Observer;
use crate::study::bench::{BenchResults, Topic};
use crate::study::{self, Outcome};

#[derive(Args)]
pub struct BenchArgs {
    /// The studies to make [default: all]
    #[arg(long, value_delimiter = ',', value_parser = choice_of::<Topic>())]
    study: Vec<Topic>,
    /// Cells along a side [default: from 128 to far beyond the cache]
    #[arg(long, value_delimiter = ',', value_name = "N")]
    size: Vec<usize>,
    /// The folder for the charts and bench.json
    #[arg(short, long, value_name = "DIR", default_value = "out/bench")]
    output: PathBuf,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn bench(args: &BenchArgs, format: ResultFormat) -> Result<Outcome> {
    let console = Console::for_study();
    // An empty case checks the options as it would its own keys.
    let settings = Case::from_toml("bench", "")?.with(&args.machine.overrides())?.settings()?;
    let results = study::bench::bench(&settings, &args.study, &args.size, &console)?;
    print::result(format, &results, &|| describe(&results));
    let outcome = if console.should_stop() { Outcome::Interrupted } else { Outcome::Met };
    study_files::save(&args.output, "bench.json", &results, &results.charts(), outcome)?;
    Ok(outcome)
}

fn describe(results: &BenchResults) -> String {
    // The numbers are padded at the left, and so are their headings.
    let header = ["study", "grid", "series", "on", "  MLUPS", "spread", "   GB/s", "of copy", "what ran"];
    let mut table = TextTable::with_header(&header);
    for row in &results.rows {
        table.row(&[
            &row.study.to_string(),
            &format!("{}²", row.size),
            &row.series.to_string(),
            &row.backend.to_string(),
            &format!("{:7.0}", row.mlups),
            &format!("{:5.1}%", 100.0 * row.spread),
            &format!("{:7.1}", row.gigabytes_a_second),
            &format!("{:4.0}%", 100.0 * row.share_of_copy),
            &row.configuration,
        ]);
    }
    format!("device: {}\nCPU: {}\n\n{table}", results.device, results.cpu)
}
