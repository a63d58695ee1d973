//! The part of a save that belongs to the view.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A little state that a game's view keeps in the save, such as control groups. The simulation never
/// reads it. It is empty by default, and then takes no room in the save.
///
/// ```
/// let state = runner::ViewState::of(&vec![3, 5])?;
/// assert_eq!(state.read::<Vec<u32>>(), Some(vec![3, 5]));
/// assert_eq!(runner::ViewState::default().read::<Vec<u32>>(), None);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ViewState(Option<ciborium::Value>);

impl ViewState {
    /// Holds `value`.
    ///
    /// # Errors
    /// If the value's own `Serialize` fails.
    pub fn of(value: &impl Serialize) -> Result<Self> {
        Ok(Self(Some(ciborium::Value::serialized(value)?)))
    }

    /// The value, or `None` if the state is empty or holds another type.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        self.0.as_ref()?.deserialized().ok()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}
