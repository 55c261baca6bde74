//! One frame of the editor, or else of the inspector and then the game's UI.

use tnx_core::{Result, World};

use crate::app::config::UiHook;
use crate::app::flags::RunFlags;
use crate::app::frame::Presentation;
use crate::audio::Cues;
use crate::inspector::Inspector;
use crate::ui::backend::{Backend, FrameLayout};
use crate::ui::host::Host;
use crate::ui::{Ui, UiIo};
use crate::uploads::Uploads;

pub(in crate::app) struct Screen {
    pub host: Host,
    /// Reads the Encoder's totals.
    pub uploads: Box<dyn Fn() -> Uploads + Send>,
    pub(super) inspector: Inspector,
    #[cfg(feature = "editor")]
    pub editor: Option<crate::editor::SceneEditor>,
    pub(super) ui_io: UiIo,
    offers_inspector: bool,
}

impl Screen {
    pub(super) fn new(flags: &RunFlags, offers_inspector: bool) -> Self {
        let mut inspector = Inspector::default();
        inspector.is_open = flags.inspect && offers_inspector;
        inspector.keeps_timeline = flags.edit.is_some();
        inspector.is_read_only = flags.replay.is_some();
        inspector.timeline.is_linear =
            flags.replay.is_some() || flags.record.is_some() || flags.sync_test;
        Self {
            host: Host::default(),
            uploads: Box::new(Uploads::default),
            inspector,
            #[cfg(feature = "editor")]
            editor: None,
            ui_io: UiIo::default(),
            offers_inspector,
        }
    }

    pub(super) fn frame(
        &mut self,
        world: &mut World,
        shown: &mut Presentation,
        hooks: &mut [UiHook],
        cues: &mut Cues,
    ) -> Result<()> {
        let _span = tracing::trace_span!("UI").entered();
        #[cfg(feature = "editor")]
        if let Some(editor) = &mut self.editor {
            self.host.listen(&mut self.ui_io.pressed);
            let size = shown.size;
            self.host
                .run((size, false), &[], &mut shown.overlay, |root| {
                    editor.show(root, world, size);
                    FrameLayout::new(root, &[])
                });
            shown.camera = crate::app::own_camera::OwnCamera::Still(editor.camera());
            shown.title = editor.title();
            return Ok(());
        }
        let inspector = &mut self.inspector;
        let ui_io = &mut self.ui_io;
        if self.host.listen(&mut ui_io.pressed) && self.offers_inspector {
            inspector.toggle(world);
        }
        inspector.plots.note_frame((self.uploads)(), ui_io.net);
        if hooks.is_empty() && !inspector.is_shown() && world.cameras().len() < 2 {
            self.host.skip(&mut shown.overlay, shown.captures_pointer);
            return Ok(());
        }

        (ui_io.fps, ui_io.window) = (shown.fps, shown.window);
        std::mem::swap(&mut ui_io.session, &mut shown.session);
        let views = shown.views(world);
        let pressed = ui_io.pressed.clone();
        let window = (shown.size, shown.captures_pointer && !inspector.is_open);
        let mut inspected = Ok(());
        self.host.run(window, &pressed, &mut shown.overlay, |root| {
            if inspector.is_shown() {
                inspected = inspector.show(root, world, &views, &shown.models);
            }
            let mut frame_layout = FrameLayout::new(root, &views);
            frame_layout.projector.divide();
            let world = &*world;
            crate::app::exit::saving_on_exit(world, shown.save.as_deref(), || {
                for hook in &mut *hooks {
                    let backend = Backend::new(root, &mut frame_layout);
                    hook(&mut Ui {
                        world,
                        ui_io,
                        cues,
                        backend,
                    });
                }
            });
            frame_layout
        });
        std::mem::swap(&mut ui_io.session, &mut shown.session);
        shown.window = ui_io.window;
        shown.quit |= ui_io.quit || inspector.is_stopped;
        ui_io.commands.drain(..).try_for_each(|act| act(world))?;
        inspected
    }
}
