//! Start tags and their attributes. A broken tag gives one error, however much is wrong after the first fault.

use memchr::{memchr, memchr2};

use super::{Ending, Lexer, StartTag, is_name_start};
use crate::document::AttributeData;
use crate::{Fault, MAX_FAULTS, NamespaceId, SyntaxError, TextEdit, TextRange, TextSize, is_space, scan, span};

impl Lexer<'_> {
    pub(super) fn start_tag(&mut self) -> StartTag {
        let (start, known_errors) = (self.at, self.errors.len());
        self.at += 1;
        let name = self.name();
        let ending = loop {
            while self.usual_attribute().is_some() {}
            let before_space = self.at;
            self.skip_space();
            match self.rest() {
                [b'>', ..] => break self.finish(Ending::Open, ">"),
                [b'/', b'>', ..] => break self.finish(Ending::SelfClosing, "/>"),
                [] | [b'<', ..] => break self.unfinished(name, before_space, known_errors),
                [first, ..] if is_name_start(*first) => self.attribute(before_space < self.at),
                _ => self.skip_unexpected(),
            }
            self.errors.truncate(known_errors + 1);
        };
        self.errors.truncate(known_errors + 1);
        StartTag { range: span(start, self.at), name, ending, is_broken: self.errors.len() > known_errors }
    }

    /// Reads ` name="value"` if that comes next, with no prefix and nothing to decode. Most attributes are such.
    #[inline(always)]
    fn usual_attribute(&mut self) -> Option<()> {
        let [b' ', rest @ ..] = self.rest() else { return None };
        let (name, rest) = rest.split_at(scan::plain_name(rest));
        let [b'=', b'"', rest @ ..] = rest else { return None };
        let (value, rest) = rest.split_at(scan::plain_value(rest, b'"'));
        if !matches!(rest, [b'"', b' ' | b'>', ..] | [b'"', b'/', b'>', ..])
            || !is_name_start(*name.first()?)
            || name == b"xmlns"
        {
            return None;
        }
        let name = TextRange::at(TextSize::new(self.at as u32 + 1), TextSize::new(name.len() as u32));
        let value = TextRange::at(name.end() + TextSize::of("=\""), TextSize::new(value.len() as u32));
        self.at = usize::from(value.end()) + 1;
        let attribute = AttributeData::new(name, value, value.end() + TextSize::of('"'), true);
        self.attributes.push(AttributeData { namespace: NamespaceId::NONE, ..attribute });
        Some(())
    }

    fn finish(&mut self, ending: Ending, token: &str) -> Ending {
        self.at += token.len();
        ending
    }

    fn unfinished(&mut self, name: TextRange, end: usize, known_errors: usize) -> Ending {
        self.at = end;
        // What follows a lost `>` reads as bad attributes, and the lost `>` is the better thing to report.
        let follows_from_it = |error: &SyntaxError| matches!(error.fault, Fault::UnexpectedInTag('/'));
        if self.errors.get(known_errors).is_some_and(follows_from_it) {
            self.errors.truncate(known_errors);
        }
        let error = SyntaxError::new(Fault::UnfinishedTag { name: format!("<{}", &self.text[name]) }, name);
        self.errors.push(error.repaired_by("Add `>`", TextEdit::replace(span(end, end), ">")));
        if self.text[..end].ends_with('/') { Ending::SelfClosing } else { Ending::Missing }
    }

    fn skip_unexpected(&mut self) {
        let found = char::from(self.rest()[0]);
        self.errors.push(SyntaxError::new(Fault::UnexpectedInTag(found), span(self.at, self.at + 1)));
        self.at += 1;
    }

    fn attribute(&mut self, follows_space: bool) {
        let name = self.name();
        if !follows_space {
            let error = SyntaxError::new(Fault::MissingSpace, name);
            self.errors.push(error.repaired_by("Add a space", TextEdit::insert(name.start(), " ")));
        }
        self.skip_space();
        if self.rest().starts_with(b"=") {
            self.at += 1;
            self.skip_space();
        } else {
            self.errors.push(SyntaxError::new(Fault::MissingValue { attribute: self.text[name].to_owned() }, name));
            if !matches!(self.rest(), [b'"' | b'\'', ..]) {
                self.at = name.end().into();
                return;
            }
        }
        let (value, is_plain) = match self.rest() {
            [quote @ (b'"' | b'\''), ..] => self.quoted_value(name, *quote),
            _ => (self.unquoted_value(name), false),
        };
        self.attributes.push(AttributeData::new(name, value, span(self.at, self.at).end(), is_plain));
    }

    /// The value's range, and whether it means exactly what it spells.
    fn quoted_value(&mut self, name: TextRange, quote: u8) -> (TextRange, bool) {
        let start = self.at + 1;
        let rest = &self.text.as_bytes()[start..];
        let plain = scan::plain_value(rest, quote);
        if rest.get(plain) == Some(&quote) && self.can_follow_value(start + plain + 1) {
            self.at = start + plain + 1;
            return (span(start, start + plain), true);
        }
        let stop = memchr2(quote, b'<', rest).map_or(self.text.len(), |length| start + length);
        let end = match self.text.as_bytes().get(stop) {
            Some(b'<') | None => self.value_cut_by_angle(name, start, stop, quote),
            Some(_) => self.value_ending_at_quote(name, start, stop, quote),
        };
        self.check_entities(start, end);
        (span(start, end), false)
    }

    fn value_ending_at_quote(&mut self, name: TextRange, start: usize, stop: usize, quote: u8) -> usize {
        self.at = stop + 1;
        if self.can_follow_value(self.at) {
            return stop;
        }
        // In `name="Pay id="A"`, the quote opens the next attribute.
        if let Some(length) = before_trailing_attribute(&self.text[start..stop]) {
            return self.lost_quote(name, start + length, quote);
        }
        // In `name="Say "hi""`, the value goes on to a later quote.
        let Some(end) = self.later_closing_quote(stop + 1, quote) else { return stop };
        let (found, escaped) = if quote == b'"' { ("\"", "&quot;") } else { ("'", "&apos;") };
        let repair = TextEdit::replace(span(start, end), self.text[start..end].replace(found, escaped));
        let error = SyntaxError::new(Fault::Unescaped { found, escaped }, span(stop, stop + 1));
        self.errors.push(error.repaired_by(format!("Write `{escaped}`"), repair));
        self.at = end + 1;
        end
    }

    fn later_closing_quote(&self, mut from: usize, quote: u8) -> Option<usize> {
        for _ in 0..MAX_FAULTS {
            let at = from + memchr2(quote, b'<', &self.text.as_bytes()[from..])?;
            if self.text[at..].starts_with('<') || self.text[..at].ends_with('=') {
                return None;
            }
            let after = self.text[at + 1..].trim_start_matches(is_space);
            let next_name = scan::name(after.as_bytes());
            if after.starts_with(['>', '/']) || (next_name > 0 && after[next_name..].starts_with('=')) {
                return Some(at);
            }
            from = at + 1;
        }
        None
    }

    /// A `<` before the closing quote is either part of the value, or the next tag after a lost quote.
    fn value_cut_by_angle(&mut self, name: TextRange, start: usize, angle: usize, quote: u8) -> usize {
        let before = self.text[start..angle].trim_end_matches(is_space);
        let closing = memchr(quote, &self.text.as_bytes()[angle..]).map(|length| angle + length);
        if let Some(end) = closing
            && !before.ends_with('>')
            && !self.text[..self.trimmed(end)].ends_with('=')
            && self.can_follow_value(end + 1)
        {
            let repair = TextEdit::replace(span(angle, end), self.text[angle..end].replace('<', "&lt;"));
            let error = SyntaxError::new(Fault::Unescaped { found: "<", escaped: "&lt;" }, span(angle, angle + 1));
            self.errors.push(error.repaired_by("Write `&lt;`", repair));
            self.at = end + 1;
            return end;
        }
        let value = match before.rsplit_once('>') {
            Some((in_tag, _)) => in_tag.strip_suffix('/').unwrap_or(in_tag),
            None => before.lines().next().unwrap_or_default(),
        };
        self.lost_quote(name, start + value.trim_end_matches(is_space).len(), quote)
    }

    fn lost_quote(&mut self, name: TextRange, end: usize, quote: u8) -> usize {
        let fault = Fault::LostQuote { attribute: self.text[name].to_owned() };
        let repair = TextEdit::replace(span(end, end), char::from(quote));
        self.errors
            .push(SyntaxError::new(fault, span(name.start().into(), end)).repaired_by("Close the quote", repair));
        self.at = end;
        end
    }

    fn unquoted_value(&mut self, name: TextRange) -> TextRange {
        let start = self.at;
        let rest = &self.text[start..];
        let stop = rest.find(['"', '<', '>', '=']).unwrap_or(rest.len());
        let lost_only_opening_quote = rest[stop..].starts_with('"');
        let value = match rest[..stop].split_once(is_space) {
            _ if lost_only_opening_quote => &rest[..stop],
            Some((word, _)) => word,
            None => rest[..stop].trim_end_matches('/'),
        };
        // Without a value, the attribute ends at its `=`: no tag may end in white space, which belongs to the parent.
        let start = if value.is_empty() && !lost_only_opening_quote { self.trimmed(start) } else { start };
        self.at = start + value.len() + usize::from(lost_only_opening_quote);
        let fault = Fault::UnquotedValue { attribute: self.text[name].to_owned() };
        let repair = TextEdit::replace(span(start, self.at), format!("\"{value}\""));
        self.errors.push(SyntaxError::new(fault, span(name.start().into(), self.at)).repaired_by("Add quotes", repair));
        span(start, start + value.len())
    }

    fn can_follow_value(&self, at: usize) -> bool {
        matches!(self.text.as_bytes()[at..], [] | [b' ' | b'\t' | b'\r' | b'\n' | b'>' | b'<', ..] | [b'/', b'>', ..])
    }
}

/// The length of `value` without a trailing ` name=`, if it has one.
fn before_trailing_attribute(value: &str) -> Option<usize> {
    let up_to_name = value.trim_end_matches(is_space).strip_suffix('=')?.trim_end_matches(is_space);
    let (before, name) = up_to_name.rsplit_once(is_space)?;
    (scan::name(name.as_bytes()) == name.len()).then(|| before.trim_end_matches(is_space).len())
}
