//! The model file: a signature, a format version, and one zstd frame of named parts. See `docs/model-file.md`.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, Read, Write};

use gillnet_features::AccountEmbedding;
use gillnet_graph::Embedding;
use gillnet_ledger::Address;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;

const SIGNATURE: &[u8; 8] = b"GILLNET\n";
const VERSION: u32 = 1;
/// The line that lists the parts is far shorter than this in any real model.
const LONGEST_INDEX: u64 = 1 << 16;

#[derive(Default)]
pub(crate) struct Parts(BTreeMap<String, Vec<u8>>);

impl Parts {
    pub(crate) fn put(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name.into(), bytes);
    }

    pub(crate) fn put_json(&mut self, name: &str, value: &impl Serialize) {
        self.put(name, serde_json::to_vec(value).expect("model parts are plain data"));
    }

    pub(crate) fn put_embedding(&mut self, embedding: &AccountEmbedding) {
        let (addresses, vectors) = embedding.parts();
        self.put("addresses", addresses.iter().flat_map(|address| address.into_array()).collect());
        self.put("embedding", vectors.to_bytes());
    }

    pub(crate) fn get(&self, name: &str) -> Result<&[u8], Error> {
        self.0.get(name).map(Vec::as_slice).ok_or_else(|| Error::damaged(format!("it has no part `{name}`")))
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        serde_json::from_slice(self.get(name)?).map_err(|cause| Error::damaged(format!("part `{name}`: {cause}")))
    }

    pub(crate) fn embedding(&self) -> Result<AccountEmbedding, Error> {
        let addresses = self.get("addresses")?.as_chunks().0.iter().map(|&bytes| Address::new(bytes)).collect();
        let vectors = Embedding::from_bytes(self.get("embedding")?).map_err(Error::damaged)?;
        AccountEmbedding::from_parts(addresses, vectors)
            .ok_or_else(|| Error::damaged("its addresses do not match its embedding"))
    }

    /// A short name for exactly these contents.
    pub(super) fn fingerprint(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.0.hash(&mut hasher);
        format!("{:08x}", hasher.finish() as u32)
    }

    pub(super) fn write(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(SIGNATURE)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let mut frame = zstd::Encoder::new(out, 1)?;
        frame.include_checksum(true)?;
        serde_json::to_writer(&mut frame, &self.0.iter().map(|(name, bytes)| (name, bytes.len())).collect::<Vec<_>>())?;
        frame.write_all(b"\n")?;
        self.0.values().try_for_each(|bytes| frame.write_all(bytes))?;
        frame.finish().map(drop)
    }

    pub(super) fn read(mut input: impl Read) -> Result<Self, Error> {
        let mut signature = Vec::new();
        input.by_ref().take(SIGNATURE.len() as u64).read_to_end(&mut signature)?;
        if signature.is_empty() || !SIGNATURE.starts_with(&signature) {
            return Err(Error::NotAModel);
        }
        let mut version = [0; 4];
        input.read_exact(&mut version).map_err(Error::damaged)?;
        match u32::from_le_bytes(version) {
            VERSION => Self::read_frame(input).map_err(Error::damaged),
            0 => Err(Error::NotAModel),
            newer => Err(Error::NewerModel(newer)),
        }
    }

    fn read_frame(input: impl Read) -> io::Result<Self> {
        let (mut frame, mut index) = (io::BufReader::new(zstd::Decoder::new(input)?), Vec::new());
        frame.by_ref().take(LONGEST_INDEX).read_until(b'\n', &mut index)?;
        let mut parts = Self::default();
        for (name, length) in serde_json::from_slice::<Vec<(String, u64)>>(&index)? {
            let mut bytes = Vec::new();
            if frame.by_ref().take(length).read_to_end(&mut bytes)? as u64 != length {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            parts.put(&name, bytes);
        }
        // Reading to the end is what verifies the checksum.
        if frame.fill_buf()?.is_empty() { Ok(parts) } else { Err(io::Error::other("it goes on past its last part")) }
    }
}
