//! Replaces meshopt's buffer views and Draco's primitives with plain ones, as a file is opened.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, buffer};
use meshoptimizer_rs::{Workspace, codec};
use serde_derive::Deserialize;

use super::checked::{Read, item};
use super::file::{DRACO, File, meshopt_of};
use super::primitive::{MAX_TRIANGLES, MAX_VERTICES};
use crate::folder::Folder;
use crate::sources::Sources;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshoptView {
    buffer: Index<buffer::Buffer>,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DracoPrimitive {
    buffer_view: Index<buffer::View>,
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

impl File {
    /// Reads a file, and decompresses it.
    pub fn open(folder: &Folder, name: &str, sources: &mut Sources) -> Read<Self> {
        let mut file = Self::read(folder, name, sources)?;
        for at in 0..file.root.buffer_views.len() {
            let expanded = file.expand_view(at, sources);
            expanded.map_err(|cause| format!("buffer view {at} does not decompress: {cause}"))?;
        }
        let mut meshes = std::mem::take(&mut file.root.meshes);
        for (at, mesh) in meshes.iter_mut().enumerate() {
            for primitive in &mut mesh.primitives {
                let expanded = file.expand_primitive(primitive, sources);
                expanded.map_err(|cause| format!("mesh {at} does not decompress: {cause}"))?;
            }
        }
        file.root.meshes = meshes;
        Ok(file)
    }

    fn expand_view(&mut self, at: usize, sources: &mut Sources) -> Read<()> {
        let view = &self.root.buffer_views[at];
        let Some(json) = (view.extensions.as_ref()).and_then(|all| meshopt_of(&all.others)) else {
            return Ok(());
        };
        let packed: MeshoptView = serde_json::from_value(json.clone()).map_err(text)?;
        let count = packed.count;
        let stride = packed.byte_stride;
        sources.charge(count.saturating_mul(stride) as u64)?;
        let source = self.stretch(packed.buffer, packed.byte_offset, packed.byte_length)?;
        let source = source.ok_or("it runs past its buffer")?;
        let space = &mut Workspace::default();
        let bytes = match packed.mode.as_str() {
            "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, space),
            "TRIANGLES" => codec::decode_index_buffer(count, stride, source, space),
            "INDICES" => codec::decode_index_sequence(count, stride, source, space),
            mode => return Err(format!("it has the unknown mode {mode:?}")),
        };
        let mut bytes = bytes.map_err(text)?;
        let filtered = match packed.filter.as_deref().unwrap_or("NONE") {
            "NONE" => Ok(()),
            "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, space),
            "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, space),
            "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, space),
            "COLOR" => codec::decode_filter_color(&mut bytes, count, stride, space),
            filter => return Err(format!("it has the unknown filter {filter:?}")),
        };
        filtered.map_err(text)?;
        self.root.buffer_views[at] = buffer::View {
            byte_stride: view.byte_stride,
            ..self.add_buffer(bytes)
        };
        Ok(())
    }

    fn expand_primitive(&mut self, primitive: &mut Primitive, sources: &mut Sources) -> Read<()> {
        let Some(json) = (primitive.extensions.as_ref()).and_then(|all| all.others.get(DRACO))
        else {
            return Ok(());
        };
        let packed: DracoPrimitive = serde_json::from_value(json.clone()).map_err(text)?;
        let limits = DecodeLimits::default()
            .with_max_points(MAX_VERTICES as u64)
            .with_max_faces(MAX_TRIANGLES as u64)
            .with_max_decoded_bytes(sources.room());
        let mut source = DecoderBuffer::new(self.view(packed.buffer_view)?.0).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        (MeshDecoder::new().decode(&mut source, &mut mesh)).map_err(text)?;

        for (name, id) in &packed.attributes {
            let Some(index) = primitive.attributes.get_mut(name) else {
                continue;
            };
            let values = (mesh.attribute_by_unique_id(*id))
                .ok_or_else(|| format!("it has no attribute {id}"))?;
            let kind = component_type(values.data_type())?;
            let size = kind.size() * usize::from(values.num_components());
            sources.charge(mesh.num_points().saturating_mul(size) as u64)?;
            let bytes = in_point_order(values, mesh.num_points(), size);
            let declared = item(&self.root.accessors, *index, "accessor")?;
            let form = (declared.type_, kind, declared.normalized);
            *index = self.add_accessor(
                bytes.ok_or("a point has no value")?,
                mesh.num_points(),
                form,
            );
        }
        let corners = mesh.faces().as_flattened();
        sources.charge(4 * corners.len() as u64)?;
        let bytes = corners.iter().flat_map(|point| point.0.to_le_bytes());
        let form = (Checked::Valid(Type::Scalar), ComponentType::U32, false);
        primitive.indices = Some(self.add_accessor(bytes.collect(), corners.len(), form));
        primitive.mode = Checked::Valid(Mode::Triangles);
        Ok(())
    }

    /// Gives a view of the whole of it.
    fn add_buffer(&mut self, bytes: Vec<u8>) -> buffer::View {
        let view = buffer::View {
            buffer: Index::new(self.buffers.len() as u32),
            byte_length: bytes.len().into(),
            byte_offset: None,
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: Default::default(),
        };
        self.buffers.push(bytes);
        view
    }

    fn add_accessor(
        &mut self,
        bytes: Vec<u8>,
        count: usize,
        (shape, kind, normalized): (Checked<Type>, ComponentType, bool),
    ) -> Index<Accessor> {
        let view = self.add_buffer(bytes);
        let view = self.root.push(view);
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Checked::Valid(GenericComponentType(kind)),
            type_: shape,
            normalized,
            min: None,
            max: None,
            name: None,
            sparse: None,
            extensions: None,
            extras: Default::default(),
        })
    }
}

fn component_type(kind: DataType) -> Read<ComponentType> {
    Ok(match kind {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        other => return Err(format!("it holds {other:?} values, which glTF has not")),
    })
}

/// Draco stores a value once for all the points that share it.
fn in_point_order(values: &PointAttribute, points: usize, size: usize) -> Option<Vec<u8>> {
    let data = values.buffer().data();
    let stride = values.byte_stride() as usize;
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points as u32 {
        let start = stride.checked_mul(values.mapped_index(PointIndex(point)).0 as usize)?;
        bytes.extend(data.get(start..)?.get(..size)?);
    }
    Some(bytes)
}
