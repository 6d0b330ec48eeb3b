use std::path::PathBuf;

use gillnet_detect::Model;
use gillnet_detect::scan::{self, Options};
use gillnet_ledger::Ledger;
use gillnet_sim::{Chain, Scenes, Settings};

use crate::output::{Format, Output, check_destination};
use crate::{Context, Error};

/// Scan a small simulated chain and write its report
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gillnet demo")]
pub(crate) struct Demo {
    /// Where to write the report
    #[arg(long, short, value_name = "FILE", default_value = "gillnet-demo.html")]
    output: PathBuf,
}

impl Demo {
    pub(super) fn run(&self, context: &Context) -> Result<(), Error> {
        const SIMULATED: &str = "This data is simulated: it shows what Gillnet does, not how accurate it is.";
        check_destination(&self.output, &[])?;
        let chain = Chain::new(Settings { accounts: 2_000, transfers: 20_000, seed: context.seed })?;
        let attacks = Scenes::new(context.seed).script;
        let ledger = Ledger::from_iter(chain.chain(attacks.transfers)).with_approvals(attacks.approvals);
        let mut scan = scan::scan(ledger, &Model::built_in(), &Options::default(), &context.monitor)?;
        scan.notes.push(SIMULATED.into());
        Output::TERMINAL.write_text(&format!("{SIMULATED}\n\n"))?;
        super::verdicts::write(&scan, false, &Output::TERMINAL, context)?;
        Output { path: Some(self.output.clone()), format: Format::Html }
            .write_text(&gillnet_report::html::scan(&scan))?;
        Output::TERMINAL.write_text(&format!(
            "\nOpen {} for the report. For real data, run: gillnet scan export.csv\n",
            self.output.display()
        ))
    }
}
