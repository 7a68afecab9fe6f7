//! Names that earlier releases exported.

#[deprecated(note = "renamed to `RouteOptions`")]
pub type Wish = crate::RouteOptions;
