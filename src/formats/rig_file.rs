//! Opens a rig in any format that is read.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::gltf::{self, Document};
use super::reading::Reading;
use super::sniff::{Format, HEAD_BYTES, sniff};
use super::{fbx, files, obj};
use crate::rig::findings::weight_warnings;
use crate::rig::retarget::retarget;
use crate::rig::{Clip, Rig};
use crate::sections::SectionedSkin;
use crate::text::{counted, listed};
use crate::warning::worded;
use crate::{Error, Result, Warning};

pub(crate) static SAMPLE_GLB: &[u8] = include_bytes!("../../assets/mannequin.glb");

/// How large a rig really is, for files in the wrong units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Size {
    /// The file's units are right.
    #[default]
    AsInFile,
    /// One world unit is this many metres.
    Scale(f32),
    /// The rest pose is this many metres tall.
    Height(f32),
}

impl Size {
    pub(crate) fn metres_per_unit(self, rig: &Rig) -> Result<f32> {
        let scale = match self {
            Self::AsInFile => 1.0,
            Self::Scale(scale) => scale,
            Self::Height(metres) => metres / rig.height(),
        };
        if !(1e-9..=1e9).contains(&scale) {
            return Err(Error::setting(
                format!("a scale of {scale} cannot be used"),
                "Give a positive scale, or a height for a rig that has one.",
            ));
        }
        Ok(scale)
    }
}

/// What to add to a rig as it is opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct LoadSettings {
    /// Files whose clips are added, matched by bone name.
    pub clip_files: Vec<PathBuf>,
    /// Changes millimetre figures and tolerances, never points or matrices.
    pub size: Size,
}

/// An open glTF, GLB, VRM, FBX or OBJ file.
pub struct RigFile {
    rig: Arc<Rig>,
    path: PathBuf,
    is_sample: bool,
    settings: LoadSettings,
    warnings: Vec<Warning>,
    /// The same in words.
    worded_warnings: Vec<String>,
    /// The file as glTF, which the sectioned export starts from. Other formats are converted.
    document: Document,
    bytes: Arc<Vec<u8>>,
    /// The rig's file, its side files and the clip files.
    sources: Vec<PathBuf>,
    digests: OnceLock<(String, Option<String>)>,
}

impl RigFile {
    /// Opens a file, telling its format by content.
    pub fn open(path: impl AsRef<Path>, settings: &LoadSettings) -> Result<Self> {
        let path = path.as_ref();
        // A large file in the wrong format is refused without being read.
        let bytes = files::read_start(path, HEAD_BYTES).and_then(|head| sniff(&head)).and_then(|_| files::read(path));
        let mut file = Self::from_bytes(bytes.map_err(|error| error.in_file(path))?, path, settings)?;
        file.sources.push(path.to_owned());
        Ok(file)
    }

    /// Reads a file that is in memory. `path` names it in messages, and side files are looked for beside it.
    pub fn from_bytes(bytes: Vec<u8>, path: impl AsRef<Path>, settings: &LoadSettings) -> Result<Self> {
        let path = path.as_ref();
        Self::read(Arc::new(bytes), path, settings).map_err(|error| error.in_file(path))
    }

    /// The built-in mannequin.
    pub fn sample(settings: &LoadSettings) -> Result<Self> {
        Ok(Self { is_sample: true, ..Self::from_bytes(SAMPLE_GLB.to_vec(), "mannequin.glb", settings)? })
    }

    fn read(bytes: Arc<Vec<u8>>, path: &Path, settings: &LoadSettings) -> Result<Self> {
        let mut reading =
            Reading { folder: path.parent().unwrap_or(Path::new("")), warnings: Vec::new(), side_files: Vec::new() };
        let as_gltf = match sniff(&bytes)? {
            Format::Glb | Format::Gltf => Arc::clone(&bytes),
            Format::Fbx => Arc::new(fbx::to_glb(&bytes, &mut reading)?),
            Format::Obj => Arc::new(obj::to_glb(&bytes, &files::file_stem(path), &mut reading)?),
        };
        let document = Document::parse(as_gltf, &mut reading)?;
        let rig = gltf::read_rig(&document, &mut reading)?;
        let Reading { mut warnings, side_files, .. } = reading;
        warnings.extend(weight_warnings(&rig));
        let mut file = Self {
            rig: Arc::new(rig),
            path: path.to_owned(),
            is_sample: false,
            settings: settings.clone(),
            warnings,
            worded_warnings: Vec::new(),
            document,
            bytes,
            sources: side_files,
            digests: OnceLock::new(),
        };
        for clip_file in &settings.clip_files {
            file.add_clips(clip_file).map_err(|error| error.in_file(clip_file))?;
        }
        Arc::make_mut(&mut file.rig).metres_per_unit = settings.size.metres_per_unit(&file.rig)?;
        file.worded_warnings = worded(&file.warnings);
        Ok(file)
    }

    fn add_clips(&mut self, path: &Path) -> Result<()> {
        let source = Self::open(path, &LoadSettings::default())?;
        if source.rig.clips.is_empty() {
            return Err(Error::setting("the file has no clips", "Export it with its animation."));
        }
        let moved = retarget(&source.rig, &self.rig);
        if moved.matched_count == 0 {
            return Err(Error::setting(
                format!("none of its animated bones match the rig's by name: {}", listed(&moved.unmatched)),
                "Use clips made for this skeleton.",
            ));
        }
        if !moved.unmatched.is_empty() {
            self.warnings.push(
                format!(
                    "{}: {} did not match the rig: {}",
                    files::file_name(path),
                    counted(moved.unmatched.len(), "bone"),
                    listed(&moved.unmatched)
                )
                .into(),
            );
        }
        // A lone take is nearly always called "Take 001" or "mixamo.com"; its file has the real name.
        let (stem, is_lone) = (files::file_stem(path), moved.clips.len() == 1);
        let renamed =
            |clip: Clip| Clip::new(if is_lone { stem.clone() } else { format!("{stem}/{}", clip.name) }, clip.channels);
        Arc::make_mut(&mut self.rig).clips.extend(moved.clips.into_iter().map(renamed));
        self.sources.extend(source.sources);
        Ok(())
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

    pub(crate) fn is_sample(&self) -> bool {
        self.is_sample
    }

    pub(crate) fn settings(&self) -> &LoadSettings {
        &self.settings
    }

    /// Every file on disk that was read.
    pub(crate) fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// Writes something made from this rig, never over one of the rig's own files.
    pub(crate) fn export(&self, target: &Path, bytes: &[u8]) -> Result<()> {
        files::refuse_to_replace(target, &self.sources)?;
        files::write(target, bytes)
    }

    /// The SHA-256 of the file, and of its side buffers if it has any.
    pub(super) fn digests(&self) -> &(String, Option<String>) {
        self.digests.get_or_init(|| {
            let buffers = self.document.side_buffers();
            let of_buffers =
                buffers.iter().fold(Sha256::new(), |hash, buffer| hash.chain_update(buffer.as_slice())).finalize();
            (
                format!("{:x}", Sha256::digest(self.bytes.as_slice())),
                (!buffers.is_empty()).then(|| format!("{of_buffers:x}")),
            )
        })
    }
}
