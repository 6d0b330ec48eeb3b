//! Which chain the files are from.

use gillnet_ledger::{Chain, Columns, fits_mainnet};

use super::File;
use crate::Error;
use crate::decode::NO_TIME;
use crate::text::terminal_safe;

/// Whether most of a sample of the file's blocks have their mainnet times; `None` if it has no blocks with times.
fn fits(file: &File, columns: &Columns) -> Option<bool> {
    let rows = file.harvest.parts.iter().flat_map(|part| part.rows.clone().step_by(part.rows.len() / 8 + 1));
    let samples = rows.filter_map(|row| Some((columns.block.get(row)?, columns.time[row as usize])));
    let samples = samples.chain(file.harvest.block_times.first().copied()).filter(|&(_, time)| time != NO_TIME);
    let (all, fitting) = samples
        .fold((0, 0), |(all, fitting), (block, time)| (all + 1, fitting + usize::from(fits_mainnet(block, time))));
    (all > 0).then_some(2 * fitting >= all)
}

/// The chain, and an error if the files are from more than one.
pub(super) fn find(files: &[File], columns: &Columns, notes: &mut Vec<String>) -> (Chain, Option<Error>) {
    let (mut mainnet, mut other, mut mixed) = (None, None::<(&File, Chain, String)>, None);
    let mix = |file: &File, cause| Error::new(cause).in_file(&file.name).hint("read each chain on its own");
    for file in files {
        let fits = fits(file, columns);
        let foreign = match (&file.harvest.chains[..], &file.harvest.coin) {
            ([_, _, ..], _) => {
                mixed = Some(mix(file, "its rows are from more than one chain".to_owned()));
                Some((Chain::Other(None), "it names another chain".to_owned()))
            }
            (&[chain @ Chain::Other(Some(id))], _) => Some((chain, format!("its chain id is {id}"))),
            (_, Some(coin)) => Some((Chain::Other(None), format!("its amounts are in {}", crate::text::quoted(coin)))),
            ([Chain::Other(None)], _) => Some((Chain::Other(None), "it names another chain".to_owned())),
            _ if fits == Some(false) => {
                Some((Chain::Other(None), "its blocks and times do not fit mainnet".to_owned()))
            }
            _ => None,
        };
        match (foreign, &other) {
            (None, _) if fits.is_some() || !file.harvest.chains.is_empty() => mainnet = mainnet.or(Some(file)),
            (Some((chain @ Chain::Other(Some(_)), why)), Some((first, known @ Chain::Other(Some(_)), _)))
                if chain != *known =>
            {
                mixed = Some(mix(file, format!("{why}, unlike that of {}", first.name)));
            }
            (Some((chain, why)), None) | (Some((chain @ Chain::Other(Some(_)), why)), _) => {
                other = Some((file, chain, why))
            }
            _ => {}
        }
    }
    let Some((file, chain, why)) = other else { return (Chain::Mainnet, None) };
    notes.push(format!("{} is not from Ethereum mainnet: {why}", terminal_safe(&file.name)));
    (chain, mixed.or_else(|| mainnet.map(|mainnet| mix(file, format!("{why}, but {} is from mainnet", mainnet.name)))))
}
