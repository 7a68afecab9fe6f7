//! `eval`.

use expect_test::expect;

use crate::support::Project;

#[test]
fn a_value_is_printed_as_feel_or_json() {
    let project = Project::new();
    let run = project
        .run(r#"eval ={due:today(),total:-price*1.1,by:"\"A\""} --vars {"price":20} --now 2030-01-31T09:00:00Z"#);
    expect![[r#"
        {due: @"2030-01-31", total: -22, by: "\"A\""}
    "#]]
    .assert_eq(&run.stdout);
    let run = project.run("eval -1,3 --language unary-tests --input -1 --format json");
    assert_eq!((run.code, run.stdout.as_str()), (0, "{\"value\":true,\"type\":\"boolean\",\"warnings\":[]}\n"));
}

#[test]
fn null_has_its_reason_and_a_failure_is_a_no() {
    let project = Project::new();
    let run = project.run("eval 1+prise");
    assert_eq!((run.code, run.stdout.as_str()), (0, "null\n"));
    expect![[r#"
        warning: There is no variable `prise`
          |
        1 | 1+prise
          |   ^^^^^
        warning: Cannot add a number and null
          |
        1 | 1+prise
          | ^^^^^^^
    "#]]
    .assert_eq(&run.stderr);
    assert_eq!(["eval 1+", "eval 1 --vars [1]", "eval 1 --now noon"].map(|line| project.run(line).code), [1, 2, 2]);
}

#[test]
fn a_batch_answers_every_line() {
    let requests = [
        "\u{feff}{\"expression\":\"1 / 3\"}\r",
        r#"{"expression":"${a / 2} of ${b}","language":"juel","variables":{"a":4,"b":2.0}}"#,
        r#"{"expression":"@\"PT36H\""}"#,
        r#"{"expression":"1 +"}"#,
        "no JSON",
    ];
    let run = Project::new().pipe("eval --batch -", &requests.join("\n"));
    assert_eq!(run.code, 0);
    expect![[r#"
        {"value":0.3333333333333333333333333333333333,"type":"number","warnings":[]}
        {"value":"2.0 of 2.0","type":"string","warnings":[]}
        {"value":"P1DT12H","type":"days-time-duration","warnings":[]}
        {"error":"The expression ends early: add a value after `+`"}
        {"error":"The request cannot be read: expected ident at line 1 column 2"}
    "#]]
    .assert_eq(&run.stdout);
}
