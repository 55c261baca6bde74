//! A construct type's fields, as far as they can be told without a construct.

use super::{ConstructInfo, Reader};

impl ConstructInfo {
    /// The path of each field that is simulation state, and the words in its emptiest value.
    pub(crate) fn outline(&self) -> Vec<(String, usize)> {
        static ZEROS: [u32; 1 << 14] = [0; _];
        let (mut sample, mut fields) = ((self.new_values)(), Vec::new());
        let sample = sample.any_mut();
        sample.insert_blank(0);
        // Zeros empty every collection, so that the type's `Default` is no part of its outline.
        // A field that they cannot fill stays blank.
        let _ = sample.decode(0, &mut Reader::new(&ZEROS));
        sample.describe(0, &mut |path, words, _| {
            fields.push((path.to_string(), words.len()))
        });
        fields
    }
}
