//! Which chain a ledger is from, and when mainnet made each block.

use serde::{Deserialize, Serialize};

use crate::Time;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Chain {
    #[default]
    Mainnet,
    /// Any other chain, with its id where known.
    Other(Option<u64>),
}

impl Chain {
    pub fn from_id(id: u64) -> Self {
        if id == 1 { Self::Mainnet } else { Self::Other(Some(id)) }
    }

    /// Whether nothing shows that the two differ.
    pub fn may_be(self, other: Self) -> bool {
        self == other
            || matches!((self, other), (Self::Other(None), Self::Other(_)) | (Self::Other(_), Self::Other(None)))
    }
}

/// Real blocks and their times, closer together where the difficulty bomb changed the pace.
#[rustfmt::skip]
const BLOCK_TIMES: [(u32, Time); 29] = [
    (0, 1438269973), (1_000_000, 1455404053), (2_000_004, 1470173616), (3_000_007, 1484475137),
    (3_500_005, 1491667266), (4_000_002, 1499633574), (4_200_002, 1503608983), (4_370_000, 1508131331),
    (5_000_002, 1517319711), (6_000_000, 1532118564), (7_000_039, 1546467669), (7_280_000, 1551383524),
    (7_500_001, 1554358170), (8_000_025, 1561100403), (9_000_211, 1574710507), (9_200_000, 1577953849),
    (10_000_188, 1588601064), (11_000_048, 1601958589), (12_000_012, 1615235012), (13_000_033, 1628632774),
    (14_000_003, 1642114825), (15_000_062, 1655779399), (15_537_394, 1663224179), (17_034_870, 1681338479),
    (18_500_000, 1699116959), (20_000_231, 1717284191), (22_431_080, 1746612263), (24_784_163, 1775039447),
    (25_054_094, 1778288423),
];

/// Wide enough for the table's coarseness and any time zone, and far under the 27 days or more by which swapping a
/// date's day and month moves it.
const SLACK: u64 = 7 * 86_400;
/// Seconds a block after the table's end. Slots are 12 seconds today, some are missed, and shorter ones are planned.
const FUTURE_PACE: [u64; 2] = [3, 14];

/// Whether mainnet can have made this block at this time.
pub fn fits_mainnet(block: u32, time: Time) -> bool {
    let next = BLOCK_TIMES.partition_point(|&(known, _)| known <= block);
    let (start_block, start) = BLOCK_TIMES[next - 1];
    let blocks = u64::from(block - start_block);
    let [least, most] = match BLOCK_TIMES.get(next) {
        Some(&(end_block, end)) => [blocks * u64::from(end - start) / u64::from(end_block - start_block); 2],
        None => FUTURE_PACE.map(|pace| blocks * pace),
    };
    (u64::from(start) + least - SLACK..=u64::from(start) + most + SLACK).contains(&u64::from(time))
}
