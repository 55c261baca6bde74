//! Authority state: records, `SyncVar`, `SyncList`, the sweep, and the schema that peers compare.

mod fingerprints;
