/// How many frames the Encoder has drawn, and the bytes that they uploaded.
#[derive(Clone, Copy, Default)]
pub(crate) struct Uploads {
    pub frames: u64,
    pub bytes: u64,
    /// The GPU's time for a recent one.
    #[cfg(feature = "render")]
    pub pass_ms: Option<tnx_render::PassTimes>,
}
