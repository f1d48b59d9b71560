//! The backups that storage mods keep of every creature put into them.

use super::archive::stored_creature;
use super::creature::SavedCreature;
use super::cursor::{Cursor, Damage};
use super::properties::{Dialect, Layout, Properties};
use super::words::Word;
use super::{Contents, Format, pod};
use crate::game::Game;

/// The first object version of Unreal 5 with new tags.
const NEW_TAGS: u32 = 1012;

/// A cryopod mod's backup in ASA, which is in Unreal's `GVAS` format.
pub(super) fn read_pods(bytes: &[u8]) -> Result<Contents, Damage> {
    const CUSTOM_VERSION: usize = 20;
    let mut cursor = Cursor::new(bytes);
    let _magic_and_versions = cursor.take(12)?;
    let layout = if cursor.u32()? >= NEW_TAGS {
        Layout::New
    } else {
        Layout::Old
    };
    let _engine_version = cursor.take(10)?;
    let _branch = cursor.string()?;
    let _custom_version_format = cursor.u32()?;
    let custom_versions = cursor.count()?;
    cursor.take(custom_versions * CUSTOM_VERSION)?;
    let _class = cursor.string()?;
    if layout == Layout::New {
        cursor.u8()?;
    }

    let mut contents = Contents::new(Format::PodBackup, Game::Asa);
    for backup in Dialect::in_place(layout)
        .list(&mut cursor)?
        .elements(Word::DinoBackup)?
    {
        for data in backup.elements(Word::ItemDatas)? {
            contents.add(pod::read(data))?;
        }
    }
    Ok(contents)
}

/// Dino Storage v2's backup in ASE.
pub(super) fn read_dino_storage(bytes: &[u8]) -> Result<Contents, Damage> {
    let mut cursor = Cursor::new(bytes);
    let _class = cursor.string()?;
    let mut contents = Contents::new(Format::DinoStorage, Game::Ase);
    for record in Dialect::in_place(Layout::Ase)
        .list(&mut cursor)?
        .elements(Word::RecoveryMiscData)?
    {
        contents.add(trapped_creature(record))?;
    }
    Ok(contents)
}

/// A record holds an item's properties, and the item holds the creature, unpacked.
fn trapped_creature(record: Properties) -> Result<Option<SavedCreature>, Damage> {
    let dialect = Dialect::in_place(Layout::Ase);
    let Some(item) = pod::first_byte_array(record)? else {
        return Ok(None);
    };
    for data in dialect
        .list(&mut Cursor::new(item))?
        .elements(Word::CustomItemDatas)?
    {
        if let Some(bytes) = pod::creature_bytes(data)? {
            return stored_creature(bytes, dialect).map(Some);
        }
    }
    Ok(None)
}
