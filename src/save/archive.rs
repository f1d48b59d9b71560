//! Archives: a table of objects, then each one's properties. Cluster files and profiles are archives,
//! and so is the creature in a pod.

use super::creature::{Character, SavedCreature, Status};
use super::cursor::{Cursor, Damage};
use super::properties::{Dialect, Layout, Properties};
use super::words::Word;
use super::{Contents, Format, pod};
use crate::game::Game;

/// The first version with new tags.
const NEW_TAGS: u32 = 7;

pub(super) struct Object<'b> {
    class: &'b [u8],
    /// Where its properties start.
    offset: usize,
}

/// The pods and uploaded creatures in a cluster file or a profile.
pub(super) fn read(bytes: &[u8]) -> Result<Contents, Damage> {
    let mut cursor = Cursor::new(bytes);
    let layout = if cursor.u32()? >= NEW_TAGS {
        Layout::New
    } else {
        Layout::Old
    };
    let dialect = Dialect::in_place(layout);
    let mut contents = Contents::new(Format::Archive, Game::Asa);
    let mut end_of_last = 0;
    for object in objects(cursor, layout)? {
        // Objects that shared their bytes could make a small file take very long.
        if object.offset < end_of_last {
            return Err(Damage::Unexpected);
        }
        let mut cursor = Cursor::at(bytes, object.offset)?;
        let properties = dialect.list(&mut cursor)?;
        end_of_last = bytes.len() - cursor.rest().len();

        if let Some(companion) = properties.inside(Word::CompanionData)? {
            contents.add(pod::read(companion))?;
        }
        if let Some(uploads) = properties.inside(Word::MyArkData)? {
            read_uploads(uploads, dialect, &mut contents)?;
        }
    }
    Ok(contents)
}

fn read_uploads(
    uploads: Properties,
    dialect: Dialect,
    contents: &mut Contents,
) -> Result<(), Damage> {
    for item in uploads.elements(Word::ArkItems)? {
        let Some(item) = item.inside(Word::ArkTributeItem)? else {
            continue;
        };
        for data in item.elements(Word::CustomItemDatas)? {
            contents.add(pod::read(data))?;
        }
    }
    for upload in uploads.elements(Word::ArkTamedDinosData)? {
        if let Some(data) = upload.get(Word::DinoData) {
            contents.add(
                data.bytes()
                    .and_then(|bytes| stored_creature(bytes, dialect))
                    .map(Some),
            )?;
        }
    }
    Ok(())
}

/// The creature in an archive that lacks its version. Its first object is the character.
pub(super) fn stored_creature<'b>(
    bytes: &'b [u8],
    dialect: Dialect<'b>,
) -> Result<SavedCreature, Damage> {
    /// Its status comes soon after, among a few components.
    const MOST_TRIED: usize = 8;
    let objects = objects(Cursor::new(bytes), dialect.layout)?;
    let tags = |object: &Object| Ok(dialect.list(&mut Cursor::at(bytes, object.offset)?)?.tags());
    let (first, others) = objects.split_first().ok_or(Damage::Unexpected)?;
    let mut character = Character::default();
    tags(first)?.try_for_each(|tag| character.take(tag))?;
    let mut status = Status::default();
    for object in others.iter().take(MOST_TRIED) {
        tags(object)?.try_for_each(|tag| status.take(tag))?;
        if character.is_present() && status.is_present {
            return Ok(character.with_status(first.class, &status));
        }
    }
    Err(Damage::Unexpected)
}

/// The table of objects, from just after the version.
fn objects(mut cursor: Cursor<'_>, layout: Layout) -> Result<Vec<Object<'_>>, Damage> {
    const ENGINE_VERSIONS: usize = 8;
    const GUID: usize = 16;
    const PLACE: usize = 24;
    if layout == Layout::New {
        cursor.take(ENGINE_VERSIONS)?;
    }
    let count = cursor.count()?;
    let object = |_| {
        cursor.take(GUID)?;
        let class = cursor.string()?;
        let _is_item = cursor.u32()?;
        cursor.skip_strings()?;
        let _level = cursor.take(8)?;
        if cursor.u32()? != 0 {
            cursor.take(PLACE)?;
        }
        let offset = cursor.u32()? as usize + usize::from(layout == Layout::New);
        cursor.u32()?;
        Ok(Object { class, offset })
    };
    (0..count).map(object).collect()
}
