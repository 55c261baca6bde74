//! A real world with an asset folder, wired to an Encoder. It starts dark: each test lights it.

use image::RgbaImage;
use tempfile::TempDir;
use tnx::host::Host;
use tnx::prelude::*;
use tnx_core::publish::{self, Publisher};
use tnx_render::{CameraView, Encoder, FrameStats, Models};

use crate::stage::{SIDE, front, pixel_of, pool, screenshot};

#[entity]
#[derive(Default)]
pub struct Prop {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Bulb {
    pub transform: Transform,
    pub light: PointLight,
}

#[entity]
#[derive(Default)]
pub struct Weather {
    pub sun: Sun,
    pub sky: Sky,
}

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    let [x, y, z] = [x, y, z].map(Fixed32::from_num);
    Vec3::new(x, y, z)
}

pub fn prop(mesh: Mesh, position: Vec3, scale: Vec3, rgb: u32) -> Prop {
    let color = Color::hex(rgb);
    Prop {
        transform: Transform::at(position),
        look: Look { mesh, scale, color },
        material: Material {
            roughness: fx!(1),
            ..Material::PLAIN
        },
    }
}

/// A matt white wall that fills the picture, with its face at z = 0.
pub fn wall() -> Prop {
    prop(Mesh::Cube, v(0., 0., -0.5), v(40., 40., 1.), 0xffffff)
}

/// A model at the origin, 4 times its size.
pub fn model(name: &str) -> Prop {
    prop(Mesh::model(name), Vec3::ZERO, v(4., 4., 4.), 0xffffff)
}

/// The colour at which the point (x, y, 0) shows from the front.
pub fn rgb_at(picture: &RgbaImage, x: f64, y: f64) -> [u8; 3] {
    let [x, y] = pixel_of(x, y);
    let [red, green, blue, _] = picture[(x as u32, y as u32)].0;
    [red, green, blue]
}

/// The green of the same point, as light.
pub fn light_at(picture: &RgbaImage, x: f64, y: f64) -> f64 {
    match f64::from(rgb_at(picture, x, y)[1]) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        srgb => ((srgb + 0.055) / 1.055).powf(2.4),
    }
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

pub struct Studio {
    pub world: World,
    pub encoder: Encoder,
    pub models: Models,
    pub folder: TempDir,
    weather: Handle<Weather>,
    publisher: Publisher,
}

impl Studio {
    pub fn new() -> Self {
        let (publisher, subscriber) = publish::channel();
        let folder = tempfile::tempdir().unwrap();
        let models = Models::new(tnx_model::Folder::new(folder.path()));
        let mut encoder = Encoder::offscreen(SIDE, SIDE, subscriber, pool()).unwrap();
        encoder.set_camera(front());
        encoder.set_models(models.clone());
        let mut world = World::builder().rollback(64).build().unwrap();
        let mut night = Weather::default();
        let sky = &mut night.sky;
        [sky.zenith, sky.horizon, sky.ground, sky.ambient] = [Color::BLACK; 4];
        (night.sun.brightness, night.sun.color) = (fx!(0), Color::WHITE);
        Self {
            weather: world.spawn(night).unwrap(),
            world,
            encoder,
            models,
            folder,
            publisher,
        }
    }

    pub fn weather(&mut self, change: impl FnOnce(&mut Weather)) {
        self.world.update(self.weather, change).unwrap();
    }

    /// A white sun of brightness one half.
    pub fn sun_from(&mut self, direction: Vec3) {
        self.weather(|now| (now.sun.direction, now.sun.brightness) = (direction, fx!(0.5)));
        self.weather(|now| now.sun.shadow_range = fx!(40));
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn add(&mut self, prop: Prop) -> Handle<Prop> {
        self.world.spawn(prop).unwrap()
    }

    /// The picture with `props` in it, which are then taken away again.
    pub fn picture_of(&mut self, props: impl IntoIterator<Item = Prop>) -> RgbaImage {
        let props: Vec<_> = props.into_iter().map(|prop| self.add(prop)).collect();
        let picture = self.picture();
        props
            .into_iter()
            .for_each(|prop| self.world.despawn(prop).unwrap());
        picture
    }

    fn publish(&mut self) {
        self.encoder.request_frame();
        assert!(self.world.publish(&mut self.publisher));
    }

    pub fn picture(&mut self) -> RgbaImage {
        self.world.step();
        self.publish();
        screenshot(&mut self.encoder)
    }

    pub fn frame(&mut self) -> FrameStats {
        self.world.step();
        self.frame_now()
    }

    pub fn frame_now(&mut self) -> FrameStats {
        self.publish();
        self.encoder.render().unwrap()
    }

    /// Starts a frame that is seen through `cameras`, and returns their views.
    pub fn show(&mut self, cameras: &[Camera]) -> Vec<CameraView> {
        self.world.scalar_update();
        cameras
            .iter()
            .for_each(|camera| self.world.show(*camera).unwrap());
        CameraView::split(self.world.cameras(), &front(), [SIDE; 2])
    }
}
