//! The plain list of built-in functions. [`Function`] knows more of each.

use super::functions::{FUNCTIONS, Function, OLDER_NAMES};

/// A built-in function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    pub name: &'static str,
    /// With commas between; `?` marks an optional one.
    pub parameters: &'static str,
    pub returns: &'static str,
    /// One sentence of Markdown.
    pub summary: &'static str,
}

impl Builtin {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    /// Such as `substring(string, start position, length?): string`.
    pub fn signature(&self) -> String {
        format!("{}({}): {}", self.name, self.parameters, self.returns)
    }
}

/// All of them, by topic.
pub static BUILTINS: &[Builtin] = &{
    let mut builtins = [plain(&FUNCTIONS[0]); FUNCTIONS.len() - OLDER_NAMES];
    let mut index = 0;
    while index < builtins.len() {
        builtins[index] = plain(&FUNCTIONS[index]);
        index += 1;
    }
    builtins
};

const fn plain(function: &Function) -> Builtin {
    let (name, summary) = (function.name, function.summary);
    Builtin { name, parameters: function.usual_parameters(), returns: function.returns(), summary }
}
