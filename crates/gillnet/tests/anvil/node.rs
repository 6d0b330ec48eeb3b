//! An anvil process on a free loopback port. Any address can send, and blocks are mined only on request.

use std::fs::{self, File};
use std::process::{Child, Command};

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) use crate::support::wait_for;

pub(crate) const ETH: u128 = 1_000_000_000_000_000_000;

/// The chain's id, and the number and time of its first block.
#[derive(Clone, Copy)]
pub(crate) struct Genesis {
    pub(crate) chain: u64,
    pub(crate) number: u64,
    pub(crate) time: u32,
}

/// A block and a time that fit mainnet, so that the built-in model runs.
pub(crate) const MAINNET: Genesis = Genesis { chain: 1, number: 20_000_000, time: 1_717_281_407 };

pub(crate) struct Anvil {
    pub(crate) url: String,
    genesis: Genesis,
    port: u16,
    process: Option<Child>,
    folder: TempDir,
}

impl Anvil {
    pub(crate) fn start(genesis: Genesis) -> Self {
        let mut anvil = Self { url: String::new(), genesis, port: 0, process: None, folder: TempDir::new().unwrap() };
        anvil.resume();
        anvil
    }

    /// Ends the node, and keeps its chain.
    pub(crate) fn stop(&mut self) {
        let mut process = self.process.take().expect("the node is running");
        // Only an orderly end makes anvil write its state.
        assert!(Command::new("kill").args(["-TERM", &process.id().to_string()]).status().unwrap().success());
        process.wait().unwrap();
    }

    /// Starts a stopped node again, with the same chain at the same URL.
    pub(crate) fn resume(&mut self) {
        let binary = std::env::var_os("GILLNET_ANVIL").expect("GILLNET_ANVIL names anvil: run .ci/integration anvil");
        let (log, Genesis { chain, number, time }) = (self.folder.path().join("log"), self.genesis);
        let flags = format!(
            "--host 127.0.0.1 --port {} --chain-id {chain} --number {number} --timestamp {time} --no-mining \
             --order fifo --auto-impersonate --accounts 1 --threads 1 --gas-limit 1000000000 \
             --state state.json --state-interval 86400 --cache-path cache",
            self.port
        );
        let mut command = Command::new(binary);
        command.args(flags.split(' ')).current_dir(&self.folder).stdout(File::create(&log).unwrap());
        let process = self.process.insert(command.spawn().unwrap());
        self.port = wait_for("anvil to listen", || {
            assert!(process.try_wait().unwrap().is_none(), "anvil ended");
            let text = fs::read_to_string(&log).unwrap();
            text.split_once("Listening on 127.0.0.1:")?.1.split_once('\n')?.0.parse().ok()
        });
        self.url = format!("http://127.0.0.1:{}", self.port);
        // A resumed node's clock would start at the first block again.
        let latest = self.call("eth_getBlockByNumber", json!(["latest", false]));
        self.call("evm_setTime", json!([latest["timestamp"]]));
        self.call("anvil_setBlockTimestampInterval", json!([12]));
    }

    /// The result of a call that must succeed.
    #[track_caller]
    pub(crate) fn call(&self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let mut response = ureq::post(&self.url).content_type("application/json").send(request).unwrap();
        let mut reply: Value = serde_json::from_reader(response.body_mut().as_reader()).unwrap();
        assert!(reply["error"].is_null(), "{method} {params}: {reply}");
        reply["result"].take()
    }

    pub(crate) fn head(&self) -> u64 {
        u64::from_str_radix(&self.call("eth_blockNumber", json!([])).as_str().unwrap()[2..], 16).unwrap()
    }

    /// Queues a transaction for the next block, after giving its sender the means, and returns its hash.
    pub(crate) fn send(&self, mut transaction: Value) -> String {
        self.call("anvil_setBalance", json!([transaction["from"], format!("{:#x}", 1_000_000 * ETH)]));
        if transaction["gas"].is_null() {
            transaction["gas"] = "0xf4240".into();
        }
        self.call("eth_sendTransaction", json!([transaction])).as_str().unwrap().to_owned()
    }

    pub(crate) fn pay(&self, from: &str, to: &str, wei: u128) -> String {
        self.send(json!({"from": from, "to": to, "value": format!("{wei:#x}")}))
    }

    /// Mines what is queued, 12 seconds after the last block, and returns the block's number.
    pub(crate) fn mine(&self) -> u64 {
        self.call("evm_mine", json!([]));
        self.head()
    }

    /// Gives an account this code, in hex that may hold spaces.
    pub(crate) fn set_code(&self, account: &str, code: &str) {
        self.call("anvil_setCode", json!([account, format!("0x{}", code.replace(' ', ""))]));
    }

    /// The URL of a proxy before the node. `odd` sees each request's text first, and may give the reply.
    pub(crate) fn proxy(&self, odd: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> String {
        let url = self.url.clone();
        crate::http::serve(move |_, request| {
            let forward =
                || ureq::post(&url).content_type("application/json").send(request)?.body_mut().read_to_string();
            odd(request)
                .or_else(|| forward().ok())
                .map_or(("502 Bad Gateway", String::new()), |reply| ("200 OK", reply))
        })
    }
}

impl Drop for Anvil {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}
