//! The rules' documentation, as Markdown.

use itertools::Itertools;

use crate::{Level, Rule};

impl Rule {
    /// What the rule finds, in one line.
    pub fn summary(&self) -> String {
        self.text().lines().take_while(|line| !line.is_empty()).join(" ")
    }

    /// Its code as a heading of `depth`, its default, its explanation and its examples.
    pub fn page(&self, depth: usize) -> String {
        let mut page = format!("{} {}\n\n{}\n\nDefault: {}.", "#".repeat(depth), self.code, self.text(), self.level);
        if !self.supersedes.is_empty() {
            let codes = self.supersedes.iter().map(|code| format!("`{code}`")).join(", ");
            page += &format!(" Where both apply, it speaks in place of {codes}.");
        }
        if let Some(example) = &self.example {
            for (title, xml) in [("Wrong", example.wrong), ("Right", example.right)] {
                page += &format!("\n\n{title}:\n\n```xml\n{}\n```", xml.trim());
            }
        }
        page + "\n"
    }

    /// The code or family that `typed` is most likely meant to be.
    pub fn similar_to(typed: &str) -> Option<&'static str> {
        let without_family = Self::all().find(|rule| rule.code.split_once('/').is_some_and(|(_, name)| name == typed));
        let names = Self::all().flat_map(|rule| [rule.code, rule.family()]);
        without_family.map(|rule| rule.code).or_else(|| bpmn_model::closest(typed, names))
    }

    /// The explanation without the space that begins each line of a doc comment.
    fn text(&self) -> String {
        self.explanation.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).join("\n")
    }
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Refused => "error, blocks deployment",
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Hint => "hint",
            Self::Off => "off",
        })
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect_file;

    use super::*;

    const GENERATED: &str =
        "<!-- Generated from the rules by `UPDATE_EXPECT=1 cargo test -p bpmn-lint --lib published`. -->";

    const FAMILIES: [(&str, &str); 9] = [
        ("xml", "Text that cannot be read as XML."),
        (
            "schema",
            "What the BPMN 2.0 schema forbids, and references that lead nowhere. In a jBPM file, faults in the parts that its modeler generates are info.",
        ),
        ("c7", "What Camunda 7, CIB seven and Operaton refuse to deploy, or run in a surprising way."),
        ("c8", "What Camunda 8 refuses to deploy, or runs in a surprising way."),
        ("layout", "Faults of the drawing."),
        ("lint", "The rules of bpmnlint, under their own names. A `.bpmnlintrc` replaces their defaults."),
        ("flow", "Processes that can get stuck, run a step twice or never reach it."),
        ("workspace", "What only other files can tell."),
        ("suppression", "Suppressions that silence nothing."),
    ];

    fn about(family: &str) -> &'static str {
        FAMILIES.iter().find(|(name, _)| *name == family).map_or("", |(_, about)| about)
    }

    fn family_page(family: &str, rules: &[&Rule]) -> String {
        let row = |rule: &&Rule| {
            let summary = rule.summary().replace('|', "\\|");
            format!("|[`{}`](#{})|{}|{summary}|", rule.code, rule.code.replace('/', ""), rule.level)
        };
        let (table, pages) = (rules.iter().map(row).join("\n"), rules.iter().map(|rule| rule.page(2)).join("\n"));
        let about = about(family);
        format!("{GENERATED}\n\n# `{family}/` rules\n\n{about}\n\n|Code|Default|Summary|\n|-|-|-|\n{table}\n\n{pages}")
    }

    #[test]
    fn the_published_rule_pages_are_current() {
        let mut index = format!(
            "{GENERATED}\n\n# Rules\n\n`bpmn-lsp rule CODE` prints a rule's section of these pages, and \
             [Settings](../settings.md) says how to change or silence it. Examples leave out the `definitions` and \
             the executable `process` around them.\n\n|Family|Rules|Finds|\n|-|-|-|\n"
        );
        for family in Rule::all().map(Rule::family).unique() {
            let rules: Vec<_> =
                Rule::all().filter(|rule| rule.family() == family).sorted_by_key(|it| it.code).collect();
            index += &format!("|[`{family}/`]({family}.md)|{}|{}|\n", rules.len(), about(family));
            expect_file![format!("../../../docs/rules/{family}.md")].assert_eq(&family_page(family, &rules));
        }
        expect_file!["../../../docs/rules/README.md"].assert_eq(&index);
    }
}
