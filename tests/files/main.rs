//! Scenes and saves, through the public API.

mod bounded;
mod envelope;
mod game;
mod gameplay;
mod migration;
mod save_errors;
mod saves;
mod scene_errors;
mod scenes;
