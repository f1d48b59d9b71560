//! `export measurements`: a workspace's own rows, to share or to contribute.

use std::path::{Path, PathBuf};

use super::{RowChoice, Workspace};
use crate::error::{Error, Result};
use crate::measurement::{BUNDLED_WILD, CleanTable, Measurements, Reader, write_whole};

/// What was written, and what was passed over in reading the rows.
#[derive(Debug)]
pub struct Shared {
    /// Each file, with its table.
    pub tables: Vec<(PathBuf, CleanTable)>,
    /// The warnings.
    pub warnings: Vec<String>,
}

impl Workspace {
    /// Writes one CSV for each kind into `folder`. Excluded, repeated and bundled rows are left out.
    pub fn export_measurements(&self, folder: &Path) -> Result<Shared> {
        self.refuse_own_folder(folder)?;
        let catalogs = self.catalogs()?;
        let rows = self.rows(
            &RowChoice {
                keeps_cells: true,
                ..RowChoice::default()
            },
            &catalogs,
        )?;
        let mut bundled = Reader::new(&catalogs)
            .add_bundled(Measurements::default())?
            .bundled;
        bundled.extend(Measurements::parse("", BUNDLED_WILD, &catalogs)?.fingerprints());
        let place = |table: CleanTable| (folder.join(format!("tamefit-{}.csv", table.kind)), table);
        let tables: Vec<(PathBuf, CleanTable)> =
            rows.clean_tables(&bundled).into_iter().map(place).collect();
        if tables.is_empty() {
            return Err(Error::new(
                "this workspace has no rows of its own",
                "Log or import some first",
            ));
        }
        write_whole(
            &tables
                .iter()
                .map(|(path, table)| (path, &table.text))
                .collect::<Vec<_>>(),
        )?;
        Ok(Shared {
            tables,
            warnings: rows.warnings,
        })
    }
}
