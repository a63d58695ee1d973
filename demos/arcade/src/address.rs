//! The address of a game or a scene: `anthill?seed=3&set=ants=8`, or `lab/fuzzy`.

use anyhow::{Context, Result, bail};
use runner::Options;

/// A parsed address. On the web it is the part of the page's address after `#`.
#[derive(Debug, Default)]
pub struct Address {
    /// A cabinet's name, in lower case.
    pub cabinet: String,
    /// What follows a slash, such as the lab's scene. May be empty.
    pub part: String,
    pub options: Options,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let (path, query) = text.split_once('?').unwrap_or((text, ""));
        let path = path.trim_matches('/').to_ascii_lowercase();
        let (cabinet, part) = path.split_once('/').unwrap_or((&path, ""));
        let mut options = Options::default();
        for option in query.split('&').filter(|option| !option.is_empty()) {
            match option.split_once('=') {
                Some(("seed", seed)) => {
                    let number = seed.parse().ok();
                    options.seed = Some(number.with_context(|| format!("`{seed}` is not a seed"))?);
                }
                Some(("bot", bot)) => options.bot = Some(bot.into()),
                Some(("set", setting)) => options.set.push(setting.into()),
                _ => bail!("`{option}` is not one of seed=N, bot=NAME and set=KEY=VALUE"),
            }
        }
        Ok(Self { cabinet: cabinet.into(), part: part.into(), options })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gives_a_part_and_options() {
        let address =
            Address::parse("/Lab/Colony/?seed=3&set=units=9&set=size=64&bot=idle").unwrap();
        assert_eq!((address.cabinet.as_str(), address.part.as_str()), ("lab", "colony"));
        assert_eq!((address.options.seed, address.options.bot.as_deref()), (Some(3), Some("idle")));
        assert_eq!(address.options.set, ["units=9", "size=64"]);
        for wrong in ["anthill?seed=x", "anthill?load=file", "anthill?seed"] {
            assert!(Address::parse(wrong).is_err(), "{wrong}");
        }
    }
}
