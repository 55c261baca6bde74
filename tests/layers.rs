//! Reads the workspace's sources, and checks that imports run one way.
//!
//! An import is any path that leads to another file of the same crate. It is followed through
//! re-exports to the file that defines the name. Test code may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, Token, UseTree, Visibility};

/// The layers of `tnx-core`, lowest first.
const LAYERS: [&str; 8] = [
    "base", "schema", "storage", "sim", "present", "history", "runtime", "world",
];

/// A module's path from the root of its crate, or a path as it is written.
type Names = Vec<String>;

/// What one file defines and names.
#[derive(Default)]
struct Source {
    defined: BTreeSet<String>,
    /// The path behind each name that a `use` brings in. A glob's name is `*`.
    brought: Vec<(String, Names)>,
    /// The paths in its code and its private imports.
    named: Vec<Names>,
    /// How many inline modules the visit is inside.
    depth: usize,
}

fn is_test(attributes: &[Attribute]) -> bool {
    let mut lists = attributes
        .iter()
        .filter_map(|it| it.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

fn flatten(tree: &UseTree, mut path: Names, found: &mut Vec<(String, Names)>) {
    let (name, last) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return flatten(&step.tree, path, found);
        }
        UseTree::Group(group) => {
            return group
                .items
                .iter()
                .for_each(|tree| flatten(tree, path.clone(), found));
        }
        UseTree::Glob(_) => return found.push(("*".to_owned(), path)),
        UseTree::Name(leaf) => (None, &leaf.ident),
        UseTree::Rename(leaf) => (Some(leaf.rename.to_string()), &leaf.ident),
    };
    path.extend((last != "self").then(|| last.to_string()));
    found.extend(name.or(path.last().cloned()).map(|name| (name, path)));
}

impl Source {
    fn name(&mut self, mut path: Names) {
        // Seen from the file, an inline module's `super` is the file itself.
        let inward = path
            .iter()
            .take(self.depth)
            .take_while(|step| *step == "super");
        path.drain(..inward.count());
        self.named.push(path);
    }
}

impl Visit<'_> for Source {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Mod(it) if is_test(&it.attrs) => return,
            Item::Use(it) if is_test(&it.attrs) => return,
            Item::Use(it) => {
                let mut found = Vec::new();
                flatten(&it.tree, Names::new(), &mut found);
                for (name, path) in found {
                    if matches!(it.vis, Visibility::Inherited) {
                        self.name(path.clone());
                    }
                    self.brought
                        .extend((self.depth == 0).then_some((name, path)));
                }
                return;
            }
            Item::Const(it) => Some(&it.ident),
            Item::Enum(it) => Some(&it.ident),
            Item::Fn(it) => Some(&it.sig.ident),
            Item::Macro(it) => it.ident.as_ref(),
            Item::Static(it) => Some(&it.ident),
            Item::Struct(it) => Some(&it.ident),
            Item::Trait(it) => Some(&it.ident),
            Item::Type(it) => Some(&it.ident),
            _ => None,
        };
        self.defined.extend(name.map(ToString::to_string));
        if let Item::Impl(it) = item {
            // `#[easy_ext::ext(Name)]` defines a trait.
            let is_ext = |it: &&Attribute| it.path().segments[0].ident == "easy_ext";
            let names = it.attrs.iter().filter(is_ext);
            let names = names.map(|it| it.parse_args::<syn::Ident>().unwrap().to_string());
            self.defined.extend(names);
        }
        let inline = usize::from(matches!(item, Item::Mod(_)));
        self.depth += inline;
        visit::visit_item(self, item);
        self.depth -= inline;
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Names = path
            .segments
            .iter()
            .map(|it| it.ident.to_string())
            .collect();
        // A lone lower-case name is mostly a variable.
        if names.len() > 1 || names[0].starts_with(char::is_uppercase) {
            self.name(names);
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments
            .iter()
            .flatten()
            .for_each(|it| self.visit_expr(it));
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

#[derive(Default)]
struct Crate(BTreeMap<Names, Source>);

impl Crate {
    fn read(name: &str) -> Self {
        let mut sources = Self::default();
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        sources.read_folder(&root.join(name).join("src"), &[]);
        sources
    }

    fn read_folder(&mut self, folder: &Path, parent: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let mut module = parent.to_vec();
            module.extend((!matches!(stem, "mod" | "lib")).then(|| stem.to_owned()));
            if stem == "tests" {
                continue;
            } else if path.is_dir() {
                self.read_folder(&path, &module);
            } else if path.extension().is_some_and(|it| it == "rs") {
                self.add(module, &fs::read_to_string(&path).unwrap());
            }
        }
    }

    fn add(&mut self, module: Names, text: &str) {
        let mut source = Source::default();
        source.visit_file(&syn::parse_file(text).unwrap());
        self.0.insert(module, source);
    }

    /// The file that `path` leads to from `from`, if that is in this crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Names> {
        let mut module = from.to_vec();
        for (at, step) in path.iter().enumerate() {
            let child = [&module[..], &path[at..=at]].concat();
            match step.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => return self.find(module, &path[at..], at > 0),
            }
        }
        Some(module)
    }

    /// The same for a path that starts with an item of `module`, as it must if `is_qualified`.
    fn find(&self, module: Names, path: &[String], is_qualified: bool) -> Option<Names> {
        let source = self.0.get(&module)?;
        if source.defined.contains(&path[0]) {
            return Some(module);
        }
        for (name, target) in &source.brought {
            if *name == path[0] && target[0] != *name {
                return self.resolve(&module, &[target, &path[1..]].concat());
            }
        }
        let globs = source
            .brought
            .iter()
            .filter(|(name, _)| is_qualified && name == "*");
        let mut globbed = globs.filter_map(|(_, target)| self.resolve(&module, target));
        let owner = globbed.find(|other| self.0[other].defined.contains(&path[0]));
        // What is left, a macro has defined. Exported macros lie at the root, whoever defines them.
        owner.or((is_qualified && !module.is_empty()).then_some(module))
    }

    /// Each file, a file that it imports, and a path by which it does.
    fn imports(&self) -> impl Iterator<Item = (&Names, Names, &Names)> {
        self.0.iter().flat_map(move |(from, source)| {
            let all = source.named.iter();
            let all = all.filter_map(move |path| Some((from, self.resolve(from, path)?, path)));
            all.filter(|(from, to, _)| *from != to)
        })
    }

    /// The imports that close a circle among the files and subfolders of some folder.
    fn circles(&self) -> BTreeSet<String> {
        let mut edges = BTreeMap::new();
        for (from, to, path) in self.imports() {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            // A folder's own `mod.rs` is one of its files.
            let sibling = |module: &Names| {
                let own = module.get(shared).map_or("mod", String::as_str);
                format!("{}/{own}", module[..shared].join("/"))
            };
            edges.insert((sibling(from), sibling(&to)), describe(from, path));
        }
        let leads = |from: &String, to: &String| {
            let mut reached = vec![from];
            let mut next = 0;
            while let Some(&at) = reached.get(next) {
                for (_, beyond) in edges.keys().filter(|(start, _)| start == at) {
                    reached.extend((!reached.contains(&beyond)).then_some(beyond));
                }
                next += 1;
            }
            reached.contains(&to)
        };
        let closing = edges.iter().filter(|((from, to), _)| leads(to, from));
        closing.map(|(_, import)| import.clone()).collect()
    }

    /// The imports from a layer into a higher one. A file outside the layers is above them all.
    fn upward(&self) -> BTreeSet<String> {
        let height = |module: &Names| {
            let layer = LAYERS
                .iter()
                .position(|layer| module.first().is_some_and(|it| it == layer));
            layer.unwrap_or(LAYERS.len())
        };
        let upward = self
            .imports()
            .filter(|(from, to, _)| height(to) > height(from));
        upward.map(|(from, _, path)| describe(from, path)).collect()
    }
}

fn describe(from: &Names, path: &Names) -> String {
    format!("{} names {}", from.join("/"), path.join("::"))
}

#[test]
fn no_layer_of_the_core_imports_a_higher_one() {
    let core = Crate::read("tnx-core");
    let folders = core.0.keys().filter(|module| module.len() > 1);
    let folders: BTreeSet<&str> = folders.map(|module| module[0].as_str()).collect();
    assert_eq!(folders, LAYERS.into(), "each folder must be a layer");
    let upward = core.upward();
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_crate_has_an_import_circle() {
    let entries = fs::read_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut circles = BTreeMap::new();
    for name in names
        .filter(|name| name.starts_with("tnx-") || name == "cargo-tnx")
        .chain([".".to_owned()])
    {
        let found = Crate::read(&name).circles();
        circles.extend((!found.is_empty()).then_some((name, found)));
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn an_import_is_found_behind_a_re_export() {
    let mut sample = Crate::default();
    for (module, text) in [
        ("", "pub use runtime::Context;"),
        ("runtime", "pub use context::Context;"),
        ("runtime context", "pub struct Context(crate::sim::Sim);"),
        ("sim", "use crate::Context; pub struct Sim;"),
    ] {
        sample.add(module.split_whitespace().map(str::to_owned).collect(), text);
    }
    assert_eq!(
        sample.upward(),
        ["sim names crate::Context".to_owned()].into()
    );
    assert_eq!(sample.circles().len(), 2);
}
