//! Translates variables, fields, indices and methods.

use super::{Precedence, Translated, Translator};
use crate::feel;
use crate::tree::{Argument, Call, Comparison, Expr, NodeId};
use crate::value::Kind;

/// What Camunda 7 binds itself, and Camunda 8 does not have.
const ENGINE_OBJECTS: [&str; 6] =
    ["execution", "task", "externalTask", "connector", "caseExecution", "authenticatedUserId"];

impl Translator<'_> {
    pub(super) fn variable(&self, id: NodeId, name: &str) -> Translated {
        Ok(match name {
            // Camunda 7 counts instances from 0.
            "loopCounter" => (Precedence::Sum, "loopCounter - 1".into()),
            "nrOfInstances" | "nrOfActiveInstances" | "nrOfCompletedInstances" => {
                (Precedence::Value, name.replace("nrOf", "numberOf"))
            }
            _ if ENGINE_OBJECTS.contains(&name) => return self.refuse(id, "exists only in Camunda 7"),
            _ => (Precedence::Value, self.name(id, name)?),
        })
    }

    /// `of.name` or `of[index]`
    pub(super) fn member(&self, id: NodeId, of: NodeId) -> Translated {
        let Some((_, name)) = self.tree.field(id) else {
            let Expr::Index { index, .. } = self.tree[id] else { return self.refuse(id, "has no counterpart in FEEL") };
            return self.element(of, index);
        };
        match (self.kind(of), self.tree.name(name).name) {
            (None, "empty" | "blank" | "bytes" | "class") => self.refuse(id, "may call a getter of a Java object"),
            (None, index) if index.parse::<i64>().is_ok() => self.refuse(id, "may be a key or an index"),
            (_, name) => Ok((
                Precedence::Value,
                format!("{}.{}", self.operand(Kind::Context, Precedence::Value, of)?, self.name(id, name)?),
            )),
        }
    }

    pub(super) fn call(&self, id: NodeId, call: &Call) -> Translated {
        let (tree, name) = (self.tree, self.tree.name(call.name).name);
        if let Some(read) = self.spin(id) {
            return read;
        }
        let Some(of) = call.receiver else { return self.refuse(id, "calls a function of Camunda 7") };
        let arguments: Vec<_> = call.arguments.iter().map(|argument| argument.value).collect();
        let map = |id| self.operand(Kind::Context, Precedence::If, id);
        let string = |id| self.operand(Kind::String, Precedence::If, id);
        let any = |id| self.at_least(Precedence::If, id);
        let feel = match (name, &arguments[..]) {
            ("getVariable", &[key]) if let ("execution" | "task", Some(key)) = (tree.source(of), tree.string(key)) => {
                return self.variable(id, &key);
            }
            ("hasVariable", &[key]) if let ("execution" | "task", Some(key)) = (tree.source(of), tree.string(key)) => {
                self.assumed.borrow_mut().insert(format!("`{key}`"), "never set to null".into());
                format!("is defined({})", self.variable(id, &key)?.1)
            }
            ("get", &[key]) => return self.element(of, key),
            ("isEmpty", []) => return self.emptiness(of),
            ("equals", &[other]) => return self.equality(id, of, other),
            ("toString", []) => return Ok((Precedence::Sum, self.as_text(of)?)),
            ("concat", &[other]) => {
                return Ok((
                    Precedence::Sum,
                    format!("{} + {}", self.operand(Kind::String, Precedence::Sum, of)?, self.as_text(other)?),
                ));
            }
            ("equalsIgnoreCase", &[other]) => {
                return Ok((
                    Precedence::Comparison,
                    format!("lower case({}) = lower case({})", string(of)?, string(other)?),
                ));
            }
            ("contains", &[part]) => return self.containment(of, part),
            ("size", []) => match self.kind(of) {
                Some(Kind::Context) => format!("count(get entries({}))", map(of)?),
                Some(_) => format!("count({})", self.operand(Kind::List, Precedence::If, of)?),
                None => format!(
                    "count(if {0} instance of context then get entries({0}) else {0})",
                    self.at_least(Precedence::Sum, of)?
                ),
            },
            ("containsKey", &[key]) => format!("list contains(get entries({}).key, {})", map(of)?, string(key)?),
            ("containsValue", &[value]) => format!("list contains(get entries({}).value, {})", map(of)?, any(value)?),
            ("getOrDefault", &[key, default]) => {
                format!("get or else(get value({}, {}), {})", map(of)?, string(key)?, any(default)?)
            }
            ("booleanValue", []) => {
                return Ok((Precedence::Value, self.operand(Kind::Boolean, Precedence::Value, of)?));
            }
            ("doubleValue", []) => return Ok((Precedence::Value, self.operand(Kind::Number, Precedence::Value, of)?)),
            ("intValue" | "longValue", []) => {
                format!("round down({}, 0)", self.operand(Kind::Number, Precedence::If, of)?)
            }
            ("length", []) => format!("string length({})", string(of)?),
            ("toUpperCase", []) => format!("upper case({})", string(of)?),
            ("toLowerCase", []) => format!("lower case({})", string(of)?),
            ("trim", []) => format!("trim({})", string(of)?),
            ("isBlank", []) => format!("is blank({})", string(of)?),
            ("startsWith", &[part]) => format!("starts with({}, {})", string(of)?, string(part)?),
            ("endsWith", &[part]) => format!("ends with({}, {})", string(of)?, string(part)?),
            ("replaceAll", &[pattern, with]) => {
                format!("replace({}, {}, {})", string(of)?, string(pattern)?, string(with)?)
            }
            // FEEL replaces by patterns alone, and reads a `$` in the new text as a group.
            ("replace", &[old, new]) if let (Some(sought), Some(with)) = (tree.string(old), tree.string(new)) => {
                if sought.is_empty() || sought.contains(['\\', '^']) || with.contains(['\\', '$']) {
                    return self.refuse(id, "has characters that FEEL would read as a pattern");
                }
                let plain = |c: char| match c {
                    '[' | ']' => format!("\\{c}"),
                    _ if ".$|?*+(){}".contains(c) => format!("[{c}]"),
                    _ => c.to_string(),
                };
                let pattern = self.literal(old, &sought.chars().map(plain).collect::<String>())?.1;
                format!("replace({}, {pattern}, {})", string(of)?, string(new)?)
            }
            // Java matches the whole string, and FEEL any part.
            ("matches", &[pattern]) if let Some(text) = tree.string(pattern) => {
                format!("matches({}, {})", string(of)?, self.literal(pattern, &format!("^(?:{text})\\z"))?.1)
            }
            ("substring", &[start]) => format!("substring({}, {})", string(of)?, self.position(start)?),
            ("substring", &[start, end]) => {
                format!("substring({}, {}, {})", string(of)?, self.position(start)?, self.distance(start, end)?)
            }
            _ => return self.refuse(id, "calls Java code"),
        };
        Ok((Precedence::Value, feel))
    }

    /// `a.indexOf(b) >= 0` and its kin, which only ask whether `b` is there.
    pub(super) fn search(&self, left: NodeId, comparison: Comparison, right: NodeId) -> Option<Translated> {
        let tree = self.tree;
        let (Some(of), "indexOf", &[part]) = self.method(left)? else { return None };
        let is_found = match (comparison, tree.source(tree.ungrouped(right))) {
            (Comparison::GreaterOrEqual, "0") | (Comparison::Greater | Comparison::NotEqual, "-1") => true,
            (Comparison::Less, "0") | (Comparison::Equal, "-1") => false,
            _ => return None,
        };
        let found = self.containment(of, part.value);
        Some(if is_found { found } else { found.map(|(_, feel)| (Precedence::Value, format!("not({feel})"))) })
    }

    /// The receiver, the name and the arguments of a call.
    pub(super) fn method(&self, id: NodeId) -> Option<(Option<NodeId>, &str, &[Argument])> {
        let Expr::Call(call) = &self.tree[self.tree.ungrouped(id)] else { return None };
        Some((call.receiver, self.tree.name(call.name).name, &call.arguments))
    }

    /// The item of a list or the entry of a map, whichever the types allow.
    fn element(&self, of: NodeId, key: NodeId) -> Translated {
        let item = || Ok(format!("{}[{}]", self.operand(Kind::List, Precedence::Value, of)?, self.position(key)?));
        let entry = || {
            Ok(format!(
                "get value({}, {})",
                self.operand(Kind::Context, Precedence::If, of)?,
                self.operand(Kind::String, Precedence::If, key)?
            ))
        };
        match (self.kind(of), self.kind(key)) {
            (Some(Kind::List), _) | (None, Some(Kind::Number)) => item().map(|feel| (Precedence::Value, feel)),
            (None, None) => {
                self.assume(of, "a list or a map");
                self.assume(key, "an index or a key");
                let (key, entry, item) = (self.at_least(Precedence::Sum, key)?, entry()?, item()?);
                Ok((Precedence::If, format!("if {key} instance of string then {entry} else {item}")))
            }
            _ => entry().map(|feel| (Precedence::Value, feel)),
        }
    }

    /// Unlike `==`, it converts nothing.
    fn equality(&self, id: NodeId, of: NodeId, other: NodeId) -> Translated {
        match self.kind(of).or(self.kind(other)) {
            Some(kind @ (Kind::String | Kind::Boolean)) => {
                let [left, right] = [of, other].map(|side| self.operand(kind, Precedence::Sum, side));
                Ok((Precedence::Comparison, format!("{} {} {}", left?, feel::sign(Comparison::Equal), right?)))
            }
            _ => self.refuse(id, "may compare numbers, and Java tells 1 from 1.0"),
        }
    }

    fn containment(&self, of: NodeId, part: NodeId) -> Translated {
        let (whole, sought) = (self.at_least(Precedence::Sum, of)?, self.at_least(Precedence::If, part)?);
        let (in_string, in_list) =
            (format!("contains({whole}, {sought})"), format!("list contains({whole}, {sought})"));
        match (self.kind(of), self.kind(part)) {
            (Some(Kind::String), None | Some(Kind::String)) => Ok((Precedence::Value, in_string)),
            (None, None | Some(Kind::String)) => {
                Ok((Precedence::If, format!("if {whole} instance of string then {in_string} else {in_list}")))
            }
            (None | Some(Kind::List), _) => Ok((Precedence::Value, in_list)),
            _ => self.refuse(of, "has no `contains` for this argument"),
        }
    }

    /// FEEL counts from 1.
    fn position(&self, index: NodeId) -> Translated<String> {
        match (self.whole_number(index), &self.tree[self.tree.ungrouped(index)]) {
            (Some(index), _) => Ok((u64::from(index) + 1).to_string()),
            (None, Expr::Number | Expr::Negate(_)) => {
                self.refuse(index, "would count from the end, or be cut, in FEEL")
            }
            (None, _) => Ok(format!("{} + 1", self.operand(Kind::Number, Precedence::Sum, index)?)),
        }
    }

    fn distance(&self, start: NodeId, end: NodeId) -> Translated<String> {
        let to = self.operand(Kind::Number, Precedence::Sum, end)?;
        Ok(match (self.whole_number(start), self.whole_number(end)) {
            (Some(0), _) => to,
            (Some(start), Some(end)) => (i64::from(end) - i64::from(start)).to_string(),
            _ => format!("{to} - {}", self.operand(Kind::Number, Precedence::Product, start)?),
        })
    }

    /// The engine would read `if iffy then` as two `if`s.
    pub(super) fn name(&self, id: NodeId, name: &str) -> Translated<String> {
        match feel::is_plain_name(name) && !name.starts_with("if") {
            true => Ok(name.into()),
            false if name.is_empty() || name.contains('`') => self.refuse(id, "has a name that FEEL cannot spell"),
            false => Ok(format!("`{name}`")),
        }
    }
}
