//! A TOML value with its place in the text, so that every refusal has a line.

use toml::Spanned;
use toml::de::DeValue;

use super::names;
use crate::Error;
use crate::base::text::quoted;

/// A mistake in a scene, at a byte of its text.
pub(super) struct Fault {
    pub at: usize,
    pub cause: String,
}

pub(super) type Checked<T> = Result<T, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    /// A byte of the scene's text, or past that of the files that it places, one after the other.
    pub at: usize,
    /// Where its own file starts among those.
    pub base: usize,
    /// Its key as it was typed, or for an item of a list, the list's.
    pub key: &'a str,
    pub value: &'a DeValue<'a>,
}

/// A key that gives a name, and that name with those of the placed scenes around it.
pub(super) type WholeName<'a> = (Node<'a>, String);

/// The values of the keys that were asked for, and then all others.
type Sorted<'a, const N: usize> = ([Option<Node<'a>>; N], Vec<Node<'a>>);

impl<'a> Node<'a> {
    pub fn root(value: &'a DeValue<'a>, base: usize) -> Self {
        Self {
            at: base,
            base,
            key: "",
            value,
        }
    }

    pub fn fault(self, cause: impl Into<String>) -> Fault {
        let at = self.at;
        let cause = cause.into();
        Fault { at, cause }
    }

    pub fn expected(self, wanted: &str) -> Fault {
        let found = match self.value {
            DeValue::String(text) => format!("the text {}", quoted(text)),
            DeValue::Integer(number) => quoted(&number.to_string()),
            DeValue::Float(number) => quoted(number.as_str()),
            DeValue::Boolean(value) => format!("`{value}`"),
            DeValue::Datetime(_) => "a date".to_owned(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".to_owned(),
        };
        self.fault(format!("{} needs {wanted}, not {found}", quoted(self.key)))
    }

    pub fn twice(self) -> Fault {
        self.fault(format!(
            "{} is given twice, under different spellings: remove one",
            quoted(self.key)
        ))
    }

    pub fn text(self, wanted: &str) -> Checked<&'a str> {
        let text = self.value.as_str().map(str::trim);
        text.ok_or_else(|| self.expected(wanted))
    }

    pub fn boolean(self) -> Checked<bool> {
        let in_quotes = || self.value.as_str()?.trim().to_lowercase().parse().ok();
        let value = self.value.as_bool().or_else(in_quotes);
        value.ok_or_else(|| self.expected("`true` or `false`"))
    }

    pub fn is_table(self) -> bool {
        self.value.is_table()
    }

    /// The items, if this is a list.
    pub fn items(self) -> Option<Vec<Self>> {
        let item = |item: &'a Spanned<DeValue<'a>>| Self {
            at: self.base + item.span().start,
            base: self.base,
            key: self.key,
            value: item.get_ref(),
        };
        Some(self.value.as_array()?.iter().map(item).collect())
    }

    /// The items, if this is a list of exactly `N`.
    pub fn exactly<const N: usize>(self) -> Option<[Self; N]> {
        self.items()?.try_into().ok()
    }

    /// A table's values, in the order in which they were typed.
    pub fn entries(self) -> Checked<Vec<Self>> {
        let table = self.value.as_table();
        let table = table.ok_or_else(|| self.expected("a table of fields"))?;
        let entries = table.iter().map(|(key, value)| Self {
            at: self.base + key.span().start,
            base: self.base,
            key: key.get_ref(),
            value: value.get_ref(),
        });
        let mut entries: Vec<Self> = entries.collect();
        entries.sort_by_key(|entry| entry.at);
        Ok(entries)
    }

    /// Takes `keys` out of a table, in any letter case.
    pub fn split<const N: usize>(self, keys: [&str; N]) -> Checked<Sorted<'a, N>> {
        let mut known = [None; N];
        let mut others = Vec::new();
        for entry in self.entries()? {
            match keys.iter().position(|key| names::same(key, entry.key)) {
                Some(at) if known[at].replace(entry).is_some() => return Err(entry.twice()),
                Some(_) => {}
                None => others.push(entry),
            }
        }
        Ok((known, others))
    }

    /// The values of a table that may hold only `keys`.
    pub fn settings<const N: usize>(self, keys: [&str; N]) -> Checked<[Option<Self>; N]> {
        let (known, others) = self.split(keys)?;
        match others.first() {
            None => Ok(known),
            Some(other) => {
                let lack = format!("{} has no key", quoted(self.key));
                Err(other.fault(names::unknown(&lack, other.key, keys)))
            }
        }
    }
}

pub(super) fn refusal(file: &str, line: Option<usize>, cause: String) -> Error {
    let file = file.to_owned();
    Error::Scene { file, line, cause }
}
