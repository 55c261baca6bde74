//! Makes a window's surfaces. Windows and macOS allow that only on the window's own thread, and the Encoder
//! needs a new one whenever it has lost its surface or its device.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use winit::window::Window;

use crate::error::RenderError;

type Made = Result<wgpu::Surface<'static>, RenderError>;
type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub(crate) struct SurfaceSource {
    window: Arc<Window>,
    jobs: Option<Sender<Job>>,
}

/// The work that an Encoder on another thread leaves to its window's.
pub struct WindowJobs(Receiver<Job>);

impl WindowJobs {
    /// Does what is waiting. The Encoder stands still until then.
    pub fn run(&self) {
        self.0.try_iter().for_each(|job| job());
    }
}

impl SurfaceSource {
    pub fn new(window: Arc<Window>) -> Self {
        Self { window, jobs: None }
    }

    pub fn delegate(&mut self) -> WindowJobs {
        let (jobs, waiting) = channel();
        self.jobs = Some(jobs);
        WindowJobs(waiting)
    }

    /// With nobody to delegate to, it makes it on this thread.
    pub fn create(&self, instance: &wgpu::Instance) -> Made {
        let delegated = self.jobs.as_ref().and_then(|jobs| {
            let (reply, replied) = channel();
            let there = Self::new(Arc::clone(&self.window));
            let instance = instance.clone();
            jobs.send(Box::new(move || _ = reply.send(there.create(&instance))))
                .ok()?;
            replied.recv().ok()
        });
        delegated.unwrap_or_else(|| {
            (instance.create_surface(Arc::clone(&self.window)))
                .map_err(|error| RenderError::Surface(error.to_string()))
        })
    }
}
