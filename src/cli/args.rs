//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use crate::case::Case;
use crate::error::{Error, Result};
use crate::shapes::Tone;
use crate::solver::{Backend, Layout, Precision};
use crate::study::Overrides;
use crate::study::bench::Topic;
use crate::text::Named;

fn word<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::names()).try_map(|word| T::named(&word).ok_or("unknown"))
}

/// Ninefold: 2D flows by the Lattice Boltzmann method, on any GPU or on the CPU.
#[derive(Parser)]
#[command(
    name = "lbm",
    version,
    arg_required_else_help = true,
    after_help = "\
Examples:
  lbm new cylinder              write cylinder.toml
  lbm run cylinder.toml         run it, into out/cylinder
  lbm converge cylinder.toml    give its results error bars

Exit status: 0 done, 1 the machine failed, 2 bad input, 3 the flow diverged,
4 a target was missed, 130 or 143 stopped by a signal.

Under mpirun or srun, NINEFOLD_NO_MPI=1 has each task run alone."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as one JSON document
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a case
    #[command(after_help = "\
Examples:
  lbm run cylinder.toml
  lbm run cylinder.toml -o out/fine --set domain.spacing=0.00125
  lbm run cylinder.toml --resume --set run.time=20")]
    Run(RunArgs),
    /// Say what a run would be, without running it
    #[command(after_help = "Example:\n  lbm check cylinder.toml --preview cylinder.png")]
    Check(CheckArgs),
    /// Write an example case, or list them
    #[command(after_help = "Examples:\n  lbm new\n  lbm new cavity")]
    New {
        /// The example's name
        name: Option<String>,
        /// Replace files that are there
        #[arg(long)]
        force: bool,
    },
    /// List the GPUs, and say which one `auto` picks
    #[command(after_help = "Example:\n  lbm devices --json")]
    Devices,
    /// Compare layouts, kernels, precisions and back ends on this machine
    #[command(after_help = "Examples:\n  lbm bench\n  lbm bench --study size --size 256,4096 --json")]
    Bench(BenchArgs),
    /// Draw a run's frames, animations and report again
    #[command(after_help = "\
Examples:
  lbm render out/cylinder
  lbm render out/cylinder --field pressure --range -2,2 --animation mp4
  lbm render out/cylinder --field streamlines --region 0,0,0.8,0.41 --width 2000")]
    Render(RenderArgs),
    /// Run published benchmarks, and print each result beside its reference
    #[command(after_help = "Examples:\n  lbm validate\n  lbm validate dfg-2d1 cavity --full")]
    Validate(ValidateArgs),
    /// Repeat a case on finer grids, and give each result an error bar
    #[command(after_help = "Examples:\n  lbm converge channel.toml\n  lbm converge channel.toml --refine 1,2,4 --json")]
    Converge(ConvergeArgs),
    /// Find the porosity, permeability and tortuosity of a picture, in f64 unless told otherwise
    #[command(after_help = "Example:\n  lbm permeability scan.tif --solid light --pixel-size 2.5e-6")]
    Permeability(PermeabilityArgs),
    /// Run many variants of one case
    #[command(after_help = "\
Examples:
  lbm sweep airfoil.toml --vary body.0.angle_of_attack=0:12:2
  lbm sweep cavity.toml --vary fluid.reynolds=100,400,1000 --vary solver.collision=trt,central")]
    Sweep(SweepArgs),
    /// Print shell completions
    #[command(after_help = "Example:\n  lbm completions bash > ~/.local/share/bash-completion/completions/lbm")]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Example:\n  lbm man > ~/.local/share/man/man1/lbm.1")]
    Man,
    /// Print the JSON Schema of a case, for editors
    #[command(after_help = "Example:\n  lbm schema > case.schema.json")]
    Schema,
}

#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineArgs {
    /// Where the flow is computed
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new([&["auto"], &Backend::names()[..]].concat()))]
    pub backend: Option<String>,
    /// A GPU's index, or a part of its name
    #[arg(long)]
    pub device: Option<String>,
    /// CPU threads
    #[arg(long, value_name = "N")]
    pub threads: Option<String>,
}

#[derive(Args)]
pub struct SolverArgs {
    #[command(flatten)]
    pub machine: MachineArgs,
    /// The populations' order in memory
    #[arg(long, ignore_case = true, value_parser = word::<Layout>())]
    layout: Option<Layout>,
    /// The populations' number type; f16 is for storage only
    #[arg(long, ignore_case = true, value_parser = word::<Precision>())]
    precision: Option<Precision>,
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

#[derive(Args)]
pub struct FolderArgs {
    /// The folder for the results [default: out/<case name>, and -sweep for a sweep]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Replace the files of a run that the folder holds
    #[arg(long, conflicts_with = "resume")]
    pub force: bool,
    /// Continue what the folder holds, to the end that the case now names
    #[arg(long)]
    pub resume: bool,
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub folder: FolderArgs,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Args)]
pub struct SweepArgs {
    /// A key and its values: a list, in which FIRST:LAST:STEP is a range. Every combination is run
    #[arg(long, required = true, value_name = "KEY=A,B,C")]
    pub vary: Vec<String>,
    #[command(flatten)]
    pub folder: FolderArgs,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Draw the domain as the solver sees it
    #[arg(long, value_name = "FILE.png")]
    pub preview: Option<PathBuf>,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Args)]
pub struct BenchArgs {
    /// The studies to make [default: all]
    #[arg(long, value_delimiter = ',', value_parser = word::<Topic>())]
    pub study: Vec<Topic>,
    /// Cells along a side [default: from 128 to far beyond the cache]
    #[arg(long, value_delimiter = ',', value_name = "N")]
    pub size: Vec<usize>,
    /// The folder for the charts and bench.json
    #[arg(short, long, value_name = "DIR", default_value = "out/bench")]
    pub output: PathBuf,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(Args)]
pub struct RenderArgs {
    /// A run's folder
    pub folder: PathBuf,
    /// Draw this from every snapshot: speed, vorticity, pressure, ux, uy or streamlines
    #[arg(long)]
    field: Option<String>,
    /// The values at the ends of the colour bar, or auto
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    range: Option<String>,
    /// viridis, magma, inferno, plasma, cividis, greys, rdbu, puor or brbg
    #[arg(long)]
    colormap: Option<String>,
    /// In pixels
    #[arg(long)]
    width: Option<String>,
    /// The part of the domain to draw
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true)]
    region: Option<String>,
    /// Also join the frames into a gif or an mp4
    #[arg(long)]
    animation: Option<String>,
    /// Name the files this, in place of the field
    #[arg(long)]
    name: Option<String>,
    /// One pixel a cell, and no legend
    #[arg(long)]
    bare: bool,
}

#[derive(Args)]
pub struct ValidateArgs {
    /// Benchmarks, or the starts of their names: dfg, cavity, step, array, cylinder, naca [default: all]
    pub names: Vec<String>,
    /// Use fine grids and strict tolerances, for a GPU
    #[arg(long)]
    pub full: bool,
    /// The folder for the plots and validation.json
    #[arg(short, long, value_name = "DIR", default_value = "out/validate")]
    pub output: PathBuf,
    #[command(flatten)]
    pub solver: SolverArgs,
}

#[derive(Args)]
pub struct ConvergeArgs {
    /// Cells along a side, relative to the case's own [default: 1,1.5,2, or else 1,2,3]
    #[arg(long, value_delimiter = ',', value_name = "FACTORS")]
    pub refine: Option<Vec<f64>>,
    /// The folder for the plots and convergence.json [default: out/<case name>-converge]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Args)]
pub struct PermeabilityArgs {
    /// A PNG, TIFF, JPEG or BMP picture
    pub image: PathBuf,
    /// Which pixels are solid
    #[arg(long, ignore_case = true, default_value = "dark", value_parser = word::<Tone>())]
    pub solid: Tone,
    /// The direction of the flow
    #[arg(long, ignore_case = true, default_value = "x", value_parser = ["x", "y"])]
    pub direction: String,
    /// The side of a pixel, in the unit whose square the permeability is to have
    #[arg(long, value_name = "L", default_value_t = 1.0, allow_hyphen_values = true)]
    pub pixel_size: f64,
    /// Treat the picture as a unit cell, driven by a body force
    #[arg(long)]
    pub periodic: bool,
    /// The relaxation time [default: chosen for the fewest steps]
    #[arg(long, allow_hyphen_values = true)]
    pub tau: Option<f64>,
    #[command(flatten)]
    pub solver: SolverArgs,
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn given(options: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Overrides {
    options.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

impl MachineArgs {
    pub fn overrides(&self) -> Overrides {
        given([
            ("solver.backend", self.backend.clone()),
            ("solver.device", self.device.as_deref().map(quoted)),
            ("solver.threads", self.threads.clone()),
        ])
    }
}

impl SolverArgs {
    pub fn overrides(&self) -> Overrides {
        let own = [
            ("solver.layout", self.layout.map(|layout| layout.to_string())),
            ("solver.precision", self.precision.map(|precision| precision.to_string())),
        ];
        [self.machine.overrides(), given(own)].concat()
    }
}

pub fn key_and_value<'a>(option: &str, text: &'a str) -> Result<(&'a str, &'a str)> {
    text.split_once('=').ok_or_else(|| {
        Error::input(format!("{option} {text} has no value")).help(format!("write {option} KEY=VALUE, without spaces"))
    })
}

impl CaseArgs {
    pub fn load(&self) -> Result<Case> {
        let changes = self.set.iter().map(|text| key_and_value("--set", text)).collect::<Result<Vec<_>>>()?;
        Case::load(&self.case)?.with(&changes)?.with(&self.solver.overrides())
    }
}

impl RenderArgs {
    pub fn changes(&self) -> Result<Overrides> {
        let numbers = |text: &str| text.replace(['[', ']'], "").split([',', ':']).map(quoted).collect::<Vec<String>>();
        let region = self.region.as_deref().map(|text| match &numbers(text)[..] {
            [x0, y0, x1, y1] => Ok(format!("[[{x0}, {y0}], [{x1}, {y1}]]")),
            _ => Err(Error::input(format!("--region {text} is not four numbers"))
                .help("give two corners, as in --region 0,0,1,0.5")),
        });
        let range =
            |text: &str| if text == "auto" { text.to_owned() } else { format!("[{}]", numbers(text).join(", ")) };
        Ok(given([
            ("field", self.field.as_deref().map(quoted)),
            ("range", self.range.as_deref().map(range)),
            ("colormap", self.colormap.as_deref().map(quoted)),
            ("width", self.width.clone()),
            ("region", region.transpose()?),
            ("animation", self.animation.as_deref().map(quoted)),
            ("name", self.name.as_deref().map(quoted)),
            ("bare", self.bare.then(|| "true".to_owned())),
        ]))
    }
}
