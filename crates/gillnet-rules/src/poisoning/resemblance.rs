//! How alike two addresses look where wallets show them: at their ends.

use gillnet_ledger::Address;

const DIGITS: usize = 40;
/// The shortest match that most poisoners mine: 3 leading digits and 4 trailing ones.
pub(super) const FEWEST_DIGITS: usize = 7;
const FEWEST_TRAILING: usize = 4;
/// The cheapest of them settle for this many at each end.
const FEWEST_AT_EACH_END: usize = 3;
/// A run of this many equal digits at an end was mined for its own sake, as in `0x0000…`.
const VANITY_RUN: usize = 4;
/// Nobody can mine an address this close to another, so one of the two is a slip of the keyboard.
const MOST_SLIPS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Resemblance {
    pub(super) leading: usize,
    pub(super) trailing: usize,
    /// The shared digits, with a vanity run counted as one.
    pub(super) weight: usize,
    pub(super) differing: usize,
}

fn digits(address: Address) -> [u8; DIGITS] {
    std::array::from_fn(|at| address[at / 2] >> (4 - at % 2 * 4) & 0xf)
}

/// How many digits the two start with in common, and what those weigh.
fn shared_start(a: &[u8; DIGITS], b: &[u8; DIGITS]) -> (usize, usize) {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let run = |digits: &[u8; DIGITS]| digits.iter().take_while(|&&digit| digit == digits[0]).count();
    let vanity = Some(run(a).max(run(b))).filter(|&run| run >= VANITY_RUN).map_or(0, |run| run.min(shared));
    (shared, shared - vanity.saturating_sub(1))
}

impl Resemblance {
    pub(super) fn of(a: Address, b: Address) -> Self {
        let (mut a, mut b) = (digits(a), digits(b));
        let differing = a.iter().zip(&b).filter(|(a, b)| a != b).count();
        let (leading, leading_weight) = shared_start(&a, &b);
        a.reverse();
        b.reverse();
        let (trailing, trailing_weight) = shared_start(&a, &b);
        Self { leading, trailing, weight: leading_weight + trailing_weight, differing }
    }

    /// Whether it is as close as a poisoner's lookalike. Two such addresses share a [`tail`] and one of their [`keys`].
    pub(super) fn is_close(self) -> bool {
        let Self { leading, trailing, weight, .. } = self;
        self.is_usual() || leading.min(trailing) >= FEWEST_AT_EACH_END && weight == leading + trailing
    }

    /// Whether it is as close as most poisoners make it.
    pub(super) fn is_usual(self) -> bool {
        self.weight >= FEWEST_DIGITS && self.trailing >= FEWEST_TRAILING
    }

    pub(super) fn is_slip(self) -> bool {
        self.differing <= MOST_SLIPS
    }

    /// The chance that two unrelated addresses share these digits.
    pub(super) fn chance(self) -> f64 {
        16f64.powi(-(self.weight as i32))
    }
}

/// The last three digits.
pub(super) fn tail(address: Address) -> u16 {
    u16::from_be_bytes([address[18] & 0xf, address[19]])
}

/// The digits at the ends, for each of the shortest matches. Each key is under 2^30.
pub(super) fn keys(address: Address) -> [u32; 5] {
    let start = u32::from_be_bytes([address[0], address[1], address[2], address[3]]) >> 4;
    let end = u32::from_be_bytes([address[16], address[17], address[18], address[19]]);
    [(0, 7), (1, 6), (2, 5), (3, 4), (3, 3)].map(|(leading, trailing): (u32, u32)| {
        let last = |digits: u32| (1 << (4 * digits)) - 1;
        leading << 28 | start & !last(7 - leading) | end & last(trailing)
    })
}
