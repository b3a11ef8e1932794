//! Cuts assembly into statements, and drops its comments.

use crate::target::Target;

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.') || byte >= 0x80
}

/// The length of the string or the character in quotes that `text` starts with, and otherwise 1.
pub fn token_length(text: &[u8]) -> usize {
    match text {
        [b'\'', b'\\', _, b'\'', ..] => 4,
        [b'\'', _, b'\'', ..] => 3,
        [b'"', ..] => {
            let mut at = 1;
            while text.get(at).is_some_and(|&byte| byte != b'"' && byte != b'\n') {
                at += if text[at] == b'\\' { 2 } else { 1 };
            }
            text.len().min(at + usize::from(text.get(at) == Some(&b'"')))
        }
        _ => 1,
    }
}

pub fn statements(target: &Target, mut text: &[u8]) -> Vec<Vec<u8>> {
    let (comment, separator) = (target.syntax.comment.as_bytes(), target.assembly.syntax.separator.as_bytes());
    let (mut all, mut current) = (Vec::new(), Vec::new());
    loop {
        let length = match text {
            [b'/', b'*', rest @ ..] => {
                current.extend(current.last().map(|_| b' '));
                memchr::memmem::find(rest, b"*/").map_or(text.len(), |end| end + 4)
            }
            _ if text.starts_with(comment)
                || text.starts_with(b"//")
                || current.is_empty() && text.starts_with(b"#") =>
            {
                memchr::memchr(b'\n', text).unwrap_or(text.len())
            }
            _ if text.is_empty() || text[0] == b'\n' || text.starts_with(separator) => {
                current.truncate(current.trim_ascii_end().len());
                all.extend((!current.is_empty()).then(|| std::mem::take(&mut current)));
                if text.is_empty() {
                    return all;
                }
                1
            }
            [space, ..] if space.is_ascii_whitespace() && current.is_empty() => 1,
            _ => {
                current.extend_from_slice(&text[..token_length(text)]);
                token_length(text)
            }
        };
        text = &text[length.max(1)..];
    }
}

/// `text` without `mark`, and with a space only between two words.
pub fn squeezed(mut text: &[u8], mark: &str) -> Vec<u8> {
    let (mut out, mut has_gap) = (Vec::with_capacity(text.len()), false);
    while let Some(&first) = text.first() {
        let token;
        (token, text) = text.split_at(token_length(text));
        if first.is_ascii_whitespace() || token == mark.as_bytes() {
            has_gap = true;
            continue;
        }
        if std::mem::take(&mut has_gap) && is_word(first) && out.last().is_some_and(|&last| is_word(last)) {
            out.push(b' ');
        }
        out.extend_from_slice(token);
    }
    out
}

/// The first word, and the rest.
pub fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(text.iter().take_while(|&&byte| is_word(byte)).count());
    (word, rest.trim_ascii_start())
}
