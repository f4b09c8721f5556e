//! Everything that a menu item or a key can do.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Open,
    OpenTypedPath,
    OpenSample,
    OpenSole,
    AddClips,
    RemoveClips,
    SetSize,
    Reload,
    Export,
    SavePicture,
    Quit,
    ShowView(usize),
    FrameSubject,
    FrameRig,
    ToggleSkeleton,
    ToggleWireframe,
    ToggleGrid,
    ToggleTheme,
    Hide,
    Isolate,
    ShowAll,
    PlayPause,
    StepBack,
    StepForward,
    WorstFrame,
    ResetView,
    Help,
}

/// How a command is offered.
pub(super) struct Entry {
    pub command: Command,
    pub label: &'static str,
    pub tooltip: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

const fn entry(
    command: Command,
    label: &'static str,
    shortcut: Option<KeyboardShortcut>,
    tooltip: &'static str,
) -> Entry {
    Entry { command, label, tooltip, shortcut }
}

const fn key(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn control(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

/// The File menu, in groups.
pub(super) const FILE: &[&[Entry]] = &[
    &[
        entry(Command::Open, "Open…", control(Key::O), "Open a glTF, GLB, VRM, FBX or OBJ file"),
        entry(Command::OpenTypedPath, "Open a typed path…", control(Key::L), "Open a file without the system's dialog"),
        entry(Command::OpenSample, "Open the sample", None, "Open the built-in mannequin"),
        entry(Command::Reload, "Reload", key(Key::F5), "Read the rig again, as happens when it changes on disk"),
    ],
    &[
        entry(Command::AddClips, "Add clips from a file…", None, "Add another file's clips, matched by bone name"),
        entry(Command::RemoveClips, "Remove added clips", None, "Keep only the rig's own clips"),
        entry(Command::SetSize, "Set scale or height…", None, "Correct a rig that is in the wrong units"),
        entry(Command::OpenSole, "Open a sole file…", None, "Bind an exported sole to this rig and show it"),
    ],
    &[
        entry(Command::Export, "Export…", control(Key::E), "Export this view's result"),
        entry(Command::SavePicture, "Save the view as PNG…", control(Key::P), "Save a picture of the window"),
    ],
    &[entry(Command::Quit, "Quit", control(Key::Q), "Close the window")],
];

pub(super) const TABS: &[Entry] = &[
    entry(Command::ShowView(0), "Sole", key(Key::Num1), "Bake a few points that stand in for each foot"),
    entry(Command::ShowView(1), "Sections", key(Key::Num2), "Split the skin to fit a bone palette"),
    entry(Command::ShowView(2), "Cloth", key(Key::Num3), "Drive a detailed mesh from a coarse one"),
    entry(Command::ShowView(3), "Rig", key(Key::Num4), "Inspect materials, weights and bones"),
];

/// The View menu, in groups.
pub(super) const VIEW: &[&[Entry]] = &[
    &[
        entry(Command::FrameSubject, "Frame the subject", key(Key::F), "Fit what this view is about"),
        entry(Command::FrameRig, "Frame the whole rig", key(Key::A), "Fit the whole rig"),
    ],
    &[
        entry(Command::ToggleSkeleton, "Skeleton", key(Key::B), "Draw the bones"),
        entry(Command::ToggleWireframe, "Wireframe", key(Key::W), "Draw the triangles' edges"),
        entry(Command::ToggleGrid, "Ground grid", key(Key::G), "Draw the ground"),
        entry(Command::ToggleTheme, "Light or dark theme", key(Key::T), "Change the theme"),
    ],
    &[
        entry(Command::Hide, "Hide the selection", key(Key::H), "Hide the selected mesh or bone; no figure changes"),
        entry(Command::Isolate, "Isolate the selection", key(Key::I), "Hide everything else"),
        entry(Command::ShowAll, "Show all", key(Key::U), "Show every mesh and bone"),
    ],
    &[
        entry(Command::PlayPause, "Play or pause", key(Key::Space), "Play or pause the clip"),
        entry(Command::StepBack, "Previous frame", key(Key::ArrowLeft), "Step back 1/30 s"),
        entry(Command::StepForward, "Next frame", key(Key::ArrowRight), "Step forward 1/30 s"),
        entry(Command::WorstFrame, "Go to the worst frame", key(Key::J), "Show where this view's error is greatest"),
    ],
    &[entry(Command::ResetView, "Reset this view to defaults", None, "Put this view's settings back as they began")],
];

pub(super) const HELP: &[&[Entry]] = &[&[entry(Command::Help, "Keys and mouse", key(Key::F1), "List the shortcuts")]];

pub(super) fn all() -> impl Iterator<Item = &'static Entry> {
    TABS.iter().chain([FILE, VIEW, HELP].into_iter().flatten().flat_map(|group| group.iter()))
}

/// The commands whose keys were pressed. Plain keys are left to a control that has the focus.
pub(super) fn pressed(ctx: &egui::Context) -> Vec<Command> {
    let has_focus = ctx.egui_wants_keyboard_input();
    let is_pressed = |shortcut: KeyboardShortcut| {
        !(has_focus && shortcut.modifiers.is_none()) && ctx.input_mut(|input| input.consume_shortcut(&shortcut))
    };
    all().filter(|entry| entry.shortcut.is_some_and(is_pressed)).map(|entry| entry.command).collect()
}
