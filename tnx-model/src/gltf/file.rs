//! A `.gltf` or `.glb` file with its buffers. It reads nothing outside the asset folder.

use base64::Engine;
use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, Value, buffer};

use super::checked::{Read, item};
use super::container::parse;
use crate::folder::Folder;
use crate::sources::Sources;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

const EXTENSIONS: [&str; 10] = [
    DRACO,
    MESHOPT[0],
    MESHOPT[1],
    IMAGE_SOURCES[0],
    IMAGE_SOURCES[1],
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The extensions that give a texture's image in another format.
pub(super) const IMAGE_SOURCES: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];

pub(crate) struct File {
    pub(super) root: Root,
    pub(super) buffers: Vec<Vec<u8>>,
    folder: Folder,
    name: String,
}

impl File {
    /// Leaves what is compressed as it is.
    pub(super) fn read(folder: &Folder, name: &str, sources: &mut Sources) -> Read<Self> {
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
            _ if is_fallback(buffer) => Ok(Vec::new()),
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
        let offset = view.byte_offset.unwrap_or_default().0;
        let bytes = (self.stretch(view.buffer, offset, view.byte_length.0)?)
            .ok_or_else(|| format!("buffer view {} runs past its buffer", index.value()))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    /// Some bytes of a buffer, or `None` if they run past its end.
    pub(super) fn stretch(
        &self,
        buffer: Index<buffer::Buffer>,
        offset: u64,
        length: u64,
    ) -> Read<Option<&[u8]>> {
        let bytes = item(&self.buffers, Index::new(buffer.value() as u32), "buffer")?;
        let size = |bytes: u64| usize::try_from(bytes).ok();
        let rest = size(offset).and_then(|start| bytes.get(start..));
        Ok(rest.and_then(|rest| rest.get(..size(length)?)))
    }

    /// What the file holds that is not drawn.
    pub(super) fn omissions(&self) -> Vec<String> {
        let root = &self.root;
        let mut primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let has_lines = primitives.any(|primitive| {
            use Mode::{LineLoop, LineStrip, Lines, Points};
            matches!(
                primitive.mode,
                Checked::Valid(Points | Lines | LineLoop | LineStrip)
            )
        });
        let omissions = [
            lacking(&root.extensions_used).map(|it| format!("it uses {it}, which tnx lacks")),
            has_lines.then(|| "its points and lines are not drawn".to_owned()),
        ];
        omissions.into_iter().flatten().collect()
    }
}

pub(super) fn meshopt_of(extensions: &serde_json::Map<String, Value>) -> Option<&Value> {
    MESHOPT.iter().find_map(|name| extensions.get(*name))
}

/// Whether a buffer only repeats, for readers without meshopt, what is compressed in another.
fn is_fallback(buffer: &buffer::Buffer) -> bool {
    let meshopt = (buffer.extensions.as_ref()).and_then(|all| meshopt_of(&all.others));
    meshopt.is_some_and(|json| json["fallback"] == true)
}

/// Those of `extensions` that are not supported, as a phrase.
fn lacking(extensions: &[String]) -> Option<String> {
    let lacking = (extensions.iter()).filter(|name| !EXTENSIONS.contains(&name.as_str()));
    let names: Vec<_> = lacking.take(16).map(|name| format!("{name:?}")).collect();
    let plural = if names.len() > 1 { "s" } else { "" };
    (!names.is_empty()).then(|| format!("the extension{plural} {}", names.join(", ")))
}
