//! Sets and removes keys in a table's text, and leaves every other byte of it as it is.

use std::ops::Range;

use tnx_core::host::same_name;
use toml_writer::ToTomlKey;

use crate::syntax::{Entry, Form, entries};

/// One key of a path. A scene may spell it in any letter case, or by an earlier name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    pub name: String,
    pub was: &'static [&'static str],
}

impl Key {
    pub fn is(&self, typed: &str) -> bool {
        let mut names = [&*self.name].into_iter().chain(self.was.iter().copied());
        names.any(|name| same_name(name, typed.trim()))
    }
}

/// `path`, and then more keys.
pub(crate) fn join(path: &[Key], more: impl IntoIterator<Item = impl ToString>) -> Vec<Key> {
    let more = more.into_iter().map(|name| Key {
        name: name.to_string(),
        was: &[],
    });
    path.iter().cloned().chain(more).collect()
}

/// How many keys they share from the start.
fn shared(entry: &Entry, path: &[Key]) -> usize {
    let pairs = path.iter().zip(&entry.path);
    pairs.take_while(|(key, typed)| key.is(typed)).count()
}

pub(crate) struct Table {
    pub text: String,
    pub entries: Vec<Entry>,
}

impl Table {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let entries = entries(&text);
        Self { text, entries }
    }

    fn splice(&mut self, range: Range<usize>, new: &str) {
        self.text.replace_range(range.clone(), new);
        let is_number =
            |it: &Entry| it.value == range && it.form == Form::Scalar && it.text.is_none();
        if new.parse::<f64>().is_err() || !self.entries.iter().any(is_number) {
            self.entries = entries(&self.text);
            return;
        }
        // One number for another, as in each table of a large drag, only shifts what follows.
        for Entry { start, value, .. } in &mut self.entries {
            for byte in [start, &mut value.start, &mut value.end] {
                if *byte >= range.end {
                    *byte = *byte - range.len() + new.len();
                }
            }
        }
    }

    pub fn find(&self, path: &[Key]) -> Option<&Entry> {
        let mut values = self
            .entries
            .iter()
            .filter(|entry| entry.form != Form::Header);
        values.find(|entry| entry.path.len() == path.len() && shared(entry, path) == path.len())
    }

    /// Whether it gives this path, or anything in it.
    pub fn has(&self, path: &[Key]) -> bool {
        self.entries
            .iter()
            .any(|entry| shared(entry, path) == path.len())
    }

    /// A value as it is written.
    pub fn get(&self, path: &[Key]) -> Option<&str> {
        Some(&self.text[self.find(path)?.value.clone()])
    }

    /// What a text in quotes says.
    pub fn string(&self, path: &[Key]) -> Option<&str> {
        self.find(path)?.text.as_deref().map(str::trim)
    }

    /// Removes the path, all that is in it, and each pair of braces that this leaves empty.
    pub fn remove(&mut self, path: &[Key]) {
        while let Some(mut at) = (self.entries.iter()).position(|it| shared(it, path) == path.len())
        {
            let is_alone = |within: &usize| {
                let members = self.entries.iter().filter(|it| it.within == Some(*within));
                let is_listed = (self.entries[*within].within)
                    .is_some_and(|it| self.entries[it].form == Form::List);
                self.entries[*within].form == Form::InlineTable
                    && members.count() == 1
                    && !is_listed
            };
            while let Some(within) = self.entries[at].within.filter(is_alone) {
                at = within;
            }
            let (range, rest) = self.extent(at);
            self.splice(range, &rest);
        }
    }

    fn is_inline(&self, within: Option<usize>) -> bool {
        within.is_some_and(|within| self.entries[within].form != Form::Header)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..]
            .find('\n')
            .map_or(self.text.len(), |end| at + end + 1)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The bytes that go with an entry, and the comments in them, which stay.
    fn extent(&self, at: usize) -> (Range<usize>, String) {
        let entry = &self.entries[at];
        if self.is_inline(entry.within) {
            let after = &self.text[entry.value.end..];
            let before = self.text[..entry.start].trim_end();
            let range = match after.trim_start().strip_prefix(',') {
                Some(rest) => entry.start..self.text.len() - rest.trim_start_matches(' ').len(),
                None => before.strip_suffix(',').map_or(entry.start, str::len)..entry.value.end,
            };
            return (range, String::new());
        }
        let members = self.entries.iter().filter(|it| it.within == Some(at));
        let ends = members.map(|it| it.value.end).chain([entry.value.end]);
        let last = ends.max().unwrap_or_default();
        let end = self.line_end(last);
        let comment = self.text[last..end].trim_start().to_owned();
        (self.line_start(entry.start)..end, comment)
    }

    /// Gives `path` the TOML `value`: in its place if it has one, and otherwise after its nearest kin.
    pub fn set(&mut self, path: &[Key], value: &str) {
        if let Some(entry) = self.find(path) {
            return self.splice(entry.value.clone(), value);
        }
        // What is given as a whole has no room for a key.
        let is_whole = |end: &usize| {
            self.find(&path[..*end])
                .is_some_and(|it| it.form != Form::InlineTable)
        };
        self.remove(&path[..(1..path.len()).find(is_whole).unwrap_or(path.len())]);
        let holds = |it: &Entry| {
            matches!(it.form, Form::Header | Form::InlineTable) && shared(it, path) == it.path.len()
        };
        let holders = (0..self.entries.len()).filter(|at| holds(&self.entries[*at]));
        let within = holders.max_by_key(|at| self.entries[*at].path.len());
        let depth = within.map_or(0, |at| self.entries[at].path.len());
        let members = self
            .entries
            .iter()
            .filter(|it| it.within == within && it.form != Form::Header);
        let is_title = path.len() == 2 && path[1].is("name");
        let kin = members
            .max_by_key(|it| shared(it, path))
            .filter(|_| !is_title);
        // Two spellings of a key would be two tables.
        let spelt = self.entries.iter().max_by_key(|it| shared(it, path));
        let spelt = spelt.map_or(&[][..], |it| &it.path[..shared(it, path)]);
        let keys = spelt
            .iter()
            .chain(path[spelt.len()..].iter().map(|key| &key.name));
        let keys = Vec::from_iter(keys.skip(depth).map(|key| key.to_toml_key()));
        let pair = format!("{} = {value}", keys.join("."));

        let holder = within.map(|at| &self.entries[at]);
        let (at, new) = match (self.is_inline(within), kin) {
            (true, Some(kin)) => (kin.value.end, format!(", {pair}")),
            (true, None) => (
                holder.map_or(0, |it| it.value.start + 1),
                format!(" {pair} "),
            ),
            (false, _) => {
                let above = kin.or(holder);
                let at = above.map_or(0, |it| self.line_end(it.value.end));
                let indent = above.map_or("", |it| &self.text[self.line_start(it.start)..it.start]);
                let gap = if at > 0 && !self.text[..at].ends_with('\n') {
                    "\n"
                } else {
                    ""
                };
                (at, format!("{gap}{indent}{pair}\n"))
            }
        };
        self.splice(at..at, &new);
    }

    /// Sets those of a vector's or a rotation's three `parts` that have changed, in the form in which it is written.
    /// `is_whole` says that one which is left out would not keep its value.
    pub fn set_axes(&mut self, path: &[Key], parts: [(String, bool); 3], is_whole: bool) {
        let has = |key: &str| self.has(&join(path, [key]));
        let keys = match self.find(path).map(|entry| entry.form) {
            Some(Form::List) if has("2") && !has("3") => ["0", "1", "2"],
            _ if ["x", "y", "z"].into_iter().any(has) && !has("random") && !has("gradient") => {
                ["x", "y", "z"]
            }
            _ => {
                let [x, y, z] = parts.map(|(part, _)| part);
                let value = match (is_whole, &*x, &*z) {
                    (true, "0", "0") => format!("{{ y = {y} }}"),
                    (false, ..)
                        if x == y
                            && y == z
                            && path.last().is_some_and(|key| !key.is("position")) =>
                    {
                        x
                    }
                    _ => format!("[{x}, {y}, {z}]"),
                };
                return self.set(path, &value);
            }
        };
        for (key, (part, has_changed)) in keys.into_iter().zip(parts) {
            let path = join(path, [key]);
            let old = self.get(&path).unwrap_or("0");
            if if is_whole {
                old.parse::<f64>().ok() != part.parse().ok()
            } else {
                has_changed
            } {
                self.set(&path, &part);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(keys: &str) -> Vec<Key> {
        join(&[], ["entity"].into_iter().chain(keys.split('.')))
    }

    #[test]
    fn a_key_is_set_where_it_is_or_beside_its_kin_and_nothing_else_moves() {
        for (before, keys, after) in [
            (
                "a.b = 1 # one\nc = 2\na.d = 3\n",
                "a.b",
                "a.b = 9 # one\nc = 2\na.d = 3\n",
            ),
            ("A.b = 1\n  c = 2\n", "a.e", "A.b = 1\nA.e = 9\n  c = 2\n"),
            ("  c = 2", "a.e", "  c = 2\n  a.e = 9\n"),
            (
                "a = { b = 1,  c = 2 }\n",
                "a.d.e",
                "a = { b = 1,  c = 2, d.e = 9 }\n",
            ),
            ("a = 1\n", "a.0", "a.0 = 9\n"),
            ("a = {}\n", "a.d", "a = { d = 9 }\n"),
            ("c = 2\n[entity.a]\n", "a.d", "c = 2\n[entity.a]\nd = 9\n"),
            (
                "c = 2\n[entity.a]\nd = 1\n",
                "e",
                "c = 2\ne = 9\n[entity.a]\nd = 1\n",
            ),
            ("a.b.x = 1 # why\na.b.y = 2\n", "a.b", "a.b = 9\n# why\n"),
            ("a = [1, 2,\n 3]\n", "a.2", "a = [1, 2,\n 9]\n"),
            (
                "s = \"\"\"\n[[entity]]\n\"\"\"\n",
                "my key",
                "s = \"\"\"\n[[entity]]\n\"\"\"\n\"my key\" = 9\n",
            ),
        ] {
            let mut table = Table::new(format!("[[entity]]\n{before}"));
            table.set(&path(keys), "9");
            assert_eq!(table.text, format!("[[entity]]\n{after}"));
        }
    }

    #[test]
    fn a_key_is_removed_with_its_comma_and_with_braces_that_it_leaves_empty() {
        for (before, keys, after) in [
            ("a = { b = 1, c = 2 }\n", "a.b", "a = { c = 2 }\n"),
            ("a = { b = 1, c = 2 }\n", "a.c", "a = { b = 1 }\n"),
            (
                "a = { b = { c = 1 } } # why\nd = 1\n",
                "a.b.c",
                "# why\nd = 1\n",
            ),
            ("d = 1\n[entity.a]\nb = 1\n", "a", "d = 1\n"),
        ] {
            let mut table = Table::new(format!("[[entity]]\n{before}"));
            table.remove(&path(keys));
            assert_eq!(table.text, format!("[[entity]]\n{after}"));
        }
    }
}
