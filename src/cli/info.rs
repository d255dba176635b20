//! The commands that compute nothing: `new`, `devices`, `completions`, `man` and `schema`.

use std::path::Path;

use clap::CommandFactory;
use serde_json::json;

use super::args::Cli;
use super::print;
use crate::case::{EXAMPLES, Example};
use crate::error::{Error, Result};
use crate::gpu::{Adapter, Capabilities};
use crate::output::write_whole;
use crate::text::bytes;

pub fn new(name: Option<&str>, force: bool, json: bool) -> Result<()> {
    let Some(name) = name else {
        let list: Vec<_> = EXAMPLES
            .iter()
            .map(|example| json!({ "name": example.name, "description": example.description() }))
            .collect();
        print::result(json, &list, || {
            print::table(EXAMPLES.iter().map(|example| [example.name.to_owned(), example.description().to_owned()]))
        });
        return Ok(());
    };
    let example = Example::find(name)?;
    let case_file = format!("{}.toml", example.name);
    let files = [&[(case_file.as_str(), example.text.as_bytes())], example.files].concat();
    if let Some((taken, _)) = files.iter().find(|(file, _)| !force && Path::new(file).symlink_metadata().is_ok()) {
        return Err(Error::input(format!("{taken} is already there")).help("move it away, or replace it with --force"));
    }
    files.iter().try_for_each(|(file, contents)| write_whole(Path::new(file), contents))?;
    let names: Vec<&str> = files.iter().map(|(file, _)| *file).collect();
    print::result(json, &json!({ "written": names }), || {
        format!("wrote {}\nrun it with: lbm run {case_file}", names.join(" and "))
    });
    Ok(())
}

fn account(adapter: &Adapter) -> String {
    let exclusion = if adapter.is_allotted() { "" } else { ", left out by CUDA_VISIBLE_DEVICES" };
    let adapter = &adapter.capabilities;
    let has = |feature: bool| if feature { "yes" } else { "no" };
    let subgroups = adapter.subgroup_sizes.map_or("none".to_owned(), |[least, most]| {
        if least == most { format!("{most} lanes") } else { format!("{least} to {most} lanes") }
    });
    let rows = [
        ("driver", format!("{}, {}", adapter.api, adapter.driver)),
        (
            "memory",
            adapter.memory_bytes.map_or("shared with the host, or not told".to_owned(), |size| bytes(size as f64)),
        ),
        ("largest binding", bytes(adapter.max_binding_bytes as f64)),
        (
            "workgroups",
            format!("{} threads, {}", adapter.max_workgroup_size, bytes(f64::from(adapter.workgroup_memory_bytes))),
        ),
        ("subgroups", subgroups),
        ("f16, f64", format!("{}, {}", has(adapter.f16), has(adapter.f64))),
    ];
    format!(
        "{}: {} ({}{exclusion})\n{}\n",
        adapter.index,
        adapter.name,
        adapter.kind,
        print::table(rows.map(|(name, text)| [format!("   {name}"), text]))
    )
}

pub fn devices(json: bool) {
    let adapters: Vec<&Capabilities> = Adapter::all().iter().map(|adapter| &adapter.capabilities).collect();
    let (auto, cpu, threads) = (
        Adapter::automatic().map(|adapter| &adapter.capabilities),
        crate::machine::cpu_name(),
        crate::machine::cores(),
    );
    let picked = auto.map_or("the cpu, as there is no hardware GPU to use".to_owned(), |adapter| {
        format!("{}: {}", adapter.index, adapter.name)
    });
    let choice =
        json!({ "backend": if auto.is_some() { "gpu" } else { "cpu" }, "index": auto.map(|adapter| adapter.index) });
    print::result(
        json,
        &json!({ "adapters": adapters, "cpu": { "name": cpu, "threads": threads }, "auto": choice }),
        || {
            format!(
                "{}cpu: {cpu}, {threads} threads\n\nauto picks {picked}",
                Adapter::all().iter().map(account).collect::<String>()
            )
        },
    );
    Adapter::select(None).err().inspect(|error| print::err(&error.to_string()));
}

pub fn completions(shell: clap_complete::Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lbm", &mut script);
    print::out(script);
}

/// One page, with a section for each command.
pub fn man() -> std::io::Result<()> {
    let (mut page, mut program) = (Vec::new(), Cli::command().disable_help_subcommand(true));
    program.build();
    clap_mangen::Man::new(program.clone()).render(&mut page)?;
    for command in program.get_subcommands() {
        let (manual, mut section) = (clap_mangen::Man::new(command.clone()), Vec::new());
        manual.render_synopsis_section(&mut section)?;
        manual.render_options_section(&mut section)?;
        page.extend(
            format!(
                ".SH LBM {}\n{}",
                command.get_name().to_uppercase(),
                String::from_utf8_lossy(&section).replace(".SH ", ".SS ")
            )
            .bytes(),
        );
    }
    print::out(page);
    Ok(())
}
