//! Overlap, row order and format do not change the ledger.

use crate::support::{Folder, address};

const API: &str = "blockNumber,timeStamp,hash,nonce,from,to,contractAddress,value,isError\n\
    $B,$T,#1,4,@a,@b,,1234567891234567891,0\n$B,$T,#2,5,@a,,@c,7,1\n";
const INTERNAL: &str = "blockNumber,timeStamp,hash,from,to,value,type,traceId,isError,errCode\n";

/// The summary, which must not depend on the order of the files.
fn merged(files: &[&str]) -> String {
    let reversed: Vec<&str> = files.iter().rev().copied().collect();
    assert_eq!(Folder::of(files).ledger(), Folder::of(&reversed).ledger());
    Folder::of(files).summary()
}

#[test]
fn the_most_exact_copy_stands_and_gains_what_the_others_know() {
    let page = "Transaction Hash,Status,Blockno,DateTime (UTC),From,From_Nametag,To,Amount,Txn Fee\n\
        #1,Success,$B,2023-08-26 16:21:35,@a,,@b,1.23456789 ETH,0\n#2,Fail,$B,2023-08-26 16:21:35,@a,,Create: X,0 ETH,0";
    let sheet = "hash,from,to,value,gas,block_number,time\n#1,@a,@b,1.23E+18,21000,$B,8/26/2023 16:21";
    assert_eq!(merged(&[API, page, sheet]), "tx a>b 1234567891234567891; tx a>c 7 failed");
    let folder = Folder::of(&[API, page, sheet]);
    let (found, first) = (folder.inspect(), folder.ledger().transfer(0));
    assert_eq!((found.rows, found.merged, first.nonce, first.gas), (2, 3, Some(4), Some(21_000)));
}

#[test]
fn a_date_in_local_time_gives_way_to_a_unix_time() {
    let local = "hash,from,to,value_wei,time\n#1,@a,@b,1234567891234567891,2023-08-27 01:21:35";
    assert_eq!(merged(&[API, local]), Folder::of(&[API]).summary());
}

#[test]
fn a_row_without_a_hash_does_not_take_another_s_twin() {
    let table = |first: &str| format!("hash,from,to,value_wei,time\n{first},@a,@b,5,$T\n#1,@a,@b,5,$T");
    assert_eq!(merged(&[&table(""), &table("#2")]), "tx a>b 5; tx a>b 5");
}

#[test]
fn a_transaction_repeated_within_a_file_counts_once() {
    let (header, rows) = API.split_once('\n').unwrap();
    assert_eq!(Folder::of(&[&format!("{header}\n{rows}{rows}")]).ledger(), Folder::of(&[API]).ledger());
}

#[test]
fn equal_transfers_within_a_transaction_do_not_merge() {
    let calls = |count| format!("{INTERNAL}{}", "$B,$T,#1,@a,@b,5,call,0_1,0,\n".repeat(count));
    assert_eq!(merged(&[&calls(2), &calls(3), &calls(1)]), ["call a>b 5"; 3].join("; "));
    assert_eq!(Folder::of(&[&calls(900), &calls(1000), &calls(950)]).ledger().len(), 1000);
    let bare = |count| format!("from,to,value_wei,time\n{}", "@a,@b,5,$T\n".repeat(count));
    assert_eq!(merged(&[&bare(2), &bare(2)]), "tx a>b 5; tx a>b 5");
}

#[test]
fn transfers_that_only_look_alike_stay_apart() {
    let call = format!("{INTERNAL}$B,$T,#1,@a,@b,1234567891234567891,call,0,0,");
    assert_eq!(Folder::of(&[API, &call]).ledger().len(), 3);
    assert_eq!(Folder::of(&[API, &API.replace("#1", "#3")]).ledger().len(), 3);
    let log = |index: u32, token: &str| {
        format!("token_address,from,to,value,hash,log_index,time\n{token},@a,@b,5,#1,{index},$T")
    };
    assert_eq!(merged(&[&log(1, "@c"), &log(2, "@c"), &log(2, "@c")]), "token a>b 5; token a>b 5");
    assert_eq!(Folder::of(&[&log(1, "@c"), &log(1, "@d")]).ledger().len(), 2);
}

#[test]
fn a_token_transfer_is_the_same_in_whole_tokens_and_in_its_smallest_unit() {
    let web = "Txhash,Blockno,UnixTimestamp,From,To,TokenValue,ContractAddress,TokenSymbol\n#1,$B,$T,@a,@b,2.5,@c,USDC";
    let api = "blockNumber,timeStamp,hash,from,to,contractAddress,value,tokenSymbol,tokenDecimal\n$B,$T,#1,@a,@b,@c,2500000,USDC,6";
    assert_eq!(merged(&[web, api]), "token a>b 2500000");
    let found = Folder::of(&[web, api, API]);
    assert_eq!(found.inspect().wei.unwrap(), "1234567891234567891");
    assert_eq!(found.ledger().transfer(1).sender, Some(address('a')));
}

#[test]
fn eth_listed_as_a_token_counts_once() {
    let tokens = "blockNumber,timeStamp,hash,from,to,contractAddress,value,tokenSymbol,tokenDecimal\n\
        $B,$T,#1,@a,@b,0xfffffffffffffffffffffffffffffffffffffffe,1234567891234567891,ETH,18\n\
        $B,$T,#3,@d,@a,0xfffffffffffffffffffffffffffffffffffffffe,9,ETH,18\n$B,$T,#4,@d,@a,@e,9,ETH,18";
    assert_eq!(merged(&[API, tokens]), "call d>a 9; token d>a 9; tx a>b 1234567891234567891; tx a>c 7 failed");
}

#[test]
fn a_large_file_equals_its_shuffled_and_overlapping_pieces() {
    let line =
        |n: u64| (format!("0x{:064x}", n + 1), 18_000_000 + n / 40, 1_693_066_895 + n / 40 * 12, n * n % 997, n % 5003);
    let csv = |n| {
        let (hash, block, time, from, to) = line(n);
        format!("{hash},{block},{time},0x{from:040x},0x{to:040x},{n},\"a\nb\"\n")
    };
    let json = |n| {
        let (hash, block, time, from, to) = line(n);
        let gap = if n % 100 == 0 { " " } else { "" };
        format!(
            "{{\"hash\":\"{hash}\",\"block\":{gap}{block},\"timestamp\":{time},\"from\":\"0x{from:040x}\",\"to\":\"0x{to:040x}\",\"value\":{n}}}\n"
        )
    };
    let header = "hash,block,timestamp,from,to,value,memo\n";
    let whole =
        Folder::of(&[]).bytes("all", (header.to_owned() + &(0..30_000).map(csv).collect::<String>()).as_bytes());
    let shuffled = (0..20_000).map(|n| n * 7919 % 20_000);
    let pieces = Folder::of(&[]).bytes("a", (header.to_owned() + &shuffled.map(csv).collect::<String>()).as_bytes());
    let pieces = pieces.bytes("b", (15_000..30_000).rev().map(json).collect::<String>().as_bytes());
    assert_eq!(whole.inspect().wei.unwrap(), (0..30_000u64).sum::<u64>().to_string());
    assert!(whole.ledger() == pieces.ledger());
}
