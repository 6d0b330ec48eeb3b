//! What a history shows about each topic, in a sentence that an analyst could paste into a ticket.

use super::amounts::Digits;
use super::parties::dealings;
use super::timing::{busiest, by_hour, span};
use super::{History, Payment, flow};
use crate::Topic;
use crate::stats::{DAY, Sorted, most};
use crate::words::{counted, duration, ether, grouped, percent};

impl History {
    /// `None` for a topic that is about other accounts.
    pub fn describe(&self, topic: Topic) -> Option<String> {
        let all = self.payments();
        let (sent, received): (Vec<Payment>, Vec<Payment>) = all.iter().partition(|payment| payment.sent);
        Some(match topic {
            Topic::Payers | Topic::ReceivedAmounts | Topic::ReceivedRoundness | Topic::ReceivedTiming
                if received.is_empty() =>
            {
                format!("it made {} and was not seen to receive any", counted(sent.len(), "payment"))
            }
            Topic::Payees
            | Topic::SentAmounts
            | Topic::SentRoundness
            | Topic::SentTiming
            | Topic::Sweeps
            | Topic::Delay
                if sent.is_empty() =>
            {
                format!("it received {} and has sent nothing", ether(total(&received)))
            }
            Topic::Payers => self.payers(&received, &sent),
            Topic::Payees => self.payees(&sent),
            Topic::Returns => match self.repaid(&received, &sent) {
                0 => "no account both paid it and was paid by it".into(),
                both => format!("{} both paid it and got ETH from it", counted(both, "account")),
            },
            Topic::ReceivedAmounts => amounts(&received, "received"),
            Topic::SentAmounts => amounts(&sent, "sent"),
            Topic::ReceivedRoundness => roundness(&received, "received"),
            Topic::SentRoundness => roundness(&sent, "sent"),
            Topic::ReceivedTiming => rhythm(&received, "received"),
            Topic::SentTiming => rhythm(&sent, "sent"),
            Topic::TimeOfDay => hours(all),
            Topic::Lifetime => format!("its {} span {}", counted(all.len(), "payment"), duration(span(all))),
            Topic::Sweeps => sweeps(all, total(&received), total(&sent)),
            Topic::Delay => delay(all),
            Topic::Order => order(all, sent.len()),
            Topic::PayersConduct | Topic::PayeesConduct | Topic::Flow | Topic::Nearness => return None,
        })
    }

    fn repaid(&self, received: &[Payment], sent: &[Payment]) -> usize {
        dealings(self, received)
            .iter()
            .zip(dealings(self, sent))
            .filter(|(payer, payee)| payer.count > 0 && payee.count > 0)
            .count()
    }

    fn payers(&self, received: &[Payment], sent: &[Payment]) -> String {
        let payers = dealings(self, received);
        let (distinct, once) = (
            payers.iter().filter(|payer| payer.count > 0).count(),
            payers.iter().filter(|payer| payer.count == 1).count(),
        );
        if distinct == 1 {
            return format!("a single account paid it, {}", counted(received.len(), "time"));
        }
        let once = if once == distinct { "each".into() } else { format!("{} of them", grouped(once as u128)) };
        let repaid = match self.repaid(received, sent) {
            0 => "none was".into(),
            1 => "1 was".into(),
            many => format!("{many} were"),
        };
        format!(
            "{} paid it within {}, {once} only once, and {repaid} paid back",
            counted(distinct, "different account"),
            duration(span(received))
        )
    }

    fn payees(&self, sent: &[Payment]) -> String {
        let payees = dealings(self, sent);
        match payees.iter().filter(|payee| payee.count > 0).count() {
            1 => format!("all that it sent went to one account, in {}", counted(sent.len(), "payment")),
            distinct => format!(
                "it made {} to {distinct} accounts, and the largest got {} of the value",
                counted(sent.len(), "payment"),
                percent(most(payees.iter().map(|payee| payee.eth)) / total(sent))
            ),
        }
    }
}

fn total(payments: &[Payment]) -> f64 {
    payments.iter().map(Payment::eth).sum()
}

fn amounts(payments: &[Payment], verb: &str) -> String {
    let sizes = Sorted::new(payments.iter().map(Payment::eth));
    let opening = format!("it {verb} {} in {}", ether(total(payments)), counted(payments.len(), "payment"));
    match (payments.len(), ether(sizes.quantile(0.0)), ether(sizes.quantile(1.0))) {
        (1, ..) => opening,
        (_, least, greatest) if least == greatest => format!("{opening} of {least} each"),
        (_, least, greatest) => {
            format!("{opening}, from {least} to {greatest} with a median of {}", ether(sizes.median()))
        }
    }
}

fn roundness(payments: &[Payment], verb: &str) -> String {
    let round: Vec<&Payment> = payments.iter().filter(|payment| Digits::of(payment.amount).is_round()).collect();
    match (round.get(round.len() / 2), payments.len()) {
        (None, 1) => format!("the one payment that it {verb} was not a round amount"),
        (Some(only), 1) => format!("the one payment that it {verb} was a round {}", ether(only.eth())),
        (None, all) => format!("none of the {all} payments that it {verb} was a round amount"),
        (Some(example), all) => {
            format!("it {verb} a round amount, such as {}, in {} of {all} payments", ether(example.eth()), round.len())
        }
    }
}

fn rhythm(payments: &[Payment], verb: &str) -> String {
    if payments.len() == 1 {
        return format!("it {verb} ETH only once");
    }
    let gap = Sorted::new(payments.windows(2).map(|pair| f64::from(pair[1].time - pair[0].time))).median();
    let opening = format!(
        "it {verb} {} over {}, typically {}",
        counted(payments.len(), "payment"),
        duration(span(payments)),
        if gap == 0.0 { "in the same block".into() } else { duration(gap) + " apart" }
    );
    match busiest(payments, DAY) {
        burst if burst.len() > 2 && burst.len() < payments.len() => {
            format!("{opening}, and {} of them within {}", burst.len(), duration(span(burst)))
        }
        _ => opening,
    }
}

fn hours(payments: &[Payment]) -> String {
    let counts = by_hour(payments);
    let half_day = |start: usize| (start..start + 12).map(|hour| counts[hour % 24] as usize).sum::<usize>();
    let start = (0..24).max_by_key(|&start| half_day(start)).unwrap_or(0);
    let used = counts.iter().filter(|&&count| count > 0.0).count();
    let share = percent(half_day(start) as f64 / payments.len() as f64);
    format!(
        "its payments fall in {used} of the day's 24 hours, {share} of them from {start:02}:00 to {:02}:00 UTC",
        (start + 12) % 24
    )
}

fn sweeps(payments: &[Payment], received: f64, sent: f64) -> String {
    if sent > 1.02 * received {
        return format!("it sent {}, more than the {} that it was seen to receive", ether(sent), ether(received));
    }
    let spends = flow::spends(payments);
    let emptied = spends.iter().filter(|spend| spend.taken >= 0.95).count();
    let emptied = match (emptied, spends.len()) {
        (0, _) => "no payment emptied it".into(),
        (1, 1) => "one payment emptied it".into(),
        (some, all) if some == all => format!("each of its {all} payments out emptied it"),
        (some, all) => format!("{some} of its {all} payments out emptied it"),
    };
    let passed_on = percent((sent / received).min(1.0));
    format!("it passed on {passed_on} of the {} that it received, and {emptied}", ether(received))
}

fn delay(payments: &[Payment]) -> String {
    match flow::waits(payments).median() {
        wait if wait.is_nan() => "it has sent nothing since it was first paid".into(),
        wait => format!("a payment to it was typically followed by one out within {}", duration(wait)),
    }
}

fn order(payments: &[Payment], sent: usize) -> String {
    let opening: Vec<String> =
        payments.iter().filter(|payment| !payment.sent).take(3).map(|payment| ether(payment.eth())).collect();
    let before_spending = payments.iter().take_while(|payment| !payment.sent).count();
    match (before_spending, sent) {
        (0, _) => {
            format!("its history opens with a payment out, and {sent} of its {} payments are out", payments.len())
        }
        (_, 0) => format!("it has only received, beginning with {}", opening.join(", ")),
        _ => format!(
            "it took {} in before its first one out, and its receipts begin {}",
            counted(before_spending, "payment"),
            opening.join(", ")
        ),
    }
}
