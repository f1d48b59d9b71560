//! ASA's worlds: SQLite databases with a row for each object.

use std::ops::RangeInclusive;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::limits::Limit;
use rusqlite::{Connection, OpenFlags};
use rustc_hash::FxHashMap;

use super::creature::{Character, Status};
use super::cursor::{Cursor, Damage};
use super::properties::{Dialect, Layout};
use super::words::{Names, Word};
use super::{Contents, Format, MAX_CREATURES, SaveError, Unread, pod};
use crate::game::Game;

const VERSIONS: RangeInclusive<i16> = 12..=14;
/// The first version with new tags.
const NEW_TAGS: i16 = 14;
const MAX_ROW_BYTES: i32 = 64 << 20;

impl From<rusqlite::Error> for SaveError {
    /// SQLite's own message may quote the file.
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::TooBig) => Damage::TooLarge.into(),
            Some(rusqlite::ErrorCode::DatabaseCorrupt) => Damage::Cut.into(),
            _ => Damage::Unexpected.into(),
        }
    }
}

/// Opens a database without locking it, and without a journal or any other file beside it.
pub(super) fn open(path: &Path) -> Result<Connection, SaveError> {
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_ROW_BYTES)?;
    Ok(database)
}

/// `file_bytes` bounds the work, since a corrupt tree of pages can repeat its rows without end.
pub(super) fn read(database: &Connection, file_bytes: u64) -> Result<Contents, SaveError> {
    // A view of either name could run anything.
    let plain_tables = "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name IN ('game', 'custom')";
    if database.query_row(plain_tables, [], |row| row.get::<_, i64>(0))? != 2 {
        return Err(SaveError::Unknown);
    }
    let header: Vec<u8> = database.query_row(
        "SELECT value FROM custom WHERE key = 'SaveHeader'",
        [],
        |row| row.get(0),
    )?;
    let (layout, names) = read_header(&header)?;
    let mut world = World::new(Dialect {
        layout,
        names: &names,
    });

    let mut statement = database.prepare("SELECT key, value FROM game")?;
    let mut rows = statement.query([])?;
    let mut bytes_read = 0;
    while let Some(row) = rows.next()? {
        let [key, object] =
            [0, 1].map(|column| row.get_ref_unwrap(column).as_blob().unwrap_or_default());
        bytes_read += 1 + object.len() as u64;
        if bytes_read > file_bytes {
            return Err(Damage::Unexpected.into());
        }
        world.take_row(key, object)?;
    }
    Ok(world.finish()?)
}

fn read_header(header: &[u8]) -> Result<(Layout, Names<'_>), SaveError> {
    let mut cursor = Cursor::new(header);
    let version = i16::from_le_bytes(cursor.array()?);
    if !VERSIONS.contains(&version) {
        return Err(SaveError::Unread(Unread::WorldVersion(version)));
    }
    let layout = if version >= NEW_TAGS {
        Layout::New
    } else {
        Layout::Old
    };
    if layout == Layout::New {
        let _engine_versions = cursor.take(8)?;
    }
    let names_offset = cursor.u32()? as usize;
    Ok((layout, Names::of_world(Cursor::at(header, names_offset)?)?))
}

/// The objects so far. A character and its status may come in either order.
struct World<'h> {
    dialect: Dialect<'h>,
    /// Each with its class.
    characters: Vec<(&'h [u8], Character)>,
    statuses: FxHashMap<[u8; 16], Status>,
    contents: Contents,
}

impl<'h> World<'h> {
    fn new(dialect: Dialect<'h>) -> Self {
        Self {
            dialect,
            characters: Vec::new(),
            statuses: FxHashMap::default(),
            contents: Contents::new(Format::World, Game::Asa),
        }
    }

    fn take_row(&mut self, key: &[u8], object: &[u8]) -> Result<(), Damage> {
        let (mut character, mut status) = (Character::default(), Status::default());
        let class = self.read_object(object, &mut character, &mut status);
        match (class, key.try_into()) {
            (Ok(class), _) if character.is_present() => self.characters.push((class, character)),
            (Ok(_), Ok(key)) if status.is_present => _ = self.statuses.insert(key, status),
            (Err(Damage::TooLarge), _) => return Err(Damage::TooLarge),
            // The game itself writes rows of other things that end early.
            (Err(_), _) if character.is_present() => self.contents.damaged += 1,
            _ => {}
        }
        if self.characters.len().max(self.statuses.len()) > MAX_CREATURES {
            Err(Damage::TooLarge)
        } else {
            Ok(())
        }
    }

    /// Reads an object's fields and any pods in it, and gives its class.
    fn read_object(
        &mut self,
        object: &[u8],
        character: &mut Character,
        status: &mut Status,
    ) -> Result<&'h [u8], Damage> {
        let mut cursor = Cursor::new(object);
        let class = self.dialect.names.by_id(&mut cursor)?.text;
        let _is_item = cursor.u32()?;
        cursor.skip_strings()?;
        let _level_and_flags = cursor.take(if self.dialect.layout == Layout::New {
            6
        } else {
            5
        })?;
        while let Some(tag) = self.dialect.tag(&mut cursor)? {
            match tag.field {
                Word::Other => {}
                Word::CustomItemDatas => match tag.elements() {
                    Ok(datas) => datas
                        .into_iter()
                        .try_for_each(|data| self.contents.add(pod::read(data)))?,
                    Err(damage) => self.contents.add(Err(damage))?,
                },
                _ => {
                    character.take(tag)?;
                    status.take(tag)?;
                }
            }
        }
        Ok(class)
    }

    fn finish(mut self) -> Result<Contents, Damage> {
        for (class, character) in self.characters {
            let status = character.status_key.and_then(|key| self.statuses.get(&key));
            let creature = status.map(|status| character.with_status(class, status));
            self.contents
                .add(creature.map(Some).ok_or(Damage::Unexpected))?;
        }
        Ok(self.contents)
    }
}
