//! The CSV files.

use gillnet_sim::Chain;

use crate::simulate;

fn files(mut chain: Chain) -> (String, String) {
    let (mut transactions, mut labels) = (Vec::new(), Vec::new());
    chain.write_transactions(&mut transactions, |_, _| ()).unwrap();
    chain.write_labels(&mut labels).unwrap();
    (String::from_utf8(transactions).unwrap(), String::from_utf8(labels).unwrap())
}

#[test]
fn the_seed_alone_decides_the_bytes() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let first = files(simulate(1_000, 10_000, 7));
    assert!(first == one_thread.install(|| files(simulate(1_000, 10_000, 7))));
    assert!(first.0 != files(simulate(1_000, 10_000, 8)).0);
}

#[test]
fn files_hold_what_the_iterator_gives() {
    for transfers in [500, 8_192, 10_000] {
        let chain = simulate(1_000, transfers, 3);
        let (transactions, labels) = files(chain.clone());

        let mut label_lines: Vec<_> = labels.lines().collect();
        assert_eq!(label_lines.remove(0), "address,label");
        label_lines.sort_unstable();
        let expected = chain.labels().into_iter().map(|(address, label)| format!("{address},{}", label.name()));
        assert!(expected.map(|line| line.to_lowercase()).eq(label_lines));

        let mut expected = String::from("hash,block,timestamp,from,to,value\n");
        for row in chain {
            let (hash, block, from, to) = (row.hash.unwrap(), row.block.unwrap(), row.from.unwrap(), row.to.unwrap());
            expected += &format!("{hash:#x},{block},{},{from:#x},{to:#x},{}\n", row.time, row.amount);
        }
        assert!(transactions == expected);
    }
}

#[test]
fn a_full_destination_is_an_error() {
    let mut chain = simulate(100, 1_000, 0);
    assert!(chain.write_transactions(&mut [0; 1_000][..], |_, _| ()).is_err());
    assert!(chain.write_labels(&mut [0; 1_000][..]).is_err());
}
