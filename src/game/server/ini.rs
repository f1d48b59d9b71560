//! The keys of an `.ini` file, and whether the game reads each where it stands.

use super::keys::{GAME_MODE, Home, Key, USER_SETTINGS};
use super::{Line, Setting, Standing};

/// Where the game keeps copies of keys for its own menus.
const MENU_COPIES: &str = "ShooterGameMode_TEMPOverrides";

pub(super) fn settings(file: &str, lines: &[Line]) -> Vec<Setting> {
    let is_named_as = |home: &&Home| file.to_lowercase().ends_with(&home.file.to_lowercase());
    let own_home = [&USER_SETTINGS, &GAME_MODE].into_iter().find(is_named_as);
    // A dynamic config file has no sections, nor have a few pasted lines.
    let has_sections = lines.iter().any(|line| section_of(line.text).is_some());
    let mut section = "";
    let mut settings = Vec::new();
    for line in lines {
        section = section_of(line.text).unwrap_or(section);
        let Some((name, value)) = line.text.split_once('=') else {
            continue;
        };
        let Some(key) = Key::named(name).filter(|_| !section.eq_ignore_ascii_case(MENU_COPIES))
        else {
            continue;
        };
        let in_its_section = key
            .home
            .sections
            .iter()
            .any(|own| own.eq_ignore_ascii_case(section));
        let in_its_file = own_home.is_none_or(|home| *home == key.home);
        let is_read = in_its_file && (in_its_section || !has_sections);
        settings.push(Setting {
            key,
            value: value.to_owned(),
            line: line.number,
            standing: if is_read {
                Standing::InFile
            } else {
                Standing::Misplaced
            },
        });
    }
    settings
}

fn section_of(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix('[')?.split_once(']')?;
    Some(name.trim())
}
