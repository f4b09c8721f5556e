//! Writes a file by way of a draft beside it, which is then renamed. A failure leaves any earlier file whole, and
//! neither a failure nor an interrupt leaves the draft.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The drafts that are on disk. A draft is made only under this lock.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn lock_drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes `target`, which is absolute and no symbolic link. It keeps the permissions of a file that it replaces.
pub(super) fn write_through_draft(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);

    let mut drafts = lock_drafts();
    // Unlike a plain temporary file, this one gets the permissions of any new file.
    let draft = tempfile::Builder::new().prefix(".rigscope-").make_in(folder, |path| File::create_new(path))?;
    let draft_path = draft.path().to_owned();
    drafts.push(draft_path.clone());
    drop(drafts);

    let result = fill_and_rename(draft, target, bytes);
    lock_drafts().retain(|path| *path != draft_path);
    result
}

/// A draft that is dropped before it is renamed removes itself.
fn fill_and_rename(mut draft: tempfile::NamedTempFile, target: &Path, bytes: &[u8]) -> io::Result<()> {
    draft.write_all(bytes)?;
    if let Ok(earlier) = fs::metadata(target) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

/// Removes every draft, and then calls `end_process`. No write starts or returns meanwhile.
pub(crate) fn remove_drafts_and(end_process: impl FnOnce()) {
    let drafts = lock_drafts();
    for path in drafts.iter() {
        // It is gone already if its write has just ended.
        let _ = fs::remove_file(path);
    }
    end_process();
}
