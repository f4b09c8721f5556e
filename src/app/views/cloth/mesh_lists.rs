//! The lists that choose the render mesh and the simulated mesh.

use std::path::Path;

use egui::Ui;

use super::ClothView;
use crate::app::context::{Context, Purpose, Request};
use crate::app::ui::widgets::{self, Choice};
use crate::cloth::ClothSettings;
use crate::cloth::bake::candidates::Candidate;
use crate::formats::files::file_name;
use crate::rig::Rig;

/// A mesh of the rig, or all the primitives of one, as the lists offer it.
struct ListedMesh {
    /// The name that selects it in the settings.
    name: String,
    /// Its text in the list of render meshes.
    description: String,
}

/// A line of the list of render meshes, or of simulated meshes.
#[derive(Clone, PartialEq)]
enum MeshChoice {
    /// Only for the simulated mesh.
    Proxy,
    /// Opens the file dialog.
    AskForFile,
    /// A mesh of the rig, or a file that has been chosen.
    Named(String),
}

impl ClothView {
    /// The drop-down list of render meshes. Its line for a file opens the file dialog, and the open rig wears that
    /// file.
    pub(super) fn render_mesh_list(&mut self, ui: &mut Ui, cx: &mut Context, render: &str) {
        let meshes = &listed_meshes(cx.rig, self.candidates());
        let mut choices = file_choices(meshes, Some(render));
        for mesh in meshes {
            choices.push(Choice::new(MeshChoice::Named(mesh.name.clone()), &mesh.description));
        }

        let mut chosen = MeshChoice::Named(render.to_owned());
        let tooltip = "The detailed mesh. Those that hang free of the body come first.";
        if widgets::drop_down_row(ui, "Render mesh", tooltip, &mut chosen, &choices) {
            match chosen {
                MeshChoice::Named(name) => self.choose_render_mesh(name),
                MeshChoice::AskForFile => cx.requests.push(Request::ChoosePath(Purpose::RenderMesh)),
                MeshChoice::Proxy => {}
            }
        }
    }

    /// The drop-down list of simulated meshes. Its line for a file opens the file dialog.
    pub(super) fn sim_mesh_list(&mut self, ui: &mut Ui, cx: &mut Context, settings: &ClothSettings) {
        let choices = sim_choices(&listed_meshes(cx.rig, self.candidates()), settings);
        let mut chosen = match &settings.sim {
            Some(name) => MeshChoice::Named(name.clone()),
            None => MeshChoice::Proxy,
        };

        if widgets::drop_down_row(ui, "Simulated mesh", "The coarse mesh that drives it", &mut chosen, &choices) {
            match chosen {
                MeshChoice::Proxy => self.choices.meshes.sim = None,
                MeshChoice::Named(name) => self.choices.meshes.sim = Some(name),
                MeshChoice::AskForFile => cx.requests.push(Request::ChoosePath(Purpose::SimulatedMesh)),
            }
        }
    }
}

/// The meshes that the lists offer, the likeliest garment first and the hidden meshes last. A mesh of several
/// primitives also gets a line for the whole mesh, ahead of its first primitive.
fn listed_meshes(rig: &Rig, candidates: &[Candidate]) -> Vec<ListedMesh> {
    let remark_on = |candidate: &Candidate| if candidate.is_suggested() { " (suggested)" } else { "" };
    let drawn = candidates.iter().map(|candidate| (&rig.meshes[candidate.mesh], remark_on(candidate)));
    let hidden = rig.hidden_meshes.iter().map(|mesh| (mesh, " (hidden)"));

    let mut listed: Vec<ListedMesh> = Vec::new();
    for (mesh, remark) in drawn.chain(hidden) {
        let is_part_of_a_mesh = mesh.label != mesh.name;
        if is_part_of_a_mesh && !listed.iter().any(|other| other.name == mesh.name) {
            let description = format!("{}, all its primitives", mesh.name);
            listed.push(ListedMesh { name: mesh.name.clone(), description });
        }

        listed.push(ListedMesh { name: mesh.label.clone(), description: format!("{}{remark}", mesh.label) });
    }
    listed
}

/// The lines of the list of simulated meshes: a proxy, the file dialog, the chosen file if any, and then the rig's
/// meshes other than the render mesh.
fn sim_choices(meshes: &[ListedMesh], settings: &ClothSettings) -> Vec<Choice<MeshChoice>> {
    let mut choices = vec![Choice::new(MeshChoice::Proxy, "A proxy of the render mesh")];
    choices.extend(file_choices(meshes, settings.sim.as_deref()));
    for mesh in meshes.iter().filter(|mesh| mesh.name != settings.render) {
        choices.push(Choice::new(MeshChoice::Named(mesh.name.clone()), &mesh.name));
    }
    choices
}

/// The line that opens the file dialog, and a line for `chosen` if that is a file.
fn file_choices(meshes: &[ListedMesh], chosen: Option<&str>) -> Vec<Choice<MeshChoice>> {
    let mut choices = vec![Choice::new(MeshChoice::AskForFile, "An OBJ or glTF file…")];
    if let Some(chosen) = chosen
        && !meshes.iter().any(|mesh| mesh.name == chosen)
    {
        choices.push(Choice::new(MeshChoice::Named(chosen.to_owned()), file_name(Path::new(chosen))));
    }
    choices
}
