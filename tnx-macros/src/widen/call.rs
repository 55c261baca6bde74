//! Calls. The macro knows no types, so a method's widened form is looked up on a plain value of the
//! receiver's type, and a function's on the type that `#[wide]` gives its name.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, ExprRange, Ident, Member};

use super::analysis::{below_end, is_capitalised, may_write};
use super::expression::operate;
use super::sugar::desugar;
use super::widener::{Kind, Widener, support};
use crate::emit::{private, private_at};
use crate::syntax::{bare, is_among};

const PRIMITIVES: &[&str] = &[
    "bool", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize", "f32",
];

/// A trait that gives every type a method `name` whose only effect is advice. A real one wins.
fn advice(name: &Ident, receiver: &TokenStream, arity: usize) -> TokenStream {
    let p = private();
    let types: Vec<_> = (0..arity).map(|at| format_ident!("__A{at}")).collect();
    code! {
        trait __NotWide {
            fn #name<__J: #p::Isa, __R: #p::Lane, #(#types),*>(#receiver _: #p::Mask<__J>, #(_: #types),*) -> #p::Varying<__R, __J>
            where
                Self: #p::widened::Widens,
            {
                #p::widened::unset()
            }
        }
        impl<__T> __NotWide for __T {}
    }
}

/// In the context of the generated call, so that an error in that call points at `name`.
fn prefixed(prefix: &str, name: &Ident) -> Ident {
    format_ident!(
        "{prefix}{}",
        name,
        span = name.span().resolved_at(Span::mixed_site())
    )
}

impl Widener<'_> {
    fn argument(&mut self, argument: &Expr) -> TokenStream {
        let argument = bare(argument);
        match (argument, self.kind_of(argument)) {
            (Expr::Reference(borrow), _) if self.kind_of(&borrow.expr) == Some(Kind::Tick) => {
                borrow.expr.to_token_stream()
            }
            (Expr::Reference(borrow), _) if borrow.mutability.is_some() => {
                self.borrow(&borrow.expr)
            }
            (_, Some(Kind::Tick)) => argument.to_token_stream(),
            (_, Some(Kind::Borrowed)) => {
                let adapt = support("FromBorrow", argument.span());
                let borrow = self.borrow(argument);
                code!(#adapt::from_borrow(#borrow))
            }
            _ => self.value(argument),
        }
    }

    /// Evaluates `arguments` into a tuple, and returns it with its elements.
    fn arguments<'e>(
        &mut self,
        arguments: impl IntoIterator<Item = &'e Expr>,
    ) -> (TokenStream, Vec<TokenStream>) {
        let values: Vec<_> = arguments
            .into_iter()
            .map(|argument| self.argument(argument))
            .collect();
        let elements = (0..values.len())
            .map(syn::Index::from)
            .map(|at| code!(__arguments.#at));
        (code!((#(#values,)*)), elements.collect())
    }

    pub(super) fn call(&mut self, call: &ExprCall) -> TokenStream {
        let function = match bare(&call.func) {
            Expr::Path(path) if self.kind_of(&call.func).is_none() => path,
            other => return self.refuse(other, "a call of a closure or a function pointer"),
        };
        let segments: Vec<_> = function.path.segments.iter().collect();
        let last = segments[segments.len() - 1];
        let span = function.span();
        if last.ident == "Some" {
            let some = support("some", span);
            let values = self.values(&call.args);
            return code_at!(span => #some(#(#values),*));
        }
        if last.ident == "Ok" || last.ident == "Err" {
            return self.refuse(function, "a `Result`");
        }
        if is_capitalised(&last.ident) {
            let members = call
                .args
                .iter()
                .enumerate()
                .map(|(at, value)| (code!(), Member::from(at), value));
            return self.build(&function.path, members.collect(), None);
        }
        if !last.arguments.is_none() {
            return self.refuse(&last.arguments, "a generic function");
        }
        let owner = segments.len().checked_sub(2).map(|at| &segments[at].ident);
        let is_primitive = owner.is_some_and(|owner| is_among(owner, PRIMITIVES));
        if function.qself.is_some() || is_primitive || owner.is_some_and(is_capitalised) {
            return self.associated_call(function, call, !is_primitive);
        }

        // The inner import hides the outer one only if the function has a type of its name.
        let p = private_at(span);
        let (arguments, _) = self.arguments(&call.args);
        let called = code_at!(span => __Callee::call(__exec, __arguments));
        code!(match #arguments {
            __arguments => {
                use #p::widened::NotWide as __Callee;
                { use #function as __Callee; #called }
            }
        })
    }

    fn associated_call(
        &mut self,
        function: &ExprPath,
        call: &ExprCall,
        advise: bool,
    ) -> TokenStream {
        let mut wide = function.clone();
        let Some(last) = wide.path.segments.last_mut() else {
            return TokenStream::new();
        };
        last.ident = format_ident!("__widefn_{}", last.ident, span = last.ident.span());
        let advice = advise.then(|| advice(&last.ident, &code!(), call.args.len()));
        let (arguments, elements) = self.arguments(&call.args);
        let called = code_at!(function.span() => #wide(__exec, #(#elements),*));
        code!(match #arguments { __arguments => { #advice #called } })
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> TokenStream {
        let receiver = bare(&call.receiver);
        let name = &call.method;
        let span = call.method.span();
        if self.is_search(receiver) && name == "count" {
            let search = self.search(receiver);
            return code_at!(span => (#search).count());
        }
        if self.is_search(&Expr::MethodCall(call.clone())) {
            return self.refuse(name, "a search anywhere but in a `for` or before `count`");
        }
        match self.kind_of(receiver) {
            Some(Kind::Tick) if name == "nearest_where" => return self.nearest_where(call),
            Some(Kind::Tick) => return self.tick_call(call, &Vec::from_iter(&call.args)),
            _ => {}
        }
        if let (Expr::Range(range), Some(value)) =
            (receiver, call.args.first().filter(|_| name == "contains"))
        {
            return self.range_contains(range, value, span);
        }
        if let Some(choice) = desugar(call, self.is_found(receiver)) {
            return self.value(&choice);
        }
        if name == "clone" && call.args.is_empty() {
            return self.read(receiver);
        }
        if let Some(turbofish) = call.turbofish.as_ref().filter(|_| name != "to_num") {
            return self.refuse(turbofish, "a generic method");
        }

        // Any other method of a seen entity is the entity's own.
        let is_unseen = self.is_seen(receiver) && name != "handle";
        let place = self.place(receiver).filter(|_| !is_unseen);
        let this = match &place {
            Some(place) => place.read(),
            None if is_unseen => {
                let value = self.read(receiver);
                self.unseen(receiver, value)
            }
            None if self.is_uniform(receiver) => {
                code_at!(span => (#receiver).__splat_receiver::<__I>())
            }
            None => self.value(receiver),
        };
        let wide = prefixed("__wide_", name);
        let blank_of = support("blank_of", span);
        let (arguments, elements) = self.arguments(&call.args);
        let advice = advice(&wide, &code!(&self,), elements.len() + 1);
        let mut called = code_at!(span => {
            let __blank = #blank_of(&__receiver);
            __blank.#wide(__exec, &mut __receiver, #(#elements),*)
        });
        if let Some(types) = call.turbofish.as_ref().map(|turbofish| &turbofish.args) {
            let p = private();
            called = code!({ let __number: #p::Varying<#types, __I> = #called; __number });
        }

        // The method may have taken `&mut self`. If it has not, the write is of the same value and
        // vanishes; but then the arguments may have changed the place, which must keep that.
        let (setup, write_back) = place.map_or_else(Default::default, |place| {
            let p = private();
            let current = place.read();
            let value = if call.args.iter().any(may_write) {
                code!(#p::Varying::select(__receiver.equals(__before), #current, __receiver))
            } else {
                code!(__receiver)
            };
            let write = if place.is_direct() {
                code!(#current = #value;)
            } else {
                place.write(&value)
            };
            (place.setup, write)
        });
        code!({
            #setup
            let __before = #this;
            let mut __receiver = __before;
            let __returned = match #arguments { __arguments => { #advice #called } };
            #write_back
            __returned
        })
    }

    fn range_contains(&mut self, range: &ExprRange, value: &Expr, span: Span) -> TokenStream {
        let name = self.fresh("contained");
        let mut bounds = TokenStream::new();
        let mut tests = Vec::new();
        for (bound, operator) in [(&range.start, "ge"), (&range.end, below_end(range.limits))] {
            let Some(bound) = bound else { continue };
            let limit = self.fresh("limit");
            let bound = self.value(bound);
            bounds.extend(code!(let #limit = #bound;));
            tests.push(operate(operator, span, &[code!(#name), code!(#limit)]));
        }
        let value = self.read(value);
        match (tests.into_iter()).reduce(|a, b| operate("bitand", span, &[a, b])) {
            Some(test) => code!({ #bounds let #name = #value; #test }),
            None => self.refuse(range, "a range without bounds"),
        }
    }
}
