//! `lbm render`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::cli::console::Console;
use crate::cli::options::{keys_and_values, toml_string};
use crate::cli::print::{self, ResultFormat};
use crate::cli::table::TextTable;
use crate::error::{Error, Result};
use crate::run::redraw;
use crate::study::Overrides;

#[derive(Args)]
pub struct RenderArgs {
    /// A run's folder
    folder: PathBuf,
    /// Draw this from every snapshot: speed, vorticity, pressure, ux, uy, scalar, viscosity, streamlines or stream_function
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
    /// Move the view with this body
    #[arg(long, value_name = "BODY")]
    follow: Option<String>,
    /// Also join the frames into a gif or an mp4
    #[arg(long)]
    animation: Option<String>,
    /// Name the files this, in place of the field
    #[arg(long)]
    name: Option<String>,
    /// One pixel a cell, and no legend
    #[arg(long)]
    bare: bool,
    /// Whether to draw the axes, the title and the colour bar
    #[arg(long, value_name = "true|false")]
    frame: Option<bool>,
    /// Short for --frame false
    #[arg(long, conflicts_with = "frame")]
    no_frame: bool,
    /// In place of the names of the case and the field
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Draw streamlines, arrows, contours or none over the colours
    #[arg(long)]
    overlay: Option<String>,
    /// Of the colour bar: linear or log
    #[arg(long)]
    scale: Option<String>,
    /// png, svg or pdf, for the charts of lines and surfaces too
    #[arg(long)]
    format: Option<String>,
    /// Draw the mean flow, from mean.h5
    #[arg(long)]
    mean: bool,
    /// Name the units of length, time, mass or the scalar
    #[arg(long, value_name = "length=mm,time=s", value_delimiter = ',')]
    units: Vec<String>,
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
        set_if_given("follow", self.follow.as_deref().map(toml_string));
        set_if_given("animation", self.animation.as_deref().map(toml_string));
        set_if_given("name", self.name.as_deref().map(toml_string));
        set_if_given("bare", self.bare.then(|| "true".to_owned()));
        set_if_given("frame", self.frame.or(self.no_frame.then_some(false)).map(|frame| frame.to_string()));
        set_if_given("title", self.title.as_deref().map(toml_string));
        set_if_given("overlay", self.overlay.as_deref().map(toml_string));
        set_if_given("scale", self.scale.as_deref().map(toml_string));
        set_if_given("format", self.format.as_deref().map(toml_string));
        set_if_given("mean", self.mean.then(|| "true".to_owned()));
        for (base, label) in keys_and_values("--units", &self.units)? {
            keys.push((unit_key(base)?, toml_string(label)));
        }
        Ok(keys)
    }
}

fn unit_key(base: &str) -> Result<&'static str> {
    const KEYS: [&str; 4] = ["units.length", "units.time", "units.mass", "units.scalar"];
    let wanted = format!("units.{}", base.trim().to_lowercase());
    KEYS.into_iter().find(|key| *key == wanted).ok_or_else(|| {
        Error::input(format!("--units has no `{base}`")).help("name length, time, mass or scalar; the others follow")
    })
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
