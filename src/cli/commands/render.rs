//! `lbm render`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::cli::console::Console;
use crate::cli::options::toml_string;
use crate::cli::print::{self, ResultFormat};
use crate::cli::table::TextTable;
use crate::error::{Error, Result};
use crate::run::redraw;
use crate::study::Overrides;

#[derive(Args)]
pub struct RenderArgs {
    /// A run's folder
    folder: PathBuf,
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

pub fn render(args: &RenderArgs, format: ResultFormat) -> Result<()> {
    let drawn = redraw(&args.folder, &args.picture_keys()?, &Console::for_drawing())?;
    let mut frames_by_name = BTreeMap::new();
    let mut table = TextTable::default();
    for (name, frames) in &drawn {
        frames_by_name.insert(name, frames);
        table.row(&[name, &format!("{frames} frames")]);
    }
    table.row(&["results", &args.folder.display().to_string()]);
    print::result(format, &json!({ "frames": frames_by_name }), &|| table.to_string());
    Ok(())
}

impl RenderArgs {
    /// The options as keys of a case's picture, which checks them as it does its own.
    fn picture_keys(&self) -> Result<Overrides> {
        let mut keys = Overrides::new();
        let mut set_if_given = |key: &'static str, value: Option<String>| {
            if let Some(value) = value {
                keys.push((key, value));
            }
        };
        set_if_given("field", self.field.as_deref().map(toml_string));
        set_if_given("range", self.range.as_deref().map(range_as_toml));
        set_if_given("colormap", self.colormap.as_deref().map(toml_string));
        set_if_given("width", self.width.clone());
        set_if_given("region", self.region.as_deref().map(region_as_toml).transpose()?);
        set_if_given("animation", self.animation.as_deref().map(toml_string));
        set_if_given("name", self.name.as_deref().map(toml_string));
        set_if_given("bare", self.bare.then(|| "true".to_owned()));
        Ok(keys)
    }
}

/// The items of `1,2`, `1:2` or `[1, 2]`. Each is quoted, so that the case reads it as an expression.
fn numbers_in(text: &str) -> Vec<String> {
    text.replace(['[', ']'], "").split([',', ':']).map(toml_string).collect()
}

fn range_as_toml(text: &str) -> String {
    if text == "auto" { text.to_owned() } else { format!("[{}]", numbers_in(text).join(", ")) }
}

fn region_as_toml(text: &str) -> Result<String> {
    match numbers_in(text).as_slice() {
        [x0, y0, x1, y1] => Ok(format!("[[{x0}, {y0}], [{x1}, {y1}]]")),
        _ => Err(Error::input(format!("--region {text} is not four numbers"))
            .help("give two corners, as in --region 0,0,1,0.5")),
    }
}
