//! Where kira's mix goes: to the default device, or to whoever asks for the samples.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};
use kira::sound::static_sound::StaticSoundHandle;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};

use super::decode::Samples;
use super::device::Watchdog;
use super::limits::{MAX_VOICES, RATE};

/// Room for the voices, and for those that are fading out.
const CAPACITY: usize = 4 * MAX_VOICES;

#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub(super) enum Output {
    Device(Watchdog<Box<AudioManager<DefaultBackend>>>),
    Offline(Box<AudioManager<Offline>>),
}

/// A back end that mixes only when it is asked to.
pub(super) struct Offline(Option<Renderer>);

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

fn manager<B: Backend<Settings: Default>>() -> Result<AudioManager<B>, B::Error> {
    AudioManager::new(AudioManagerSettings {
        main_track_builder: MainTrackBuilder::new().sound_capacity(CAPACITY),
        ..Default::default()
    })
}

#[cfg(feature = "render")]
fn open_device() -> Result<Box<AudioManager<DefaultBackend>>, impl std::fmt::Display> {
    // With no sound card, ALSA would print several lines of its own to standard error.
    #[cfg(target_os = "linux")]
    let alsa_log = alsa::Output::local_error_handler();
    let opened = manager::<DefaultBackend>();
    #[cfg(target_os = "linux")]
    if let (Err(_), Ok(log)) = (&opened, alsa_log) {
        tracing::debug!("ALSA said: {}", log.borrow());
    }
    opened.map(Box::new)
}

impl Output {
    #[cfg(feature = "render")]
    pub fn device() -> Result<Self, impl std::fmt::Display> {
        open_device().map(|device| Self::Device(Watchdog::new(device, || open_device().ok())))
    }

    /// Says whether the device has just been lost, with all that was playing on it.
    pub fn poll(&mut self) -> bool {
        let Self::Device(device) = self else {
            return false;
        };
        // kira notes its load each time that the device takes samples.
        device.poll(std::time::Instant::now(), |manager| {
            std::iter::from_fn(|| manager.backend_mut().pop_cpu_usage()).count() > 0
        })
    }

    pub fn offline() -> Self {
        let Ok(manager) = manager::<Offline>();
        Self::Offline(Box::new(manager))
    }

    /// `None` if there is no room.
    pub fn play(&mut self, samples: Samples) -> Option<StaticSoundHandle> {
        match self {
            Self::Device(device) => device.get()?.play(samples).ok(),
            Self::Offline(manager) => manager.play(samples).ok(),
        }
    }

    pub fn render(&mut self, frames: &mut [[f32; 2]]) {
        if let Self::Offline(manager) = self
            && let Some(renderer) = &mut manager.backend_mut().0
        {
            renderer.on_start_processing();
            renderer.process(frames.as_flattened_mut(), 2);
        }
    }
}
