//! Handles that carry an element's kind in their type.

use crate::{Element, Kind};

/// An [`Element`] that is known to be of [`Self::KIND`]. Get one with [`Element::cast`] or [`crate::Model::typed`].
pub trait Typed<'m>: Copy {
    const KIND: Kind;

    #[doc(hidden)]
    fn wrap(element: Element<'m>) -> Self;
}

macro_rules! typed_element {
    ($(#[$doc:meta])* $name:ident: $kind:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name<'m>(pub(crate) $crate::Element<'m>);

        impl<'m> $crate::Typed<'m> for $name<'m> {
            const KIND: $crate::Kind = $crate::Kind::$kind;

            fn wrap(element: $crate::Element<'m>) -> Self {
                Self(element)
            }
        }

        impl<'m> std::ops::Deref for $name<'m> {
            type Target = $crate::Element<'m>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<'m> From<$name<'m>> for $crate::Element<'m> {
            fn from(typed: $name<'m>) -> Self {
                typed.0
            }
        }
    };
}
