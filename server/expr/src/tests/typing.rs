use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::check;
use crate::value::Context;
use crate::{Language, Surroundings, Tree, Type, Value, near_miss};

fn examples() -> Context {
    let json = r#"{"amount": 5, "code": "5", "vip": true, "tier": "gold", "nothing": null,
        "order": {"total": 1, "customer": {"name": "Ada"}, "lines": [{"price": 1, "count": 2}]}}"#;
    let Ok(Value::Context(examples)) = Value::from_json(json) else { panic!("the examples are no JSON object") };
    examples
}

fn variable(name: &str) -> Option<Type> {
    if name == "tier" { Some(Type::one_of(["gold", "silver"])) } else { examples().get(name).map(Type::of) }
}

fn parse(text: &str) -> Tree {
    Tree::parse(text, if text.contains("${") { Language::Juel } else { Language::Feel })
}

/// One line a problem, with its place in `«…»` and its replacement in `[…]`.
fn check_problems(inputs: &[&str], expected: Expect) {
    let mut surroundings = Surroundings::new(&variable);
    (surroundings.version, surroundings.functions) = (Some((8, 8)), &["bpmnError"]);
    let mut lines = String::new();
    for text in inputs {
        let tree = parse(text);
        assert_eq!(tree.error(), None, "{text}");
        for problem in tree.typed(&surroundings).problems {
            let (range, fix) = (problem.range, problem.replacement.map(|it| format!(" [{it}]")).unwrap_or_default());
            let marked = format!("{}«{}»{}", &text[..range.start], &text[range.clone()], &text[range.end..]);
            lines += &format!("{marked}  →  {:?}: {}{fix}\n", problem.kind, problem.message);
        }
    }
    expected.assert_eq(&lines);
}

#[test]
fn types_are_inferred() {
    let inputs = [
        "order",
        "order.lines[price > 1].count",
        "order.lines[1]",
        "for line in order.lines return {sum: line.price * line.count, big: sum > 9}",
        "if vip then \"a\" else if amount > 1 then tier else null",
        "[{a: 1}, {b: \"x\"}]",
        "[1, \"a\"]",
        "today() - date(code) + duration(\"P1D\")",
        "[other + 1, other * 2]",
        "\"a\" + other",
        "get or else(order.total, 0)",
        "sort(order.lines, function(a, b) true)[-1].price",
        "${order.lines[0]['price'] * other}",
        "${order.lines.get(0)}",
        "${code.length() > 1 ? 'a' : 'b'}",
        "${bean.size()}",
    ];
    check(
        &inputs,
        |text| Ok(parse(text).typed(&Surroundings::new(&variable)).result.to_string()),
        expect![[r#"
        order  →  {total: number, customer: {name: string}, lines: list<{price: number, count: number}>}
        order.lines[price > 1].count  →  list<number>
        order.lines[1]  →  {price: number, count: number}
        for line in order.lines return {sum: line.price * line.count, big: sum > 9}  →  list<{sum: number, big: boolean}>
        if vip then "a" else if amount > 1 then tier else null  →  "a" | "gold" | "silver"
        [{a: 1}, {b: "x"}]  →  list<{a: number, b: "x"}>
        [1, "a"]  →  list
        today() - date(code) + duration("P1D")  →  days and time duration
        [other + 1, other * 2]  →  list
        "a" + other  →  string
        get or else(order.total, 0)  →  number
        sort(order.lines, function(a, b) true)[-1].price  →  number
        ${order.lines[0]['price'] * other}  →  number
        ${order.lines.get(0)}  →  {price: number, count: number}
        ${code.length() > 1 ? 'a' : 'b'}  →  "a" | "b"
        ${bean.size()}  →  unknown
    "#]],
    );
}

#[test]
fn types_are_joined_extended_and_stored() {
    let (closed, open) = (Type::closed([("a", Type::Date)]), Type::open([("b", Type::Number)]));
    assert_eq!(closed.join(&open).to_string(), "{a: unknown, b: number, …}");
    assert_eq!(closed.with_field(&["c", "d"], Type::Boolean).as_stored().to_string(), "{a: string, c: {d: boolean}}");
    assert_eq!(Type::Unknown.with_field(&["c"], Type::one_of(["x"])).without_texts().to_string(), "{c: string, …}");
    let doubled = (0..100).fold(Type::Number, |of, _| Type::closed([("left", of.clone()), ("right", Type::list(of))]));
    assert_eq!(doubled.join(&doubled).kind(), doubled.kind());
}

#[test]
fn calls_are_checked() {
    let inputs = [
        "string lenght(code) + size(order.lines) + length(code) + smu(1) + frobnicate()",
        "amount between (1) and 2",
        "contains(code)",
        "contains(strng: code, match: code)",
        "upper case(amount) + string(sum(order.lines))",
        "{f: function(x) x, r: f(1, 2)}",
        "to json(1)",
        "[date(\"31.01.2030\"), duration(\"P2W\"), @\"noon\"]",
        "fromAi(\"url\", \"a\" + \"b\", \"string\", order)",
    ];
    check_problems(
        &inputs,
        expect![[r#"
        «string lenght»(code) + size(order.lines) + length(code) + smu(1) + frobnicate()  →  UnknownFunction: There is no function `string lenght`; did you mean `string length`? [string length]
        string lenght(code) + «size»(order.lines) + length(code) + smu(1) + frobnicate()  →  UnknownFunction: There is no function `size`; did you mean `count`? [count]
        string lenght(code) + size(order.lines) + «length»(code) + smu(1) + frobnicate()  →  UnknownFunction: There is no function `length`; did you mean `string length`? [string length]
        string lenght(code) + size(order.lines) + length(code) + «smu»(1) + frobnicate()  →  UnknownFunction: There is no function `smu`; did you mean `sum`? [sum]
        string lenght(code) + size(order.lines) + length(code) + smu(1) + «frobnicate»()  →  UnknownFunction: There is no function `frobnicate`
        «amount between» (1) and 2  →  UnknownFunction: The engine reads `amount between` as a function's name: put what stands before `between` in parentheses
        amount between (1) and «2»  →  Type: A condition must be a boolean, not a number
        «contains»(code)  →  Arguments: `contains` does not take 1 argument: write `contains(string, match)`
        contains(«strng»: code, match: code)  →  Arguments: `contains` has no parameter `strng`: write `contains(string, match)` [string]
        upper case(«amount») + string(sum(order.lines))  →  Arguments: `upper case` takes a string as `string`, not a number [string(amount)]
        upper case(amount) + string(sum(«order.lines»))  →  Arguments: Each item that `sum` takes must be a number, not a context
        {f: function(x) x, r: «f»(1, 2)}  →  Arguments: The arguments do not fit `f(x)`
        «to json»(1)  →  TooNew: `to json` came with Camunda 8.9, and this is for 8.8
        [date(«"31.01.2030"»), duration("P2W"), @"noon"]  →  Arguments: `31.01.2030` is no date to the engine, which takes `2030-01-31`
        [date("31.01.2030"), duration(«"P2W"»), @"noon"]  →  Arguments: `P2W` is no duration to the engine, which takes `P1DT2H` or `P1Y2M`
        [date("31.01.2030"), duration("P2W"), @«"noon"»]  →  Arguments: `noon` is no date, time or duration to the engine, which takes `2030-01-31`, `09:00:00` or `P1DT2H`
        fromAi(«"url"», "a" + "b", "string", order)  →  FromAi: The `value` of `fromAi` must be a name, such as `toolCall.url`
        fromAi("url", «"a" + "b"», "string", order)  →  FromAi: The `description` of `fromAi` must be a string in quotes
        fromAi("url", "a" + "b", "string", «order»)  →  FromAi: The `schema` of `fromAi` must be a context in braces
    "#]],
    );
}

#[test]
fn what_cannot_work_is_reported() {
    let inputs = [
        "code > 1 or amount = \"5\" or vip < true",
        "\"No. \" + amount",
        "code < today() or code.year = 1 or today().yaer = 1",
        "if amount then -code else vip - 1",
        "for x in amount return order.lines[0]",
        "for line in order.lines, n in 1..line.count return n",
        "order.costumer.name + order.customer.Name + order.lines[prices > 1].counts",
        "tier = \"Gold\" or tier in (\"silver\", \"bronze\") or amount in (\"a\", > 1)",
        "other in [1, 2] and vip",
        "${'No. ' + amount}",
        "${amount == 'many' || amount || tier != 'silber' || order['totl'] > vip * 2}",
    ];
    check_problems(
        &inputs,
        expect![[r#"
        «code» > 1 or amount = "5" or vip < true  →  Type: Cannot compare a string with a number [number(code)]
        code > 1 or amount = «"5"» or vip < true  →  Type: Cannot compare a number with a string [5]
        code > 1 or amount = "5" or «vip < true»  →  Type: Cannot say whether a boolean is less or greater than another
        "No. " + «amount»  →  Type: Cannot add a string and a number [string(amount)]
        «code» < today() or code.year = 1 or today().yaer = 1  →  Type: Cannot compare a string with a date [date(code)]
        code < today() or code.«year» = 1 or today().yaer = 1  →  Type: There is no `year` in a string: convert it first, as with `date(…)`
        code < today() or code.year = 1 or today().«yaer» = 1  →  Type: There is no `yaer` in a date [year]
        if «amount» then -code else vip - 1  →  Type: A condition must be a boolean, not a number
        if amount then -«code» else vip - 1  →  Type: This must be a number, not a string
        if amount then -code else «vip - 1»  →  Type: Cannot subtract a number from a boolean
        for x in «amount» return order.lines[0]  →  Type: A loop needs a list, not a number
        for x in amount return order.lines[«0»]  →  Type: FEEL counts from 1, so `[0]` is always null [1]
        for line in order.lines, n in 1..«line».count return n  →  EarlierIterator: The engine gives null for `line` here: nest a second loop in the first
        order.«costumer».name + order.customer.Name + order.lines[prices > 1].counts  →  UnknownField: There is no field `costumer`; did you mean `customer`? [customer]
        order.costumer.name + order.customer.«Name» + order.lines[prices > 1].counts  →  UnknownField: There is no field `Name`; did you mean `name`? [name]
        order.costumer.name + order.customer.Name + order.lines[«prices» > 1].counts  →  UnknownField: There is no field `prices`; did you mean `price`? [price]
        order.costumer.name + order.customer.Name + order.lines[prices > 1].«counts»  →  UnknownField: There is no field `counts`; did you mean `count`? [count]
        tier = «"Gold"» or tier in ("silver", "bronze") or amount in ("a", > 1)  →  ImpossibleText: `tier` is never "Gold": it is "gold" or "silver" ["gold"]
        tier = "Gold" or tier in ("silver", «"bronze"») or amount in ("a", > 1)  →  ImpossibleText: `tier` is never "bronze": it is "gold" or "silver"
        tier = "Gold" or tier in ("silver", "bronze") or amount in («"a"», > 1)  →  Type: Cannot compare a number with a string
        «other in [1, 2]» and vip  →  Type: The engine reads all after `in` as one test: put this part in parentheses [(other in [1, 2])]
        ${«'No. '» + amount}  →  Type: `+` never joins strings in JUEL: use `.concat(…)`, or `${a}${b}`
        ${«amount == 'many'» || amount || tier != 'silber' || order['totl'] > vip * 2}  →  Type: Cannot compare a number with a string
        ${amount == 'many' || «amount» || tier != 'silber' || order['totl'] > vip * 2}  →  Type: A condition must be a boolean, not a number
        ${amount == 'many' || amount || tier != «'silber'» || order['totl'] > vip * 2}  →  ImpossibleText: `tier` is never "silber": it is "gold" or "silver" ['silver']
        ${amount == 'many' || amount || tier != 'silber' || order['«totl»'] > vip * 2}  →  UnknownField: There is no field `totl`; did you mean `total`? [total]
        ${amount == 'many' || amount || tier != 'silber' || order['totl'] > «vip» * 2}  →  Type: This must be a number, not a boolean
    "#]],
    );
}

#[test]
fn what_is_unknown_or_merely_odd_is_no_problem() {
    let inputs = [
        "other.a[b > c].d + nothing.e * nothing",
        "order.discount + order.customer.age",
        "other[amount = \"a\" and code > 1]",
        "order.lines[price > amount and count > other]",
        "amount = null or \"a\" = \"b\" or tier != \"\" or code = \"any\"",
        "amount in (? > 1, other) or amount in [1..2] and amount in order.lines.price",
        "{count: 1, n: count([1]), twice: function(x) x * 2, r: twice(x: n)}",
        "for amount in [1], x in [amount] return x",
        "[sum(1, 2), sum([1]), append([1], \"a\"), string join([code], null), duration(\"pt5m\"), bpmnError(code)]",
        "fromAi(toolCall.url, \"Where\", \"string\", null, {required: false})",
        "@\"2030-01-31T09:00:00@Europe/Berlin\".time offset.hours",
        "${code + 1 > '5' && code && vip == 'true' && code.bytes.length > now().time}",
    ];
    check_problems(&inputs, expect![""]);
}

#[test]
fn a_name_in_a_filter_is_a_field_where_the_item_has_it() {
    let tree = parse("[order.lines[price > amount], other[price > 1]]");
    let typed = tree.typed(&Surroundings::new(&variable));
    let fields: Vec<_> = tree.names().reads.iter().map(|read| typed.is_item_field(&tree, read)).collect();
    assert_eq!(fields, [Some(false), Some(true), Some(false), Some(false), None]);
}

#[test]
fn the_cursor_sees_receivers_locals_and_calls() {
    let inputs = [
        "order.customer.‸",
        "sum(for line in order.lines return line.pr‸ * 2",
        "order.lines[‸",
        "{a: 1, f: function(x, y) 1, b: f(1, ‸)}",
        "substring(code, string length(code), ‸",
        "substring(code‸, 1)",
        "date(2030, ‸)",
        "contains(match: ‸",
        "sum(1, 2, 3‸)",
        "count([])‸",
        "tier = \"g‸",
        "${vip && order.lines[0].‸}",
        "Dear‸ ${code}",
    ];
    let seen = |marked: &str| {
        let tree = parse(&marked.replace('‸', ""));
        let at = tree.at_cursor(marked.find('‸').unwrap(), &Surroundings::new(&variable));
        let parameter =
            |call: crate::ActiveCall<'_>| format!("parameter {}", call.forms[call.form][call.parameter.unwrap()]);
        let facts = [
            at.name.map(|name| format!("name `{}`", name.name)),
            at.receiver.map(|of| format!("of {of}")),
            at.call.map(parameter),
            at.compared_with.map(|of| format!("compared with {of}")),
            at.is_in_text.then(|| "in text".into()),
        ];
        Ok(facts
            .into_iter()
            .flatten()
            .chain(at.locals.into_iter().map(|(name, _)| name))
            .collect::<Vec<_>>()
            .join("; "))
    };
    check(
        &inputs,
        seen,
        expect![[r#"
        order.customer.‸  →  name ``; of {name: string}
        sum(for line in order.lines return line.pr‸ * 2  →  name `pr`; of {price: number, count: number}; parameter list; partial; line
        order.lines[‸  →  item; price; count
        {a: 1, f: function(x, y) 1, b: f(1, ‸)}  →  parameter y; f; a
        substring(code, string length(code), ‸  →  parameter length?
        substring(code‸, 1)  →  name `code`; parameter string
        date(2030, ‸)  →  parameter month
        contains(match: ‸  →  parameter match
        sum(1, 2, 3‸)  →  parameter list
        count([])‸  →  
        tier = "g‸  →  compared with "gold" | "silver"; in text
        ${vip && order.lines[0].‸}  →  name ``; of {price: number, count: number}
        Dear‸ ${code}  →  in text
    "#]],
    );
}

#[test]
fn a_near_miss_is_a_slip_and_not_another_name() {
    let pairs = [
        ("invoiceTotl", "invoiceTotal"),
        ("first_name", "firstName"),
        ("ID", "id"),
        ("amuont", "amount"),
        ("NO_STOK", "NO_STOCK"),
    ];
    assert!(pairs.iter().all(|(typed, known)| near_miss(typed, ["other", known]) == Some(known)));
    let pairs = [
        ("line1", "line2"),
        ("line", "line2"),
        ("date", "data"),
        ("min", "max"),
        ("minAmount", "maxAmount"),
        ("a", "a"),
        ("optionA", "optionB"),
        ("tax-de", "tax-dk"),
        ("approved", "approver"),
    ];
    assert!(pairs.iter().all(|(typed, known)| near_miss(typed, [*known]).is_none()));
}

#[test]
fn every_listed_method_can_be_called() {
    for name in ["code", "order.lines", "order", "amount"] {
        let receiver = parse(&format!("${{{name}}}")).typed(&Surroundings::new(&variable)).result;
        for (method, parameters, gives) in receiver.methods() {
            let arguments = vec!["'0'"; parameters.split_terminator(", ").count()].join(", ");
            let value = parse(&format!("${{{name}.{method}({arguments})}}")).evaluate(&mut examples()).unwrap().value;
            assert!(gives.kind().is_none_or(|kind| kind == value.kind()), "{method}");
        }
    }
}

fn feel() -> impl Strategy<Value = String> {
    let leaves =
        ["1", "\"gold\"", "true", "amount", "tier", "order", "order.lines", "@\"P1D\"", "@\"P1M\"", "@\"2030-01-31\""];
    let forms = [
        "A + B",
        "A - B",
        "A * B",
        "A / B",
        "-A",
        "A < B",
        "A.price",
        "A.day",
        "A[1]",
        "A[B]",
        "[A, B]",
        "{price: A}",
        "abs(A)",
        "if A = B then A else B",
        "for x in A return B",
        "string(A)",
        "get or else(A, B)",
        "reverse(A)",
        "mode(A)",
    ];
    prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(3, 8, 2, move |inner| {
        let fill = |(form, a, b): (&str, String, String)| {
            form.chars()
                .map(|c| {
                    if c == 'A' {
                        format!("({a})")
                    } else if c == 'B' {
                        format!("({b})")
                    } else {
                        c.into()
                    }
                })
                .collect()
        };
        (prop::sample::select(forms.to_vec()), inner.clone(), inner).prop_map(fill)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_value_is_null_or_of_the_inferred_kind(text in feel()) {
        let tree = parse(&text);
        let (of, evaluation) = (tree.typed(&Surroundings::new(&variable)).result, tree.evaluate(&mut examples()).unwrap());
        // A position that turns out null makes a filter of `list[…]`.
        let (value, has_gone_wrong) = (evaluation.value, !evaluation.warnings.is_empty());
        prop_assert!(has_gone_wrong || value == Value::Null || of.kind().is_none_or(|kind| kind == value.kind()), "{of} for {value}");
    }
}
