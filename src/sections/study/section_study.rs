//! A rig's sections, with what they cost and what to beware of.

use super::influence_cost::InfluenceCost;
use crate::rig::Rig;
use crate::sections::runtime::SectionedSkin;
use crate::sections::settings::SectionSettings;
use crate::warning::SectionsWarning;
use crate::{Progress, Result, Warning};

/// A rig split into sections, with the error that its influence limit brings.
///
/// ```
/// use rigscope::Progress;
/// use rigscope::formats::{LoadSettings, RigFile};
/// use rigscope::sections::{SectionSettings, SectionStudy};
///
/// let file = RigFile::sample(&LoadSettings::default())?;
/// let mut settings = SectionSettings::default();
/// settings.palette = 12;
/// settings.influences = Some(1);
///
/// let study = SectionStudy::run(file.rig(), &settings, &Progress::default())?;
///
/// assert!(study.skin().section_count() > 1);
/// let worst = study.influence_cost().expect("a limit was set").worst();
/// println!("vertex {} of mesh {} moves {:.1} mm", worst.vertex, worst.mesh, worst.mm);
/// assert!(study.warnings().is_empty());
/// # Ok::<(), rigscope::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SectionStudy {
    skin: SectionedSkin,
    influence_cost: Option<InfluenceCost>,
    warnings: Vec<Warning>,
}

impl SectionStudy {
    /// Splits the skin as [`SectionedSkin::new`] does, and measures the influence limit if there is one.
    pub fn run(rig: &Rig, settings: &SectionSettings, progress: &Progress) -> Result<Self> {
        let mut warnings = Vec::new();

        let skin = SectionedSkin::new(rig, settings, progress)?;
        if skin.meshes().is_empty() {
            warnings.push(SectionsWarning::NoSkinnedMesh.into());
        }

        let mut influence_cost = None;
        if let Some(limit) = settings.influences {
            let cost = InfluenceCost::measure(rig, limit, progress)?;
            if cost.is_of_rest_pose_only() {
                warnings.push(SectionsWarning::CostAtRestOnly.into());
            }
            influence_cost = Some(cost);
        }

        Ok(Self { skin, influence_cost, warnings })
    }

    /// The sections, with their count, its lower bound and the duplicated vertices.
    pub fn skin(&self) -> &SectionedSkin {
        &self.skin
    }

    /// How far the influence limit moves the mesh. `None` where the settings have no limit.
    pub fn influence_cost(&self) -> Option<&InfluenceCost> {
        self.influence_cost.as_ref()
    }

    /// Warnings about what the figures leave out: a rig with no skinned mesh, or a cost measured with no clips.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
