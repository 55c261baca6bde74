//! Opens a save and seals it again, so that tests can change what lies behind its checksum.

use tnx::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

/// Where the header keeps the size of the sections, and where it ends.
pub const SIZE_AT: usize = 12;
const HEADER: usize = 28;

pub fn save(world: &World) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.save");
    world.save(&path).unwrap();
    std::fs::read(path).unwrap()
}

/// Loads `save`, or else checks that the world is untouched and gives the message.
pub fn load(world: &mut World, save: &[u8]) -> Result<(), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, save).unwrap();
    let before = (world.hash(), world.len());
    world.load(&file).map_err(|error| {
        let message = error.to_string();
        assert!(message.starts_with(&format!("{}: ", file.path().display())));
        assert_eq!((world.hash(), world.len()), before, "{message}");
        message
    })
}

pub fn sections(save: &[u8]) -> Vec<u8> {
    let size = u64::from_le_bytes(*save[SIZE_AT..].first_chunk().unwrap());
    let mut sections = vec![0; size as usize];
    lz4_flex::decompress_into(&save[HEADER..save.len() - 8], &mut sections).unwrap();
    sections
}

pub fn with_sections(save: &[u8], sections: &[u8]) -> Vec<u8> {
    let packed = lz4_flex::compress(sections);
    let sizes = [sections.len(), packed.len()].map(|size| (size as u64).to_le_bytes());
    with_checksum([&save[..SIZE_AT], sizes.as_flattened(), &packed, &[0; 8]].concat())
}

pub fn with_checksum(mut save: Vec<u8>) -> Vec<u8> {
    let (checked, checksum) = save.split_last_chunk_mut().unwrap();
    *checksum = xxh3_64(checked).to_le_bytes();
    save
}
