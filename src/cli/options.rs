//! The options that several commands share.
//!
//! clap shows doc comments as help, so the structs of options have none of their own.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::case::Case;
use crate::error::{Error, Result};
use crate::output::file_stem;
use crate::run::Existing;
use crate::solver::{Backend, Layout, Precision};
use crate::study::Overrides;
use crate::text::Named;

/// Reads one of the names of `T`, and lists them in the help.
pub fn choice_of<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::names()).try_map(|word| T::named(&word).ok_or("unknown"))
}

fn backend_or_auto() -> PossibleValuesParser {
    let mut names = vec!["auto"];
    names.extend(Backend::names());
    PossibleValuesParser::new(names)
}

#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineArgs {
    /// Where the flow is computed
    #[arg(long, ignore_case = true, value_parser = backend_or_auto())]
    backend: Option<String>,
    /// A GPU's index, or a part of its name
    #[arg(long)]
    device: Option<String>,
    /// CPU threads
    #[arg(long, value_name = "N")]
    threads: Option<String>,
}

impl MachineArgs {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::new();
        if let Some(backend) = &self.backend {
            overrides.push(("solver.backend", backend.clone()));
        }
        if let Some(device) = &self.device {
            overrides.push(("solver.device", toml_string(device)));
        }
        if let Some(threads) = &self.threads {
            overrides.push(("solver.threads", threads.clone()));
        }
        overrides
    }
}

#[derive(Args)]
pub struct SolverArgs {
    #[command(flatten)]
    machine: MachineArgs,
    /// The populations' order in memory
    #[arg(long, ignore_case = true, value_parser = choice_of::<Layout>())]
    layout: Option<Layout>,
    /// The populations' number type; f16 is for storage only
    #[arg(long, ignore_case = true, value_parser = choice_of::<Precision>())]
    precision: Option<Precision>,
}

impl SolverArgs {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = self.machine.overrides();
        if let Some(layout) = self.layout {
            overrides.push(("solver.layout", layout.to_string()));
        }
        if let Some(precision) = self.precision {
            overrides.push(("solver.precision", precision.to_string()));
        }
        overrides
    }
}

#[derive(Args)]
pub struct CaseArgs {
    /// The case, a TOML file
    case: PathBuf,
    /// Set a key of the case, like fluid.viscosity=2e-3 or body.0.radius=0.04
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    solver: SolverArgs,
}

impl CaseArgs {
    /// The case in the file, with what the options set in it.
    pub fn load(&self) -> Result<Case> {
        let changes = keys_and_values("--set", &self.set)?;
        Case::load(&self.case)?.with(&changes)?.with(&self.solver.overrides())
    }
}

#[derive(Args)]
pub struct FolderArgs {
    /// The folder for the results [default: out/<case name>, and -sweep for a sweep]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Replace the files of a run that the folder holds
    #[arg(long, conflicts_with = "resume")]
    force: bool,
    /// Continue what the folder holds, to the end that the case now names
    #[arg(long)]
    resume: bool,
}

impl FolderArgs {
    pub fn existing(&self) -> Existing {
        if self.force {
            Existing::Replace
        } else if self.resume {
            Existing::Resume
        } else {
            Existing::Refuse
        }
    }
}

/// The folder that `-o` has given, or else `out/<name>`.
pub fn output_folder(given: Option<&Path>, name: &str) -> PathBuf {
    match given {
        Some(folder) => folder.to_owned(),
        None => Path::new("out").join(file_stem(name)),
    }
}

/// `text` in quotes, so that it stays text even if it looks like a number.
pub fn toml_string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Splits each `KEY=VALUE` that was given to `option`.
pub fn keys_and_values<'a>(option: &str, texts: &'a [String]) -> Result<Vec<(&'a str, &'a str)>> {
    let mut pairs = Vec::new();
    for text in texts {
        let Some(pair) = text.split_once('=') else {
            return Err(Error::input(format!("{option} {text} has no value"))
                .help(format!("write {option} KEY=VALUE, without spaces")));
        };
        pairs.push(pair);
    }
    Ok(pairs)
}
