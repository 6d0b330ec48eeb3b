use clap::CommandFactory;
use clap_complete::Shell;

use crate::output::Output;
use crate::{Cli, Error};

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet completions bash > ~/.local/share/bash-completion/completions/gillnet")]
pub(crate) struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self) -> Result<(), Error> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gillnet", &mut script);
        Output::TERMINAL.write(|out| out.write_all(&script))
    }
}
