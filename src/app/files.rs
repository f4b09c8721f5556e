//! Opening files off the UI thread, and watching the open rig for changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use super::document::Document;
use crate::Result;
use crate::formats::unicode::decode_text;
use crate::formats::{LoadSettings, RigFile, SoleFile, files};

pub(super) enum Opened {
    /// With a notice, if its remembered settings could not be used.
    Rig(Arc<Document>, Option<String>),
    Sole(String, Box<SoleFile>),
}

/// The one spelling of a path that settings are remembered under.
pub(super) fn settled(path: &Path) -> PathBuf {
    // A link is not followed, since the rig's side files lie beside the link.
    let folder = path.parent().map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
    folder
        .and_then(|folder| Some(std::fs::canonicalize(folder).ok()?.join(path.file_name()?)))
        .unwrap_or_else(|| path.to_owned())
}

pub(super) fn open_sole(path: &Path) -> Result<Opened> {
    let sole = files::read(path).and_then(|bytes| SoleFile::from_json(&bytes)).map_err(|error| error.in_file(path))?;
    Ok(Opened::Sole(files::file_name(path), Box::new(sole)))
}

/// `None` is the sample.
pub(super) fn open_rig(path: Option<&Path>, load: &LoadSettings) -> Result<Arc<Document>> {
    Ok(Arc::new(Document::new(Arc::new(path.map_or_else(|| RigFile::sample(load), |path| RigFile::open(path, load))?))))
}

/// Opens a rig with its remembered settings or, if those no longer work, without. A sole file opens as one.
pub(super) fn open_any(path: Option<&Path>, remembered: &LoadSettings) -> Result<Opened> {
    /// Far over any sole, and small enough to read on the off chance.
    const LARGEST_SOLE_BYTES: usize = 32 << 20;
    let is_sole = |path: &&Path| {
        files::read_start(path, LARGEST_SOLE_BYTES).is_ok_and(|bytes| decode_text(&bytes).contains("\"rigscope.sole\""))
    };
    open_rig(path, remembered).map(|document| Opened::Rig(document, None)).or_else(|error| match path.filter(is_sole) {
        Some(sole) => open_sole(sole),
        None if *remembered == LoadSettings::default() => Err(error),
        None => Ok(Opened::Rig(
            open_rig(path, &LoadSettings::default())?,
            Some(format!("the rig was opened without its added clips and size. {error}")),
        )),
    })
}

/// Looks at some files' sizes and times on a thread of its own, so that an idle window need not wake.
pub(super) struct Watcher {
    has_changed: Arc<AtomicBool>,
}

impl Watcher {
    pub fn new(ctx: &egui::Context, paths: Vec<PathBuf>) -> Self {
        const INTERVAL: Duration = Duration::from_millis(300);
        let stamps = move || -> Vec<Option<(u64, Option<SystemTime>)>> {
            paths
                .iter()
                .map(|path| std::fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok())))
                .collect()
        };
        let has_changed = Arc::new(AtomicBool::new(false));
        let (flag, ctx, mut reported) = (Arc::downgrade(&has_changed), ctx.clone(), stamps());
        std::thread::spawn(move || {
            let mut last = reported.clone();
            while let Some(flag) = flag.upgrade() {
                let now = stamps();
                // A change counts once it has stopped, so a file is seldom read half written.
                if now == last && now != reported {
                    reported.clone_from(&now);
                    flag.store(true, Relaxed);
                    ctx.request_repaint();
                }
                last = now;
                drop(flag);
                std::thread::sleep(INTERVAL);
            }
        });
        Self { has_changed }
    }

    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
    }
}

/// A screenshot as an image that can be saved.
pub(super) fn to_image(picture: &egui::ColorImage) -> image::RgbaImage {
    image::RgbaImage::from_fn(picture.resolution()[0] as u32, picture.resolution()[1] as u32, |x, y| {
        let [red, green, blue, _] = picture[(x as usize, y as usize)].to_array();
        image::Rgba([red, green, blue, u8::MAX])
    })
}
