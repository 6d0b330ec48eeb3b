//! Vose's alias method: a weighted draw is an even draw of a slot, then a choice between the slot's two values.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    /// The chance of the first value, out of 2³².
    threshold: u32,
    values: [u32; 2],
}

/// The value that 64 random bits select, unless the table is empty.
#[inline(always)]
pub(crate) fn draw(table: &[Slot], bits: u64) -> Option<u32> {
    let scaled = u128::from(bits) * table.len() as u128;
    let slot = table.get((scaled >> 64) as usize)?;
    Some(slot.values[usize::from((scaled >> 32) as u32 >= slot.threshold)])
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
