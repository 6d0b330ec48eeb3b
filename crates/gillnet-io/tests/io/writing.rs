//! Tables, and files written whole.

use std::{fs, io};

use gillnet_io::{Table, write_whole};

use crate::support::{Folder, address, expand};

fn table() -> Table<'static> {
    let names = [Some("=SUM(A1)"), Some(" @x;\"y\""), None];
    Table::new(3)
        .address("address", |_| address('a'))
        .text("name", move |row| names[row])
        .f64("double", |row| [0.1, f64::INFINITY, 1e300][row])
        .f32("single", |row| [Some(0.1), None, Some(-2.0)][row])
        .integer("count", |row| [Some(-1), Some(0), None][row])
}

fn text(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn csv_keeps_text_as_text() {
    let expected =
        "address,name,double,single,count\n@a,'=SUM(A1),0.1,0.1,-1\n@a,\"' @x;\"\"y\"\"\",,,0\n@a,,1e+300,-2.0,\n";
    assert_eq!(text(|out| table().write_csv(out)), expand(expected));
}

#[test]
fn json_and_json_lines_agree() {
    let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let lines: Vec<_> = text(|out| table().write_json_lines(out)).lines().map(parse).collect();
    assert_eq!(
        lines[1],
        parse(&expand(r#"{"address":"@a","name":" @x;\"y\"","double":null,"single":null,"count":0}"#))
    );
    assert_eq!(parse(&text(|out| table().write_json(out))), serde_json::Value::from(lines));
    assert_eq!(parse(&text(|out| Table::new(0).integer("n", |_| 0).write_json(out))), parse("[]"));
}

#[test]
fn a_long_table_keeps_its_order() {
    let expected: String = (0..700_000).map(|row| format!("{row}\n")).collect();
    assert!(text(|out| Table::new(700_000).integer("n", |row| row as i64).write_csv(out)) == format!("n\n{expected}"));
}

#[test]
fn a_closed_pipe_stays_recognisable() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    assert_eq!(table().write_parquet(&writer).unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    assert_eq!(table().write_csv(&writer).unwrap_err().kind(), io::ErrorKind::BrokenPipe);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::of(&["old"]);
    let failure =
        write_whole(&folder.paths[0], |out| out.write_all(&[0; 100_000]).and(Err::<(), _>(io::Error::other("stop"))));
    assert!(failure.is_err());
    assert_eq!(
        (&*fs::read_to_string(&folder.paths[0]).unwrap(), fs::read_dir(folder.dir.path()).unwrap().count()),
        ("old", 1)
    );
    let error = write_whole(&folder.dir.path().join("no/such.csv"), |out| out.write_all(b"x")).unwrap_err();
    assert!(
        error.to_string().contains("no/such.csv: No such file") && !error.to_string().contains(".gillnet"),
        "{error}"
    );
}

#[cfg(unix)]
#[test]
fn links_permissions_and_descriptors_are_respected() {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::of(&["old", "kept "]);
    let [link, new] = ["link", "new"].map(|name| folder.dir.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let write = |path: &std::path::Path| write_whole(path, |out| out.write_all(b"new")).unwrap();
    write(&new);
    assert_eq!(mode(&new), mode(&folder.paths[0]));
    fs::set_permissions(&folder.paths[0], fs::Permissions::from_mode(0o600)).unwrap();
    symlink("0.csv", &link).unwrap();
    write(&link);
    assert_eq!((link.is_symlink(), mode(&link), &*fs::read(&folder.paths[0]).unwrap()), (true, 0o600, &b"new"[..]));
    // As `-o /dev/stdout >> file` does.
    let open = fs::OpenOptions::new().append(true).open(&folder.paths[1]).unwrap();
    write(format!("/dev/fd/{}", open.as_raw_fd()).as_ref());
    assert_eq!(fs::read(&folder.paths[1]).unwrap(), b"kept new");
}
