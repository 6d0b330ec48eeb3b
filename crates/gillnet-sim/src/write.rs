//! A chain as CSV.

use std::io::{self, BufWriter, Write};

use gillnet_ledger::Transfer;

use crate::Chain;

/// Small enough that a batch's text stays in cache.
const BATCH_ROWS: usize = 4_096;

impl Chain {
    /// Writes the transfers not yet taken as `hash,block,timestamp,from,to,value`, in Unix seconds and wei.
    /// `out` needs no buffer, and `progress` is told the rows done and their total.
    pub fn write_transactions(&mut self, mut out: impl Write, progress: impl Fn(u64, u64)) -> io::Result<()> {
        let (namer, total) = (self.namer(), self.len() as u64);
        let mut text = b"hash,block,timestamp,from,to,value\n".to_vec();
        let (mut ready, mut next) = (Vec::new(), Vec::new());
        loop {
            // Each step depends on the last, so one thread simulates while this one formats and writes.
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next.extend(std::iter::from_fn(|| self.step()).take(BATCH_ROWS)));
                ready.drain(..).for_each(|step| push_row(&mut text, &namer(step)));
                out.write_all(&text)
            })?;
            if next.is_empty() {
                return out.flush();
            }
            progress(total - self.len() as u64, total);
            text.clear();
            std::mem::swap(&mut ready, &mut next);
        }
    }

    /// Writes `address,label` for each account in [`roles`](Self::roles). `out` needs no buffer.
    pub fn write_labels(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        writeln!(out, "address,label")?;
        for (address, role) in self.roles() {
            writeln!(out, "{address:#x},{}", role.label().name())?;
        }
        out.flush()
    }
}

fn push_row(text: &mut Vec<u8>, transfer: &Transfer) {
    let Transfer { hash: Some(hash), block: Some(block), from: Some(from), to: Some(to), .. } = transfer else {
        unreachable!("a simulated transfer has a hash, a block and both ends");
    };
    push_hex(text, &hash.0);
    push_number(text, *block, b',');
    push_number(text, transfer.time, b',');
    push_hex(text, &from.0.0);
    push_hex(text, &to.0.0);
    push_number(text, transfer.amount.to::<u128>(), b'\n');
}

fn push_hex<const N: usize>(text: &mut Vec<u8>, bytes: &[u8; N]) {
    text.extend_from_slice(const_hex::Buffer::<N, true>::new().format(bytes).as_bytes());
    text.push(b',');
}

fn push_number(text: &mut Vec<u8>, number: impl itoa::Integer, separator: u8) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    text.push(separator);
}
