//! Opening a game file: read-only, within limits, unzipped if need be, and again if the game was writing it.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::{thread, time::Duration};

use flate2::read::MultiGzDecoder;
use tempfile::NamedTempFile;

use super::{Contents, Damage, Format, Unread, world};

const GZIP: [u8; 2] = [0x1f, 0x8b];
/// A world is read a row at a time. The largest known is under 2 GB.
const MAX_WORLD_BYTES: u64 = 8 << 30;
/// Any other file is held whole.
const MAX_OTHER_BYTES: u64 = 256 << 20;
/// Real files unzip to some tens of times their size.
const MAX_GZIP_RATIO: u64 = 200;
const TRIES: usize = 4;
const PAUSE: Duration = Duration::from_millis(700);

/// Why a file gave nothing.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// It is none of the game's files.
    #[error("it is none of the game's files")]
    Unknown,
    /// It is one that gives no measurement.
    #[error("it holds no measurement")]
    Unread(Unread),
    /// It is cut, corrupt or too large.
    #[error(transparent)]
    Damaged(#[from] Damage),
    /// It changed during every try at reading it.
    #[error("it kept changing while it was read")]
    Changing,
    /// It can't be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads any of the game's files. Nothing is written beside it, and it isn't locked.
pub fn read_file(path: &Path) -> Result<Contents, SaveError> {
    let stamp =
        || fs::metadata(path).and_then(|metadata| Ok((metadata.len(), metadata.modified()?)));
    for _ in 0..TRIES {
        let before = stamp()?;
        let read = read_once(path);
        // Between two of the game's writes, a file looks cut and unchanging.
        let may_be_torn = matches!(read, Err(SaveError::Damaged(Damage::Cut)))
            && before.1.elapsed().is_ok_and(|age| age < PAUSE);
        if !may_be_torn && stamp()? == before {
            return read;
        }
        thread::sleep(PAUSE);
    }
    Err(SaveError::Changing)
}

impl Format {
    /// What a file is, by its first bytes. A zipped one is taken for a world.
    pub fn of_file(path: &Path) -> Result<Self, SaveError> {
        let start = first_bytes(&mut File::open(path)?)?;
        if start.starts_with(&GZIP) {
            Ok(Self::World)
        } else {
            Self::of(&start)
        }
    }
}

fn read_once(path: &Path) -> Result<Contents, SaveError> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let start = first_bytes(&mut file)?;
    file.rewind()?;
    if start.starts_with(&GZIP) {
        return read_zipped(
            MultiGzDecoder::new(file),
            length.saturating_mul(MAX_GZIP_RATIO).max(1 << 20),
        );
    }
    match Format::of(&start)? {
        Format::World if length <= MAX_WORLD_BYTES => world::read(&world::open(path)?, length),
        _ if length <= MAX_OTHER_BYTES => read_whole(file, MAX_OTHER_BYTES),
        _ => Err(Damage::TooLarge.into()),
    }
}

fn read_zipped(mut unzipped: impl Read, most_bytes: u64) -> Result<Contents, SaveError> {
    let start = first_bytes(&mut unzipped).map_err(unzipping)?;
    let whole = start.as_slice().chain(unzipped);
    if Format::of(&start)? != Format::World {
        return read_whole(whole, most_bytes.min(MAX_OTHER_BYTES));
    }
    // SQLite needs a file. This one is in the system's temporary folder, and only its owner can read it.
    let mut copy = NamedTempFile::new()?;
    let most_bytes = most_bytes.min(MAX_WORLD_BYTES);
    let length = io::copy(&mut whole.take(most_bytes + 1), &mut copy).map_err(unzipping)?;
    if length > most_bytes {
        return Err(Damage::TooLarge.into());
    }
    world::read(&world::open(copy.path())?, length)
}

fn read_whole(file: impl Read, most_bytes: u64) -> Result<Contents, SaveError> {
    let mut bytes = Vec::new();
    if file
        .take(most_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(unzipping)? as u64
        > most_bytes
    {
        return Err(Damage::TooLarge.into());
    }
    Contents::parse(&bytes)
}

fn first_bytes(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.take(Format::TELLING_BYTES as u64)
        .read_to_end(&mut start)?;
    Ok(start)
}

/// A fault in a zipped stream is damage to the file, and not to the disk.
fn unzipping(error: io::Error) -> SaveError {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Damage::Cut.into(),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => Damage::Unexpected.into(),
        _ => error.into(),
    }
}
