//! What a fetch has received so far, in one file that is only appended to. A fetch that runs again asks the same
//! questions, and finds the answers here.
//!
//! After the first line, each record is two little-endian 32-bit lengths, a key, and a value as a Zstandard frame.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

const FIRST_LINE: &[u8] = b"Gillnet's unfinished fetch, format 1\n";
const LONGEST_KEY: u64 = 256;

pub struct Journal(Mutex<Records>);

struct Records {
    file: File,
    /// The start and length of each key's latest value.
    places: HashMap<Vec<u8>, (u64, u64)>,
    end: u64,
}

impl Journal {
    /// Opens or creates a journal, and locks it. A last record that was cut short is dropped.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another fetch is using this file")),
            // Some network file systems have no locks.
            _ => Self::read(file),
        }
    }

    /// One that ends with the process.
    pub fn temporary() -> io::Result<Self> {
        Self::read(tempfile::tempfile()?)
    }

    fn read(mut file: File) -> io::Result<Self> {
        let (length, mut start) = (file.metadata()?.len(), Vec::new());
        (&file).take(FIRST_LINE.len() as u64).read_to_end(&mut start)?;
        let unwritten = FIRST_LINE.strip_prefix(&start[..]).ok_or_else(|| {
            io::Error::other(
                "fetch keeps its progress under this name, but the file is not its own\n  hint: move it away",
            )
        })?;
        file.write_all(unwritten)?;
        let (mut reader, mut places, mut end) = (BufReader::new(&file), HashMap::new(), FIRST_LINE.len() as u64);
        while end + 8 <= length {
            let mut lengths = [[0; 4]; 2];
            reader.read_exact(lengths.as_flattened_mut())?;
            let [key_length, value_length] = lengths.map(|bytes| u64::from(u32::from_le_bytes(bytes)));
            let value = end + 8 + key_length;
            if !(1..=LONGEST_KEY).contains(&key_length) || value + value_length > length {
                break;
            }
            let mut key = vec![0; key_length as usize];
            reader.read_exact(&mut key)?;
            reader.seek_relative(value_length as i64)?;
            places.insert(key, (value, value_length));
            end = value + value_length;
        }
        file.set_len(end)?;
        Ok(Self(Mutex::new(Records { file, places, end })))
    }

    /// How many answers it holds.
    pub fn answers(&self) -> usize {
        self.0.lock().unwrap().places.len()
    }

    /// A damaged value, as a power cut can leave, counts as missing.
    pub(crate) fn get(&self, key: &str) -> Option<Vec<u8>> {
        let mut records = self.0.lock().unwrap();
        let &(start, length) = records.places.get(key.as_bytes())?;
        let mut frame = vec![0; length as usize];
        records.file.seek(SeekFrom::Start(start)).and_then(|_| records.file.read_exact(&mut frame)).ok()?;
        drop(records);
        zstd::decode_all(&frame[..]).ok()
    }

    pub(crate) fn put(&self, key: &str, value: &[u8]) -> io::Result<()> {
        let mut compressor = zstd::bulk::Compressor::new(1)?;
        compressor.include_checksum(true)?;
        let frame = compressor.compress(value)?;
        let lengths = [key.len(), frame.len()].map(|length| (length as u32).to_le_bytes());
        let record = [lengths.as_flattened(), key.as_bytes(), &frame].concat();
        let Records { file, places, end } = &mut *self.0.lock().unwrap();
        file.seek(SeekFrom::Start(*end))?;
        file.write_all(&record)?;
        *end += record.len() as u64;
        places.insert(key.into(), (*end - frame.len() as u64, frame.len() as u64));
        Ok(())
    }
}
