//! Keeps what is derived from a model for as long as the model lives, so that rules, edits and views share it.

use std::any::Any;
use std::sync::OnceLock;

use crate::Model;

/// A list with one slot for each type, which only grows.
#[derive(Default)]
pub(crate) struct Memo(OnceLock<(Box<dyn Any + Send + Sync>, Box<Memo>)>);

impl Model {
    /// The model's one `T`, which `derive` makes at the first call.
    pub fn derived<T: Any + Send + Sync>(&self, derive: impl FnOnce() -> T) -> &T {
        self.memo.slot().get_or_init(derive)
    }
}

impl Memo {
    fn slot<T: Any + Send + Sync>(&self) -> &OnceLock<T> {
        let (slot, rest) = self.0.get_or_init(|| (Box::new(OnceLock::<T>::new()), Box::default()));
        slot.downcast_ref().unwrap_or_else(|| rest.slot())
    }
}

#[cfg(test)]
mod tests {
    use crate::Model;

    #[test]
    fn each_type_is_derived_once_and_may_build_on_another() {
        let model = Model::parse("");
        assert_eq!(model.derived(|| model.derived(|| 7_u8).to_string()), "7");
        assert_eq!((*model.derived(|| 0_u8), &**model.derived(String::new)), (7, "7"));
    }
}
