//! Looking up names as people type them, with suggestions for misspellings.

/// Whether a character can be part of a name in a rule.
pub(crate) fn is_name_char(c: char) -> bool {
    !(c.is_whitespace() || c.is_control() || "(),#".contains(c))
}

fn normalised(name: &str) -> impl Iterator<Item = char> + '_ {
    name.chars().filter(|c| !"_- ".contains(*c)).flat_map(char::to_lowercase)
}

/// The position of `word` among `names`. Letter case, spaces, hyphens and underscores are ignored,
/// unless two names differ only in those.
pub(crate) fn position<'a>(
    word: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    names.clone().position(|name| name == word).or_else(|| {
        let mut alike = names.enumerate().filter(|(_, name)| normalised(name).eq(normalised(word)));
        alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
    })
}

/// [`position`], or a message that `word` is not `what`, with the nearest name.
pub(crate) fn find<'a>(
    word: &str,
    what: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    position(word, names.clone()).ok_or_else(|| {
        let nearest = nearest(word, names);
        let hint = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        format!("`{word:.60}` is not {what}{hint}")
    })
}

pub(crate) fn nearest<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let short = |name: &str| normalised(name).take(60).collect::<String>();
    let word = short(word);
    // A name that was only cut short is nearer than any other.
    names.min_by_key(|name| {
        (!short(name).starts_with(&word), strsim::osa_distance(&word, &short(name)))
    })
}

/// The keyword of which `word` is probably a misspelling.
pub(crate) fn near_miss<'a>(word: &str, keywords: &[&'a str]) -> Option<&'a str> {
    let word: String = word.chars().take(60).flat_map(char::to_uppercase).collect();
    let distances = keywords.iter().map(|&keyword| (strsim::osa_distance(&word, keyword), keyword));
    distances
        .filter(|(distance, keyword)| distance * 3 <= keyword.len())
        .min()
        .map(|nearest| nearest.1)
}

/// The value that `word` stands for in a table.
pub(crate) fn look_up<T: Copy>(word: &str, what: &str, table: &[(&str, T)]) -> Result<T, String> {
    find(word, what, table.iter().map(|entry| entry.0)).map(|index| table[index].1)
}

/// Declares an enum whose variants are written in rule files under their own names.
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            /// Every variant, after its name in an FLL file.
            pub const ALL: &[(&str, Self)] = &[$((stringify!($variant), Self::$variant)),+];
        }
    };
}
pub(crate) use keywords;
