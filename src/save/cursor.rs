//! Little-endian numbers and Unreal's strings, read within bounds.

/// What is wrong with a file's bytes. It never quotes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    /// A length or an offset points past its end.
    #[error("it ends too early")]
    Cut,
    /// It holds something that its format doesn't allow.
    #[error("its contents aren't laid out as expected")]
    Unexpected,
    /// It is past a limit.
    #[error("it holds far more than the game ever writes")]
    TooLarge,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'b> {
    rest: &'b [u8],
}

impl<'b> Cursor<'b> {
    pub fn new(bytes: &'b [u8]) -> Self {
        Self { rest: bytes }
    }

    pub fn at(bytes: &'b [u8], offset: usize) -> Result<Self, Damage> {
        bytes.get(offset..).map(Self::new).ok_or(Damage::Cut)
    }

    pub fn rest(&self) -> &'b [u8] {
        self.rest
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'b [u8], Damage> {
        self.rest.split_off(..length).ok_or(Damage::Cut)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        let (first, rest) = self.rest.split_first_chunk().ok_or(Damage::Cut)?;
        self.rest = rest;
        Ok(*first)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8, Damage> {
        self.array().map(u8::from_le_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, Damage> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32, Damage> {
        self.array().map(f32::from_le_bytes)
    }

    /// A count of things that follow, each of a byte or more.
    #[inline]
    pub fn count(&mut self) -> Result<usize, Damage> {
        let count = self.u32()? as usize;
        if count <= self.rest.len() {
            Ok(count)
        } else {
            Err(Damage::Cut)
        }
    }

    /// A string's Latin-1 bytes. One in UTF-16 is someone's own text, and is read as empty.
    #[inline]
    pub fn string(&mut self) -> Result<&'b [u8], Damage> {
        let length = self.u32()? as i32;
        let units = length.unsigned_abs() as usize;
        if length < 0 {
            return self.take(units.saturating_mul(2)).map(|_| &[][..]);
        }
        match self.take(units)? {
            [] => Ok(&[]),
            [text @ .., 0] => Ok(text),
            _ => Err(Damage::Unexpected),
        }
    }

    /// Skips a count, and that many strings.
    #[inline]
    pub fn skip_strings(&mut self) -> Result<(), Damage> {
        (0..self.count()?).try_for_each(|_| self.string().map(drop))
    }
}
