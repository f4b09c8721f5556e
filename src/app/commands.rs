//! Everything that a menu item, a tab or a key can do.
//!
//! The *shell* is the part of the window round the four views, which carries commands out.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::navigation::{Navigation, Side};
use super::view_kind::ViewKind;

/// Something that the shell does when asked. Its entry in the tables below says what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Open,
    OpenTypedPath,
    OpenSample,
    OpenSole,
    AddClips,
    AddClipFolder,
    ToggleTestClips,
    ShowBoneMap,
    RemoveClips,
    SetPlacing,
    Reload,
    SaveProject,
    SaveProjectAs,
    ProjectSettings,
    Export,
    ExportAll,
    ExportReport,
    ExportDemo,
    SavePicture,
    Quit,
    Undo,
    Redo,
    Pin,
    Unpin,
    ShowView(ViewKind),
    FrameSelection,
    FrameSubject,
    FrameRig,
    LookFrom(Side),
    ToggleOrthographic,
    ToggleFollowing,
    Navigate(Navigation),
    ToggleSkeleton,
    ToggleXRay,
    ToggleWireframe,
    ToggleGrid,
    ToggleLegend,
    ToggleShadowAndSmoothing,
    RescaleHeatMaps,
    ToggleTheme,
    Hide,
    Isolate,
    ShowAll,
    PlayPause,
    StepBack,
    StepForward,
    GoToStart,
    GoToEnd,
    NextClip,
    PreviousClip,
    FindClip,
    LoopFromHere,
    LoopToHere,
    LoopWholeClip,
    WorstFrame,
    FlipBeforeAndAfter,
    ResetView,
    ResetLayout,
    OpenPalette,
    Help,
    Welcome,
}

/// How a command is offered.
pub(super) struct Entry {
    pub command: Command,
    pub label: &'static str,
    pub tooltip: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

impl Entry {
    const fn new(command: Command, label: &'static str, tooltip: &'static str) -> Self {
        Self { command, label, tooltip, shortcut: None }
    }

    const fn tab(view: ViewKind, tooltip: &'static str) -> Self {
        Self::new(Command::ShowView(view), view.label(), tooltip)
    }

    /// With this key alone as its shortcut.
    const fn key(self, key: Key) -> Self {
        self.keys(Modifiers::NONE, key)
    }

    /// With Ctrl and this key as its shortcut, or Cmd on macOS.
    const fn ctrl_key(self, key: Key) -> Self {
        self.keys(Modifiers::COMMAND, key)
    }

    /// The same, with Shift too.
    const fn ctrl_shift_key(self, key: Key) -> Self {
        self.keys(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
    }

    const fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    /// The shortcut as this system writes it, or an empty string if there is none.
    pub fn shortcut_text(&self, ctx: &egui::Context) -> String {
        let Some(shortcut) = self.shortcut else { return String::new() };
        match shortcut.logical_key {
            // egui would spell these out.
            key @ (Key::OpenBracket | Key::CloseBracket | Key::Backslash) => key.symbol_or_name().to_owned(),
            _ => ctx.format_shortcut(&shortcut),
        }
    }
}

/// One menu of the menu bar. A line separates its groups.
pub(super) struct Menu {
    pub title: &'static str,
    pub groups: &'static [&'static [Entry]],
}

pub(super) const TABS: &[Entry] = &[
    Entry::tab(ViewKind::Sole, "Bake a few points for each foot, and find where feet sink, slide or hover")
        .key(Key::Num1),
    Entry::tab(ViewKind::Sections, "Split the skin to fit a bone palette; merge and fold bones to save draw calls")
        .key(Key::Num2),
    Entry::tab(ViewKind::Cloth, "Drive a garment from a coarse proxy; simulate it with wind, paint and capsules")
        .key(Key::Num3),
    Entry::tab(ViewKind::Rig, "Inspect materials, weights, bones and findings").key(Key::Num4),
];

pub(super) const MENUS: &[Menu] = &[
    Menu { title: "File", groups: &[OPENING, CLIPS, CHANGING_THE_RIG, PROJECT, SAVING, QUITTING] },
    Menu { title: "Edit", groups: &[UNDOING, COMPARING] },
    Menu { title: "View", groups: &[DISPLAY, HIDING, RESETTING] },
    Menu { title: "Camera", groups: &[FRAMING, SIDES, PROJECTING, NAVIGATING] },
    Menu { title: "Play", groups: &[PLAYBACK, CHANGING_CLIPS, LOOPING] },
    Menu { title: "Help", groups: &[HELP] },
];

/// The 3D view's own menu.
pub(super) const CAMERA_MOVES: &[&[Entry]] = &[FRAMING, SIDES, PROJECTING];

const OPENING: &[Entry] = &[
    Entry::new(Command::Open, "Open…", "Open a project, or a glTF, GLB, VRM, FBX or OBJ file").ctrl_key(Key::O),
    Entry::new(Command::OpenTypedPath, "Open a typed path…", "Open a file without the system's dialog")
        .ctrl_key(Key::L),
    Entry::new(Command::OpenSample, "Open the sample", "Open the built-in mannequin"),
    Entry::new(Command::Reload, "Reload", "Read the rig again, as happens when it changes on disk").key(Key::F5),
];

const CLIPS: &[Entry] = &[
    Entry::new(Command::AddClips, "Add clips from files…", "Add the clips of one or more files, retargeted if need be"),
    Entry::new(Command::AddClipFolder, "Add a folder of clips…", "Add the clips of every file in a folder"),
    Entry::new(
        Command::ToggleTestClips,
        "Add or remove test clips",
        "A walk, a run and a range of motion, for a humanoid",
    ),
    Entry::new(Command::ShowBoneMap, "Bone map", "See and correct which bone moves which").key(Key::M),
    Entry::new(Command::RemoveClips, "Remove added clips", "Keep only the rig's own clips"),
];

const CHANGING_THE_RIG: &[Entry] = &[
    Entry::new(Command::SetPlacing, "Set size and up axis…", "Correct a rig in the wrong units, or on its back"),
    Entry::new(Command::OpenSole, "Open a sole file…", "Bind an exported sole to this rig and show it"),
];

const PROJECT: &[Entry] = &[
    Entry::new(Command::SaveProject, "Save project", "Save all that shapes the exports, as a file to commit")
        .ctrl_key(Key::S),
    Entry::new(Command::SaveProjectAs, "Save project as…", "Save the project under another name")
        .ctrl_shift_key(Key::S),
    Entry::new(Command::ProjectSettings, "Project settings…", "Name the project's outputs, and set its budgets"),
];

const UNDOING: &[Entry] = &[
    Entry::new(Command::Undo, "Undo", "Take back the last change to a setting or to the paint").ctrl_key(Key::Z),
    Entry::new(Command::Redo, "Redo", "Make the change that was undone again").ctrl_shift_key(Key::Z),
];

const COMPARING: &[Entry] = &[
    Entry::new(Command::Pin, "Pin this result", "Have the cards and plots compare later results with this").key(Key::P),
    Entry::new(Command::Unpin, "Remove the pins", "Stop comparing"),
];

const SAVING: &[Entry] = &[
    Entry::new(Command::Export, "Export…", "Export this view's result").ctrl_key(Key::E),
    Entry::new(Command::ExportAll, "Export all", "Write every output of the project").ctrl_shift_key(Key::E),
    Entry::new(Command::ExportReport, "Export a report…", "Save one page with this rig's figures, findings and plots"),
    Entry::new(
        Command::ExportDemo,
        "Export a three.js demo…",
        "Save one page that walks this character over uneven ground, with its sole and its cloth",
    ),
    Entry::new(Command::SavePicture, "Save the view as PNG…", "Save a picture of the window").ctrl_key(Key::P),
];

const QUITTING: &[Entry] = &[Entry::new(Command::Quit, "Quit", "Close the window").ctrl_key(Key::Q)];

const FRAMING: &[Entry] = &[
    Entry::new(Command::FrameSelection, "Frame the selection", "Fit the selected bone or mesh, or else the subject")
        .key(Key::F),
    Entry::new(Command::FrameSubject, "Frame the subject", "Fit what this view is about")
        .keys(Modifiers::SHIFT, Key::F),
    Entry::new(Command::FrameRig, "Frame the whole rig", "Fit the whole rig").key(Key::A),
];

const SIDES: &[Entry] = &[
    Entry::new(Command::LookFrom(Side::Front), "Front", "Look from the front; again, from the back").key(Key::Num6),
    Entry::new(Command::LookFrom(Side::Left), "Side", "Look from the left side; again, from the right").key(Key::Num7),
    Entry::new(Command::LookFrom(Side::Top), "Top", "Look from above").key(Key::Num8),
    Entry::new(
        Command::LookFrom(Side::Below),
        "Sole from below",
        "Look up at the subject from the bottom, through the floor",
    )
    .key(Key::Num9),
];

const PROJECTING: &[Entry] = &[
    Entry::new(Command::ToggleOrthographic, "Orthographic", "Draw without perspective, with a scale bar")
        .key(Key::Num5),
    Entry::new(Command::ToggleFollowing, "Follow the motion", "Move the camera with what it has framed").key(Key::C),
];

const NAVIGATING: &[Entry] = &[
    Entry::new(Command::Navigate(Navigation::Simple), "Simple mouse", "A drag orbits, and a right drag pans"),
    Entry::new(
        Command::Navigate(Navigation::Blender),
        "Blender's mouse",
        "A middle drag orbits; with Shift it pans, and with Ctrl it zooms",
    ),
    Entry::new(
        Command::Navigate(Navigation::Maya),
        "Maya's mouse",
        "With Alt, a left drag orbits, a middle drag pans and a right drag zooms",
    ),
    Entry::new(
        Command::Navigate(Navigation::Trackpad),
        "Trackpad",
        "Two fingers orbit; with Shift they pan, and with Ctrl they zoom",
    ),
];

const DISPLAY: &[Entry] = &[
    Entry::new(Command::ToggleSkeleton, "Bones", "Draw the skeleton").key(Key::B),
    Entry::new(Command::ToggleXRay, "X-ray", "See the skeleton through the skin").keys(Modifiers::ALT, Key::Z),
    Entry::new(Command::ToggleWireframe, "Wireframe", "Draw the triangles' edges").key(Key::W),
    Entry::new(Command::ToggleGrid, "Ground grid", "Draw the grid").key(Key::G),
    Entry::new(Command::ToggleLegend, "Legend", "Show the key to the 3D view's colours and marks").key(Key::K),
    Entry::new(Command::ToggleShadowAndSmoothing, "Shadow and smooth edges", "Turn these off on a slow renderer"),
    Entry::new(Command::RescaleHeatMaps, "Rescale the heat maps", "End each ramp at the present worst").key(Key::R),
    Entry::new(
        Command::FlipBeforeAndAfter,
        "Before or after",
        "In Sections, draw the skin with its own weights or the new",
    )
    .key(Key::X),
    Entry::new(Command::ToggleTheme, "Light or dark theme", "Change the theme").key(Key::T),
];

const HIDING: &[Entry] = &[
    Entry::new(Command::Hide, "Hide the selection", "Hide the selected mesh or bone; no figure changes").key(Key::H),
    Entry::new(Command::Isolate, "Isolate the selection", "Hide everything else").key(Key::I),
    Entry::new(Command::ShowAll, "Show all", "Show every mesh and bone").key(Key::U),
];

const PLAYBACK: &[Entry] = &[
    Entry::new(Command::PlayPause, "Play or pause", "Play or pause the clip").key(Key::Space),
    Entry::new(Command::StepBack, "Previous frame", "Step back one of the clip's own frames").key(Key::ArrowLeft),
    Entry::new(Command::StepForward, "Next frame", "Step forward one of the clip's own frames").key(Key::ArrowRight),
    Entry::new(Command::GoToStart, "First frame", "Go to the start of the clip or the loop").key(Key::Home),
    Entry::new(Command::GoToEnd, "Last frame", "Go to the end of the clip or the loop").key(Key::End),
    Entry::new(Command::WorstFrame, "Go to the worst frame", "Show where this view's error is greatest").key(Key::J),
];

const CHANGING_CLIPS: &[Entry] = &[
    Entry::new(Command::PreviousClip, "Previous clip", "Show the clip before this in the list").key(Key::PageUp),
    Entry::new(Command::NextClip, "Next clip", "Show the clip after this in the list").key(Key::PageDown),
    Entry::new(Command::FindClip, "Find a clip…", "Open the list of clips, and search it").key(Key::L),
];

const LOOPING: &[Entry] = &[
    Entry::new(Command::LoopFromHere, "Loop from here", "Start the loop at this frame").key(Key::OpenBracket),
    Entry::new(Command::LoopToHere, "Loop to here", "End the loop at this frame").key(Key::CloseBracket),
    Entry::new(Command::LoopWholeClip, "Loop the whole clip", "Clear the loop range").key(Key::Backslash),
];

const RESETTING: &[Entry] = &[
    Entry::new(Command::ResetView, "Reset this view to defaults", "Put this view's settings back as they began"),
    Entry::new(Command::ResetLayout, "Reset the layout", "Put the panels' sizes and folds back as they began"),
];

const HELP: &[Entry] = &[
    Entry::new(Command::OpenPalette, "Find a command…", "Search every command by name").ctrl_key(Key::K),
    Entry::new(Command::Help, "Keys and mouse", "List the shortcuts").key(Key::F1),
    Entry::new(Command::Welcome, "Welcome", "Say what the three techniques are for"),
];

/// Every entry: the tabs, and then each menu from top to bottom.
pub(super) fn all() -> impl Iterator<Item = &'static Entry> {
    let groups = MENUS.iter().flat_map(|menu| menu.groups);
    let menu_entries = groups.flat_map(|group| group.iter());
    TABS.iter().chain(menu_entries)
}

/// A command's tooltip and its shortcut, for a button of its own.
pub(super) fn hint(ctx: &egui::Context, command: Command) -> String {
    let entry = all().find(|entry| entry.command == command).expect("every command has an entry");
    match entry.shortcut {
        Some(_) => format!("{} ({})", entry.tooltip, entry.shortcut_text(ctx)),
        None => entry.tooltip.to_owned(),
    }
}

/// Draws groups of entries in a menu, with lines between them. `is_on` gives the state of each command that is a
/// switch. Returns the command that was clicked.
pub(super) fn menu_items(ui: &mut Ui, groups: &[&[Entry]], is_on: impl Fn(Command) -> Option<bool>) -> Option<Command> {
    let mut clicked = None;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for entry in *group {
            let tick = if is_on(entry.command) == Some(true) { "✔   " } else { "" };
            let button = egui::Button::new(entry.label)
                .shortcut_text(format!("{tick}{}", entry.shortcut_text(ui.ctx())).trim_end());
            if ui.add(button).on_hover_text(entry.tooltip).clicked() {
                clicked = Some(entry.command);
            }
        }
    }
    clicked
}

/// Consumes this frame's shortcuts, and returns their commands. Keys without Ctrl are left to a control that has the focus.
pub(super) fn take_pressed(ctx: &egui::Context) -> Vec<Command> {
    let control_has_focus = ctx.egui_wants_keyboard_input();
    let is_typing = ctx.text_edit_focused();

    // A shortcut also matches with Shift held, so those that need Shift are tried first.
    let mut entries: Vec<&Entry> = all().collect();
    entries.sort_by_key(|entry| !entry.shortcut.is_some_and(|shortcut| shortcut.modifiers.shift));

    let mut pressed = Vec::new();
    for entry in entries {
        let Some(shortcut) = entry.shortcut else { continue };
        let is_fields_own = is_typing && matches!(entry.command, Command::Undo | Command::Redo);
        if is_fields_own || (control_has_focus && !shortcut.modifiers.command) {
            continue;
        }
        if ctx.input_mut(|input| input.consume_shortcut(&shortcut)) {
            pressed.push(entry.command);
        }
    }
    pressed
}
