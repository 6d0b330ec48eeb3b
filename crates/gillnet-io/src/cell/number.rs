//! Exact numbers: decimal, hex or binary, with exponents, thousands separators and either decimal mark.

use gillnet_ledger::U256;

use super::Cell;
use crate::error::Result;
use crate::{DecimalMark, limits};

/// `digits` times ten to the power of `exponent`. Where the exponent is negative, the digits do not end in zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Number {
    digits: U256,
    exponent: i32,
}

const POWERS: [u128; 39] = {
    let (mut powers, mut at) = ([1; 39], 1);
    while at < powers.len() {
        powers[at] = powers[at - 1] * 10;
        at += 1;
    }
    powers
};

impl Number {
    #[inline]
    pub(crate) fn whole(digits: U256) -> Self {
        Self { digits, exponent: 0 }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.digits.is_zero()
    }

    pub(crate) fn has_fraction(&self) -> bool {
        self.exponent < 0
    }

    /// Written like 4.7E+18, so its last digits may be lost.
    pub(crate) fn is_abridged(&self) -> bool {
        self.exponent > 0
    }

    /// The number times ten to the power of `decimals`, rounded to the nearest whole, and saturating.
    #[inline(always)]
    pub(crate) fn scaled(&self, decimals: u8) -> U256 {
        match self.exponent + i32::from(decimals) {
            0 => self.digits,
            shift => self.shifted(shift),
        }
    }

    fn shifted(&self, shift: i32) -> U256 {
        let small = u128::try_from(self.digits).ok().zip(usize::try_from(shift).ok().and_then(|at| POWERS.get(at)));
        if let Some(product) = small.and_then(|(digits, &power)| digits.checked_mul(power)) {
            return U256::from(product);
        }
        match U256::from(10).checked_pow(U256::from(shift.unsigned_abs())) {
            _ if self.is_zero() => U256::ZERO,
            Some(power) if shift < 0 => self.digits / power + U256::from(self.digits % power >= power >> 1),
            None if shift < 0 => U256::ZERO,
            power => power.and_then(|power| self.digits.checked_mul(power)).unwrap_or(U256::MAX),
        }
    }

    /// Reads a number that is not negative. Thousands separators count only between groups of three digits.
    #[inline]
    pub(crate) fn parse(text: &[u8], mark: DecimalMark) -> Option<Self> {
        let (mark, group) = if mark == DecimalMark::Point { (b'.', ',') } else { (b',', '.') };
        let (whole, fraction) = split_at_first(text, |byte| byte == mark);
        let fraction = without_last_zeros(fraction.unwrap_or_default());
        if !whole.is_empty()
            && whole.len() + fraction.len() < POWERS.len()
            && let (Some(high), Some(low)) = (digits(whole), digits(fraction))
        {
            let digits = U256::from(high * POWERS[fraction.len()] + low);
            return Some(Self { digits, exponent: -(fraction.len() as i32) });
        }
        Self::parse_in_full(text, mark, group)
    }

    fn parse_in_full(text: &[u8], mark: u8, group: char) -> Option<Self> {
        if text.len() > limits::NUMBER_BYTES {
            return None;
        }
        let (mantissa, power) = split_at_first(text.strip_prefix(b"+").unwrap_or(text), |byte| byte | 0x20 == b'e');
        let power: i16 = power.map_or(Some(0), |power| std::str::from_utf8(power).ok()?.parse().ok())?;
        let (whole, fraction) = split_at_first(mantissa, |byte| byte == mark);
        let fraction = fraction.unwrap_or_default();
        let separators = [group, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];
        let groups: Vec<&str> = std::str::from_utf8(whole).ok()?.split(separators).collect();
        let (first, rest) = groups.split_first()?;
        let grouped = mantissa.len() + 1 >= text.len()
            && (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.iter().all(|g| g.len() == 3);
        let all: Vec<u8> = groups.iter().flat_map(|group| group.bytes()).chain(fraction.iter().copied()).collect();
        if all.is_empty() || !(rest.is_empty() || grouped) || !all.iter().all(u8::is_ascii_digit) {
            return None;
        }
        let mut exponent = i32::from(power) - fraction.len() as i32;
        let zeros = (all.len() - without_last_zeros(&all).len()).min(exponent.min(0).unsigned_abs() as usize);
        exponent += zeros as i32;
        let mut number = U256::ZERO;
        for (taken, digit) in all[..all.len() - zeros].iter().enumerate() {
            match number.checked_mul(U256::from(10)).and_then(|tens| tens.checked_add(U256::from(digit - b'0'))) {
                Some(next) => number = next,
                None => return Some(Self { digits: number, exponent: exponent + (all.len() - zeros - taken) as i32 }),
            }
        }
        Some(Self { digits: number, exponent: if number.is_zero() { 0 } else { exponent } })
    }
}

impl Cell<'_> {
    /// Plain digits, the commonest case by far.
    #[inline(always)]
    pub(crate) fn digits(self) -> Option<u128> {
        match self {
            Self::Text(text) if (1..POWERS.len()).contains(&text.len()) => digits(text),
            Self::Int(number) => u128::try_from(number).ok(),
            _ => None,
        }
    }

    /// A number in hex or as big-endian bytes, as a node gives it.
    pub(crate) fn quantity(self) -> Option<U256> {
        match self {
            Self::Bytes(bytes) => U256::try_from_be_slice(bytes),
            Self::Text([b'0' | b'\\', b'x' | b'X', hex @ ..]) => {
                let mut padded = [b'0'; 64];
                padded[64usize.checked_sub(hex.len())?..].copy_from_slice(hex);
                const_hex::check_raw(padded)
                    .then(|| const_hex::decode_to_array(padded).ok())?
                    .map(U256::from_be_bytes::<32>)
            }
            _ => None,
        }
    }

    /// A block number, nonce or the like. `None` if it is missing, or is a number that `T` cannot hold.
    #[inline]
    pub(crate) fn count<T: TryFrom<u128>>(self) -> Result<Option<T>> {
        let number = match self.digits() {
            None if self.is_empty() => None,
            None => self.unusual_count()?,
            plain => plain,
        };
        Ok(number.and_then(|number| T::try_from(number).ok()))
    }

    fn unusual_count(self) -> Result<Option<u128>> {
        if let Some(quantity) = self.quantity() {
            return Ok(u128::try_from(quantity).ok());
        }
        let text = self.text();
        let readings = [DecimalMark::Point, DecimalMark::Comma].map(|mark| Number::parse(&text, mark));
        if readings == [None, None] && !text.eq_ignore_ascii_case(b"(pending)") {
            return Err(self.fault("is not a whole number"));
        }
        // In a count, 21.000 has a thousands separator.
        let whole = readings.into_iter().flatten().filter(|number| !number.has_fraction());
        Ok(whole.map(|number| number.scaled(0)).max().and_then(|number| u128::try_from(number).ok()))
    }
}

/// Splits "0.5 ETH" into its number and its unit.
pub(crate) fn split_unit(text: &[u8]) -> (&[u8], &[u8]) {
    let letters = text.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (number, unit) = text.split_at(text.len() - letters);
    // A letter or two after digits is more likely a typing slip or a multiplier, as in 5k.
    if unit.len() < 3 { (text, b"") } else { (super::tidy_text(number), unit) }
}

#[inline]
fn split_at_first(text: &[u8], is_mark: impl Fn(u8) -> bool) -> (&[u8], Option<&[u8]>) {
    text.iter().position(|&byte| is_mark(byte)).map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

#[inline]
fn without_last_zeros(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| byte != b'0').map_or(0, |last| last + 1)]
}

/// Up to 38 digits, eight at a time.
#[inline(always)]
fn digits(text: &[u8]) -> Option<u128> {
    let (head, eights) = text.as_rchunks::<8>();
    let mut start = 0;
    for digit in head.iter().map(|byte| byte.wrapping_sub(b'0')) {
        if digit > 9 {
            return None;
        }
        start = start * 10 + u64::from(digit);
    }
    let mut sum = u128::from(start);
    for bytes in eights.iter().map(|&eight| u64::from_le_bytes(eight)) {
        let ones = bytes.wrapping_sub(0x3030_3030_3030_3030);
        // A byte under '0' borrows, and one over '9' carries into its top bit.
        if (ones | bytes.wrapping_add(0x4646_4646_4646_4646)) & 0x8080_8080_8080_8080 != 0 {
            return None;
        }
        let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        sum = sum * 100_000_000 + u128::from((fours & 0xffff) * 10_000 + (fours >> 32));
    }
    Some(sum)
}
