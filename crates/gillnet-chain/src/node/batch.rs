//! Many calls of one method, in batches as large as the node takes.

use std::sync::atomic::Ordering::Relaxed;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Node;
use super::rpc::{Answer, Reply, request};
use crate::Error;
use crate::endpoint::mentions;

/// Erigon's default limit; Geth's is 1,000.
pub(super) const LARGEST: usize = 100;
const SMALLEST_FOR_RATE: usize = 10;
/// What Geth gives the calls that its reply has no room for.
const RESPONSE_TOO_LARGE: i64 = -32003;

impl Node {
    /// An answer for each of `params`, in their order.
    pub(super) fn ask_each<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &[Value],
    ) -> Result<Vec<Answer<T>>, Error> {
        let (mut answers, mut size) = (Vec::with_capacity(params.len()), self.batch_size.load(Relaxed));
        while let Some(batch) = params[answers.len()..].chunks(size).next() {
            if let [only] = batch {
                answers.push(self.ask(method, only)?);
                continue;
            }
            let requests: Value = batch.iter().enumerate().map(|(id, params)| request(id, method, params)).collect();
            let received = self.endpoint.post(&requests.to_string())?;
            if received.status == 429 {
                // A provider counts each call, so a batch above its rate would never pass.
                self.batch_size.fetch_min((batch.len() / 2).max(SMALLEST_FOR_RATE), Relaxed);
                return Err(self.endpoint.passing(&format!("{method}: HTTP 429")));
            }
            match in_order(&received.text, batch.len()).filter(|_| received.status == 200) {
                Some(whole) => answers.extend(whole),
                // Each client words its limit differently, and a single call shows any other trouble.
                None => {
                    size = batch.len() / 2;
                    if received.status == 413 || mentions(&received.text, &["batch", "too large"]) {
                        self.batch_size.fetch_min(size, Relaxed);
                    }
                }
            }
        }
        Ok(answers)
    }
}

/// Replies come in any order. `None` unless each call has its own.
fn in_order<T: DeserializeOwned>(text: &str, calls: usize) -> Option<Vec<Answer<T>>> {
    let mut replies: Vec<Reply<T>> = serde_json::from_str(text).ok()?;
    replies.sort_by_key(|reply| reply.id.as_u64());
    if !replies.iter().map(|reply| reply.id.as_u64()).eq((0..calls as u64).map(Some)) {
        return None;
    }
    let answers: Vec<Answer<T>> = replies.into_iter().map(|reply| reply.answer(200)).collect();
    let mut faults = answers.iter().filter_map(|answer| answer.as_ref().err());
    let too_large = faults.any(|fault| {
        (fault.code == RESPONSE_TOO_LARGE && mentions(&fault.message, &["too large"]))
            || (!fault.is_of_contract() && mentions(&fault.message, &["batch"]))
    });
    (!too_large).then_some(answers)
}
