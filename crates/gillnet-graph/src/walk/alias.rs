//! Vose's alias method: a weighted draw is an even draw of a slot, then a choice between the slot's two values.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    /// The chance of the first value, out of 2³².
    threshold: u32,
    values: [u32; 2],
}

/// A slot and a toss between its values: a draw that has not yet waited for memory.
#[derive(Clone, Copy)]
pub(crate) struct Pick<'a> {
    pub(crate) slot: &'a Slot,
    toss: u32,
}

impl<'a> Pick<'a> {
    /// What 64 random bits select, unless the table is empty.
    #[inline(always)]
    pub(crate) fn new(table: &'a [Slot], bits: u64) -> Option<Self> {
        let scaled = u128::from(bits) * table.len() as u128;
        Some(Self { slot: table.get((scaled >> 64) as usize)?, toss: (scaled >> 32) as u32 })
    }

    #[inline(always)]
    pub(crate) fn value(self) -> u32 {
        self.slot.values[usize::from(self.toss >= self.slot.threshold)]
    }
}

#[derive(Default)]
pub(crate) struct AliasBuilder {
    light: Vec<usize>,
    heavy: Vec<usize>,
}

impl AliasBuilder {
    /// Appends a table that draws `value(i)` in proportion to `weights[i]`, or evenly if all are 0. Spoils `weights`.
    pub(crate) fn append(&mut self, weights: &mut [f64], value: impl Fn(usize) -> u32, slots: &mut Vec<Slot>) {
        let start = slots.len();
        slots.extend((0..weights.len()).map(|item| Slot { threshold: 0, values: [value(item); 2] }));
        let largest = weights.iter().copied().fold(0.0, f64::max);
        if largest == 0.0 {
            return;
        }
        let mean = weights.iter().map(|weight| weight / largest).sum::<f64>() / weights.len() as f64;
        self.light.clear();
        self.heavy.clear();
        for (item, weight) in weights.iter_mut().enumerate() {
            *weight = *weight / largest / mean;
            if *weight < 1.0 { &mut self.light } else { &mut self.heavy }.push(item);
        }
        while let (Some(light), Some(&heavy)) = (self.light.pop(), self.heavy.last()) {
            let threshold = (weights[light] * 2f64.powi(32)) as u32;
            slots[start + light] = Slot { threshold, values: [value(light), value(heavy)] };
            weights[heavy] -= 1.0 - weights[light];
            if weights[heavy] < 1.0 {
                self.light.extend(self.heavy.pop());
            }
        }
    }
}
