//! Where each header, key and value of a TOML text is. The text's mistakes are left to the scene's reader.

use std::ops::Range;

use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{Raw, Source};

/// As deep as a scene may nest.
const MAX_DEPTH: u32 = 80;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Header,
    InlineTable,
    List,
    Scalar,
}

/// A header, a `key = value`, or an item of a list, whose key is its number.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub form: Form,
    /// From the root.
    pub path: Vec<String>,
    /// The entry that it stands in, unless that is the root.
    pub within: Option<usize>,
    /// Its first byte.
    pub start: usize,
    /// Of a header, all of it.
    pub value: Range<usize>,
    /// What it says, if it is text in quotes.
    pub text: Option<String>,
}

#[derive(Default)]
struct Reader {
    entries: Vec<Entry>,
    /// The header, and the tables and lists that are open in it, each with its number of items so far.
    open: Vec<(usize, usize)>,
    keys: Vec<String>,
    start: Option<usize>,
}

impl Reader {
    fn add(&mut self, form: Form, value: Range<usize>, text: Option<String>) {
        let mut path = Vec::new();
        if let Some((within, items)) = self.open.last_mut() {
            path.clone_from(&self.entries[*within].path);
            path.extend((self.entries[*within].form == Form::List).then(|| items.to_string()));
            *items += 1;
        }
        path.append(&mut self.keys);
        self.entries.push(Entry {
            form,
            path,
            within: self.open.last().map(|(within, _)| *within),
            start: self.start.take().unwrap_or(value.start),
            value,
            text,
        });
        self.open
            .extend((form != Form::Scalar).then_some((self.entries.len() - 1, 0)));
    }

    fn take(&mut self, event: Event, raw: Raw<'_>) {
        let span = event.span().start()..event.span().end();
        let mut decoded = String::new();
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => {
                self.open.clear();
                self.keys.clear();
                self.start = Some(span.start);
            }
            EventKind::StdTableClose | EventKind::ArrayTableClose => {
                self.add(
                    Form::Header,
                    self.start.unwrap_or(span.start)..span.end,
                    None,
                );
            }
            EventKind::SimpleKey => {
                raw.decode_key(&mut decoded, &mut ());
                self.keys.push(decoded);
                self.start.get_or_insert(span.start);
            }
            EventKind::Scalar => {
                let _ = raw.decode_scalar(&mut decoded, &mut ());
                self.add(Form::Scalar, span, event.encoding().map(|_| decoded));
            }
            EventKind::InlineTableOpen => self.add(Form::InlineTable, span, None),
            EventKind::ArrayOpen => self.add(Form::List, span, None),
            EventKind::InlineTableClose | EventKind::ArrayClose => {
                if let Some((closed, _)) = self.open.pop() {
                    self.entries[closed].value.end = span.end;
                }
            }
            _ => {}
        }
    }
}

fn each_event(text: &str, mut visit: impl FnMut(Event, Raw<'_>)) {
    let source = Source::new(text);
    let mut receiver = |event: Event| {
        source
            .get(event)
            .into_iter()
            .for_each(|raw| visit(event, raw))
    };
    let mut guarded = RecursionGuard::new(&mut receiver, MAX_DEPTH);
    parse_document(&source.lex().into_vec(), &mut guarded, &mut ());
}

/// In the order of the text.
pub(crate) fn entries(text: &str) -> Vec<Entry> {
    let mut reader = Reader::default();
    each_event(text, |event, raw| reader.take(event, raw));
    reader.entries
}

/// Each header's keys, with the end of the last line before it that holds more than a comment. Then that end for the
/// whole text.
pub(crate) fn headers(text: &str) -> (Vec<(usize, Vec<String>)>, usize) {
    let mut headers: Vec<(usize, Vec<String>)> = Vec::new();
    let mut end = 0;
    let mut is_in_header = false;
    let mut has_content = false;
    each_event(text, |event, raw| match event.kind() {
        EventKind::Whitespace | EventKind::Comment => {}
        EventKind::Newline if std::mem::take(&mut has_content) => end = event.span().end(),
        EventKind::Newline => {}
        kind => {
            has_content = true;
            match kind {
                EventKind::StdTableOpen | EventKind::ArrayTableOpen => {
                    headers.push((end, Vec::new()));
                    is_in_header = true;
                }
                EventKind::StdTableClose | EventKind::ArrayTableClose => is_in_header = false,
                EventKind::SimpleKey if is_in_header => {
                    let mut key = String::new();
                    raw.decode_key(&mut key, &mut ());
                    headers
                        .last_mut()
                        .into_iter()
                        .for_each(|(_, keys)| keys.push(key.to_lowercase()));
                }
                _ => {}
            }
        }
    });
    (headers, if has_content { text.len() } else { end })
}
