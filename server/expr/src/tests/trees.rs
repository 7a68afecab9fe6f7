use expect_test::expect;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::check;
use crate::tree::{Expr, NodeId};
use crate::{Binding, Language, Tree};

/// A leaf as its text, and any other node as `Kind(children)`.
fn shape(tree: &Tree, id: NodeId) -> String {
    let mut children = Vec::new();
    tree[id].for_each_child(|child| children.push(shape(tree, child)));
    let debug = format!("{:?}", tree[id]);
    let kind = debug.split(|c: char| !c.is_alphabetic()).next().unwrap();
    match &tree[id] {
        Expr::Missing => "_".into(),
        _ if children.is_empty() => tree.source(id).into(),
        Expr::Arithmetic { rest, .. } => format!("{:?}({})", rest[0].0, children.join(", ")),
        _ => format!("{kind}({})", children.join(", ")),
    }
}

fn shapes(language: Language) -> impl Fn(&str) -> Result<String, crate::Error> {
    move |text| {
        let tree = Tree::parse(text, language);
        Ok(shape(&tree, tree.root()) + if tree.error().is_some() { " with an error" } else { "" })
    }
}

#[test]
fn operators_have_the_precedence_of_the_engines() {
    let feel = [
        "a or b and c = 1 + 2 * -d ** 2 ** 3",
        "a - b + c",
        "x between 1 and 2 and y",
        "x in (< 1, [2..3), y) or z",
        "if a then b else c + 1",
        "for i in 1..n, x in xs return x.a[i].b",
        "m.f(a: [1..2], b: @\"P1D\")",
    ];
    check(
        &feel,
        shapes(Language::Feel),
        expect![[r#"
        a or b and c = 1 + 2 * -d ** 2 ** 3  →  Or(a, And(b, Compare(c, Add(1, Multiply(2, Power(Negate(d), 2, 3))))))
        a - b + c  →  Subtract(a, b, c)
        x between 1 and 2 and y  →  And(Between(x, 1, 2), y)
        x in (< 1, [2..3), y) or z  →  Or(In(x, Test(1), Within(2, 3), y), z)
        if a then b else c + 1  →  If(a, b, Add(c, 1))
        for i in 1..n, x in xs return x.a[i].b  →  Loop(Count(1, n), xs, Field(Index(Field(x), i)))
        m.f(a: [1..2], b: @"P1D")  →  Call(m, Range(1, 2), Temporal("P1D"))
    "#]],
    );
    check(
        &["-", "-1", "not(1, > 2)", "? > 1, true", "not(1) or x"],
        shapes(Language::UnaryTests),
        expect![[r#"
        -  →  -
        -1  →  Tests(Negate(1))
        not(1, > 2)  →  Tests(1, Test(2))
        ? > 1, true  →  Tests(Compare(?, 1), Test(true))
        not(1) or x  →  Broken(Tests(1), Or(_, x)) with an error
    "#]],
    );
    let juel = ["${a || b && c == d < 1 + 2 * -e}", "${!empty a.b[0].c(1) ? x : y ? 1 : 2}", "Hi ${a}!", "plain"];
    check(
        &juel,
        shapes(Language::Juel),
        expect![[r#"
        ${a || b && c == d < 1 + 2 * -e}  →  Group(Or(a, And(b, Compare(c, Compare(d, Add(1, Multiply(2, Negate(e))))))))
        ${!empty a.b[0].c(1) ? x : y ? 1 : 2}  →  Group(If(Not(Empty(Call(Index(Field(a), 0), 1))), x, If(y, 1, 2)))
        Hi ${a}!  →  Template(Hi , Group(a), !)
        plain  →  plain
    "#]],
    );
}

#[test]
fn half_typed_text_keeps_its_structure() {
    let feel = [
        "sum(order.",
        "if a then",
        "for x in xs return x. + 1",
        "{a: x == 1, b: f(1, ), c",
        "format + ",
        "a) + b",
        "x in [1..",
        "${a && b}",
    ];
    check(
        &feel,
        shapes(Language::Feel),
        expect![[r#"
        sum(order.  →  Call(Field(order)) with an error
        if a then  →  If(a, _, _) with an error
        for x in xs return x. + 1  →  Loop(xs, Add(Field(x), 1)) with an error
        {a: x == 1, b: f(1, ), c  →  Context(Broken(Compare(x, _), Compare(_, 1)), Call(1, _), _) with an error
        format +   →  Add(format, _) with an error
        a) + b  →  Broken(a, Add(_, b)) with an error
        x in [1..  →  In(x, Within(1, _)) with an error
        ${a && b}  →  Broken(Broken(_, a, _, b), _) with an error
    "#]],
    );
    check(
        &["${a.f(1, ", "${a = 1} and ${b.}", "${(a ? b) + c}"],
        shapes(Language::Juel),
        expect![[r#"
        ${a.f(1,   →  Group(Call(a, 1, _)) with an error
        ${a = 1} and ${b.}  →  Template(Group(Broken(a, 1)),  and , Group(Field(b))) with an error
        ${(a ? b) + c}  →  Group(Add(Group(If(a, b, _)), c)) with an error
    "#]],
    );
}

#[test]
fn reads_are_paths_with_their_binding() {
    let reads = |text: &str| {
        let tree = Tree::parse(text, if text.contains("${") { Language::Juel } else { Language::Feel });
        let names = tree.names();
        let reads = names.reads.iter().map(|read| {
            let path = read.path.iter().map(|name| &text[name.range.clone()]).collect::<Vec<_>>().join(".");
            match &read.binding {
                Binding::Local(local) => format!("{path}: {:?}", local.kind),
                other => format!("{path}: {other:?}"),
            }
        });
        let calls = names.calls.iter().map(|call| format!("{}(): {}", call.name.name, call.is_free()));
        Ok(reads.chain(calls).collect::<Vec<_>>().join(", "))
    };
    let inputs = [
        "if some x in xs satisfies x > 1 then x else 0",
        "order.customer.`first name` + order.lines[1].price",
        "lines[price > item.least and limit]",
        "for x in x return count(partial) + x.a",
        "{count: count(a), f: function(n) n + count, r: f(count(b)) + m.g()}",
        "for line in lines return line.",
        "${order['customer'].name.trim() == names[i]}",
    ];
    check(
        &inputs,
        reads,
        expect![[r#"
        if some x in xs satisfies x > 1 then x else 0  →  xs: Free, x: Iterator, x: Free
        order.customer.`first name` + order.lines[1].price  →  order.customer.first name: Free, order.lines: Free
        lines[price > item.least and limit]  →  lines: Free, price: FieldOrFree, item.least: Item, limit: FieldOrFree
        for x in x return count(partial) + x.a  →  x: Free, partial: Partial, x.a: Iterator, count(): true
        {count: count(a), f: function(n) n + count, r: f(count(b)) + m.g()}  →  a: Free, n: Parameter, count: Entry, b: Free, m: Free, count(): true, f(): false, count(): true, g(): false
        for line in lines return line.  →  lines: Free, line: Iterator
        ${order['customer'].name.trim() == names[i]}  →  order.customer.name: Free, names: Free, i: Free, trim(): false
    "#]],
    );
}

#[test]
fn long_chains_are_flat_or_refused() {
    let parse = |piece: &str, language| {
        let text = format!("a{}", piece.repeat(5_000));
        let tree = Tree::parse(&if language == Language::Juel { format!("${{{text}}}") } else { text }, language);
        (tree.names().reads.len(), tree.error().map(|error| error.message.contains("too deeply")))
    };
    for language in [Language::Feel, Language::Juel] {
        assert_eq!([parse(" + a", language), parse(" or a", language)], [(5_001, None); 2]);
        assert_eq!([parse(".a", language), parse("[1]", language)], [(0, Some(true)); 2]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn children_lie_in_order_within_their_parent(
        text in r#"(\$\{|if | then | else |for | in | return |function|not| and |instance of |\.\.|/\*|//|[-+*<?@.,:="'`(){}\[\] \na1é]){0,14}"#
    ) {
        for language in [Language::Feel, Language::UnaryTests, Language::Juel] {
            let tree = Tree::parse(&text, language);
            for id in tree.descendants(tree.root()) {
                let (mut offsets, range) = (Vec::new(), tree.range(id));
                tree[id].for_each_child(|child| offsets.push(tree.range(child)));
                prop_assert!(text.get(range.clone()).is_some());
                prop_assert!(offsets.iter().all(|child| range.start <= child.start && child.end <= range.end));
                prop_assert!(offsets.is_sorted_by_key(|child| child.end));
                prop_assert!(tree.error().is_some() || !matches!(tree[id], Expr::Missing | Expr::Broken(_)));
            }
            prop_assert!(tree.tokens().windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        }
    }
}
