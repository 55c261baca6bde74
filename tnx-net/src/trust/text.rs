use tnx_core::netcode::is_control_or_bidi;

const MAX_PRINTED_CHARS: usize = 1024;

/// Makes a peer's text safe for a log or a terminal.
///
/// Control characters, line breaks, and the invisible characters that hide text or turn its
/// direction become escapes such as `\n` and `\u{1b}`. Text past 1,024 characters becomes `…`.
pub fn printable(text: &str) -> String {
    let mut safe = String::new();
    let mut chars = text.chars();
    for c in chars.by_ref().take(MAX_PRINTED_CHARS) {
        let hidden = matches!(c,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e007f}');
        if is_control_or_bidi(c) || hidden {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    if chars.next().is_some() {
        safe.push('…');
    }
    safe
}
