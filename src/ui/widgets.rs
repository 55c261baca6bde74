//! The containers and widgets of a [`Ui`]. They say what is wanted, and the pen draws it.

use tnx_core::{Color, Vec3};

use super::{Text, Ui};

/// The corner, side or middle of the screen that a HUD or a panel keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is the place of that name")]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(super) enum Container {
    Hud(Anchor),
    Panel(Anchor),
    Menu,
    Columns(usize),
    View(usize),
}

#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(super) enum Widget<'a> {
    Label(Text),
    Button(Text),
    Field {
        hint: Text,
        text: &'a mut String,
        max_chars: usize,
    },
    Focus(Text),
    Checkbox(Text, &'a mut bool),
    Slider(Text, &'a mut f32),
    Bar(f32, Color),
    Separator,
    LabelAt(Vec3, Text),
    BarAt(Vec3, f32, Color),
}

impl Ui<'_> {
    fn nest<R>(&mut self, container: Container, contents: impl FnOnce(&mut Ui<'_>) -> R) -> R {
        self.pen.open(container, |pen| {
            contents(&mut Ui {
                world: self.world,
                exchange: self.exchange,
                cues: self.cues,
                pen,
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
        self.pen.add(Widget::Label(text.into()));
    }

    /// A large label.
    pub fn heading(&mut self, text: impl Into<Text>) {
        let mut text = text.into();
        text.size.get_or_insert(34.0);
        self.label(text);
    }

    /// A button, and whether it has been clicked.
    pub fn button(&mut self, text: impl Into<Text>) -> bool {
        self.pen.add(Widget::Button(text.into()))
    }

    /// A line to type in, and whether Enter has ended the typing. Meanwhile no key reaches the game.
    /// The `hint` shows while it is empty, and must differ from those of other fields.
    pub fn text_field(&mut self, hint: &str, text: &mut String, max_chars: usize) -> bool {
        self.pen.add(Widget::Field {
            hint: hint.into(),
            text,
            max_chars,
        })
    }

    /// Gives the keyboard to the text field with this hint. Call it after adding the field.
    pub fn focus(&mut self, hint: &str) {
        self.pen.add(Widget::Focus(hint.into()));
    }

    /// A box to tick, and whether it has changed.
    pub fn checkbox(&mut self, text: impl Into<Text>, ticked: &mut bool) -> bool {
        self.pen.add(Widget::Checkbox(text.into(), ticked))
    }

    /// A slider from 0 to 1, and whether it has moved.
    pub fn slider(&mut self, text: impl Into<Text>, value: &mut f32) -> bool {
        self.pen.add(Widget::Slider(text.into(), value))
    }

    /// A bar that is filled from 0 to 1, for health or progress.
    pub fn bar(&mut self, fraction: f32, color: Color) {
        self.pen.add(Widget::Bar(fraction, color));
    }

    /// A line across.
    pub fn separator(&mut self) {
        self.pen.add(Widget::Separator);
    }

    /// Text just above a point of the world, in each view that shows the point. Walls do not hide it.
    pub fn label_at(&mut self, position: Vec3, text: impl Into<Text>) {
        self.pen.add(Widget::LabelAt(position, text.into()));
    }

    /// A small bar at a point of the world, which fits below a label there.
    pub fn bar_at(&mut self, position: Vec3, fraction: f32, color: Color) {
        self.pen.add(Widget::BarAt(position, fraction, color));
    }
}
