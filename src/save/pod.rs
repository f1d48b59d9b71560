//! ASA's cryopods: an array of stats, and the creature itself, packed twice.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::archive::stored_creature;
use super::creature::{SavedCreature, StoredDrain};
use super::cursor::{Cursor, Damage};
use super::properties::{Dialect, Layout, Properties, Tag};
use super::words::{Names, Word};

/// The first version with new tags.
const NEW_TAGS: u32 = 0x407;
/// A creature inflates to some tens of kilobytes.
const MAX_INFLATED: u64 = 2 << 20;
/// Zeros aside, a creature's data shrinks by far less than this.
const MAX_RATIO: u64 = 200;
const TORPOR: usize = 2;

/// The creature in a `CustomItemData`, if it holds one.
pub(super) fn read(data: Properties) -> Result<Option<SavedCreature>, Damage> {
    let Some(packed) = creature_bytes(data)? else {
        return Ok(None);
    };
    let mut cursor = Cursor::new(packed);
    let layout = if cursor.u32()? >= NEW_TAGS {
        Layout::New
    } else {
        Layout::Old
    };
    let _inflated_length = cursor.u32()?;
    let names_offset = cursor.u32()? as usize;

    let mut inflated = Vec::new();
    let mut decoder =
        ZlibDecoder::new(cursor.rest()).take(MAX_INFLATED.min(MAX_RATIO * packed.len() as u64));
    decoder
        .read_to_end(&mut inflated)
        .map_err(|_| Damage::Unexpected)?;
    let archive = expand(&inflated)?;
    let names = Names::of_pod(Cursor::at(&archive, names_offset)?)?;
    let creature = stored_creature(
        &archive,
        Dialect {
            layout,
            names: &names,
        },
    )?;
    Ok(Some(SavedCreature {
        drain: data.get(Word::CustomDataFloats).and_then(drain),
        ..creature
    }))
}

/// The bytes of a `CustomItemData` that is called `Dino`.
pub(super) fn creature_bytes(data: Properties<'_>) -> Result<Option<&[u8]>, Damage> {
    match data.get(Word::CustomDataName) {
        Some(name) if name.name()?.word == Word::Dino => first_byte_array(data),
        _ => Ok(None),
    }
}

pub(super) fn first_byte_array(data: Properties<'_>) -> Result<Option<&[u8]>, Damage> {
    let Some(arrays) = data.inside(Word::CustomDataBytes)? else {
        return Ok(None);
    };
    let first = arrays
        .elements(Word::ByteArrays)?
        .first()
        .and_then(|array| array.get(Word::Bytes));
    Ok(first
        .map(Tag::bytes)
        .transpose()?
        .filter(|bytes| !bytes.is_empty()))
}

/// The floats are three blocks of stats: current, maximum, and rates. A block has 11, or 12 in one
/// mod. Only the true place of the drain holds a negative number.
fn drain(floats: Tag) -> Option<StoredDrain> {
    let in_blocks_of = |block: usize| {
        let per_second = -floats.float_at(2 * block + TORPOR)?;
        (per_second > 0.0).then_some(StoredDrain {
            max_torpor: floats.float_at(block + TORPOR)?,
            per_second,
        })
    };
    in_blocks_of(11).xor(in_blocks_of(12))
}

/// Undoes ARK's own packing of zeros, which comes before zlib's.
fn expand(packed: &[u8]) -> Result<Vec<u8>, Damage> {
    let mut cursor = Cursor::new(packed);
    let mut expanded = Vec::with_capacity(2 * packed.len());
    while let Ok(byte) = cursor.u8() {
        match byte {
            ..0xF0 => expanded.push(byte),
            0xF0 => expanded.push(cursor.u8()?),
            0xF1 => {
                let halves = cursor.u8()?;
                expanded.extend([0xF0 | halves >> 4, 0xF0 | halves & 0x0F]);
            }
            0xF2..0xFF => expanded.resize(expanded.len() + usize::from(byte & 0x0F), 0),
            0xFF => {
                let [first, second] = cursor.array()?;
                expanded.extend([0, 0, 0, first, 0, 0, 0, second, 0, 0, 0]);
            }
        }
    }
    Ok(expanded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_expands_and_a_cut_one_is_damage() {
        let expanded = expand(&[7, 0xF0, 0xF5, 0xF1, 0x2A, 0xF3, 0xFF, 1, 2]).unwrap();
        assert_eq!(
            expanded,
            [
                7, 0xF5, 0xF2, 0xFA, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0
            ]
        );
        assert_eq!(expand(&[0xFF, 1]), Err(Damage::Cut));
    }
}
