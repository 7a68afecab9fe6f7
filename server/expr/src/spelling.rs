//! Whether one name is a slip of another. A finding rests on this alone, so it is stricter than a "did you mean" hint.
//!
//! A slip differs only in case and separators, by two letters that changed places, or by one letter inside a long word.
//! `line1` and `line2`, `optionA` and `optionB`, or `tax-de` and `tax-dk` are rather a family.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// No name that people type is longer, and comparing takes quadratic time.
const LONGEST: usize = 100;

/// The candidate that `typed` is most likely a slip of.
pub fn near_miss<'c>(typed: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let near = candidates.into_iter().filter_map(|candidate| Some((distance(typed, candidate)?, candidate)));
    near.min_by_key(|near| near.0).map(|near| near.1)
}

/// Many known names, each with what it stands for, for many questions.
#[derive(Debug, PartialEq, Eq)]
pub struct Slips<N, T>(Vec<(Fingerprint, N, T)>);

impl<N: AsRef<str>, T: Clone> Slips<N, T> {
    pub fn among(known: impl IntoIterator<Item = (N, T)>) -> Self {
        Self(known.into_iter().map(|(name, meaning)| (Fingerprint::of(name.as_ref()), name, meaning)).collect())
    }

    /// What `typed` may be meant for, in the order of the known names.
    pub fn of(&self, typed: &str) -> impl Iterator<Item = T> {
        let fingerprint = Fingerprint::of(typed);
        let near = self.0.iter().filter(move |(other, ..)| fingerprint.is_near(other));
        near.filter(move |(_, name, _)| distance(typed, name.as_ref()).is_some()).map(|(.., meaning)| meaning.clone())
    }
}

impl<N, T> Default for Slips<N, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Rules out nearly all pairs of names in two instructions.
#[derive(Debug, PartialEq, Eq)]
struct Fingerprint {
    digits: u64,
    letters: u32,
}

impl Fingerprint {
    fn of(name: &str) -> Self {
        let digits =
            name.bytes().filter(u8::is_ascii_digit).fold(0, |hash: u64, digit| FxBuildHasher.hash_one((hash, digit)));
        let letters =
            name.bytes().filter(u8::is_ascii_alphabetic).map(|letter| 1 << (letter.to_ascii_lowercase() - b'a'));
        Self { digits, letters: letters.fold(0, |all, letter| all | letter) }
    }

    fn is_near(&self, other: &Self) -> bool {
        self.digits == other.digits && (self.letters ^ other.letters).count_ones() <= 2
    }
}

/// How many letters are amiss, if `typed` is a slip of `known`. The same name is none.
fn distance(typed: &str, known: &str) -> Option<usize> {
    if typed == known || typed.len() > LONGEST || typed.len().abs_diff(known.len()) > 4 {
        return None;
    }
    let letters = |name: &str| name.replace(['_', '-', '.', ' '], "").to_lowercase();
    let (left, right) = (letters(typed), letters(known));
    let sorted = |name: &str| {
        let mut letters: Vec<_> = name.chars().collect();
        letters.sort_unstable();
        letters
    };
    let allowed = match (left.len().min(right.len()), left.len().abs_diff(right.len())) {
        (length, _) if left == right => return (length > 1).then_some(0),
        (_, 2..) => return None,
        _ if numbering(typed) != numbering(known) => return None,
        (length @ 3.., 0) if sorted(&left) == sorted(&right) => 1 + usize::from(length >= 6),
        (5.., _) | (4, 1) if differs_in_long_word(typed, known) && !are_forms_of_one_word(&left, &right) => 1,
        _ => return None,
    };
    Some(strsim::osa_distance(&left, &right)).filter(|&distance| distance <= allowed)
}

/// The digits of a name, and a single capital at its end.
fn numbering(name: &str) -> String {
    let capital = match name.as_bytes() {
        [.., before, last] if last.is_ascii_uppercase() && !before.is_ascii_uppercase() => Some(char::from(*last)),
        _ => None,
    };
    name.chars().filter(char::is_ascii_digit).chain(capital).collect()
}

/// Whether the word of `known` in which the two names part has four letters or more.
fn differs_in_long_word(typed: &str, known: &str) -> bool {
    let is_same = |(one, other): &(char, char)| one.eq_ignore_ascii_case(other);
    let common: usize = known.chars().zip(typed.chars()).take_while(is_same).map(|(one, _)| one.len_utf8()).sum();
    // In `NO_STOCK` the words are in capitals, and in `noStock` a capital starts one.
    let is_shouted = !known.contains(char::is_lowercase);
    let is_inner = |letter: &char| if is_shouted { letter.is_uppercase() } else { letter.is_lowercase() };
    let (before, after) = known.split_at(common);
    let lead = before.chars().rev().take_while(is_inner).count();
    let initial = before.chars().rev().nth(lead).is_some_and(char::is_uppercase);
    usize::from(initial) + lead + after.chars().take_while(is_inner).count() >= 4
}

/// As `approved` and `approver` are, or `employee` and `employer`.
fn are_forms_of_one_word(left: &str, right: &str) -> bool {
    let mut pairs = left.bytes().zip(right.bytes());
    let first_difference = pairs.position(|(one, other)| one != other).filter(|_| left.len() == right.len());
    let has_ending = |name: &str, at: usize| name.as_bytes()[at - 1] == b'e' && b"ders".contains(&name.as_bytes()[at]);
    first_difference.is_some_and(|at| at > 3 && has_ending(left, at) && has_ending(right, at))
}
