//! Small game files, built by the layouts in `docs/saves.md`. Every name in them is the filler `PRIVATE`.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

pub const REX: &str = "/Game/PrimalEarth/Dinos/Rex/Rex_Character_BP.Rex_Character_BP_C";

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Ase,
    Old,
    New,
}

/// A simulated creature.
#[derive(Clone)]
pub struct Dino {
    pub id: u32,
    pub class: &'static str,
    pub team: u32,
    pub level: u32,
    pub affinity: f32,
    pub x: Option<f32>,
    pub gene_trait: &'static str,
    /// Its maximum torpor and its drain, which a pod stores.
    pub torpor: [f32; 2],
}

impl Dino {
    pub fn wild_rex(id: u32, level: u32) -> Self {
        let size = 1.0 + 0.06 * (level - 1) as f32;
        let (affinity, torpor) = (
            3450.0 + 150.0 * level as f32,
            [1550.0 * size, 0.725 * size.powf(0.625)],
        );
        Self {
            id,
            class: REX,
            team: 3,
            level,
            affinity,
            x: None,
            gene_trait: "Athletic[0]",
            torpor,
        }
    }

    /// Tamed from level 100 at 80%, and so with 40 bonus levels.
    pub fn tamed_rex(id: u32) -> Self {
        Self {
            team: 123_456,
            affinity: 18_450.0,
            x: Some(0.24),
            ..Self::wild_rex(id, 140)
        }
    }
}

/// Writes properties. With a table, names are ids into it.
pub struct Writer {
    layout: Layout,
    table: Option<Vec<String>>,
}

fn int(value: usize) -> Vec<u8> {
    (value as u32).to_le_bytes().to_vec()
}

fn string(text: &str) -> Vec<u8> {
    [&int(text.len() + 1), text.as_bytes(), &[0]].concat()
}

const FIRST_ID: usize = 0x1000_0000;

impl Writer {
    fn in_place(layout: Layout) -> Self {
        Self {
            layout,
            table: None,
        }
    }

    fn by_id(layout: Layout) -> Self {
        Self {
            layout,
            table: Some(Vec::new()),
        }
    }

    fn name(&mut self, name: &str) -> Vec<u8> {
        let Some(table) = &mut self.table else {
            return string(name);
        };
        if !table.iter().any(|known| known == name) {
            table.push(name.to_owned());
        }
        [
            int(FIRST_ID + table.iter().position(|known| known == name).unwrap()),
            int(0),
        ]
        .concat()
    }

    /// `kinds` is the type, then the type's own name if it has one.
    fn tag(&mut self, field: &str, kinds: &[&str], index: usize, value: &[u8]) -> Vec<u8> {
        let mut tag = self.name(field);
        if self.layout == Layout::New {
            for (depth, kind) in kinds.iter().enumerate() {
                tag.extend([self.name(kind), int(usize::from(depth + 1 < kinds.len()))].concat());
            }
            tag.extend([int(value.len()), vec![1], int(index)].concat());
        } else {
            tag.extend([self.name(kinds[0]), int(value.len()), int(index)].concat());
            tag.extend(kinds.get(1).map(|kind| self.name(kind)).unwrap_or_default());
            if self.layout == Layout::Old {
                tag.extend(vec![0; if kinds[0] == "StructProperty" { 17 } else { 1 }]);
            }
        }
        [tag, value.to_vec()].concat()
    }

    fn list(&mut self, tags: &[Vec<u8>]) -> Vec<u8> {
        [tags.concat(), self.name("None")].concat()
    }

    fn number(&mut self, field: &str, bytes: [u8; 4]) -> Vec<u8> {
        self.tag(field, &["IntProperty"], 0, &bytes)
    }

    fn one_struct(&mut self, field: &str, tags: &[Vec<u8>]) -> Vec<u8> {
        let list = self.list(tags);
        self.tag(field, &["StructProperty", "Any"], 0, &list)
    }

    fn structs(&mut self, field: &str, lists: &[Vec<u8>]) -> Vec<u8> {
        let mut elements = lists.concat();
        if self.layout == Layout::Old {
            elements = self.tag(field, &["StructProperty", "Any"], 0, &elements);
        }
        self.tag(
            field,
            &["ArrayProperty", "StructProperty"],
            0,
            &[int(lists.len()), elements].concat(),
        )
    }

    fn character(&mut self, dino: &Dino, status_key: [u8; 16]) -> Vec<u8> {
        let traits = [int(1), self.name(dino.gene_trait)].concat();
        let tags = [
            self.tag("TamedName", &["StrProperty"], 0, &string("PRIVATE")),
            self.number("DinoID1", dino.id.to_le_bytes()),
            self.number("DinoID2", 7_u32.to_le_bytes()),
            self.number("TargetingTeam", dino.team.to_le_bytes()),
            self.number("RequiredTameAffinity", dino.affinity.to_le_bytes()),
            self.tag("GeneTraits", &["ArrayProperty", "NameProperty"], 0, &traits),
            self.tag(
                "MyCharacterStatusComponent",
                &["ObjectProperty"],
                0,
                &[&[0, 0], &status_key[..]].concat(),
            ),
        ];
        self.list(&tags)
    }

    /// Its points are spread evenly over health and five other stats.
    fn status(&mut self, dino: &Dino) -> Vec<u8> {
        let mut tags = vec![self.number("BaseCharacterLevel", dino.level.to_le_bytes())];
        for (place, stat) in (0..).zip([0, 1, 3, 4, 7, 8]) {
            let points = ((dino.level - 1 + place) / 6) as u8;
            tags.push(self.tag(
                "NumberOfLevelUpPointsApplied",
                &["ByteProperty", "None"],
                stat,
                &[points],
            ));
        }
        tags.extend(
            dino.x
                .map(|x| self.number("TamedIneffectivenessModifier", x.to_le_bytes())),
        );
        self.list(&tags)
    }

    /// An archive of (class, properties), after `start`.
    fn archive(&self, start: &[u8], objects: &[(&str, Vec<u8>)]) -> Vec<u8> {
        let is_new = usize::from(self.layout == Layout::New);
        let entry = |class: &str, offset: usize| {
            [vec![0; 16], string(class), vec![0; 20], int(offset), int(0)].concat()
        };
        let mut bytes = [start, &vec![0; 8 * is_new], &int(objects.len())].concat();
        let mut offset = bytes.len()
            + objects
                .iter()
                .map(|(class, _)| entry(class, 0).len())
                .sum::<usize>();
        for (class, properties) in objects {
            bytes.extend(entry(class, offset));
            offset += is_new + properties.len();
        }
        for (_, properties) in objects {
            bytes.extend([&vec![0; is_new], &properties[..]].concat());
        }
        bytes
    }

    fn creature(&mut self, dino: &Dino) -> Vec<u8> {
        let objects = [
            (dino.class, self.character(dino, [0; 16])),
            ("Status_C", self.status(dino)),
        ];
        self.archive(&[], &objects)
    }

    fn byte_arrays(&mut self, bytes: &[u8]) -> Vec<u8> {
        let array = self.tag(
            "Bytes",
            &["ArrayProperty", "ByteProperty"],
            0,
            &[&int(bytes.len()), bytes].concat(),
        );
        let element = self.list(&[array]);
        let arrays = self.structs("ByteArrays", &[element]);
        self.one_struct("CustomDataBytes", &[arrays])
    }

    /// A `CustomItemData` that holds a creature, with its floats in blocks of `block`.
    fn pod(&mut self, dino: &Dino, block: usize) -> Vec<u8> {
        let mut floats = [0.0_f32; 36];
        floats[block + 2] = dino.torpor[0];
        floats[2 * block + 2] = -dino.torpor[1];
        let floats = [int(floats.len()), floats.map(f32::to_le_bytes).concat()].concat();
        let bytes = if self.layout == Layout::Ase {
            self.creature(dino)
        } else {
            packed(dino, self.layout)
        };
        let name = self.name("Dino");
        let tags = [
            self.byte_arrays(&bytes),
            self.tag(
                "CustomDataFloats",
                &["ArrayProperty", "FloatProperty"],
                0,
                &floats,
            ),
            self.tag("CustomDataName", &["NameProperty"], 0, &name),
        ];
        self.list(&tags)
    }
}

fn packed(dino: &Dino, layout: Layout) -> Vec<u8> {
    let mut writer = Writer::by_id(layout);
    let mut archive = writer.creature(dino);
    let names_offset = archive.len();
    let names = writer.table.unwrap();
    archive.extend(int(names.len()));
    archive.extend(names.iter().flat_map(|name| string(name)));
    let escaped: Vec<u8> = archive
        .iter()
        .flat_map(|&byte| {
            if byte < 0xF0 {
                vec![byte]
            } else {
                vec![0xF0, byte]
            }
        })
        .collect();
    let header = [
        int(if layout == Layout::New { 0x407 } else { 0x406 }),
        int(escaped.len()),
        int(names_offset),
    ]
    .concat();
    let mut encoder = ZlibEncoder::new(header, Compression::none());
    encoder.write_all(&escaped).unwrap();
    encoder.finish().unwrap()
}

pub fn world(path: &Path, version: i16, live: &[Dino], podded: &[Dino]) {
    let layout = if version >= 14 {
        Layout::New
    } else {
        Layout::Old
    };
    let mut writer = Writer::by_id(layout);
    let mut objects: Vec<(&str, Vec<u8>)> = Vec::new();
    let key = |row: usize| (row as u128).to_le_bytes();
    for dino in live {
        objects.push(("Status_C", writer.status(dino)));
        objects.push((dino.class, writer.character(dino, key(objects.len() - 1))));
    }
    for dino in podded {
        let pod = writer.pod(dino, 11);
        let datas = writer.structs("CustomItemDatas", &[pod]);
        objects.push(("Cryopod_C", writer.list(&[datas])));
    }
    objects.push(("/Script/Engine.AnimSequence", vec![1, 2, 3]));

    let database = rusqlite::Connection::open(path).unwrap();
    database.execute_batch("PRAGMA synchronous = OFF; CREATE TABLE game(key BLOB, value BLOB); CREATE TABLE custom(key VARCHAR(64), value BLOB); BEGIN").unwrap();
    for (row, (class, properties)) in objects.into_iter().enumerate() {
        let flags = vec![0; if layout == Layout::New { 6 } else { 5 }];
        let value = [
            writer.name(class),
            int(0),
            int(1),
            string("PRIVATE"),
            flags,
            properties,
        ]
        .concat();
        database
            .execute("INSERT INTO game VALUES (?, ?)", (key(row), value))
            .unwrap();
    }
    let engine = vec![0; if layout == Layout::New { 8 } else { 0 }];
    let mut header = [&version.to_le_bytes()[..], &engine, &int(40)].concat();
    header.resize(40, 0);
    let names = writer.table.unwrap();
    header.extend(int(names.len()));
    header.extend(
        names
            .iter()
            .enumerate()
            .flat_map(|(index, name)| [int(FIRST_ID + index), string(name)].concat()),
    );
    database
        .execute("INSERT INTO custom VALUES ('SaveHeader', ?)", [header])
        .unwrap();
    database.execute_batch("COMMIT").unwrap();
}

/// Its pods are a mod's, with blocks of twelve.
pub fn cluster_file(podded: &[Dino], uploaded: &[Dino]) -> Vec<u8> {
    let mut writer = Writer::in_place(Layout::New);
    let (mut items, mut uploads) = (Vec::new(), Vec::new());
    for dino in podded {
        let pod = writer.pod(dino, 12);
        let datas = writer.structs("CustomItemDatas", &[pod]);
        let item = writer.one_struct("ArkTributeItem", &[datas]);
        items.push([writer.list(&[item]), int(0)].concat());
    }
    for dino in uploaded {
        let bytes = writer.creature(dino);
        let data = writer.tag(
            "DinoData",
            &["ArrayProperty", "ByteProperty"],
            0,
            &[int(bytes.len()), bytes].concat(),
        );
        uploads.push(writer.list(&[data]));
    }
    let arrays = [
        writer.structs("ArkItems", &items),
        writer.structs("ArkTamedDinosData", &uploads),
    ];
    let data = writer.one_struct("MyArkData", &arrays);
    let properties = writer.list(&[data]);
    writer.archive(&int(7), &[("ArkCloudInventoryData", properties)])
}

pub fn pod_backup(podded: &[Dino]) -> Vec<u8> {
    let mut writer = Writer::in_place(Layout::Old);
    let entry = |dino| {
        let pod = writer.pod(dino, 11);
        let datas = writer.structs("ItemDatas_5_0123ABCD", &[pod]);
        writer.list(&[datas])
    };
    let entries: Vec<Vec<u8>> = podded.iter().map(entry).collect();
    let backup = writer.structs("DinoBackup", &entries);
    let versions = [
        int(3),
        int(522),
        int(1009),
        vec![0; 10],
        string("UE5"),
        int(3),
        int(1),
        vec![0; 20],
    ]
    .concat();
    [
        b"GVAS".to_vec(),
        versions,
        string("Backup_C"),
        writer.list(&[backup]),
    ]
    .concat()
}

pub fn dino_storage(trapped: &[Dino]) -> Vec<u8> {
    let mut writer = Writer::in_place(Layout::Ase);
    let record = |dino| {
        let pod = writer.pod(dino, 11);
        let datas = writer.structs("CustomItemDatas", &[pod]);
        let item = writer.list(&[datas]);
        let bytes = writer.byte_arrays(&item);
        writer.list(&[bytes])
    };
    let records: Vec<Vec<u8>> = trapped.iter().map(record).collect();
    let data = writer.structs("Recovery Misc Data", &records);
    [string("Recovery_DS_C"), writer.list(&[data])].concat()
}

/// A Rex that was tamed from level 100 at 81%, and one that was bred.
pub fn library() -> Vec<u8> {
    let rex = |id: u32, is_bred: bool| {
        serde_json::json!({
            "name": "PRIVATE", "speciesBlueprint": REX.trim_end_matches("_C"), "isBred": is_bred, "tamingEff": 0.81,
            "levelsWild": [20, 20, 139, 20, 20, 0, 0, 20, 20, 19, 0, 0], "ArkId": id, "ArkIdImported": true,
        })
    };
    let library =
        serde_json::json!({"FormatVersion": "1.13", "creatures": [rex(1, false), rex(2, true)]});
    library.to_string().into_bytes()
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
