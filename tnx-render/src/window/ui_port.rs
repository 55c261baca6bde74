//! The window's end of the UI, which itself runs on the Brain: events out, the cursor and IME in.
//! The two ends share no lock, since this one has an egui context of its own that never runs.

use std::sync::Arc;

use egui::{PlatformOutput, RawInput, ViewportId};
use winit::event::WindowEvent;
use winit::window::{CursorGrabMode, Window};

use super::input_filter::InputCapture;

/// What a frame of UI asks of the window.
#[derive(Default)]
pub struct UiFeedback {
    /// The cursor's shape, copied text and the input method.
    pub platform: PlatformOutput,
    /// What the game must not get.
    pub capture: InputCapture,
}

pub(super) struct UiPort {
    window: Arc<Window>,
    state: egui_winit::State,
    has_news: bool,
    is_captured: bool,
}

impl UiPort {
    pub fn new(window: Arc<Window>) -> Self {
        let context = egui::Context::default();
        let scale = window.scale_factor() as f32;
        let state =
            egui_winit::State::new(context, ViewportId::ROOT, &window, Some(scale), None, None);
        Self {
            window,
            state,
            has_news: true,
            is_captured: false,
        }
    }

    pub fn hear(&mut self, event: &WindowEvent) {
        let is_pointer = matches!(
            event,
            WindowEvent::CursorMoved { .. }
                | WindowEvent::MouseInput { .. }
                | WindowEvent::MouseWheel { .. }
        );
        if !(is_pointer && self.is_captured) {
            self.has_news |= self.state.on_window_event(&self.window, event).repaint;
        }
    }

    /// The events since the last call, and the display's scale.
    pub fn take_input(&mut self) -> Option<RawInput> {
        std::mem::take(&mut self.has_news).then(|| self.state.egui_input_mut().take())
    }

    pub fn obey(&mut self, platform: PlatformOutput, captures_pointer: bool) {
        self.state.handle_platform_output(&self.window, platform);
        let captures = captures_pointer && self.state.egui_input().focused;
        if captures == self.is_captured {
            return;
        }
        // Each platform has only one of the two ways to hold it. A refusal is tried again.
        let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
        self.is_captured = match captures {
            true => grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined),
            false => !grab(CursorGrabMode::None),
        };
        self.window.set_cursor_visible(!self.is_captured);
    }
}
