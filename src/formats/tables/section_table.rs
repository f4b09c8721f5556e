//! The table of a skin's sections: `rigscope.sections` as JSON, and its rows as CSV.

use serde::Serialize;

use super::csv_writer::{Cell, csv};
use crate::rig::{Mesh, Rig};
use crate::sections::{InfluenceCost, Section, SectionSettings, SectionedSkin};

/// The CSV columns that come before the bones.
const FIXED_COLUMNS: [&str; 7] =
    ["mesh", "material", "vertexStart", "vertexCount", "indexStart", "indexCount", "boneCount"];

/// A skin's sections, with the settings that made them and their totals.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SectionTable<'a> {
    format: &'a str,
    version: u32,
    palette: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    influences: Option<usize>,
    lower_bound: usize,
    duplicated_vertices: usize,
    /// The most that the influence limit moves a vertex.
    #[serde(skip_serializing_if = "Option::is_none")]
    influence_cost_mm: Option<f32>,
    /// Whether that cost is from a clip that was adapted from another skeleton.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    influence_cost_retargeted: bool,
    pub sections: Vec<SectionRow<'a>>,
}

/// One section. Its ranges count from the start of its own mesh.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SectionRow<'a> {
    pub mesh: &'a str,
    /// The material's name. Empty where the primitive has no material.
    pub material: &'a str,
    pub vertex_start: usize,
    pub vertex_count: usize,
    pub index_start: usize,
    pub index_count: usize,
    pub bones: Vec<&'a str>,
    pub bone_nodes: Vec<usize>,
}

impl<'a> SectionTable<'a> {
    pub fn new(
        rig: &'a Rig,
        skin: &'a SectionedSkin,
        settings: &SectionSettings,
        influence_cost: Option<&InfluenceCost>,
    ) -> Self {
        let mut sections = Vec::new();
        for mesh in skin.meshes() {
            let source = &rig.meshes[mesh.source_mesh()];
            for section in mesh.sections() {
                sections.push(SectionRow::new(rig, source, section));
            }
        }

        let worst_clip = influence_cost.and_then(|cost| cost.worst().clip);
        Self {
            format: "rigscope.sections",
            version: 1,
            palette: settings.palette,
            influences: settings.influences,
            lower_bound: skin.least_section_count(),
            duplicated_vertices: skin.duplicated_vertex_count(),
            influence_cost_mm: influence_cost.map(|cost| cost.worst().mm),
            influence_cost_retargeted: worst_clip.is_some_and(|clip| rig.clips[clip].is_retargeted),
            sections,
        }
    }

    /// The rows as a CSV file. Each bone has a cell of its own, so no name needs a separator escaped.
    pub fn to_csv(&self) -> Vec<u8> {
        let most_bones = self.sections.iter().map(|row| row.bones.len()).max().unwrap_or(0);
        let bone_columns: Vec<String> = (0..most_bones).map(|joint| format!("bone{joint}")).collect();

        let mut header = FIXED_COLUMNS.to_vec();
        header.extend(bone_columns.iter().map(String::as_str));

        let rows = self.sections.iter().map(|row| row.csv_cells(most_bones));
        csv(&header, rows)
    }
}

impl<'a> SectionRow<'a> {
    fn new(rig: &'a Rig, source: &'a Mesh, section: &'a Section) -> Self {
        Self {
            mesh: &source.label,
            material: rig.material_name(source),
            vertex_start: section.vertices().start,
            vertex_count: section.vertices().len(),
            index_start: section.indices().start,
            index_count: section.indices().len(),
            bones: section.bones().iter().map(|bone| bone.name.as_str()).collect(),
            bone_nodes: section.bones().iter().map(|bone| bone.node).collect(),
        }
    }

    /// The [`FIXED_COLUMNS`], and then the bones, padded with empty cells to `bone_columns`.
    fn csv_cells(&self, bone_columns: usize) -> Vec<Cell<'a>> {
        let mut cells = vec![
            Cell::Text(self.mesh),
            Cell::Text(self.material),
            Cell::Number(self.vertex_start as f64),
            Cell::Number(self.vertex_count as f64),
            Cell::Number(self.index_start as f64),
            Cell::Number(self.index_count as f64),
            Cell::Number(self.bones.len() as f64),
        ];
        for joint in 0..bone_columns {
            let name = self.bones.get(joint).copied().unwrap_or("");
            cells.push(Cell::Text(name));
        }
        cells
    }
}
