//! Wording that messages share, and the escaping, numbering, splitting and matching of names.

use std::borrow::Cow;
use std::collections::HashMap;

/// Whether a character could start a line or steer a terminal: a control character, a line or
/// paragraph separator, or an override of the text's direction.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with its unprintable characters spelled out, so that a name from a rig stays plain text.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// The text with CRLF and lone CR line ends as LF.
pub(crate) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// `12345` as `12,345`.
pub(crate) fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        let digits_left = digits.len() - index;
        if index > 0 && digits_left.is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count with its noun: `1 bone`, `2 meshes`, `1,200 vertices`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {}", grouped(number), noun_for(number, noun))
}

/// The noun, in the plural unless `number` is 1.
pub(crate) fn noun_for(number: usize, noun: &str) -> String {
    if number == 1 {
        noun.to_owned()
    } else if let Some(adjective) = noun.strip_suffix("vertex") {
        format!("{adjective}vertices")
    } else if noun == "foot" {
        "feet".to_owned()
    } else if noun.ends_with("sh") {
        format!("{noun}es")
    } else {
        format!("{noun}s")
    }
}

/// The first few names with commas between, and how many more there are. No names give `none`.
pub(crate) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const MOST_SHOWN: usize = 12;

    let mut shown = Vec::new();
    let mut more = 0;
    for name in names {
        if shown.len() < MOST_SHOWN {
            shown.push(name.as_ref().to_owned());
        } else {
            more += 1;
        }
    }

    if shown.is_empty() {
        "none".to_owned()
    } else if more == 0 {
        shown.join(", ")
    } else {
        format!("{} and {more} more", shown.join(", "))
    }
}

/// Makes the names unique by numbering the repeats: `a`, `a (2)`, `a (3)`.
pub(crate) fn number_namesakes<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    // For each name that is taken, the last number that was appended to it; the bare name counts as 1.
    let mut last_number = HashMap::<String, usize>::new();
    for name in names {
        let original = name.clone();
        while last_number.contains_key(name) {
            let number = last_number.entry(original.clone()).or_default();
            *number += 1;
            *name = format!("{original} ({number})");
        }
        last_number.insert(name.clone(), 1);
    }
}

/// The lower-case words of a name: `mixamorig:LeftFoot01` is `mixamorig`, `left`, `foot`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words = words_and_numbers(name);
    words.retain(|word| word.starts_with(char::is_alphabetic));
    words
}

/// The same, with each run of digits too.
pub(crate) fn words_and_numbers(name: &str) -> Vec<String> {
    let characters: Vec<char> = without_fbx_escapes(name).chars().collect();

    let mut pieces = Vec::new();
    let mut piece = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let changes_kind = index > 0 && characters[index - 1].is_alphabetic() != character.is_alphabetic();
        if !character.is_alphanumeric() || changes_kind || capital_starts_a_word(&characters, index) {
            pieces.push(std::mem::take(&mut piece));
        }
        if character.is_alphanumeric() {
            piece.extend(character.to_lowercase());
        }
    }
    pieces.push(piece);

    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// FBX exporters spell punctuation as `FBXASC` and three digits. This puts a space for each.
fn without_fbx_escapes(name: &str) -> String {
    let mut parts = name.split("FBXASC");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for escaped in parts {
        plain.push(' ');
        plain.push_str(escaped.get(3..).unwrap_or_default());
    }
    plain
}

/// Whether the character at `index` is a capital beside a small letter, like the `R` of `footR` or the `F` of
/// `LFoot`.
fn capital_starts_a_word(characters: &[char], index: usize) -> bool {
    let follows_small = index > 0 && characters[index - 1].is_lowercase();
    let precedes_small = characters.get(index + 1).is_some_and(|next| next.is_lowercase());
    characters[index].is_uppercase() && (follows_small || precedes_small)
}

/// An index as a person types it: `3` or `#3`.
pub(crate) fn parse_index(text: &str) -> Option<usize> {
    text.strip_prefix('#').unwrap_or(text).parse().ok()
}

/// Whether `name` is `pattern`, or matches it with `*` and `?` as wildcards.
pub(crate) fn matches_glob(pattern: &str, name: &str) -> bool {
    pattern == name || wildmatch::WildMatch::new(pattern).matches(name)
}

/// Puts a word in single quotes if a shell might act on it. The shell is PowerShell on Windows, and POSIX elsewhere.
pub(crate) fn shell_word(word: &str) -> String {
    let is_harmless = |character: char| character.is_ascii_alphanumeric() || "-_./=:".contains(character);
    if !word.is_empty() && word.chars().all(is_harmless) {
        return word.to_owned();
    }
    // PowerShell doubles a quote. A POSIX shell closes the quotes, adds an escaped quote, and opens them again.
    let escaped_quote = if cfg!(windows) { "''" } else { "'\\''" };
    format!("'{}'", word.replace('\'', escaped_quote))
}

/// A length with its unit.
pub(crate) fn millimetres(mm: f32) -> String {
    format!("{} mm", short_number(mm))
}

/// A number to three significant digits, but with every whole digit and at most three decimals: 1234, 12.3, 0.012.
pub(crate) fn short_number(value: f32) -> String {
    let decimals = match value.abs() {
        100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    fixed_decimals(value, decimals)
}

/// A number with exactly this many decimals, and with no minus sign if it rounds to zero.
pub(crate) fn fixed_decimals(value: f32, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let is_zero = text.chars().all(|character| matches!(character, '-' | '0' | '.'));
    if is_zero { text.replace('-', "") } else { text }
}

/// How many decimals it takes to reach the first digit of `value`.
pub(crate) fn decimals_to_show(value: f64) -> usize {
    /// Keeps a power of ten that was rounded down from gaining a decimal.
    const ROUNDING_SLACK: f64 = 1e-6;
    (-value.log10() - ROUNDING_SLACK).ceil().max(0.0) as usize
}

/// The least 1, 2 or 5 times a power of ten that is not under `rough_step`.
pub(crate) fn round_step(rough_step: f64) -> f64 {
    let decade = 10_f64.powf(rough_step.log10().floor());
    for multiple in [1.0, 2.0, 5.0] {
        let step = multiple * decade;
        if step >= rough_step {
            return step;
        }
    }
    10.0 * decade
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_into_words_however_they_are_joined() {
        assert_eq!(words("mixamorig:LeftFoot01"), ["mixamorig", "left", "foot"]);
        assert_eq!(words("footFBXASC046L"), ["foot", "l"]);
        assert_eq!(words("DEF-footR"), ["def", "foot", "r"]);
        assert_eq!(words("LFoot"), ["l", "foot"]);
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\n\u{1b}[2J左足"), "a\\n\\u{1b}[2J左足");
    }

    #[test]
    fn numbering_never_collides_with_an_existing_name() {
        let mut names = ["a", "a (2)", "a", "a"].map(String::from);
        number_namesakes(&mut names);
        assert_eq!(names, ["a", "a (2)", "a (3)", "a (4)"]);
    }

    #[test]
    fn counts_agree_with_their_nouns() {
        assert_eq!(counted(1, "vertex"), "1 vertex");
        assert_eq!(counted(1200, "vertex"), "1,200 vertices");
        assert_eq!(counted(2, "mesh"), "2 meshes");
    }
}
