//! `App` and input, tested as a player meets them: real processes, signals and windows.

mod bindings;
#[cfg(all(target_os = "linux", feature = "editor"))]
mod editing;
#[cfg(unix)]
mod files;
mod game;
mod input;
mod placed_scenes;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod reloading;
#[cfg(unix)]
mod replays;
#[cfg(unix)]
mod running;
mod scene_edits;
#[cfg(target_os = "linux")]
mod scripts;
#[cfg(unix)]
mod shows;
#[cfg(all(target_os = "linux", feature = "render"))]
mod surface;
mod tutorial;
#[cfg(all(target_os = "linux", feature = "render"))]
mod window;

#[cfg(unix)]
use game::app;
