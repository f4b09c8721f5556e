//! Opens a rig in any format that is read.
//!
//! A side file is a buffer or a texture that the rig's file refers to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use super::gltf::{self, Document};
use super::output::{self, Content};
use super::reading::Reading;
use super::sniff::{Format, HEAD_BYTES, sniff};
use super::source_file::SourceFile;
use super::{AddedClips, LoadSettings, added_clips, clip_files, fbx, files, obj};
use crate::rig::Rig;
use crate::rig::findings::weight_warnings;
use crate::sections::SectionedSkin;
use crate::warning::worded;
use crate::{Progress, Result, Warning};

pub(crate) static SAMPLE_GLB: &[u8] = include_bytes!("../../assets/mannequin.glb");

/// An open glTF, GLB, VRM, FBX or OBJ file.
pub struct RigFile {
    rig: Arc<Rig>,
    path: PathBuf,
    is_sample: bool,
    settings: LoadSettings,
    warnings: Vec<Warning>,
    /// `warnings` as text.
    worded_warnings: Vec<String>,
    added_clips: Vec<AddedClips>,
    has_unasked_test_clips: bool,
    /// The file as glTF, which the sectioned export starts from. Other formats are converted.
    document: Document,
    /// The file as it was given, before any conversion.
    bytes: Arc<Vec<u8>>,
    /// The rig's file, its side files, the bone map, and the files and folders of clips.
    sources: Vec<SourceFile>,
    digests: OnceLock<Digests>,
}

/// SHA-256 digests in hexadecimal, by which an export knows the rig that it was made from.
pub(super) struct Digests {
    pub file: String,
    /// Of all the side buffers end to end; `None` if there are none.
    pub side_buffers: Option<String>,
}

impl RigFile {
    /// Opens a file, telling its format by content.
    pub fn open(path: impl AsRef<Path>, settings: &LoadSettings) -> Result<Self> {
        Self::open_with_progress(path.as_ref(), settings, &Progress::default())
    }

    /// The same as [`Self::open`], for a caller that may cancel it.
    pub(crate) fn open_with_progress(path: &Path, settings: &LoadSettings, progress: &Progress) -> Result<Self> {
        let source = SourceFile::before_reading(path);
        let bytes = read_if_format_is_known(path).map_err(|error| error.in_file(path))?;
        let mut file = Self::read(Arc::new(bytes), path, settings, progress).map_err(|error| error.in_file(path))?;
        file.sources.push(source);
        Ok(file)
    }

    /// Reads a file that is in memory. `path` names it in messages, and side files are looked for beside it.
    pub fn from_bytes(bytes: Vec<u8>, path: impl AsRef<Path>, settings: &LoadSettings) -> Result<Self> {
        let path = path.as_ref();
        Self::read(Arc::new(bytes), path, settings, &Progress::default()).map_err(|error| error.in_file(path))
    }

    /// The built-in mannequin.
    pub fn sample(settings: &LoadSettings) -> Result<Self> {
        Self::sample_with_progress(settings, &Progress::default())
    }

    pub(crate) fn sample_with_progress(settings: &LoadSettings, progress: &Progress) -> Result<Self> {
        let path = Path::new("mannequin.glb");
        let read = Self::read(Arc::new(SAMPLE_GLB.to_vec()), path, settings, progress);
        let mut file = read.map_err(|error| error.in_file(path))?;
        file.is_sample = true;
        Ok(file)
    }

    fn read(bytes: Arc<Vec<u8>>, path: &Path, settings: &LoadSettings, progress: &Progress) -> Result<Self> {
        let mut reading = Reading::new(path, progress);
        let mut obj_remainders = None;
        let mut fbx_control_points = fbx::ControlPoints::default();
        let mut fbx_frames_per_second = None;
        let as_gltf = match sniff(&bytes)? {
            Format::Glb | Format::Gltf => Arc::clone(&bytes),
            Format::Fbx => {
                let converted = fbx::to_glb(&bytes, &mut reading)?;
                fbx_control_points = converted.control_points;
                fbx_frames_per_second = converted.frames_per_second;
                Arc::new(converted.glb)
            }
            Format::Obj => {
                let converted = obj::to_glb(&bytes, &files::file_stem(path), &mut reading)?;
                obj_remainders = Some(converted.position_remainders);
                Arc::new(converted.glb)
            }
        };
        let document = Document::parse(as_gltf, &mut reading)?;

        let mut rig = gltf::read_rig(&document, &mut reading)?;
        if let Some(remainders) = obj_remainders
            && let Some(only_mesh) = rig.meshes.first_mut()
        {
            only_mesh.position_remainders = remainders;
        }
        for mesh in rig.meshes.iter_mut().chain(&mut rig.hidden_meshes) {
            if let Some(by_primitive) = fbx_control_points.get(&mesh.node) {
                mesh.control_points = Arc::clone(&by_primitive[mesh.primitive]);
            }
        }
        for clip in &mut rig.clips {
            clip.own_rate = fbx_frames_per_second.or(clip.own_rate);
        }

        let Reading { mut warnings, side_files, .. } = reading;
        rig.set_up_axis(settings.up_axis);
        warnings.extend(rig.choose_meshes(settings.level_of_detail, &settings.shown_meshes));
        warnings.extend(weight_warnings(&rig));
        let mut file = Self {
            rig: Arc::new(rig),
            path: path.to_owned(),
            is_sample: false,
            settings: settings.clone(),
            warnings,
            worded_warnings: Vec::new(),
            added_clips: Vec::new(),
            has_unasked_test_clips: false,
            document,
            bytes,
            sources: side_files,
            digests: OnceLock::new(),
        };

        file.add_clips(settings, progress)?;
        file.warnings.extend(Arc::make_mut(&mut file.rig).set_morph_weights(&settings.morph_weights));
        let metres_per_unit = settings.size.metres_per_unit(&file.rig)?;
        Arc::make_mut(&mut file.rig).metres_per_unit = metres_per_unit;
        file.worded_warnings = worded(&file.warnings);
        Ok(file)
    }

    /// Adds the clips that the settings ask for.
    fn add_clips(&mut self, settings: &LoadSettings, progress: &Progress) -> Result<()> {
        let additions = clip_files::load(&self.rig, &self.path, settings, progress)?;
        Arc::make_mut(&mut self.rig).clips.extend(additions.clips);
        self.added_clips.extend(additions.reports);
        self.warnings.extend(additions.warnings);
        self.sources.extend(additions.sources);
        Ok(())
    }

    /// Adds the test clips to a humanoid that no clip moves. The settings then say so, as if they had asked for them.
    pub(crate) fn add_test_clips_if_wanted(&mut self, progress: &Progress) -> Result<()> {
        if !self.rig.wants_test_clips() {
            return Ok(());
        }
        // Where there are clip files, the bone map is theirs.
        let base = if self.added_clips.is_empty() { self.settings.clone() } else { LoadSettings::default() };
        self.add_clips(&LoadSettings { test_clips: true, ..base }, progress)?;

        self.settings.test_clips = true;
        self.has_unasked_test_clips = true;
        self.worded_warnings = worded(&self.warnings);
        Ok(())
    }

    pub(crate) fn has_unasked_test_clips(&self) -> bool {
        self.has_unasked_test_clips
    }

    /// What became of each file of added clips, in order, and then of the test clips.
    pub fn added_clips(&self) -> &[AddedClips] {
        &self.added_clips
    }

    /// The same in a few lines of text.
    pub(crate) fn clip_notes(&self) -> Vec<String> {
        added_clips::notes(&self.added_clips, &self.rig)
    }

    pub(super) fn into_rig(self) -> Arc<Rig> {
        self.rig
    }

    /// The rig.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Everything that was repaired, approximated or left out on loading, in words.
    pub fn warnings(&self) -> &[String] {
        &self.worded_warnings
    }

    /// The same warnings as [`Self::warnings`], each with its kind and data.
    pub fn typed_warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// This file as a GLB in which each section is a primitive with a skin of its own, and
    /// warnings about anything that could not be carried over. `skin` must be of this rig.
    pub fn sectioned_glb(&self, skin: &SectionedSkin) -> Result<(Vec<u8>, Vec<String>)> {
        let (glb, warnings) = self.sectioned_glb_with_typed_warnings(skin)?;
        Ok((glb, worded(&warnings)))
    }

    /// The same as [`Self::sectioned_glb`], with each warning's kind and data.
    pub fn sectioned_glb_with_typed_warnings(&self, skin: &SectionedSkin) -> Result<(Vec<u8>, Vec<Warning>)> {
        gltf::write_sectioned(&self.document, &self.rig, skin).map_err(|error| error.in_file(&self.path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_fbx(&self) -> bool {
        matches!(sniff(&self.bytes), Ok(Format::Fbx))
    }

    pub(crate) fn is_sample(&self) -> bool {
        self.is_sample
    }

    pub(crate) fn settings(&self) -> &LoadSettings {
        &self.settings
    }

    /// Every file on disk that was read.
    pub(crate) fn sources(&self) -> &[SourceFile] {
        &self.sources
    }

    pub(crate) fn source_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().map(|source| &source.path)
    }

    /// Writes something made from this rig, never over one of the rig's own files.
    pub(crate) fn export(&self, target: &Path, content: Content, bytes: &[u8]) -> Result<()> {
        output::refuse_to_replace(target, self.source_paths())?;
        output::write(target, content, bytes)
    }

    /// The digests of the file and its side buffers, computed on first use.
    pub(super) fn digests(&self) -> &Digests {
        self.digests.get_or_init(|| Digests {
            file: format!("{:x}", Sha256::digest(self.bytes.as_slice())),
            side_buffers: self.side_buffers_digest(),
        })
    }

    fn side_buffers_digest(&self) -> Option<String> {
        let buffers = self.document.side_buffers();
        if buffers.is_empty() {
            return None;
        }
        let mut hasher = Sha256::new();
        for buffer in buffers {
            hasher.update(buffer.as_slice());
        }
        Some(format!("{:x}", hasher.finalize()))
    }
}

/// Reads a whole file once its first bytes show a known format, so a large file of another kind is refused unread.
fn read_if_format_is_known(path: &Path) -> Result<Vec<u8>> {
    let head = files::read_start(path, HEAD_BYTES)?;
    sniff(&head)?;
    files::read(path)
}
