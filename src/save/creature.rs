//! What the game stores of one creature, from its two objects: the character and its status.

use std::sync::Arc;

use super::cursor::Damage;
use super::properties::Tag;
use super::words::Word;

/// Teams below this are wild.
const FIRST_OWNED_TEAM: u32 = 50_000;
const UNCLAIMED_BABY: u32 = 2_000_000_000;

/// One creature in a file.
#[derive(Debug, Clone, PartialEq)]
pub struct SavedCreature {
    /// Its two ids as one, the same in every save and pod.
    pub id: u64,
    /// Its blueprint's whole path or, in ASE, the last part.
    pub blueprint: Arc<str>,
    /// How it came to be.
    pub stage: Stage,
    /// Its wild level and, once it is tamed, the bonus levels.
    pub base_level: u32,
    /// The affinity that tames it. This survives taming, and so gives its wild level.
    pub required_affinity: Option<f32>,
    /// The x of its tame, where effectiveness = 1 ÷ (1 + x).
    pub ineffectiveness_sum: Option<f64>,
    /// Its points in each stat, in the game's order of stats.
    pub points: [u8; 12],
    /// What its pod says of its torpor.
    pub drain: Option<StoredDrain>,
    /// The tier of its Frenetic trait, from 0, if it has that.
    pub frenetic: Option<u8>,
}

/// How a creature came to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// A wild adult.
    Wild,
    /// A wild baby.
    WildBaby,
    /// Tamed as an adult.
    Tamed,
    /// Bred, or claimed as a baby.
    Raised,
}

/// The two torpor figures in a pod.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StoredDrain {
    /// Its maximum torpor.
    pub max_torpor: f32,
    /// The torpor that it loses each second while knocked out.
    pub per_second: f32,
}

/// The fields of a character object.
#[derive(Default)]
pub(super) struct Character {
    ids: [Option<u32>; 2],
    team: u32,
    required_affinity: Option<f32>,
    ineffectiveness_sum: Option<f32>,
    is_young: bool,
    frenetic: Option<u8>,
    /// In a world, the key of its status's row.
    pub status_key: Option<[u8; 16]>,
}

/// The fields of a status object.
#[derive(Default, Clone, Copy)]
pub(super) struct Status {
    /// Whether the object had any of them.
    pub is_present: bool,
    base_level: Option<u32>,
    ineffectiveness_sum: Option<f32>,
    points: [u8; 12],
    is_imprinted: bool,
}

impl Character {
    pub fn is_present(&self) -> bool {
        self.ids[0].is_some()
    }

    #[inline]
    pub fn take(&mut self, tag: Tag) -> Result<(), Damage> {
        let mut value = tag.value();
        match tag.field {
            Word::DinoID1 => self.ids[0] = Some(value.u32()?),
            Word::DinoID2 => self.ids[1] = Some(value.u32()?),
            Word::TargetingTeam => self.team = value.u32()?,
            Word::RequiredTameAffinity => self.required_affinity = Some(value.f32()?),
            Word::TameIneffectivenessModifier => self.ineffectiveness_sum = Some(value.f32()?),
            Word::IsBaby => self.is_young |= tag.is_true,
            Word::DinoAncestors | Word::ImprinterName => self.is_young |= value.u32()? != 0,
            Word::GeneTraits => {
                self.frenetic = tag
                    .names()?
                    .filter_map(|name| frenetic_tier(name.text))
                    .reduce(several_traits)
            }
            Word::MyCharacterStatusComponent => {
                self.status_key = value.take(2).and_then(|_| value.array()).ok()
            }
            _ => {}
        }
        Ok(())
    }

    /// `class` is the object's class: its blueprint, with `_C`.
    pub fn with_status(&self, class: &[u8], status: &Status) -> SavedCreature {
        let [first, second] = self.ids.map(|id| u64::from(id.unwrap_or(0)));
        let stage = match (
            self.team < FIRST_OWNED_TEAM,
            self.is_young || status.is_imprinted || self.team == UNCLAIMED_BABY,
        ) {
            (true, false) => Stage::Wild,
            (true, true) => Stage::WildBaby,
            (false, false) => Stage::Tamed,
            (false, true) => Stage::Raised,
        };
        SavedCreature {
            id: first << 32 | second,
            blueprint: String::from_utf8_lossy(class.strip_suffix(b"_C").unwrap_or(class)).into(),
            stage,
            // A field at its default is left out.
            base_level: status.base_level.unwrap_or(1),
            required_affinity: self.required_affinity,
            ineffectiveness_sum: status
                .ineffectiveness_sum
                .or(self.ineffectiveness_sum)
                .map(f64::from),
            points: status.points,
            drain: None,
            frenetic: self.frenetic,
        }
    }
}

impl Status {
    #[inline]
    pub fn take(&mut self, tag: Tag) -> Result<(), Damage> {
        let mut value = tag.value();
        match tag.field {
            Word::BaseCharacterLevel => self.base_level = Some(value.u32()?),
            Word::TamedIneffectivenessModifier => self.ineffectiveness_sum = Some(value.f32()?),
            Word::NumberOfLevelUpPointsApplied => {
                *self
                    .points
                    .get_mut(tag.index as usize)
                    .ok_or(Damage::Unexpected)? = value.u8()?;
            }
            Word::DinoImprintingQuality => self.is_imprinted = true,
            Word::CurrentStatusValues => {}
            _ => return Ok(()),
        }
        self.is_present = true;
        Ok(())
    }
}

fn frenetic_tier(gene_trait: &[u8]) -> Option<u8> {
    match gene_trait.strip_prefix(b"Frenetic")? {
        [b'[', digit @ b'0'..=b'9', b']'] => Some(digit - b'0'),
        _ => Some(u8::MAX),
    }
}

/// Two of the trait are more than the lowest tier, whatever their own.
fn several_traits(first: u8, second: u8) -> u8 {
    first.max(second).max(1)
}
