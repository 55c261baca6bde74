/// How many frames the Encoder has drawn, and the bytes that they uploaded.
#[derive(Clone, Copy, Default)]
pub(crate) struct Uploads {
    pub frames: u64,
    pub bytes: u64,
}
