//! Tells the flow which of its traits a construct implements, so that implementing one is enough.

use proc_macro2::TokenStream;
use syn::Ident;

use crate::emit::{enclosed, private, submit};

pub(super) fn declare_roles(ident: &Ident) -> TokenStream {
    let p = private();
    let probe = code!(#p::RoleProbe::<#ident>);
    let submission = submit(&code!(#p::Roles::of::<#ident>(
        #probe::MODE, #probe::SPAWNING, #probe::LOBBY, #probe::RESPAWN, #probe::TEAMS, #probe::REBUILD,
    )));
    enclosed(&[], &code!(use #p::NoRoles as _; #submission))
}
