//! The types of names, fields, indices and filters.

use super::{Inference, ProblemKind};
use crate::error::quoted;
use crate::tree::{Expr, Ident, NodeId};
use crate::value::Kind;
use crate::{Type, feel, near_miss};

impl Inference<'_, '_> {
    /// Inside a filter, a field of the item hides what is bound outside the filter.
    pub(super) fn variable(&mut self, id: NodeId, ident: Ident) -> Type {
        let name = self.tree.name(ident).name;
        let bound = self.scopes.get(name).map(|bound| (bound.of.clone(), bound.filters, bound.is_early));
        for item in self.items[bound.as_ref().map_or(0, |bound| bound.1)..].iter().rev() {
            let field = match item {
                Type::Context(fields) if fields.is_closed() && fields.get(name).is_none() => continue,
                Type::Context(fields) => fields.get(name),
                Type::Unknown | Type::Null => None,
                _ => continue,
            };
            self.typed.item_fields.insert(id, field.is_some());
            return field.cloned().unwrap_or_default();
        }
        if let Some((of, _, is_early)) = bound {
            if is_early {
                let message =
                    format!("The engine gives null for {} here: nest a second loop in the first", quoted(name));
                self.report(ProblemKind::EarlierIterator, ident.range(), message, None);
            }
            return of;
        }
        (self.surroundings.variable)(name).unwrap_or_else(|| {
            if let Some(item) = self.items.last().cloned() {
                self.check_near_miss(&item, ident);
            }
            Type::Unknown
        })
    }

    pub(super) fn field(&mut self, of: NodeId, ident: Ident) -> Type {
        let (receiver, name) = (self.infer(of), self.tree.name(ident).name);
        self.note_receiver(&receiver, ident);
        let mut holder = &receiver;
        while let Type::List(item) = holder
            && !self.is_juel()
        {
            holder = item;
        }
        match holder.kind() {
            Some(Kind::Context) => self.check_near_miss(holder, ident),
            // JUEL reads any getter of a Java object.
            _ if self.is_juel() => return Type::Unknown,
            Some(kind) if holder.field(name) == Type::Unknown => {
                let meant = near_miss(name, holder.fields().into_iter().map(|(name, _)| name));
                let advice = if holder.fields().is_empty() { date_advice(kind, name) } else { "" };
                let message = format!("There is no {} in {kind}{advice}", quoted(name));
                self.report(ProblemKind::Type, ident.written(), message, meant.map(str::to_owned));
            }
            _ => {}
        }
        receiver.field(name)
    }

    pub(super) fn juel_index(&mut self, id: NodeId, of: NodeId, index: NodeId) -> Type {
        if let Some((of, name)) = self.tree.field(id) {
            return self.field(of, name);
        }
        let receiver = self.infer(of);
        self.infer(index);
        receiver.item()
    }

    pub(super) fn filter(&mut self, of: NodeId, index: NodeId) -> Type {
        let item = self.expect(of, Kind::List, "`[…]` needs").item();
        self.items.push(item.clone());
        self.bind("item", item.clone());
        let (selector, range) = (self.infer(index), self.tree.range(index));
        self.items.pop();
        if self.tree[index] == Expr::Number && self.tree.source(index) == "0" {
            let message = "FEEL counts from 1, so `[0]` is always null".into();
            self.report(ProblemKind::Type, range.clone(), message, Some("1".into()));
        }
        match selector.kind() {
            Some(Kind::Number) => return item,
            Some(Kind::Boolean) => return Type::list(item),
            Some(found) => {
                let message = format!("`[…]` takes a position or a condition, not {found}");
                self.report(ProblemKind::Type, range, message, None);
            }
            None => {}
        }
        Type::Unknown
    }

    fn check_near_miss(&mut self, holder: &Type, ident: Ident) {
        let (Type::Context(fields), name) = (holder, self.tree.name(ident).name) else { return };
        if fields.is_closed()
            && fields.get(name).is_none()
            && let Some(meant) = near_miss(name, fields.iter().map(|(name, _)| name))
        {
            let message = format!("There is no field {}; did you mean {}?", quoted(name), quoted(meant));
            let replacement = match ident.range() != ident.written() || feel::is_plain_name(meant) {
                true => Some(meant.to_owned()),
                false => (!self.is_juel()).then(|| format!("`{meant}`")),
            };
            self.report(ProblemKind::UnknownField, ident.range(), message, replacement);
        }
    }
}

/// A variable keeps a date as a string, which surprises people.
fn date_advice(kind: Kind, name: &str) -> &'static str {
    let is_of_date = kind == Kind::String && Type::DateTime.field(name) != Type::Unknown;
    if is_of_date { ": convert it first, as with `date(…)`" } else { "" }
}
