//! Decimal numbers that behave as the FEEL engine's do, which are Java's `BigDecimal`.
//!
//! A number is whole digits and a scale: 1.50 is 150 with scale 2. The scale shows in `string(1.50 * 2)`, which is
//! `"3.00"`, so each operation here sets it as Java does. Results are rounded to 34 digits, ties to even.

use std::fmt;
use std::num::NonZeroU64;

pub(crate) use bigdecimal::RoundingMode as Rounding;
use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, Signed, ToPrimitive, Zero};

use crate::java;

const PRECISION: u64 = 34;
/// The most digits that a number may have, and the most places that its point may lie from its last digit.
const WIDEST: u64 = 10_000;

/// Numbers that differ only in their scale are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(BigDecimal);

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        Self(whole.into())
    }
}

impl Number {
    /// Reads `-1.50`, `.5` or `1e3`. `None` if it is no number, or has more than 10,000 digits.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(whole) = text.parse::<i64>() {
            return Some(whole.into());
        }
        let is_number = text.len() as u64 <= WIDEST && text.parse::<f64>().is_ok();
        Self::bounded(is_number.then(|| text.parse().ok())??)
    }

    /// `None` for infinity and NaN.
    pub fn from_f64(double: f64) -> Option<Self> {
        Self::parse(&java::double_to_string(double))
    }

    pub fn to_f64(&self) -> f64 {
        let (digits, scale) = self.0.as_bigint_and_scale();
        format!("{digits}e{}", -scale).parse().unwrap_or(f64::NAN)
    }

    /// `None` unless it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.is_whole().then(|| self.0.to_i64())?
    }

    /// Without zeros at the end of a fraction, and with an exponent only where it saves more than 40 zeros.
    pub fn to_plain_string(&self) -> String {
        let shortest = Self(self.0.normalized());
        let zeros = (-shortest.scale()).max(shortest.scale() - shortest.0.digits() as i64);
        if zeros > 40 { shortest.to_string() } else { shortest.0.to_plain_string() }
    }

    pub(crate) fn scale(&self) -> i64 {
        self.0.fractional_digit_count()
    }

    /// How many steps one operation on it counts as.
    pub(crate) fn weight(&self) -> usize {
        let width = self.0.as_bigint_and_scale().0.bits() / 3 + self.scale().unsigned_abs();
        1 + (width / 16 + (width / 256).pow(2)) as usize
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.0.is_integer()
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub(crate) fn is_positive(&self) -> bool {
        self.0.is_positive()
    }

    /// Java's `intValue`: it drops the fraction, and keeps the low 32 bits.
    pub(crate) fn to_int(&self) -> i64 {
        let low = self.digits_at(0) & BigInt::from(u32::MAX);
        i64::from(low.to_u32().unwrap_or_default() as i32)
    }

    pub(crate) fn negated(&self) -> Self {
        Self(-&self.0)
    }

    pub(crate) fn abs(&self) -> Self {
        Self(self.0.abs())
    }

    // The operations give `None` where the result is too large, too small or undefined.

    pub(crate) fn plus(&self, other: &Self) -> Option<Self> {
        let scale = self.scale().max(other.scale());
        Self::rounded(self.digits_at(scale) + other.digits_at(scale), scale, self.precision())
    }

    pub(crate) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.negated())
    }

    pub(crate) fn times(&self, other: &Self) -> Option<Self> {
        self.product(other, self.precision())
    }

    pub(crate) fn divided_by(&self, other: &Self) -> Option<Self> {
        self.quotient(other, self.precision())
    }

    /// It has the sign of `self`.
    pub(crate) fn remainder(&self, other: &Self) -> Option<Self> {
        let scale = self.scale().max(other.scale());
        (!other.is_zero()).then(|| Self(BigDecimal::new(self.digits_at(scale) % other.digits_at(scale), scale)))
    }

    /// Squares and multiplies with a few spare digits, as ANSI X3.274 has it, so that the last digit is Java's.
    pub(crate) fn power(&self, exponent: i64) -> Option<Self> {
        let (magnitude, one) = (exponent.unsigned_abs(), Self::from(1));
        let Some(top_bit) = magnitude.checked_ilog2() else { return Some(one) };
        let precision = self.precision() + u64::from(magnitude.ilog10()) + 2;
        let mut power = one.clone();
        for bit in (0..=top_bit).rev() {
            power = power.product(&power, precision)?;
            if magnitude >> bit & 1 == 1 {
                power = power.product(self, precision)?;
            }
        }
        let power = if exponent < 0 { one.quotient(&power, precision)? } else { power };
        let (digits, scale) = power.0.into_bigint_and_scale();
        Self::rounded(digits, scale, self.precision())
    }

    pub(crate) fn with_scale(&self, scale: i64, rounding: Rounding) -> Option<Self> {
        (scale.unsigned_abs() <= WIDEST).then(|| Self::bounded(self.0.with_scale_round(scale, rounding)))?
    }

    fn product(&self, other: &Self, precision: u64) -> Option<Self> {
        let ((left, left_scale), (right, right_scale)) = (self.0.as_bigint_and_scale(), other.0.as_bigint_and_scale());
        Self::rounded(&*left * &*right, left_scale + right_scale, precision)
    }

    fn quotient(&self, other: &Self, precision: u64) -> Option<Self> {
        let (divisor, least_scale) = (other.0.as_bigint_and_scale().0, self.scale() - other.scale());
        if divisor.is_zero() {
            return None;
        }
        let spare = (precision + other.0.digits() + 1).saturating_sub(self.0.digits()) as i64;
        let dividend = self.digits_at(self.scale() + spare);
        let (mut digits, mut scale) = (&dividend / &*divisor, least_scale + spare);
        if !(dividend % &*divisor).is_zero() {
            // One more digit tells the rounding that this is no tie.
            return Self::rounded(digits.signum() + digits * 10, scale + 1, precision);
        }
        while scale > least_scale && (&digits % 10u8).is_zero() {
            (digits, scale) = (digits / 10u8, scale - 1);
        }
        Self::rounded(digits, scale, precision)
    }

    /// A number that is written with more than 34 digits keeps that many in what is computed from it.
    fn precision(&self) -> u64 {
        if self.0.as_bigint_and_scale().0.bits() <= 112 { PRECISION } else { self.0.digits().max(PRECISION) }
    }

    /// The whole digits at another scale, cut off if that is lower.
    fn digits_at(&self, scale: i64) -> BigInt {
        self.0.with_scale(scale).into_bigint_and_scale().0
    }

    fn rounded(digits: BigInt, scale: i64, precision: u64) -> Option<Self> {
        let may_be_long = digits.bits() > 112;
        let mut number = BigDecimal::new(digits, scale);
        // Rounding 99…9 up gives one digit more, which a second round drops.
        while may_be_long && number.digits() > precision {
            number = number.with_precision_round(NonZeroU64::new(precision)?, Rounding::HalfEven);
        }
        Self::bounded(number)
    }

    fn bounded(number: BigDecimal) -> Option<Self> {
        let (digits, scale) = number.as_bigint_and_scale();
        (scale.unsigned_abs() <= WIDEST && digits.bits() <= WIDEST * 10 / 3).then_some(Self(number))
    }
}

/// As Java prints it: `3.00`, `1E+1`, `1E-7`.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (digits, scale) = self.0.as_bigint_and_scale();
        let (sign, digits) = (if digits.is_negative() { "-" } else { "" }, digits.magnitude().to_string());
        let exponent = digits.len() as i64 - 1 - scale;
        if scale < 0 || exponent < -6 {
            let (first, others) = digits.split_at(1);
            return write!(f, "{sign}{first}{}{others}E{exponent:+}", if others.is_empty() { "" } else { "." });
        }
        let padded = format!("{digits:0>width$}", width = scale as usize + 1);
        let (whole, fraction) = padded.split_at(padded.len() - scale as usize);
        write!(f, "{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
    }
}
