//! What the shell does with each request and command.
//!
//! A command comes from a menu, a button or a shortcut. A request is a command, or a step in choosing a file.

use std::path::{Path, PathBuf};

use egui::ViewportCommand;

use super::framing::Framing;
use super::open_rig::OpenRig;
use super::reading::absolute_path;
use super::window::Window;
use crate::app::commands::Command;
use crate::app::comparison::Comparison;
use crate::app::context::{Purpose, Request};
use crate::app::heat_scales::HeatScales;
use crate::app::ui::theme;
use crate::formats::files::file_stem;
use crate::formats::project::{SUFFIX, project_name};

impl Window {
    /// Does what one request asks. Any request that this adds is carried out in the next frame.
    pub fn carry_out(&mut self, ctx: &egui::Context, request: Request) {
        match request {
            Request::Command(command) => self.run_command(ctx, command),
            Request::Load(load) => self.reload_with(load),
            Request::AddClips(paths) => self.add_clip_files(&paths),
            Request::Drop(paths) => self.take_dropped(paths),
            Request::ChoosePath(purpose) => self.choose_path(ctx, purpose),
            Request::UsePath(purpose, path) => self.use_path(purpose, path),
        }
    }

    /// Opens the file dialog in the folder of the project or the rig. For an export, it suggests the rig's name with
    /// the export's suffix.
    fn choose_path(&mut self, ctx: &egui::Context, purpose: Purpose) {
        let project_path = self.open.project.as_ref().map(|project| project.path.as_path());
        let folder = match project_path.or(self.open.document.path()).and_then(Path::parent) {
            Some(rig_folder) => rig_folder.to_owned(),
            None => std::env::current_dir().unwrap_or_default(),
        };
        let name = match &purpose {
            Purpose::Save(export, file) => format!("{}.{}", file_stem(file.path()), export.suffix),
            Purpose::SaveProject => format!("{}.{SUFFIX}", project_name(self.open.named_path())),
            _ => String::new(),
        };
        self.path_chooser.ask(ctx, purpose, folder.join(name));
    }

    /// Opens or saves the file that was chosen, according to what the path was asked for.
    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.open_file(Some(absolute_path(&path))),
            Purpose::OpenSole => self.open_sole(path),
            Purpose::AddClips | Purpose::AddClipFolder => self.add_clip_files(&[path]),
            Purpose::OpenBoneMap => self.use_bone_map(&path),
            Purpose::RenderMesh => self.open.views.cloth.choose_render_mesh(absolute_text(&path)),
            Purpose::SimulatedMesh => self.open.views.cloth.choices.meshes.sim = Some(absolute_text(&path)),
            Purpose::SaveProject => self.save_project_as(&path),
            Purpose::Locate { .. } => self.locate_missing_file(&path),
            Purpose::Save(export, file) => self.save_export(export, file, path),
        }
    }

    fn run_command(&mut self, ctx: &egui::Context, command: Command) {
        let switches = &mut self.viewport.switches;
        match command {
            Command::Open => self.requests.push(Request::ChoosePath(Purpose::Open)),
            Command::OpenSole => self.requests.push(Request::ChoosePath(Purpose::OpenSole)),
            Command::AddClips => self.requests.push(Request::ChoosePath(Purpose::AddClips)),
            Command::AddClipFolder => self.requests.push(Request::ChoosePath(Purpose::AddClipFolder)),
            Command::ToggleTestClips => self.toggle_test_clips(),
            Command::ShowBoneMap => self.bone_map.is_open = !self.bone_map.is_open,
            Command::OpenTypedPath => self.path_chooser.ask_typed(Purpose::Open),
            Command::OpenSample => self.open_file(None),
            Command::RemoveClips => self.remove_added_clips(),
            Command::Reload => self.reload(),
            Command::SetPlacing => self.edited_load = Some(self.open.document.wanted_load.clone()),
            Command::SaveProject => self.save_project(),
            Command::SaveProjectAs => self.requests.push(Request::ChoosePath(Purpose::SaveProject)),
            Command::ProjectSettings => self.open_project_dialog(),
            Command::Export => self.export_active_view(),
            Command::ExportAll => self.export_all(),
            Command::ExportReport => self.export_report(),
            Command::ExportDemo => self.ask_where_to_save(self.open.views.demo_export()),
            Command::SavePicture => self.capture.request(),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),

            Command::Undo => self.undo(ctx),
            Command::Redo => self.redo(ctx),
            Command::Pin => {
                self.open.comparison.pin();
                self.status.news = "Pinning, once the result has arrived".to_owned();
            }
            Command::Unpin => self.open.comparison = Comparison::default(),

            Command::ShowView(view) => self.active_view = view,
            Command::FrameSelection => self.framing = Some(Framing::Selection),
            Command::FrameSubject => self.framing = Some(Framing::Subject),
            Command::FrameRig => self.framing = Some(Framing::WholeRig),
            Command::LookFrom(side) => self.framing = Some(Framing::From(side)),
            Command::ToggleOrthographic => self.framing = Some(Framing::OtherProjection),
            Command::ToggleFollowing => switches.follows = !switches.follows,
            Command::Navigate(navigation) => switches.navigation = navigation,

            Command::ToggleSkeleton => switches.shows_skeleton = !switches.shows_skeleton,
            Command::ToggleXRay => switches.is_x_ray = !switches.is_x_ray,
            Command::ToggleWireframe => switches.shows_wireframe = !switches.shows_wireframe,
            Command::ToggleGrid => switches.shows_grid = !switches.shows_grid,
            Command::ToggleLegend => switches.shows_legend = !switches.shows_legend,
            Command::ToggleShadowAndSmoothing => switches.is_plain = !switches.is_plain,
            Command::RescaleHeatMaps => self.open.heat_scales = HeatScales::default(),
            Command::FlipBeforeAndAfter => self.open.views.get_mut(self.active_view).flip_before_and_after(),
            Command::ToggleTheme => self.toggle_theme(ctx),

            Command::Hide => self.hide_selection(),
            Command::Isolate => self.isolate_selection(),
            Command::ShowAll => self.open.selection.show_all(),

            Command::PlayPause => self.open.timeline.play_or_pause(),
            // A step is counted in frames of the clip.
            Command::StepBack => self.open.timeline.step(-1.0),
            Command::StepForward => self.open.timeline.step(1.0),
            Command::GoToStart => self.open.timeline.go_to_start_of_loop(),
            Command::GoToEnd => self.open.timeline.go_to_end_of_loop(),
            Command::NextClip => self.open.timeline.change_clip_by(1),
            Command::PreviousClip => self.open.timeline.change_clip_by(-1),
            Command::FindClip => {
                self.open.timeline.open_clip_list(self.open.views.get_mut(self.active_view).own_motion())
            }
            Command::LoopFromHere => self.open.timeline.loop_from_here(),
            Command::LoopToHere => self.open.timeline.loop_to_here(),
            Command::LoopWholeClip => self.open.timeline.loop_whole_clip(),
            Command::WorstFrame => self.wants_worst_frame = true,

            Command::ResetView => self.reset_active_view(),
            Command::ResetLayout => self.reset_layout(ctx),
            Command::OpenPalette => self.palette.open(),
            Command::Help => self.shows_help = !self.shows_help,
            Command::Welcome => self.open_welcome(ctx),
        }
    }

    fn toggle_theme(&mut self, ctx: &egui::Context) {
        let becomes_light = ctx.theme() == egui::Theme::Dark;
        self.store.settings.light_theme = Some(becomes_light);
        theme::set_light(ctx, becomes_light);
    }

    fn hide_selection(&mut self) {
        let OpenRig { document, selection, .. } = &mut self.open;
        if let Some(item) = selection.selected {
            let is_hidden = true;
            selection.set_hidden(document.file.rig(), item, is_hidden);
        }
    }

    /// Hides everything but the selected item.
    fn isolate_selection(&mut self) {
        let OpenRig { document, selection, .. } = &mut self.open;
        if let Some(item) = selection.selected {
            selection.isolate(document.file.rig(), item);
        }
    }

    /// Puts the active view's settings back to their defaults, and forgets its camera so that it is framed afresh.
    fn reset_active_view(&mut self) {
        self.open.views.get_mut(self.active_view).reset();
        self.open.cameras.remove(&self.active_view);
        self.status.news = format!("The {} view is back at its defaults", self.active_view.label());
    }
}

/// A mesh's file, as the cloth settings name it.
fn absolute_text(path: &Path) -> String {
    absolute_path(path).to_string_lossy().into_owned()
}
