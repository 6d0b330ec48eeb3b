//! The mean, deviation and maximum of whole numbers, exactly and in any order.

use crate::feature::ratio;

#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    count: u64,
    sum: u64,
    squares: u128,
    most: u64,
}

impl Moments {
    pub(crate) fn add(&mut self, value: u64) {
        self.count += 1;
        self.sum += value;
        self.squares += u128::from(value).pow(2);
        self.most = self.most.max(value);
    }

    pub(crate) fn count(&self) -> f64 {
        self.count as f64
    }

    pub(crate) fn mean(&self) -> f64 {
        ratio(self.sum as f64, self.count())
    }

    /// The sample deviation.
    pub(crate) fn deviation(&self) -> f64 {
        let scaled_variance = u128::from(self.count) * self.squares - u128::from(self.sum).pow(2);
        ratio(scaled_variance as f64, self.count() * (self.count() - 1.0)).sqrt()
    }

    pub(crate) fn most(&self) -> f64 {
        self.most as f64
    }
}
