use rand::{Rng, SeedableRng};

pub(crate) type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A generator for one piece of work, named by `path`, so that its draws do not depend on which thread does it.
pub(crate) fn stream(seed: u64, path: &[u64]) -> Random {
    path.iter().fold(Random::seed_from_u64(seed), |mut parent, part| Random::seed_from_u64(parent.next_u64() ^ part))
}
