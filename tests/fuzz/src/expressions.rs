//! What the FEEL and JUEL targets do with a text: all that works on a tree, with every range held inside the text.

use std::sync::LazyLock;

use bpmn_expr::coverage::Conditions;
use bpmn_expr::{Host, Surroundings, Tree, Type, Value};

/// The variables that the seeds read.
pub const VARIABLES: &str =
    r#"{"s": "foo bär", "l": [1, 2, 3], "m": {"a": 1, "b": "x"}, "n": 7, "d": 2.5, "z": null, "t": true, "e": []}"#;

pub struct Variables;

impl Host for Variables {
    fn variable(&self, name: &str) -> Option<Value> {
        static PARSED: LazyLock<bpmn_run::Variables> = LazyLock::new(|| VARIABLES.parse().expect("they are JSON"));
        PARSED.get(name).cloned()
    }

    fn steps(&self) -> usize {
        20_000
    }
}

pub fn type_of(name: &str) -> Option<Type> {
    Variables.variable(name).as_ref().map(Type::of)
}

pub fn exercise(tree: &Tree) {
    let (text, surroundings) = (tree.text(), Surroundings::new(&type_of));
    let mut ranges: Vec<_> = tree.descendants(tree.root()).map(|node| tree.range(node)).collect();
    ranges.extend(tree.error().map(|error| error.range.clone()));
    ranges.extend(tree.tokens().into_iter().map(|token| token.range));
    let names = tree.names();
    ranges.extend(names.reads.iter().flat_map(|read| &read.path).map(|name| name.range.clone()));
    ranges.extend(names.calls.iter().map(|call| call.name.range.clone()));
    let typed = tree.typed(&surroundings);
    assert!(!typed.result.to_string().is_empty());
    ranges.extend(typed.problems.into_iter().map(|problem| problem.range));
    for cursor in [text.floor_char_boundary(text.len() / 2), text.len()] {
        ranges.extend(tree.at_cursor(cursor, &surroundings).name.map(|name| name.range));
    }
    let mut conditions = Conditions::new(&surroundings);
    conditions.push(tree);
    conditions.push(tree);
    (conditions.gap(), conditions.overlaps(), conditions.dead());
    match tree.test(&Value::from(3), &mut Variables) {
        Ok(evaluation) => {
            assert!(!evaluation.value.to_json().is_empty());
            ranges.extend(evaluation.warnings.into_iter().map(|warning| warning.range));
        }
        Err(failure) => ranges.push(failure.range),
    }
    for range in ranges {
        assert!(text.get(range.clone()).is_some(), "{range:?} is not in the text");
    }
}
