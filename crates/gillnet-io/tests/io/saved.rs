//! A file as people save it gives the same ledger as a clean one.

use std::io::Write;

use gillnet_io::{DateOrder, DecimalMark, Unit};

use crate::support::{Folder, assert_has, expand};

const CLEAN: &str = "from,to,value_eth,time\n@a,@b,1234.5,$T\n@b,@c,0.25,$T\n";
const READ: &str = "tx a>b 1234500m; tx b>c 250m";

#[test]
fn separators_line_ends_titles_and_padding() {
    let variants = [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN
            .replace(',', ", \"")
            .replace('\n', "\"\n")
            .replace(", \"", "\", \"")
            .replace("\n@", "\n\"@")
            .replacen('f', "\"f", 1),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n\n  \n,,,\n"),
        CLEAN.replace("1234.5", "\"1,234.5\""),
        CLEAN.replace("1234.5", "1.2345E+03"),
        CLEAN.replace(',', ";").replace('.', ",").replace("1234", "1.234"),
        CLEAN.replace(',', ";").replace('.', ",").replace("1234", "1\u{a0}234"),
        CLEAN.replace("@a", "=\"@a\""),
        CLEAN.replace("\n@b", "\nfrom,to,value_eth,time\n@b"),
        format!("\u{feff}sep=,\nTransfers of \"someone, from Monday\n\n{CLEAN}"),
        expand(CLEAN).to_uppercase(),
    ];
    for variant in variants {
        assert_eq!(Folder::of(&[&variant]).summary(), READ, "{variant:?}");
    }
}

#[test]
fn encodings_and_compression() {
    let text = expand(CLEAN);
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let (start, end) = text.as_bytes().split_at(50);
    let zstd = zstd::encode_all(&utf16(u16::to_le_bytes)[..], 1).unwrap();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), [gzip(start), gzip(end)].concat(), zstd] {
        assert_eq!(Folder::of(&[]).bytes("export", &bytes).summary(), READ);
    }
}

#[test]
fn date_spellings() {
    for date in [
        "$T.0",
        "$T000000",
        "$T000000000",
        "1.693066895e9",
        "0x64ea268f",
        "45164.68165509259",
        "2023-08-26T16:21:35Z",
        "2023-08-26 16:21:35.123 UTC",
        "2023-08-26 12:21:35 -0400",
        "2023-08-26 18:21:35+02",
        "2023/8/26 16:21:35",
        "26/08/2023 16:21:35",
        "8/26/2023 4:21:35 PM",
        "26.08.23, 16:21:35",
        "26 Aug 2023 16:21:35",
        "August 26, 2023 4:21:35 pm",
        "Aug-26-2023 04:21:35 PM +UTC",
        "Sat, 26 Aug 2023 16:21:35 GMT",
    ] {
        assert_eq!(Folder::of(&[&CLEAN.replace("$T", &format!("\"{date}\""))]).summary(), READ, "{date}");
    }
}

#[test]
fn day_and_month_are_settled_or_asked_for() {
    let table = |rows: &str| format!("from,to,value_eth,block,date\n{rows}");
    let (february, january) = (1_706_745_600, 1_704_153_600);
    let first = |folder: Folder| folder.ledger().columns().time[0];
    let doubtful = table("@a,@b,1,,01/02/2024");
    assert_has(&Folder::of(&[&doubtful]).error(), &["row 2", "\"01/02/2024\"", "--date-order"]);
    assert_eq!(first(Folder::of(&[&doubtful]).with(|options| options.date_order = Some(DateOrder::Mdy))), january);
    assert_eq!(first(Folder::of(&[&table("@a,@b,1,,01/02/2024\n@a,@b,1,,20/02/2024")])), february);
    assert_eq!(first(Folder::of(&[&doubtful, &table("@a,@b,1,,02/20/2024")])), january);
    assert_eq!(first(Folder::of(&[&table("@a,@b,1,19130000,01/02/2024")])), february);
    assert_eq!(first(Folder::of(&[&table("@a,@b,1,18920000,01/02/2024")])), january);
    assert_has(&Folder::of(&[&table("@a,@b,1,,20/02/2024\n@a,@b,1,,02/20/2024")]).error(), &["row 2", "in row 3"]);
}

#[test]
fn the_decimal_mark_is_settled_or_asked_for() {
    let table = |first: &str, second: &str| {
        Folder::of(&[&format!("from;to;value_eth;time\n@a;@b;{first};$T\n@a;@c;{second};$T")])
    };
    assert_eq!(table("1,234", "0,5").summary(), "tx a>b 1234m; tx a>c 500m");
    assert_eq!(table("1,234", "0.5").summary(), "tx a>b 1234000m; tx a>c 500m");
    assert_eq!(table("1.234", "0,5").summary(), "tx a>b 1234000m; tx a>c 500m");
    assert_has(&table("1,234", "5").error(), &["row 2", "\"1,234\"", "--decimal-comma"]);
    assert_has(&table("0.5", "1,5").error(), &["\"0.5\"", "\"1,5\""]);
    let told = table("1,234", "5").with(|options| options.decimal_mark = Some(DecimalMark::Comma));
    assert_eq!(told.summary(), "tx a>b 1234m; tx a>c 5000m");
}

#[test]
fn the_unit_is_settled_or_asked_for() {
    let table = |amount: &str| format!("from,to,value,time\n@a,@b,{amount},$T");
    let in_unit = |files: &[&str], unit| Folder::of(files).with(|options| options.unit = Some(unit));
    assert_has(&Folder::of(&[&table("5")]).error(), &["row 2", "\"5\" could be wei or ether", "--unit"]);
    assert_has(
        &Folder::of(&[&format!("{}\n@a,@b,0.5,$T", table("7000000000"))]).error(),
        &["too large for ether", "fraction"],
    );
    assert_has(&in_unit(&[&table("0.5")], Unit::Wei).error(), &["fraction", "--unit"]);
    assert_eq!(Folder::of(&[&table("0")]).summary(), "tx a>b 0");
    assert_eq!(Folder::of(&[&table("5"), &table("0.5")]).summary(), "tx a>b 5000m; tx a>b 500m");
    assert_eq!(in_unit(&[&table("5"), &table("0.5")], Unit::Gwei).summary(), "tx a>b 500000000; tx a>b 5000000000");
    // The flag leaves alone a file whose layout is in wei.
    let api = "blockNumber,timeStamp,from,to,value,isError\n$B,$T,@c,@d,5,0";
    assert_eq!(in_unit(&[&table("5"), api], Unit::Ether).summary(), "tx a>b 5000m; tx c>d 5");
}

#[test]
fn a_folder_s_other_files_are_skipped_with_a_note() {
    let folder =
        Folder::of(&[CLEAN]).text("labels.csv", "address,label\n@a,1").text("README.md", "# Hi").text("empty.csv", "");
    let found = folder.text("_SUCCESS", "").text(".0.csv.crc", "crc").whole().inspect();
    assert_eq!((found.rows, found.skipped_files.len()), (2, 3));
    assert_has(&found.notes.concat(), &["labels.csv: it is a list of addresses or labels"]);
    // A file that nearly is one of transfers would be a loss.
    assert_has(
        &Folder::of(&[CLEAN, "from,nach,value,time\n@a,@b,1,$T"]).whole().error(),
        &["1.csv", "--column to=NAME"],
    );
}
