//! The simulated period, and the mainnet blocks that fall in it.

use gillnet_ledger::Time;

pub(crate) const MINUTE: Time = 60;
pub(crate) const HOUR: Time = 60 * MINUTE;
pub(crate) const DAY: Time = 24 * HOUR;
pub(crate) const SLOT: Time = 12;

/// Real mainnet blocks, from the Merge to Pectra.
const LANDMARKS: [Block; 5] = [
    Block { number: 15_537_394, time: 1_663_224_179 },
    Block { number: 17_034_870, time: 1_681_338_479 },
    Block { number: 18_000_000, time: 1_693_066_895 },
    Block { number: 19_426_587, time: 1_710_338_135 },
    Block { number: 22_431_080, time: 1_746_612_263 },
];

pub(crate) const PECTRA: Block = LANDMARKS[LANDMARKS.len() - 1];
pub(crate) const START: Time = LANDMARKS[0].time;
/// Early enough that the last deposits are swept before the last landmark.
pub(crate) const END: Time = PECTRA.time - DAY;

#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) number: u32,
    pub(crate) time: Time,
}

/// The latest block at `time`. Missed slots are spread evenly between landmarks, so each block has one time, on a slot.
pub(crate) fn block_at(time: Time) -> Block {
    let era = LANDMARKS[1..LANDMARKS.len() - 1].iter().filter(|landmark| landmark.time <= time).count();
    let (first, last) = (LANDMARKS[era], LANDMARKS[era + 1]);
    let blocks = u64::from(last.number - first.number);
    let slots = u64::from((last.time - first.time) / SLOT);
    let block = u64::from((time - first.time) / SLOT) * blocks / slots;
    let slot = (block * slots).div_ceil(blocks);
    Block { number: first.number + block as u32, time: first.time + slot as Time * SLOT }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn landmarks_are_met_from_both_sides() {
        for landmark in &LANDMARKS[1..] {
            let block = block_at(landmark.time + SLOT - 1);
            assert_eq!((block.number, block.time), (landmark.number, landmark.time));
            assert_eq!(block_at(landmark.time - 1).number, landmark.number - 1);
        }
    }
}
