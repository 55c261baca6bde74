//! Reads the bindings file that players edit. It forgives spelling that has one meaning, and
//! otherwise names the line and the cause. A file is taken whole or not at all.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::control::{fold, has_stray_mark};
use super::{Binding, Bindings, Control, Kind};
use crate::base::text::{decode, line_at, nearest, quoted, read_up_to, tidy};
use crate::{Error, Result};

const MAX_BYTES: usize = 1 << 20;
const MAX_PER_ACTION: usize = 32;

impl Bindings {
    /// These bindings, changed by a file.
    pub fn with_file(self, path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = read_up_to(path, MAX_BYTES).map_err(|cause| {
            refusal(
                &name,
                None,
                format_args!("cannot read the bindings: {cause}"),
            )
        })?;
        check_size(&name, bytes.len())?;
        self.with_text(&name, &decode(&bytes))
    }

    /// These bindings, changed by the text of the file `name`.
    pub fn with_text(self, name: &str, text: &str) -> Result<Self> {
        check_size(name, text.len())?;
        let text = tidy(text);
        let mut parser = Parser {
            name,
            text: &text,
            bindings: self,
            seen: Vec::new(),
        };
        parser.file()?;
        Ok(parser.bindings)
    }
}

fn refusal(file: &str, line: Option<usize>, cause: impl Display) -> Error {
    Error::Bindings {
        file: file.to_owned(),
        line,
        cause: cause.to_string(),
    }
}

fn check_size(name: &str, bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        let problem = "a bindings file may hold 1 MiB at most: is this the right file?";
        return Err(refusal(name, None, problem));
    }
    Ok(())
}

type Key<'a> = Spanned<DeString<'a>>;
type Value<'a> = Spanned<DeValue<'a>>;

struct Parser<'a> {
    name: &'a str,
    text: &'a str,
    bindings: Bindings,
    /// The players and actions that have had a line.
    seen: Vec<(usize, usize)>,
}

impl Parser<'_> {
    fn file(&mut self) -> Result<()> {
        let table = DeTable::parse(self.text).map_err(|error| {
            let advice = "lines look like `fire = [\"Space\", \"MouseLeft\"]`";
            let span = error.span().unwrap_or_default();
            self.error(span, format_args!("{}; {advice}", error.message().trim()))
        })?;
        for (key, value) in in_file_order(table.get_ref()) {
            match value.get_ref() {
                DeValue::Table(actions) => {
                    let player = self.player(key)?;
                    for (key, value) in in_file_order(actions) {
                        self.line(player, key, value)?;
                    }
                }
                _ => self.line(0, key, value)?,
            }
        }
        Ok(())
    }

    fn player(&self, key: &Key<'_>) -> Result<usize> {
        let count = self.bindings.players.len();
        let name = fold(key.get_ref());
        let number = name
            .strip_prefix("player")
            .filter(|n| !n.starts_with('+') && !has_stray_mark(key.get_ref()))
            .and_then(|n| n.parse::<usize>().ok());
        match number {
            Some(number) if (1..=count).contains(&number) => Ok(number - 1),
            _ => {
                let choice = match count {
                    1 => "the only one is `[player1]`".to_owned(),
                    _ => format!("they run from `[player1]` to `[player{count}]`"),
                };
                let name = quoted(key.get_ref());
                Err(self.error(key.span(), format_args!("{name} is no section: {choice}")))
            }
        }
    }

    fn line(&mut self, player: usize, key: &Key<'_>, value: &Value<'_>) -> Result<()> {
        let action = self.action(key)?;
        let name = quoted(key.get_ref());
        if self.seen.contains(&(player, action)) {
            let problem = format_args!("{name} is bound twice: put all its controls in one list");
            return Err(self.error(key.span(), problem));
        }
        self.seen.push((player, action));

        let items = match value.get_ref() {
            DeValue::Array(items) => &items[..],
            DeValue::String(text) if text.is_empty() => &[],
            _ => std::slice::from_ref(value),
        };
        if items.len() > MAX_PER_ACTION {
            let problem = format_args!("{name} may have {MAX_PER_ACTION} controls at most");
            return Err(self.error(key.span(), problem));
        }
        let mut bindings = Vec::new();
        for item in items {
            let binding = self.binding(item)?;
            if !bindings.contains(&binding) {
                bindings.push(binding);
            }
        }
        self.bindings.players[player][action] = bindings;
        Ok(())
    }

    fn action(&self, key: &Key<'_>) -> Result<usize> {
        let actions = self.bindings.layout.actions;
        let name = key.get_ref().as_ref();
        // An action's own name may have such a mark, as `move_` does.
        let is_spelling_of = |own: &str| match has_stray_mark(name) {
            true => own.to_lowercase() == name.trim().to_lowercase().replace('-', "_"),
            false => fold(own) == fold(name),
        };
        let found = (actions.iter().position(|action| action.name == name)).or_else(|| {
            actions
                .iter()
                .position(|action| is_spelling_of(action.name))
        });
        let problem = match found {
            Some(index) if actions[index].kind != Kind::Value => return Ok(index),
            Some(_) => "is set by the game and cannot be bound: remove this line".to_owned(),
            None => {
                let bindable = actions.iter().filter(|action| action.kind != Kind::Value);
                let hint = hint(name, bindable.map(|action| action.name));
                format!("is not an action of this game{hint}")
            }
        };
        Err(self.error(key.span(), format_args!("{} {problem}", quoted(name))))
    }

    fn binding(&self, item: &Value<'_>) -> Result<Binding> {
        let text = match item.get_ref() {
            DeValue::String(text) => text.trim(),
            DeValue::Integer(_) => &self.text[item.span()],
            other => {
                let found = other.type_str();
                let problem = format_args!("expected a control, such as \"Space\", not {found}");
                return Err(self.error(item.span(), problem));
            }
        };
        // Word processors turn a hyphen into a minus sign or a dash.
        let reversed = text.strip_prefix(['-', '\u{2212}', '\u{2013}']);
        let name = reversed.or(text.strip_prefix('+')).unwrap_or(text);
        let control = Control::named(name).ok_or_else(|| {
            let hint = hint(name, Control::ALL.iter().map(|control| control.name()));
            let rule = match has_stray_mark(name) {
                true => " (a sign goes in front, once)",
                false => "",
            };
            let problem = format_args!("{} is not a control{rule}{hint}", quoted(text));
            self.error(item.span(), problem)
        })?;
        Ok(Binding::new(control, reversed.is_some()))
    }

    fn error(&self, span: Range<usize>, problem: impl Display) -> Error {
        let line = line_at(self.text, span.start);
        refusal(self.name, Some(line), problem)
    }
}

/// So that the mistake that is reported is the first.
fn in_file_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t Key<'a>, &'t Value<'a>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(&fold(name), known)
        .map_or_else(String::new, |(best, _)| format!("; did you mean `{best}`?"))
}
