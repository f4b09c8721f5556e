//! The Sections view's exports: the sectioned GLB, and the table as JSON or CSV.

use std::sync::Arc;

use egui::Ui;

use super::drawable::DrawableSplit;
use super::state::SectionsView;
use crate::app::context::{Context, Export};
use crate::app::views::{export_button, side_export_button};
use crate::formats::output::Content;
use crate::formats::pretty_json;
use crate::formats::tables::SectionTable;

#[derive(Clone, Copy)]
enum TableFormat {
    Json,
    Csv,
}

impl TableFormat {
    fn file_suffix(self) -> &'static str {
        match self {
            Self::Json => "sections.json",
            Self::Csv => "sections.csv",
        }
    }

    fn bytes_of(self, table: &SectionTable) -> Vec<u8> {
        match self {
            Self::Json => pretty_json(table).into_bytes(),
            Self::Csv => table.to_csv(),
        }
    }
}

impl SectionsView {
    pub(super) fn show_table_exports(&self, ui: &mut Ui, cx: &mut Context) {
        side_export_button(ui, cx, "Table as JSON…", self.table_export(TableFormat::Json));
        side_export_button(ui, cx, "Table as CSV…", self.table_export(TableFormat::Csv));
    }

    pub(super) fn show_export_button(&self, ui: &mut Ui, cx: &mut Context) {
        let is_ready = self.exportable_split().is_some();
        export_button(ui, cx, is_ready, "Export GLB…", "Save the rig with each section as a primitive");
    }

    pub(super) fn glb_export(&self) -> Option<Export> {
        let split = self.exportable_split()?;

        Some(Export::new("Export the sectioned GLB", "sections.glb", move |file, path| {
            let skin = split.skin(file.rig())?;
            let (glb, warnings) = file.sectioned_glb_with_typed_warnings(skin)?;
            file.export(path, Content::Glb, &glb)?;
            Ok(warnings)
        }))
    }

    fn table_export(&self, format: TableFormat) -> Option<Export> {
        let split = self.exportable_split()?;
        let costs = Arc::clone(self.costs()?);

        Some(Export::one_file("Save the table of sections", format.file_suffix(), move |file| {
            let skin = split.skin(file.rig())?;
            let table = SectionTable::new(file.rig(), skin, &split.recipe, &costs);
            Ok(format.bytes_of(&table))
        }))
    }

    /// The split for the present settings, once it has arrived and if it has any sections.
    fn exportable_split(&self) -> Option<Arc<DrawableSplit>> {
        self.work.current_split().filter(|split| split.has_sections()).cloned()
    }
}
