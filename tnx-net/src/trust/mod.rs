//! Who a server is, and who may join it.

mod admission;
mod code;
mod crypto;
mod files;
mod identity;
mod refusal;
mod server_check;
mod text;
mod token;

pub use admission::{Admission, Credential};
pub use code::Code;
pub(crate) use crypto::{digest, provider};
pub use crypto::{random_secret, secrets_match};
pub use identity::{Fingerprint, Identity};
pub use refusal::Refusal;
pub(crate) use server_check::NEW_IDENTITY;
pub use server_check::ServerCheck;
pub use text::printable;
pub use token::TokenKey;
