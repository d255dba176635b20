//! The commands that describe the program to other tools: `lbm completions`, `lbm man` and `lbm schema`.

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::cli::print;
use crate::error::{Error, Result};

pub fn completions(mut program: Command, shell: Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "lbm", &mut script);
    print::verbatim(&script);
}

pub fn man(program: Command) -> Result<()> {
    let page = manual_page(program).map_err(|cause| Error::machine(cause.to_string()))?;
    print::verbatim(&page);
    Ok(())
}

pub fn schema() {
    print::json(&crate::case::json_schema());
}

/// One page, with a section for each command.
fn manual_page(program: Command) -> std::io::Result<Vec<u8>> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut page = Vec::new();
    Man::new(program.clone()).render(&mut page)?;
    for command in program.get_subcommands() {
        page.extend(section_of(command)?.bytes());
    }
    Ok(page)
}

fn section_of(command: &Command) -> std::io::Result<String> {
    let manual = Man::new(command.clone());
    let mut sections = Vec::new();
    manual.render_synopsis_section(&mut sections)?;
    manual.render_options_section(&mut sections)?;
    // In roff, `.SH` heads a section and `.SS` a subsection.
    let subsections = String::from_utf8_lossy(&sections).replace(".SH ", ".SS ");
    Ok(format!(".SH LBM {}\n{subsections}", command.get_name().to_uppercase()))
}
