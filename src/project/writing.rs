//! A project as its file's keys. A setting at its default is left out, so that a change is one line of a diff.

use std::path::Path;

use super::figures::FigureKind;
use super::settings::{Budgets, GarmentPart, Project, SectionsPart, SolePart};
use crate::cloth::{CapsuleEdit, ClothSettings, SimSettings};
use crate::formats::output::{self, Content};
use crate::formats::project::keys::*;
use crate::formats::project::{FORMAT, VERSION};
use crate::formats::{SAMPLE_GLB, Size, files};
use crate::problem::ProjectProblem;
use crate::rig::UpAxis;
use crate::sole::SoleSettings;
use crate::{Error, Result};

impl Project {
    /// Writes the project's file, which must lie in its folder. One that could not be read back is not written.
    pub fn write(&self, path: &Path) -> Result<()> {
        output::refuse_to_replace(path, self.inputs())?;
        let text = self.to_json()?;
        ProjectKeys::from_json(text.as_bytes(), &mut Vec::new()).map_err(|error| error.in_file(path))?;
        output::write(path, Content::Other, text.as_bytes())
    }

    /// Makes a copy of the sample, in the project's folder, its rig. No other file is replaced.
    pub fn take_sample_as_rig(&mut self) -> Result<()> {
        self.rig = self.folder.join("mannequin.glb");
        if !self.rig.exists() {
            return output::write(&self.rig, Content::Glb, SAMPLE_GLB);
        }
        let is_the_sample = files::read(&self.rig).is_ok_and(|bytes| bytes == SAMPLE_GLB);
        if is_the_sample { Ok(()) } else { Err(Error::from(ProjectProblem::SampleNameTaken).in_file(&self.rig)) }
    }

    /// The file's text. Fails for a path that JSON cannot hold.
    pub fn to_json(&self) -> Result<String> {
        let load = &self.load;
        let mut paint = Vec::new();
        for (render, dabs) in &self.paint {
            paint.push(PaintKeys { render: self.mesh_name(render)?, dabs: dabs.clone() });
        }
        let mapped_bones =
            load.bone_pairs.iter().map(|row| MappedBoneKeys { rig: row.rig.clone(), clip: row.clip.clone() });
        let morphs =
            load.morph_weights.iter().map(|row| MorphKeys { target: row.target.clone(), weight: row.weight.into() });

        let keys = ProjectKeys {
            schema: self.schema.clone(),
            format: FORMAT.to_owned(),
            version: VERSION.into(),
            rig: self.relative(&self.rig)?,
            clips: load.clip_files.iter().map(|path| self.relative(path)).collect::<Result<_>>()?,
            test_clips: unless_default(load.test_clips, false),
            bone_map: load.bone_map.as_deref().map(|path| self.relative(path)).transpose()?,
            mapped_bones: mapped_bones.collect(),
            scale: if let Size::Scale(scale) = load.size { Some(scale.into()) } else { None },
            height: if let Size::Height(metres) = load.size { Some(metres.into()) } else { None },
            up: unless_default(load.up_axis, UpAxis::Y),
            lod: load.level_of_detail.map(Into::into),
            show_meshes: load.shown_meshes.clone(),
            morphs: morphs.collect(),
            sole: self.sole.as_ref().map(sole_keys),
            sections: self.sections.as_ref().map(sections_keys),
            cloth: self.garments.iter().map(|garment| self.garment_keys(garment)).collect::<Result<_>>()?,
            budgets: unless_default(budget_keys(&self.budgets), BudgetKeys::default()),
            paint,
        };
        Ok(keys.to_json())
    }

    /// The way from the project's folder to a file. On another drive there is none, and it stays whole.
    fn relative(&self, path: &Path) -> Result<String> {
        let relative = pathdiff::diff_paths(path, &self.folder).unwrap_or_else(|| path.to_owned());
        let text = relative.to_str().ok_or_else(|| Error::from(ProjectProblem::PathNotUnicode).in_file(path))?;
        Ok(if text.is_empty() { ".".to_owned() } else { text.replace(std::path::MAIN_SEPARATOR, "/") })
    }

    fn mesh_name(&self, name: &str) -> Result<String> {
        if Path::new(name).is_absolute() { self.relative(Path::new(name)) } else { Ok(name.to_owned()) }
    }

    fn garment_keys(&self, GarmentPart { settings, simulation, output }: &GarmentPart) -> Result<GarmentKeys> {
        let default = SimSettings::default();
        Ok(GarmentKeys {
            render: self.mesh_name(&settings.render)?,
            sim: settings.sim.as_deref().map(|name| self.mesh_name(name)).transpose()?,
            proxy_vertices: settings.proxy_vertices.map(Into::into),
            region: Some(settings.region),
            pinned_band: unless_default(settings.pinned_band, ClothSettings::default().pinned_band),
            only_clips: settings.only_clips.clone(),
            collides: unless_default(simulation.collides, default.collides),
            capsules: simulation.capsules.iter().map(capsule_keys).collect(),
            fabric: unless_default(simulation.fabric, default.fabric),
            gravity: unless_default(simulation.gravity, default.gravity),
            wind_speed: unless_default(simulation.wind_speed, default.wind_speed),
            wind_from_degrees: unless_default(simulation.wind_from_degrees, default.wind_from_degrees),
            output: output.clone(),
        })
    }
}

fn unless_default<T: PartialEq + Into<Key>, Key>(value: T, default: T) -> Option<Key> {
    (value != default).then(|| value.into())
}

fn sole_keys(SolePart { subject, settings, output }: &SolePart) -> SoleKeys {
    let default = SoleSettings::default();
    SoleKeys {
        method: Some(settings.method),
        directions: unless_default(settings.directions, default.directions),
        min_weight: unless_default(settings.min_dominant_weight, default.min_dominant_weight),
        tolerance_mm: unless_default(settings.tolerance_mm, default.tolerance_mm),
        max_points: settings.max_points.map(Into::into),
        max_tilt_degrees: unless_default(settings.max_tilt_degrees, default.max_tilt_degrees),
        max_ankle_degrees: unless_default(settings.max_ankle_degrees, default.max_ankle_degrees),
        find_feet: unless_default(subject.find_feet, true),
        feet: subject.feet.iter().map(|foot| FootKeys { name: foot.name.clone(), bone: foot.bone.clone() }).collect(),
        exclude_meshes: subject.excluded_meshes.clone(),
        only_clips: subject.only_clips.clone(),
        floor_mm: subject.floor_mm.map(Into::into),
        output: output.clone(),
    }
}

fn sections_keys(SectionsPart { target, settings, edits, output }: &SectionsPart) -> SectionsKeys {
    SectionsKeys {
        target: target.map(|target| target.key.to_owned()),
        palette: Some(settings.palette.into()),
        influences: settings.influences.map(Into::into),
        merge: unless_default(edits.merge, false),
        drop_meshes: edits.dropped_meshes.clone(),
        fold_mm: edits.fold_mm.map(Into::into),
        always_fold: edits.folded_bones.clone(),
        keep_bones: edits.kept_bones.clone(),
        only_clips: edits.only_clips.clone(),
        output: output.clone(),
    }
}

fn capsule_keys(edit: &CapsuleEdit) -> CapsuleKeys {
    CapsuleKeys {
        bone: edit.bone.clone(),
        on: unless_default(edit.is_on, true),
        radius_scale: unless_default(edit.radius_scale, 1.0),
        length_scale: unless_default(edit.length_scale, 1.0),
    }
}

fn budget_keys(budgets: &Budgets) -> BudgetKeys {
    let count_of = |kind| budgets.of(kind).map(|count| (count as usize).into());
    BudgetKeys {
        sole_mm: budgets.of(FigureKind::SoleMm).map(Into::into),
        sole_points: count_of(FigureKind::SolePoints),
        sink_mm: budgets.of(FigureKind::SinkMm).map(Into::into),
        slide_mm: budgets.of(FigureKind::SlideMm).map(Into::into),
        draws: count_of(FigureKind::Draws),
        cloth_mm: budgets.of(FigureKind::ClothMm).map(Into::into),
    }
}
