//! Names as people type them: in any letter case, under an earlier spelling, or slightly wrong.

pub(super) use crate::base::text::same_name as same;
use crate::base::text::{nearest, quoted};

/// With no near name, a message lists the choices if there are at most this many.
const LISTED: usize = 12;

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
    let advice = match nearest(typed, names.iter().copied()) {
        None => String::new(),
        Some((name, true)) => format!(": did you mean {}?", quoted(name)),
        Some((name, _)) if names.len() > LISTED => format!(": the nearest is {}", quoted(name)),
        Some(_) => {
            let names: Vec<String> = names.into_iter().map(quoted).collect();
            format!(": the choices are {}", names.join(", "))
        }
    };
    format!("{lack} {}{advice}", quoted(typed))
}
