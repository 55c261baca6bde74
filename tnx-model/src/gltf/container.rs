//! The JSON and the binary chunk of a `.gltf` or `.glb` file.

use gltf::json::{Root, Value};

use super::checked::Read;

/// A parsed object takes up to a kilobyte, however few bytes spell it.
const MAX_OBJECTS: usize = 500_000;
const MAX_VALUES: usize = 8_000_000;

pub(super) fn parse(bytes: &[u8]) -> Read<(Root, Option<Vec<u8>>)> {
    let not_gltf = |cause: &dyn ToString| format!("it is not glTF 2.0: {}", cause.to_string());
    let (text, blob) = match bytes.strip_prefix(b"glTF") {
        Some(rest) => chunks(rest).map_err(|cause| not_gltf(&cause))?,
        None => (bytes, None),
    };
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let count = |marks: &[u8]| text.iter().filter(|byte| marks.contains(byte)).count();
    if count(b"{") > MAX_OBJECTS || count(b",[") > MAX_VALUES {
        return Err(format!(
            "its JSON has over {MAX_OBJECTS} objects or {MAX_VALUES} values"
        ));
    }
    let mut json: Value = serde_json::from_slice(text).map_err(|error| not_gltf(&error))?;
    fill_in_optional_members(&mut json);
    let root: Root = serde_json::from_value(json).map_err(|error| not_gltf(&error))?;
    match root.asset.version.starts_with("2.") {
        true => Ok((root, blob.map(<[u8]>::to_vec))),
        false => Err(format!("it is glTF {:?}, not 2.0", root.asset.version)),
    }
}

/// The `gltf` crate's own reader refuses the other kinds of chunk, which the format says to skip.
fn chunks(glb: &[u8]) -> Result<(&[u8], Option<&[u8]>), &'static str> {
    const CUT_SHORT: &str = "it is shorter than its headers say";
    let word = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes) as usize;
    let (version, rest) = glb.split_first_chunk().ok_or(CUT_SHORT)?;
    let (length, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    if word(version) != 2 {
        return Err("its header gives another version");
    }
    let length = (word(length).checked_sub(12)).ok_or("its header gives too short a length")?;
    let mut rest = rest.get(..length).ok_or(CUT_SHORT)?;
    let mut text = None;
    let mut blob = None;
    while let Some((length, after)) = rest.split_first_chunk() {
        let (kind, after) = after.split_first_chunk::<4>().ok_or(CUT_SHORT)?;
        let chunk;
        (chunk, rest) = after.split_at_checked(word(length)).ok_or(CUT_SHORT)?;
        match kind {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => blob = blob.or(Some(chunk)),
            _ => {}
        }
    }
    Ok((text.ok_or("it has no JSON chunk")?, blob))
}

/// The `gltf` crate requires a scene's nodes and a channel's node, and the format does not.
fn fill_in_optional_members(json: &mut Value) {
    fn list<'a>(json: &'a mut Value, name: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        (json.get_mut(name).and_then(Value::as_array_mut))
            .into_iter()
            .flatten()
    }
    for scene in list(json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for animation in list(json, "animations") {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| channel.pointer("/target/node").is_some());
        }
    }
}
