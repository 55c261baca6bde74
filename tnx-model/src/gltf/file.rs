//! A `.gltf` or `.glb` file with its buffers. It reads nothing outside the asset folder.

use base64::Engine;
use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, buffer};

use super::{Read, item};
use crate::{Folder, Sources};

const EXTENSIONS: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

const GLB_HEADER_BYTES: u32 = 12;

pub(crate) struct File {
    pub(super) root: Root,
    buffers: Vec<Vec<u8>>,
    folder: Folder,
    name: String,
}

impl File {
    pub fn open(folder: &Folder, name: &str, sources: &mut Sources) -> Read<Self> {
        let (root, mut blob) = parse(&folder.read(name, sources)?)?;
        if let Some(lacking) = lacking(&root.extensions_required) {
            return Err(format!(
                "it requires {lacking}, which tnx lacks: export it without"
            ));
        }
        let mut file = Self {
            root,
            buffers: Vec::new(),
            folder: folder.clone(),
            name: name.to_owned(),
        };
        let buffers = file.root.buffers.iter().enumerate();
        let buffers = buffers.map(|(at, buffer)| match &buffer.uri {
            Some(uri) => file.fetch(uri, sources),
            None => (blob.take()).ok_or_else(|| format!("buffer {at} has no data")),
        });
        file.buffers = buffers.collect::<Read<_>>()?;
        Ok(file)
    }

    /// The names of a file's nodes, or none if it cannot be read.
    pub fn node_names(folder: &Folder, name: &str) -> Vec<String> {
        let bytes = folder.read(name, &mut Sources::default());
        let nodes = (bytes.and_then(|bytes| parse(&bytes))).map(|(root, _)| root.nodes);
        let nodes = nodes.unwrap_or_default().into_iter();
        nodes.filter_map(|node| node.name).collect()
    }

    /// The bytes in a URI, or in the file that it names.
    pub(super) fn fetch(&self, uri: &str, sources: &mut Sources) -> Read<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) = (data.split_once(";base64,")).ok_or("a data URI is not base64")?;
            let engine = base64::engine::general_purpose::STANDARD_NO_PAD;
            let bytes = engine.decode(text.trim_end_matches('='));
            return bytes.map_err(|error| format!("a data URI is not base64: {error}"));
        }
        let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let outside = || format!("it uses {path:?}, which is outside the asset folder");
        if path.contains(':') || path.starts_with(['/', '\\']) {
            return Err(outside());
        }
        let mut steps: Vec<&str> = self.name.split('/').collect();
        steps.pop();
        for step in path.split(['/', '\\']) {
            match step {
                "" | "." => {}
                ".." => _ = steps.pop().ok_or_else(outside)?,
                _ => steps.push(step),
            }
        }
        self.folder.read(&steps.join("/"), sources)
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: Index<buffer::View>) -> Read<(&[u8], Option<usize>)> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        item(&self.root.buffers, view.buffer, "buffer")?;
        let size = |bytes: u64| usize::try_from(bytes).ok();
        let bytes = (size(view.byte_offset.unwrap_or_default().0))
            .and_then(|start| self.buffers[view.buffer.value()].get(start..))
            .and_then(|rest| rest.get(..size(view.byte_length.0)?))
            .ok_or_else(|| format!("buffer view {} runs past its buffer", index.value()))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    /// What the file holds that is not drawn.
    pub(super) fn omissions(&self) -> Vec<String> {
        let root = &self.root;
        let mut primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let has_morphs = (primitives.clone()).any(|primitive| primitive.targets.is_some());
        let has_lines = primitives.any(|primitive| {
            use Mode::{LineLoop, LineStrip, Lines, Points};
            matches!(
                primitive.mode,
                Checked::Valid(Points | Lines | LineLoop | LineStrip)
            )
        });
        let moves = has_morphs || !root.animations.is_empty() || !root.skins.is_empty();
        let omissions = [
            lacking(&root.extensions_used).map(|it| format!("it uses {it}, which tnx lacks")),
            moves.then(|| "its animations, skins and morph targets are not played".to_owned()),
            has_lines.then(|| "its points and lines are not drawn".to_owned()),
        ];
        omissions.into_iter().flatten().collect()
    }
}

fn parse(bytes: &[u8]) -> Read<(Root, Option<Vec<u8>>)> {
    // The parser subtracts the header from the stated length without looking.
    if let Some([b'g', b'l', b'T', b'F', _, _, _, _, length @ ..]) = bytes.first_chunk::<12>()
        && u32::from_le_bytes(*length) < GLB_HEADER_BYTES
    {
        return Err("it is not glTF 2.0: its header gives too short a length".to_owned());
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let parsed = gltf::Gltf::from_slice_without_validation(text);
    let parsed = parsed.map_err(|error| format!("it is not glTF 2.0: {error}"))?;
    let root = parsed.document.into_json();
    match root.asset.version.starts_with("2.") {
        true => Ok((root, parsed.blob)),
        false => Err(format!("it is glTF {:?}, not 2.0", root.asset.version)),
    }
}

/// Those of `extensions` that are not supported, as a phrase.
fn lacking(extensions: &[String]) -> Option<String> {
    let lacking = (extensions.iter()).filter(|name| !EXTENSIONS.contains(&name.as_str()));
    let names: Vec<_> = lacking.take(16).map(|name| format!("{name:?}")).collect();
    let plural = if names.len() > 1 { "s" } else { "" };
    (!names.is_empty()).then(|| format!("the extension{plural} {}", names.join(", ")))
}
