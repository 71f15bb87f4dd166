//! Completions and the manual page, both made from the arguments' own definitions.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::CommandLine;

pub fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut CommandLine::command(),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    String::from_utf8_lossy(&script).into_owned()
}

/// One page, with a section for each command.
pub fn page() -> String {
    let mut program = CommandLine::command().disable_help_subcommand(true);
    program.build();
    let mut roff = Vec::new();
    let top = Man::new(program.clone());
    // Writing to memory cannot fail.
    let _ = top
        .render_title(&mut roff)
        .and(top.render_name_section(&mut roff))
        .and(top.render_synopsis_section(&mut roff));
    let mut page = String::from_utf8_lossy(&roff).into_owned();
    for command in program.get_subcommands() {
        let (section, mut roff) = (Man::new(command.clone()), Vec::new());
        let _ = section
            .render_synopsis_section(&mut roff)
            .and(section.render_description_section(&mut roff))
            .and(section.render_options_section(&mut roff));
        page += &format!(".SH {}\n", command.get_name().to_uppercase());
        page += &String::from_utf8_lossy(&roff).replace(".SH ", ".SS ");
    }
    page + ".SH EXIT STATUS\n0 when done, whatever the verdicts; 1 for bad input or a failed \
            verification; 2 for bad usage."
}
