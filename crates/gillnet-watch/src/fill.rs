//! Fills in, from the explorer, the earlier history of accounts that were met in mid-life.
//!
//! Mainnet shows more such accounts in a day than a free key has calls. So those that the model doubts are asked about
//! first, their alerts waiting for the answer, and other senders get at most half of the budget. The chain never waits.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::SystemTime;

use gillnet_chain::{Block, Explorer};
use gillnet_detect::scan::{Basis, Brief, Judge, Options, Risk, Verdict, scan};
use gillnet_features::Monitor;
use gillnet_features::history::SMALLEST_WEI;
use gillnet_ledger::{Address, Claim, Coverage, Kind, Ledger, Row, U256};

use crate::alerts::Review;
use crate::event::Seen;
use crate::store::{Fill, Store};
use crate::window::Window;
use crate::{Error, Event};

const HOUR: u64 = 3_600;
/// The model reads an account's latest 1,000 payments, which lie among transactions that move nothing.
const MOST_ROWS: usize = 2_000;
/// Other senders are asked about only while the queue is shorter than this, as doubted accounts wait behind them.
const SHORT_QUEUE: usize = 4;
/// How many seconds the explorer is left alone after it fails.
const REST: u64 = 600;

pub(crate) struct Answer {
    address: Address,
    /// The block at which the history ends, itself left out.
    before: u64,
    history: Option<Ledger>,
}

pub(crate) struct Filler {
    questions: Sender<(Address, u64)>,
    answers: Receiver<Answer>,
    pending: HashSet<Address>,
    hourly: usize,
    /// When each question of the last hour was asked.
    asked: VecDeque<u64>,
}

impl Filler {
    pub(crate) fn new(
        explorer: Arc<Explorer>,
        hourly: usize,
        store: &Store,
        monitor: Arc<Monitor>,
    ) -> Result<Self, Error> {
        let ((questions, queue), (results, answers)) = (channel::<(Address, u64)>(), channel());
        std::thread::spawn(move || {
            let mut rested = 0;
            for (address, before) in queue {
                let fetched = (now() >= rested).then(|| explorer.latest_transactions(address, before - 1, MOST_ROWS));
                if let Some(Err(cause)) = &fetched {
                    monitor.log(&format!("warning: alerts rest on partial histories for a while, as {cause}"));
                    rested = now() + REST;
                }
                let history = fetched.and_then(Result::ok);
                if results.send(Answer { address, before, history }).is_err() {
                    break;
                }
            }
        });
        let asked = store.fill_times(now().saturating_sub(HOUR))?.into();
        Ok(Self { questions, answers, pending: HashSet::new(), hourly, asked })
    }

    /// Whether the model alone decides for the account, and ranks what it has seen at `medium` or above.
    pub(crate) fn is_in_doubt(judge: &Judge, brief: Brief) -> bool {
        is_up_to_the_model(brief) && brief.score.is_some_and(|score| judge.card().tiers.risk(score) >= Risk::Medium)
    }

    /// Whether the account's whole history, and not the retained part, decides its alert. It asks for that if need be.
    pub(crate) fn holds(&mut self, review: &Review, address: Address) -> Result<bool, Error> {
        self.consider(review, address, self.hourly)
    }

    /// Spends spare budget on the block's other senders.
    pub(crate) fn sample(&mut self, review: &Review, block: &Block) -> Result<(), Error> {
        let payments = block.transfers.iter().filter(|transfer| {
            transfer.kind == Kind::Transaction && !transfer.failed && transfer.amount >= U256::from(SMALLEST_WEI)
        });
        for address in payments.filter_map(|transfer| transfer.from) {
            if self.pending.len() >= SHORT_QUEUE || self.spent() >= self.hourly / 2 {
                break;
            }
            if is_up_to_the_model(review.judge.brief(address)) && !review.is_alerted(address, review.alert_on)? {
                self.consider(review, address, self.hourly / 2)?;
            }
        }
        Ok(())
    }

    fn consider(&mut self, review: &Review, address: Address, budget: usize) -> Result<bool, Error> {
        if self.pending.contains(&address) {
            return Ok(true);
        }
        // An answer holds until the account has half as many transfers again.
        let transfers = rows(review.judge.ledger(), address).len();
        if let Some(fill) = review.store.fill(address)?.filter(|fill| 2 * transfers < 3 * fill.transfers) {
            return Ok(fill.answered);
        }
        if review.first == 0 || self.spent() >= budget || review.judge.is_new(address) {
            return Ok(false);
        }
        self.questions.send((address, review.first)).expect("the explorer's thread outlives its queue");
        self.asked.push_back(now());
        self.pending.insert(address);
        Ok(true)
    }

    fn spent(&mut self) -> usize {
        let since = now().saturating_sub(HOUR);
        self.asked.drain(..self.asked.partition_point(|&time| time < since));
        self.asked.len()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    pub(crate) fn answers(&mut self) -> Vec<Answer> {
        self.answers.try_iter().collect()
    }

    /// Raises the alert that the answer calls for. Without an answer, the retained history decides.
    pub(crate) fn settle(&mut self, review: &Review, window: &Window, answer: Answer) -> Result<Vec<Event>, Error> {
        let Answer { address, before, history } = answer;
        self.pending.remove(&address);
        // If blocks have expired since the question, the two parts no longer meet.
        if before == review.first {
            let (ledger, history) =
                (review.judge.ledger(), history.filter(|_| is_up_to_the_model(review.judge.brief(address))));
            let verdict = history.map(|earlier| judge_whole(&earlier, ledger, address, window)).transpose()?;
            // The latest transactions of a busier account may spare it, but cannot show that it is not a service.
            let verdict = verdict.filter(|it| it.risk < review.alert_on || it.coverage != Some(Coverage::CutOff));
            let fill = Fill { transfers: rows(ledger, address).len(), answered: verdict.is_some() };
            review.store.set_fill(address, review.tip.number, fill, now())?;
            if let Some(verdict) = verdict.filter(|verdict| verdict.risk >= review.alert_on)
                && !review.is_alerted(address, verdict.risk)?
            {
                return Ok(vec![review.store.raise(review.chain, review.tip, &verdict, Seen::Filled)?]);
            }
        }
        review.raise(&[address], Some(self))
    }
}

/// The judge's ledger only grows at its end, so the account's transactions are judged on their own.
fn judge_whole(earlier: &Ledger, retained: &Ledger, address: Address, window: &Window) -> Result<Verdict, Error> {
    let transfers = [earlier, retained].map(|part| rows(part, address).iter().map(|&row| part.transfer(row)));
    let ledger: Ledger = transfers.into_iter().flatten().filter(|each| each.kind == Kind::Transaction).collect();
    let own = if earlier.len() < MOST_ROWS { Coverage::Whole } else { Coverage::CutOff };
    let claim = |&each: &Address| Claim::shown(if each == address { own } else { Coverage::Glimpse });
    let claims = ledger.addresses().iter().map(claim).collect();
    let options = Options { accounts: Some([address].into()), ..window.options.clone() };
    let ledger = ledger.with_claims(claims).with_chain(retained.chain());
    Ok(scan(ledger, &window.model, &options, &Monitor::default())?.verdicts.remove(0))
}

fn is_up_to_the_model(brief: Brief) -> bool {
    matches!(brief.basis, None | Some(Basis::Model))
}

fn rows(ledger: &Ledger, address: Address) -> &[Row] {
    ledger.account(address).map_or(&[], |account| ledger.history(account))
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}
