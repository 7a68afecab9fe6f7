//! Merges two versions of a test file case by case. By lines, any two branches that each add a case would conflict.

use bpmn_syntax::json::{self, Json};
use rustc_hash::FxHashMap;

use super::names::{Names, name_of};

/// Our text with the cases that they have added, changed and removed, or else why that cannot be told. Cases are
/// matched by name. A blank base stands for a file that both sides have made.
pub fn merge([base, ours, theirs]: [&str; 3]) -> Result<String, String> {
    let roots = [base, ours, theirs].map(json::parse);
    let base = (!base.trim().is_empty()).then(|| Version::read(base, &roots[0])).transpose()?.unwrap_or_default();
    let (ours, theirs) = (Version::read(ours, &roots[1])?, Version::read(theirs, &roots[2])?);
    if theirs.around != base.around && theirs.around != ours.around {
        return Err("They changed more than the cases".into());
    }
    let mut names = Names::of(ours.cases.iter().chain(theirs.cases));
    let (mut merged, mut renamed) = (Vec::new(), Vec::new());
    let only_theirs = theirs.names().filter(|name| !ours.by_name.contains_key(name));
    for name in ours.names().chain(only_theirs) {
        match [&base, &ours, &theirs].map(|version| version.case(name)) {
            [old, own, other] if other == old || other == own => merged.extend(own.map(str::to_owned)),
            [old, own, other] if own == old => merged.extend(other.map(str::to_owned)),
            [None, Some(own), Some(_)] => {
                merged.push(own.to_owned());
                renamed.push(theirs.renamed(name, &names.claim(name)));
            }
            _ => return Err(format!("Both sides changed the case `{name}`")),
        }
    }
    merged.extend(renamed);
    let [before, after] = ours.around;
    let line_break = &before[before.trim_end().len()..];
    Ok([before, &merged.join(&format!(",{line_break}")), after].concat())
}

#[derive(Default)]
struct Version<'t> {
    text: &'t str,
    cases: &'t [Json],
    by_name: FxHashMap<&'t str, &'t Json>,
    /// The text before the first case, and after the last.
    around: [&'t str; 2],
}

impl<'t> Version<'t> {
    fn read(text: &'t str, parsed: &'t json::Parsed) -> Result<Self, String> {
        let root = parsed.root.as_ref().filter(|_| parsed.error.is_none()).ok_or("One version is not JSON")?;
        let cases = root.get("testCases").map(Json::items).unwrap_or_default();
        let (first, last) = cases.first().zip(cases.last()).ok_or("One version has no test case")?;
        let by_name: FxHashMap<_, _> = cases.iter().filter_map(|case| Some((name_of(case)?, case))).collect();
        if by_name.len() < cases.len() {
            return Err("Not every case has a name of its own".into());
        }
        let around = [&text[..first.range.start().into()], &text[last.range.end().into()..]];
        Ok(Self { text, cases, by_name, around })
    }

    fn names(&self) -> impl Iterator<Item = &'t str> {
        self.cases.iter().filter_map(name_of)
    }

    fn case(&self, name: &str) -> Option<&'t str> {
        self.by_name.get(name).map(|case| &self.text[case.range])
    }

    /// The text of the case `name` under another name.
    fn renamed(&self, name: &str, new_name: &str) -> String {
        let case = self.by_name[name];
        let place = case.get("name").map_or(case.range, |name| name.range) - case.range.start();
        let mut text = self.text[case.range].to_owned();
        text.replace_range(std::ops::Range::<usize>::from(place), &serde_json::Value::from(new_name).to_string());
        text
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// `a1 b2` stands for the cases `a` and `b`, with the descriptions 1 and 2. An underscore is a space in a name.
    fn file(cases: &str) -> String {
        let case = |word: &str| {
            let (name, description) = word.split_at(word.len() - 1);
            format!("\r\n\t{{\"name\": \"{}\", \"description\": \"{description}\"}}", name.replace('_', " "))
        };
        format!("{{\"testCases\": [{}\r\n]}}", cases.split(' ').map(case).join(","))
    }

    fn merged(versions: [&str; 3]) -> Result<String, String> {
        merge(versions.map(file).each_ref().map(String::as_str))
    }

    #[test]
    fn each_case_comes_from_the_side_that_changed_it() {
        assert_eq!(merged(["a1 b1 c1 d1", "a2 b1 d1 e1 g1", "a1 b2 c1 f1 g1"]), Ok(file("a2 b2 e1 g1 f1")));
    }

    #[test]
    fn two_new_cases_of_one_name_are_both_kept() {
        assert_eq!(merged(["a1", "a1 b1", "a1 b2 b_23"]), Ok(file("a1 b1 b_23 b_32")));
        assert_eq!(merge(["", &file("a1"), &file("b1")]), Ok(file("a1 b1")));
    }

    #[test]
    fn what_cannot_be_told_is_refused() {
        let disputed = Err("Both sides changed the case `a`".to_owned());
        assert_eq!(merged(["a1", "a2", "a3"]), disputed);
        assert_eq!(merged(["a1 b1", "b1", "a2 b1"]), disputed);
        assert!(merged(["a1", "a1 a2", "a1 b1"]).is_err());
        assert!(merge([&file("a1"), &file("a2"), &file("a1").replacen('{', "{\"other\": 1, ", 1)]).is_err());
    }
}
