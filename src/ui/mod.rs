//! A game's menus, HUD and labels. egui lays them out on the Brain, between two ticks.
//!
//! Invariant: UI code holds only `&World`. What it asks for waits until it has returned, and is input.

#[cfg_attr(feature = "render", path = "backend.rs")]
#[cfg_attr(not(feature = "render"), path = "no_backend.rs")]
pub(crate) mod backend;
#[cfg(feature = "render")]
pub(crate) mod host;
#[cfg(feature = "render")]
mod pointer;
#[cfg(feature = "render")]
pub(crate) mod projector;
#[cfg(feature = "render")]
mod style;
mod text;
mod widgets;

use std::time::Duration;

use tnx_core::{
    Button, Color, Control, Entity, Input, Order, Overlay, Request, Result, Selection, Vec3, World,
};

use crate::audio::{Audio, Cues};
use crate::session::Session;
use crate::window::WindowSettings;
use backend::Backend;
pub use text::Text;
pub use widgets::Anchor;
use widgets::{Container, Widget};

/// How an online game's connection is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NetReport {
    /// The time to the authority and back, which on the authority is zero.
    pub ping: Duration,
    /// The most ticks that one correction has replayed since the last frame.
    pub rollback_depth: u32,
}

type UiCommand = Box<dyn FnOnce(&mut World) -> Result<()> + Send>;

/// What one frame of UI is told, and what it asks for.
#[derive(Default)]
#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub(crate) struct UiIo {
    pub fps: f32,
    pub net: Option<NetReport>,
    pub pressed: Vec<Control>,
    pub commands: Vec<UiCommand>,
    pub quit: bool,
    /// These two are the game's, on loan for the frame.
    pub session: Session,
    pub window: WindowSettings,
}

/// One frame of a game's UI, as [`App::ui`](crate::App::ui) builds it. The same code compiles
/// without the `render` feature, where it never runs.
pub struct Ui<'a> {
    pub(crate) world: &'a World,
    pub(crate) ui_io: &'a mut UiIo,
    pub(crate) cues: &'a mut Cues,
    pub(crate) backend: Backend<'a>,
}

impl<'a> Ui<'a> {
    /// The world, between two ticks.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// Frames drawn per second, over about the last second.
    pub fn fps(&self) -> f32 {
        self.ui_io.fps
    }

    /// The state of the connection, in an online game.
    pub fn net(&self) -> Option<NetReport> {
        self.ui_io.net
    }

    /// Whether a key or a button has gone down since the last frame, other than for a widget: for
    /// what is no part of the simulation, such as opening a menu.
    pub fn pressed(&self, control: Control) -> bool {
        self.ui_io.pressed.contains(&control)
    }

    /// Edits the actions that are sent for a player, which last until they are changed again.
    /// With another type than the declared input, or no such player, the game ends with an error.
    pub fn send_actions<I: Input>(
        &mut self,
        player: u32,
        edit: impl FnOnce(&mut I) + Send + 'static,
    ) {
        self.ui_io.commands.push(Box::new(move |world| {
            let mut actions = world.sent_actions(player)?;
            edit(&mut actions);
            world.send_actions(player, &actions)
        }));
    }

    /// Presses one of a player's buttons on the next tick, and lets go on the one after:
    /// `ui.tap(0, |controls: &mut Controls| &mut controls.restart)`.
    pub fn tap<I: Input>(&mut self, player: u32, button: fn(&mut I) -> &mut Button) {
        for held in [true, false] {
            self.send_actions(player, move |actions| button(actions).set(held));
        }
    }

    /// Sends a player's [`Request`], which enters the simulation on a tick as input does.
    pub fn request(&mut self, player: u32, request: Request) {
        self.ui_io.commands.push(Box::new(move |world| {
            // Too many may be waiting, which is no reason to end the game.
            if let Err(error) = world.request(player, request) {
                tracing::warn!("a menu's request was not sent: {error}");
            }
            Ok(())
        }));
    }

    /// [Issues](crate::Context::issue) a player's order. One that cannot be sent is logged.
    pub fn issue<T: Order>(&mut self, player: u32, order: T) {
        self.ui_io.commands.push(Box::new(move |world| {
            if let Err(error) = world.issue(player, &order) {
                tracing::warn!("an order was not sent: {error}");
            }
            Ok(())
        }));
    }

    /// Where the line of sight through the pointer starts, and its unit direction.
    pub fn cursor_ray(&self) -> Option<(Vec3, Vec3)> {
        self.backend.cursor_ray()
    }

    /// Lets the left button drag a box over the scene. In the frame in which it lets go, this gives each `E` inside
    /// that passes `filter`, or after a click the nearest. Call it in every frame.
    pub fn select<E: Entity>(&mut self, filter: impl FnMut(&E) -> bool) -> Option<Selection<E>> {
        (self.backend).select(self.pressed(Control::MouseLeft), self.world, filter)
    }

    /// Opens an [`Overlay`], such as a pause menu. No tick can see it.
    pub fn open_overlay<O: Overlay>(&mut self, overlay: O) {
        self.ui_io.commands.push(Box::new(|world| {
            world.open_overlay(overlay);
            Ok(())
        }));
    }

    /// Closes the overlay of this type, if it is open.
    pub fn close_overlay<O: Overlay>(&mut self) {
        self.ui_io.commands.push(Box::new(|world| {
            world.close_overlay::<O>();
            Ok(())
        }));
    }

    /// For a menu's sounds and volume sliders. It is silent in a game with no
    /// [`App::sound`](crate::App::sound).
    pub fn audio(&mut self) -> Audio<'_> {
        Audio::new(self.world, self.cues)
    }

    /// Hosts, joins, leaves, saves and loads.
    pub fn session(&mut self) -> &mut Session {
        &mut self.ui_io.session
    }

    /// Full screen, vsync and the icon.
    pub fn window(&mut self) -> &mut WindowSettings {
        &mut self.ui_io.window
    }

    /// Ends the game cleanly before the next tick, as closing the window does.
    pub fn quit(&mut self) {
        self.ui_io.quit = true;
    }

    fn nest<R>(&mut self, container: Container, contents: impl FnOnce(&mut Ui<'_>) -> R) -> R {
        self.backend.open(container, |backend| {
            contents(&mut Ui {
                world: self.world,
                ui_io: self.ui_io,
                cues: self.cues,
                backend,
            })
        })
    }

    /// A column of widgets straight over the scene. Clicks beside its buttons go to the game.
    pub fn hud<R>(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Ui<'_>) -> R) -> R {
        self.nest(Container::Hud(anchor), contents)
    }

    /// A column of widgets on a backdrop, which takes the mouse.
    pub fn panel<R>(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Ui<'_>) -> R) -> R {
        self.nest(Container::Panel(anchor), contents)
    }

    /// A panel in the middle of a dimmed scene. It takes the mouse, frees a captured pointer, and
    /// can be worked with the arrow keys or a gamepad.
    pub fn menu<R>(
        &mut self,
        title: impl Into<Text>,
        contents: impl FnOnce(&mut Ui<'_>) -> R,
    ) -> R {
        self.nest(Container::Menu, |ui| {
            ui.heading(title);
            contents(ui)
        })
    }

    /// Keeps the HUDs and panels in `contents` to one part of a split screen: that of the camera
    /// that was shown at this place in the order. With no such camera they have the whole screen.
    pub fn in_view<R>(&mut self, index: usize, contents: impl FnOnce(&mut Ui<'_>) -> R) -> R {
        self.nest(Container::View(index), contents)
    }

    /// One row of `count` equal cells, from 1 to 16, which the widgets fill in turn. Several rows
    /// make a table.
    pub fn row<R>(&mut self, count: usize, contents: impl FnOnce(&mut Ui<'_>) -> R) -> R {
        self.nest(Container::Columns(count.clamp(1, 16)), contents)
    }

    /// A paragraph.
    pub fn label(&mut self, text: impl Into<Text>) {
        self.backend.add(Widget::Label(text.into()));
    }

    /// A large label.
    pub fn heading(&mut self, text: impl Into<Text>) {
        let mut text = text.into();
        text.size.get_or_insert(34.0);
        self.label(text);
    }

    /// A button, and whether it has been clicked.
    pub fn button(&mut self, text: impl Into<Text>) -> bool {
        self.backend.add(Widget::Button(text.into()))
    }

    /// A line to type in, and whether Enter has ended the typing. Meanwhile no key reaches the game.
    /// The `hint` shows while it is empty, and must differ from those of other fields.
    pub fn text_field(&mut self, hint: &str, text: &mut String, max_chars: usize) -> bool {
        self.backend.add(Widget::Field {
            hint: hint.into(),
            text,
            max_chars,
            is_secret: false,
        })
    }

    /// As [`text_field`](Self::text_field), with a dot in place of each character.
    pub fn password_field(&mut self, hint: &str, text: &mut String, max_chars: usize) -> bool {
        self.backend.add(Widget::Field {
            hint: hint.into(),
            text,
            max_chars,
            is_secret: true,
        })
    }

    /// Gives the keyboard to the text field with this hint. Call it after adding the field.
    pub fn focus(&mut self, hint: &str) {
        self.backend.add(Widget::Focus(hint.into()));
    }

    /// A box to tick, and whether it has changed.
    pub fn checkbox(&mut self, text: impl Into<Text>, ticked: &mut bool) -> bool {
        self.backend.add(Widget::Checkbox(text.into(), ticked))
    }

    /// A slider from 0 to 1, and whether it has moved.
    pub fn slider(&mut self, text: impl Into<Text>, value: &mut f32) -> bool {
        self.backend.add(Widget::Slider(text.into(), value))
    }

    /// A bar that is filled from 0 to 1, for health or progress.
    pub fn bar(&mut self, fraction: f32, color: Color) {
        self.backend.add(Widget::Bar(fraction, color));
    }

    /// A line across.
    pub fn separator(&mut self) {
        self.backend.add(Widget::Separator);
    }

    /// Text just above a point of the world, in each view that shows the point. Walls do not hide it.
    pub fn label_at(&mut self, position: Vec3, text: impl Into<Text>) {
        self.backend.add(Widget::LabelAt(position, text.into()));
    }

    /// A small bar at a point of the world, which fits below a label there.
    pub fn bar_at(&mut self, position: Vec3, fraction: f32, color: Color) {
        self.backend.add(Widget::BarAt(position, fraction, color));
    }

    /// A small mark at a point of the world.
    pub fn dot_at(&mut self, position: Vec3, color: Color) {
        self.backend.add(Widget::DotAt(position, color));
    }

    /// Rows of `columns` pixels, as wide as there is room for, such as a minimap. If it has been clicked it gives where,
    /// from 0 to 1 across and down. One with over 2,048 pixels a side may not show.
    pub fn picture(&mut self, columns: usize, pixels: &[Color]) -> Option<[f32; 2]> {
        let mut clicked = None;
        self.backend.add(Widget::Picture {
            columns,
            pixels,
            clicked: &mut clicked,
        });
        clicked
    }

    /// The place of the next widget, for anything that egui can do.
    #[cfg(feature = "render")]
    pub fn egui(&mut self) -> &mut tnx_render::ui::egui::Ui {
        self.backend.next_cell()
    }
}
