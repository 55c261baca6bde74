//! The Brain's part in what a player sees and hears besides the scene: the UI, the inspector and
//! the sound, once a frame.

#[cfg(feature = "audio")]
mod audio_sink;
#[cfg(feature = "render")]
mod screen;
#[cfg(all(test, feature = "render"))]
mod tests;

use std::time::Duration;

use tnx_core::netcode::Netcode;
use tnx_core::{Result, World};

use super::config::PresentationHooks;
use super::flags::RunFlags;
use super::frame::Presentation;
#[cfg(feature = "audio")]
use crate::audio::Audio;
use crate::audio::Cues;
use crate::ui::NetReport;

#[cfg_attr(not(all(feature = "render", feature = "audio")), allow(dead_code))]
pub(super) struct Presenter {
    hooks: PresentationHooks,
    cues: Cues,
    net: Option<NetReport>,
    /// `None` in a run that makes no picture.
    #[cfg(feature = "render")]
    pub(super) screen: Option<Box<screen::Screen>>,
    /// `None` in a silent run.
    #[cfg(feature = "audio")]
    audio_sink: Option<audio_sink::AudioSink>,
}

#[cfg_attr(
    not(all(feature = "render", feature = "audio")),
    allow(unused_variables)
)]
impl Presenter {
    pub(super) fn new(hooks: PresentationHooks, flags: &RunFlags, is_drawn: bool) -> Result<Self> {
        #[cfg(not(feature = "audio"))]
        if flags.wav.is_some() {
            return Err(super::error::AppError::CannotMix.into());
        }
        Ok(Self {
            cues: Cues::default(),
            net: None,
            #[cfg(feature = "render")]
            screen: (is_drawn || flags.screenshot.is_some())
                .then(|| Box::new(screen::Screen::new(flags, !hooks.lacks_inspector))),
            #[cfg(feature = "audio")]
            audio_sink: flags
                .wav
                .as_deref()
                .map(audio_sink::AudioSink::to_file)
                .transpose()?,
            hooks,
        })
    }

    /// Plays on the default device, if there is one and the game has anything to play.
    #[cfg(feature = "render")]
    pub(super) fn open_sound_device(&mut self) {
        #[cfg(feature = "audio")]
        if self.audio_sink.is_none() && !self.hooks.sound.is_empty() {
            self.audio_sink = audio_sink::AudioSink::to_device();
        }
    }

    /// Tells the UI and the plots of the connection. A frame keeps its deepest rollback.
    #[cfg(feature = "net")]
    pub(super) fn report_net(&mut self, ping: Duration, rollback_depth: u32) {
        let net = self.net.get_or_insert_default();
        (net.ping, net.rollback_depth) = (ping, net.rollback_depth.max(rollback_depth));
    }

    /// Whether the world is an editor's, in which no code of the game's runs.
    pub(super) fn is_editing(&self) -> bool {
        #[cfg(feature = "editor")]
        if let Some(screen) = &self.screen {
            return screen.editor.is_some();
        }
        false
    }

    /// Whether the inspector has paused the game, so that the coming tick is left out.
    pub(super) fn holds_tick(&mut self) -> bool {
        if self.is_editing() {
            return true;
        }
        #[cfg(feature = "render")]
        if let Some(screen) = &mut self.screen {
            return screen.inspector.timeline.holds_tick();
        }
        false
    }

    pub(super) fn note_tick(&mut self, took: Duration) {
        #[cfg(feature = "render")]
        if let Some(screen) = &mut self.screen {
            screen.inspector.plots.note_tick(took);
        }
        #[cfg(feature = "audio")]
        if let Some(audio_sink) = &mut self.audio_sink {
            audio_sink.note_tick();
        }
    }

    /// Comes after the Scalar Update.
    pub(super) fn frame(&mut self, world: &mut World, shown: &mut Presentation) -> Result<()> {
        // A host is online too, though it has no connection to report on.
        let is_online = world.role() != tnx_core::netcode::Role::Standalone;
        self.net = is_online.then(|| self.net.unwrap_or_default());
        self.cues.clear();
        #[cfg(feature = "render")]
        if let Some(screen) = &mut self.screen {
            screen.ui_io.net = self.net;
            screen.frame(world, shown, &mut self.hooks.ui, &mut self.cues)?;
        }
        #[cfg(feature = "audio")]
        if let Some(audio_sink) = &mut self.audio_sink {
            let _span = tracing::trace_span!("sound").entered();
            #[cfg(feature = "render")]
            (self.cues)
                .hear_from((shown.views(world).iter()).map(|view| (view.eye(), view.rotation())));
            #[cfg(not(feature = "render"))]
            self.cues.hear_from_cameras(world);
            for hook in &mut self.hooks.sound {
                hook(&mut Audio::new(world, &mut self.cues));
            }
            audio_sink.frame(&self.cues)?;
        }
        if let Some(net) = &mut self.net {
            net.rollback_depth = 0;
        }
        Ok(())
    }

    /// Brings a world whose past the inspector shows back to its latest tick.
    pub(super) fn return_to_present(&mut self, world: &mut World) {
        #[cfg(feature = "render")]
        if let Some(screen) = &mut self.screen {
            screen.inspector.timeline.close(world);
        }
    }

    /// Completes the file of `--wav`.
    pub(super) fn finish(&mut self) -> Result<()> {
        #[cfg(feature = "audio")]
        if let Some(audio_sink) = self.audio_sink.take() {
            return audio_sink.finish();
        }
        Ok(())
    }
}
