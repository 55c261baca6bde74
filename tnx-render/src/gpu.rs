//! The device, opened with wgpu's default limits, and short forms of what every pass asks of it.
//! A failure on the device is kept and returned as an error, where wgpu would panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, OnceLock, mpsc};

use wgpu::util::DeviceExt;
use wgpu::{BindingType, BufferBindingType};

use crate::error::RenderError;

pub(crate) const LONGEST_SIDE: u32 = wgpu::Limits::defaults().max_texture_dimension_2d;

pub(crate) const UNIFORM: BindingType = buffer_binding(BufferBindingType::Uniform);
pub(crate) const READ: BindingType = buffer_binding(BufferBindingType::Storage { read_only: true });
pub(crate) const WRITE: BindingType =
    buffer_binding(BufferBindingType::Storage { read_only: false });

pub(crate) struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    failure: Arc<OnceLock<String>>,
    is_lost: Arc<AtomicBool>,
}

impl Gpu {
    /// An instance that honours wgpu's environment variables, such as `WGPU_BACKEND`.
    pub fn instance() -> wgpu::Instance {
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
    }

    pub fn open(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, RenderError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let name = adapter.get_info().name;
        tracing::debug!(adapter = name, "opening the GPU");
        let wanted = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wanted)).map_err(|error| {
                RenderError::NoDevice {
                    adapter: name,
                    cause: error.to_string(),
                }
            })?;

        // The first failure is the cause; later ones follow from it.
        let failure = Arc::new(OnceLock::new());
        let on_error = failure.clone();
        let on_loss = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        let is_lost = Arc::new(AtomicBool::new(false));
        let lost = Arc::clone(&is_lost);
        device.set_device_lost_callback(move |_, message| {
            lost.store(true, Release);
            on_loss.get_or_init(|| format!("the device was lost: {message}"));
        });
        Ok(Self {
            instance,
            adapter,
            device,
            queue,
            failure,
            is_lost,
        })
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Whether the device is gone. This waits for its work, which is when wgpu finds out.
    pub fn is_lost(&self) -> bool {
        let wait = || self.device.poll(wgpu::PollType::wait_indefinitely());
        if !self.is_lost.load(Acquire) {
            // Polling a lost device may panic, after it has called back.
            drop(catch_unwind(AssertUnwindSafe(wait)));
        }
        self.is_lost.load(Acquire)
    }

    /// Fails if anything has gone wrong on the device.
    pub fn check(&self) -> Result<(), RenderError> {
        (self.failure.get()).map_or(Ok(()), |cause| Err(RenderError::Gpu(cause.clone())))
    }

    /// An error for `symptom`, or for the failure on the device that led to it.
    pub fn failed(&self, symptom: impl ToString) -> RenderError {
        RenderError::Gpu(self.failure.get_or_init(|| symptom.to_string()).clone())
    }

    /// Waits for one submission, or for all of them.
    pub fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<(), RenderError> {
        self.check()?;
        let wait = wgpu::PollType::Wait {
            submission_index: submission,
            timeout: None,
        };
        self.device.poll(wait).map_err(|error| self.failed(error))?;
        self.check()
    }

    pub fn commands(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Has `copy` fill a buffer of `size` bytes, waits, and returns them.
    pub fn read(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, RenderError> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.buffer("read back", size, usage);
        let mut commands = self.commands();
        copy(&mut commands, &buffer);
        self.queue.submit([commands.finish()]);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            let _ = sender.send(result);
        });
        self.wait(None)?;
        let mapped = mapped.recv().map_err(|error| self.failed(error))?;
        mapped.map_err(|error| self.failed(error))?;
        let bytes = buffer.get_mapped_range(..);
        Ok(bytes.map_err(|error| self.failed(error))?.to_vec())
    }

    pub fn read_words(&self, buffer: &wgpu::Buffer) -> Result<Vec<u32>, RenderError> {
        let bytes = self.read(buffer.size(), |commands, into| {
            commands.copy_buffer_to_buffer(buffer, 0, into, 0, buffer.size());
        })?;
        let words = bytes.as_chunks().0.iter();
        Ok(words.copied().map(u32::from_le_bytes).collect())
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn buffer_of<T: bytemuck::Pod>(
        &self,
        label: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        (self.device).create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }

    /// Compiles `sources` as one module, since WGSL has no imports.
    pub fn shader(&self, label: &str, sources: &[&str]) -> wgpu::ShaderModule {
        (self.device).create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(sources.join("\n").into()),
        })
    }

    /// A layout of any resources, numbered from zero.
    pub fn layout(
        &self,
        visibility: wgpu::ShaderStages,
        types: &[BindingType],
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        (self.device).create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &(0..).zip(types).map(entry).collect::<Vec<_>>(),
        })
    }

    pub fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        buffers: &[&wgpu::Buffer],
    ) -> wgpu::BindGroup {
        self.group(
            layout,
            buffers.iter().map(|buffer| buffer.as_entire_binding()),
        )
    }

    pub fn group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
        })
    }

    pub fn pipeline_layout(
        &self,
        groups: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::PipelineLayout {
        (self.device).create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: groups,
            immediate_size: 0,
        })
    }

    /// With no `layout`, it has one of its own that holds just what the shader uses.
    pub fn compute_pipeline(
        &self,
        module: &wgpu::ShaderModule,
        entry: &str,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> wgpu::ComputePipeline {
        (self.device).create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout,
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    pub fn texture(
        &self,
        label: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let usage = usage | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let mut descriptor = plain_texture(label, size, format, usage);
        descriptor.sample_count = samples;
        (self.device.create_texture(&descriptor)).create_view(&Default::default())
    }
}

/// A flat texture of one layer, level and sample.
pub(crate) fn plain_texture(
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// Draws over what `view` holds.
pub(crate) fn over(view: &wgpu::TextureView) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    Some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load: wgpu::LoadOp::Load,
            store: wgpu::StoreOp::Store,
        },
    })
}

const fn buffer_binding(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub(crate) fn texture_binding(sample_type: wgpu::TextureSampleType) -> BindingType {
    BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}
