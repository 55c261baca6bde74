//! The procedural macros of tnx. Games use them through the `tnx` crate.

#[macro_use]
mod emit;
mod construct;
mod declare;
mod errors;
mod fingerprint;
mod helper;
mod hooks;
mod input;
mod lanewise;
mod order;
mod receive;
mod sight;
mod signature;
mod syntax;
mod tokens;
mod widen;

use proc_macro::TokenStream;

use declare::Role;

/// Declares a component: a struct whose fields become columns. It derives `Clone`, `Copy`, `Debug`
/// and `PartialEq`, and adds a proxy type named after it, such as `MotionProxy`. To use its
/// constants as patterns, add `#[derive(PartialEq)]` below the attribute.
///
/// | Argument | Meaning |
/// |---|---|
/// | `tier = Cold`, `Static`, `Volatile` or `Temporal` | How it is kept. Required, unless it is `local`. |
/// | `group = Render`, `Phys` or `Logic` | Which systems iterate it. `Logic` by default. |
/// | `local` | Never simulation state: Scalar Update may write it, and a tick cannot read it. |
/// | `name = "..."` | Its name in scenes and saves, where two types would have the same. |
///
/// On an `impl` block it declares the component's own hooks, which run for every entity that has it.
/// They are as an entity's, but may take the entity's other components before `tick`, and may
/// return `false` to take the component out of its `Option`.
#[proc_macro_attribute]
pub fn component(arguments: TokenStream, item: TokenStream) -> TokenStream {
    match syn::parse(item.clone()) {
        Ok(block) => hooks::expand_component(&arguments.into(), block).into(),
        Err(_) => declare::forward(Role::Component, arguments.into(), item.into()).into(),
    }
}

/// Declares an entity type, on a struct of components, and its hooks, on an `impl` block.
///
/// On the struct, `tier = Volatile` or `Static` lowers `Transform` and `Look` to that tier, and
/// `name = "..."` sets the name in scenes and saves.
///
/// The hooks are `pre_physics`, `post_physics` and `scalar_update`, each
/// `fn(&mut self, tick: &Tick)`. They are widened to run on 8 or 16 entities at once, unless marked
/// `#[scalar]`. `#[every(n)]` runs one on an nth of the entities each tick. Other methods of the
/// block may be marked `#[wide]`, `#[receive]` or `#[total]`.
#[proc_macro_attribute]
pub fn entity(arguments: TokenStream, item: TokenStream) -> TokenStream {
    match syn::parse(item.clone()) {
        Ok(block) => hooks::expand(&arguments.into(), block).into(),
        Err(_) => declare::forward(Role::Entity, arguments.into(), item.into()).into(),
    }
}

/// Declares a construct, on a struct, and its hooks, on an `impl` block.
///
/// Its fields are `View`s, `Owned` parts, `SyncVar`s, `SyncList`s, plain `Data`, or marked `#[local]`:
/// of any `Default` type, and never simulation state. `name = "..."` sets its name in scenes and saves.
///
/// The hooks are `post_initialize`, `pre_physics`, `physics_step`, `post_physics`, `scalar_update`
/// and `pre_destroy`, each `fn(&mut self, ctx: &mut Context)`. One may return `tnx::Result<()>`.
/// `authority_update` takes `&mut Authority` instead, and runs only on the authority.
#[proc_macro_attribute]
pub fn construct(arguments: TokenStream, item: TokenStream) -> TokenStream {
    match syn::parse(item.clone()) {
        Ok(block) => construct::expand_hooks(&arguments.into(), block).into(),
        Err(_) => construct::forward(&arguments.into(), &item.into()).into(),
    }
}

/// The second half of `#[construct]`.
#[doc(hidden)]
#[proc_macro_derive(DeriveConstruct, attributes(tnx, was, local, requires))]
pub fn derive_construct(item: TokenStream) -> TokenStream {
    construct::derive_construct(&syn::parse_macro_input!(item)).into()
}

/// Lets a struct or an enum be simulation state in a construct. A `Field` type is that already.
#[proc_macro_derive(Data)]
pub fn data(item: TokenStream) -> TokenStream {
    construct::derive_data(&syn::parse_macro_input!(item)).into()
}

/// Declares an event, which hooks emit with `tick.emit`. Its fields are as a component's.
#[proc_macro_attribute]
pub fn event(arguments: TokenStream, item: TokenStream) -> TokenStream {
    declare::forward(Role::Event, arguments.into(), item.into()).into()
}

/// Declares an effect, which `tick.send` or `ctx.send` sends to one entity or construct. Its fields
/// are as a component's.
#[proc_macro_attribute]
pub fn effect(arguments: TokenStream, item: TokenStream) -> TokenStream {
    declare::forward(Role::Effect, arguments.into(), item.into()).into()
}

/// Declares an order, which a player sends with `ctx.issue`. Its fields are plain data, as a construct's are, and
/// it must implement `Order`. `name = "..."` sets its name in recordings.
#[proc_macro_attribute]
pub fn order(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = order::expand(arguments.into(), &syn::parse_macro_input!(item));
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Marks the method that receives one type of effect: `fn(&mut self, effect: Damage, tick: &Tick)`
/// in an `#[entity] impl` block, or with `ctx: &mut Context` in a `#[construct] impl` block.
#[proc_macro_attribute]
pub fn receive(_: TokenStream, _: TokenStream) -> TokenStream {
    let message = "`#[receive]` goes on a method in an `#[entity]` or `#[construct]` `impl` block";
    emit::error_here(message).into()
}

/// Declares a total, which `ctx.total` reads, on a struct of `i32`, `u32`, `Fixed32`, `Vec3` and
/// arrays of them. In an `#[entity] impl` block, it marks the `fn(&self) -> Living` that gives an
/// entity's share.
#[proc_macro_attribute]
pub fn total(arguments: TokenStream, item: TokenStream) -> TokenStream {
    declare::forward(Role::Total, arguments.into(), item.into()).into()
}

/// Declares a shared value, which every hook can read with `tick.shared`. Its fields are as a
/// component's. With `delay = n`, hooks see each value `n` ticks later.
#[proc_macro_attribute]
pub fn shared(arguments: TokenStream, item: TokenStream) -> TokenStream {
    declare::forward(Role::Shared, arguments.into(), item.into()).into()
}

/// Declares a game's actions, of which each player has one set on every tick. It derives `Clone`,
/// `Copy`, `Debug` and `PartialEq`.
///
/// A field is a `Button`, an `Axis`, or anything that a component's field can be. On the first two,
/// `#[bind(Space, -A, LeftStickX)]` lists the default `Control`s; a minus sign reverses one.
#[proc_macro_attribute]
pub fn input(arguments: TokenStream, item: TokenStream) -> TokenStream {
    input::expand(&arguments.into(), &item.into()).into()
}

/// Lets widened hooks call a function, a method, or every function of an `impl` block. In a block,
/// `#[scalar]` leaves one out.
///
/// A free function's widened form is a hidden type of the same name, so the function cannot share
/// its name with a module beside it.
#[proc_macro_attribute]
pub fn wide(_: TokenStream, item: TokenStream) -> TokenStream {
    helper::expand(item.into()).into()
}

/// Runs an entity's hook one entity at a time, so that it may use any Rust. It goes inside an
/// `#[entity] impl` block.
#[proc_macro_attribute]
pub fn scalar(_: TokenStream, _: TokenStream) -> TokenStream {
    hooks::stray("scalar").into()
}

/// `#[every(n)]` runs an entity's hook on an nth of the entities each tick. It goes inside an
/// `#[entity] impl` block.
#[proc_macro_attribute]
pub fn every(_: TokenStream, _: TokenStream) -> TokenStream {
    hooks::stray("every").into()
}

/// Lets a struct or a fieldless enum be a field of a component. It must be `Clone` and `Copy`.
///
/// `#[was = "old"]` on the type, a field or a variant keeps files with an earlier name loading.
#[proc_macro_derive(Field, attributes(tnx, tnx_derives, was))]
pub fn field(item: TokenStream) -> TokenStream {
    declare::derive(&syn::parse_macro_input!(item)).into()
}

/// Derives the plain and the widened forms of tnx-core's own functions on lanes.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn lanewise(_: TokenStream, item: TokenStream) -> TokenStream {
    lanewise::expand(item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
