//! The containers and widgets of a [`Ui`](super::Ui). They say what is wanted, and the back end
//! draws it.

use tnx_core::{Color, Vec3};

use super::text::Text;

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
        is_secret: bool,
    },
    Focus(Text),
    Checkbox(Text, &'a mut bool),
    Slider(Text, &'a mut f32),
    Bar(f32, Color),
    Separator,
    LabelAt(Vec3, Text),
    BarAt(Vec3, f32, Color),
    DotAt(Vec3, Color),
    Picture {
        columns: usize,
        pixels: &'a [Color],
        clicked: &'a mut Option<[f32; 2]>,
    },
}
