//! The flags of `rigscope sections`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::common::{LoadArguments, within};
use crate::sections::targets::{TARGETS, Target};
use crate::sections::{SectionSettings, SkinEdits};

#[derive(Args)]
pub(in crate::cli) struct SectionsArguments {
    /// The rig's file
    pub rig: PathBuf,
    /// The most bones in one draw call [default: the target's, or 32]
    #[arg(long, value_name = "N", value_parser = within(SectionSettings::PALETTES))]
    palette: Option<usize>,
    /// Keep only this many weights on a vertex, and measure what that costs [default: the target's, or all]
    #[arg(long, value_name = "K", value_parser = within(SectionSettings::INFLUENCES))]
    influences: Option<usize>,
    /// Take the limits of a known engine or platform
    #[arg(long, value_name = "NAME", value_parser = target_parser())]
    pub target: Option<Target>,
    /// Join primitives that share a material, rigid props included
    #[arg(long)]
    merge: bool,
    /// Leave the meshes with this name or pattern out of the draws and the GLB; may be repeated
    #[arg(long, value_name = "GLOB")]
    drop_mesh: Vec<String>,
    /// Give bones' weights to their parents, cheapest first, while no vertex moves more than this
    #[arg(long, value_name = "MM", value_parser = within(SkinEdits::FOLD_MM))]
    fold_bones: Option<f32>,
    /// Fold the bones with this name or pattern, whatever it costs; may be repeated
    #[arg(long, value_name = "GLOB")]
    always_fold: Vec<String>,
    /// Never fold the bones with this name or pattern; may be repeated
    #[arg(long, value_name = "GLOB")]
    keep_bone: Vec<String>,
    /// Find and take the influence limit and the folds that give at most this many draw calls at the least cost
    #[arg(long, value_name = "N", value_parser = within(1_usize..=1_000_000), conflicts_with = "fold_bones")]
    pub draws: Option<usize>,
    /// Measure costs only in the clips with this name, pattern or index; may be repeated [default: all]
    #[arg(long, value_name = "GLOB")]
    only_clip: Vec<String>,
    /// Also list the changes that would each save a draw call, and why each section has its bones
    #[arg(long, conflicts_with = "csv")]
    pub why: bool,
    /// Print the table as JSON
    #[arg(long)]
    pub json: bool,
    /// Print the table as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Where to write the sectioned GLB
    #[arg(short, long, value_name = "OUT.glb")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub load: LoadArguments,
}

impl SectionsArguments {
    pub fn settings(&self) -> SectionSettings {
        let unstated = self.target.map_or_else(SectionSettings::default, |target| target.settings);
        SectionSettings {
            palette: self.palette.unwrap_or(unstated.palette),
            influences: self.influences.or(unstated.influences),
        }
    }

    pub fn edits(&self) -> SkinEdits {
        SkinEdits {
            merge: self.merge,
            dropped_meshes: self.drop_mesh.clone(),
            fold_mm: self.fold_bones,
            folded_bones: self.always_fold.clone(),
            kept_bones: self.keep_bone.clone(),
            only_clips: (!self.only_clip.is_empty()).then(|| self.only_clip.clone()),
        }
    }

    /// Whether any bone may be folded, or be offered for folding.
    pub(super) fn may_fold(&self) -> bool {
        self.fold_bones.is_some() || !self.always_fold.is_empty() || self.draws.is_some() || self.why
    }
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    let keys = PossibleValuesParser::new(TARGETS.map(|target| target.key));
    keys.try_map(|key| Target::with_key(&key).ok_or("there is no such target"))
}
