//! A dedicated server's reports to Agones. They are nothing without the `agones` feature, or outside
//! one of its pods.

use tnx_core::Result;

#[derive(Default)]
pub(super) struct Fleet(#[cfg(feature = "agones")] Option<tnx_net::fleet::Agones>);

#[cfg(feature = "agones")]
impl Fleet {
    /// Call it once the socket is open.
    pub fn start(is_dedicated: bool) -> Result<Self> {
        let found = is_dedicated.then(tnx_net::fleet::Agones::from_env);
        let agones = found.transpose().map_err(tnx_core::Error::other)?.flatten();
        agones.iter().for_each(|agones| agones.ready());
        Ok(Self(agones))
    }

    pub fn beat(&self) {
        self.0.iter().for_each(|agones| agones.beat());
    }

    pub fn shut_down(&mut self) {
        if let Some(Err(error)) = self.0.take().map(|agones| agones.shutdown()) {
            tracing::warn!("{error}");
        }
    }
}

#[cfg(not(feature = "agones"))]
impl Fleet {
    pub fn start(is_dedicated: bool) -> Result<Self> {
        if is_dedicated && std::env::var_os("AGONES_SDK_HTTP_PORT").is_some() {
            tracing::warn!("Agones will hear nothing: turn on the `agones` feature of tnx");
        }
        Ok(Self())
    }

    pub fn beat(&self) {}

    pub fn shut_down(&mut self) {}
}
