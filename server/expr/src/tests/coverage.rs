use expect_test::expect;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::check;
use crate::coverage::{Answer, Conditions};
use crate::value::{Context, Number};
use crate::{Language, Surroundings, Tree, Type, Value};

fn parse(text: &str) -> Tree {
    Tree::parse(text, if text.contains("${") { Language::Juel } else { Language::Feel })
}

fn summary(conditions: &Conditions<'_>) -> String {
    let gap = match conditions.gap() {
        Answer::Found(example) => format!("{}gap at {example}", if example.is_plausible { "" } else { "unlikely " }),
        Answer::ThereIsNone => "no gap".into(),
        Answer::CannotTell => "cannot tell".into(),
    };
    let overlaps =
        conditions.overlaps().into_iter().map(|it| format!("{} and {} at {}", it.earlier, it.later, it.example));
    let dead = conditions
        .dead()
        .into_iter()
        .map(|it| format!("{} {}", it.index, if it.never_holds { "never holds" } else { "is shadowed" }));
    std::iter::once(gap).chain(overlaps).chain(dead).collect::<Vec<_>>().join("; ")
}

#[test]
fn gaps_overlaps_and_dead_branches_are_found() {
    let inputs = [
        "order.total < 10; order.total > 10",
        "x <= 10; 11 <= x",
        "x <= 9.99; x >= 10",
        "x < 0.1; x > 0.15; x = 0.1; x = 0.15",
        "x = 0; x > 0",
        "x > 10; x > 100; x <= 10",
        "x > 5 and x < 5; vip; not(vip)",
        "x between 1 and 5; x in (< 1, ]5..9]); x in [10, 11]",
        "s = \"a\"; s = \"b\"",
        "s = \"a\"; s != \"a\"",
        "tier = \"gold\"; list contains([\"silver\"], tier)",
        "tier != \"tin\"; tier = \"tin\"",
        "x = null; x != null and x > 1; is defined(x) and x < 1",
        "f(x); not(f(x))",
        "x > 1 and f(x); x < 1; x > 5 and y > z",
        "x = 1; x = \"a\"",
        "${ok == 'true'}; ${!ok}",
        "${'a'.equals(s) || n lt -1.5}; ${s ne 'a' && n > -1.5}",
    ];
    let variable = |name: &str| (name == "tier").then(|| Type::one_of(["gold", "silver", "bronze"]));
    let analyse = |texts: &str| {
        let surroundings = Surroundings::new(&variable);
        let mut conditions = Conditions::new(&surroundings);
        texts.split("; ").for_each(|text| conditions.push(&parse(text)));
        Ok(summary(&conditions))
    };
    check(
        &inputs,
        analyse,
        expect![[r#"
        order.total < 10; order.total > 10  →  gap at order.total = 10
        x <= 10; 11 <= x  →  unlikely gap at x = 10.5
        x <= 9.99; x >= 10  →  unlikely gap at x = 9.995
        x < 0.1; x > 0.15; x = 0.1; x = 0.15  →  gap at x = 0.12
        x = 0; x > 0  →  unlikely gap at x = -1
        x > 10; x > 100; x <= 10  →  no gap; 0 and 1 at x = 101; 1 is shadowed
        x > 5 and x < 5; vip; not(vip)  →  no gap; 0 never holds
        x between 1 and 5; x in (< 1, ]5..9]); x in [10, 11]  →  gap at x = 12
        s = "a"; s = "b"  →  unlikely gap at s = "other"
        s = "a"; s != "a"  →  no gap
        tier = "gold"; list contains(["silver"], tier)  →  gap at tier = "bronze"
        tier != "tin"; tier = "tin"  →  no gap; 1 never holds
        x = null; x != null and x > 1; is defined(x) and x < 1  →  gap at x = 1
        f(x); not(f(x))  →  cannot tell
        x > 1 and f(x); x < 1; x > 5 and y > z  →  gap at x = 1
        x = 1; x = "a"  →  cannot tell
        ${ok == 'true'}; ${!ok}  →  no gap
        ${'a'.equals(s) || n lt -1.5}; ${s ne 'a' && n > -1.5}  →  unlikely gap at s = "other", n = -1.5
    "#]],
    );
}

#[test]
fn rules_of_a_table_are_conditions() {
    let surroundings = Surroundings::new(&|_| None);
    let mut conditions = Conditions::new(&surroundings);
    for row in [["< 18", "-"], ["[18..65)", "true"], ["? >= 60", ""], ["not(>= 10, 3)", "false"]] {
        let [age, member] = row.map(|cell| Tree::parse(cell, Language::UnaryTests));
        conditions.push_rule([("age", &Type::Number, &age), ("member", &Type::Boolean, &member)]);
    }
    expect!["gap at age = 18, member = false; 1 and 2 at age = 60, member = true; 0 and 3 at age = 4, member = false; 3 is shadowed"].assert_eq(&summary(&conditions));
}

#[test]
fn a_search_that_is_too_long_cannot_tell() {
    let surroundings = Surroundings::new(&|_| None);
    let mut conditions = Conditions::new(&surroundings);
    let pairs = (0..60).map(|n| format!("(a{n} and b{n})")).collect::<Vec<_>>().join(" or ");
    conditions.push(&parse(&pairs));
    conditions.push(&parse(&format!("not({pairs})")));
    assert_eq!(conditions.gap(), Answer::CannotTell);
}

fn condition() -> impl Strategy<Value = String> {
    let comparison = (select(vec!["x", "y"]), select(vec!["<", "<=", ">", ">=", "=", "!="]), 1..4);
    let comparison = comparison.prop_map(|(name, sign, limit)| format!("{name} {sign} {limit}"));
    prop_oneof![4 => comparison, 1 => select(vec!["b", "x between 1 and 2", "y in (1, > 2)"]).prop_map(String::from)]
        .prop_recursive(2, 4, 2, |inner| {
            (inner.clone(), select(vec!["and", "or", "and not"]), inner)
                .prop_map(|(a, word, b)| format!("({a}) {word}({b})"))
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_answers_are_those_of_trying_all_values(texts in prop::collection::vec(condition(), 1..5)) {
        let (trees, surroundings) = (texts.iter().map(|text| parse(text)).collect::<Vec<_>>(), Surroundings::new(&|_| None));
        let mut conditions = Conditions::new(&surroundings);
        trees.iter().for_each(|tree| conditions.push(tree));
        let holding = |mut values: Context| -> Vec<usize> {
            (0..trees.len()).filter(|&index| trees[index].evaluate(&mut values).unwrap().value == true.into()).collect()
        };
        let half = |n: i32| Value::from(Number::from_f64(f64::from(n % 7 + 1) / 2.0));
        let all: Vec<_> = (0..98).map(|n| holding(Context::from_iter([("x", half(n)), ("y", half(n / 7)), ("b", (n < 49).into())]))).collect();

        match conditions.gap() {
            Answer::Found(example) => prop_assert!(holding(example.values.into_iter().collect()).is_empty()),
            other => prop_assert!(other == Answer::ThereIsNone && all.iter().all(|holding| !holding.is_empty())),
        }
        let where_it = |test: &dyn Fn(usize) -> bool| (0..trees.len()).filter(|&index| test(index)).collect::<Vec<_>>();
        let overlapping = where_it(&|index| all.iter().any(|holding| holding.iter().skip(1).any(|&later| later == index)));
        prop_assert_eq!(conditions.overlaps().iter().map(|overlap| overlap.later).collect::<Vec<_>>(), overlapping);
        let dead = where_it(&|index| all.iter().all(|holding| holding.first() != Some(&index)));
        prop_assert_eq!(conditions.dead().iter().map(|dead| dead.index).collect::<Vec<_>>(), dead);
    }
}
