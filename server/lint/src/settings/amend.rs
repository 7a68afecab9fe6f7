//! Changes to `bpmn-lsp.toml` that keep its comments and order.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value, value};

#[derive(Debug, Clone, Copy)]
pub enum Amendment<'a> {
    /// Turns a rule off.
    Disable { code: &'a str },
    /// Silences a rule for one element of the file at `path`, which has forward slashes.
    Suppress { code: &'a str, element: &'a str, path: &'a str },
}

impl Amendment<'_> {
    /// The new text, or `None` if `text` is not a settings file.
    pub fn apply(self, text: &str) -> Option<String> {
        let mut document: DocumentMut = text.parse().ok()?;
        // Comments that no key follows would otherwise end up below the new table.
        let opening = if document.is_empty() { std::mem::take(&mut document).to_string() } else { String::new() };
        match self {
            Self::Disable { code } => disable(&mut document, code)?,
            Self::Suppress { code, element, path } => {
                let path = super::patterns::only(path);
                let entries = [("paths", &*path), ("elements", element), ("rules", code)];
                suppress(&mut document, entries.map(|(key, only)| (key, Array::from_iter([only]))))?;
            }
        }
        let gap = if opening.is_empty() || opening.ends_with('\n') { "" } else { "\n" };
        let amended = format!("{opening}{gap}{document}");
        Some(if text.contains("\r\n") { amended.replace("\r\n", "\n").replace('\n', "\r\n") } else { amended })
    }
}

fn disable(document: &mut DocumentMut, code: &str) -> Option<()> {
    let rules = document.entry("rules").or_insert_with(toml_edit::table).as_table_like_mut()?;
    match rules.get_mut(code).and_then(Item::as_value_mut) {
        Some(severity) => {
            let comments = severity.decor().clone();
            *severity = "off".into();
            *severity.decor_mut() = comments;
        }
        None => drop(rules.insert(code, value("off"))),
    }
    Some(())
}

fn suppress(document: &mut DocumentMut, entries: [(&str, Array); 3]) -> Option<()> {
    let is_there = |table: &dyn TableLike| {
        let has = |key: &str, wanted: &Value| {
            let list = table.get(key).and_then(Item::as_array);
            list.is_some_and(|list| list.iter().any(|entry| entry.as_str() == wanted.as_str()))
        };
        entries.iter().all(|(key, list)| list.iter().all(|wanted| has(key, wanted)))
    };
    match document.entry("suppressions").or_insert_with(toml_edit::array) {
        Item::ArrayOfTables(tables) if tables.iter().any(|table| is_there(table)) => {}
        Item::Value(Value::Array(list)) if list.iter().filter_map(Value::as_inline_table).any(|it| is_there(it)) => {}
        Item::ArrayOfTables(tables) => tables.push(Table::from_iter(entries.map(|(key, list)| (key, value(list))))),
        Item::Value(Value::Array(list)) => list.push(InlineTable::from_iter(entries)),
        _ => return None,
    }
    Some(())
}
