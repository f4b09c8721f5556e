//! GPU copies of shared buffers, each kept for as long as its source lives.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

struct Entry<Source, Uploaded> {
    /// A `Weak` keeps the source's allocation reserved, so no other buffer can get the address that is this entry's
    /// key.
    source: Weak<Source>,
    uploaded: Rc<Uploaded>,
}

pub(super) struct GpuCache<Source, Uploaded> {
    by_source_address: FxHashMap<usize, Entry<Source, Uploaded>>,
}

impl<Source, Uploaded> Default for GpuCache<Source, Uploaded> {
    fn default() -> Self {
        Self { by_source_address: FxHashMap::default() }
    }
}

impl<Source, Uploaded> GpuCache<Source, Uploaded> {
    /// The GPU's copy of `source`. `upload` makes it the first time that this very `Arc` is seen.
    pub fn get(&mut self, source: &Arc<Source>, upload: impl FnOnce(&Source) -> Uploaded) -> Rc<Uploaded> {
        let address = Arc::as_ptr(source).addr();
        let new_entry = || Entry { source: Arc::downgrade(source), uploaded: Rc::new(upload(source)) };
        let entry = self.by_source_address.entry(address).or_insert_with(new_entry);
        Rc::clone(&entry.uploaded)
    }

    /// Frees the copies whose sources are gone.
    pub fn drop_unused(&mut self) {
        self.by_source_address.retain(|_, entry| entry.source.strong_count() > 0);
    }
}
