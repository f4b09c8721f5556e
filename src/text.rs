//! Wording shared by every message, and names kept as plain text.

/// `text` with control and direction-override characters spelled out, so that a name from a rig
/// cannot start a line or steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// `12345` as `12,345`.
pub(crate) fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let mut out = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// A count with its noun: `1 bone`, `2 meshes`, `1,200 vertices`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {}", grouped(number), noun_for(number, noun))
}

/// The noun, in the plural unless `number` is 1.
pub(crate) fn noun_for(number: usize, noun: &str) -> String {
    match noun.strip_suffix("vertex") {
        _ if number == 1 => noun.to_owned(),
        Some(adjective) => format!("{adjective}vertices"),
        None if noun == "foot" => "feet".to_owned(),
        None if noun.ends_with("sh") => format!("{noun}es"),
        None => format!("{noun}s"),
    }
}

/// The first few names, and how many more there are.
pub(crate) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 12;
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(|name| name.as_ref().to_owned()).collect();
    match names.count() {
        0 if shown.is_empty() => "none".to_owned(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Makes the names unique by numbering the later namesakes.
pub(crate) fn number_namesakes<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut uses = std::collections::HashMap::<String, usize>::new();
    for name in names {
        let wanted = name.clone();
        while uses.contains_key(name) {
            let count = uses.entry(wanted.clone()).or_default();
            *count += 1;
            *name = format!("{wanted} ({count})");
        }
        uses.insert(name.clone(), 1);
    }
}

/// The lower-case words of a name: `mixamorig:LeftFoot01` is `mixamorig`, `left`, `foot`.
pub(crate) fn words(name: &str) -> Vec<String> {
    // FBX exporters spell punctuation as FBXASC and three digits.
    let chars: Vec<char> = name.replace("FBXASC", " ").chars().collect();
    let mut words = vec![String::new()];
    for (i, &c) in chars.iter().enumerate() {
        let before = if i > 0 { chars[i - 1] } else { ' ' };
        let starts_word =
            c.is_uppercase() && (before.is_lowercase() || chars.get(i + 1).is_some_and(|next| next.is_lowercase()));
        if starts_word || !c.is_alphabetic() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_alphabetic()) {
            word.extend(c.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether `name` is `pattern`, or matches it with `*` and `?` as wildcards.
pub(crate) fn matches_glob(pattern: &str, name: &str) -> bool {
    pattern == name || wildmatch::WildMatch::new(pattern).matches(name)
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
        assert_eq!(
            [counted(1, "vertex"), counted(1200, "vertex"), counted(2, "mesh")],
            ["1 vertex", "1,200 vertices", "2 meshes"]
        );
    }
}
