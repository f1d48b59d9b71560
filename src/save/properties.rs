//! Unreal's property lists, in the three layouts that ARK has used.
//!
//! Every value is skipped by its size unless it is asked for, so no unknown type can stop a read.

use super::cursor::{Cursor, Damage};
use super::words::{Name, Names, Word};

const GUID_BYTES: usize = 16;
const HAS_INDEX: u8 = 1;
const HAS_GUID: u8 = 2;
const IS_TRUE: u8 = 0x10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Ase,
    /// ASA, before Unreal 5.4.
    Old,
    New,
}

/// How one file, or one pod, writes its properties.
#[derive(Clone, Copy)]
pub(super) struct Dialect<'b> {
    pub layout: Layout,
    pub names: &'b Names<'b>,
}

/// One property.
#[derive(Clone, Copy)]
pub(super) struct Tag<'b> {
    pub field: Word,
    /// Its place in an array of stats.
    pub index: u32,
    /// The value of a Bool.
    pub is_true: bool,
    value: Cursor<'b>,
    dialect: Dialect<'b>,
}

/// A property list, known to be whole.
#[derive(Clone, Copy)]
pub(super) struct Properties<'b> {
    start: Cursor<'b>,
    dialect: Dialect<'b>,
}

impl<'b> Dialect<'b> {
    pub fn in_place(layout: Layout) -> Self {
        Self {
            layout,
            names: &Names::InPlace,
        }
    }

    /// The list at the cursor, which is left after its end.
    pub fn list(self, cursor: &mut Cursor<'b>) -> Result<Properties<'b>, Damage> {
        let start = *cursor;
        while self.tag(cursor)?.is_some() {}
        Ok(Properties {
            start,
            dialect: self,
        })
    }

    /// The next tag; `None` at the end of its list.
    #[inline]
    pub fn tag(self, cursor: &mut Cursor<'b>) -> Result<Option<Tag<'b>>, Damage> {
        let Some((mut tag, size)) = self.heading(cursor)? else {
            return Ok(None);
        };
        tag.value = Cursor::new(cursor.take(size)?);
        Ok(Some(tag))
    }

    /// A tag without its value, and the size of that.
    #[inline]
    fn heading(self, cursor: &mut Cursor<'b>) -> Result<Option<(Tag<'b>, usize)>, Damage> {
        let field = self.names.read(cursor)?.word;
        if field == Word::None {
            return Ok(None);
        }
        let mut tag = Tag {
            field,
            index: 0,
            is_true: false,
            value: Cursor::new(&[]),
            dialect: self,
        };
        let size = match self.layout {
            Layout::New => self.new_heading(cursor, &mut tag)?,
            Layout::Old | Layout::Ase => self.old_heading(cursor, &mut tag)?,
        };
        Ok(Some((tag, size as usize)))
    }

    #[inline]
    fn new_heading(self, cursor: &mut Cursor<'b>, tag: &mut Tag) -> Result<u32, Damage> {
        // A type is a name, a count, and that many types.
        let mut types_left = 1;
        while types_left > 0 {
            self.names.read(cursor)?;
            types_left = types_left - 1 + cursor.count()?;
        }
        let (size, flags) = (cursor.u32()?, cursor.u8()?);
        if flags & HAS_INDEX != 0 {
            tag.index = cursor.u32()?;
        }
        if flags & HAS_GUID != 0 {
            cursor.take(GUID_BYTES)?;
        }
        tag.is_true = flags & IS_TRUE != 0;
        Ok(size)
    }

    fn old_heading(self, cursor: &mut Cursor<'b>, tag: &mut Tag) -> Result<u32, Damage> {
        let kind = self.names.read(cursor)?.word;
        let size = cursor.u32()?;
        tag.index = cursor.u32()?;
        let further_names = match kind {
            Word::MapProperty => 2,
            Word::StructProperty
            | Word::ArrayProperty
            | Word::ByteProperty
            | Word::SetProperty
            | Word::EnumProperty => 1,
            _ => 0,
        };
        for _ in 0..further_names {
            self.names.read(cursor)?;
        }
        if kind == Word::BoolProperty {
            tag.is_true = cursor.u8()? != 0;
        }
        if self.layout == Layout::Old {
            if kind == Word::StructProperty {
                cursor.take(GUID_BYTES)?;
            }
            if cursor.u8()? != 0 {
                cursor.take(GUID_BYTES)?;
            }
        }
        Ok(size)
    }
}

impl<'b> Properties<'b> {
    pub fn tags(self) -> impl Iterator<Item = Tag<'b>> {
        let mut cursor = self.start;
        std::iter::from_fn(move || self.dialect.tag(&mut cursor).ok().flatten())
    }

    pub fn get(self, field: Word) -> Option<Tag<'b>> {
        self.tags().find(|tag| tag.field == field)
    }

    /// The struct in a field, if the field is there.
    pub fn inside(self, field: Word) -> Result<Option<Self>, Damage> {
        self.get(field).map(Tag::properties).transpose()
    }

    /// The structs in a field that is an array; none if it isn't there.
    pub fn elements(self, field: Word) -> Result<Vec<Self>, Damage> {
        self.get(field).map_or(Ok(Vec::new()), Tag::elements)
    }
}

impl<'b> Tag<'b> {
    pub fn value(self) -> Cursor<'b> {
        self.value
    }

    pub fn name(mut self) -> Result<Name<'b>, Damage> {
        self.dialect.names.read(&mut self.value)
    }

    /// An array of names.
    pub fn names(mut self) -> Result<impl Iterator<Item = Name<'b>>, Damage> {
        let count = self.value.count()?;
        Ok((0..count).map_while(move |_| self.dialect.names.read(&mut self.value).ok()))
    }

    /// An array of bytes.
    pub fn bytes(mut self) -> Result<&'b [u8], Damage> {
        let count = self.value.count()?;
        self.value.take(count)
    }

    /// The float at `index` of an array of them, if it has so many.
    pub fn float_at(self, index: usize) -> Option<f32> {
        Cursor::at(self.value.rest(), 4 * (1 + index))
            .and_then(|mut cursor| cursor.f32())
            .ok()
    }

    fn properties(mut self) -> Result<Properties<'b>, Damage> {
        self.dialect.list(&mut self.value)
    }

    /// An array of structs.
    pub fn elements(mut self) -> Result<Vec<Properties<'b>>, Damage> {
        const PADDING: [u8; 4] = [0; 4];
        let count = self.value.count()?;
        if count > super::MAX_CREATURES {
            return Err(Damage::TooLarge);
        }
        if self.dialect.layout == Layout::Old && count > 0 {
            self.dialect.heading(&mut self.value)?;
        }
        let element = |_| {
            let element = self.dialect.list(&mut self.value)?;
            if self.field == Word::ArkItems && self.value.rest().starts_with(&PADDING) {
                self.value.take(PADDING.len())?;
            }
            Ok(element)
        };
        (0..count).map(element).collect()
    }
}
