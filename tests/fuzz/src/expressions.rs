//! What the FEEL and JUEL targets do with a text: all that works on a tree, with every range held inside the text.

use bpmn_expr::coverage::Conditions;
use bpmn_expr::{Host, Language, Surroundings, Tree, Type, Value};

struct Variables;

impl Host for Variables {
    /// The variables that the seeds read.
    fn variable(&self, name: &str) -> Option<Value> {
        let variables = [("s", "\"foo bär\""), ("l", "[1, 2, 3]"), ("m", r#"{"a": 1}"#), ("n", "7"), ("d", "2.5")];
        variables.iter().find(|(known, _)| *known == name).and_then(|(_, json)| Value::from_json(json).ok())
    }

    fn steps(&self) -> usize {
        20_000
    }
}

pub fn exercise(text: &str, language: Language) {
    let tree = Tree::parse(text, language);
    let mut ranges: Vec<_> = tree.descendants(tree.root()).map(|node| tree.range(node)).collect();
    ranges.extend(tree.tokens().into_iter().map(|token| token.range));
    let variable = |name: &str| Variables.variable(name).as_ref().map(Type::of);
    let surroundings = Surroundings::new(&variable);
    ranges.extend(tree.typed(&surroundings).problems.into_iter().map(|problem| problem.range));
    ranges.extend(tree.at_cursor(text.len() / 2, &surroundings).name.map(|name| name.range));
    let mut conditions = Conditions::new(&surroundings);
    conditions.push(&tree);
    conditions.gap();
    match tree.test(&Value::from(3), &mut Variables) {
        Ok(evaluation) => {
            assert!(!evaluation.value.to_json().is_empty());
            ranges.extend(evaluation.warnings.into_iter().map(|warning| warning.range));
        }
        Err(failure) => ranges.push(failure.range),
    }
    assert!(ranges.into_iter().all(|range| text.get(range).is_some()));
}
