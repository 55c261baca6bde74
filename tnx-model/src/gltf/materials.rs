//! The materials that a model uses, and their images. Those that it does not use are not read.

use std::collections::BTreeMap;

use glam::{Mat2, Vec2};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Value};

use serde_json::Map;

use super::checked::{Read, item};
use super::file::{File, IMAGE_SOURCES};
use crate::sources::Sources;
use crate::surface::{Alpha, Image, Sampling, Surface, Texture, Wrap};

/// Each is a draw call.
const MAX_SURFACES: usize = 256;

const TRANSFORM: &str = "KHR_texture_transform";

pub(super) struct Materials<'a> {
    file: &'a File,
    sources: &'a mut Sources,
    pub surfaces: Vec<Surface>,
    pub images: Vec<Image>,
    surface_of: BTreeMap<Option<usize>, usize>,
    image_of: BTreeMap<(usize, bool), usize>,
}

/// A material's reference to a texture.
struct Use {
    texture: Index<json::Texture>,
    set: u32,
    transform: Option<TextureTransform>,
}

impl Use {
    fn of(info: &Info) -> Self {
        Self {
            texture: info.index,
            set: info.tex_coord,
            transform: (info.extensions.as_ref()).and_then(|all| all.texture_transform.clone()),
        }
    }

    /// For the references whose transform the parser leaves as JSON.
    fn with_json(
        texture: Index<json::Texture>,
        set: u32,
        others: Option<&Map<String, Value>>,
    ) -> Self {
        let transform = others.and_then(|all| all.get(TRANSFORM));
        Self {
            texture,
            set,
            transform: transform.and_then(|json| json::deserialize::from_value(json.clone()).ok()),
        }
    }
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a File, sources: &'a mut Sources) -> Self {
        Self {
            file,
            sources,
            surfaces: Vec::new(),
            images: Vec::new(),
            surface_of: BTreeMap::new(),
            image_of: BTreeMap::new(),
        }
    }

    /// Goes on with the materials of another file.
    pub fn turn_to(&mut self, file: &'a File) {
        self.file = file;
        self.surface_of.clear();
        self.image_of.clear();
    }

    /// The place of a material's surface. A primitive with none takes the entity's.
    pub fn surface(&mut self, material: Option<Index<json::Material>>) -> Read<usize> {
        let key = material.map(|index| index.value());
        if let Some(known) = self.surface_of.get(&key) {
            return Ok(*known);
        }
        if self.surfaces.len() == MAX_SURFACES {
            return Err(format!("it uses over {MAX_SURFACES} materials"));
        }
        let file = self.file;
        let surface = match material {
            Some(index) => self.convert(item(&file.root.materials, index, "material")?)?,
            None => Surface::default(),
        };
        self.surface_of.insert(key, self.surfaces.len());
        self.surfaces.push(surface);
        Ok(self.surfaces.len() - 1)
    }

    fn convert(&mut self, material: &json::Material) -> Read<Surface> {
        let pbr = &material.pbr_metallic_roughness;
        let extensions = &material.extensions;
        let normal = &material.normal_texture;
        let occlusion = &material.occlusion_texture;
        let normal_use = normal.as_ref().map(|it| {
            let others = it.extensions.as_ref().map(|all| &all.others);
            Use::with_json(it.index, it.tex_coord, others)
        });
        let occlusion_use = occlusion.as_ref().map(|it| {
            let others = it.extensions.as_ref().map(|all| &all.others);
            Use::with_json(it.index, it.tex_coord, others)
        });
        let uses = [
            (pbr.base_color_texture.as_ref().map(Use::of), true),
            (pbr.metallic_roughness_texture.as_ref().map(Use::of), false),
            (normal_use, false),
            (occlusion_use, false),
            (material.emissive_texture.as_ref().map(Use::of), true),
        ];
        let mut textures = [None; 5];
        for (texture, (used, is_color)) in textures.iter_mut().zip(uses) {
            *texture = used.map(|used| self.texture(used, is_color)).transpose()?;
        }
        let strength = (extensions.as_ref())
            .and_then(|all| all.emissive_strength.as_ref())
            .map_or(1.0, |strength| strength.emissive_strength.0);
        Ok(Surface {
            color: pbr.base_color_factor.0,
            finish: Some([pbr.metallic_factor.0, pbr.roughness_factor.0]),
            emission: material.emissive_factor.0.map(|part| part * strength),
            normal_scale: normal.as_ref().map_or(1.0, |normal| normal.scale),
            occlusion_strength: occlusion.as_ref().map_or(1.0, |it| it.strength.0),
            alpha: match material.alpha_mode {
                Checked::Valid(AlphaMode::Blend) => Alpha::Blend,
                Checked::Valid(AlphaMode::Mask) => {
                    Alpha::Mask(material.alpha_cutoff.unwrap_or_default().0)
                }
                _ => Alpha::Opaque,
            },
            is_double_sided: material.double_sided,
            is_unlit: extensions.as_ref().is_some_and(|all| all.unlit.is_some()),
            textures,
        })
    }

    fn texture(&mut self, used: Use, is_color: bool) -> Read<Texture> {
        let root = &self.file.root;
        let texture = item(&root.textures, used.texture, "texture")?;
        let sampler = (texture.sampler).map(|index| item(&root.samplers, index, "sampler"));
        let transform = used.transform.unwrap_or_default();
        let set = transform.tex_coord.unwrap_or(used.set);
        if set > 1 {
            return Err(format!(
                "a texture uses TEXCOORD_{set}, and tnx reads only 0 and 1"
            ));
        }
        Ok(Texture {
            sampling: sampler.transpose()?.map(sampling).unwrap_or_default(),
            image: self.image(source(texture), is_color)?,
            set,
            // Coordinates run downward, so an anticlockwise turn is a negative angle.
            matrix: Mat2::from_scale_angle(transform.scale.0.into(), -transform.rotation.0),
            offset: Vec2::from(transform.offset.0),
        })
    }

    fn image(&mut self, index: Index<json::Image>, is_color: bool) -> Read<usize> {
        let file = self.file;
        let at = index.value();
        if let Some(known) = self.image_of.get(&(at, is_color)) {
            return Ok(*known);
        }
        let image = item(&file.root.images, index, "image")?;
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => {
                let (bytes, _) = file.view(view)?;
                self.sources.charge(bytes.len() as u64)?;
                bytes.to_vec()
            }
            (None, Some(uri)) => file.fetch(uri, self.sources)?,
            (None, None) => return Err(format!("image {at} has no data")),
        };
        let name = match image.uri.as_ref().filter(|uri| !uri.starts_with("data:")) {
            Some(uri) => format!("the image {uri:?}"),
            None => format!("image {at}"),
        };
        self.image_of.insert((at, is_color), self.images.len());
        self.images.push(Image {
            name,
            bytes,
            is_color,
        });
        Ok(self.images.len() - 1)
    }
}

/// An extension's image comes first, as the plain one may be only a small stand-in for it.
fn source(texture: &json::Texture) -> Index<json::Image> {
    let extensions = texture.extensions.as_ref();
    let source = |name: &&str| {
        extensions?.others.get(*name)?["source"]
            .as_u64()?
            .try_into()
            .ok()
    };
    (IMAGE_SOURCES.iter().find_map(source)).map_or(texture.source, Index::new)
}

fn sampling(sampler: &Sampler) -> Sampling {
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let reduces_by = |filters: &[MinFilter]| matches!(sampler.min_filter, Some(Checked::Valid(filter)) if filters.contains(&filter));
    Sampling {
        is_blocky_afar: reduces_by(&[
            MinFilter::Nearest,
            MinFilter::NearestMipmapNearest,
            MinFilter::NearestMipmapLinear,
        ]),
        lacks_mipmaps: reduces_by(&[MinFilter::Nearest, MinFilter::Linear]),
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        is_blocky: matches!(sampler.mag_filter, Some(Checked::Valid(MagFilter::Nearest))),
    }
}
