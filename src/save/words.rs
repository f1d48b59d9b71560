//! The fixed list of names that are read, and the tables that give names by id.

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Damage};

/// A name that matters. Its spelling in the files is the variant's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
pub(super) enum Word {
    /// Ends a property list.
    None,

    ArrayProperty,
    BoolProperty,
    ByteProperty,
    EnumProperty,
    MapProperty,
    SetProperty,
    StructProperty,

    DinoID1,
    DinoID2,
    TargetingTeam,
    RequiredTameAffinity,
    TameIneffectivenessModifier,
    GeneTraits,
    #[strum(serialize = "bIsBaby")]
    IsBaby,
    DinoAncestors,
    ImprinterName,
    DinoImprintingQuality,
    MyCharacterStatusComponent,

    BaseCharacterLevel,
    NumberOfLevelUpPointsApplied,
    CurrentStatusValues,
    TamedIneffectivenessModifier,

    CustomItemDatas,
    CustomDataName,
    CustomDataFloats,
    CustomDataBytes,
    ByteArrays,
    Bytes,
    Dino,

    MyArkData,
    ArkItems,
    ArkTributeItem,
    ArkTamedDinosData,
    DinoData,
    CompanionData,
    DinoBackup,
    ItemDatas,
    #[strum(serialize = "Recovery Misc Data")]
    RecoveryMiscData,

    /// Any other name.
    #[strum(disabled)]
    Other,
}

/// The names that every pod shares, by id. They aren't stored in it.
const POD_NAMES: [(u32, Word); 10] = [
    (3, Word::BoolProperty),
    (7, Word::ByteProperty),
    (8, Word::None),
    (13, Word::RequiredTameAffinity),
    (19, Word::StructProperty),
    (23, Word::DinoID1),
    (25, Word::DinoID2),
    (36, Word::TargetingTeam),
    (42, Word::CurrentStatusValues),
    (44, Word::ArrayProperty),
];
const FIRST_STORED_POD_NAME: u32 = 0x1000_0000;
/// Worlds have a few thousand names.
const MAX_NAMES: usize = 1_000_000;

impl Word {
    #[inline]
    fn of(text: &[u8]) -> Self {
        // A mod's field ends in a number and a GUID.
        if text.starts_with(b"ItemDatas_") {
            return Self::ItemDatas;
        }
        str::from_utf8(text)
            .ok()
            .and_then(|text| text.parse().ok())
            .unwrap_or(Self::Other)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Name<'b> {
    pub word: Word,
    pub text: &'b [u8],
}

/// How a file spells its names.
pub(super) enum Names<'b> {
    /// As strings.
    InPlace,
    /// As ids.
    Table(FxHashMap<u32, Name<'b>>),
}

impl<'b> Name<'b> {
    const UNKNOWN: Self = Self {
        word: Word::Other,
        text: &[],
    };

    #[inline]
    fn new(text: &'b [u8]) -> Self {
        Self {
            word: Word::of(text),
            text,
        }
    }
}

impl<'b> Names<'b> {
    /// A world's table: a count, then each id and string.
    pub fn of_world(mut cursor: Cursor<'b>) -> Result<Self, Damage> {
        let entries =
            (0..count(&mut cursor)?).map(|_| Ok((cursor.u32()?, Name::new(cursor.string()?))));
        entries.collect::<Result<_, _>>().map(Self::Table)
    }

    /// A pod's table: a count, then each string.
    pub fn of_pod(mut cursor: Cursor<'b>) -> Result<Self, Damage> {
        let shared = POD_NAMES.map(|(id, word)| Ok((id, Name { word, text: &[] })));
        let ids = (FIRST_STORED_POD_NAME..).take(count(&mut cursor)?);
        let stored = ids.map(|id| Ok((id, Name::new(cursor.string()?))));
        shared
            .into_iter()
            .chain(stored)
            .collect::<Result<_, _>>()
            .map(Self::Table)
    }

    #[inline]
    pub fn read<'c>(&'c self, cursor: &mut Cursor<'c>) -> Result<Name<'c>, Damage> {
        match self {
            Self::InPlace => cursor.string().map(Name::new),
            Self::Table(_) => self.by_id(cursor),
        }
    }

    /// A name in the table, which outlives the bytes that gave its id.
    #[inline]
    pub fn by_id(&self, cursor: &mut Cursor) -> Result<Name<'b>, Damage> {
        let (id, number) = (cursor.u32()?, cursor.u32()?);
        let name = match self {
            Self::Table(table) => table.get(&id).copied().unwrap_or(Name::UNKNOWN),
            Self::InPlace => Name::UNKNOWN,
        };
        // A number makes it another name, such as Bytes_1.
        Ok(if number == 0 {
            name
        } else {
            Name {
                word: Word::Other,
                ..name
            }
        })
    }
}

fn count(cursor: &mut Cursor) -> Result<usize, Damage> {
    Some(cursor.count()?)
        .filter(|&count| count <= MAX_NAMES)
        .ok_or(Damage::TooLarge)
}
