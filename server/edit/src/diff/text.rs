//! A diff for people to read.

use std::fmt;

use bpmn_model::Element;
use bpmn_model::wording::printable;
use itertools::Itertools;
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{ChangeTag, group_diff_ops};

use super::content::is_connection;
use super::{Change, ChangeKind, Diff, LayoutChangeKind, Property};

const CONTEXT_LINES: usize = 2;

impl Diff {
    /// One line of counts, such as `2 added, 1 reconnected; layout: 5 moved`.
    pub fn summary(&self) -> String {
        let changes = self.changes.iter().map(|change| change.change).sorted().dedup_with_count();
        let mut summary = changes.map(|(count, change)| format!("{count} {}", change.spelling().1)).join(", ");
        if summary.is_empty() {
            summary += "No change to the process";
        }
        let layout = self.layout.iter().map(|change| change.change).sorted().dedup_with_count();
        let layout = layout.map(|(count, change)| format!("{count} {}", change.words())).join(", ");
        if layout.is_empty() { summary } else { format!("{summary}; layout: {layout}") }
    }
}

/// A line for each change, which begins with `+`, `-`, `~` or `>`; under it its properties, indented; and the summary.
impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for change in &self.changes {
            writeln!(f, "{} {}", change.change.spelling().0, printable(&change.title))?;
            for property in change.properties.iter().filter(|property| change.shows(property)) {
                write_property(f, property, change.change == ChangeKind::Added)?;
            }
        }
        writeln!(f, "{}", self.summary())
    }
}

/// Such as `Sequence flow "no" (Flow_3): "Approved?" → "Refuse"`.
pub(super) fn title(element: Element<'_>) -> String {
    let mut title = element.title();
    if let (Some(_), Some(id)) = (element.label(), element.id()) {
        title += &format!(" ({id})");
    }
    match element.ends() {
        (Some(source), Some(target)) if is_connection(element) => {
            format!("{title}: {} → {}", source.mention(), target.mention())
        }
        _ => title,
    }
}

impl Change {
    /// The title says enough of what is gone, and has the name and ends of what is new.
    fn shows(&self, property: &Property) -> bool {
        match self.change {
            ChangeKind::Removed => false,
            ChangeKind::Added => !["name", "sourceRef", "targetRef"].contains(&&*property.path),
            ChangeKind::Changed | ChangeKind::Reconnected => true,
        }
    }
}

fn write_property(f: &mut fmt::Formatter<'_>, Property { path, old, new }: &Property, is_new: bool) -> fmt::Result {
    let (path, old, new) = (printable(path), old.as_deref(), new.as_deref());
    if [old, new].into_iter().flatten().any(|value| value.contains('\n')) && path != "name" {
        writeln!(f, "    {path}:")?;
        return write_lines(f, old.unwrap_or_default(), new.unwrap_or_default());
    }
    let shown = |value: Option<&str>| value.map_or("(none)".to_owned(), |value| format!("\"{}\"", printable(value)));
    match (old, new) {
        (None, Some("")) if is_new => writeln!(f, "    {path}"),
        (None, Some("")) => writeln!(f, "    {path}: added"),
        (Some(""), None) => writeln!(f, "    {path}: removed"),
        _ if is_new => writeln!(f, "    {path}: {}", shown(new)),
        _ => writeln!(f, "    {path}: {} → {}", shown(old), shown(new)),
    }
}

fn write_lines(f: &mut fmt::Formatter<'_>, old: &str, new: &str) -> fmt::Result {
    let (old, new) = (old.lines().collect_vec(), new.lines().collect_vec());
    // `TextDiff` would link every algorithm into the WebAssembly module.
    let mut ops = Compact::new(Replace::new(Capture::new()), &old, &new);
    let Ok(()) = myers::diff(&mut ops, &old, 0..old.len(), &new, 0..new.len());
    for (index, group) in group_diff_ops(ops.into_inner().into_inner().into_ops(), CONTEXT_LINES).iter().enumerate() {
        if index > 0 {
            writeln!(f, "        …")?;
        }
        for line in group.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let sign = match line.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            writeln!(f, "      {sign} {}", printable(line.value()))?;
        }
    }
    Ok(())
}

impl ChangeKind {
    fn spelling(self) -> (char, &'static str) {
        match self {
            Self::Added => ('+', "added"),
            Self::Removed => ('-', "removed"),
            Self::Changed => ('~', "changed"),
            Self::Reconnected => ('>', "reconnected"),
        }
    }
}

impl LayoutChangeKind {
    fn words(self) -> &'static str {
        match self {
            Self::Drawn => "newly drawn",
            Self::Hidden => "no longer drawn",
            Self::Resized => "resized",
            Self::Moved => "moved",
            Self::Rerouted => "rerouted",
            Self::Restyled => "restyled",
            Self::Label => "with a moved label",
            Self::Shifted => "shifted as a whole",
        }
    }
}
