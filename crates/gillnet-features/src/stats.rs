//! Small statistics. Each is NaN when there is nothing to measure.

pub(crate) const MINUTE: f64 = 60.0;
pub(crate) const HOUR: f64 = 3_600.0;
pub(crate) const DAY: f64 = 86_400.0;

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count)
}

pub(crate) fn share(conditions: impl IntoIterator<Item = bool>) -> f64 {
    mean(conditions.into_iter().map(|holds| f64::from(u8::from(holds))))
}

pub(crate) fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied());
    if values.len() < 2 { f64::NAN } else { mean(values.iter().map(|value| (value - centre).powi(2))).sqrt() }
}

/// Pearson's correlation of the values with their positions.
pub(crate) fn trend(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let covariance = mean(values.iter().zip(0..).map(|(value, at)| value * (f64::from(at) - (count - 1.0) / 2.0)));
    let spread = deviation(values);
    if spread > 1e-9 { covariance / spread / ((count * count - 1.0) / 12.0).sqrt() } else { f64::NAN }
}

/// The number of equal parts that would be as concentrated as these (the inverse Simpson index).
pub(crate) fn effective_count(parts: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, squares) = parts.into_iter().fold((0.0, 0.0), |(sum, squares), part| (sum + part, squares + part * part));
    sum * sum / squares
}

pub(crate) fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NAN, f64::max)
}

/// Non-negative values in ascending order.
pub(crate) struct Sorted(pub(super) Vec<f64>);

impl Sorted {
    pub(crate) fn new(values: impl IntoIterator<Item = f64>) -> Self {
        let source = values.into_iter();
        let mut values = Vec::with_capacity(source.size_hint().1.unwrap_or(0));
        values.extend(source);
        // The bits of non-negative floats sort as the floats do, and integers sort faster.
        values.sort_unstable_by_key(|value| value.to_bits());
        Self(values)
    }

    /// The nearest rank, so that it is always one of the account's own numbers.
    pub(crate) fn quantile(&self, fraction: f64) -> f64 {
        let rank = (self.0.len() as f64 - 1.0) * fraction + 0.499;
        self.0.get(rank as usize).copied().unwrap_or(f64::NAN)
    }

    pub(crate) fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    pub(crate) fn share_under(&self, limit: f64) -> f64 {
        self.0.partition_point(|&value| value < limit) as f64 / self.0.len() as f64
    }
}
