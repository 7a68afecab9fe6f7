//! Infers the type of each node, and notes on the way what cannot work.
//!
//! One walk goes up from the leaves. In `for line in lines return line.price * 2` it asks the caller for the type of
//! `lines`, binds `line` to the type of its items, reads the field, and applies the operator. What is unknown stays
//! unknown, and is never a problem.

mod calls;
mod cursor;
mod fields;
mod juel_operators;
mod operators;

use std::ops::Range;

pub use cursor::{ActiveCall, AtCursor};
use rustc_hash::FxHashMap;

use crate::scopes::Scopes;
use crate::tree::{Expr, Ident, LoopKind, NodeId};
use crate::value::Kind;
use crate::{Language, Tree, Type};

/// What the caller knows of the place where an expression stands.
#[derive(Clone)]
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// The type of a variable, or `None` if nothing is known to set it.
    pub variable: &'a dyn Fn(&str) -> Option<Type>,
    /// What unary tests test.
    pub input: Type,
    /// The version of Camunda 8, such as `(8, 5)`. Without it, no function is too new.
    pub version: Option<(u32, u32)>,
    /// FEEL functions that this place has beside the built-in ones, such as a connector's `bpmnError`.
    pub functions: &'a [&'a str],
}

impl<'a> Surroundings<'a> {
    pub fn new(variable: &'a dyn Fn(&str) -> Option<Type>) -> Self {
        Self { variable, input: Type::Unknown, version: None, functions: &[] }
    }
}

/// The types and problems of one tree.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Typed {
    /// The type of the whole expression.
    pub result: Type,
    /// In the order of the text. A text with a syntax error has none.
    pub problems: Vec<Problem>,
    types: FxHashMap<NodeId, Type>,
    /// The names in filters that are, or may be, fields of the item.
    item_fields: FxHashMap<NodeId, bool>,
}

impl Typed {
    pub fn type_of(&self, node: NodeId) -> &Type {
        self.types.get(&node).unwrap_or(&Type::Unknown)
    }

    /// Whether the variable of a [`crate::Binding::FieldOrFree`] read is a field of the item. `None` if the item's type
    /// does not tell.
    pub fn is_item_field(&self, tree: &Tree, read: &crate::Read<'_>) -> Option<bool> {
        let variable = tree.descendants(read.node).find(|&node| matches!(tree[node], Expr::Name(_)))?;
        self.item_fields.get(&variable).map_or(Some(false), |&is_certain| is_certain.then_some(true))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    pub kind: ProblemKind,
    pub range: Range<usize>,
    /// One sentence without a full stop.
    pub message: String,
    /// What to write in place of `range`, if that is evident.
    pub replacement: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    UnknownFunction,
    /// Their count, names or types, or a literal that is no date, time or duration.
    Arguments,
    /// The function came with a later version of Camunda 8.
    TooNew,
    /// Camunda 8 refuses to deploy a tool whose input has this call of `fromAi`.
    FromAi,
    /// An operator, condition, loop or filter cannot work on these types.
    Type,
    /// A closed context lacks the field, and has one nearly like it.
    UnknownField,
    /// A string is compared with a text that it never holds.
    ImpossibleText,
    /// A loop's list reads an earlier iterator of the same loop, which the engine does not bind there.
    EarlierIterator,
}

impl Tree {
    pub fn typed(&self, surroundings: &Surroundings<'_>) -> Typed {
        let mut typed = Inference::run(self, surroundings, None).typed;
        typed.problems.sort_by_key(|problem| problem.range.start);
        if self.error().is_some() {
            typed.problems.clear();
        }
        typed
    }

    /// What an editor needs to know at an offset, also in half-typed text.
    pub fn at_cursor(&self, offset: usize, surroundings: &Surroundings<'_>) -> AtCursor<'_> {
        Inference::run(self, surroundings, Some(offset)).at_cursor
    }
}

/// What a name in scope is bound to.
struct Bound {
    of: Type,
    /// The `function(…)` that a context's entry is.
    function: Option<NodeId>,
    /// How many filters were around the place that binds it.
    filters: usize,
    /// It is an iterator, and the loop's body has not begun.
    is_early: bool,
}

struct Inference<'t, 's> {
    tree: &'t Tree,
    surroundings: &'s Surroundings<'s>,
    scopes: Scopes<'t, Bound>,
    /// The types of the items of the filters around the current node, outermost first.
    items: Vec<Type>,
    input: Type,
    typed: Typed,
    cursor: Option<usize>,
    at_cursor: AtCursor<'t>,
}

impl<'t, 's> Inference<'t, 's> {
    fn run(tree: &'t Tree, surroundings: &'s Surroundings<'s>, cursor: Option<usize>) -> Self {
        let (scopes, items, input) = (Scopes::new(), Vec::new(), surroundings.input.clone());
        let (typed, at_cursor) = Default::default();
        let mut inference = Self { tree, surroundings, scopes, items, input, typed, cursor, at_cursor };
        inference.typed.result = inference.infer(tree.root());
        inference
    }

    fn infer(&mut self, id: NodeId) -> Type {
        self.note_scope(id);
        let mark = self.scopes.enter();
        let of = self.dispatch(id);
        self.scopes.leave(mark);
        if of != Type::Unknown {
            self.typed.types.insert(id, of.clone());
        }
        of
    }

    fn dispatch(&mut self, id: NodeId) -> Type {
        let tree = self.tree;
        match &tree[id] {
            Expr::Null => Type::Null,
            Expr::Boolean(_) | Expr::AnyInput => Type::Boolean,
            Expr::Number => Type::Number,
            Expr::String | Expr::Text => Type::one_of(tree.string(id)),
            Expr::Input => self.input.clone(),
            Expr::Temporal(string) => self.temporal_literal(*string, None),
            Expr::Name(name) => self.variable(id, *name),
            Expr::Group(inner) => self.infer(*inner),
            Expr::List(items) => Type::list(items.iter().fold(Type::Null, |all, &item| all.join(&self.infer(item)))),
            Expr::Context(entries) => self.context(entries),
            Expr::Field { of, name } => self.field(*of, *name),
            Expr::Index { of, index } if self.is_juel() => self.juel_index(id, *of, *index),
            Expr::Index { of, index } => self.filter(*of, *index),
            Expr::Call(call) => self.call(id, call),
            Expr::Loop { kind, iterators, body } => self.iteration(*kind, iterators, *body),
            Expr::Function { parameters, body } => {
                parameters.iter().for_each(|&name| self.bind(tree.name(name).name, Type::Unknown));
                self.infer(*body);
                Type::Function
            }
            Expr::If { condition, then, otherwise } => {
                self.condition(*condition);
                self.infer(*then).join(&self.infer(*otherwise))
            }
            Expr::And(_) | Expr::Or(_) | Expr::Not(_) => self.each_child(id, Self::condition, Type::Boolean),
            Expr::Negate(_) => self.each_child(id, Self::number, Type::Number),
            Expr::Count { .. } => self.each_child(id, Self::number, Type::list(Type::Number)),
            Expr::Arithmetic { first, rest } if self.is_juel() => self.juel_arithmetic(*first, rest),
            Expr::Arithmetic { first, rest } => self.arithmetic(*first, rest),
            Expr::Compare { .. } | Expr::Between { .. } | Expr::In { .. } | Expr::Tests { .. } => self.comparisons(id),
            Expr::InstanceOf { .. } | Expr::Empty(_) | Expr::Test { .. } | Expr::Within(_) => {
                self.each_child(id, Self::any, Type::Boolean)
            }
            Expr::Range(_) => self.each_child(id, Self::any, Type::Range),
            Expr::Template(_) => self.each_child(id, Self::any, Type::STRING),
            Expr::Missing | Expr::Broken(_) | Expr::External | Expr::IndexCall { .. } => {
                self.each_child(id, Self::any, Type::Unknown)
            }
        }
    }

    fn context(&mut self, entries: &[(Ident, NodeId)]) -> Type {
        let (tree, mut fields) = (self.tree, Vec::new());
        for &(key, value) in entries {
            let (name, of) = (tree.name(key).name, self.infer(value));
            let function = Some(tree.ungrouped(value)).filter(|&it| matches!(tree[it], Expr::Function { .. }));
            self.scopes.bind(name, Bound { of: of.clone(), function, filters: self.items.len(), is_early: false });
            fields.push((name, of));
        }
        Type::closed(fields)
    }

    fn iteration(&mut self, kind: LoopKind, iterators: &[(Ident, NodeId)], body: NodeId) -> Type {
        let mut items = Vec::new();
        for &(name, list) in iterators {
            let (name, of) = (self.tree.name(name).name, self.expect(list, Kind::List, "A loop needs").item());
            // The list still reads an outer name, where there is one.
            if self.scopes.get(name).is_none() && (self.surroundings.variable)(name).is_none() {
                self.scopes
                    .bind(name, Bound { of: of.clone(), function: None, filters: self.items.len(), is_early: true });
            }
            items.push((name, of));
        }
        items.into_iter().for_each(|(name, of)| self.bind(name, of));
        if kind != LoopKind::For {
            self.condition(body);
            return Type::Boolean;
        }
        self.bind("partial", Kind::List.into());
        Type::list(self.infer(body))
    }

    fn each_child(&mut self, id: NodeId, visit: fn(&mut Self, NodeId), result: Type) -> Type {
        self.tree[id].for_each_child(|child| visit(self, child));
        result
    }

    fn any(&mut self, id: NodeId) {
        self.infer(id);
    }

    fn condition(&mut self, id: NodeId) {
        // JUEL reads the string `true` as a boolean.
        if self.is_juel() {
            self.juel_condition(id)
        } else {
            drop(self.expect(id, Kind::Boolean, "A condition must be"))
        }
    }

    fn number(&mut self, id: NodeId) {
        if self.is_juel() { self.juel_number(id, false) } else { drop(self.expect(id, Kind::Number, "This must be")) }
    }

    fn expect(&mut self, id: NodeId, wanted: Kind, who: &str) -> Type {
        let of = self.infer(id);
        if let Some(found) = of.kind().filter(|&found| found != wanted) {
            self.report(ProblemKind::Type, self.tree.range(id), format!("{who} {wanted}, not {found}"), None);
        }
        of
    }

    fn bind(&mut self, name: &'t str, of: Type) {
        self.scopes.bind(name, Bound { of, function: None, filters: self.items.len(), is_early: false });
    }

    fn report(&mut self, kind: ProblemKind, range: Range<usize>, message: String, replacement: Option<String>) {
        self.typed.problems.push(Problem { kind, range, message, replacement });
    }

    fn is_juel(&self) -> bool {
        self.tree.language() == Language::Juel
    }
}
