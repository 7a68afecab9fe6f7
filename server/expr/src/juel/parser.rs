//! Parses JUEL. It keeps the first error, which is the engine's verdict, and reads on.

use super::lexer::Lexer;
use crate::chars::{is_name_part, is_name_start, string_end};
use crate::error::quoted;
use crate::tree::{Argument, Call, Comparison, Expr, Ident, NodeId, Nodes, Operator};
use crate::{Error, Token, TokenKind};

const DEEPEST: u32 = 200;

pub(crate) fn parse(text: &str, has_lambdas: bool) -> (Nodes, NodeId, Option<Error>) {
    let mut lexer = Lexer::new(text);
    let start = Token { kind: TokenKind::Text, range: 0..0 };
    let (next, nodes) = (lexer.next(), Nodes::default());
    let mut parser =
        Parser { text, next, lexer, last: start.clone(), opener: start, depth: 0, nodes, error: None, has_lambdas };
    let root = parser.template().unwrap_or_else(|| {
        parser.report(Error::too_deep(parser.last.range.clone()));
        parser.nodes.add_missing(0..text.len())
    });
    (parser.nodes, root, parser.error)
}

/// `None` if the text is nested too deeply.
type Node = Option<NodeId>;

struct Parser<'t> {
    text: &'t str,
    lexer: Lexer<'t>,
    next: Option<Token>,
    last: Token,
    opener: Token,
    depth: u32,
    nodes: Nodes,
    error: Option<Error>,
    has_lambdas: bool,
}

impl<'t> Parser<'t> {
    fn template(&mut self) -> Node {
        let mut parts = Vec::new();
        while let Some(token) = self.advance() {
            parts.push(match token.kind {
                TokenKind::Delimiter => self.part(token)?,
                _ => self.nodes.add(Expr::Text, token.range)?,
            });
        }
        match parts[..] {
            [] => self.nodes.add(Expr::Text, 0..0),
            [only] => Some(only),
            _ => self.nodes.add(Expr::Template(parts.into()), 0..self.text.len()),
        }
    }

    fn part(&mut self, opener: Token) -> Node {
        let (first, start) = (self.opener.text(self.text), opener.range.start);
        if !first.is_empty() && first != opener.text(self.text) {
            let message = format!("One value cannot mix `${{…}}` and `#{{…}}`: write `{first}`");
            self.report(Error::new(opener.range.clone(), message));
        }
        self.opener = opener;
        if self.peek() == "}" {
            self.report(Error::new(
                start..self.next_start() + 1,
                "The expression is empty: write one between the braces",
            ));
        }
        let inner = self.pieces(&["}"], "an operator or `}`")?;
        let end = self.close("}");
        self.nodes.add(Expr::Group(inner), start..end)
    }

    /// An expression, and whatever stands between it and the first of `closers` or the end of the part.
    fn pieces(&mut self, closers: &[&str], wanted: &str) -> Node {
        let first = self.expression()?;
        let mut pieces = Vec::new();
        while !closers.contains(&self.peek()) {
            self.unexpected(wanted);
            if matches!(self.peek(), "" | "}") || (self.depth > 0 && matches!(self.peek(), ")" | "]")) {
                break;
            }
            if !self.starts_primary() {
                self.advance();
            }
            pieces.push(self.expression()?);
        }
        let Some(&last) = pieces.last() else { return Some(first) };
        pieces.insert(0, first);
        self.add_around(Expr::Broken(pieces.into()), first, last)
    }

    fn expression(&mut self) -> Node {
        if self.depth == DEEPEST {
            return None;
        }
        self.depth += 1;
        let node = if self.has_lambdas && self.starts_lambda() { self.lambda() } else { self.choice() };
        self.depth -= 1;
        node
    }

    /// Whether `x ->` or `(x, y) ->` comes next.
    fn starts_lambda(&self) -> bool {
        let rest = &self.text[self.next_start()..];
        let after_parameters = match rest.strip_prefix('(') {
            Some(list) => {
                list.trim_start_matches(|c: char| is_name_part(c) || c == ',' || c.is_whitespace()).strip_prefix(')')
            }
            None => rest.strip_prefix(is_name_start).map(|rest| rest.trim_start_matches(is_name_part)),
        };
        after_parameters.is_some_and(|rest| rest.trim_start().starts_with("->"))
    }

    fn lambda(&mut self) -> Node {
        let (start, mut parameters) = (self.next_start(), Vec::new());
        while !self.eat(">") {
            let token = self.advance()?;
            parameters.extend((token.kind == TokenKind::Variable).then(|| Ident::plain(token.range)));
        }
        let body = self.expression()?;
        self.nodes.add(Expr::Function { parameters: parameters.into(), body }, start..self.nodes.range(body).end)
    }

    fn choice(&mut self) -> Node {
        let mut node = self.joined(["||", "or"], Expr::Or, |p| p.joined(["&&", "and"], Expr::And, Self::equality))?;
        if self.eat("?") {
            let then = self.pieces(&[":"], "`:`")?;
            self.eat(":");
            let otherwise = self.expression()?;
            node = self.add_around(Expr::If { condition: node, then, otherwise }, node, otherwise)?;
        }
        Some(node)
    }

    fn joined(&mut self, words: [&str; 2], join: fn(Box<[NodeId]>) -> Expr, operand: fn(&mut Self) -> Node) -> Node {
        let first = operand(self)?;
        if !words.contains(&self.peek()) {
            return Some(first);
        }
        let mut operands = vec![first];
        while words.iter().any(|word| self.eat(word)) {
            operands.push(operand(self)?);
        }
        let last = *operands.last()?;
        self.add_around(join(operands.into()), first, last)
    }

    fn equality(&mut self) -> Node {
        self.compared(Self::order, |sign| match sign {
            "==" | "eq" => Some(Comparison::Equal),
            "!=" | "ne" => Some(Comparison::NotEqual),
            _ => None,
        })
    }

    fn order(&mut self) -> Node {
        self.compared(Self::sum, |sign| match sign {
            "<" | "lt" => Some(Comparison::Less),
            "<=" | "le" => Some(Comparison::LessOrEqual),
            ">" | "gt" => Some(Comparison::Greater),
            ">=" | "ge" => Some(Comparison::GreaterOrEqual),
            _ => None,
        })
    }

    fn compared(&mut self, operand: fn(&mut Self) -> Node, meaning: fn(&str) -> Option<Comparison>) -> Node {
        let mut left = operand(self)?;
        while let Some(comparison) = meaning(self.peek()) {
            self.advance();
            let right = operand(self)?;
            left = self.add_around(Expr::Compare { left, comparison, right }, left, right)?;
        }
        Some(left)
    }

    fn sum(&mut self) -> Node {
        self.arithmetic(Self::product, |sign| match sign {
            "+" => Some(Operator::Add),
            "-" => Some(Operator::Subtract),
            _ => None,
        })
    }

    fn product(&mut self) -> Node {
        self.arithmetic(Self::prefixed, |sign| match sign {
            "*" => Some(Operator::Multiply),
            "/" | "div" => Some(Operator::Divide),
            "%" | "mod" => Some(Operator::Remainder),
            _ => None,
        })
    }

    fn arithmetic(&mut self, operand: fn(&mut Self) -> Node, meaning: fn(&str) -> Option<Operator>) -> Node {
        let (first, mut rest) = (operand(self)?, Vec::new());
        while let Some(operator) = meaning(self.peek()) {
            self.advance();
            rest.push((operator, operand(self)?));
        }
        let Some(&(_, last)) = rest.last() else { return Some(first) };
        self.add_around(Expr::Arithmetic { first, rest: rest.into() }, first, last)
    }

    fn prefixed(&mut self) -> Node {
        let mut prefixes = Vec::new();
        while matches!(self.peek(), "-" | "!" | "not" | "empty") {
            prefixes.extend(self.advance());
        }
        let operand = self.value()?;
        prefixes.iter().try_rfold(operand, |operand, prefix| {
            let expr = match prefix.text(self.text) {
                "-" => Expr::Negate(operand),
                "empty" => Expr::Empty(operand),
                _ => Expr::Not(operand),
            };
            self.nodes.add(expr, prefix.range.start..self.nodes.range(operand).end)
        })
    }

    fn value(&mut self) -> Node {
        let mut of = self.primary()?;
        loop {
            let (expr, end) = if self.eat(".") {
                let name = self.field_name();
                if self.peek() == "(" {
                    self.call(Some(of), name)?
                } else {
                    (Expr::Field { of, name }, name.range().end)
                }
            } else if self.eat("[") {
                self.index(of)?
            } else {
                return Some(of);
            };
            of = self.nodes.add(expr, self.nodes.range(of).start..end)?;
        }
    }

    fn starts_primary(&self) -> bool {
        use TokenKind::{Constant, Function, Number, String, Variable};
        let kind = self.next.as_ref().map(|token| token.kind);
        self.peek() == "(" || matches!(kind, Some(Variable | Constant | Function | Number | String))
    }

    fn primary(&mut self) -> Node {
        if !self.starts_primary() {
            self.unexpected("a value");
            return Some(self.nodes.add_missing(self.last.range.end..self.next_start()));
        }
        let Token { kind, range } = self.advance()?;
        let (expr, end) = match (kind, self.last.text(self.text)) {
            (_, "(") => (Expr::Group(self.pieces(&[")"], "`)`")?), self.close(")")),
            (TokenKind::Function, _) => self.call(None, Ident::plain(range.clone()))?,
            (TokenKind::Constant, "null") => (Expr::Null, range.end),
            (TokenKind::Constant, word) => (Expr::Boolean(word == "true"), range.end),
            (TokenKind::String, _) => {
                self.check_string();
                (Expr::String, range.end)
            }
            (TokenKind::Number, digits) => {
                if !digits.contains(['.', 'e', 'E']) && digits.parse::<i64>().is_err() {
                    let message = "The number does not fit 64 bits: add `.0`, or make it a string";
                    self.report(Error::new(range.clone(), message));
                }
                (Expr::Number, range.end)
            }
            _ => (Expr::Name(Ident::plain(range.clone())), range.end),
        };
        self.nodes.add(expr, range.start..end)
    }

    fn field_name(&mut self) -> Ident {
        let (word, after_dot) = (self.peek(), self.last.range.end);
        match self.next.as_ref().map(|token| (token.kind, token.range.clone())) {
            Some((TokenKind::Property | TokenKind::Method, _)) => {}
            Some((TokenKind::Keyword | TokenKind::Constant, range)) => {
                self.report(Error::new(range.clone(), format!("`{word}` is a reserved word: write `['{word}']`")));
                // In `a. and b` the name is still to be typed.
                if range.start > after_dot {
                    return Ident::plain(after_dot..after_dot);
                }
            }
            _ => {
                self.unexpected("a name");
                return Ident::plain(after_dot..after_dot);
            }
        }
        self.advance();
        Ident::plain(self.last.range.clone())
    }

    fn index(&mut self, of: NodeId) -> Option<(Expr, usize)> {
        let index = self.pieces(&["]"], "`]`")?;
        let end = self.close("]");
        if self.peek() != "(" {
            return Some((Expr::Index { of, index }, end));
        }
        let arguments = self.arguments()?.into();
        Some((Expr::IndexCall { of, method: index, arguments }, self.close(")")))
    }

    fn call(&mut self, receiver: Option<NodeId>, name: Ident) -> Option<(Expr, usize)> {
        let arguments = self.arguments()?.into_iter().map(|value| Argument { label: None, value }).collect();
        let call = Call { receiver, name, arguments, is_closed: self.peek() == ")" };
        Some((Expr::Call(call), self.close(")")))
    }

    /// Reads from the `(` up to the `)`.
    fn arguments(&mut self) -> Option<Vec<NodeId>> {
        self.eat("(");
        let mut arguments = Vec::new();
        while if arguments.is_empty() { self.peek() != ")" } else { self.eat(",") } {
            arguments.push(self.pieces(&[",", ")"], "`)`")?);
        }
        Some(arguments)
    }

    /// Checks the string that was just read.
    fn check_string(&mut self) {
        let range = self.last.range.clone();
        let mut chars = self.last.text(self.text).char_indices();
        let quote = chars.next().map_or('"', |(_, quote)| quote);
        if string_end(self.text, range.start).is_none() {
            return self.report(Error::new(range, format!("The string is never closed: add `{quote}`")));
        }
        while let Some((offset, _)) = chars.find(|&(_, c)| c == '\\') {
            if let Some((_, escaped)) = chars.next().filter(|&(_, c)| c != '\\' && c != quote) {
                let start = range.start + offset;
                let message =
                    format!("JUEL has only the escapes `\\\\` and `\\{quote}`: double the backslash or remove it");
                return self.report(Error::new(start..start + 1 + escaped.len_utf8(), message));
            }
        }
    }

    fn report(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    fn unexpected(&mut self, wanted: &str) {
        if self.error.is_some() {
            return;
        }
        let Some(found) = &self.next else {
            let range = self.opener.range.start..self.last.range.end;
            return self.report(Error::new(range, "The expression is never closed: finish it and add `}`"));
        };
        let advice = advice(self.last.text(self.text), self.peek()).map(str::to_owned);
        let message = advice.unwrap_or_else(|| format!("Expected {wanted} before {}", quoted(self.peek())));
        self.report(Error::new(found.range.clone(), message));
    }

    fn add_around(&mut self, expr: Expr, first: NodeId, last: NodeId) -> Node {
        self.nodes.add(expr, self.nodes.range(first).start..self.nodes.range(last).end)
    }

    /// The offset after the closer, or where it would go.
    fn close(&mut self, closer: &str) -> usize {
        if self.eat(closer) { self.last.range.end } else { self.next_start() }
    }

    fn next_start(&self) -> usize {
        self.next.as_ref().map_or(self.text.len(), |token| token.range.start)
    }

    fn peek(&self) -> &'t str {
        self.next.as_ref().map_or("", |token| token.text(self.text))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.peek() == text && self.advance().is_some()
    }

    fn advance(&mut self) -> Option<Token> {
        self.last = std::mem::replace(&mut self.next, self.lexer.next())?;
        Some(self.last.clone())
    }
}

/// Advice on syntax from other languages.
fn advice(last: &str, next: &str) -> Option<&'static str> {
    Some(match (last, next) {
        ("==" | "!=", "=") => "JUEL compares with `==` and `!=`: remove this `=`",
        (_, "=") => "JUEL compares with `==`, and cannot assign",
        (_, "&") => "Write `&&` or `and` to join conditions",
        (_, "|") => "Write `||` or `or` to join conditions",
        ("-", ">") => "JUEL has no lambdas: call a method of a bean instead",
        ("$", "{") | (_, "#") => "Expressions do not nest: remove the inner `${` and `}`",
        (_, "[" | "{") => "JUEL has no list or map literals: use a variable or a bean",
        (_, "instanceof") => "JUEL has no `instanceof`: call a method of a bean instead",
        (_, ";") => "JUEL takes one expression: remove the `;`",
        (_, "“" | "”" | "„" | "‘" | "’") => "JUEL strings take straight quotes",
        (_, "\u{a0}") => "This is a no-break space: replace it with a plain one",
        _ => return None,
    })
}
