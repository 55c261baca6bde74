//! Hashes the tokens of hooks and of what they may call, so that peers can compare their code.
//!
//! Comments, attributes that change no result, and what `rustfmt` changes reach no hash.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Attribute, Block, Expr, ExprClosure, Ident, ImplItem, ItemImpl};
use syn::{Signature, Stmt, Type};

use crate::emit::{cfgs, private, submit};
use crate::signature::parameter_of;
use crate::syntax::ends_in;

/// The scope of a free function, and that of a method whose type is unknown.
const FREE: &str = "";
const ANY_TYPE: &str = ".";

/// Registers the functions and constants of a block. `owner` is the checked type, if it has hooks.
pub(crate) fn block(block: &ItemImpl, owner: Option<&TokenStream>) -> TokenStream {
    let scope = last_name(&block.self_ty).unwrap_or_else(|| ANY_TYPE.to_owned());
    let items = block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(method) => Some(function(&scope, &method.attrs, &method.sig, &method.block)),
        ImplItem::Const(constant) => {
            let words = words_of(&constant.expr);
            Some(entry(&scope, &constant.attrs, &constant.ident, &words, &[]))
        }
        _ => None,
    });
    register(&scope, owner, &items.collect())
}

/// Registers a free function.
pub(crate) fn free(attributes: &[Attribute], signature: &Signature, body: &Block) -> TokenStream {
    register(FREE, None, &function(FREE, attributes, signature, body))
}

/// Registers a method whose block no macro sees, as an item of that block.
pub(crate) fn method(attributes: &[Attribute], signature: &Signature, body: &Block) -> TokenStream {
    let name = format_ident!("__code_{}", signature.ident);
    let entry = function(ANY_TYPE, attributes, signature, body);
    let cfgs = cfgs(attributes);
    let submission = register(ANY_TYPE, None, &entry);
    code!(#cfgs #[allow(dead_code, non_upper_case_globals)] const #name: () = { #submission };)
}

fn register(scope: &str, owner: Option<&TokenStream>, entries: &TokenStream) -> TokenStream {
    let p = private();
    let code = code!(#p::Code::new(#scope, &[#entries]));
    submit(&match owner {
        Some(owner) => code!(#code.of::<#owner>()),
        None => code,
    })
}

fn last_name(ty: &Type) -> Option<String> {
    match ty {
        Type::Group(group) => last_name(&group.elem),
        Type::Path(path) => Some(path.path.segments.last()?.ident.to_string()),
        _ => None,
    }
}

fn function(
    scope: &str,
    attributes: &[Attribute],
    signature: &Signature,
    body: &Block,
) -> TokenStream {
    let mut body = body.clone();
    Unbrace.visit_block_mut(&mut body);
    let periods = attributes.iter().filter(|it| ends_in(it.path(), "every"));
    let periods = periods.filter_map(|attribute| attribute.parse_args::<TokenStream>().ok());
    let parameters = &signature.inputs;
    let words = words_of(&code!(#(#periods)* (#parameters) #body));
    let engine = ["Context", "Tick"].map(|ty| parameter_of(signature, ty, true));
    let engine: Vec<Ident> = engine.into_iter().flatten().collect();
    entry(scope, attributes, &signature.ident, &words, &engine)
}

fn entry(
    scope: &str,
    attributes: &[Attribute],
    name: &Ident,
    words: &[String],
    engine: &[Ident],
) -> TokenStream {
    let p = private();
    let cfgs = cfgs(attributes);
    let name = name.to_string();
    let hash = hash(std::iter::once(&name).chain(words));
    let mut uses: Vec<_> = (0..words.len())
        .filter_map(|at| item_used(words, at, scope, engine))
        .collect();
    uses.sort_unstable();
    uses.dedup();
    let uses = uses.iter().map(|(scope, name)| code!((#scope, #name)));
    let has = |name| attributes.iter().any(|it| ends_in(it.path(), name));
    let is_marked = has("receive") || has("total");
    code!(#cfgs #p::CodeItem { name: #name, is_marked: #is_marked, hash: #hash, uses: &[#(#uses),*] },)
}

/// FNV-1a, with a byte that no text has after each word.
fn hash<'a>(words: impl Iterator<Item = &'a String>) -> u64 {
    let bytes = words.flat_map(|word| word.bytes().chain([0xff]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// The scope and name of the function or associated constant that a word names, as far as tokens tell.
/// The methods of the `engine`'s parameters are not the game's.
fn item_used<'a>(
    words: &'a [String],
    at: usize,
    own: &'a str,
    engine: &[Ident],
) -> Option<(&'a str, &'a str)> {
    let before = |steps: usize| at.checked_sub(steps).map_or("", |at| words[at].as_str());
    let is_called = words.get(at + 1).is_some_and(|next| next == "(");
    let name = words[at].as_str();
    if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return None;
    }
    let scope = match [before(3), before(2), before(1)] {
        ["Self", ":", ":"] => own,
        [ty, ":", ":"] if ty.starts_with(char::is_uppercase) => ty,
        _ if !is_called => return None,
        [_, "self", "."] => own,
        [_, receiver, "."] if engine.iter().any(|own| own == receiver) => return None,
        [_, receiver, "."] if receiver != "." => ANY_TYPE,
        _ => FREE,
    };
    Some((scope, name))
}

fn words_of(tokens: &impl ToTokens) -> Vec<String> {
    let mut words = Vec::new();
    add_words(tokens.to_token_stream(), &mut words);
    words
}

fn add_words(tokens: TokenStream, words: &mut Vec<String>) {
    for token in tokens {
        let TokenTree::Group(group) = token else {
            words.push(token.to_string());
            continue;
        };
        let [open, close] = match group.delimiter() {
            Delimiter::Parenthesis => ["(", ")"],
            Delimiter::Brace => ["{", "}"],
            Delimiter::Bracket => ["[", "]"],
            Delimiter::None => {
                add_words(group.stream(), words);
                continue;
            }
        };
        let is_attribute = open == "[" && words.last().is_some_and(|last| last == "#");
        if is_attribute && !group.stream().to_string().starts_with("cfg") {
            words.pop();
            continue;
        }
        words.push(open.to_owned());
        add_words(group.stream(), words);
        words.pop_if(|last| last == "," || last == ";");
        words.push(close.to_owned());
    }
}

/// Takes away the braces that `rustfmt` puts around a long arm or closure.
struct Unbrace;

fn unbrace(body: &mut Expr) {
    while let Expr::Block(braced) = body
        && braced.label.is_none()
    {
        *body = match &braced.block.stmts[..] {
            [Stmt::Expr(only, _)] => only.clone(),
            [Stmt::Macro(only)] => Expr::Verbatim(only.mac.to_token_stream()),
            _ => return,
        };
    }
}

impl VisitMut for Unbrace {
    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        unbrace(&mut arm.body);
        arm.comma = Some(Default::default());
        visit_mut::visit_arm_mut(self, arm);
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut ExprClosure) {
        unbrace(&mut closure.body);
        visit_mut::visit_expr_closure_mut(self, closure);
    }
}
