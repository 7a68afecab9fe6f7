//! What the walk sees as it passes the cursor. Inner nodes come later, so they overwrite what outer ones noted.

use std::ops::Range;

use super::Inference;
use crate::feel::Function;
use crate::tree::{Call, Expr, Ident, NodeId};
use crate::{Name, Type};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AtCursor<'t> {
    /// The variable, field or function that the cursor touches. After a dot it may be empty.
    pub name: Option<Name<'t>>,
    /// If that name follows a dot, the type of what stands before the dot.
    pub receiver: Option<Type>,
    /// What the expression itself binds there, innermost first, and then the fields of a filter's item.
    pub locals: Vec<(String, Type)>,
    /// The innermost call whose parentheses are around the cursor.
    pub call: Option<ActiveCall<'t>>,
    /// If the cursor is in one side of `=` or `!=`, or in a unary test, the type of the other side.
    pub compared_with: Option<Type>,
    /// Whether the cursor is in a string, or in JUEL's literal text.
    pub is_in_text: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ActiveCall<'t> {
    pub name: Name<'t>,
    pub builtin: Option<&'static Function>,
    /// The parameters of each way to call it. There is none for an unknown function.
    pub forms: Vec<Vec<&'t str>>,
    /// The index of the form that fits best.
    pub form: usize,
    /// The index in that form of the parameter whose argument has the cursor, if there is such a parameter.
    pub parameter: Option<usize>,
}

impl<'t> Inference<'t, '_> {
    pub(super) fn note_scope(&mut self, id: NodeId) {
        let (tree, range) = (self.tree, self.tree.range(id));
        let Some(offset) = self.cursor_in(range.clone()) else { return };
        let bound =
            self.scopes.iter().filter(|(name, _)| !name.is_empty()).map(|(name, it)| (name.into(), it.of.clone()));
        let items = self.items.iter().rev().filter(|item| matches!(item, Type::Context(_)));
        self.at_cursor.locals = bound.chain(items.flat_map(Type::fields).map(|(name, of)| (name.into(), of))).collect();
        match &tree[id] {
            Expr::Name(name) | Expr::Call(Call { name, .. }) if self.cursor_in(name.written()).is_some() => {
                self.at_cursor.name = Some(tree.name(*name));
            }
            Expr::String => {
                let is_closed = crate::chars::string_end(tree.text(), range.start).is_some();
                self.at_cursor.is_in_text = range.start < offset && (offset < range.end || !is_closed);
            }
            Expr::Text => self.at_cursor.is_in_text = true,
            _ => {}
        }
    }

    pub(super) fn note_receiver(&mut self, receiver: &Type, name: Ident) {
        if self.cursor_in(name.written()).is_some() {
            (self.at_cursor.name, self.at_cursor.receiver) = (Some(self.tree.name(name)), Some(receiver.clone()));
        }
    }

    /// Notes that `node` is compared with a value of this type, unless a comparison inside it has done so.
    pub(super) fn note_comparison(&mut self, node: NodeId, other: &Type) {
        if self.cursor_in(self.tree.range(node)).is_some() {
            self.at_cursor.compared_with.get_or_insert_with(|| other.clone());
        }
    }

    pub(super) fn note_call(
        &mut self,
        id: NodeId,
        call: &Call,
        builtin: Option<&'static Function>,
        definition: Option<NodeId>,
    ) {
        let (tree, end) = (self.tree, self.tree.range(id).end - usize::from(call.is_closed));
        let Some(offset) = self.cursor_in(call.name.written().end + 1..end) else { return };
        let is_past = |pair: &&[crate::tree::Argument]| {
            let start = tree.range(pair[0].value).end;
            tree.text().get(start..offset).is_some_and(|between| between.contains(','))
        };
        let position = call.arguments.windows(2).take_while(is_past).count();
        let label = call.arguments.get(position).and_then(|argument| argument.label).map(|label| tree.name(label).name);
        let forms: Vec<Vec<_>> = match (builtin, definition.map(|definition| &tree[definition])) {
            (Some(builtin), _) => builtin.forms().collect(),
            (_, Some(Expr::Function { parameters, .. })) => {
                vec![parameters.iter().map(|&it| tree.name(it).name).collect()]
            }
            _ => Vec::new(),
        };
        let parameter_in = |form: &Vec<&str>, position: usize| match label {
            Some(label) => form.iter().position(|name| name.trim_end_matches('?') == label),
            None if builtin.is_some_and(Function::is_variadic) => Some(position.min(form.len() - 1)),
            None => (position < form.len()).then_some(position),
        };
        let last = call.arguments.len().saturating_sub(1);
        let form = forms.iter().position(|form| parameter_in(form, last).is_some()).unwrap_or_default();
        let parameter = forms.get(form).and_then(|form| parameter_in(form, position));
        self.at_cursor.call = Some(ActiveCall { name: tree.name(call.name), builtin, forms, form, parameter });
    }

    fn cursor_in(&self, range: Range<usize>) -> Option<usize> {
        self.cursor.filter(|offset| (range.start..=range.end).contains(offset))
    }
}
