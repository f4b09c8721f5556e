//! Tables, as CSV and as JSON.

use serde::Serialize;

use crate::rig::Rig;
use crate::sections::{SectionSettings, SectionedSkin};

/// One CSV cell.
pub(crate) enum Cell<'a> {
    Text(&'a str),
    Number(f64),
}

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub(crate) fn csv<'a>(header: &[&str], rows: impl IntoIterator<Item = Vec<Cell<'a>>>) -> Vec<u8> {
    let spelt = |cell: Cell| match cell {
        Cell::Text(text) if text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        Cell::Text(text) => text.to_owned(),
        Cell::Number(number) if f64::from(number as f32) == number => (number as f32).to_string(),
        Cell::Number(number) => number.to_string(),
    };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(header);
    rows.into_iter().for_each(|row| drop(writer.write_record(row.into_iter().map(spelt))));
    writer.into_inner().unwrap_or_default()
}

/// One section. Its ranges count from the start of its own mesh.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SectionRow<'a> {
    pub mesh: &'a str,
    /// Empty where the primitive has none.
    pub material: &'a str,
    pub vertex_start: usize,
    pub vertex_count: usize,
    pub index_start: usize,
    pub index_count: usize,
    pub bones: Vec<&'a str>,
    pub bone_nodes: Vec<usize>,
}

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
    pub influence_cost_mm: Option<f32>,
    pub sections: Vec<SectionRow<'a>>,
}

impl<'a> SectionTable<'a> {
    pub fn new(rig: &'a Rig, skin: &'a SectionedSkin, settings: &SectionSettings) -> Self {
        let sections = skin.meshes().iter().flat_map(|part| {
            let mesh = &rig.meshes[part.source_mesh()];
            part.sections().iter().map(|section| SectionRow {
                mesh: &mesh.label,
                material: rig.material_name(mesh),
                vertex_start: section.vertices().start,
                vertex_count: section.vertices().len(),
                index_start: section.indices().start,
                index_count: section.indices().len(),
                bones: section.bones().iter().map(|bone| bone.name.as_str()).collect(),
                bone_nodes: section.bones().iter().map(|bone| bone.node).collect(),
            })
        });
        Self {
            format: "rigscope.sections",
            version: 1,
            palette: settings.palette,
            influences: settings.influences,
            lower_bound: skin.least_section_count(),
            duplicated_vertices: skin.duplicated_vertex_count(),
            influence_cost_mm: None,
            sections: sections.collect(),
        }
    }

    /// Each bone has a cell of its own, so no name needs a separator escaped.
    pub fn to_csv(&self) -> Vec<u8> {
        let widest = self.sections.iter().map(|row| row.bones.len()).max().unwrap_or(0);
        let bone_columns: Vec<String> = (0..widest).map(|joint| format!("bone{joint}")).collect();
        let fixed = ["mesh", "material", "vertexStart", "vertexCount", "indexStart", "indexCount", "boneCount"];
        let rows = self.sections.iter().map(|row| {
            let numbers = [row.vertex_start, row.vertex_count, row.index_start, row.index_count, row.bones.len()]
                .map(|number| Cell::Number(number as f64));
            let bones = (0..widest).map(|joint| Cell::Text(row.bones.get(joint).unwrap_or(&"")));
            [Cell::Text(row.mesh), Cell::Text(row.material)].into_iter().chain(numbers).chain(bones).collect()
        });
        csv(&fixed.into_iter().chain(bone_columns.iter().map(String::as_str)).collect::<Vec<_>>(), rows)
    }
}
