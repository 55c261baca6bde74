//! The values in an entity's columns, and which words a type can have. A word that no value has
//! could be read differently at two SIMD widths.

use std::ops::Range;

use crate::schema::{AccessPhase, EntityInfo, Rule, Shape, read_text, write_text};

/// Whether `words` are a value of `shape`, as the type itself would write it.
pub(super) fn is_value(shape: &Shape, words: &[u32]) -> bool {
    let mut holds = words.len() == shape.words();
    shape.each_whole_value(0, &mut |columns, value| {
        holds = holds && is_whole_value(value, &words[columns]);
    });
    holds
}

fn is_whole_value(shape: &Shape, words: &[u32]) -> bool {
    match (*shape, words) {
        (Shape::Bool, &[word]) => word <= 1,
        (Shape::Int { bits, signed }, &[word]) => {
            let spare = 32 - u32::from(bits);
            let extended = match signed {
                true => ((word << spare) as i32 >> spare) as u32,
                false => word << spare >> spare,
            };
            word == extended
        }
        (Shape::Enum(shape), &[word]) => shape.variants.iter().any(|known| known.word == word),
        (Shape::Option(inner), [1, value @ ..]) => is_value(inner, value),
        (Shape::Option(_), _) => words.iter().all(|word| *word == 0),
        (Shape::List(item, capacity), &[len, ref items @ ..]) if len as usize <= capacity => {
            let (used, rest) = items.split_at(len as usize * item.words());
            let mut used = used.chunks(item.words().max(1));
            used.all(|words| is_value(item, words)) && rest.iter().all(|word| *word == 0)
        }
        (Shape::Text(capacity), &[len, ..]) if len as usize <= capacity => {
            let mut written = vec![0; words.len()];
            write_text(&read_text(words), &mut written);
            written == words
        }
        (Shape::List(..) | Shape::Text(_), _) => false,
        _ => true,
    }
}

/// The columns of the components that are not local.
pub(super) fn simulated_columns(info: &EntityInfo) -> impl Iterator<Item = usize> {
    (0..info.words).filter(|column| !info.is_local(*column))
}

/// A whole entity from the words of a spawn. Its local components get their defaults.
pub(super) fn spawned_row(info: &EntityInfo, words: &[u32]) -> Option<Vec<u32>> {
    let mut row = info.shape.default_words();
    let mut words = words.iter();
    for column in simulated_columns(info) {
        row[column] = *words.next()?;
    }
    (words.next().is_none() && is_value(info.shape, &row)).then_some(row)
}

/// The column and the word of each of a write's words, if it has only whole, writable values.
pub(super) fn written_words(info: &EntityInfo, mut values: &[u32]) -> Option<Vec<(usize, u32)>> {
    let mut written = Vec::new();
    let mut take = |columns: Range<usize>, shape: &Shape| {
        if let Some((first, rest)) = values.split_first()
            && *first as usize == columns.start
            && !columns.is_empty()
            && info.rule(columns.start, AccessPhase::Tick) == Rule::Open
            && let Some((words, rest)) = rest.split_at_checked(columns.len())
            && is_whole_value(shape, words)
        {
            written.extend(columns.zip(words.iter().copied()));
            values = rest;
        }
    };
    info.shape.each_whole_value(0, &mut take);
    values.is_empty().then_some(written)
}
