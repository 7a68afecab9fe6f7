use expect_test::expect;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::check;
use crate::value::Context;
use crate::{Language, Surroundings, Tree, Type, Value, juel};

#[test]
fn juel_becomes_feel() {
    let inputs = [
        "${items[0].price * (1 + rate) ge 100.50 and !blocked}",
        "${a ? (b ? 1 : 2) : c ? 3 : 4}",
        "${order['first name'] eq \"it's\" || iffy.in != null}",
        "Dear ${name}, no. ${n + 1}",
        "${not empty a && empty list}",
        "${n % 2 == 0 ? n mod 3 : list[n]}",
        "${list.size() > a.size()}",
        "${a[b]}",
        "${approved == 'true'}",
        "${execution.getVariable('a b').substring(1, 3).toUpperCase()}",
        "${nrOfCompletedInstances > loopCounter}",
        "${mailer.send(a)}",
        "${execution.id}",
        "${now()}",
        "${'1' + n}",
        "${1 == '1'}",
        "${a[-1]}",
        "Half is ${n / 2}",
        "${a.blank}",
        "${!empty flags.paid && flags.paid || empty flags.paid}",
        "${a.indexOf('x') == -1 and list.indexOf(n) >= 0}",
        "${s.replace('.', ',').matches('[0-9,]+')}",
        "${execution.hasVariable('n')}",
        "${order.prop('lines').elements().get(0).prop('net price').numberValue() > 5}",
        "${S(order).hasProp('id')}",
        "${order.prop('id') == 'x'}",
        "${S('{\"tags\": [1, null]}')}",
        "${dateTime().plusWeeks(2).minusHours(n).toDate()}",
        "${now() > deadline}",
    ];
    let variable = |name: &str| (name == "list").then(|| Type::list(Type::Unknown));
    check(
        &inputs,
        |text| juel::to_feel(text, &Surroundings::new(&variable)),
        expect![[r#"
            ${items[0].price * (1 + rate) ge 100.50 and !blocked}  →  items[1].price * (1 + rate) >= 100.5 and not(blocked)
            ${a ? (b ? 1 : 2) : c ? 3 : 4}  →  if a then (if b then 1 else 2) else if c then 3 else 4
            ${order['first name'] eq "it's" || iffy.in != null}  →  order.`first name` = "it's" or `iffy`.`in` != null
            Dear ${name}, no. ${n + 1}  →  "Dear " + string(name) + ", no. " + string(n + 1)
            ${not empty a && empty list}  →  not((a in (null, "", [], {})) = true) and list in (null, [])
            ${n % 2 == 0 ? n mod 3 : list[n]}  →  if modulo(n, 2) = 0 then (n - 3 * round down(n / 3, 0)) else list[n + 1]
            ${list.size() > a.size()}  →  count(list) > count(if a instance of context then get entries(a) else a)
            ${a[b]}  →  if b instance of string then get value(a, b) else a[b + 1]
            ${approved == 'true'}  →  string(approved) = "true"
            ${execution.getVariable('a b').substring(1, 3).toUpperCase()}  →  upper case(substring(`a b`, 2, 2))
            ${nrOfCompletedInstances > loopCounter}  →  numberOfCompletedInstances > loopCounter - 1
            ${«mailer.send(a)»}  →  `mailer.send(a)` calls Java code
            ${«execution».id}  →  `execution` exists only in Camunda 7
            ${now()}  →  now()
            ${«'1'» + n}  →  `'1'` is a string, which FEEL does not take for a number
            ${«1 == '1'»}  →  `1 == '1'` compares values that FEEL cannot compare
            ${a[«-1»]}  →  `-1` would count from the end, or be cut, in FEEL
            Half is «${n / 2}»  →  `${n / 2}` would not give the same text in FEEL
            ${«a.blank»}  →  `a.blank` may call a getter of a Java object
            ${!empty flags.paid && flags.paid || empty flags.paid}  →  flags.paid != null and flags.paid or flags.paid = null
            ${a.indexOf('x') == -1 and list.indexOf(n) >= 0}  →  not(if a instance of string then contains(a, "x") else list contains(a, "x")) and list contains(list, n)
            ${s.replace('.', ',').matches('[0-9,]+')}  →  matches(replace(s, "[.]", ","), "^(?:[0-9,]+)\\z")
            ${execution.hasVariable('n')}  →  is defined(n)
            ${order.prop('lines').elements().get(0).prop('net price').numberValue() > 5}  →  order.lines[1].`net price` > 5
            ${S(order).hasProp('id')}  →  list contains(get entries(order).key, "id")
            ${«order.prop('id')» == 'x'}  →  `order.prop('id')` calls Java code
            ${S('{"tags": [1, null]}')}  →  {tags: [1, null]}
            ${dateTime().plusWeeks(2).minusHours(n).toDate()}  →  now() + duration("P14D") - duration("PT1H") * n
            ${«now()» > deadline}  →  `now()` calls a function of Camunda 7
        "#]],
    );
}

#[test]
fn what_the_types_do_not_prove_is_assumed() {
    let inputs = [
        "${amount > 5 && !order.paid && note != null}",
        "${known > 5}",
        "${a == b}",
        "No. ${id}",
        "${(a ? b : 1) * 2}",
        "${dateTime().plusDays(1).toDate()}",
    ];
    let variable = |name: &str| (name == "known").then_some(Type::Number);
    let assumptions =
        |text: &str| juel::translate(text, &Surroundings::new(&variable)).map(|it| it.assumptions.join("; "));
    check(
        &inputs,
        assumptions,
        expect![[r#"
        ${amount > 5 && !order.paid && note != null}  →  `amount` is a number; `order` is a context; `order.paid` is a boolean; `note` is set
        ${known > 5}  →  `known` is set
        ${a == b}  →  `a` is set; `b` is a number or a string, as `a` is
        No. ${id}  →  `id` is a string, a whole number or a boolean
        ${(a ? b : 1) * 2}  →  `a` is a boolean; `b` is a number
        ${dateTime().plusDays(1).toDate()}  →  the engine's time zone is one without daylight saving
    "#]],
    );
}

/// JUEL that gives `N` a number, `S` a string, `B` a boolean or `A` anything. Its doubles are exact.
fn expression(sort: char, depth: u32) -> BoxedStrategy<String> {
    let (leaves, forms): (&[&str], &[&str]) = match sort {
        'N' => (
            &["2", "7", "0.5", "n", "d", "m.n", "ns[0]", "ns[i]", "ns.size()", "m.size()", "m['n']", "ns.get(1)"],
            &[
                "N + N",
                "N - N",
                "N * N",
                "N / 4",
                "N % 3",
                "N mod -2",
                "- N",
                "(N)",
                "(B ? N : N)",
                "(S).length()",
                "(N).intValue()",
                "m.getOrDefault(S.concat('?'), N)",
            ],
        ),
        'S' => (
            &["'a'", "''", "'q\"\\\\n'", "s", "iffy", "m[k]", "m.get('s')", "ss[i]", "'abcd'.substring(i, 3)"],
            &[
                "(B ? S : S)",
                "S.concat(S)",
                "S.toUpperCase()",
                "S.trim()",
                "S.concat(n)",
                "S.concat('.[a]').replace('.[a', ',')",
                "S.concat('ab').substring(1)",
            ],
        ),
        'B' => (
            &["true", "b", "m.containsKey(k)", "ns.contains(n)", "ss.contains(s)", "b == 'true'", "ns.isEmpty()"],
            &[
                "N < N",
                "N ge N",
                "N == N",
                "N % 2 != 0",
                "S == S",
                "S lt S",
                "B && B",
                "B or B",
                "!(B)",
                "(B) == (B)",
                "empty (A)",
                "(A) != null",
                "S.contains(S)",
                "S.startsWith(S)",
                "S.equals(S)",
                "S.indexOf(S) >= 0",
                "S.indexOf(S) == -1",
                "S.matches('a|.?b')",
                "m.containsValue(S)",
                "(!empty b && b)",
                "(empty m.absent || !m.absent)",
                "S.equalsIgnoreCase(S)",
                "(B ? B : B)",
            ],
        ),
        _ => (&["ns", "m", "none", "nobody", "nothing", "m.absent"], &["N", "S", "B"]),
    };
    let leaf = select(leaves).prop_map(String::from);
    if depth == 0 {
        return leaf.boxed();
    }
    let is_hole = |form: &str, at: usize| !form[at + 1..].starts_with(char::is_lowercase);
    let filled = select(forms).prop_flat_map(move |form| {
        let piece = |(at, c): (usize, char)| match c {
            'N' | 'S' | 'B' | 'A' if is_hole(form, at) => expression(c, depth - 1),
            _ => Just(c.to_string()).boxed(),
        };
        form.char_indices().map(piece).collect::<Vec<_>>().prop_map(|pieces| pieces.concat())
    });
    prop_oneof![1 => leaf, 4 => filled].boxed()
}

fn variables() -> impl Strategy<Value = String> {
    let text = || select(vec!["", "a", " Ab ", "größe"]);
    (-9..9, -9..9, text(), text(), any::<bool>(), 0..2).prop_map(|(n, d, s, t, b, i)| {
        format!(
            r#"{{"n": {n}, "d": {d}.25, "s": "{s}", "iffy": "{t}", "b": {b}, "i": {i}, "k": "s", "ns": [3, {d}], "ss": ["{t}", "a"],
            "m": {{"n": {d}, "s": "{t}"}}, "none": [], "nobody": {{}}, "nothing": null}}"#
        )
    })
}

fn texts() -> impl Strategy<Value = String> {
    let part = |sort| expression(sort, 3).prop_map(|inner| format!("${{{inner}}}"));
    prop_oneof![
        part('N'),
        part('S'),
        part('B'),
        (part('S'), part('B')).prop_map(|(s, b)| format!("{s} is {b} for ${{d - 1}}"))
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn both_sides_give_the_same_value(text in texts(), json in variables(), knows_types: bool) {
        let Ok(Value::Context(mut variables)) = Value::from_json(&json) else { panic!("{json}") };
        let types = variables.clone();
        let variable = |name: &str| types.get(name).filter(|_| knows_types).map(Type::of);
        let translated = juel::to_feel(&text, &Surroundings::new(&variable));
        prop_assume!(!translated.as_ref().is_err_and(|error| error.message.contains("tells 1 from 1.0")));
        let feel = translated.map_err(|error| TestCaseError::fail(error.message))?;
        let value = |text: &str, language, variables: &mut Context| Tree::parse(text, language).evaluate(variables).map(|it| it.value);
        prop_assert_eq!(value(&text, Language::Juel, &mut variables), value(&feel, Language::Feel, &mut variables), "{}", feel);
    }
}
