//! Names as people type them: in any letter case, under an earlier spelling, or slightly wrong.

/// The longest name of an entity or a prefab, in characters.
pub(super) const MAX_NAME: usize = 80;
/// With no near name, a message lists the choices if there are at most this many.
const LISTED: usize = 12;

pub(super) fn same(a: &str, b: &str) -> bool {
    let fold = |text| str::chars(text).flat_map(char::to_lowercase);
    fold(a).eq(fold(b))
}

/// A user's text for a message: cut short, and with no control characters.
pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from('`');
    for (count, letter) in text.chars().enumerate() {
        match letter {
            _ if count == MAX_NAME => return quoted + "...`",
            '"' | '\'' | '\\' => quoted.push(letter),
            _ => quoted.extend(letter.escape_debug()),
        }
    }
    quoted + "`"
}

/// The place of `typed` among names, each with its earlier ones. An exact spelling comes first.
pub(super) fn find<'n>(
    typed: &str,
    names: impl Iterator<Item = (&'n str, &'n [&'n str])> + Clone,
) -> Option<usize> {
    let matches: [fn(&str, &str) -> bool; 2] = [|a, b| a == b, same];
    matches.into_iter().find_map(|matches| {
        let earlier = |(_, was): (_, &[&str])| was.iter().any(|name| matches(name, typed));
        let present = names.clone().position(|(name, _)| matches(name, typed));
        present.or_else(|| names.clone().position(earlier))
    })
}

/// Says that there is no `typed`, in a sentence that starts with `lack`, and what there is instead.
pub(super) fn unknown<'n>(
    lack: &str,
    typed: &str,
    names: impl IntoIterator<Item = &'n str>,
) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    let start = typed.chars().take(MAX_NAME).collect::<String>();
    let start = start.to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&name.to_lowercase(), &start);
    let nearest = names.iter().map(|name| (distance(name), *name)).min();
    let advice = match nearest {
        None => String::new(),
        Some((distance, name)) if distance <= start.len() / 3 + 1 && distance < start.len() => {
            format!(": did you mean {}?", quoted(name))
        }
        Some((_, name)) if names.len() > LISTED => format!(": the nearest is {}", quoted(name)),
        Some(_) => {
            let names: Vec<String> = names.into_iter().map(quoted).collect();
            format!(": the choices are {}", names.join(", "))
        }
    };
    format!("{lack} {}{advice}", quoted(typed))
}
