//! Bytes and Arrow tables, which must read as the same file would.

use std::io::Write;
use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::*;
use gillnet_io::{LedgerFormat, ReadOptions, Source, read_labels, read_memory, write_ledger};
use gillnet_ledger::{Label, Ledger};

use crate::support::{ETH, Folder, T, address, assert_has, expand, summary};

const CSV: &str = "from,to,value,timestamp\n@a,@b,2000000000000000000,$T\n@c,@d,30000000000000000000,$T\n";

fn bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Source {
    Source::Bytes { name: expand(name), bytes: bytes.into().into() }
}

fn table<const N: usize>(columns: [(&str, ArrayRef); N], batches: usize) -> Source {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    Source::Batches { name: "frame".into(), schema: batch.schema(), batches: vec![batch; batches] }
}

fn ledger(sources: Vec<Source>) -> Ledger {
    read_memory(sources, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}")).ledger
}

fn error(source: Source) -> String {
    read_memory(vec![source], &ReadOptions::default()).unwrap_err().to_string()
}

#[test]
fn bytes_read_as_a_file_of_that_name_does() {
    let (expected, mut parquet) = (Folder::of(&[CSV]).ledger(), Vec::new());
    write_ledger(&expected, LedgerFormat::Parquet, &mut parquet).unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), <_>::default());
    gzip.write_all(expand(CSV).as_bytes()).unwrap();
    for content in [expand(CSV).into_bytes(), parquet, gzip.finish().unwrap()] {
        // These names would be standard input and a folder, if they were ever opened.
        for name in ["-", "."] {
            assert_eq!(ledger(vec![bytes(name, content.clone())]), expected);
        }
    }
    let bad = "from,to,value,timestamp\n@a,0x12,1.5,$T\n";
    assert_eq!(error(bytes("0.csv", expand(bad))), Folder::of(&[bad]).error());
    let bomb = zstd::encode_all(&[expand(CSV).into_bytes(), vec![b'\n'; 130 << 20]].concat()[..], 1).unwrap();
    assert_has(&error(bytes("bomb", bomb)), &["bomb", "200 times"]);

    let pair = expand("from,to,value,timestamp\n@a,@b,1.5,$T\n");
    let owners = read_memory(vec![bytes("export-@b.csv", pair)], &ReadOptions::default()).unwrap().owners;
    assert_eq!(owners, [address('b')]);
}

#[test]
fn sources_of_one_name_are_all_read_and_merge_with_files() {
    let (folder, more) = (Folder::of(&[CSV]), expand("from,to,value,timestamp\n@e,@f,1.5,$T\n"));
    let sources = vec![bytes("upload", expand(CSV)), bytes("upload", more), Source::from(&folder.paths[0])];
    assert_eq!(summary(&ledger(sources)), "tx a>b 2000m; tx c>d 30000m; tx e>f 1500m");
}

#[test]
fn every_way_to_store_a_column_reads_alike() {
    let (senders, recipients) = ([expand("@a"), expand("@c")], [expand("@b"), expand("@d")]);
    let texts = |cells: &[String; 2]| -> [ArrayRef; 4] {
        let cells = || cells.iter().map(String::as_str);
        [
            Arc::new(StringArray::from_iter_values(cells())),
            Arc::new(LargeStringArray::from_iter_values(cells())),
            Arc::new(StringViewArray::from_iter_values(cells())),
            Arc::new(cells().collect::<DictionaryArray<Int8Type>>()),
        ]
    };
    let wei = |scale: u32| Decimal128Array::from_iter_values([2, 30].map(|eth| eth * ETH as i128 * 10i128.pow(scale)));
    let values: [ArrayRef; 4] = [
        Arc::new(wei(0).with_precision_and_scale(38, 0).unwrap()),
        Arc::new(wei(9).with_precision_and_scale(38, 9).unwrap()),
        Arc::new(Float64Array::from(vec![2e18, 3e19])),
        Arc::new(LargeStringArray::from(vec!["2 ETH", "30 ETH"])),
    ];
    let times: [ArrayRef; 4] = [
        Arc::new(TimestampMicrosecondArray::from_value(i64::from(T) * 1_000_000, 2).with_timezone("+09:00")),
        Arc::new(Date64Array::from_value(i64::from(T) * 1_000, 2)),
        Arc::new(Float64Array::from_value(T.into(), 2)),
        Arc::new(UInt32Array::from_value(T, 2)),
    ];
    for (((from, to), value), time) in texts(&senders).into_iter().zip(texts(&recipients)).zip(values).zip(times) {
        let source = table([("from", from), ("to", to), ("value", value), ("timestamp", time)], 1);
        assert_eq!(ledger(vec![source]), Folder::of(&[CSV]).ledger());
    }
}

#[test]
fn a_table_counts_its_rows_across_batches_and_keeps_equal_ones() {
    let rows = |last: &str| {
        let to = (1..=5_000).map(|row| expand(if row < 5_000 { "@b" } else { last }));
        RecordBatch::try_from_iter([
            ("from", Arc::new(StringArray::from(vec![expand("@a"); 5_000])) as ArrayRef),
            ("to", Arc::new(StringArray::from_iter_values(to))),
            ("value", Arc::new(Float64Array::from_value(1.5, 5_000))),
            ("time", Arc::new(UInt32Array::from_value(T, 5_000))),
        ])
        .unwrap()
    };
    let of = |batches| Source::Batches { name: "frame".into(), schema: rows("@b").schema(), batches };
    assert_eq!(ledger(vec![of(vec![rows("@b"), rows("@b")])]).len(), 10_000);
    assert_has(&error(of(vec![rows("@b"), rows("0x1")])), &["frame, row 10000, column \"to\""]);
    assert_eq!(error(of(Vec::new())), "frame: there are no transfers");
}

#[test]
fn labels_come_from_a_table() {
    let addresses: ArrayRef = Arc::new(StringViewArray::from_iter_values([expand("@a"), expand("@b")]));
    let source = table([("address", addresses), ("label", Arc::new(BooleanArray::from(vec![true, false])))], 2);
    let labels = read_labels(&[source], &[], &[]).unwrap().labels;
    assert_eq!(Vec::from_iter(labels), [(address('a'), Label::Phishing), (address('b'), Label::Benign)]);
}
