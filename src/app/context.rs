//! What a view is given each frame, and what it may ask of the shell.
//!
//! A *view* is one of the window's four tabs. The *shell* is the rest of the window, which owns the open rig.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Ui;

use super::commands::Command;
use super::comparison::Comparison;
use super::document::Document;
use super::heat_scales::HeatScales;
use super::jobs::Workers;
use super::plot_row::{PlotRow, Slot};
use super::selection::Selection;
use super::timeline::Timeline;
use super::ui::charts::{Chart, ChartPoint, Header, HeaderClick};
use super::ui::theme::Colours;
use super::ui::widgets::{self, Card};
use crate::formats::output::Content;
use crate::formats::{LoadSettings, RigFile};
use crate::rig::{Pose, Rig};
use crate::{Result, Warning};

/// Writes to the chosen path, never over the rig's own files, and returns any warnings.
type Write = Box<dyn FnOnce(&RigFile, &Path) -> Result<Vec<Warning>> + Send>;

/// Something to save once a path has been chosen. The work is done off the UI thread.
pub(super) struct Export {
    /// The title of the file dialog.
    pub title: &'static str,
    /// What follows the rig's name in the suggested file name.
    pub suffix: String,
    pub write: Write,
}

impl Export {
    pub fn new(
        title: &'static str,
        suffix: &str,
        write: impl FnOnce(&RigFile, &Path) -> Result<Vec<Warning>> + Send + 'static,
    ) -> Self {
        Self { title, suffix: suffix.into(), write: Box::new(write) }
    }

    /// An export that writes the bytes from `make_bytes` as one file, and gives no warnings.
    pub fn one_file(
        title: &'static str,
        suffix: &str,
        make_bytes: impl FnOnce(&RigFile) -> Result<Vec<u8>> + Send + 'static,
    ) -> Self {
        let content = Content::named_by(Path::new(suffix));
        Self::new(title, suffix, move |file, path| {
            let bytes = make_bytes(file)?;
            file.export(path, content, &bytes)?;
            Ok(Vec::new())
        })
    }

    /// The ending that a chosen name gets if it has none, such as `json`.
    pub fn extension(&self) -> &str {
        self.suffix.rsplit('.').next().unwrap_or_default()
    }

    /// An export of a plot's data, which is CSV already.
    pub fn plot_data(csv: Vec<u8>) -> Self {
        Self::one_file("Save the plot's data", "plot.csv", |_| Ok(csv))
    }
}

/// What a path is being chosen for.
pub(super) enum Purpose {
    /// A rig, a project, or a sole to bind to the open rig.
    Open,
    /// One or more files of clips.
    AddClips,
    AddClipFolder,
    OpenBoneMap,
    OpenSole,
    /// A file that holds the Cloth view's render mesh.
    RenderMesh,
    /// A file that holds the Cloth view's simulated mesh.
    SimulatedMesh,
    SaveProject,
    /// The new place of a file or folder that a project misses.
    Locate {
        is_folder: bool,
    },
    /// An export to write. It holds the rig that it was made from, in case another rig is opened while the dialog is
    /// up.
    Save(Export, Arc<RigFile>),
}

/// Something for the shell to do once the frame has been laid out.
pub(super) enum Request {
    /// Ask the user for a path.
    ChoosePath(Purpose),
    /// Open or save a path that has been chosen.
    UsePath(Purpose, PathBuf),
    /// Add the clips of these files and folders.
    AddClips(Vec<PathBuf>),
    /// Take what was dropped on the window: a rig or a sole to open, or clips to add.
    Drop(Vec<PathBuf>),
    /// Read the open rig again, with these settings.
    Load(LoadSettings),
    Command(Command),
}

/// The open rig and the shell's state, lent to a view for one frame.
pub(super) struct Context<'a> {
    pub document: &'a Arc<Document>,
    pub rig: &'a Arc<Rig>,
    /// The timeline's pose as this frame began.
    pub pose: &'a Arc<Pose>,
    pub timeline: &'a mut Timeline,
    pub selection: &'a mut Selection,
    pub comparison: &'a mut Comparison,
    pub heat_scales: &'a mut HeatScales,
    pub plot_row: &'a mut PlotRow,
    pub workers: &'a mut Workers,
    pub requests: &'a mut Vec<Request>,
    pub colours: &'static Colours,
}

impl Context<'_> {
    /// Asks the user where to save `export`, and then saves it.
    pub fn export(&mut self, export: Export) {
        let purpose = Purpose::Save(export, Arc::clone(&self.document.file));
        self.requests.push(Request::ChoosePath(purpose));
    }

    /// Asks the shell to carry out `command` once this frame has been laid out.
    pub fn command(&mut self, command: Command) {
        self.requests.push(Request::Command(command));
    }

    /// Shows a row of cards, with their changes from any pin. They are faded unless `is_current`.
    pub fn show_cards(&mut self, ui: &mut Ui, is_current: bool, cards: &mut [Card]) {
        let clip = self.clip_name();
        self.comparison.compare_cards(cards, is_current, &clip);
        widgets::cards_faded_unless(ui, is_current, cards);
    }

    /// A name for what the timeline plays, which stays the same when the rig is read again.
    fn clip_name(&self) -> String {
        let motion = self.timeline.motion;
        motion.clip_index().map_or_else(|| format!("{motion:?}"), |clip| self.rig.clips[clip].name.clone())
    }

    /// Has `show` draw each slot of the row of plots, or only the one that fills the panel.
    pub fn show_plot_row<T: Copy>(
        &mut self,
        ui: &mut Ui,
        slots: &[Slot<T>],
        mut show: impl FnMut(&mut Ui, &mut Self, T),
    ) {
        for (index, place) in self.plot_row.places(ui, slots).into_iter().enumerate() {
            if let Some(place) = place {
                let mut slot_ui = self.plot_row.begin(ui, index, place);
                show(&mut slot_ui, self, slots[index].content);
            }
        }
    }

    /// Shows the title row of what is in a slot, with its buttons. Returns whether its data is to be saved.
    pub fn show_header(&mut self, ui: &mut Ui, header: &Header) -> bool {
        match header.show(ui, self.plot_row.filling()) {
            Some(HeaderClick::SaveCsv) => return true,
            Some(HeaderClick::Fill) => self.plot_row.toggle_filling(),
            None => {}
        }
        false
    }

    /// Tells one plot's zoom from another's. Another rig or subject, or over time another clip, starts unzoomed.
    pub fn zoom_scope(&self, is_over_time: bool) -> egui::Id {
        let clip = is_over_time.then(|| self.clip_name());
        egui::Id::unique((self.document.file.path(), &self.comparison.subject, clip))
    }

    /// Shows a chart, and exports its data if asked to. Returns the values under a click or a drag.
    pub fn show_chart(&mut self, ui: &mut Ui, chart: Chart) -> Option<ChartPoint> {
        let scope = self.zoom_scope(chart.is_over_time());
        if self.show_header(ui, &chart.header(scope)) {
            self.export(Export::plot_data(chart.to_csv()));
        }
        let clip = self.clip_name();
        chart.draw(ui, scope, self.comparison.compare_chart(&chart, &clip))
    }

    /// Shows a chart whose x axis is the timeline's. It marks the current time, and a click seeks.
    pub fn show_chart_on_timeline(&mut self, ui: &mut Ui, chart: Chart) {
        if !chart.has_data() {
            self.show_chart(ui, chart);
            return;
        }

        let chart = chart.with_cursor(Some(self.timeline.seconds));
        if let Some(pressed) = self.show_chart(ui, chart) {
            self.timeline.seek(pressed.x);
        }
    }
}
