//! A project from its file's keys. A key that is left out takes the command line's default.

use std::path::Path;

use super::figures::FigureKind;
use super::settings::{Budgets, GarmentPart, Project, SectionsPart, SolePart};
use crate::cloth::{CapsuleEdit, ClothSettings, SimSettings};
use crate::formats::output::real_path;
use crate::formats::project::keys::{BudgetKeys, CapsuleKeys, GarmentKeys, ProjectKeys, SectionsKeys, SoleKeys};
use crate::formats::{LoadSettings, Size, files};
use crate::problem::ProjectProblem;
use crate::rig::{BonePair, MorphWeight};
use crate::sections::targets::{TARGETS, Target};
use crate::sections::{SectionSettings, SkinEdits};
use crate::sole::{FootChoice, SoleSettings, Subject};
use crate::{Result, Warning};

impl Project {
    /// Reads the project alone. Its rig need not exist.
    pub fn read(path: &Path, warnings: &mut Vec<Warning>) -> Result<Self> {
        let keys = files::read(path).and_then(|bytes| ProjectKeys::from_json(&bytes, warnings));
        keys.and_then(|keys| Self::from_keys(keys, path)).map_err(|error| error.in_file(path))
    }

    /// The folder that the paths in a project at this path start from.
    pub fn folder_of(path: &Path) -> std::path::PathBuf {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        real_path(folder.unwrap_or(Path::new(".")))
    }

    fn from_keys(keys: ProjectKeys, path: &Path) -> Result<Self> {
        let size = match (keys.scale, keys.height) {
            (Some(_), Some(_)) => return Err(ProjectProblem::TwoSizes.into()),
            (Some(scale), None) => Size::Scale(scale.into()),
            (None, Some(height)) => Size::Height(height.into()),
            (None, None) => Size::AsInFile,
        };

        let empty = Self { folder: Self::folder_of(path), ..Self::default() };
        let load = LoadSettings {
            clip_files: keys.clips.iter().map(|path| empty.resolve(path)).collect(),
            size,
            up_axis: keys.up.unwrap_or_default(),
            level_of_detail: keys.lod.map(Into::into),
            shown_meshes: keys.show_meshes,
            bone_map: keys.bone_map.map(|path| empty.resolve(&path)),
            bone_pairs: keys.mapped_bones.into_iter().map(|row| BonePair::new(row.rig, row.clip)).collect(),
            test_clips: keys.test_clips.unwrap_or(false),
            morph_weights: keys.morphs.into_iter().map(|row| MorphWeight::new(row.target, row.weight.into())).collect(),
        };

        Ok(Self {
            rig: empty.resolve(&keys.rig),
            load,
            sole: keys.sole.map(sole_part),
            sections: keys.sections.map(sections_part).transpose()?,
            garments: keys.cloth.into_iter().map(garment_part).collect(),
            paint: keys.paint.into_iter().map(|paint| (paint.render, paint.dabs)).collect(),
            budgets: budgets(keys.budgets.unwrap_or_default()),
            schema: keys.schema,
            folder: empty.folder,
        })
    }
}

fn given_or<Key: Into<T>, T>(key: Option<Key>, default: T) -> T {
    key.map_or(default, Into::into)
}

fn sole_part(keys: SoleKeys) -> SolePart {
    let default = SoleSettings::default();
    let settings = SoleSettings {
        method: given_or(keys.method, default.method),
        directions: given_or(keys.directions, default.directions),
        min_dominant_weight: given_or(keys.min_weight, default.min_dominant_weight),
        tolerance_mm: given_or(keys.tolerance_mm, default.tolerance_mm),
        max_points: keys.max_points.map(Into::into),
        max_tilt_degrees: given_or(keys.max_tilt_degrees, default.max_tilt_degrees),
        max_ankle_degrees: given_or(keys.max_ankle_degrees, default.max_ankle_degrees),
    };
    let subject = Subject {
        find_feet: keys.find_feet.unwrap_or(true),
        feet: keys.feet.into_iter().map(|foot| FootChoice::new(foot.name, foot.bone)).collect(),
        excluded_meshes: keys.exclude_meshes,
        only_clips: keys.only_clips,
        floor_mm: keys.floor_mm.map(Into::into),
    };
    SolePart { subject, settings, output: keys.output }
}

fn sections_part(keys: SectionsKeys) -> Result<SectionsPart> {
    let known = TARGETS.map(|target| target.key.to_owned()).to_vec();
    let target = keys.target.map(|name| Target::with_key(&name).ok_or(ProjectProblem::NoSuchTarget { name, known }));
    let target = target.transpose()?;
    let default = target.map_or_else(SectionSettings::default, |target| target.settings);
    let settings = SectionSettings {
        palette: given_or(keys.palette, default.palette),
        influences: keys.influences.map(Into::into).or(default.influences),
    };
    let edits = SkinEdits {
        merge: keys.merge.unwrap_or(false),
        dropped_meshes: keys.drop_meshes,
        fold_mm: keys.fold_mm.map(Into::into),
        folded_bones: keys.always_fold,
        kept_bones: keys.keep_bones,
        only_clips: keys.only_clips,
    };
    Ok(SectionsPart { target, settings, edits, output: keys.output })
}

fn garment_part(keys: GarmentKeys) -> GarmentPart {
    let default = ClothSettings::new(keys.render);
    let settings = ClothSettings {
        sim: keys.sim,
        proxy_vertices: keys.proxy_vertices.map(Into::into),
        region: given_or(keys.region, default.region),
        only_clips: keys.only_clips,
        pinned_band: given_or(keys.pinned_band, default.pinned_band),
        ..default
    };

    let default = SimSettings::default();
    let simulation = SimSettings {
        fabric: given_or(keys.fabric, default.fabric),
        gravity: given_or(keys.gravity, default.gravity),
        wind_speed: given_or(keys.wind_speed, default.wind_speed),
        wind_from_degrees: given_or(keys.wind_from_degrees, default.wind_from_degrees),
        collides: given_or(keys.collides, default.collides),
        capsules: keys.capsules.into_iter().map(capsule_edit).collect(),
    };
    GarmentPart { settings, simulation, output: keys.output }
}

fn capsule_edit(keys: CapsuleKeys) -> CapsuleEdit {
    CapsuleEdit {
        bone: keys.bone,
        is_on: keys.on.unwrap_or(true),
        radius_scale: given_or(keys.radius_scale, 1.0),
        length_scale: given_or(keys.length_scale, 1.0),
    }
}

fn budgets(keys: BudgetKeys) -> Budgets {
    let mut budgets = Budgets::default();
    budgets.set(FigureKind::SoleMm, keys.sole_mm.map(Into::into));
    budgets.set(FigureKind::SolePoints, keys.sole_points.map(|count| count.0 as f32));
    budgets.set(FigureKind::SinkMm, keys.sink_mm.map(Into::into));
    budgets.set(FigureKind::SlideMm, keys.slide_mm.map(Into::into));
    budgets.set(FigureKind::Draws, keys.draws.map(|count| count.0 as f32));
    budgets.set(FigureKind::ClothMm, keys.cloth_mm.map(Into::into));
    budgets
}
