//! Jobs that cannot finish: too little memory, a full disk, Ctrl-C.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::support::{Ran, Scratch};

fn files(scratch: &Scratch, folder: &str) -> usize {
    std::fs::read_dir(scratch.path(folder)).map_or(0, Iterator::count)
}

#[test]
fn a_job_too_large_for_memory_says_what_would_fit() {
    let scratch = Scratch::new();
    scratch.ok("simulate --accounts 30000 --transfers 70000 -o chain");
    for (line, gigabytes, job) in [
        ("scan chain/transactions.csv -o out.csv", "0.004", "reading the input"),
        ("features chain/transactions.csv --set history -o out.csv", "0.012", "computing these features"),
        ("train chain/transactions.csv --labels chain/labels.csv --method rntn -o out.csv", "0.012", "method rntn"),
        ("simulate --accounts 90000000 --transfers 90000000 -o other", "0.1", "simulating"),
    ] {
        let ran: Ran = scratch.command(line).env("GILLNET_MEMORY_GB", gigabytes).output().unwrap().into();
        assert_eq!(ran.status, 2, "{line}");
        assert!(
            ran.stderr.contains(&format!("{job} needs at least")) && ran.stderr.contains("would fit"),
            "{}",
            ran.stderr
        );
        assert_eq!(files(&scratch, "."), 1);
    }
}

#[test]
fn a_write_that_fails_keeps_the_old_file() {
    let scratch = Scratch::simulated();
    scratch.write("out.csv", "old");
    // With the signal ignored, a write past the size limit fails as one to a full disk does.
    let line = "trap '' XFSZ; ulimit -f 8; exec \"$0\" convert chain/transactions.csv -o out.csv";
    let mut shell = Command::new("sh");
    let ran: Ran =
        shell.args(["-c", line, env!("CARGO_BIN_EXE_gillnet")]).current_dir(scratch.path(".")).output().unwrap().into();
    assert_eq!((ran.status, scratch.read("out.csv").as_str(), files(&scratch, ".")), (2, "old", 2), "{}", ran.stderr);
}

#[test]
fn an_interrupted_write_leaves_nothing_behind() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let scratch = Scratch::new();
        let mut child = scratch.command("simulate --accounts 1000 --transfers 100000000 -q -o chain").spawn().unwrap();
        while files(&scratch, "chain") == 0 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
        assert_eq!((child.wait().unwrap().signal(), files(&scratch, "chain")), (Some(number), 0));
    }
}
