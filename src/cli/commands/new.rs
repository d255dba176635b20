//! `lbm new`.

use std::path::Path;

use clap::Args;
use serde_json::json;

use crate::case::{EXAMPLES, Example};
use crate::cli::print::{self, ResultFormat};
use crate::cli::table::TextTable;
use crate::error::{Error, Result};
use crate::output::write_whole;

#[derive(Args)]
pub struct NewArgs {
    /// The example's name
    name: Option<String>,
    /// Replace files that are there
    #[arg(long)]
    force: bool,
}

pub fn new(args: &NewArgs, format: ResultFormat) -> Result<()> {
    let Some(name) = &args.name else {
        list_examples(format);
        return Ok(());
    };
    let example = Example::find(name)?;
    let case_file = format!("{}.toml", example.name);
    let mut files = vec![(case_file.as_str(), example.text.as_bytes())];
    files.extend_from_slice(example.files);

    let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    if !args.force {
        require_absent(&names)?;
    }
    for (name, contents) in files {
        write_whole(Path::new(name), contents)?;
    }
    let text = || format!("wrote {}\nrun it with: lbm run {case_file}", names.join(" and "));
    print::result(format, &json!({ "written": names }), &text);
    Ok(())
}

fn list_examples(format: ResultFormat) {
    let mut entries = Vec::new();
    let mut table = TextTable::default();
    for example in EXAMPLES {
        entries.push(json!({ "name": example.name, "description": example.description() }));
        table.row(&[example.name, example.description()]);
    }
    print::result(format, &entries, &|| table.to_string());
}

/// A link counts as there, even if it leads nowhere.
fn require_absent(names: &[&str]) -> Result<()> {
    for name in names {
        if Path::new(name).symlink_metadata().is_ok() {
            return Err(
                Error::input(format!("{name} is already there")).help("move it away, or replace it with --force")
            );
        }
    }
    Ok(())
}
