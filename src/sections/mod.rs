//! Skin sections: a skinned mesh split so that no draw call needs more bones than a palette holds.
//!
//! A copy either shares the skeleton and moves in step with the original, or is reattached to
//! another skeleton by bone name and moves alone:
//!
//! ```
//! use rigscope::formats::{LoadSettings, RigFile};
//! use rigscope::glam::Mat4;
//! use rigscope::sections::{SectionSettings, SectionedSkin};
//!
//! let (hero, extra) = (RigFile::sample(&LoadSettings::default())?, RigFile::sample(&LoadSettings::default())?);
//! let (hero, extra) = (hero.rig(), extra.rig());
//! let original = SectionedSkin::new(hero, &SectionSettings::default(), &Default::default())?;
//! let shadow = original.clone();
//! let double = original.reattached(extra.skeleton())?;
//!
//! let (hero_pose, extra_pose) = (hero.pose(&hero.clips()[1], 0.3), extra.rest_pose());
//! let palette = |skin: &SectionedSkin, pose: &rigscope::rig::Pose| -> Vec<Mat4> {
//!     skin.meshes()[0].sections()[0].palette(Mat4::IDENTITY, pose).collect()
//! };
//! assert_eq!(palette(&shadow, &hero_pose), palette(&original, &hero_pose));
//! assert_ne!(palette(&double, &extra_pose), palette(&original, &hero_pose));
//! # Ok::<(), rigscope::Error>(())
//! ```

mod assign;
mod bone_sets;
pub(crate) mod colouring;
pub(crate) mod comparison;
pub(crate) mod influence_cost;
mod lower_bound;
mod mesh;
mod palettes;
mod partition;
mod section;
mod settings;
mod skin;
mod source;

pub use mesh::SectionedMesh;
pub use section::{Section, SectionBone};
pub use settings::SectionSettings;
pub use skin::SectionedSkin;
pub(crate) use source::{PaletteTooSmall, Source};
