//! Recognises JUEL, and builds nothing.

use super::lexer::Lexer;
use crate::chars::string_end;
use crate::error::quoted;
use crate::{Error, Token, TokenKind};

const DEEPEST: u32 = 200;

pub(super) fn parse(text: &str) -> Result<(), Error> {
    let mut lexer = Lexer::new(text);
    let start = Token { kind: TokenKind::Text, range: 0..0 };
    let mut parser = Parser { text, next: lexer.next(), lexer, last: start.clone(), opener: start, depth: 0 };
    while let Some(token) = parser.advance() {
        if token.kind == TokenKind::Delimiter {
            parser.part(token)?;
        }
    }
    Ok(())
}

struct Parser<'t> {
    text: &'t str,
    lexer: Lexer<'t>,
    next: Option<Token>,
    last: Token,
    opener: Token,
    depth: u32,
}

impl<'t> Parser<'t> {
    fn part(&mut self, opener: Token) -> Result<(), Error> {
        let first = self.opener.text(self.text);
        if !first.is_empty() && first != opener.text(self.text) {
            return Err(Error::new(
                opener.range,
                format!("One value cannot mix `${{…}}` and `#{{…}}`: write `{first}`"),
            ));
        }
        self.opener = opener;
        if self.eat("}") {
            let range = self.opener.range.start..self.last.range.end;
            return Err(Error::new(range, "The expression is empty: write one between the braces"));
        }
        self.expression()?;
        if self.eat("}") { Ok(()) } else { Err(self.unexpected("an operator or `}`")) }
    }

    /// Precedence decides nothing about what is valid, so all binary operators are one level.
    fn expression(&mut self) -> Result<(), Error> {
        if self.depth == DEEPEST {
            return Err(Error::too_deep(self.last.range.clone()));
        }
        self.depth += 1;
        loop {
            self.operand()?;
            match self.peek() {
                "+" | "-" | "*" | "/" | "%" | "div" | "mod" | "&&" | "||" | "and" | "or" => drop(self.advance()),
                "==" | "!=" | "<" | "<=" | ">" | ">=" | "eq" | "ne" | "lt" | "le" | "gt" | "ge" => drop(self.advance()),
                "?" => {
                    self.advance();
                    self.enclosed(":")?;
                }
                _ => break,
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn operand(&mut self) -> Result<(), Error> {
        while matches!(self.peek(), "-" | "!" | "not" | "empty") {
            self.advance();
        }
        self.primary()?;
        loop {
            if self.eat(".") {
                self.property()?;
            } else if self.eat("[") {
                self.enclosed("]")?;
            } else {
                return Ok(());
            }
            self.arguments()?;
        }
    }

    fn primary(&mut self) -> Result<(), Error> {
        if self.eat("(") {
            return self.enclosed(")");
        }
        match self.next.as_ref().map(|token| token.kind) {
            Some(
                TokenKind::Variable | TokenKind::Constant | TokenKind::Function | TokenKind::Number | TokenKind::String,
            ) => self.advance(),
            _ => return Err(self.unexpected("a value")),
        };
        let (written, range) = (self.last.text(self.text), self.last.range.clone());
        match self.last.kind {
            TokenKind::Function => self.arguments(),
            TokenKind::String => self.string(),
            TokenKind::Number if !written.contains(['.', 'e', 'E']) && written.parse::<i64>().is_err() => {
                Err(Error::new(range, "The number does not fit 64 bits: add `.0`, or make it a string"))
            }
            _ => Ok(()),
        }
    }

    fn property(&mut self) -> Result<(), Error> {
        let word = self.peek();
        match self.advance_if(|kind| matches!(kind, TokenKind::Property | TokenKind::Method)) {
            Some(_) => Ok(()),
            None if self.advance_if(|kind| matches!(kind, TokenKind::Keyword | TokenKind::Constant)).is_some() => {
                Err(Error::new(self.last.range.clone(), format!("`{word}` is a reserved word: write `['{word}']`")))
            }
            None => Err(self.unexpected("a name")),
        }
    }

    fn arguments(&mut self) -> Result<(), Error> {
        if !self.eat("(") || self.eat(")") {
            return Ok(());
        }
        loop {
            self.expression()?;
            if !self.eat(",") {
                return self.expect(")");
            }
        }
    }

    /// Checks the string that was just read.
    fn string(&self) -> Result<(), Error> {
        let range = self.last.range.clone();
        let mut chars = self.last.text(self.text).char_indices();
        let quote = chars.next().map_or('"', |(_, quote)| quote);
        if string_end(self.text, range.start).is_none() {
            return Err(Error::new(range, format!("The string is never closed: add `{quote}`")));
        }
        while let Some((offset, _)) = chars.find(|&(_, c)| c == '\\') {
            if let Some((_, escaped)) = chars.next().filter(|&(_, c)| c != '\\' && c != quote) {
                let start = range.start + offset;
                let message =
                    format!("JUEL has only the escapes `\\\\` and `\\{quote}`: double the backslash or remove it");
                return Err(Error::new(start..start + 1 + escaped.len_utf8(), message));
            }
        }
        Ok(())
    }

    fn enclosed(&mut self, closer: &str) -> Result<(), Error> {
        self.expression()?;
        self.expect(closer)
    }

    fn expect(&mut self, text: &str) -> Result<(), Error> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let Some(found) = &self.next else {
            let range = self.opener.range.start..self.last.range.end;
            return Error::new(range, "The expression is never closed: finish it and add `}`");
        };
        let advice = match (self.last.text(self.text), self.peek()) {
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
            (_, word) => return Error::new(found.range.clone(), format!("Expected {wanted} before {}", quoted(word))),
        };
        Error::new(found.range.clone(), advice)
    }

    fn peek(&self) -> &'t str {
        self.next.as_ref().map_or("", |token| token.text(self.text))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.peek() == text && self.advance().is_some()
    }

    fn advance_if(&mut self, test: impl Fn(TokenKind) -> bool) -> Option<Token> {
        self.next.as_ref().filter(|token| test(token.kind))?;
        self.advance()
    }

    fn advance(&mut self) -> Option<Token> {
        self.last = std::mem::replace(&mut self.next, self.lexer.next())?;
        Some(self.last.clone())
    }
}
