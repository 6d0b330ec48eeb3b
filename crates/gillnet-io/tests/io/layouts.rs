//! Each tool's layout, written from its documentation or source. In a summary, 1500m is 1.5 times 10^18.

use crate::support::{Folder, address, expand, transfers};

const TRANSFER: &str = "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";

pub(crate) fn word(hex: &str) -> String {
    format!("0x{:0>64}", expand(hex).trim_start_matches("0x"))
}

/// A JSON-RPC log of a transfer within transaction #1.
pub(crate) fn log(contract: &str, from: &str, to: &str, amount: &str, index: u32) -> String {
    let (from, to, data) = (word(from), word(to), word(amount));
    format!(
        r##"{{"address":"{contract}","topics":["{TRANSFER}","{from}","{to}"],"data":"{data}","blockNumber":"0x112a880",
        "transactionHash":"#1","transactionIndex":"0x0","logIndex":"{index:#x}","removed":false}}"##
    )
}

#[track_caller]
fn check(files: &[&str], layout: &str, expected: &str) {
    let folder = Folder::of(files);
    assert_eq!((folder.inspect().recognised[0].layout, &*folder.summary()), (layout, expected));
}

#[test]
fn etherscan_web() {
    let name = "Etherscan CSV export";
    let old = "Txhash,Blockno,UnixTimestamp,DateTime,From,To,ContractAddress,Value_IN(ETH),Value_OUT(ETH),\
        CurrentValue @ $1800.5/Eth,TxnFee(ETH),Status,ErrCode\n\
        #1,$B,$T,8/26/2023 4:21:35 PM,@a,@b,,2,0,1,0.1,Error(1),Reverted,Transfer\n\
        #2,$B,$T,x,@b,@c,,0,1.5,1,0.1,Error(0),Out of gas\n#3,$B,$T,x,@b,,@d,0,0,0,0.1,,\n#4,$B,$T,x,@b,@b,,3,3,0,0,,";
    check(&[old], name, "tx a>b 2000m; tx b>b 3000m; tx b>c 1500m failed; tx b>d 0");
    let internal = "Transaction Hash,Blockno,UnixTimestamp,ParentTxFrom,ParentTxTo,ParentTxETH_Value,From,TxTo,\
        ContractAddress,Value_IN(ETH),Value_OUT(ETH),Status,ErrCode,Type\n\
        #1,$B,$T,@e,@a,9,@a,@b,,1,0,0,,call,\n#2,$B,$T,@e,@a,9,@a,@b,,2,0,1,Reverted,call,";
    check(&[internal], name, "call a>b 1000m; call a>b 2000m failed");
    assert_eq!(Folder::of(&[internal]).ledger().transfer(0).sender, Some(address('e')));
    let tokens = "Txhash,UnixTimestamp,DateTime,From,To,Value,ContractAddress,TokenName,TokenSymbol\n\
        #1,$T,x,@a,@b,\"1,000\",@c,Ether,ETH";
    check(&[tokens], name, "token a>b 1000000m");
    let nfts = "Transaction Hash,Blockno,UnixTimestamp,From,To,ContractAddress,TokenName,TokenSymbol,Token ID,Type,Quantity\n\
        #1,$B,$T,@a,@b,@c,Art,ART,0,1155,3";
    check(&[nfts], name, "nft a>b 3");
}

#[test]
fn etherscan_page_data() {
    let header =
        "Transaction Hash,Status,Method,Blockno,DateTime (UTC),From,From_Nametag,To,To_Nametag,Amount,Value (USD)";
    let row = |amount: &str, last: &str| {
        format!("#1,Success,Transfer,$B,2023-08-26 16:21:35,@a,,@b,,\"{amount}\",$1,{last}\n")
    };
    let name = "Etherscan page data";
    let rows = [row("1,200 ETH", "0.1"), row("7 wei", "0.1").replace("#1", "#2").replace("Success", "Fail")].concat();
    check(&[&format!("{header},Txn Fee\n{rows}")], name, "tx a>b 1200000m; tx a>b 7 failed");
    let tokens = format!("{header},Token\n{}", row("5", "Ether(ETH)"));
    check(&[&tokens], name, "token a>b 5000m");
    assert_eq!(Folder::of(&[&tokens]).ledger().transfer(0).token.unwrap().symbol, "ETH");
    let filter = "Txn Hash,Type,Block,DateTime (UTC),From,From_Nametag,To,Amount,Asset\n\
        #1,Internal,$B,2023-08-26 16:21:35,@a,,@b,1,ETH\n#1,ERC-20,$B,2023-08-26 16:21:35,@a,,@b,2,USDT";
    check(&[filter], name, "call a>b 1000m; token a>b 2000m");
}

#[test]
fn blockscout() {
    let csv = "TxHash,BlockNumber,UnixTimestamp,FromAddress,ToAddress,ContractAddress,Type,Value,Fee,Status,ErrCode\n\
        #1,$B,2023-08-26 16:21:35.000000Z,@a,@b,,IN,5,1,ok,\n#2,$B,2023-08-26 16:21:35.000000Z,@b,,@c,OUT,6,1,error,out of gas";
    check(&[csv], "Blockscout CSV export", "tx a>b 5; tx b>c 6 failed");
    let internal = "TxHash,Index,BlockNumber,TxIndex,UnixTimestamp,FromAddress,ToAddress,ContractAddress,Type,CallType,Value,ErrCode\n\
        #1,1,$B,0,2023-08-26 16:21:35Z,@a,@b,,call,call,5,\n#1,2,$B,0,2023-08-26 16:21:35Z,@a,@b,,call,call,6,Reverted";
    check(&[internal], "Blockscout CSV export", "call a>b 5; call a>b 6 failed");
    let rest = r##"{"items":[{"hash":"#1","block_number":$B,"timestamp":"2023-08-26T16:21:35.000000Z","status":"ok",
        "from":{"hash":"@a","name":null},"to":{"hash":"@b"},"value":"5","nonce":1,"type":2},
        {"transaction_hash":"#1","timestamp":"2023-08-26T16:21:35Z","from":{"hash":"@b"},"to":{"hash":"@c"},"log_index":4,
        "token":{"address_hash":"@d","symbol":"X","decimals":"6"},"total":{"value":"7"},"type":"token_transfer"}],
        "next_page_params":null}"##;
    check(&[rest], "Blockscout REST API", "token b>c 7; tx a>b 5");
}

#[test]
fn bigquery_json_leaves_out_nulls() {
    let lines = r##"{"hash":"#1","nonce":"0","from_address":"@a","value":"5","receipt_contract_address":"@c","receipt_status":"1","block_timestamp":"2023-08-26 16:21:35 UTC","block_number":"$B"}
        {"hash":"#2","nonce":"1","from_address":"@a","to_address":"@b","value":"6.0E+18","receipt_status":"0","block_timestamp":"2023-08-26 16:21:35 UTC","block_number":"$B"}"##;
    check(&[lines], "ethereum-etl or BigQuery", "tx a>b 6000m failed; tx a>c 5");
}

#[test]
fn a_filled_in_status_before_byzantium_is_no_failure() {
    let csv = "blockNumber,timeStamp,from,to,value,isError,txreceipt_status\n1000000,1455404053,@a,@b,5,0,0.0";
    assert!(!Folder::of(&[csv]).ledger().transfer(0).failed);
    assert!(Folder::of(&[&csv.replace("1000000,1455404053", "7,$T")]).ledger().transfer(0).failed);
}

#[test]
fn dune() {
    let old = expand(
        "block_time,block_number,nonce,index,success,from,to,value,hash\n2023-08-26 16:21:35.000 UTC,$B,0,3,false,@a,@b,5,#1",
    );
    check(&[&old.replace("0x", "\\x")], "Dune", "tx a>b 5 failed");
    let traces = "block_time,block_number,value,success,tx_success,error,tx_hash,from,to,trace_address,type,address,call_type,refund_address\n\
        2023-08-26 16:21:35,$B,1,true,true,,#1,@a,@b,[],call,,call,\n\
        2023-08-26 16:21:35,$B,1,true,true,,#1,@b,@c,[0],call,,delegatecall,\n\
        2023-08-26 16:21:35,$B,2,false,true,Reverted,#1,@b,@d,[1],call,,call,\n\
        2023-08-26 16:21:35,$B,3,true,true,,#1,@d,@e,[1 0],call,,call,\n\
        2023-08-26 16:21:35,$B,4,true,true,,#1,@b,,[10],create,@f,,\n\
        2023-08-26 16:21:35,$B,4,true,true,,#1,,,[10 0],suicide,@f,,@a";
    check(&[traces], "Dune", "call b>c 0; call b>d 2 failed; call b>f 4; call d>e 3 failed; call f>a 4; tx a>b 1");
    let api = r##"{"execution_id":"x","result":{"rows":[{"contract_address":"@c","evt_tx_hash":"#1","evt_index":2,
        "evt_block_time":"2023-08-26 16:21:35.000 UTC","from":"@a","to":"@c","value":"9"}],"metadata":{"column_names":["from"]}}}"##;
    check(&[api], "Dune", "token a>c 9");
    let spell = "blockchain,block_time,tx_hash,evt_index,from,to,contract_address,symbol,amount_raw,amount,amount_usd\n\
        ethereum,2023-08-26 16:21:35,#1,,@a,@b,,ETH,5,5e-18,0\nethereum,2023-08-26 16:21:35,#1,3,@a,@b,@c,ETH,6,0.6,0";
    check(&[spell], "Dune", "call a>b 5; token a>b 6");
}

#[test]
fn cryo_takes_times_from_its_blocks() {
    let blocks =
        "block_hash,author,block_number,gas_used,extra_data,timestamp,base_fee_per_gas,chain_id\n#9,@f,$B,1,0x,$T,1,1";
    let transactions = "block_number,transaction_index,transaction_hash,nonce,from_address,to_address,value_binary,value_string,\
        value_f64,input,gas_limit,gas_used,gas_price,success,chain_id\n$B,0,#1,0,@a,@b,0x05,5,5.0,0x,21000,21000,7,true,1";
    let native = "block_number,transaction_index,transfer_index,transaction_hash,from_address,to_address,value_string\n\
        $B,0,0,#1,@a,@b,5\n$B,0,1,#1,@b,@c,4";
    let tokens = "block_number,transaction_index,log_index,transaction_hash,erc20,from_address,to_address,value_string\n$B,0,0,#1,@d,@b,@a,3";
    let traces = "action_from,action_to,action_value,action_call_type,action_type,result_address,trace_address,subtraces,\
        transaction_hash,block_number,error\n@a,@b,5,call,call,,,1,#1,$B,\n@b,@c,4,call,call,,0,0,#1,$B,\n@b,@e,4,delegate_call,call,,1,0,#1,$B,";
    check(&[transactions, native, tokens, blocks], "cryo", "call b>c 4; token b>a 3; tx a>b 5");
    check(&[traces, native, blocks], "cryo", "call b>c 4; call b>e 0; tx a>b 5");
    let all = transfers(&Folder::of(&[transactions, tokens, blocks]).ledger());
    assert_eq!((all[0].gas, all[0].gas_price, all[1].sender), (Some(21_000), Some(7), Some(address('a'))));
}

#[test]
fn xblock() {
    let normal = "blockNumber,timestamp,transactionHash,from,to,toCreate,fromIsContract,toIsContract,value,gasLimit,gasPrice,\
        gasUsed,callingFunction,isError\n$B,$T,#1,@a,None,@b,0,0,5,1,1,1,0x,None\n$B,$T,#2,@a,@c,None,0,0,6,1,1,1,0x,Out of gas";
    check(&[normal], "XBlock-ETH", "tx a>b 5; tx a>c 6 failed");
    let internal = "blockNumber,timestamp,transactionHash,typeTraceAddress,from,to,fromIsContract,toIsContract,value,isError\n\
        $B,$T,#1,call_0_1,@a,@b,1,0,5,None\n$B,$T,#1,call_0_2,@a,@b,1,0,5,None";
    check(&[internal], "XBlock-ETH", "call a>b 5; call a>b 5");
    let tokens = "blockNumber,timestamp,transactionHash,tokenAddress,from,to,fromIsContract,toIsContract,amount\n$B,$T,#1,@c,@a,@b,0,0,5";
    check(&[tokens, &tokens.replace("amount", "tokenId").replace("@c", "@d")], "XBlock-ETH", "nft a>b 1; token a>b 5");
    check(
        &["TxHash,BlockHeight,TimeStamp,From,To,Value,ContractAddress,Input,isError\n#1,$B,$T,@a,@b,2,,0x,0"],
        "XBlock",
        "tx a>b 2000m",
    );
}

#[test]
fn blockchair() {
    let transactions = "block_id,index,hash,time,failed,type,sender,recipient,value,value_usd,internal_value,gas_used\n\
        $B,0,#1,2023-08-26 16:21:35,1,call,@a,@b,5,0.1,5,1\n$B,\\N,\\N,2023-08-26 16:21:35,\\N,synthetic_coinbase,\\N,@c,6,0.1,6,\\N";
    check(&[&transactions.replace(',', "\t")], "Blockchair", "call ->c 6; tx a>b 5 failed");
    let calls = "block_id,transaction_hash,index,depth,time,failed,type,sender,recipient,value,transferred\n\
        $B,#1,0,0,2023-08-26 16:21:35,0,call,@a,@b,5,1\n$B,#1,0.0,1,2023-08-26 16:21:35,0,call,@b,@c,4,1";
    check(&[&calls.replace(',', "\t")], "Blockchair", "call b>c 4; tx a>b 5");
}

#[test]
fn a_node_s_blocks_receipts_and_call_trees() {
    let block = r##"{"jsonrpc":"2.0","id":1,"result":{"number":"0x112a880","timestamp":"0x64ea268f","hash":"#9","logsBloom":"0x",
        "withdrawals":[{"address":"@f","amount":"0x1"}],"transactions":[
        {"hash":"#1","from":"@a","to":"@b","value":"0x5","nonce":"0x0","gas":"0x1","input":"0x","chainId":"0x1"},
        {"hash":"#2","from":"@a","to":null,"value":"0x0","nonce":"0x1","gas":"0x1","input":"0x"},
        {"hash":"#3","from":"@a","to":"@b","value":"0x9","nonce":"0x2","gas":"0x1","input":"0x"}]}}"##;
    let eth = "0xfffffffffffffffffffffffffffffffffffffffe";
    let logs = [
        log(eth, "@a", "@b", "5", 0),
        log(eth, "@b", "@c", "2", 1),
        log(eth, "@b", "@c", "2", 2),
        log("@e", "@b", "@a", "7", 3),
    ];
    let receipts = format!(
        r##"[{{"transactionHash":"#1","status":"0x1","from":"@a","to":"@b","logs":[{}]}},
        {{"transactionHash":"#2","status":"0x1","from":"@a","to":null,"contractAddress":"@d","logs":[]}},
        {{"transactionHash":"#3","status":"0x0","from":"@a","to":"@b","logs":[]}}]"##,
        logs.join(",")
    );
    let expected = "call b>c 2; call b>c 2; token b>a 7; tx a>b 5; tx a>b 9 failed; tx a>d 0";
    check(&[block, &receipts], "JSON-RPC", expected);
    check(&[&format!(r#"{{"block":{block},"receipts":{receipts}}}"#)], "JSON-RPC", expected);
    assert_eq!(Folder::of(&[block, &receipts]).inspect().rows, 3);

    let frame = |rest: &str| format!(r#"{{"type":"CALL","gasUsed":"0x1","input":"0x",{rest}}}"#);
    let paid = frame(r#""from":"@b","to":"@c","value":"0x2""#);
    let undone = frame(&format!(r#""from":"@b","to":"@b","error":"execution reverted","calls":[{paid}]"#));
    let top = frame(&format!(r#""from":"@a","to":"@b","value":"0x5","calls":[{paid},{undone},{paid}]"#));
    let traces = format!(r##"{{"jsonrpc":"2.0","result":[{{"txHash":"#1","result":{top}}}]}}"##);
    check(
        &[block, &receipts, &traces],
        "JSON-RPC",
        &format!("call b>b 0 failed; {}", expected.replace("2; token", "2; call b>c 2 failed; token")),
    );
}

#[test]
fn tables_of_logs() {
    let (from, to, data) = (word("@a"), word("@b"), word("7"));
    let etl = format!(
        "log_index,transaction_hash,block_timestamp,address,data,topics\n0,#1,$T,@c,{data},\"{TRANSFER},{from},{to}\"\n1,#1,$T,@c,0x,#2"
    );
    check(&[&etl], "JSON-RPC", "token a>b 7");
    let dune = format!(
        "block_time,contract_address,topic0,topic1,topic2,topic3,data,tx_hash,index\n$T,@c,{TRANSFER},{from},{to},{data},0x,#1,0"
    );
    check(&[&dune], "Dune", "nft a>b 1");
}

#[test]
fn alchemy() {
    let reply = r##"{"jsonrpc":"2.0","result":{"transfers":[{"blockNum":"0x112a880","hash":"#1","from":"@a","to":"@b","value":0.5,
        "asset":"ETH","category":"internal","tokenId":null,"rawContract":{"value":"0x6f05b59d3b20000","address":null,"decimal":"0x12"},
        "metadata":{"blockTimestamp":"2023-08-26T16:21:35.000Z"}}]}}"##;
    check(&[reply], "Alchemy", "call a>b 500m");
}

#[test]
fn plain_tables() {
    for (table, expected) in [
        ("Sender,Receiver,Amount (ETH),Date\n@a,@b,2,2023-08-26T18:21:35+02:00", "tx a>b 2000m"),
        ("src|dst|value_gwei|ts\n@a|@b|1.5|$T000", "tx a>b 1500000000"),
        ("from,to,value,timestamp\n@a,@b,2,$T\n@a,@c,0.5,$T", "tx a>b 2000m; tx a>c 500m"),
        ("from,to,value,timestamp\n@a,@b,2,$T\n@a,@c,5e17,$T", "tx a>b 2; tx a>c 500m"),
        ("from,to,value in wei,date,time\n@a,@b,2,26/08/2023,16:21:35", "tx a>b 2"),
        (
            "from,to,amount,currency,time\n@a,@b,1.5,ETH,$T\n@a,@b,900000000,USDT,$T",
            "token a>b 900000000; tx a>b 1500m",
        ),
        ("from,to,amount,time\n@a,@b,1 ETH,$T\n@a,@b,9 USDT,$T", "token a>b 9000m; tx a>b 1000m"),
        ("from,to,amount,token,decimals,time\n@a,@b,1.5,@c,2,$T\n@a,@b,3,@c,2,$T", "token a>b 150; token a>b 300"),
    ] {
        check(&[table], "plain table", expected);
    }
    check(&["hash,block,timestamp,from,to,value\n,,$T,@a,@b,2"], "Gillnet", "tx a>b 2");
}

#[test]
fn columns_can_be_named() {
    let folder = Folder::of(&["von,nach,Betrag (ETH),value,Zeit,status\n@a,@b,2,9,$T,archived"]);
    let choices = ["from=von", "recipient=Nach", "value=Betrag (ETH)", "time=Zeit", "status="];
    assert_eq!(
        folder.with(|options| options.columns = choices.map(|choice| choice.parse().unwrap()).into()).summary(),
        "tx a>b 2000m"
    );
}
