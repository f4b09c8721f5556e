//! Comparing a job's large inputs cheaply.

use std::ops::Deref;
use std::sync::Arc;

/// A shared value that equals another only if both are the very same allocation.
pub(in crate::app) struct ByIdentity<T> {
    shared: Arc<T>,
}

impl<T> ByIdentity<T> {
    pub fn of(shared: &Arc<T>) -> Self {
        Self { shared: Arc::clone(shared) }
    }

    pub fn shared(&self) -> &Arc<T> {
        &self.shared
    }
}

impl<T> Clone for ByIdentity<T> {
    fn clone(&self) -> Self {
        Self::of(self.shared())
    }
}

impl<T> PartialEq for ByIdentity<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.shared(), other.shared())
    }
}

impl<T> Deref for ByIdentity<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.shared()
    }
}
