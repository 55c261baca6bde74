//! Numbers and colours, read exactly from their text. No float lies between a digit and a bit.

use std::str::FromStr;

use toml::de::DeValue;

use super::node::{Checked, Node};
use crate::base::text::quoted;
use crate::schema::Shape;
use crate::{Fixed32, Fixed64, ParseFixedError, Unit32};

/// A number's text in base ten.
fn decimal(node: Node<'_>) -> Checked<String> {
    match node.value {
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str().to_owned()),
        DeValue::Integer(number) => u128::from_str_radix(number.as_str(), number.radix())
            .map(|value| value.to_string())
            .map_err(|_| node.expected("a smaller number")),
        DeValue::String(text) if is_numeral(text.trim()) => Ok(text.trim().to_owned()),
        _ => Err(node.expected("a number")),
    }
}

/// Whether text is a number that a converter or a habit has put in quotes.
fn is_numeral(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    is_digits(whole) && is_digits(fraction)
}

pub(super) fn fixed<F: FromStr<Err = ParseFixedError>>(node: Node<'_>) -> Checked<F> {
    let text = decimal(node)?;
    text.parse().map_err(|error| {
        let key = quoted(node.key);
        let text = quoted(&text);
        node.fault(format!("{key} cannot be {text}: {error}"))
    })
}

pub(super) fn float(node: Node<'_>) -> Checked<f32> {
    let value = decimal(node)?.parse::<f32>().ok();
    let value = value.filter(|value| value.is_finite());
    value.ok_or_else(|| node.expected("a finite number that an `f32` holds"))
}

/// A whole number in `low..=high`, which may be written as `2.0` or `1e3`.
pub(super) fn integer(node: Node<'_>, low: i128, high: i128) -> Checked<i128> {
    let value = decimal(node).ok().and_then(|text| whole(&text));
    let value = value.filter(|value| (low..=high).contains(value));
    value.ok_or_else(|| node.expected(&format!("a whole number from {low} to {high}")))
}

pub(super) fn seed(node: Node<'_>) -> Checked<u64> {
    Ok(integer(node, 0, u64::MAX.into())? as u64)
}

fn whole(text: &str) -> Option<i128> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (before, after) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{before}{after}");
    let significant = digits.trim_end_matches('0');
    if matches!(significant, "" | "+" | "-") {
        return Some(0);
    }
    let zeros = (digits.len() - significant.len()) as i64 - after.len() as i64;
    let zeros = u32::try_from(exponent.parse::<i64>().ok()?.checked_add(zeros)?).ok()?;
    let significant: i128 = significant.parse().ok()?;
    significant.checked_mul(10_i128.checked_pow(zeros)?)
}

/// A number of a shape, as an integer that can be blended. An angle is in `Fixed32` degrees, a float
/// is a `Fixed64`, and a random stream is its seed.
pub(super) fn steps(node: Node<'_>, shape: &Shape) -> Checked<i128> {
    Ok(match *shape {
        Shape::Int { bits, signed: true } => {
            integer(node, -1 << (bits - 1), (1 << (bits - 1)) - 1)?
        }
        Shape::Int { bits, .. } => integer(node, 0, (1 << bits) - 1)?,
        Shape::Fixed64 | Shape::Float => fixed::<Fixed64>(node)?.to_bits().into(),
        Shape::Unit32 => fixed::<Unit32>(node)?.to_bits().into(),
        Shape::Opaque { .. } => seed(node)?.into(),
        _ => fixed::<Fixed32>(node)?.to_bits().into(),
    })
}

/// Red, green, blue and alpha.
pub(super) fn color(node: Node<'_>) -> Checked<[i128; 4]> {
    const WANTED: &str = "a colour such as \"#ff8000\"";
    let digits = node.text(WANTED)?.strip_prefix('#').unwrap_or_default();
    let digits = digits.chars().map(|digit| digit.to_digit(16));
    let digits: Vec<u32> = digits.collect::<Option<_>>().unwrap_or_default();
    let channels = match digits[..] {
        [r, g, b] => [r, g, b, 15].map(|digit| digit * 17),
        _ => match digits.as_chunks() {
            (&[r, g, b], []) => [r, g, b, [15, 15]],
            (&[r, g, b, a], []) => [r, g, b, a],
            _ => return Err(node.expected(WANTED)),
        }
        .map(|[high, low]| high * 16 + low),
    };
    Ok(channels.map(i128::from))
}
