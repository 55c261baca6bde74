//! Runs egui on the Brain: the window's events in, an overlay and the window's feedback out.
//!
//! Invariant: it only ever tries a channel, and no other thread has its egui context.

use std::num::NonZero;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use smart_default::SmartDefault;
use tnx_core::Control;
use tnx_render::ui::Overlay;
use tnx_render::window::{InputCapture, UiFeedback};

use super::backend::FrameLayout;
use super::style;
use tnx_render::ui::egui::{self, Event, Key, Modifiers, RawInput, Rect};

/// What the Sentinel tells the UI.
pub(crate) enum UiEvent {
    Events(RawInput),
    /// A key or a button that no widget has a claim to, or any button of a gamepad.
    Press(Control),
}

/// The Sentinel's ends of the UI's channels.
pub(crate) struct UiChannels {
    pub events: Sender<UiEvent>,
    pub feedback: Receiver<UiFeedback>,
}

#[derive(SmartDefault)]
pub(crate) struct Host {
    /// Made for the first frame that shows anything, since its fonts take time to load.
    context: Option<egui::Context>,
    window: Option<(Receiver<UiEvent>, Sender<UiFeedback>)>,
    input: RawInput,
    #[default(Instant::now())]
    started: Instant,
    had_menu: bool,
    is_f1_down: bool,
}

impl Host {
    pub fn connect(&mut self) -> UiChannels {
        let (events, hearing) = unbounded();
        let (feeding, feedback) = bounded(16);
        self.window = Some((hearing, feeding));
        UiChannels { events, feedback }
    }

    /// Takes in what has happened since the last frame, and says whether F1 has been pressed.
    pub fn listen(&mut self, pressed: &mut Vec<Control>) -> bool {
        pressed.clear();
        for event in self.window.iter().flat_map(|(events, _)| events.try_iter()) {
            match event {
                UiEvent::Events(input) => self.input.append(input),
                UiEvent::Press(control) => pressed.push(control),
            }
        }
        let mut toggles = false;
        for event in &self.input.events {
            if let Event::Key {
                key: Key::F1,
                pressed,
                ..
            } = *event
            {
                // A key that is held repeats its press.
                toggles ^= pressed && !self.is_f1_down;
                self.is_f1_down = pressed;
            }
        }
        toggles
    }

    /// A frame with no UI.
    pub fn skip(&mut self, overlay: &mut Overlay, captures_pointer: bool) {
        self.input.take();
        overlay.hide();
        let mut feedback = UiFeedback::default();
        feedback.capture.captures_pointer = captures_pointer;
        self.tell_window(feedback);
    }

    /// A frame of `size` pixels, which `contents` fills.
    pub fn run(
        &mut self,
        (size, captures_pointer): ([u32; 2], bool),
        pressed: &[Control],
        overlay: &mut Overlay,
        mut contents: impl FnMut(&mut egui::Ui) -> FrameLayout,
    ) {
        let context = self.context.get_or_insert_with(new_context).clone();
        let input = self.take_input(&context, size, pressed);
        let mut captured = Vec::new();
        let output = context.run_ui(input, |root| {
            let frame_layout = contents(root);
            (captured, self.had_menu) = (frame_layout.captured, frame_layout.has_menu);
            captured.extend(around(
                root.available_rect_before_wrap(),
                root.viewport_rect(),
            ));
        });
        let scale = output.pixels_per_point;
        let primitives = context.tessellate(output.shapes, scale);
        overlay.advance(primitives, scale, output.textures_delta);

        captured.extend(context.interactive_rects_last_pass());
        if context.egui_is_using_pointer() || context.any_popup_open() {
            captured.push(context.viewport_rect());
        }
        self.tell_window(UiFeedback {
            platform: output.platform_output,
            capture: InputCapture {
                keyboard: context.egui_wants_keyboard_input(),
                areas: captured.into_iter().map(|area| area * scale).collect(),
                captures_pointer: captures_pointer && !self.had_menu,
            },
        });
    }

    fn tell_window(&self, feedback: UiFeedback) {
        if let Some((_, window)) = &self.window {
            // A stalled Sentinel misses this frame's, and gets a later one.
            let _ = window.try_send(feedback);
        }
    }

    fn take_input(
        &mut self,
        context: &egui::Context,
        size: [u32; 2],
        pressed: &[Control],
    ) -> RawInput {
        let mut input = self.input.take();
        let zoom = context.zoom_factor();
        let scale = input.viewport().native_pixels_per_point.unwrap_or(1.0) * zoom;
        let points = size.map(|side| side as f32 / scale);
        input.screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, points.into()));
        input.time = Some(self.started.elapsed().as_secs_f64());

        let has_focus = context.egui_wants_keyboard_input();
        input.events.retain_mut(|event| match event {
            // The window knows nothing of a game's zoom.
            Event::PointerMoved(pos) | Event::PointerButton { pos, .. } => {
                *pos = *pos / zoom;
                true
            }
            // Outside a menu, Tab is the game's, and must not hand its keyboard to a button.
            Event::Key { key: Key::Tab, .. } => has_focus || self.had_menu,
            _ => true,
        });
        let keys = pressed
            .iter()
            .filter_map(|control| menu_key(*control, has_focus));
        for key in keys.filter(|_| self.had_menu) {
            input.events.extend([true, false].map(|pressed| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            }));
        }
        input
    }
}

/// The key that a control stands for in a menu. The first move focuses its first widget.
fn menu_key(control: Control, has_focus: bool) -> Option<Key> {
    match control {
        Control::Up | Control::Down | Control::PadUp | Control::PadDown if !has_focus => {
            Some(Key::Tab)
        }
        Control::PadUp => Some(Key::ArrowUp),
        Control::PadDown => Some(Key::ArrowDown),
        Control::PadLeft => Some(Key::ArrowLeft),
        Control::PadRight => Some(Key::ArrowRight),
        Control::PadSouth => Some(Key::Enter),
        _ => None,
    }
}

/// The strips of the screen that side panels have taken.
fn around(free: Rect, screen: Rect) -> impl Iterator<Item = Rect> {
    let strips = [
        screen.with_max_x(free.left()),
        screen.with_min_x(free.right()),
        screen.with_max_y(free.top()),
        screen.with_min_y(free.bottom()),
    ];
    strips
        .into_iter()
        .filter(|strip| strip.size().min_elem() >= 1.0)
}

fn new_context() -> egui::Context {
    let context = egui::Context::default();
    context.set_fonts(tnx_render::ui::fonts());
    context.add_font_provider(tnx_render::ui::system_fonts());
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(style::apply);
    context.options_mut(|options| {
        // A second pass would show a game's closure each notice and key twice.
        options.max_passes = NonZero::<usize>::MIN;
        options.zoom_with_keyboard = false;
    });
    context
}
