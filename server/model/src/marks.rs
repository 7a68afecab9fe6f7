//! How a value shows that it is an expression, and not plain text.

/// The FEEL after a `=` that is the very first character. Engines trim an element's text, but no attribute, so `" =x"`
/// there is plain text.
pub fn feel_in(value: &str) -> Option<&str> {
    value.strip_prefix('=')
}

/// Whether the value has a `${` or `#{` that no backslash escapes. All of it is then JUEL.
pub fn is_juel(value: &str) -> bool {
    let opens = |(at, _)| value[..at].strip_suffix(['$', '#']).is_some_and(|text| !text.ends_with('\\'));
    value.match_indices('{').any(opens)
}

/// Whether the value is an expression in either language.
pub fn is_expression(value: &str) -> bool {
    feel_in(value).is_some() || is_juel(value)
}

#[test]
fn only_the_mark_that_the_engine_sees_counts() {
    assert_eq!(["=x", " =x", "x"].map(feel_in), [Some("x"), None, None]);
    assert_eq!(["a ${b}", "#{b}", r"\${b}", "{b}", "$b"].map(is_juel), [true, true, false, false, false]);
}
