//! The numbers of an accessor, of any component type, dense or sparse.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Accessor, Index, buffer};

use super::checked::{Read, item};
use super::file::File;

/// A checked stretch of a buffer.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    width: usize,
    kind: ComponentType,
}

impl<'a> Elements<'a> {
    fn of(
        file: &'a File,
        (view, offset): (Index<buffer::View>, USize64),
        (kind, width): (ComponentType, usize),
        count: usize,
    ) -> Read<Self> {
        let (bytes, stride) = file.view(view)?;
        let size = kind.size() * width;
        let stride = stride.unwrap_or(size).max(size);
        let needed = count.saturating_sub(1).saturating_mul(stride);
        let bytes = (usize::try_from(offset.0).ok())
            .and_then(|offset| bytes.get(offset..))
            .filter(|bytes| count == 0 || needed.saturating_add(size) <= bytes.len())
            .ok_or("runs past its buffer view")?;
        Ok(Self {
            bytes,
            stride,
            width,
            kind,
        })
    }

    /// Element `at`. Components that it lacks are 1, which is right for a colour's alpha.
    fn get<const N: usize>(&self, at: usize, is_normalized: bool) -> [f64; N] {
        std::array::from_fn(|component| {
            if component >= self.width {
                return 1.0;
            }
            let b = &self.bytes[at * self.stride + component * self.kind.size()..];
            let (value, most): (f64, f64) = match self.kind {
                ComponentType::I8 => ((b[0] as i8).into(), i8::MAX.into()),
                ComponentType::U8 => (b[0].into(), u8::MAX.into()),
                ComponentType::I16 => (i16::from_le_bytes([b[0], b[1]]).into(), i16::MAX.into()),
                ComponentType::U16 => (u16::from_le_bytes([b[0], b[1]]).into(), u16::MAX.into()),
                ComponentType::U32 => (u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
                ComponentType::F32 => return f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            };
            if is_normalized {
                (value / most).max(-1.0)
            } else {
                value
            }
        })
    }
}

/// How many elements an accessor claims to have.
pub(super) fn count(file: &File, index: Index<Accessor>) -> Read<usize> {
    let accessor = item(&file.root.accessors, index, "accessor")?;
    Ok(usize::try_from(accessor.count.0).unwrap_or(usize::MAX))
}

/// The elements of an accessor that must have `count` of them, each of `least` to `N` numbers.
pub(super) fn read<const N: usize>(
    file: &File,
    index: Index<Accessor>,
    least: usize,
    count: usize,
) -> Read<Vec<[f64; N]>> {
    let accessor = item(&file.root.accessors, index, "accessor")?;
    let elements = elements(file, accessor, least, count);
    elements.map_err(|cause| format!("accessor {}: {cause}", index.value()))
}

fn elements<const N: usize>(
    file: &File,
    accessor: &Accessor,
    least: usize,
    count: usize,
) -> Read<Vec<[f64; N]>> {
    let (Checked::Valid(kind), Checked::Valid(shape)) = (accessor.component_type, accessor.type_)
    else {
        return Err("has an unknown type".to_owned());
    };
    let format = (kind.0, shape.multiplicity());
    if !(least..=N).contains(&format.1) {
        return Err(format!("is a {shape:?}, where {N} numbers are needed"));
    }
    if accessor.count.0 != count as u64 {
        let found = accessor.count.0;
        return Err(format!("has {found} elements, for {count} vertices"));
    }
    let mut values = match accessor.buffer_view {
        Some(view) => {
            let place = (view, accessor.byte_offset.unwrap_or_default());
            let dense = Elements::of(file, place, format, count)?;
            let values = (0..count).map(|at| dense.get(at, accessor.normalized));
            values.collect()
        }
        None => vec![[0.0; N]; count],
    };
    if let Some(sparse) = &accessor.sparse {
        let places = &sparse.indices;
        let changes = &sparse.values;
        let Checked::Valid(kind) = places.component_type else {
            return Err("has sparse indices of an unknown type".to_owned());
        };
        let changed = sparse.count.0.min(count as u64) as usize;
        let place = (places.buffer_view, places.byte_offset);
        let source = (changes.buffer_view, changes.byte_offset);
        let places = Elements::of(file, place, (kind.0, 1), changed)?;
        let changes = Elements::of(file, source, format, changed)?;
        for at in 0..changed {
            let [place] = places.get(at, false);
            *(values.get_mut(place as usize)).ok_or("has a sparse index past its end")? =
                changes.get(at, accessor.normalized);
        }
    }
    Ok(values)
}
