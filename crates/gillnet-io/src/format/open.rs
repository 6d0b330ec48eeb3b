//! From an input to bytes: decompressed, and as UTF-8 if they are text.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{batches, parquet};
use crate::error::{Error, Result};
use crate::inputs::Input;
use crate::{Source, limits};

pub(crate) type Reader<'a> = Box<dyn Read + Send + 'a>;

pub(crate) enum Content<'a> {
    /// With its size, or a guess at it.
    Text(Reader<'a>, usize),
    Parquet(parquet::Source),
    Batches(&'a Schema, &'a [RecordBatch]),
    Workbook(Vec<u8>),
}

/// `advance` is told of each run of bytes that is read from the file itself.
pub(crate) fn open<'a>(input: &'a Input, most: Option<u64>, advance: &'a (dyn Fn(u64) + Sync)) -> Result<Content<'a>> {
    let (file, size): (Reader, _) = match &input.source {
        Source::Batches { schema, batches, .. } => return Ok(Content::Batches(schema, batches)),
        Source::Bytes { bytes, .. } if bytes.starts_with(b"PAR1") => {
            return Ok(Content::Parquet(parquet::Source::Memory(bytes.clone())));
        }
        Source::Bytes { bytes, .. } => (Box::new(&bytes[..]), Some(bytes.len())),
        Source::Path(_) if input.is_stdin() => (Box::new(io::stdin()), None),
        Source::Path(path) => {
            let file = File::open(path).map_err(Error::io)?;
            let size = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len() as usize);
            (Box::new(file), size)
        }
    };
    let consumed = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&consumed);
    let (magic, raw) = peek(Box::new(Watched(file, move |bytes| {
        counter.fetch_add(bytes, Relaxed);
        advance(bytes);
        Ok(())
    })))?;
    let mut produced = 0;
    let bound = move |bytes| {
        produced += bytes;
        if produced > limits::expanded(consumed.load(Relaxed), most) {
            return Err(io::Error::other(limits::TooLarge(most)));
        }
        Ok(())
    };
    let ((magic, reader), size) = match magic[..] {
        [0x1f, 0x8b, ..] => (peek(Box::new(Watched(flate2::read::MultiGzDecoder::new(raw), bound)))?, None),
        // The second is the frame that pzstd puts first.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50, 0x2a, 0x4d, 0x18] => {
            (peek(Box::new(Watched(zstd::Decoder::new(raw).map_err(Error::io)?, bound)))?, None)
        }
        _ => ((magic, raw), size),
    };
    let unpack = |kind: &str| Err(Error::new(format!("it is {kind}")).hint("unpack it, or pipe its content to -"));
    match &magic[..] {
        b"PAR1" if size.is_some() => Ok(Content::Parquet(parquet::Source::File(input.path.clone()))),
        b"PAR1" => Ok(Content::Parquet(parquet::Source::Memory(read_whole(reader, Vec::new())?.into()))),
        b"PK\x03\x04" => Ok(Content::Workbook(read_whole(reader, Vec::new())?)),
        [b'B', b'Z', b'h', b'1'..=b'9'] => unpack("compressed with bzip2"),
        b"\xfd7zX" => unpack("compressed with xz"),
        [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd] => unpack("compressed twice"),
        b"\xd0\xcf\x11\xe0" => Err(Error::new("it is an old or encrypted Excel file").hint("save it as xlsx or CSV")),
        _ => {
            let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
            Ok(Content::Text(Box::new(text), size.unwrap_or(usize::MAX)))
        }
    }
}

/// The first four bytes, and a reader that starts with them again.
fn peek(mut reader: Reader) -> Result<(Vec<u8>, Reader)> {
    let mut magic = Vec::with_capacity(4);
    reader.by_ref().take(4).read_to_end(&mut magic).map_err(Error::io)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(reader))))
}

/// Appends the rest of `reader` to `bytes`.
pub(crate) fn read_whole(reader: Reader, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let room = (limits::DOCUMENT_BYTES + 1).saturating_sub(bytes.len());
    reader.take(room as u64).read_to_end(&mut bytes).map_err(Error::io)?;
    if bytes.len() > limits::DOCUMENT_BYTES {
        let cause =
            format!("it is over {} MiB, the limit for input that is read whole", limits::DOCUMENT_BYTES / limits::MIB);
        return Err(Error::new(cause).hint("CSV, JSON Lines and Parquet files can be of any size"));
    }
    Ok(bytes)
}

impl Content<'_> {
    /// A workbook's first sheet, a Parquet file or an Arrow table comes as CSV.
    pub(crate) fn into_text(self) -> Result<String> {
        let bytes = match self {
            Self::Text(reader, _) => read_whole(reader, Vec::new())?,
            Self::Parquet(source) => parquet::as_csv(&source)?,
            Self::Batches(schema, table) => batches::as_csv(schema, table.iter().cloned().map(Ok))?,
            Self::Workbook(bytes) => super::xlsx::sheets_as_csv(&bytes, None)?.into_iter().next().unwrap_or_default().1,
        };
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// A reader that reports how much each read gave, and may be stopped for it.
struct Watched<R, F>(R, F);

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.0.read(buffer)?;
        (self.1)(bytes as u64)?;
        Ok(bytes)
    }
}
