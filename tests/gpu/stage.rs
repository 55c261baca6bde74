//! A plain stand-in for a world, wired to an Encoder, which lets a test put any bits in any slot.

use std::collections::BTreeMap;

use tnx::host::Pool;

use image::RgbaImage;
use tnx_core::publish::{self, BLOCK_SLOTS, Bitplane, DRAWN_COLUMNS, DrawnBlock, Publisher};
use tnx_core::{Angle, Camera, Fixed32, Vec3};
use tnx_render::probe;
use tnx_render::{Encoder, FrameStats};

pub type Row = [u32; DRAWN_COLUMNS];

pub const SIDE: u32 = 96;
pub const RED: u32 = 0xff00_00ff;
pub const GREEN: u32 = 0xff00_ff00;

/// Looks along -Z at the origin from 20 m.
pub fn front() -> Camera {
    orbit([0.0; 3], 20.0, 0.0, 0.0)
}

/// In metres and radians.
pub fn orbit(target: [f64; 3], distance: f64, yaw: f64, pitch: f64) -> Camera {
    let [x, y, z] = target.map(Fixed32::from_num);
    let [yaw, pitch] = [yaw, pitch].map(Fixed32::from_num).map(Angle::from_radians);
    Camera::orbit(Vec3::new(x, y, z), Fixed32::from_num(distance), yaw, pitch)
}

/// Where `front` sees the point (x, y, 0).
pub fn pixel_of(x: f64, y: f64) -> [f64; 2] {
    let half = f64::from(SIDE) / 2.0;
    let per_metre = half / (20.0 * std::f64::consts::FRAC_PI_8.tan());
    [half + x * per_metre, half - y * per_metre]
}

#[derive(Clone, Copy)]
pub struct Thing {
    pub position: [f64; 3],
    pub rotation: [f64; 4],
    pub mesh: u32,
    pub scale: [f64; 3],
    pub color: u32,
}

impl Thing {
    /// A red cube of 1 m.
    pub fn at(x: f64, y: f64, z: f64) -> Self {
        Self {
            position: [x, y, z],
            rotation: [0.0, 0.0, 0.0, 1.0],
            mesh: 0,
            scale: [1.0; 3],
            color: RED,
        }
    }

    pub fn row(&self) -> Row {
        let fixed = |value: f64| (value * 16384.0) as i32 as u32;
        let [x, y, z] = self.position.map(fixed);
        let [sx, sy, sz] = self.scale.map(fixed);
        let [i, j, k, w] = self.rotation.map(|part| fixed(part * 65536.0));
        [x, y, z, i, j, k, w, self.mesh, sx, sy, sz, self.color, 0]
    }
}

struct Block {
    columns: Vec<[u32; BLOCK_SLOTS]>,
    active: Bitplane,
    dirty: Bitplane,
    teleported: Bitplane,
    changed_columns: u16,
}

pub struct Stage {
    pub encoder: Encoder,
    publisher: Publisher,
    blocks: BTreeMap<usize, Block>,
}

impl Stage {
    pub fn new() -> Self {
        let (publisher, subscriber) = publish::channel();
        let mut encoder = Encoder::offscreen(SIDE, SIDE, subscriber, pool()).unwrap();
        encoder.set_camera(front());
        Self {
            encoder,
            publisher,
            blocks: BTreeMap::new(),
        }
    }

    fn block(&mut self, slot: usize) -> (&mut Block, usize, u64) {
        let block = self
            .blocks
            .entry(slot / BLOCK_SLOTS)
            .or_insert_with(|| Block {
                columns: vec![[0; BLOCK_SLOTS]; DRAWN_COLUMNS],
                active: Bitplane::default(),
                dirty: Bitplane::default(),
                teleported: Bitplane::default(),
                changed_columns: 0,
            });
        (block, slot % BLOCK_SLOTS / 64, 1 << (slot % 64))
    }

    pub fn write(&mut self, slot: usize, column: usize, value: u32) {
        let (block, word, bit) = self.block(slot);
        if std::mem::replace(&mut block.columns[column][slot % BLOCK_SLOTS], value) != value {
            block.dirty[word] |= bit;
            block.changed_columns |= 1 << column;
        }
    }

    pub fn set(&mut self, slot: usize, thing: Thing) {
        for (column, value) in thing.row().into_iter().enumerate() {
            self.write(slot, column, value);
        }
    }

    /// Also stands for a teleport, and for a despawn and a spawn in one slot.
    pub fn spawn(&mut self, slot: usize, thing: Thing) {
        self.set(slot, thing);
        let (block, word, bit) = self.block(slot);
        block.active[word] |= bit;
        block.teleported[word] |= bit;
        block.dirty[word] |= bit;
    }

    pub fn despawn(&mut self, slot: usize) {
        let (block, word, bit) = self.block(slot);
        block.active[word] &= !bit;
        block.dirty[word] |= bit;
    }

    pub fn free_block(&mut self, block: usize) {
        self.blocks.remove(&block);
    }

    pub fn publish(&mut self, tick: u64) {
        let blocks = self.blocks.iter().map(|(index, block)| DrawnBlock {
            extras: Default::default(),
            first: index * BLOCK_SLOTS,
            columns: std::array::from_fn(|column| &block.columns[column]),
            active: &block.active,
            dirty: &block.dirty,
            teleported: &block.teleported,
            changed_columns: block.changed_columns,
        });
        self.publisher.publish(tick, 1 << 24, blocks);
        for block in self.blocks.values_mut() {
            (block.dirty, block.teleported, block.changed_columns) = Default::default();
        }
    }

    /// Publishes and renders.
    pub fn frame(&mut self, tick: u64) -> FrameStats {
        self.publish(tick);
        let stats = self.encoder.render().unwrap();
        assert!(self.publisher.is_acknowledged() && self.publisher.is_wanted());
        stats
    }

    pub fn picture(&mut self) -> RgbaImage {
        self.encoder.render().unwrap();
        probe::read_picture(&self.encoder).unwrap().unwrap()
    }

    pub fn screenshot(&mut self) -> RgbaImage {
        screenshot(&mut self.encoder)
    }

    pub fn assert_gpu_matches(&self, context: &str) {
        let rows = self.blocks.values().flat_map(|block| {
            (0..BLOCK_SLOTS)
                .filter(|lane| block.active[lane / 64] >> (lane % 64) & 1 != 0)
                .map(|lane| std::array::from_fn(|column| block.columns[column][lane]))
        });
        assert_gpu_holds(&self.encoder, rows.collect(), context);
    }
}

pub fn pool() -> Pool {
    Pool::new(2).unwrap()
}

pub fn screenshot(encoder: &mut Encoder) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.png");
    encoder.screenshot(&path).unwrap();
    image::open(path).unwrap().into_rgba8()
}

/// Reads the newest instance buffer back. The order of the rows does not matter.
pub fn assert_gpu_holds(encoder: &Encoder, mut expected: Vec<Row>, context: &str) {
    let mut held = probe::read_instances(encoder).unwrap();
    held.sort_unstable();
    expected.sort_unstable();
    assert_eq!(held.len(), expected.len(), "{context}");
    let differing = held.iter().zip(&expected).find(|(gpu, cpu)| gpu != cpu);
    assert_eq!(differing, None, "{context}");
}

/// Whether one channel of a pixel stands well above the others. A sheen keeps those from zero.
pub fn is_primary(pixel: image::Rgba<u8>, channel: usize) -> bool {
    pixel[channel] > 60 && pixel[channel] / 2 > pixel[1 - channel].max(pixel[2])
}

/// The pixels of a picture that are plainly of one primary colour, which the sky never is.
#[derive(Debug)]
pub struct Patch {
    pub pixels: usize,
    pub centre: [f64; 2],
    pub size: [u32; 2],
}

impl Patch {
    pub fn of(picture: &RgbaImage, color: u32) -> Self {
        let channel = usize::from(color == GREEN);
        let points: Vec<_> = (picture.enumerate_pixels())
            .filter(|(_, _, pixel)| is_primary(**pixel, channel))
            .map(|(x, y, _)| [x, y])
            .collect();
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        let mean = |axis| f64::from(along(axis).sum::<u32>()) / points.len() as f64 + 0.5;
        let span = |axis| Some(along(axis).max()? + 1 - along(axis).min()?);
        Self {
            pixels: points.len(),
            centre: [0, 1].map(mean),
            size: [0, 1].map(|axis| span(axis).unwrap_or(0)),
        }
    }

    #[track_caller]
    pub fn assert_at(&self, x: f64, y: f64) {
        let expected = pixel_of(x, y);
        let is_near = (0..2).all(|axis| (self.centre[axis] - expected[axis]).abs() < 1.0);
        assert!(is_near, "{self:?} is not at {expected:?}");
    }
}

/// A small seeded generator, so that a failure names the seed that repeats it.
pub struct Dice(pub u64);

impl Dice {
    pub fn word(&mut self) -> u32 {
        self.0 = (self.0.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
        (self.0 >> 32) as u32
    }

    pub fn below(&mut self, limit: usize) -> usize {
        ((u64::from(self.word()) * limit as u64) >> 32) as usize
    }
}
