//! Turns an [`App`] and its flags into a run: builds the world, then picks how to show it.

use std::num::NonZero;
use std::time::Duration;

use tnx_core::{Pool, Result, SyncTest, World};

use super::brain::{Brain, Unseen};
use super::builder::{App, Scene};
#[cfg(feature = "render")]
use super::drawn;
use super::error::AppError;
use super::flags::RunFlags;
use super::interrupt::Interrupt;
#[cfg(feature = "net")]
use super::online::{Hooks, Online};
use super::pacer::Pacer;
use super::presenter::Presenter;
use super::saver::Saver;
use super::stepper::Stepper;
use super::thread::{Stop, Vital};
use super::tick_times::TickTimes;
use super::{files, report, seats, trace};

/// How long a run lasts that only makes a picture, unless `--ticks` says otherwise.
const PICTURE_TICKS: u64 = 512;

/// How often the Sentinel wakes.
pub(super) const SENTINEL_PERIOD: Duration = Duration::from_millis(1);

pub(super) fn launch(app: App, flags: &RunFlags) -> Result<()> {
    #[cfg(not(feature = "render"))]
    if flags.screenshot.is_some() {
        return Err(AppError::CannotDraw.into());
    }
    #[cfg(not(feature = "net"))]
    if flags.net.is_online() {
        return Err(AppError::CannotConnect.into());
    }
    if flags.bot && app.bots.is_empty() {
        return Err(AppError::NoBot.into());
    }
    if flags.inspect && app.shows.lacks_inspector {
        let reason = "this game leaves the inspector out, by `App::inspector`";
        return Err(AppError::Useless {
            flags: "--inspect",
            reason,
        }
        .into());
    }
    flags.check()?;
    files::check(&app, flags)?;

    let trace = trace::subscribe(flags.trace.as_deref())?;
    let outcome = run(app, flags);
    let traced = trace.map_or(Ok(()), trace::Trace::finish);
    outcome.and(traced.map_err(Into::into))
}

fn run(app: App, flags: &RunFlags) -> Result<()> {
    #[cfg(feature = "render")]
    if !flags.is_headless() {
        return drawn::run(app, flags);
    }
    run_headless(app, flags)
}

fn run_headless(app: App, flags: &RunFlags) -> Result<()> {
    let mut brain = prepare(app, flags, false)?;
    let stop = Stop::default();
    let mut interrupt = Interrupt::catch(flags.net.serve.is_some());
    let running = Vital::start("Brain", &stop, move |stop| {
        brain.run(&mut Unseen, stop).map(|()| brain)
    })?;
    while !running.has_ended() {
        if interrupt.poll() {
            stop.raise();
        }
        // With no devices to watch, waking less often leaves the cores to the sweeps.
        std::thread::sleep(10 * SENTINEL_PERIOD);
    }
    let brain = &mut running.join()?;
    #[cfg(feature = "render")]
    if let Some(path) = &flags.screenshot {
        drawn::photograph(brain, None, path)?;
    }
    report::conclude(brain, flags.json, None)
}

/// Builds and fills the world, and gives it to a Brain that has not started.
pub(super) fn prepare(app: App, flags: &RunFlags, is_drawn: bool) -> Result<Brain> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let spare = (cores - usize::from(is_drawn)).clamp(1, Pool::MAX_THREADS);
    let mut builder = (app.world).threads(flags.threads.or(app.threads).unwrap_or(spare));
    if let Some(simd) = flags.simd {
        builder = builder.simd(simd);
    }
    if let Some(seed) = flags.seed {
        builder = builder.seed(seed);
    }
    let mut world = builder.build()?;
    if flags.sync_test {
        world.keep_history(SyncTest::WINDOW);
    }

    if let Some(declare) = app.declare_input {
        declare(&mut world)?;
    }
    seats::check(&world, &flags.net)?;
    if let Some(path) = app.bindings.filter(|path| path.exists()) {
        world.load_bindings(path)?;
    }
    world.pads_from(app.first_pad_player);
    let is_paced = is_drawn || flags.realtime || flags.net.is_online();
    world.wait_for_levels(!is_paced);
    if let Some(flow) = app.flow {
        world.declare_flow(flow)?;
    }
    if let Some(path) = &flags.load {
        world.load(path)?;
    } else {
        load_scene(
            &mut world,
            flags.scene.clone().map(Scene::File).or(app.scene),
        )?;
        for setup in app.setups {
            setup(&mut world)?;
        }
    }

    if flags.net.is_online() {
        // Before a socket opens, so that a game that cannot serve does not say that it does.
        world.skip_to_session()?;
    } else {
        seats::fill(&mut world, &flags.net)?;
    }

    let (bots, input_hooks) = if flags.bot {
        (app.bots, Vec::new())
    } else {
        (Vec::new(), app.input_hooks)
    };
    let is_brief = flags.screenshot.is_some() && flags.replay.is_none();
    #[cfg(feature = "net")]
    let online = (flags.net.is_online()).then(|| Online::start(flags));
    Ok(Brain {
        #[cfg(feature = "net")]
        online: online.transpose()?,
        #[cfg(feature = "net")]
        net_hooks: Hooks::new(match flags.replay {
            Some(_) => Vec::new(),
            None => app.net_hooks,
        }),
        // A replay too comes after the scene and the setups, which give it its local entities.
        stepper: Stepper::start(&mut world, flags)?,
        world,
        presentation: app.presentation,
        presenter: Presenter::new(app.shows, flags, is_drawn)?,
        frame_hooks: app.frame_hooks,
        input_hooks,
        bots,
        pacer: is_paced.then(Pacer::new),
        tick_limit: (flags.ticks.or(is_brief.then_some(PICTURE_TICKS)))
            .filter(|_| !flags.net.is_online()),
        saver: Saver::new(flags),
        is_simulating: false,
        times: TickTimes::new(),
        elapsed: Duration::ZERO,
    })
}

fn load_scene(world: &mut World, scene: Option<Scene>) -> Result<()> {
    match scene {
        Some(Scene::File(path)) => world.load_scene(path).map(drop),
        Some(Scene::Text { name, text }) => world.load_scene_str(&name, &text).map(drop),
        None => Ok(()),
    }
}
