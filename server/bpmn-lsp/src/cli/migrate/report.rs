//! What `migrate` says: each file's changes and tasks, and a summary to size the work by.

use std::fmt::Write;

use bpmn_ide::migration::comparison::Played;
use bpmn_ide::migration::{Task, Topic};
use bpmn_model::Format;
use itertools::Itertools;
use serde_json::{Value, json};

use super::comparison::Tally;
use super::{Arguments, Input, Migrated};
use crate::cli::report::count;
use crate::file::is_stdio;

/// Of an original that is longer, the text shows the beginning. The file and the JSON have all of it.
const MOST_ORIGINAL_LINES: usize = 8;

pub(super) struct Report<'r> {
    pub(super) arguments: &'r Arguments,
    pub(super) done: &'r [Migrated<'r>],
    pub(super) skipped: &'r [&'r Input],
    /// None if nothing was compared.
    pub(super) played: Option<&'r [Played]>,
    pub(super) is_written: bool,
}

impl Report<'_> {
    pub(super) fn json(&self) -> Value {
        let (mut changes, mut tasks, mut files) = (Vec::new(), Vec::new(), Vec::new());
        for migrated @ Migrated { migration, .. } in self.done {
            let (file, lines) = (self.name_of(migrated), migration.lines());
            let placed = |mut entry: Value| {
                entry["line"] = json!(entry["element"].as_str().and_then(|id| lines.get(id)));
                entry["file"] = json!(file);
                entry
            };
            changes.extend(migration.changes.iter().map(|change| placed(json!(change))));
            tasks.extend(migration.tasks.iter().map(|task| placed(json!(task))));
            files.push(json!({ "file": file, "changes": migration.changes.len(), "tasks": migration.tasks.len() }));
        }
        let topics: serde_json::Map<_, _> =
            self.by_topic().map(|(topic, tasks)| (topic.name().into(), tasks.into())).collect();
        let skipped = self.skipped.iter().map(|input| input.file.path.to_string_lossy()).collect_vec();
        let summary = json!({ "files": files, "skipped": skipped, "topics": topics });
        json!({ "written": self.is_written, "changes": changes, "tasks": tasks, "summary": summary, "comparison": self.played.map(Tally::of) })
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        if !self.arguments.summary {
            self.done.iter().for_each(|migrated| self.describe(migrated, &mut text));
        }
        self.summarise_changes(&mut text);
        self.summarise_tasks(&mut text);
        text
    }

    fn name_of(&self, migrated: &Migrated<'_>) -> String {
        let path = &migrated.input.file.path;
        let destination = Some(self.arguments.destination(path)).filter(|destination| !is_stdio(destination));
        destination.as_ref().unwrap_or(path).to_string_lossy().into_owned()
    }

    fn describe(&self, migrated: &Migrated<'_>, text: &mut String) {
        let (migration, file) = (&migrated.migration, self.name_of(migrated));
        if migration.changes.is_empty() && migration.tasks.is_empty() {
            return;
        }
        _ = writeln!(text, "{file}");
        for (element, changes) in &migration.changes.iter().chunk_by(|change| change.element.as_deref()) {
            _ = writeln!(text, "  {}", element.unwrap_or("the file"));
            changes.for_each(|change| _ = writeln!(text, "    {}", change.message));
        }
        let lines = migration.lines();
        for Task { element, topic, message, original, .. } in &migration.tasks {
            let line = element.as_deref().and_then(|id| lines.get(id)).unwrap_or(&1);
            let element = element.as_ref().map(|id| format!(" {id}")).unwrap_or_default();
            _ = writeln!(text, "\ntask[{}] {file}:{line}{element}\n  {message}", topic.name());
            let original = original.as_deref().unwrap_or_default().lines().collect_vec();
            original.iter().take(MOST_ORIGINAL_LINES).for_each(|line| _ = writeln!(text, "  | {line}"));
            if original.len() > MOST_ORIGINAL_LINES {
                _ = writeln!(text, "  | … and {}", count(original.len() - MOST_ORIGINAL_LINES, "more line"));
            }
        }
        text.push('\n');
    }

    fn summarise_changes(&self, text: &mut String) {
        let changed = self.done.iter().filter(|it| it.migration.has_changed()).collect_vec();
        let kinds = [(Format::Bpmn, "model"), (Format::Dmn, "decision file"), (Format::Form, "form")];
        let counts = kinds
            .map(|(format, noun)| (changed.iter().filter(|it| it.input.analysis.format() == format).count(), noun));
        let what =
            counts.iter().filter(|(number, _)| *number > 0).map(|&(number, noun)| count(number, noun)).join(", ");
        let changes = count(changed.iter().map(|it| it.migration.changes.len()).sum(), "change");
        _ = match (changed.is_empty(), self.is_written) {
            (true, _) if self.done.is_empty() => writeln!(text, "Found nothing for Camunda 7"),
            (true, _) => writeln!(text, "Already for Camunda 8: {}", count(self.done.len(), "file")),
            (false, true) => writeln!(text, "Migrated {what}, with {changes}"),
            (false, false) => writeln!(text, "Would migrate {what}, with {changes}"),
        };
        if !self.skipped.is_empty() {
            let names = self.skipped.iter().take(3).map(|input| input.file.path.display()).join(", ");
            let (files, more) = (count(self.skipped.len(), "file"), if self.skipped.len() > 3 { ", …" } else { "" });
            _ = writeln!(text, "Passed over {files} for neither Camunda 7 nor 8: {names}{more}");
        }
        if changed.iter().any(|it| {
            it.input.analysis.settings().profile_of(it.migration.analysis.model()).is(&bpmn_semantics::CAMUNDA_7)
        }) {
            _ = writeln!(text, "The profile is set to Camunda 7: set it to `c8` or `auto` for the new files");
        }
        if let Some(played) = self.played {
            _ = writeln!(text, "{}", Tally::of(played));
        }
    }

    fn summarise_tasks(&self, text: &mut String) {
        let with_tasks = self.done.iter().filter(|it| !it.migration.tasks.is_empty()).collect_vec();
        let total: usize = with_tasks.iter().map(|it| it.migration.tasks.len()).sum();
        if total == 0 {
            return text.push_str(if self.done.is_empty() { "" } else { "No task is left\n" });
        }
        let share = format!(" in {} of {}", with_tasks.len(), count(self.done.len(), "file"));
        _ = writeln!(text, "{} left{}:", count(total, "task"), if self.done.len() > 1 { &share } else { "" });
        for (topic, number) in self.by_topic() {
            let distinct = self
                .tasks()
                .filter(|task| task.topic == topic)
                .unique_by(|task| (&task.message, &task.original))
                .count();
            let repeats = if distinct < number { format!(" ({distinct} different)") } else { String::new() };
            _ = writeln!(text, "{number:>6}  {}{repeats}", topic.heading());
        }
        if self.done.len() > 1 {
            const MOST_FILES: usize = 10;
            _ = writeln!(
                text,
                "{}:",
                if with_tasks.len() > MOST_FILES { "The files with most tasks" } else { "By file" }
            );
            for migrated in
                with_tasks.iter().sorted_by_key(|it| std::cmp::Reverse(it.migration.tasks.len())).take(MOST_FILES)
            {
                _ = writeln!(text, "{:>6}  {}", migrated.migration.tasks.len(), self.name_of(migrated));
            }
        }
    }

    fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.done.iter().flat_map(|migrated| &migrated.migration.tasks)
    }

    fn by_topic(&self) -> impl Iterator<Item = (Topic, usize)> {
        self.tasks().counts_by(|task| task.topic).into_iter().sorted()
    }
}
