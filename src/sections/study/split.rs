//! The quick part of a study: the sections, or why there are none.

use super::comparison::Comparison;
use crate::rig::Rig;
use crate::sections::bake::{Baker, PaletteTooSmall};
use crate::sections::edit::{Recipe, Scope};
use crate::sections::runtime::SectionedSkin;
use crate::sections::settings::{SectionSettings, SkinEdits};
use crate::{Progress, Result};

/// The automatic palette aims for the most bones of any mesh divided by this, which gives a handful of sections.
const AUTOMATIC_PALETTE_DIVISOR: usize = 4;
/// The automatic palette aims no lower than this many bones, the smallest limit of a real target: OpenGL ES 1.1.
const LEAST_AUTOMATIC_PALETTE: usize = 9;

/// One attempt to split a rig. A palette that is too small is an outcome to show, and not an error.
pub(crate) struct Split {
    pub settings: SectionSettings,
    /// The most bones that one mesh uses: a palette of this size splits nothing.
    pub most_bones: usize,
    pub outcome: std::result::Result<Sectioned, PaletteTooSmall>,
}

/// A sectioned skin, and how it compares with first fit, the usual method.
pub(crate) struct Sectioned {
    pub skin: SectionedSkin,
    pub comparison: Comparison,
}

impl Split {
    /// Splits the rig and compares the result with first fit.
    pub fn run(rig: &Rig, recipe: &Recipe, palette: usize, progress: &Progress) -> Result<Self> {
        SectionSettings::check_palette(palette)?;

        let baker = Baker::new(rig, recipe);
        let settings = SectionSettings { palette, influences: recipe.influence_limit };
        let most_bones = baker.most_bones();
        if let Some(too_small) = baker.why_too_small(palette) {
            return Ok(Self { settings, most_bones, outcome: Err(too_small) });
        }

        let skin = baker.bake(palette, progress)?;
        let comparison = Comparison::of_skin(&baker, palette, &skin);
        Ok(Self { settings, most_bones, outcome: Ok(Sectioned { skin, comparison }) })
    }
}

/// A palette that holds every triangle and splits some mesh, or the default if no real target would split any. It is of
/// the rig as it was read, so that it holds still while edits are compared.
pub(crate) fn automatic_palette(rig: &Rig) -> Result<usize> {
    let recipe = Recipe::unfolded(&Scope::new(rig, &SkinEdits::default())?, None);
    let baker = Baker::new(rig, &recipe);
    let most_bones = baker.most_bones();
    // An export is opened to see the draws that it has, so it is not split again.
    if rig.is_sectioned || most_bones <= LEAST_AUTOMATIC_PALETTE {
        return Ok(SectionSettings::default().palette.max(most_bones));
    }
    let preferred = (most_bones / AUTOMATIC_PALETTE_DIVISOR).max(LEAST_AUTOMATIC_PALETTE);
    Ok(preferred.max(baker.smallest_palette()))
}
