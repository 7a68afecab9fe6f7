//! The rules for what operators work on: literals, names, calls, and the fields and filters after them.

use super::{End, Node, Parser, Part, Wanted};
use crate::chars::{rest, string_end};
use crate::feel::lexer::number_end;
use crate::tree::{Argument, Call, Expr, Ident, NodeId};

impl Parser<'_> {
    pub(super) fn value(&mut self, at: usize) -> Node {
        self.nested(1, at, |p, at| {
            let Some(mut value) = p.primary(at) else { return p.absent_value(at) };
            while let Some(next) = p.field(value).or_else(|| p.filter(value)) {
                value = next;
            }
            Some(value)
        })
    }

    fn field(&mut self, of: NodeId) -> Node {
        let after = self.eat(self.end(of), ".")?;
        let is_span = rest(self.text, after).starts_with('.');
        let name = self.segment(after).or_else(|| if is_span { None } else { self.absent_name(after) })?;
        self.add(Expr::Field { of, name }, self.start(of), name.written().end)
    }

    fn filter(&mut self, of: NodeId) -> Node {
        let (index, end) = self.enclosed(self.end(of), "[", "]")?;
        self.add(Expr::Index { of, index }, self.start(of), end)
    }

    fn primary(&mut self, at: usize) -> Node {
        let (expr, end) = match self.text.as_bytes().get(at)? {
            b'"' => (Expr::String, self.string_end(at)?),
            b'@' => {
                let end = self.string_end(at + 1)?;
                (Expr::Temporal(self.add(Expr::String, self.skip(at + 1), end)?), end)
            }
            b'?' => (Expr::Input, at + 1),
            b'(' => self.enclosed(at, "(", ")").map(|(inner, end)| (Expr::Group(inner), end))?,
            b'[' => self.list(at + 1)?,
            b'{' => self.context(at + 1)?,
            b'-' => (Expr::Number, number_end(self.text, at + 1)?),
            b'0'..=b'9' | b'.' => (Expr::Number, number_end(self.text, at)?),
            b'$' if self.is_tolerant && rest(self.text, at).starts_with("${") => return None,
            _ => self.word(at)?,
        };
        self.add(expr, at, end)
    }

    /// A value that starts with a word.
    fn word(&mut self, at: usize) -> Part<Expr> {
        (self.call(at).or_else(|| self.segment(at).map(|name| (Expr::Name(name), name.written().end))))
            .or_else(|| self.eat(at, "null").map(|end| (Expr::Null, end)))
            .or_else(|| self.choose(at, &[("true", true), ("false", false)]).map(|(it, end)| (Expr::Boolean(it), end)))
            .or_else(|| self.function(at))
    }

    fn list(&mut self, at: usize) -> Part<Expr> {
        let (items, at) = self.items(at, "]", |p, at| {
            let item = p.expression(at);
            p.with_end(item)
        });
        Some((Expr::List(items.into()), self.expect(at, "]")?))
    }

    fn context(&mut self, at: usize) -> Part<Expr> {
        let (entries, at) = self.items(at, "}", |p, at| {
            let key = p.key(at).or_else(|| p.absent_name(at))?;
            let at = p.expect(key.written().end, ":")?;
            let value = p.expression(at)?;
            Some(((key, value), p.end(value)))
        });
        Some((Expr::Context(entries.into()), self.expect(at, "}")?))
    }

    fn call(&mut self, start: usize) -> Part<Expr> {
        // The engine never comes back on this choice, so it cannot call `order(…)`: that starts with `or`.
        let with_keyword = ["and", "or", "date and time", "years and months duration", "get or else"];
        let phrase = self.spaced_name(start).or_else(|| Some(self.plain(start, self.eat_any(start, &with_keyword)?)));
        let at = self.eat(phrase.map(|name| name.written().end).or_else(|| self.path_end(start))?, "(")?;
        let (receiver, name) = match phrase {
            Some(name) => (None, name),
            None => self.receiver_and_name(start)?,
        };
        let (arguments, at) = self.arguments(at);
        let is_closed = self.eat(at, ")").is_some();
        Some((Expr::Call(Call { receiver, name, arguments: arguments.into(), is_closed }), self.expect(at, ")")?))
    }

    /// Splits `a.b.f` into `a.b` and `f`.
    fn receiver_and_name(&mut self, start: usize) -> Option<(Option<NodeId>, Ident)> {
        let (mut receiver, mut name) = (None, self.segment(start)?);
        while let Some(next) = self.eat(name.written().end, ".").and_then(|at| self.segment(at)) {
            let expr = receiver.map_or(Expr::Name(name), |of| Expr::Field { of, name });
            (receiver, name) = (Some(self.add(expr, start, name.written().end)?), next);
        }
        Some((receiver, name))
    }

    /// Either all arguments have a label, or none has.
    fn arguments(&mut self, at: usize) -> (Vec<Argument>, usize) {
        if self.is_tolerant {
            return self.items(at, ")", |p, at| p.labelled_argument(at).or_else(|| p.argument(None, at)));
        }
        self.separated(at, Self::labelled_argument).unwrap_or_else(|| self.items(at, ")", |p, at| p.argument(None, at)))
    }

    fn labelled_argument(&mut self, at: usize) -> Part<Argument> {
        let label = self.parameter(at)?;
        let at = self.eat(label.written().end, ":")?;
        self.argument(Some(label), at)
    }

    fn argument(&mut self, label: Option<Ident>, at: usize) -> Part<Argument> {
        let value = match self.interval(at) {
            Some((interval, end)) => self.add(Expr::Range(interval), self.skip(at), end)?,
            None => self.expression(at)?,
        };
        Some((Argument { label, value }, self.end(value)))
    }

    fn function(&mut self, at: usize) -> Part<Expr> {
        let at = self.eat(at, "function")?;
        let at = self.expect(at, "(")?;
        let (parameters, at) = self.items(at, ")", |p, at| p.parameter(at).map(|name| (name, name.written().end)));
        let at = self.expect(at, ")")?;
        let body = match self.external_end(at) {
            Some(end) => self.add(Expr::External, self.skip(at), end)?,
            None => self.expression(at)?,
        };
        Some((Expr::Function { parameters: parameters.into(), body }, self.end(body)))
    }

    fn external_end(&mut self, at: usize) -> End {
        let all = |p: &Self, at, texts: &[&str]| texts.iter().try_fold(at, |at, text| p.eat(at, text));
        let at = all(self, at, &["external", "{", "java", ":", "{", "class", ":"])?;
        let at = all(self, self.string_end(at)?, &[",", "method signature", ":", "\""])?;
        let at = self.eat(self.name(at)?.written().end, "(")?;
        let (_, at) = self.items(at, ")", |p, at| p.path_end(at).map(|end| ((), end)));
        let at = self.expect(at, ")")?;
        all(self, at, &["\"", "}", "}"])
    }

    fn string_end(&self, at: usize) -> End {
        string_end(self.text, self.eat(at, "\"")? - 1).or(self.is_tolerant.then_some(self.text.len()))
    }

    fn enclosed(&mut self, at: usize, opener: &str, closer: &'static str) -> Part<NodeId> {
        let at = self.eat(at, opener)?;
        let inner = self.expression(at)?;
        Some((inner, self.expect(self.end(inner), closer)?))
    }

    fn absent_value(&mut self, at: usize) -> Node {
        if !self.is_tolerant {
            return self.fail(at, Wanted::Value);
        }
        Some(self.nodes.add_missing(self.text[..at].trim_end().len()..at))
    }
}
