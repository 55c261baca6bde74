//! egui's output, from the Brain that lays it out to the Encoder that draws it.

mod overlay;
mod painter;

use std::sync::Arc;

pub use egui;
use egui::{FontData, FontDefinitions, FontFamily};
pub use overlay::Overlay;
pub(crate) use painter::Painter;

/// A proportional font and a monospaced one, each the other's fallback.
pub fn fonts() -> FontDefinitions {
    use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};

    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("Ubuntu", UBUNTU_LIGHT), ("Hack", HACK_REGULAR)] {
        (fonts.font_data).insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    }
    for (family, names) in [
        (FontFamily::Proportional, ["Ubuntu", "Hack"]),
        (FontFamily::Monospace, ["Hack", "Ubuntu"]),
    ] {
        (fonts.families).insert(family, names.map(str::to_owned).into());
    }
    fonts
}

/// Finds an installed font for each character that those lack, such as Chinese, Japanese or Korean.
pub fn system_fonts() -> Arc<dyn egui::FontProvider> {
    Arc::new(egui_system_font_provider::SystemFontProvider::new())
}
