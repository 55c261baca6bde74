//! A run with no window: the Brain alone, and perhaps a picture at the end.

use tnx_core::Result;

use super::brain::Headless;
use super::config::AppConfig;
use super::flags::RunFlags;
use super::interrupt::Interrupt;
use super::prepare::prepare;
use super::report;
use super::thread::{SENTINEL_PERIOD, Stop, SupervisedThread};

pub(super) fn run(app: AppConfig, flags: &RunFlags) -> Result<()> {
    let mut brain = prepare(app, flags, false)?;
    let stop = Stop::default();
    let mut interrupt = Interrupt::catch(flags.net.serve.is_some());
    let running = SupervisedThread::start("Brain", &stop, move |stop| {
        brain.run(&mut Headless, stop).map(|()| brain)
    })?;
    while !running.has_ended() {
        if interrupt.poll() {
            stop.raise();
        }
        // With no devices to watch, waking less often leaves the cores to the sweeps.
        std::thread::sleep(10 * SENTINEL_PERIOD);
    }
    let brain = &mut running.join()?;
    if brain.reloader.is_handing_over {
        return Ok(());
    }
    #[cfg(feature = "render")]
    if let Some(path) = &flags.screenshot {
        super::drawn::photograph(brain, None, path)?;
    }
    report::conclude(brain, flags.json, None)
}
