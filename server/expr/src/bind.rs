//! Says for each name in a tree whether the expression binds it, or reads it from outside.
//!
//! In `for line in order.lines return line.price * rate`, `order.lines` and `rate` are free reads, and `line.price` is
//! a read of a local. JUEL binds nothing, so all its reads are free.

use std::ops::Range;

use crate::feel::Function;
use crate::scopes::Scopes;
use crate::tree::{Call, Expr, Ident, LoopKind, NodeId};
use crate::{Language, Name, Tree};

/// The names that an expression uses, each list in the order of the text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Names<'t> {
    pub reads: Vec<Read<'t>>,
    pub calls: Vec<CallSite<'t>>,
}

impl<'t> Names<'t> {
    /// The reads that come, or may come, from outside the expression.
    pub fn free_reads(&self) -> impl Iterator<Item = &Read<'t>> {
        self.reads.iter().filter(|read| !matches!(read.binding, Binding::Local(_)))
    }
}

/// One use of a variable, with the fields that are read from it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Read<'t> {
    /// The variable, then its fields. It is never empty, and ends before an index, a filter or a method.
    pub path: Vec<Name<'t>>,
    pub binding: Binding,
    /// The whole path.
    pub node: NodeId,
}

impl<'t> Read<'t> {
    pub fn variable(&self) -> &Name<'t> {
        &self.path[0]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// It is looked up outside the expression.
    Free,
    /// It stands in a filter, so it is a field of the item if that has one, and else free.
    FieldOrFree,
    Local(Local),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Local {
    pub kind: LocalKind,
    /// Where the name is given. `item` and `partial` have no such place.
    pub definition: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LocalKind {
    /// Of `for`, `some` or `every`.
    Iterator,
    Parameter,
    /// An earlier entry of a context.
    Entry,
    /// A filter's `item`.
    Item,
    /// The results that a `for` has so far.
    Partial,
}

/// One call of a function or method.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallSite<'t> {
    /// In JUEL, with its prefix if it has one.
    pub name: Name<'t>,
    /// Its receiver and arguments.
    pub call: &'t Call,
    /// Set if the expression itself defines the function.
    pub local: Option<Local>,
    pub node: NodeId,
}

impl CallSite<'_> {
    /// Whether the engine must provide the function: it is no method, and the expression does not define it.
    pub fn is_free(&self) -> bool {
        self.call.receiver.is_none() && self.local.is_none()
    }
}

impl Tree {
    /// Binds every name.
    pub fn names(&self) -> Names<'_> {
        let mut binder = Binder { tree: self, names: Names::default(), scopes: Scopes::new(), filters: 0 };
        binder.visit(self.root());
        binder.names
    }
}

struct Binder<'t> {
    tree: &'t Tree,
    names: Names<'t>,
    /// With each local, whether it is written as a function.
    scopes: Scopes<'t, (Local, bool)>,
    /// How many filters are around the current node.
    filters: usize,
}

impl<'t> Binder<'t> {
    fn visit(&mut self, id: NodeId) {
        let (tree, mark) = (self.tree, self.scopes.enter());
        if !matches!(tree[id], Expr::Group(_))
            && let Some(path) = tree.path(id)
        {
            return self.read(id, path);
        }
        match &tree[id] {
            Expr::Call(call) => self.call(id, call),
            &Expr::Index { of, index } if tree.language() != Language::Juel => {
                self.visit(of);
                self.scopes.bind("item", (Local { kind: LocalKind::Item, definition: None }, false));
                self.filters += 1;
                self.visit(index);
                self.filters -= 1;
            }
            Expr::Context(entries) => {
                for &(key, value) in entries {
                    self.visit(value);
                    self.define(key, LocalKind::Entry, matches!(tree[tree.ungrouped(value)], Expr::Function { .. }));
                }
            }
            Expr::Loop { kind, iterators, body } => {
                // A later list sees an earlier iterator, as the standard has it and the author means it.
                for &(name, list) in iterators {
                    self.visit(list);
                    self.define(name, LocalKind::Iterator, false);
                }
                if *kind == LoopKind::For {
                    self.scopes.bind("partial", (Local { kind: LocalKind::Partial, definition: None }, false));
                }
                self.visit(*body);
            }
            Expr::Function { parameters, body } => {
                parameters.iter().for_each(|&name| self.define(name, LocalKind::Parameter, false));
                self.visit(*body);
            }
            other => other.for_each_child(|child| self.visit(child)),
        }
        self.scopes.leave(mark);
    }

    fn read(&mut self, node: NodeId, mut path: Vec<Name<'t>>) {
        // The field of `order.` is not typed yet.
        path.truncate(path.iter().skip(1).take_while(|field| !field.name.is_empty()).count() + 1);
        let binding = match self.scopes.get(path[0].name) {
            Some((local, _)) => Binding::Local(local.clone()),
            None if self.filters > 0 => Binding::FieldOrFree,
            None => Binding::Free,
        };
        self.names.reads.push(Read { path, binding, node });
    }

    fn call(&mut self, node: NodeId, call: &'t Call) {
        call.receiver.into_iter().for_each(|receiver| self.visit(receiver));
        let name = self.tree.name(call.name);
        // Functions and variables do not hide each other: `{count: count(a), b: count(c)}` calls the built-in twice.
        let local = (self.scopes.get(name.name))
            .filter(|(_, is_function)| {
                call.receiver.is_none() && (*is_function || Function::named(name.name).is_none())
            })
            .map(|(local, _)| local.clone());
        self.names.calls.push(CallSite { name, call, local, node });
        call.arguments.iter().for_each(|argument| self.visit(argument.value));
    }

    fn define(&mut self, ident: Ident, kind: LocalKind, is_function: bool) {
        let Name { name, range } = self.tree.name(ident);
        self.scopes.bind(name, (Local { kind, definition: Some(range) }, is_function));
    }
}

/// The first names of the reads that are not local.
pub(crate) fn variables(text: &str, language: Language) -> Vec<Name<'_>> {
    let tree = Tree::parse(text, language);
    tree.names().free_reads().map(|read| in_text(text, read.variable())).collect()
}

/// The names of the calls that the engine must provide.
pub(crate) fn functions(text: &str, language: Language) -> Vec<Name<'_>> {
    let tree = Tree::parse(text, language);
    tree.names().calls.iter().filter(|call| call.is_free()).map(|call| in_text(text, &call.name)).collect()
}

/// The same name, borrowed from the caller's text and not from the tree's copy.
fn in_text<'t>(text: &'t str, name: &Name<'_>) -> Name<'t> {
    Name { name: &text[name.range.clone()], range: name.range.clone() }
}
