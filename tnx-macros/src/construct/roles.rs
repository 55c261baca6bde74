//! Tells the flow which of its traits a construct implements, so that implementing one is enough.

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::emit::{enclosed, private, submit};

pub(crate) fn declare_roles(input: &DeriveInput) -> TokenStream {
    if !input.generics.params.is_empty() {
        return TokenStream::new();
    }
    let p = private();
    let ident = &input.ident;
    let probe = code!(#p::RoleProbe::<#ident>);
    let submission = submit(&code!(#p::Roles::of::<#ident>(
        #probe::MODE, #probe::SPAWNING, #probe::LOBBY, #probe::RESPAWN, #probe::TEAMS, #probe::REBUILD,
    )));
    enclosed(&[], &code!(use #p::NoRoles as _; #submission))
}
