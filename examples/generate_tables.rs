//! Regenerates the creature and diet tables under `data/` from ARK Smart Breeding's value files.
//!
//!     cargo run --example generate_tables -- FOLDER

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args()
        .nth(1)
        .ok_or("name the folder with values.json, ASA-values.json and tamingFoodData.json")?;
    let read = |name: &str| fs::read_to_string(Path::new(&folder).join(name));
    let tables = tamefit::game::generate_tables(
        &read("values.json")?,
        &read("ASA-values.json")?,
        &read("tamingFoodData.json")?,
    )?;
    for table in tables {
        fs::write(
            Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("data")
                .join(table.name),
            table.text,
        )?;
    }
    Ok(())
}
