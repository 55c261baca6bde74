//! Makes `receiver.method()` into `receiver.method::<Self>()`, since `Tick` and `Context` do not know
//! whose hook they are in.

use proc_macro2::TokenTree;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, ExprMethodCall, Ident, Macro};

use crate::syntax::is_variable;
use crate::tokens::map_method_calls;

pub(crate) fn fill_in_self(body: &mut Block, receiver: Option<&Ident>, method: &str) {
    if let Some(receiver) = receiver {
        FillInSelf { receiver, method }.visit_block_mut(body);
    }
}

struct FillInSelf<'a> {
    receiver: &'a Ident,
    method: &'a str,
}

impl VisitMut for FillInSelf<'_> {
    fn visit_expr_method_call_mut(&mut self, call: &mut ExprMethodCall) {
        let is_wanted = is_variable(&call.receiver, self.receiver) && call.method == self.method;
        if is_wanted && call.turbofish.is_none() {
            call.turbofish = Some(syn::parse_quote_spanned!(call.method.span()=> ::<Self>));
        }
        visit_mut::visit_expr_method_call_mut(self, call);
    }

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        let tokens = std::mem::take(&mut mac.tokens);
        mac.tokens = map_method_calls(tokens, self.receiver, &|method, next| match next {
            Some(TokenTree::Group(arguments)) if method == self.method => {
                Some(quote::quote_spanned!(arguments.span()=> #method::<Self>))
            }
            _ => None,
        });
    }
}
