//! Telling the game's files apart by their first bytes.

use serde::Serialize;

use super::SaveError;

/// The kinds of file that give measurements.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// An ASA world.
    World,
    /// An ASA cluster file, profile or tribe.
    Archive,
    /// An ASA mod's file, such as a backup of cryopods.
    PodBackup,
    /// The backup of ASE's Dino Storage v2.
    DinoStorage,
    /// An ARK Smart Breeding library.
    Library,
}

/// The game's files that give no measurement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Unread {
    /// An ASE world.
    AseWorld,
    /// An ASE profile or tribe.
    AseArchive,
    /// One creature's exported stats.
    DinoExport,
    /// A save of ARK Mobile.
    Mobile,
    /// An ASA world of this version.
    WorldVersion(i16),
}

impl Format {
    /// How many bytes it takes to tell.
    pub(super) const TELLING_BYTES: usize = 512;

    pub(super) fn of(start: &[u8]) -> Result<Self, SaveError> {
        let start = &start[..start.len().min(Self::TELLING_BYTES)];
        let text = encoding_rs::UTF_8.decode(start).0;
        let text = text.trim_start();
        let unread = |unread| Err(SaveError::Unread(unread));
        match start {
            _ if start.starts_with(b"SQLite format 3\0") => Ok(Self::World),
            _ if start.starts_with(b"GVAS") => Ok(Self::PodBackup),
            _ if start.starts_with(b"\x0e\0\0\0Recovery_DS_C\0") => Ok(Self::DinoStorage),
            _ if text.starts_with("[Dino Data]") => unread(Unread::DinoExport),
            _ if text.starts_with('{') && text.contains("\"BlueprintPath\"") => {
                unread(Unread::DinoExport)
            }
            _ if text.starts_with('{')
                && (text.contains("\"creatures\"") || text.contains("\"FormatVersion\"")) =>
            {
                Ok(Self::Library)
            }
            [5..=7, 0, 0, 0, ..] => Ok(Self::Archive),
            [1 | 4, 0, 0, 0, ..] => unread(Unread::AseArchive),
            [5..=11, 0, ..] => unread(Unread::AseWorld),
            [33, 0, ..] => unread(Unread::Mobile),
            _ => Err(SaveError::Unknown),
        }
    }
}
