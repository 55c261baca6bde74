//! Scenes and saves, through the public API.

mod game;
mod scene_errors;
mod scenes;
