//! The header, checksum and compression around the sections. Sizes are checked before any is
//! believed.

use xxhash_rust::xxh3::xxh3_64;

use super::bytes::{Decoded, Reader, Writer, damaged, ensure};

/// The first bytes of every save.
pub(crate) const MAGIC: &[u8; 8] = b"tnxsave\n";
/// It changes only when a section's layout does: a new section needs none.
const VERSION: u32 = 1;
/// The most bytes in a save, compressed or not.
pub(super) const MAX_BYTES: u64 = 1 << 31;
/// The magic, the version, and the sections' size before and after compression.
pub(super) const HEADER: usize = MAGIC.len() + 4 + 2 * 8;
const CHECKSUM: usize = 8;
/// LZ4 cannot shrink anything further.
const MAX_RATIO: u64 = 255;

fn too_large(bytes: u64) -> String {
    format!("the save has {bytes} bytes, but the limit is {MAX_BYTES} (2 GiB)")
}

pub(crate) fn seal(sections: &[u8]) -> Decoded<Vec<u8>> {
    let check = |bytes: usize| match bytes as u64 {
        bytes @ ..=MAX_BYTES => Ok(bytes),
        bytes => Err(too_large(bytes)),
    };
    let mut out = Writer::default();
    out.bytes.extend(MAGIC);
    out.word(VERSION);
    out.long(check(sections.len())?);
    let packed = lz4_flex::block::compress(sections);
    out.long(check(packed.len())?);
    out.bytes.extend(packed);
    out.long(xxh3_64(&out.bytes));
    Ok(out.bytes)
}

/// The size of the sections and that of the whole save, from its first [`HEADER`] bytes.
pub(super) fn sizes(save: &[u8]) -> Decoded<(usize, usize)> {
    if !save.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err("this is not a save: for a scene, use `load_scene` or `--scene`".to_owned());
    }
    let Some(header) = save.get(MAGIC.len()..HEADER) else {
        return Err(format!("the save is cut off after {} bytes", save.len()));
    };
    let mut header = Reader::new(header);
    let (version, sections, packed) = (header.word()?, header.long()?, header.long()?);
    if version != VERSION {
        return Err(format!(
            "the save has format {version}, but this build reads format {VERSION}: use the build that wrote it, or a newer one"
        ));
    }
    if sections.max(packed) > MAX_BYTES {
        return Err(too_large(sections.max(packed)));
    }
    ensure(sections <= packed * MAX_RATIO, "its sizes disagree")?;
    Ok((sections as usize, HEADER + packed as usize + CHECKSUM))
}

pub(crate) fn open(save: &[u8]) -> Decoded<Vec<u8>> {
    let (size, whole) = sizes(save)?;
    if save.len() < whole {
        let len = save.len();
        return Err(format!("the save is cut off after {len} of {whole} bytes"));
    }
    ensure(save.len() == whole, "there are bytes after its end")?;
    let (checked, checksum) = save.split_at(whole - CHECKSUM);
    let matches = xxh3_64(checked).to_le_bytes() == checksum;
    ensure(matches, "its checksum is wrong")?;
    let mut sections = vec![0; size];
    match lz4_flex::block::decompress_into(&checked[HEADER..], &mut sections) {
        Ok(len) if len == size => Ok(sections),
        _ => Err(damaged("it does not decompress to its stated size")),
    }
}
