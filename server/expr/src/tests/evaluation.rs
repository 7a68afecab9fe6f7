use expect_test::expect;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::check;
use crate::feel::Function;
use crate::value::{Context, Temporal, Zones};
use crate::{Cause, Error, Evaluation, Failure, Host, Language, Tree, Value};

/// The variables of `values.tsv`.
fn variables() -> Context {
    let json = include_str!("../../values.tsv").lines().find_map(|line| line.strip_prefix("# Variables: ")).unwrap();
    let Ok(Value::Context(variables)) = Value::from_json(json) else { panic!("the variables are no JSON object") };
    variables
}

fn evaluate(text: &str) -> Result<Evaluation, Failure> {
    Tree::parse(text, if text.contains("${") { Language::Juel } else { Language::Feel }).evaluate(&mut variables())
}

#[test]
fn values_are_those_of_the_engines() {
    let (mut variables, mut differing) = (variables(), Vec::new());
    for line in include_str!("../../values.tsv").lines().filter(|line| !line.starts_with('#')) {
        let [language, text, expected] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (language, input) = match language.strip_prefix("tests ") {
            Some(input) => (Language::UnaryTests, Value::from_json(input).unwrap()),
            None => (if language == "juel" { Language::Juel } else { Language::Feel }, Value::Null),
        };
        let found = Tree::parse(text, language).test(&input, &mut variables);
        let found = found.map_or_else(|_| "fails".into(), |evaluation| evaluation.value.to_json());
        if found != expected {
            differing.push(format!("{line}\tbut {found}"));
        }
    }
    assert_eq!(differing.join("\n"), "");
}

#[test]
fn null_and_failure_have_a_reason_and_a_place() {
    let inputs = [
        "1 + missing.a",
        "m.c",
        "n + s",
        "if n then 1 else 2",
        "upper case(n)",
        "substring(s)",
        "contains(string: s, text: s)",
        "size(l)",
        "date(\"2023-02-29\")",
        "now() < @\"2030-01-01T00:00:00\"",
        "1 + assert(n, n > 9, \"too few\")",
        "matches(s, \"(?=a)\")",
        "${n > 1 && missing}",
        "${s + 1}",
        "${mailer.send(s)}",
    ];
    let reason = |text: &str| match evaluate(text) {
        Ok(evaluation) => Err(evaluation.warnings[0].clone()),
        Err(Failure { cause, range, message }) => Err(Error { range, message: format!("{cause:?}: {message}") }),
    };
    check(
        &inputs,
        reason,
        expect![[r#"
        1 + «missing».a  →  There is no variable `missing`
        m.«c»  →  The context has no entry `c`
        «n + s»  →  Cannot add a number and a string
        if «n» then 1 else 2  →  Expected a boolean, and found a number
        «upper case(n)»  →  `upper case` takes a string as `string`, not a number
        «substring(s)»  →  `substring` does not take 1 argument: write `substring(string, start position, length?)`
        «contains(string: s, text: s)»  →  `contains` has no parameter `text`: write `contains(string, match)`
        «size(l)»  →  There is no function `size` that takes these arguments
        «date("2023-02-29")»  →  `2023-02-29` is no date
        «now()» < @"2030-01-01T00:00:00"  →  Refused: The value depends on the clock
        1 + «assert(n, n > 9, "too few")»  →  Failed: The assertion fails: too few
        «matches(s, "(?=a)")»  →  Refused: The pattern `(?=a)` can only be matched by the engine: look-around is not supported
        ${n > 1 && «missing»}  →  Failed: There is no variable `missing`
        ${«s + 1»}  →  Failed: Expected a whole number, and found the string `foo bar`
        ${«mailer.send(s)»}  →  Refused: There is no variable `mailer`, and only the engine can call a bean
    "#]],
    );
}

#[test]
fn the_host_gives_the_clock_chance_and_beans() {
    struct Fixed;
    impl Host for Fixed {
        fn variable(&self, _: &str) -> Option<Value> {
            None
        }
        fn now(&self) -> Option<Temporal> {
            Temporal::from_unix_millis(86_400_000)
        }
        fn random(&mut self) -> Option<u64> {
            Some(1 << 63)
        }
        fn call(&mut self, object: Option<&str>, name: &str, arguments: &[Value]) -> Option<Value> {
            Some(format!("{object:?} {name} {}", arguments[0]).into())
        }
        fn zones(&self) -> Zones {
            Zones::NONE
        }
    }
    let value = |text, language| Tree::parse(text, language).evaluate(&mut Fixed).map(|it| it.value.to_json());
    assert_eq!(
        value(
            "[today(), random number(), uuid(), cycle(3, @\"P1D\"), from base64(\"w6Q=\"), fromAi(1, \"a\")]",
            Language::Feel
        )
        .unwrap(),
        r#"["1970-01-02",0.5,"80000000-0000-4000-8000-000000000000","R3/PT24H","ä",1]"#
    );
    assert_eq!(value("${execution.get(1 + 1)}", Language::Juel).unwrap(), r#""Some(\"execution\") get 2""#);
    assert_eq!(value("@\"09:00:00@Europe/Berlin\"", Language::Feel).unwrap_err().cause, Cause::Refused);
}

#[test]
fn what_is_too_long_large_or_deep_is_refused() {
    let doubled = |first: &str, twice: &str| {
        let entries = (1..60).map(|n| format!("a{n}: {}", twice.replace('_', &format!("a{}", n - 1))));
        format!("{{a0: {first}, {}}}", entries.collect::<Vec<_>>().join(", "))
    };
    let calls = (1..199).map(|n| format!("f{n}: function() [[f{}()]]", n - 1)).collect::<Vec<_>>().join(", ");
    for text in [
        "for i in 1..1000000000000 return i".into(),
        "for i in 1..1000, j in 1..1000, k in 1..1000 return 1".into(),
        "for i in 1..300 return [partial[-1]]".into(),
        "10 ** 999999999".into(),
        "decimal(1, 999999999)".into(),
        doubled("[1]", "[_, _]"),
        doubled("\"a\"", "_ + _"),
        doubled("\"aa\"", "replace(_, \"a\", _)"),
        doubled("function() 1", "function() _() + _()").replace("}", ", r: a59()}"),
        format!("{{f0: function() 1, {calls}, r: f198()}}"),
        format!("${{s{}}}", ".replace('', s)".repeat(30)),
    ] {
        assert_eq!(evaluate(&text).map(drop).map_err(|failure| failure.cause), Err(Cause::Refused), "{text}");
    }
}

#[test]
fn the_highest_trees_fit_the_stack() {
    let chain = format!("{}1", "if false then 0 else ".repeat(390));
    for text in [chain, format!("{}1{}", "abs(".repeat(195), ")".repeat(195)), format!("${{{}1}}", "-".repeat(390))] {
        assert_eq!(evaluate(&text).unwrap().value, 1.into());
    }
}

#[test]
fn json_keeps_every_digit() {
    let json = r#"{"b":[0.1234567890123456789012345,12345678901234567890123,1E+99],"a":"\n"}"#;
    assert_eq!(Value::from_json(json).unwrap().to_json(), json);
    assert!(Value::from_json(&format!("{}{}", "[".repeat(5_000), "]".repeat(5_000))).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_arguments_make_a_function_panic(
        function in prop::sample::select(Function::all().iter().map(|function| function.name).collect::<Vec<_>>()),
        arguments in prop::collection::vec(prop::sample::select(vec![
            "null", "0", "-1", "1.5", "10 ** 30", "-2147483648", "\"\"", "\"é😀\"", "\"$9\\\\\"", "[]", "l", "[[], m]", "m", "[1..2)",
            "@\"9999-12-31T23:59:59-18:00\"", "@\"-9999-01-01\"", "@\"-P99999999999999D\"", "@\"P2147483647Y\"", "function(a, b) true",
        ]), 0..4),
    ) {
        let outcome = evaluate(&format!("{function}({})", arguments.join(", ")));
        prop_assert!(outcome.map_or_else(|failure| failure.cause != Cause::Syntax, |it| !it.value.to_json().is_empty()));
    }
}
