//! Reading the tables under `data/`, which are compiled in.

use serde::de::DeserializeOwned;

/// Reads a compiled-in table. Lines that start with `#` hold its credit.
pub(super) fn rows<T: DeserializeOwned>(table: &str) -> Vec<T> {
    let reader = csv::ReaderBuilder::new()
        .comment(Some(b'#'))
        .from_reader(table.as_bytes());
    reader
        .into_deserialize()
        .collect::<Result<_, _>>()
        .expect("compiled-in tables are checked by the tests")
}
