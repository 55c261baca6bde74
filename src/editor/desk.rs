//! What every part of the editor's window works on: the scene, the selection, the camera and the last message.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tnx_core::{EntityId, Look, Mesh, Result, Transform, World};
use tnx_editor::glam::{DVec3, Vec3};
use tnx_editor::{Editor, Gesture, ItemId, Kind, Mistake, Pose};
use tnx_render::Models;

use super::camera::FlyCamera;
use super::handles::{Snap, Tool};
use super::play::Play;
use super::sight::Sight;

/// How often files and the game are looked at.
const POLL_PERIOD: Duration = Duration::from_millis(300);

pub(super) struct Desk {
    pub editor: Editor,
    pub models: Models,
    pub camera: FlyCamera,
    pub sight: Sight,
    pub tool: Tool,
    pub snap: Snap,
    /// The last is the one whose fields show, and that others are attached to.
    selection: Vec<ItemId>,
    selected: BTreeSet<ItemId>,
    /// The selection as it was at a revision of the scene.
    gesture: Option<(u64, Option<Arc<Gesture>>)>,
    bounds: HashMap<Mesh, [DVec3; 2]>,
    /// With whether it tells of an error.
    pub message: (String, bool),
    /// Set while a save waits to hear whether it may overwrite the file.
    pub is_asking: bool,
    /// The file as it was when this program started.
    pub original: String,
    pub play: Option<Play>,
    polled: Instant,
    /// The last that has been pointed out.
    mistake: Option<Mistake>,
}

impl Desk {
    pub fn open(path: &Path, world: &mut World, models: Models) -> Result<Self> {
        let editor = Editor::open(path, world)?;
        let message = match editor.is_unsaved() {
            true => "Unsaved work is back. Undo to return to the file.",
            false => "Hold the right button to look, and fly with W, A, S, D, Q and E.",
        };
        let camera = FlyCamera::new();
        let mut desk = Self {
            original: Editor::text_of(path)?,
            editor,
            models,
            sight: Sight::of(camera.get(), [1, 1]),
            camera,
            tool: Tool::default(),
            snap: Snap::default(),
            selection: Vec::new(),
            selected: BTreeSet::new(),
            gesture: None,
            bounds: HashMap::new(),
            message: (message.to_owned(), false),
            is_asking: false,
            play: None,
            polled: Instant::now(),
            mistake: None,
        };
        desk.focus(world);
        Ok(desk)
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.message = (message.into(), false);
    }

    pub fn complain(&mut self, message: String) {
        if self.message.0 != message {
            tracing::warn!("{message}");
        }
        self.message = (message, true);
    }

    /// Shows an edit's error, or takes the last one away.
    pub fn check<T>(&mut self, outcome: tnx_editor::Result<T>) -> Option<T> {
        if self
            .selection
            .iter()
            .any(|item| self.editor.kind(*item) == Kind::Nothing)
        {
            self.select(self.selection.clone());
        }
        match &outcome {
            Ok(_) => self.say(""),
            Err(error) => self.complain(error.to_string()),
        }
        outcome.ok()
    }

    pub fn poll(&mut self, world: &mut World) {
        if self.polled.elapsed() < POLL_PERIOD {
            return;
        }
        self.polled = Instant::now();
        match self.editor.follow_files(world) {
            Ok(true) => {
                self.select([]);
                self.say("The file has changed, and is read again.");
            }
            Ok(false) => {}
            Err(error) => self.complain(error.to_string()),
        }
        let mistake = self.editor.mistake().cloned();
        if let Some(new) = mistake.as_ref().filter(|_| mistake != self.mistake) {
            tracing::warn!("{}", new.message);
            self.select(new.item);
        }
        self.mistake = mistake;
        if let Some(is_well) = self.play.as_mut().and_then(Play::outcome) {
            self.play = None;
            match is_well {
                true => self.say(""),
                false => self.complain(
                    "The game has ended with an error, which the terminal shows.".to_owned(),
                ),
            }
        }
    }

    pub fn selection(&self) -> &[ItemId] {
        &self.selection
    }

    pub fn is_selected(&self, item: ItemId) -> bool {
        self.selected.contains(&item)
    }

    pub fn select(&mut self, items: impl IntoIterator<Item = ItemId>) {
        self.selected.clear();
        let is_new =
            |item: &ItemId| self.editor.kind(*item) != Kind::Nothing && self.selected.insert(*item);
        self.selection = items.into_iter().filter(is_new).collect();
        self.gesture = None;
        // A model may have been reloaded.
        self.bounds.clear();
    }

    /// Selects `item` too, or no longer.
    pub fn toggle(&mut self, item: ItemId) {
        let others = Vec::from_iter(self.selection.iter().copied().filter(|it| *it != item));
        self.select(
            others
                .into_iter()
                .chain((!self.is_selected(item)).then_some(item)),
        );
    }

    pub fn gesture(&mut self, world: &World) -> Option<Arc<Gesture>> {
        let revision = self.editor.revision();
        self.gesture.take_if(|(known, _)| *known != revision);
        let grab = || {
            (
                revision,
                self.editor.grab(world, &self.selection).map(Arc::new),
            )
        };
        self.gesture.get_or_insert_with(grab).1.clone()
    }

    /// The corners of a box around an entity, in which bit 0 of the number is X. One that is not drawn is a point.
    pub fn corners(&mut self, world: &World, entity: EntityId) -> Option<[DVec3; 8]> {
        let pose = Pose::from(world.component::<Transform>(entity)?);
        let bounds = world.component::<Look>(entity).and_then(|look| {
            let known = self.bounds.get(&look.mesh).copied();
            let bounds = known.or_else(|| {
                Some(
                    self.models
                        .bounds(look.mesh)?
                        .map(|it| Vec3::from(it).as_dvec3()),
                )
            })?;
            self.bounds.insert(look.mesh, bounds);
            Some(bounds.map(|corner| corner * Pose::floats(look.scale)))
        });
        let ends = bounds.unwrap_or_default();
        Some(std::array::from_fn(|corner| {
            let own = DVec3::from([0, 1, 2].map(|axis| ends[corner >> axis & 1][axis]));
            pose.position + pose.rotation * own
        }))
    }

    /// The least and the greatest corner of an upright box around items.
    pub fn extent(&mut self, world: &World, items: &[ItemId]) -> Option<[DVec3; 2]> {
        let entities = Vec::from_iter(items.iter().flat_map(|item| self.editor.entities(*item)));
        span(
            entities
                .into_iter()
                .filter_map(|entity| self.corners(world, entity))
                .flatten(),
        )
    }

    /// Brings the selection into view, or else all. There the ground counts by its middle, as it may reach the horizon.
    pub fn focus(&mut self, world: &World) {
        let all = || {
            span(
                world
                    .query::<Transform>()
                    .map(|(_, it)| Pose::floats(it.position)),
            )
        };
        let whole = || all().map(|[low, high]| [low - 3.0, high + 3.0]);
        let [low, high] = (self.extent(world, &self.selection.clone()).or_else(whole))
            .unwrap_or([-3.0, 3.0].map(DVec3::splat));
        self.camera
            .frame(low.midpoint(high), low.distance(high) / 2.0);
    }
}

fn span(points: impl Iterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    points
        .map(|at| [at; 2])
        .reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
}
