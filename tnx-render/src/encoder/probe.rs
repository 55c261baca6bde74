//! Lets tests and benchmarks look inside an [`Encoder`]. Games have no use for it, and it may
//! change in any release.

use image::RgbaImage;
use tnx_core::Mesh;
use tnx_core::publish::{BLOCK_SLOTS, DRAWN_COLUMNS};
use tnx_model::MAX_LEVELS;

use super::{Encoder, FrameStats};
use crate::error::RenderError;
use crate::output::Output;
use crate::passes::Pose;
use crate::upload::Strip;

/// The drawn columns of every active slot in the newest instance buffer, read from the GPU.
pub fn read_instances(encoder: &Encoder) -> Result<Vec<[u32; DRAWN_COLUMNS]>, RenderError> {
    let instances = encoder.graphics.uploader.instances();
    let words = encoder.graphics.gpu.read_words(instances.newest)?;
    let start = |strip| instances.layout.offset(strip, 0) as usize / 4;
    let active = &words[start(Strip::Active)..];
    Ok((0..instances.pages * BLOCK_SLOTS)
        .filter(|slot| active[slot / 32] >> (slot % 32) & 1 != 0)
        .map(|slot| std::array::from_fn(|column| words[start(Strip::Column(column)) + slot]))
        .collect())
}

/// How many entities the last predicate pass put at each level of detail of each mesh that had any.
pub fn read_visible_counts(
    encoder: &Encoder,
) -> Result<Vec<(Mesh, [u32; MAX_LEVELS])>, RenderError> {
    let graphics = &encoder.graphics;
    graphics.meshes.table.read_counts(&graphics.gpu)
}

/// Where each entity was last drawn, in metres from the eye, and its rotation. They are in no order.
pub fn read_visible(encoder: &Encoder) -> Result<Vec<Pose>, RenderError> {
    let graphics = &encoder.graphics;
    (graphics.passes).read_visible(&graphics.gpu, &graphics.meshes.table)
}

/// What `render` last drew, if it drew off screen.
pub fn read_picture(encoder: &Encoder) -> Result<Option<RgbaImage>, RenderError> {
    match &encoder.output {
        Output::Offscreen(Some(picture)) => picture.read(&encoder.graphics.gpu).map(Some),
        _ => Ok(None),
    }
}

/// Waits until the GPU has finished every frame.
pub fn finish(encoder: &Encoder) -> Result<(), RenderError> {
    encoder.graphics.gpu.wait(None)
}

/// The name of the device.
pub fn adapter_name(encoder: &Encoder) -> String {
    encoder.graphics.gpu.adapter.get_info().name
}

/// How many buffers the Encoder holds, by wgpu's count.
pub fn count_buffers(encoder: &Encoder) -> Option<usize> {
    let report = encoder.graphics.gpu.instance.generate_report()?;
    Some(report.hub.buffers.num_allocated)
}

/// Makes the next upload a full one, as if there were no dirty bits.
pub fn force_full_upload(encoder: &mut Encoder) {
    encoder.graphics.uploader.forget_next_buffer();
}

/// Destroys the device, as a driver reset would.
pub fn lose_device(encoder: &Encoder) {
    encoder.graphics.gpu.device.destroy();
}

/// Has a window's surface answer once that it is lost, or only that it is outdated.
pub fn spoil_surface(encoder: &mut Encoder, is_lost: bool) {
    if let Output::Window(window) = &mut encoder.output {
        window.feigned = Some(match is_lost {
            true => || wgpu::CurrentSurfaceTexture::Lost,
            false => || wgpu::CurrentSurfaceTexture::Outdated,
        });
    }
}

/// Has a window's surface be outdated, and then refuse its new settings once.
pub fn refuse_surface(encoder: &mut Encoder) {
    spoil_surface(encoder, false);
    if let Output::Window(window) = &mut encoder.output {
        window.feigns_refusal = true;
    }
}

/// A stage of [`upload_alone`] that has just ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The frame's command list is open.
    Opened,
    /// The frame is packed and acknowledged, and its commands are recorded.
    Packed,
    /// wgpu has turned the commands into the driver's.
    Encoded,
    /// The commands are with the driver.
    Submitted,
}

/// Does the upload of [`Encoder::render`] without the drawing, and waits for the GPU.
pub fn upload_alone(
    encoder: &mut Encoder,
    mut ended: impl FnMut(Stage),
) -> Result<FrameStats, RenderError> {
    let mut commands = encoder.graphics.gpu.commands();
    ended(Stage::Opened);
    let stats = encoder.upload(&mut commands)?;
    encoder.request_frame();
    ended(Stage::Packed);
    let commands = commands.finish();
    ended(Stage::Encoded);
    encoder.graphics.gpu.queue.submit([commands]);
    ended(Stage::Submitted);
    encoder.graphics.gpu.wait(None)?;
    Ok(stats)
}
