//! What `scan` and `check` share: one judgement, and where its verdicts go.

use std::path::{Path, PathBuf};

use gillnet_detect::scan::{self, Options, Risk};
use gillnet_ledger::Ledger;
use gillnet_report::{blocklist, html, tables, text};

use super::Status;
use crate::flags::{JudgeFlags, risk};
use crate::output::{Format, Output, OutputFlags, check_destination, write_file};
use crate::{Context, Error, needs};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("lists").multiple(true))]
pub(super) struct VerdictFlags {
    #[command(flatten)]
    judge: JudgeFlags,
    /// Exit with status 1 if an account is at this risk or above, or one asked about is unknown
    #[arg(long, value_name = "RISK", value_parser = risk(&["high", "medium", "low", "unknown"]))]
    fail_on: Option<Risk>,
    /// Also write the addresses to block, one a line
    #[arg(long, value_name = "FILE", group = "lists")]
    blocklist: Option<PathBuf>,
    /// Also write them as a GraphSense TagPack
    #[arg(long, value_name = "FILE", group = "lists")]
    tagpack: Option<PathBuf>,
    /// Block accounts that the model alone puts at this risk or above; many will be innocent
    #[arg(long, value_name = "RISK", requires = "lists", value_parser = risk(&["high", "medium"]))]
    block_model: Option<Risk>,
    #[command(flatten)]
    output: OutputFlags,
}

impl VerdictFlags {
    /// Judges the ledger that `load` gives, once everything else has been found in order. `reads` are the other files read.
    pub(super) fn judge(
        &self,
        options: Options,
        reads: &[&Path],
        context: &Context,
        load: impl FnOnce() -> Result<Ledger, Error>,
    ) -> Result<Status, Error> {
        let reads: Vec<&Path> = reads.iter().copied().chain(self.judge.paths()).collect();
        let output = self.output.resolve(
            &[Format::Table, Format::Csv, Format::Json, Format::Jsonl, Format::Parquet, Format::Html],
            &reads,
        )?;
        self.blocklist.iter().chain(&self.tagpack).try_for_each(|path| check_destination(path, &reads))?;
        let written: Vec<PathBuf> = [&output.path, &self.blocklist, &self.tagpack]
            .into_iter()
            .flatten()
            .map(std::path::absolute)
            .collect::<Result<_, _>>()?;
        if let Some(twice) =
            (1..written.len()).find(|&at| written[..at].contains(&written[at]) && !written[at].starts_with("/dev"))
        {
            return Err(Error::at(&written[twice], Error::Usage("two outputs have this name".into())));
        }
        let (model, options) = self.judge.load(options, context)?;
        let ledger = load()?;
        if options.all {
            needs::every_verdict(ledger.addresses().len())?;
        }
        let scan = scan::scan(ledger, &model, &options, &context.monitor)?;

        write(&scan, options.all, &output, context)?;
        if let Some(path) = &self.blocklist {
            write_file(path, |out| blocklist::plain(scan.blocklist(self.block_model), out))?;
        }
        if let Some(path) = &self.tagpack {
            write_file(path, |out| blocklist::tagpack(scan.blocklist(self.block_model), out))?;
        }
        if (self.blocklist.is_some() || self.tagpack.is_some()) && self.block_model.is_none() {
            context.monitor.note("accounts that only the model flags are not blocked; --block-model high adds them");
        }
        Ok(if self.fail_on.is_some_and(|risk| scan.fails_on(risk)) { Status::RiskFound } else { Status::Done })
    }
}

pub(super) fn write(scan: &scan::Scan, every: bool, output: &Output, context: &Context) -> Result<(), Error> {
    match output.format {
        Format::Table => return output.write(|out| text::scan(scan, every || output.path.is_some(), out)),
        Format::Html => output.write_text(&html::scan(scan)),
        Format::Json => output.write_json(scan),
        Format::Jsonl => output.write(|out| {
            scan.verdicts.iter().try_for_each(|verdict| {
                serde_json::to_writer(&mut *out, verdict).map_err(Into::into).and_then(|()| writeln!(out))
            })
        }),
        Format::Csv | Format::Parquet => output.write_table(&tables::verdicts(&scan.verdicts)),
    }?;
    context.monitor.note(text::tally(&scan.tally));
    Ok(())
}
