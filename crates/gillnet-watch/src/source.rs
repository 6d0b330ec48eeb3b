//! Calls to the node, each on a thread of its own: blocks are fetched ahead, and a hung call cannot hold up a stop.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, SystemTime};

use gillnet_chain::{Block, Node};

use crate::Handle;
use crate::error::Halt;

/// The most blocks in flight. Catching up with a distant node is bound by its latency.
const MOST_AHEAD: usize = 8;
const STOP_CHECK: Duration = Duration::from_millis(50);

type Answer<T> = Receiver<Result<T, gillnet_chain::Error>>;

pub(crate) struct Source {
    node: Arc<Node>,
    handle: Handle,
    /// For consecutive numbers.
    ahead: VecDeque<(u64, Answer<Option<Block>>)>,
    /// It starts again from 1 after any trouble, which may be a provider's rate limit.
    width: usize,
}

impl Source {
    pub(crate) fn new(node: Node, handle: Handle) -> Self {
        Self { node: Arc::new(node), handle, ahead: VecDeque::new(), width: 1 }
    }

    pub(crate) fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Node) -> Result<T, gillnet_chain::Error> + Send + 'static,
    ) -> Result<T, Halt> {
        self.wait(&self.start(question))
    }

    /// The block `number`. Those after it, up to `last`, are fetched meanwhile.
    pub(crate) fn block(&mut self, number: u64, last: u64) -> Result<Block, Halt> {
        if self.ahead.front().is_some_and(|front| front.0 != number) {
            self.forget();
        }
        for later in (number..=last).take(self.width).skip(self.ahead.len()) {
            self.ahead.push_back((later, self.start(move |node| node.block(later))));
        }
        let (_, answer) = self.ahead.pop_front().expect("`number` is at most `last`");
        let block = self.wait(&answer)?.ok_or_else(|| missing(number))?;
        self.width = MOST_AHEAD.min(self.width + 1);
        Ok(block)
    }

    /// Drops what was fetched ahead.
    pub(crate) fn forget(&mut self) {
        (self.ahead, self.width) = (VecDeque::new(), 1);
    }

    fn start<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Node) -> Result<T, gillnet_chain::Error> + Send + 'static,
    ) -> Answer<T> {
        let (node, (sender, answer)) = (Arc::clone(&self.node), channel());
        std::thread::spawn(move || drop(sender.send(question(&node))));
        answer
    }

    fn wait<T>(&self, answer: &Answer<T>) -> Result<T, Halt> {
        while !self.handle.is_stopped() {
            match answer.recv_timeout(STOP_CHECK) {
                Ok(result) => {
                    let value = result?;
                    self.handle.lock().heard = Some(SystemTime::now());
                    return Ok(value);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => panic!("a call to the node panicked"),
            }
        }
        Err(Halt::Stopped)
    }
}

/// Behind a load balancer, the node that answers may lag the one that named the head.
pub(crate) fn missing(number: u64) -> Halt {
    Halt::Passing(format!("the node does not have block {number}"))
}
