//! Pause, step, and the slider that scrubs through history.

use tnx_core::reflect::{Mirror, Scrub};
use tnx_core::{PHYSICS_DIVISOR, Result, TICK_RATE, World};

use tnx_render::ui::egui;

/// About the most memory for the history that the inspector keeps in a game that has none.
const HISTORY_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub(crate) struct Timeline {
    /// Set while the run is recorded, replayed or under a sync test, which own its history.
    pub is_linear: bool,
    is_paused: bool,
    /// The ticks that may run although the game is paused.
    steps: u64,
    /// Set while the world shows the past, which implies a pause.
    scrub: Option<Scrub>,
    /// Whether the world's history is the inspector's, and ends when it closes.
    owns_history: bool,
    declines_history: bool,
}

impl Timeline {
    /// Whether the coming tick is to be left out.
    pub fn holds_tick(&mut self) -> bool {
        let holds = self.is_paused && self.steps == 0;
        self.steps = self.steps.saturating_sub(1);
        holds
    }

    /// Goes back to the present, and lets time pass.
    pub fn close(&mut self, world: &mut World) {
        if let Some(scrub) = self.scrub.take() {
            scrub.go_to(world, u64::MAX);
        }
        if std::mem::take(&mut self.owns_history) {
            Scrub::keep_history(world, 0);
        }
        (self.is_paused, self.steps) = (false, 0);
    }

    /// Discards what came after the tick that is shown.
    pub(super) fn make_present(&mut self, world: &mut World) -> Result<()> {
        self.scrub.take().map_or(Ok(()), |scrub| scrub.end(world))
    }

    fn go_to(&mut self, world: &mut World, tick: u64) {
        (self.is_paused, self.steps) = (true, 0);
        let scrub = self.scrub.take().unwrap_or_else(|| Scrub::new(world));
        scrub.go_to(world, tick);
        self.scrub = (world.tick() < *scrub.ticks().end()).then_some(scrub);
    }

    fn step(&mut self, world: &mut World, ticks: u64) {
        self.is_paused = true;
        match self.scrub {
            Some(_) => self.go_to(world, world.tick() + ticks),
            None => self.steps += ticks,
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut egui::Ui,
        world: &mut World,
        is_offline: bool,
    ) -> Result<()> {
        if !is_offline {
            self.close(world);
            ui.label(format!(
                "Tick {}. An online game cannot be paused or edited.",
                world.tick()
            ));
            return Ok(());
        }
        if !self.is_linear && !self.declines_history && !Scrub::has_history(world) {
            let window = affordable_window(&Mirror(world));
            Scrub::keep_history(world, window);
            self.owns_history = true;
        }
        self.controls(ui, world)
    }

    fn controls(&mut self, ui: &mut egui::Ui, world: &mut World) -> Result<()> {
        let button = |ui: &mut egui::Ui, text: &str, hint: &str, is_enabled| {
            let button = egui::Button::new(text).min_size(egui::vec2(56.0, 20.0));
            ui.add_enabled(is_enabled, button)
                .on_hover_text(hint)
                .clicked()
        };
        let verb = if self.is_paused { "Play" } else { "Pause" };
        if button(
            ui,
            verb,
            "Playing from the past discards what came after it",
            true,
        ) {
            self.make_present(world)?;
            self.is_paused = !self.is_paused;
        }
        let can_scrub = !self.is_linear && Scrub::has_history(world);
        if button(ui, "Back", "One tick back", can_scrub) {
            self.go_to(world, world.tick().saturating_sub(1));
        }
        if button(ui, "Step", "One tick on", true) {
            self.step(world, 1);
        }
        if button(ui, "Step 8", "One physics step on", true) {
            self.step(world, PHYSICS_DIVISOR);
        }

        let reach = (self.scrub.as_ref()).map_or_else(|| Scrub::new(world).ticks(), Scrub::ticks);
        let behind = (reach.end() - world.tick()) as f32 / TICK_RATE as f32;
        ui.monospace(format!("tick {:<7} -{behind:.3} s", world.tick()));
        if self.owns_history || self.declines_history {
            let mut keeps = !self.declines_history;
            if ui.checkbox(&mut keeps, "History").changed() {
                self.declines_history = !keeps;
                self.close(world);
                return Ok(());
            }
        }
        ui.spacing_mut().slider_width = ui.available_width().max(20.0);
        let mut tick = world.tick();
        let slider = egui::Slider::new(&mut tick, reach)
            .show_value(false)
            .smart_aim(false);
        if ui
            .add_enabled(can_scrub, slider.trailing_fill(true))
            .changed()
        {
            self.go_to(world, tick);
        }
        Ok(())
    }
}

/// Four seconds, or less if a keyframe of all that can change is large.
fn affordable_window(mirror: &Mirror<'_>) -> u64 {
    let types = mirror.entity_types().into_iter();
    let simulated = types.filter(|(info, _)| info.tier.is_simulated());
    let keyframe: usize = simulated.map(|(info, count)| 4 * info.words * count).sum();
    let keyframes = HISTORY_BYTES / (keyframe as u64).max(1);
    (keyframes * PHYSICS_DIVISOR).clamp(PHYSICS_DIVISOR, 4 * u64::from(TICK_RATE))
}
