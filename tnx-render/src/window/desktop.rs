//! Opens one window and hands each of its events to a [`WindowHandler`] as it arrives.

use std::sync::Arc;
use std::time::Duration;

use tnx_core::{Control, Fixed32, InputEvent};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

use super::connection::{Desktop, WindowError};
use super::controls;
use super::input_filter::InputFilter;
use super::placement::Placement;
use super::signal::Signal;
use super::ui_port::{UiFeedback, UiPort};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// The owner of a window.
pub trait WindowHandler {
    /// Where the window opens. By default the desktop chooses.
    fn placement(&self) -> Placement {
        Placement::default()
    }

    /// Receives the window, once and before anything else.
    fn opened(&mut self, window: Arc<Window>);

    /// Receives an event that the UI has no claim to, at once.
    fn signal(&mut self, signal: Signal);

    /// Receives a burst of events in egui's terms.
    fn ui_input(&mut self, input: egui::RawInput);

    /// The oldest frame of UI that the window has not obeyed yet.
    fn ui_feedback(&mut self) -> Option<UiFeedback>;

    /// Runs after each burst of events, and at least once a period. `false` ends the loop.
    fn poll(&mut self) -> bool;
}

impl Desktop {
    /// Opens a window of `size` logical pixels, and serves `handler` until it has had enough.
    pub fn run(
        &mut self,
        title: &str,
        size: [u32; 2],
        period: Duration,
        handler: &mut dyn WindowHandler,
    ) -> Result<(), WindowError> {
        let mut events = EventLoopState {
            unopened: Some((title, size)),
            period,
            handler,
            window: None,
            ui: None,
            input_filter: InputFilter::default(),
            failure: None,
        };
        self.serve(&mut events)?;
        events.failure.map_or(Ok(()), Err)
    }
}

struct EventLoopState<'a> {
    unopened: Option<(&'a str, [u32; 2])>,
    period: Duration,
    handler: &'a mut dyn WindowHandler,
    window: Option<WindowId>,
    /// `None` while there is no window.
    ui: Option<UiPort>,
    input_filter: InputFilter,
    failure: Option<WindowError>,
}

impl EventLoopState<'_> {
    fn pass_on(&mut self, signal: Option<Signal>) {
        if let Some(signal) = signal.filter(|signal| self.input_filter.admits(*signal)) {
            self.handler.signal(signal);
        }
    }

    fn serve_ui(&mut self) {
        let Some(ui) = &mut self.ui else {
            return;
        };
        if let Some(input) = ui.take_input() {
            self.handler.ui_input(input);
        }
        while let Some(UiFeedback { platform, capture }) = self.handler.ui_feedback() {
            ui.obey(platform, capture.captures_pointer);
            (self.input_filter.update(capture)).for_each(|release| self.handler.signal(release));
        }
    }
}

impl ApplicationHandler for EventLoopState<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((title, [width, height])) = self.unopened.take() else {
            return;
        };
        let attributes = Window::default_attributes()
            .with_title(title.replace('\0', ""))
            .with_inner_size(LogicalSize::new(width, height));
        match events.create_window(self.handler.placement().apply(attributes)) {
            Ok(window) => {
                self.window = Some(window.id());
                let window = Arc::new(window);
                self.ui = Some(UiPort::new(Arc::clone(&window)));
                self.handler.opened(window);
            }
            Err(error) => self.failure = Some(WindowError::new(error)),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        // The news that an earlier game's window is gone can come this late.
        if self.window != Some(window) {
            return;
        }
        self.ui.take_if(|_| event == WindowEvent::Destroyed);
        if let Some(ui) = &mut self.ui {
            ui.hear(&event);
        }
        self.pass_on(translate(event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event {
            for (control, counts) in [(Control::MouseX, x), (Control::MouseY, -y)] {
                self.pass_on(moved(control, counts));
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::wait_duration(self.period));
        self.serve_ui();
        if self.failure.is_some() || (self.unopened.is_none() && !self.handler.poll()) {
            events.exit();
        }
    }
}

fn translate(event: WindowEvent) -> Option<Signal> {
    match event {
        // A key that was already down when focus came, such as the Tab of Alt-Tab, is not play.
        WindowEvent::KeyboardInput {
            event,
            is_synthetic,
            ..
        } if !event.repeat && !is_synthetic => match event.physical_key {
            PhysicalKey::Code(code) => Some(switched(controls::key(code)?, event.state)),
            PhysicalKey::Unidentified(_) => None,
        },
        WindowEvent::MouseInput { state, button, .. } => {
            Some(switched(controls::button(button)?, state))
        }
        WindowEvent::MouseWheel { delta, .. } => match delta {
            MouseScrollDelta::LineDelta(_, notches) => moved(Control::Wheel, notches.into()),
            MouseScrollDelta::PixelDelta(by) => moved(Control::Wheel, by.y / PIXELS_PER_NOTCH),
        },
        WindowEvent::CursorMoved { position, .. } => Some(Signal::Cursor(Some(position.into()))),
        WindowEvent::CursorLeft { .. } => Some(Signal::Cursor(None)),
        WindowEvent::Focused(focused) => Some(Signal::Focus(focused)),
        WindowEvent::Resized(size) => Some(Signal::Resized(size.into())),
        WindowEvent::CloseRequested => Some(Signal::CloseRequested),
        WindowEvent::Destroyed => Some(Signal::Destroyed),
        _ => None,
    }
}

fn switched(control: Control, state: ElementState) -> Signal {
    Signal::Input(match state {
        ElementState::Pressed => InputEvent::press(control),
        ElementState::Released => InputEvent::release(control),
    })
}

fn moved(control: Control, by: f64) -> Option<Signal> {
    (by != 0.0).then(|| Signal::Input(InputEvent::moved(control, Fixed32::from_num(by))))
}
