//! Checks a game against its flags, then picks how to run it.

use tnx_core::Result;

use super::config::AppConfig;
#[cfg(feature = "render")]
use super::drawn;
use super::error::AppError;
use super::flags::RunFlags;
use super::reload::Dev;
use super::shipped::Shipped;
use super::{files, headless, trace};

pub(super) fn launch(app: AppConfig, flags: RunFlags) -> Result<()> {
    match Shipped::find() {
        Some(shipped) => shipped.run(app, flags, check_and_run),
        None => check_and_run(app, flags),
    }
}

fn check_and_run(mut app: AppConfig, mut flags: RunFlags) -> Result<()> {
    app.dev = Dev::find(&mut flags)?;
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
    if flags.inspect && app.presentation_hooks.lacks_inspector {
        let reason = "this game leaves the inspector out, by `App::inspector`";
        return Err(AppError::Useless {
            flags: "--inspect",
            reason,
        }
        .into());
    }
    flags.check()?;
    files::check(&app, &flags)?;
    #[cfg(feature = "editor")]
    super::editing::adjust(&mut app, &mut flags)?;
    let flags = &flags;

    let trace = trace::subscribe(flags.trace.as_deref())?;
    let outcome = run(app, flags);
    let traced = trace.map_or(Ok(()), trace::Trace::finish);
    outcome.and(traced.map_err(Into::into))
}

fn run(app: AppConfig, flags: &RunFlags) -> Result<()> {
    #[cfg(feature = "render")]
    if !flags.is_headless() {
        return drawn::run(app, flags);
    }
    headless::run(app, flags)
}
