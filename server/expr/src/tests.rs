use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::timer::{self, Dialect, Form};
use crate::{Error, Name, Token, feel, juel};

mod coverage;
mod evaluation;
mod translation;
mod trees;
mod typing;

/// One line an input, with the place of its error in `«…»`.
fn check(inputs: &[&str], read: impl Fn(&str) -> Result<String, Error>, expected: Expect) {
    let line = |text: &&str| match read(text) {
        Ok(result) => format!("{text}  →  {result}\n"),
        Err(Error { range, message }) => {
            format!("{}«{}»{}  →  {message}\n", &text[..range.start], &text[range.clone()], &text[range.end..])
        }
    };
    expected.assert_eq(&inputs.iter().map(line).collect::<String>());
}

fn kinds(text: &str, tokens: Vec<Token>) -> Result<String, Error> {
    let named = tokens.iter().filter(|token| token.text(text).contains(char::is_alphanumeric));
    Ok(named.map(|token| format!("{:?}({})", token.kind, token.text(text))).collect::<Vec<_>>().join(" "))
}

fn joined(names: Vec<Name<'_>>) -> String {
    names.iter().map(|name| name.name).collect::<Vec<_>>().join(", ")
}

/// The verdicts were recorded from the engines' own parsers, and `tests/engines` can check them again.
#[test]
fn verdicts_are_those_of_the_engines() {
    let lines = include_str!("../verdicts.tsv").lines().filter(|line| !line.starts_with('#'));
    let differs = |line: &&str| {
        let [language, verdict, text] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else { return true };
        let dialect = if language.starts_with("c7") { Dialect::Camunda7 } else { Dialect::Camunda8 };
        let is_valid = match language.rsplit('-').next() {
            Some("feel") => feel::check(text).is_ok(),
            Some("juel") => juel::check(text).is_ok(),
            Some("date") => timer::parse(text, Form::Date, dialect).is_ok(),
            Some("cycle") => timer::parse(text, Form::Cycle, dialect).is_ok(),
            _ => timer::parse(text, Form::Duration, dialect).is_ok(),
        };
        is_valid != (verdict == "valid")
    };
    assert_eq!(lines.filter(differs).collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn feel_errors_say_what_to_do() {
    let inputs = [
        "total == 3",
        "a && b",
        "!paid",
        "kind = 'gold'",
        "${total > 3}",
        "first name = \"x\"",
        "total >",
        "\"open",
        "if a then 1",
        "1 + if a then 1 else 2",
        "[1, 2,]",
        "sum(1, 2",
        "a < b < c",
        "order.in",
        "not paid",
        "a)",
        " ",
        "for x in xs yield x",
        "{a 1}",
        "a /* b",
        "größe ≥ 1",
    ];
    check(
        &inputs,
        |text| feel::check(text).map(|()| "valid".into()),
        expect![[r#"
        total «==» 3  →  FEEL compares with a single `=`
        a «&&» b  →  Write `and` to join conditions
        «!»paid  →  Write `not(…)` to negate
        kind = «'gold'»  →  FEEL strings take straight double quotes
        «${»total > 3}  →  FEEL has no `${…}`: write the expression without it
        «first name» = "x"  →  Put a name with spaces in backticks, or add what is missing between the words
        total «>»  →  The expression ends early: add a value after `>`
        «"open»  →  The string is never closed: add `"`
        if a then «1»  →  The expression ends early: add `else` after `1`
        1 + «if» a then 1 else 2  →  Put this `if` expression in parentheses
        [1, 2«,»]  →  Remove the comma after the last item
        sum(1, «2»  →  The expression ends early: add `)` after `2`
        a < b «<» c  →  `<` cannot follow here: add parentheses, or join two comparisons with `and`
        order.«in»  →  `in` is a reserved word: put it in backticks to use it as a name
        not «paid»  →  Write `not(…)`, with parentheses
        a«)»  →  Unexpected `)`: remove it
        « »  →  The expression is empty: write one after the `=`
        for x in xs «yield» x  →  Expected `return` before `yield`
        {a 1«}»  →  Expected `:` before `}`
        a «/* b»  →  The comment is never closed: add `*/`
        größe «≥» 1  →  FEEL compares with `>=`, `<=` and `!=`
    "#]],
    );
}

#[test]
fn feel_is_repaired_only_into_valid_feel() {
    let inputs = [
        "${a=='x'&&!b.c}",
        "#{ n gt 3 }",
        "'say \"hi\"'",
        "!(a || b)",
        "${items[0]}",
        "items[0] == 1",
        "${a.send()}",
        "a = 1",
        "a == ",
    ];
    check(
        &inputs,
        |text| Ok(format!("{:?}", feel::repair(text))),
        expect![[r#"
            ${a=='x'&&!b.c}  →  Some("a = \"x\" and not(b.c)")
            #{ n gt 3 }  →  Some("n > 3")
            'say "hi"'  →  Some("\"say \\\"hi\\\"\"")
            !(a || b)  →  Some("not(a or b)")
            ${items[0]}  →  Some("items[1]")
            items[0] == 1  →  None
            ${a.send()}  →  None
            a = 1  →  None
            a ==   →  None
        "#]],
    );
}

#[test]
fn feel_tokens_survive_broken_text() {
    let inputs = [
        "if string length(a.b) > 1 then \"x\" // why",
        "x instance of date and time and y between 1 and",
        "get or else(`a b`, null) or f(start position: 1",
        "{total: 1, b: total + \"open",
    ];
    check(
        &inputs,
        |text| kinds(text, feel::tokens(text)),
        expect![[r#"
        if string length(a.b) > 1 then "x" // why  →  Keyword(if) Function(string length) Variable(a) Property(b) Number(1) Keyword(then) String("x") Comment(// why)
        x instance of date and time and y between 1 and  →  Variable(x) Keyword(instance) Keyword(of) Type(date and time) Keyword(and) Variable(y) Keyword(between) Number(1) Keyword(and)
        get or else(`a b`, null) or f(start position: 1  →  Function(get or else) Variable(`a b`) Constant(null) Keyword(or) Function(f) Property(start position) Number(1)
        {total: 1, b: total + "open  →  Property(total) Number(1) Property(b) Local(total) String("open)
    "#]],
    );
}

#[test]
fn feel_names_leave_out_what_the_expression_binds() {
    let inputs = [
        "for x in xs, y in x.ys return x + y + z",
        "[some a in a satisfies a][1] or a",
        "xs[item > limit]",
        "{a: a, f: function(n) n + a, b: f(`c d`)}",
        "a and is defined(b) and count(c) in (1, 2)",
    ];
    let names = |text: &str| Ok(format!("{}; {}", joined(feel::variables(text)), joined(feel::functions(text))));
    check(
        &inputs,
        names,
        expect![[r#"
        for x in xs, y in x.ys return x + y + z  →  xs, z; 
        [some a in a satisfies a][1] or a  →  a, a; 
        xs[item > limit]  →  xs, limit; 
        {a: a, f: function(n) n + a, b: f(`c d`)}  →  a, c d; 
        a and is defined(b) and count(c) in (1, 2)  →  a, b, c; is defined, count
    "#]],
    );
}

#[test]
fn every_builtin_can_be_called() {
    for builtin in feel::BUILTINS {
        let call = format!("{}(1)", builtin.name);
        assert_eq!((feel::check(&call), joined(feel::functions(&call))), (Ok(()), builtin.name.to_owned()));
    }
    assert_eq!(feel::Builtin::named("floor").unwrap().signature(), "floor(n, scale?): number");
}

#[test]
fn juel_errors_say_what_to_do() {
    let inputs = [
        "${a = 1}",
        "Dear ${name",
        "${}",
        "${a} #{b}",
        "${a.empty}",
        "${'a\\nb'}",
        "${[1, 2]}",
        "${a b}",
        "${f(1}",
        "${'open}",
        "\\${ only text",
    ];
    check(
        &inputs,
        |text| juel::check(text).map(|()| "valid".into()),
        expect![[r#"
        ${a «=» 1}  →  JUEL compares with `==`, and cannot assign
        Dear «${name»  →  The expression is never closed: finish it and add `}`
        «${}»  →  The expression is empty: write one between the braces
        ${a} «#{»b}  →  One value cannot mix `${…}` and `#{…}`: write `${`
        ${a.«empty»}  →  `empty` is a reserved word: write `['empty']`
        ${'a«\n»b'}  →  JUEL has only the escapes `\\` and `\'`: double the backslash or remove it
        ${«[»1, 2]}  →  JUEL has no list or map literals: use a variable or a bean
        ${a «b»}  →  Expected an operator or `}` before `b`
        ${f(1«}»  →  Expected `)` before `}`
        ${«'open}»  →  The string is never closed: add `'`
        \${ only text  →  valid
    "#]],
    );
}

#[test]
fn juel_tokens_survive_broken_text() {
    let inputs = ["Hi ${user.name} and ${not empty fn:trim(a.get('k'), 1.5", "${a = true} b"];
    check(
        &inputs,
        |text| kinds(text, juel::tokens(text)),
        expect![[r#"
        Hi ${user.name} and ${not empty fn:trim(a.get('k'), 1.5  →  Text(Hi ) Variable(user) Property(name) Text( and ) Keyword(not) Keyword(empty) Function(fn:trim) Variable(a) Method(get) String('k') Number(1.5)
        ${a = true} b  →  Variable(a) Constant(true) Text( b)
    "#]],
    );
    let text = "${a.b(c) > now()}";
    assert_eq!((joined(juel::variables(text)), joined(juel::functions(text))), ("a, c".into(), "now".into()));
}

#[test]
fn timers_read_as_plain_words() {
    let words = |form, dialect| move |text: &str| timer::parse(text, form, dialect).map(|timer| timer.to_string());
    let durations = ["PT15M", "P1Y2M3DT1.5S", "P1W2D", "P2H", "PT1.5H", "15 minutes", "PT"];
    check(
        &durations,
        words(Form::Duration, Dialect::Camunda7),
        expect![[r#"
        PT15M  →  after 15 minutes
        P1Y2M3DT1.5S  →  after 1 year, 2 months, 3 days and 1.5 seconds
        «P1W2D»  →  Camunda 7 takes weeks only on their own: write them as days
        P«2H»  →  Hours, minutes and seconds come after a `T`, as in `PT2H`
        PT«1.5H»  →  Only seconds take a fraction: use a smaller unit
        «15 minutes»  →  Write an ISO 8601 duration, such as `PT15M`, `PT2H` or `P3D`
        «PT»  →  Expected a number and a capital unit, as in `P3D` or `PT15M`
    "#]],
    );
    let dates =
        ["2030-01-31T09:00:00Z", "2030-06-01T09:00+02:00[Europe/Berlin]", "2030-02-29T09:00Z", "2030-01-31T09:00"];
    check(
        &dates,
        words(Form::Date, Dialect::Camunda8),
        expect![[r#"
        2030-01-31T09:00:00Z  →  on 31 January 2030 at 09:00 UTC
        2030-06-01T09:00+02:00[Europe/Berlin]  →  on 1 June 2030 at 09:00 (Europe/Berlin)
        2030-02-«29»T09:00Z  →  The day must be from 1 to 28
        «2030-01-31T09:00»  →  Add `Z` for UTC, or an offset such as `+01:00`
    "#]],
    );
    let cycles = [
        "R3/PT10M",
        "R/2030-01-31T09:00:00Z/P1D",
        "PT10M",
        "0 30 9 * * MON-FRI",
        "0 0/5 8-17 * * ?",
        "@daily",
        "0 0 0 L JAN,JUL ?",
        "0 0 12 ? * 5#2",
        "0 9 * * *",
        "0 0 24 * * *",
    ];
    check(
        &cycles,
        words(Form::Cycle, Dialect::Camunda8),
        expect![[r#"
        R3/PT10M  →  3 times, every 10 minutes
        R/2030-01-31T09:00:00Z/P1D  →  every day, from 31 January 2030 at 09:00 UTC
        «PT10M»  →  A cycle starts with `R/`, or `R3/` for three times: add it
        0 30 9 * * MON-FRI  →  at 09:30, on Monday to Friday
        0 0/5 8-17 * * ?  →  every 5 minutes, in hour 8 to 17
        @daily  →  at 00:00, every day
        0 0 0 L JAN,JUL ?  →  at 00:00, on the last day of the month, in January and July
        0 0 12 ? * 5#2  →  at 12:00, on the second Friday of the month
        «0 9 * * *»  →  This cron has five fields, and needs a sixth for the seconds: put `0 ` in front
        0 0 «24» * * *  →  `24` is no hour in cron: write 0 to 23, `*`, a range or a step
    "#]],
    );
}

#[test]
fn deep_nesting_is_refused() {
    for opener in ["(", "[", "f([", "{a:", "if ", "x in ", "for x in y return ", "function() "] {
        let error = feel::check(&opener.repeat(20_000)).unwrap_err();
        assert!(error.message.contains("too deeply"), "{opener}: {error}");
    }
    assert!(juel::check(&format!("${{{}", "(".repeat(20_000))).unwrap_err().message.contains("too deeply"));
}

/// Each level doubles the work of a parser that forgets, so this would never end.
#[test]
fn backtracking_is_not_exponential() {
    for (opener, closer) in [("(", ")"), ("[", "]"), ("if(", ")"), ("x in (", ")"), ("f([", "])")] {
        assert_eq!(feel::check(&format!("{}1{}", opener.repeat(80), closer.repeat(80))), Ok(()));
        assert!(feel::check(&opener.repeat(80)).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_range_lies_in_the_text(text in r#"(\$\{|if |for | in |R/|PT|2030-01-01T|[-+*/.,:=!'"`\\(){}\[\] a1é😀LW#]){0,14}"#) {
        let mut errors = vec![feel::check(&text).err(), juel::check(&text).err()];
        for form in [Form::Date, Form::Duration, Form::Cycle] {
            let words = |dialect| timer::parse(&text, form, dialect).map(|timer| timer.to_string()).err();
            errors.extend([Dialect::Camunda7, Dialect::Camunda8].map(words));
        }
        prop_assert!(errors.into_iter().flatten().all(|error| text.get(error.range).is_some()));
        prop_assert!(feel::repair(&text).is_none_or(|repaired| feel::check(&repaired).is_ok()));
        for tokens in [feel::tokens(&text), juel::tokens(&text)] {
            prop_assert!(tokens.iter().all(|token| !token.text(&text).is_empty()));
            prop_assert!(tokens.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        }
    }
}
