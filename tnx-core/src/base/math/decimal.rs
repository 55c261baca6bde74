//! Reads decimal text into fixed point, exactly, in one pass over the digits and with no floats.
//! It is `const` so that `fx!` and `FromStr` cannot disagree.

use std::fmt::Display;

/// Text could not be read as a fixed-point number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseFixedError(String);

pub(super) enum Fault {
    Malformed,
    OutOfRange,
}

impl Fault {
    pub fn explain(self, name: &str, min: impl Display, max: impl Display) -> ParseFixedError {
        ParseFixedError(match self {
            Self::Malformed => "expected a decimal number, such as 12, -0.5 or 1.5e3".to_owned(),
            Self::OutOfRange => {
                format!("the number is out of range: a {name} holds {min} to {max}")
            }
        })
    }
}

/// Above any whole part that fits, and small enough to shift by the fraction bits.
const WHOLE_LIMIT: i128 = 1 << 64;
/// After this many more factors of ten, any value has either vanished or passed `WHOLE_LIMIT`.
const PLACE_LIMIT: i128 = 40;

/// The nearest multiple of `2^-fraction_bits`, with ties to even, as a signed integer of `width`.
pub(super) const fn parse(text: &str, fraction_bits: u32, width: u32) -> Result<i64, Fault> {
    let (negative, text) = split_sign(text.as_bytes());
    let (whole, rest) = split_digits(text);
    let (fraction, rest) = match rest {
        [b'.', rest @ ..] => split_digits(rest),
        _ => rest.split_at(0),
    };
    let exponent = match rest {
        [] => Some(0),
        [b'e' | b'E', rest @ ..] => parse_exponent(rest),
        _ => None,
    };
    let (Some(exponent), false) = (exponent, whole.is_empty() && fraction.is_empty()) else {
        return Err(Fault::Malformed);
    };

    let mut sum = Sum {
        half_steps_in_one: 2 << fraction_bits,
        place: exponent - count_digits(fraction),
        whole: 0,
        half_steps: 0,
        inexact: false,
    };
    sum.prepend(fraction);
    sum.prepend(whole);
    let steps = if negative { -sum.round() } else { sum.round() };
    let limit = 1 << (width - 1);
    if -limit <= steps && steps < limit {
        Ok(steps as i64)
    } else {
        Err(Fault::OutOfRange)
    }
}

/// The value of the digits so far, which arrive least significant first.
struct Sum {
    half_steps_in_one: i128,
    /// The power of ten of the next digit.
    place: i128,
    whole: i128,
    /// The fraction, rounded down, as if the last digit taken were the first after the point.
    half_steps: i128,
    inexact: bool,
}

impl Sum {
    const fn prepend(&mut self, mut digits: &[u8]) {
        while let [rest @ .., digit] = digits {
            if *digit != b'_' {
                self.prepend_digit((*digit - b'0') as i128);
            }
            digits = rest;
        }
    }

    const fn prepend_digit(&mut self, digit: i128) {
        if self.place < 0 {
            let tenfold = self.half_steps + digit * self.half_steps_in_one;
            self.half_steps = tenfold / 10;
            self.inexact |= tenfold % 10 != 0;
        } else if digit != 0 {
            self.whole += if self.place < 20 {
                digit * 10i128.pow(self.place as u32)
            } else {
                WHOLE_LIMIT
            };
            if self.whole > WHOLE_LIMIT {
                self.whole = WHOLE_LIMIT;
            }
        }
        self.place += 1;
    }

    const fn round(mut self) -> i128 {
        if self.place < -PLACE_LIMIT {
            self.place = -PLACE_LIMIT;
        }
        while self.place < 0 {
            self.prepend_digit(0);
        }
        let half_steps = self.whole * self.half_steps_in_one + self.half_steps;
        let steps = half_steps / 2;
        let round_up = half_steps % 2 == 1 && (self.inexact || steps % 2 == 1);
        steps + round_up as i128
    }
}

const fn parse_exponent(text: &[u8]) -> Option<i128> {
    let (negative, text) = split_sign(text);
    let (mut digits @ [_, ..], []) = split_digits(text) else {
        return None;
    };
    let mut exponent = 0;
    while let [digit, rest @ ..] = digits {
        if *digit != b'_' && exponent < WHOLE_LIMIT {
            exponent = exponent * 10 + (*digit - b'0') as i128;
        }
        digits = rest;
    }
    Some(if negative { -exponent } else { exponent })
}

const fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        // `stringify!` may leave a space after a minus.
        [b'-', b' ', rest @ ..] | [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    }
}

/// Splits off the leading digits, among which there may be underscores, as in Rust and TOML.
const fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    let mut end = 0;
    while end < text.len() && (text[end].is_ascii_digit() || (end > 0 && text[end] == b'_')) {
        end += 1;
    }
    text.split_at(end)
}

const fn count_digits(mut digits: &[u8]) -> i128 {
    let mut count = 0;
    while let [digit, rest @ ..] = digits {
        count += (*digit != b'_') as i128;
        digits = rest;
    }
    count
}
