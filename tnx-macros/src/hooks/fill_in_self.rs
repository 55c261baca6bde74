//! Makes `receiver.method()` into `receiver.method::<Self>()`, since `Tick` and `Context` do not know
//! whose hook they are in.

use proc_macro2::{Group, TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprMethodCall, Ident, Macro};

pub(crate) struct FillInSelf {
    pub receiver: Option<Ident>,
    pub method: &'static str,
}

impl FillInSelf {
    fn in_tokens(&self, tokens: TokenStream) -> TokenStream {
        let mut filled: Vec<TokenTree> = Vec::new();
        for token in tokens {
            let TokenTree::Group(group) = token else {
                filled.push(token);
                continue;
            };
            if let [
                ..,
                TokenTree::Ident(receiver),
                TokenTree::Punct(dot),
                TokenTree::Ident(method),
            ] = &filled[..]
                && Some(receiver) == self.receiver.as_ref()
                && dot.as_char() == '.'
                && method == self.method
            {
                filled.extend(quote::quote_spanned!(group.span()=> ::<Self>));
            }
            let mut inner = Group::new(group.delimiter(), self.in_tokens(group.stream()));
            inner.set_span(group.span());
            filled.push(inner.into());
        }
        filled.into_iter().collect()
    }
}

impl VisitMut for FillInSelf {
    fn visit_expr_method_call_mut(&mut self, call: &mut ExprMethodCall) {
        if let (Some(name), Expr::Path(receiver)) = (&self.receiver, &*call.receiver)
            && receiver.path.is_ident(name)
            && call.method == self.method
            && call.turbofish.is_none()
        {
            call.turbofish = Some(syn::parse_quote_spanned!(call.method.span()=> ::<Self>));
        }
        visit_mut::visit_expr_method_call_mut(self, call);
    }

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        mac.tokens = self.in_tokens(std::mem::take(&mut mac.tokens));
    }
}
