//! Accounts' transactions, internal transfers and token transfers as one ledger.

use gillnet_io::ReadOptions;
use gillnet_ledger::{Address, Chain, Claim, Coverage, Ledger};

use crate::{Error, Explorer};

const LISTS: [(&str, &str); 3] =
    [("txlist", "transactions"), ("txlistinternal", "internal transfers"), ("tokentx", "token transfers")];

pub struct Histories {
    /// It covers the accounts asked for, and has glimpses of the rest.
    pub ledger: Ledger,
    /// The lists that are not whole.
    pub notes: Vec<String>,
}

impl Explorer {
    /// Fails as a whole, so that no account is judged on what happened to arrive.
    pub fn histories(&mut self, addresses: &[Address], progress: impl Fn(u64, u64)) -> Result<Histories, Error> {
        // The replies go through the same reader as saved ones, so a check and a scan cannot disagree.
        let folder = tempfile::tempdir()?;
        let (mut files, mut cut, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (&address, done) in addresses.iter().zip(1..) {
            for (action, name) in LISTS {
                let (rows, whole) = self.list(action, address)?;
                if !whole {
                    notes.push(format!("only {} of the {name} of {address} were fetched: it has more than the cap, or the explorer is behind", rows.len()));
                    cut.extend((action == "txlist").then_some(address));
                }
                if !rows.is_empty() {
                    let path = folder.path().join(format!("{action}-{address:#x}.json"));
                    std::fs::write(
                        &path,
                        serde_json::json!({"status": "1", "message": "OK", "result": rows}).to_string(),
                    )?;
                    files.push(path);
                }
            }
            progress(done, addresses.len() as u64);
        }
        let ledger = if files.is_empty() {
            Ledger::from_iter([])
        } else {
            gillnet_io::read(&files, &ReadOptions::default())?.ledger
        };
        let coverage = |address: &Address| match (addresses.contains(address), cut.contains(address)) {
            (false, _) => Coverage::Glimpse,
            (true, true) => Coverage::CutOff,
            (true, false) => Coverage::Whole,
        };
        let claims = ledger.addresses().iter().map(|address| Claim::shown(coverage(address))).collect();
        let chain = if self.chain == 1 { ledger.chain() } else { Chain::from_id(self.chain) };
        Ok(Histories { ledger: ledger.with_claims(claims).with_chain(chain), notes })
    }
}
