//! Parquet as various tools type it, and workbooks.

use std::io::{Cursor, Write};
use std::sync::Arc;

use arrow_array::types::{Decimal256Type, Int32Type, Int64Type};
use arrow_array::*;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::support::{ETH, Folder, T, address, assert_has, expand};

fn parquet(columns: Vec<(&str, ArrayRef)>, compression: Compression) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder().set_compression(compression).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn usual() -> Vec<(&'static str, ArrayRef)> {
    let text = |text| Arc::new(StringArray::from(vec![expand(text)])) as ArrayRef;
    vec![("from", text("@a")), ("to", text("@b")), ("value", text("1.5")), ("time", text("$T"))]
}

fn read(bytes: &[u8]) -> Folder {
    Folder::of(&[]).bytes("part-0", bytes)
}

#[test]
fn every_type_of_column() {
    let (a, wei, time) = (expand("@a"), ETH / 2 * 3, i64::from(T));
    let big = <Decimal256Type as ArrowPrimitiveType>::Native::from_string(&format!("{wei}{:038}", 0)).unwrap();
    let alternatives: Vec<(usize, ArrayRef)> = vec![
        (0, Arc::new(LargeStringArray::from(vec![&*a]))),
        (0, Arc::new(StringViewArray::from(vec![&*a]))),
        (0, Arc::new(DictionaryArray::<Int32Type>::from_iter([&*a]))),
        (0, Arc::new(BinaryArray::from(vec![a.as_bytes()]))),
        (0, Arc::new(LargeBinaryArray::from(vec![address('a').as_slice()]))),
        (0, Arc::new(FixedSizeBinaryArray::try_from_iter([address('a')].into_iter()).unwrap())),
        (2, Arc::new(Float64Array::from(vec![1.5]))),
        (2, Arc::new(Float64Array::from(vec![1.5e18]))),
        (2, Arc::new(FixedSizeBinaryArray::try_from_iter([wei.to_le_bytes()].into_iter()).unwrap())),
        (2, Arc::new(Float32Array::from(vec![1.5]))),
        (2, Arc::new(Int64Array::from(vec![wei as i64]))),
        (2, Arc::new(UInt64Array::from(vec![wei as u64]))),
        (2, Arc::new(BinaryArray::from(vec![&gillnet_ledger::U256::from(wei).to_be_bytes::<32>()[..]]))),
        (
            2,
            Arc::new(Decimal128Array::from(vec![wei as i128 * 1_000_000_000]).with_precision_and_scale(38, 9).unwrap()),
        ),
        (2, Arc::new(Decimal128Array::from(vec![15_000]).with_precision_and_scale(8, 4).unwrap())),
        (2, Arc::new(Decimal256Array::from(vec![big]).with_precision_and_scale(76, 38).unwrap())),
        (3, Arc::new(UInt32Array::from(vec![T]))),
        (3, Arc::new(Float64Array::from(vec![f64::from(T)]))),
        (3, Arc::new(TimestampMillisecondArray::from(vec![time * 1_000]))),
        (3, Arc::new(TimestampMicrosecondArray::from(vec![time * 1_000_000]).with_timezone("Asia/Tokyo"))),
        (3, Arc::new(TimestampNanosecondArray::from(vec![time * 1_000_000_000 + 5]))),
    ];
    for (column, array) in alternatives {
        let (mut columns, kind) = (usual(), array.data_type().clone());
        columns[column].1 = array;
        assert_eq!(read(&parquet(columns, Compression::UNCOMPRESSED)).summary(), "tx a>b 1500m", "{kind}");
    }
}

#[test]
fn lists_flags_and_days() {
    let mut columns = usual();
    columns[3] = ("date", Arc::new(Date32Array::from(vec![19_595])));
    columns.insert(0, ("unread", Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>([Some([Some(1)])]))));
    columns.push((
        "trace_address",
        Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>([Some([Some(0), Some(2)])])),
    ));
    columns.push(("success", Arc::new(BooleanArray::from(vec![false]))));
    assert_eq!(read(&parquet(columns, Compression::SNAPPY)).summary(), "call a>b 1500m failed -58895s");
}

#[test]
fn every_codec_and_a_damaged_file() {
    let codecs =
        [Compression::GZIP(<_>::default()), Compression::ZSTD(<_>::default()), Compression::LZ4, Compression::LZ4_RAW];
    for codec in codecs {
        assert_eq!(read(&parquet(usual(), codec)).summary(), "tx a>b 1500m");
    }
    let whole = parquet(usual(), Compression::SNAPPY);
    assert_eq!(read(&zstd::encode_all(&whole[..], 1).unwrap()).summary(), "tx a>b 1500m");
    assert_has(&read(&whole[..whole.len() - 9]).error(), &["part-0", "damaged"]);
}

/// Cells that start with a digit are numbers.
pub(crate) fn workbook(sheets: &[&str]) -> Vec<u8> {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{}</t></is></c>", expand(text)),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
    let each = |entry: fn(usize) -> String| (1..=sheets.len()).map(entry).collect::<String>();
    let office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let links = each(|n| format!(r#"<Relationship Id="r{n}" Type="OFFICE/worksheet" Target="worksheets/{n}.xml"/>"#));
    let names = each(|n| format!(r#"<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>"#));
    let root = format!(
        r#"<Relationships><Relationship Id="r" Type="{office}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
    );
    let mut entries = vec![
        ("_rels/.rels".to_owned(), root),
        ("xl/workbook.xml".to_owned(), format!(r#"<workbook xmlns:r="{office}"><sheets>{names}</sheets></workbook>"#)),
        (
            "xl/_rels/workbook.xml.rels".to_owned(),
            format!("<Relationships>{}</Relationships>", links.replace("OFFICE", office)),
        ),
    ];
    for (n, sheet) in (1..).zip(sheets) {
        let rows: String = sheet.lines().map(row).collect();
        entries
            .push((format!("xl/worksheets/{n}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_sheet_of_a_workbook() {
    let first = "Case 7\nFrom,To,Amount (ETH),Date,Memo\n@a,@b,1.5,45164.68165509259";
    let second = "from,to,value,time\n@b,@c,4.7E+18,1693066895";
    assert_eq!(read(&workbook(&["Notes", first, second])).summary(), "tx a>b 1500m; tx b>c 4700m");
    assert_has(
        &read(&workbook(&[&first.replace("@b", "x")])).error(),
        &["part-0 (sheet \"S1\"), row 3, column \"To\""],
    );
}
