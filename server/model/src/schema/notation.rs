//! The notation that the schema table is written in.
//!
//! ```text
//! Kind "tag": Base (TextType) in [Hosts] { optional? Type, required! Type } [Child?, Child*];
//! ```
//!
//! Every part but the kind may be left out. A kind without a tag is abstract. `= Base` in place of `: Base` shares the
//! base's content, but cannot stand in for it. After a child, `?` is at most one, `!` exactly one, `*` any number,
//! `+` one or more, and `2` two or more.

macro_rules! kinds {
    ($($namespace:ident {$(
        $(#[doc = $doc:literal])*
        $kind:ident $($tag:literal)? $(: $base:ident)? $(= $twin:ident)? $(($text:expr))? $(in [$($host:ident),*])?
        $({ $($attributes:tt)* })? $([$($child:ident $count:tt),* $(,)?])?;
    )*})*) => {
        /// The type of an element. Kinds extend each other as BPMN's types do: see [`Kind::is`].
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($($(#[doc = $doc])* $kind,)*)*
        }

        impl Kind {
            pub(crate) const COUNT: usize = [$($(Kind::$kind,)*)*].len();
        }

        pub(super) static TABLE: [Row; Kind::COUNT] = [$($(Row {
            kind: Kind::$kind,
            name: stringify!($kind),
            namespace: Namespace::$namespace,
            tag: concat!($($tag)?),
            documentation: concat!($($doc),*),
            base: optional!($(Kind::$base)? $(Kind::$twin)?),
            substitutes: stringify!($($twin)?).is_empty(),
            text: optional!($($text)?),
            hosts: &[$($(Kind::$host),*)?],
            attributes: attributes!($($($attributes)*)?),
            children: &[$($(Slot { kind: Kind::$child, min: count!($count).0, max: count!($count).1 }),*)?],
        },)*)*];
    };
}

macro_rules! attributes {
    ($($name:ident $count:tt $value_type:expr),* $(,)?) => {
        &[$(AttributeSpec { name: stringify!($name), value_type: $value_type, is_required: count!($count).0 == 1 }),*]
    };
}

#[rustfmt::skip]
macro_rules! count {
    (?) => { (0_usize, 1_usize) };
    (!) => { (1_usize, 1_usize) };
    (*) => { (0_usize, usize::MAX) };
    (+) => { (1_usize, usize::MAX) };
    (2) => { (2_usize, usize::MAX) };
}

#[rustfmt::skip]
macro_rules! optional {
    () => { None };
    ($value:expr) => { Some($value) };
}
