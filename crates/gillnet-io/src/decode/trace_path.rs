//! A call's path in its trace, and that path packed into one number that sorts in the order of execution.

/// Reads any list of numbers, such as `0,1`, `[0 1]` or `0_1`.
pub(crate) fn steps(text: &[u8]) -> Vec<u32> {
    let append = |sum: u32, digit: &u8| sum.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
    // pandas writes a column of single steps as 1.0.
    let text = text.strip_suffix(b".0").unwrap_or(text);
    let numbers = text.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    numbers.map(|digits| digits.iter().fold(0, append)).collect()
}

/// From bit 62 down, each step is `k + 1` ones and a zero, then the `k` bits under the top bit of the step plus one.
/// `None` for a path too long for that.
pub fn pack(steps: &[u32]) -> Option<u64> {
    let (mut packed, mut free) = (0, 63u32);
    for &step in steps {
        let number = u64::from(step) + 1;
        let k = number.ilog2();
        free = free.checked_sub(2 * k + 2)?;
        packed |= ((((2 << k) - 1) << (k + 1)) | (number ^ (1 << k))) << free;
    }
    Some(packed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_paths_sort_as_paths_do() {
        let mut paths = vec![vec![]];
        for depth in 0..3 {
            let parents: Vec<Vec<u32>> = paths.iter().filter(|path| path.len() == depth).cloned().collect();
            paths
                .extend(parents.iter().flat_map(|path| [0, 1, 2, 3, 7, 500].map(|step| [&path[..], &[step]].concat())));
        }
        paths.sort();
        assert!(paths.iter().map(|path| pack(path).unwrap()).is_sorted_by(|a, b| a < b));
        assert_eq!(pack(&[0; 32]), None);
        assert_eq!(pack(&[u32::MAX]), None);
    }
}
