//! Whether the node is on the store's chain, and where the two part.

use gillnet_chain::Node;

use crate::Error;
use crate::error::Halt;
use crate::source::{Source, missing};
use crate::store::{Origin, Stamp, Store};

/// A chain with fewer blocks than this is followed from its first by default.
const SHORT_CHAIN: u64 = 1_000;

/// Refuses a node on another chain. A store that has no blocks takes its start from `from`, or else from `latest`.
pub(crate) fn identify(store: &Store, source: &Source, from: Option<u64>, latest: u64) -> Result<Origin, Halt> {
    let id = source.ask(Node::chain_id)?;
    let genesis = source.ask(|node| match node.header(0) {
        // A node that has pruned its history may refuse.
        Err(cause) if !cause.is_passing() => Ok(None),
        header => header,
    })?;
    let genesis = genesis.map(|header| header.hash);
    let start = from.unwrap_or(if latest < SHORT_CHAIN { 0 } else { latest });
    let new = Origin { id, genesis, followed_from: start, retained_from: start };
    let stored = store.origin()?;
    let origin = match stored {
        Some(stored) if stored.id != id => return Err(Error::OtherChain { store: stored.id, node: id }.into()),
        Some(stored) if stored.genesis.zip(genesis).is_some_and(|(ours, theirs)| ours != theirs) => {
            return Err(Error::OtherGenesis(id).into());
        }
        Some(stored) if from.is_none_or(|from| from == stored.followed_from) || store.tip()?.is_some() => {
            Origin { genesis: stored.genesis.or(genesis), ..stored }
        }
        _ => new,
    };
    if stored != Some(origin) {
        store.set_origin(origin)?;
    }
    Ok(origin)
}

/// The number of the first block that the store knows of and the node's chain lacks. Besides the retained blocks, the
/// store knows those of older alerts. Blocks past `head` prove nothing, as the node may only be behind.
pub(crate) fn first_fallen(store: &Store, source: &Source, origin: Origin, head: u64) -> Result<Option<u64>, Halt> {
    let Some(tip) = store.tip()?.filter(|_| head >= origin.retained_from) else { return Ok(None) };
    let stands = |block: Stamp| {
        let header = source.ask(move |node| node.header(block.number))?.ok_or_else(|| missing(block.number))?;
        Ok::<_, Halt>(header.hash == block.hash)
    };
    let retained = |number| stands(store.block_from(number)?.expect("the tip is stored"));
    let last = tip.number.min(head);
    let fallen =
        origin.retained_from + standing(last + 1 - origin.retained_from, |at| retained(origin.retained_from + at))?;
    if fallen > origin.retained_from {
        return Ok((fallen <= last).then_some(fallen));
    }
    let older = store.alerted_blocks(fallen)?;
    let kept = standing(older.len() as u64, |at| stands(older[at as usize]))?;
    Ok(Some(older.get(kept as usize).map_or(fallen, |block| block.number)))
}

/// How many of `count` blocks stand, where those that do come first. It starts from the end, as forks are shallow.
fn standing(count: u64, stands: impl Fn(u64) -> Result<bool, Halt>) -> Result<u64, Halt> {
    let (mut least, mut most, mut stride) = (0, count, 1);
    while least < most {
        let probe = most.saturating_sub(stride).max(least.midpoint(most));
        if stands(probe)? {
            least = probe + 1;
        } else {
            (most, stride) = (probe, 2 * stride);
        }
    }
    Ok(least)
}
