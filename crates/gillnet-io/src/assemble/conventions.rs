//! Settles each file's decimal mark and order of day and month, from its own cells or those of files like it.

use gillnet_ledger::Columns;
use hashbrown::HashMap;

use super::File;
use crate::decode::{Doubts, Part};
use crate::error::{Error, Result};
use crate::schema::{Dialect, Trait};

impl File<'_> {
    /// Files with the same header are taken to come from the same tool.
    pub(super) fn header(&self) -> &[String] {
        self.harvest.plans.first().map_or(&[], |(plan, _)| &plan.names)
    }
}

/// Which of two conventions each file follows; `None` where no cell of it depends on that.
fn choose(
    files: &[File],
    doubts: impl Fn(&File) -> Doubts,
    presumed: impl Fn(&File) -> Option<usize>,
    hint: &str,
) -> Result<Vec<Option<usize>>> {
    let all: Vec<Doubts> = files.iter().map(doubts).collect();
    let mut among_like: HashMap<&[String], Doubts> = HashMap::new();
    if all.iter().any(|doubts| doubts.example.is_some()) {
        files.iter().zip(&all).for_each(|(file, doubts)| among_like.entry(file.header()).or_default().append(doubts));
    }
    let proven = |doubts: &Doubts| match doubts.proofs {
        [Some(_), None] => Some(0),
        [None, Some(_)] => Some(1),
        _ => None,
    };
    let choose = |(file, doubts): (&File, &Doubts)| match (&doubts.proofs, &doubts.example) {
        ([Some(first), Some(second)], _) => Err(first.contradicts(second).hint("make the column consistent")),
        (_, None) => Ok(None),
        (_, Some(example)) => {
            let choice = proven(doubts).or_else(|| presumed(file)).or_else(|| proven(&among_like[file.header()]));
            choice.map(Some).ok_or_else(|| example.clone().hint(hint))
        }
    };
    files.iter().zip(&all).map(|pair| choose(pair).map_err(|error| error.in_file(&pair.0.name))).collect()
}

pub(super) fn settle(files: &mut [File], columns: &mut Columns) -> Result<()> {
    let marks_of = |file: &File| {
        let mut marks = Doubts::default();
        file.harvest.parts.iter().for_each(|part| marks.append(&part.amounts.marks));
        marks
    };
    let as_etherscan_wrote = |file: &File| {
        let (plan, _) = file.harvest.plans.first()?;
        (plan.layout.is(Trait::WebExport) && plan.dialect == Dialect::Delimited(b',')).then_some(0)
    };
    let marks = choose(files, marks_of, as_etherscan_wrote, "pass --decimal-comma or --decimal-point")?;
    let hint = "pass --date-order dmy or --date-order mdy";
    let orders = choose(files, |file| file.harvest.dates.clone(), |_| None, hint)?;
    for (file, (mark, order)) in files.iter_mut().zip(marks.into_iter().zip(orders)) {
        for granted in &mut file.harvest.approvals {
            granted.approval.time = granted.dates.map_or(granted.approval.time, |times| times[order.unwrap_or(0)]);
        }
        for part in &mut file.harvest.parts {
            mark.into_iter().for_each(|mark| read_doubtful_amounts(part, columns, mark));
            for (row, times) in std::mem::take(&mut part.dates) {
                columns.time[(part.rows.start + row) as usize] = times[order.unwrap_or(0)];
            }
        }
    }
    Ok(())
}

fn read_doubtful_amounts(part: &mut Part, columns: &mut Columns, mark: usize) {
    let describe =
        |what: &str| Error::new(format!("an amount {what}")).in_column(part.plan.name_of(crate::schema::Role::Value));
    for (row, numbers, scale) in std::mem::take(&mut part.amounts.doubtful) {
        let (amount, unscaled) = part.amounts.place(numbers[mark], scale, describe);
        part.amounts.unscaled[row as usize] = unscaled;
        let row = part.rows.start + row;
        match columns.token.get(row) {
            Some((token, _)) => columns.token.set(row, token.clone(), amount),
            None => columns.wei[row as usize] = amount.saturating_to(),
        }
    }
}
