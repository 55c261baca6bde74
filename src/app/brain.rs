//! The Brain: runs ticks on schedule, and the Scalar Update once a frame.
//!
//! Invariant: it waits only for the clock. Whatever the Encoder does, no call here blocks on it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use tnx_core::host::Host;
use tnx_core::{Result, TICK_PERIOD, World};

use super::config::{Bot, FrameHook, InputHook};
use super::error::AppError;
use super::exit;
use super::flags::RunFlags;
use super::frame::{Frame, Presentation};
#[cfg(feature = "net")]
use super::online::{Browsing, Game, Hooks, Online};
use super::pacer::{MAX_CATCH_UP, Pace, Pacer};
use super::presenter::Presenter;
use super::reload::{Reloader, Seats};
use super::requests;
use super::saver::Saver;
use super::stepper::Stepper;
use super::thread::{Stop, panicked};
use super::tick_times::TickTimes;
use crate::session::Request;

/// Ticks between Scalar Updates while nothing is drawn.
const UNDRAWN_FRAME_TICKS: u64 = 8;

/// A sleep overshoots by less than this, so the last stretch before a tick is spun instead.
const SPIN: Duration = Duration::from_micros(120);

/// With less time left than this, the Brain takes none of the Encoder's work.
const HELP_MARGIN: Duration = Duration::from_micros(500);

/// The Brain's side of whatever shows the game. No method may block.
pub(super) trait Frontend {
    /// Passes on what happened before `due`, the end of the coming tick's stretch of time.
    fn deliver(&mut self, _: &mut World, _: &mut Presentation, _due: Instant) -> Result<()> {
        Ok(())
    }

    /// Whether frames are being drawn, and so set the rate of the Scalar Update.
    fn is_drawing(&self) -> bool {
        false
    }

    fn wants_frame(&self) -> bool {
        false
    }

    /// Publishes the frame that was wanted, of the tick that was `due`.
    fn present(&mut self, _: &mut World, _: &Presentation, _due: Instant) {}
}

/// The stage of a headless run.
pub(super) struct Headless;

impl Frontend for Headless {}

#[cfg_attr(not(feature = "net"), expect(dead_code))]
pub(super) struct Brain {
    pub(super) name: String,
    pub(super) flags: RunFlags,
    pub(super) world: World,
    pub(super) stepper: Stepper,
    #[cfg(feature = "net")]
    pub(super) online: Option<Online>,
    #[cfg(feature = "net")]
    pub(super) net_hooks: Hooks,
    #[cfg(feature = "net")]
    pub(super) browsing: Browsing,
    pub(super) presentation: Presentation,
    pub(super) presenter: Presenter,
    pub(super) frame_hooks: Vec<FrameHook>,
    pub(super) input_hooks: Vec<InputHook>,
    pub(super) bots: Vec<Bot>,
    /// `None` runs ticks back to back.
    pub(super) pacer: Option<Pacer>,
    pub(super) tick_limit: Option<u64>,
    pub(super) reloader: Reloader,
    pub(super) saver: Saver,
    pub(super) times: TickTimes,
    pub(super) elapsed: Duration,
}

/// `overdue` ticks are left to run.
fn report_loss(ticks: u64, overdue: u64) {
    let seconds = ticks as f64 * TICK_PERIOD.as_secs_f64();
    let plural = if ticks == 1 { "" } else { "s" };
    let advice = if cfg!(debug_assertions) {
        ". tnx is not optimised: try --release, or the profiles that `cargo tnx new` writes"
    } else {
        ""
    };
    let rest = match overdue {
        0 => String::new(),
        _ => format!(", catching up {overdue}"),
    };
    tracing::warn!(
        "the Brain fell behind: dropped {ticks} tick{plural} ({seconds:.2} s){rest}{advice}"
    );
}

impl Brain {
    /// Plays until the tick limit, a quit, `stop`, an error or the end of a replay, and then writes
    /// the run's files. Only a panic in the simulation skips that, as it leaves half a tick.
    pub(super) fn run(&mut self, frontend: &mut impl Frontend, stop: &Stop) -> Result<()> {
        exit::delay_for(|| {
            let start = Instant::now();
            let played = match catch_unwind(AssertUnwindSafe(|| self.play(frontend, stop, start))) {
                Ok(played) => played,
                Err(payload) if !self.world.is_whole() => resume_unwind(payload),
                Err(payload) => Err(panicked("Brain", &*payload).into()),
            };
            self.elapsed = start.elapsed();
            self.finish(played)
        })
    }

    /// Gives the first error, and logs any others. The goodbye comes last, as it can take seconds.
    fn finish(&mut self, played: Result<()>) -> Result<()> {
        self.presenter.return_to_present(&mut self.world);
        let outcomes = [
            played.and_then(|()| self.hand_over()),
            self.write_last_saves(),
            self.saver.finish(&mut self.world),
            self.stepper.finish(&mut self.world),
            self.presenter.finish(),
            #[cfg(feature = "net")]
            self.in_session()
                .map_or(Ok(()), |(online, mut game)| online.finish(&mut game)),
        ];
        let mut errors = outcomes.into_iter().filter_map(Result::err);
        let first = errors.next();
        errors.for_each(|error| tracing::error!("{error}"));
        first.map_or(Ok(()), Err)
    }

    /// Those that a menu asked for as it quit.
    fn write_last_saves(&mut self) -> Result<()> {
        for request in std::mem::take(&mut self.presentation.session.requests) {
            if let Request::Save(name) = request {
                requests::save(&name, &self.presentation.session, &self.world)
                    .map_err(AppError::Unsaved)?;
            }
        }
        Ok(())
    }

    #[cfg(feature = "net")]
    fn in_session(&mut self) -> Option<(&mut Online, Game<'_>)> {
        let game = Game {
            world: &mut self.world,
            stepper: &mut self.stepper,
            hooks: &mut self.net_hooks,
            saver: &mut self.saver,
        };
        Some((self.online.as_mut()?, game))
    }

    fn hand_over(&mut self) -> Result<()> {
        if !self.reloader.is_handing_over {
            return Ok(());
        }
        let session = (Seats::default(), Ok(()));
        #[cfg(feature = "net")]
        let session = (self.online.as_mut()).map_or(session, |online| online.hand_over());
        let (seats, recorded) = session;
        #[cfg(feature = "editor")]
        if let Some(screen) = &self.presenter.screen {
            self.reloader.notes.editor = screen.editor.as_ref().map(|editor| editor.view());
        }
        let ticks = self.times.count();
        (self.reloader).hand_over(&mut self.world, &self.presentation, ticks, seats)?;
        recorded
    }

    /// Where clients can join, if anywhere.
    fn address(&self) -> String {
        #[cfg(feature = "net")]
        if let Some(address) = self.online.as_ref().and_then(Online::address) {
            return address.to_string();
        }
        String::new()
    }

    fn play(&mut self, frontend: &mut impl Frontend, stop: &Stop, start: Instant) -> Result<()> {
        self.reloader.announce(&self.address())?;
        while !self.presentation.quit
            && !exit::is_under_way()
            && !self.is_stopped(stop)
            && !self.stepper.has_ended()
            && Some(self.times.count()) != self.tick_limit
        {
            if self.reloader.has_news() {
                self.presenter.return_to_present(&mut self.world);
                self.stepper.around_reload(&mut self.world, |world| {
                    self.reloader.act(world, &mut self.presentation)
                });
                continue;
            }
            let now = start.elapsed();
            #[cfg(feature = "net")]
            if self.online.is_some() {
                self.pacer.get_or_insert_with(|| Pacer::starting_at(now));
            }
            match (self.pacer.as_mut()).map_or(Pace::Tick(now), |pacer| pacer.poll(now)) {
                Pace::Tick(due) => self.tick(frontend, start + due)?,
                Pace::Wait(left) => self.wait(left, frontend.is_drawing()),
                Pace::Report(_) if self.presenter.is_editing() => {}
                Pace::Report(dropped) => report_loss(dropped, MAX_CATCH_UP),
            }
        }
        if let Some(dropped @ 1..) = self.pacer.as_mut().map(Pacer::take_unreported)
            && !self.presenter.is_editing()
        {
            report_loss(dropped, 0);
        }
        Ok(())
    }

    fn is_stopped(&mut self, stop: &Stop) -> bool {
        #[cfg(feature = "net")]
        if let Some(online) = &mut self.online {
            let mut drains = || super::interrupt::is_terminated() && online.drain();
            return (stop.is_raised() && !drains()) || online.has_ended();
        }
        stop.is_raised()
    }

    /// One step, or what the session makes of a tick. Says whether a frame is due if none is drawn.
    fn advance(&mut self) -> Result<bool> {
        #[cfg(feature = "net")]
        if let Some((online, mut game)) = self.in_session() {
            online.tick(&mut game)?;
            if let Some((ping, depth)) = online.lag() {
                self.presenter.report_net(ping, depth as u32);
            }
            return Ok(self.times.count().is_multiple_of(UNDRAWN_FRAME_TICKS));
        }
        #[cfg(feature = "net")]
        self.net_hooks.run_alone(&mut self.world)?;
        self.stepper.step(&mut self.world);
        Ok(self.world.tick().is_multiple_of(UNDRAWN_FRAME_TICKS))
    }

    fn tick(&mut self, frontend: &mut impl Frontend, due: Instant) -> Result<()> {
        frontend.deliver(&mut self.world, &mut self.presentation, due)?;
        self.serve_menu()?;
        if self.presenter.holds_tick() {
            return self.show(frontend, due, true).map(drop);
        }
        for bot in &mut self.bots {
            bot(&mut self.world)?;
        }
        if self.is_paused() {
            self.world.idle();
            return self.show(frontend, due, true).map(drop);
        }
        let stepping = Instant::now();
        let is_frame_due = self.advance()?;
        self.saver.note_tick(&mut self.world);
        let mut took = stepping.elapsed();

        took += self.show(frontend, due, is_frame_due)?;
        self.times.record(took);
        self.presenter.note_tick(took);

        match self.world.pool().take_panic() {
            Some(payload) => Err(panicked("a background job", &*payload).into()),
            None => Ok(()),
        }
    }

    fn is_paused(&self) -> bool {
        #[cfg(feature = "net")]
        if self.online.as_ref().is_some_and(Online::is_busy) {
            return false;
        }
        self.world.is_paused() || self.presentation.session.is_paused
    }

    fn serve_menu(&mut self) -> Result<()> {
        #[cfg(feature = "net")]
        self.browsing
            .poll(&self.name, &mut self.presentation.session);
        while let Some(request) = self.next_request() {
            self.presenter.return_to_present(&mut self.world);
            if let Err(cause) = self.obey(request)? {
                tracing::warn!("{cause}");
                self.presentation.session.error = Some(cause);
            }
        }
        Ok(())
    }

    fn next_request(&mut self) -> Option<Request> {
        let requests = &mut self.presentation.session.requests;
        // The last session's socket may have the port that the next one wants.
        #[cfg(feature = "net")]
        if self.online.as_ref().is_some_and(Online::is_closing)
            && matches!(requests.first(), Some(Request::Host(_) | Request::Join(_)))
        {
            return None;
        }
        (!requests.is_empty()).then(|| requests.remove(0))
    }

    fn obey(&mut self, request: Request) -> Result<Result<(), String>> {
        let session = &self.presentation.session;
        match request {
            Request::Save(name) => Ok(requests::save(&name, session, &self.world)),
            _ if self.stepper.is_replaying() => Ok(Err("a recording is playing".to_owned())),
            Request::Load(name) => {
                let loaded = requests::load(&name, session, &mut self.world, &mut self.stepper)?;
                Ok(loaded.map(|()| self.saver.note_load()))
            }
            #[cfg(feature = "net")]
            request => {
                let flags = requests::flags_for(&request, session, &self.flags);
                self.online.get_or_insert_with(|| Online::new(&self.name));
                self.in_session().map_or(Ok(Ok(())), |(online, mut game)| {
                    requests::online(request, flags, online, &mut game)
                })
            }
            #[cfg(not(feature = "net"))]
            _ => Ok(Err(AppError::CannotConnect.to_string())),
        }
    }

    /// Runs a frame if one is wanted, or is due while none is drawn. Gives the time spent publishing.
    fn show(
        &mut self,
        frontend: &mut impl Frontend,
        due: Instant,
        is_frame_due: bool,
    ) -> Result<Duration> {
        if frontend.wants_frame() {
            self.frame()?;
            let publishing = Instant::now();
            frontend.present(&mut self.world, &self.presentation, due);
            return Ok(publishing.elapsed());
        }
        if is_frame_due && !frontend.is_drawing() {
            self.frame()?;
        }
        Ok(Duration::ZERO)
    }

    /// The Scalar Update, and the game's own closures.
    pub(super) fn frame(&mut self) -> Result<()> {
        let _span = tracing::trace_span!("frame").entered();
        if self.presenter.is_editing() {
            return (self.presenter).frame(&mut self.world, &mut self.presentation);
        }
        self.world.begin_frame();
        let shown = self.run_closures();
        self.world.end_frame();
        shown
    }

    fn run_closures(&mut self) -> Result<()> {
        let session = &mut self.presentation.session;
        (session.is_paused, session.is_browsing) = (false, false);
        #[cfg(feature = "net")]
        self.online
            .iter_mut()
            .for_each(|online| online.describe(&self.world, session));
        let save = self.saver.target();
        self.presentation.save.clone_from(&save);
        exit::saving_on_exit(&self.world, save.as_deref(), || {
            for hook in &mut self.frame_hooks {
                hook(&mut Frame {
                    world: &self.world,
                    presentation: &mut self.presentation,
                });
            }
        });
        for hook in &mut self.input_hooks {
            hook(&mut self.world, &mut self.presentation)?;
        }
        (self.presenter).frame(&mut self.world, &mut self.presentation)
    }

    /// Spends some of the time `left` before the next tick.
    fn wait(&self, left: Duration, is_drawing: bool) {
        if left > HELP_MARGIN && self.world.pool().help() {
            return;
        }
        match left.checked_sub(SPIN) {
            // Short naps, to notice an upload that starts meanwhile.
            Some(nap) if is_drawing => std::thread::sleep(nap.min(HELP_MARGIN)),
            Some(nap) => std::thread::sleep(nap),
            None => std::hint::spin_loop(),
        }
    }
}
