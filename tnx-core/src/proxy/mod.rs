//! `FieldProxy`: columns that read like a struct's fields, at one lane or many.

mod cursor;
mod field_proxy;
mod kernel;
mod width;

pub use cursor::Cursor;
pub use field_proxy::FieldProxy;
pub use kernel::Kernel;
pub(crate) use kernel::run_kernel;
pub use width::{Scalar, Wide, WideMask, Width};
