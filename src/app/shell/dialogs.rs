//! Choosing a path: the system's dialog, or a typed one where there is none.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use crate::app::context::{Purpose, Request};
use crate::app::ui::widgets::{self, named};

/// With no portal and no zenity, the dialog returns nothing at once. No person cancels this quickly.
const QUICKEST_CANCEL: Duration = Duration::from_millis(300);

impl Purpose {
    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a rig",
            Self::AddClips => "Add clips from a file",
            Self::OpenSole => "Open a sole file",
            Self::SimulatedMesh => "Open a simulated mesh",
            Self::Save(export, _) => export.title,
        }
    }
}

struct Native {
    purpose: Purpose,
    suggestion: PathBuf,
    /// The path, and how long the dialog was up.
    answer: Receiver<(Option<PathBuf>, Duration)>,
}

struct Typed {
    purpose: Purpose,
    text: String,
    is_fallback: bool,
}

#[derive(Default)]
pub(crate) struct PathChooser {
    native: Option<Native>,
    typed: Option<Typed>,
}

impl PathChooser {
    pub fn is_typing(&self) -> bool {
        self.typed.is_some()
    }

    /// Opens the system's dialog on a thread, so that the window goes on drawing. `suggestion` is a
    /// file to save to, or a folder to open from.
    pub fn ask(&mut self, ctx: &egui::Context, purpose: Purpose, suggestion: PathBuf) {
        if self.native.is_some() {
            return;
        }
        let filter = |extensions: &[&str]| {
            extensions
                .iter()
                .flat_map(|extension| [extension.to_string(), extension.to_uppercase()])
                .collect::<Vec<_>>()
        };
        let (dialog, is_save) =
            (rfd::AsyncFileDialog::new().set_title(purpose.title()), matches!(purpose, Purpose::Save(..)));
        let dialog = match purpose {
            Purpose::Save(..) => dialog
                .set_directory(suggestion.parent().unwrap_or(&suggestion))
                .set_file_name(crate::formats::files::file_name(&suggestion)),
            Purpose::OpenSole => dialog
                .set_directory(&suggestion)
                .add_filter("Sole files", &filter(&["json"]))
                .add_filter("All files", &["*"]),
            _ => dialog
                .set_directory(&suggestion)
                .add_filter("Rigs and meshes", &filter(&["glb", "gltf", "vrm", "fbx", "obj"]))
                .add_filter("All files", &["*"]),
        };
        let ((sender, answer), ctx) = (channel(), ctx.clone());
        std::thread::spawn(move || {
            let opened = Instant::now();
            let chosen =
                if is_save { pollster::block_on(dialog.save_file()) } else { pollster::block_on(dialog.pick_file()) };
            let _ = sender.send((chosen.map(|file| file.path().to_owned()), opened.elapsed()));
            ctx.request_repaint();
        });
        self.native = Some(Native { purpose, suggestion, answer });
    }

    pub fn ask_typed(&mut self, purpose: Purpose) {
        self.typed = Some(Typed { purpose, text: String::new(), is_fallback: false });
    }

    pub fn show(&mut self, ctx: &egui::Context, requests: &mut Vec<Request>) {
        if let Some(native) = self.native.take() {
            match native.answer.try_recv() {
                Err(TryRecvError::Empty) => self.native = Some(native),
                Ok((Some(path), _)) => requests.push(Request::UsePath(native.purpose, path)),
                Ok((None, open_for)) if open_for > QUICKEST_CANCEL => {}
                _ => {
                    self.typed = Some(Typed {
                        purpose: native.purpose,
                        text: native.suggestion.to_string_lossy().into_owned(),
                        is_fallback: true,
                    })
                }
            }
        }
        let Some(typed) = &mut self.typed else { return };
        let modal = egui::Modal::new(egui::Id::unique("typed path")).show(ctx, |ui| {
            ui.set_width(520.0);
            ui.heading(typed.purpose.title());
            if typed.is_fallback {
                widgets::note(ui, "The system's file dialog did not open. On Linux it needs an XDG portal or zenity.");
            }
            let field = named(
                ui.add(
                    egui::TextEdit::singleline(&mut typed.text)
                        .hint_text("Type or paste a path")
                        .desired_width(f32::INFINITY),
                ),
                "Path",
            );
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if !ctx.egui_wants_keyboard_input() {
                field.request_focus();
            }
            let verb = match typed.purpose {
                Purpose::Save(..) if typed_path(&typed.text).is_file() => "Replace",
                Purpose::Save(..) => "Save",
                _ => "Open",
            };
            // Replacing a file takes a click on the button that says so.
            widgets::confirm(ui, verb).or((entered && verb != "Replace").then_some(true))
        });
        if let Some(confirmed) = modal.inner.or(modal.should_close().then_some(false)) {
            let typed = self.typed.take().filter(|typed| confirmed && !typed.text.trim().is_empty());
            requests.extend(typed.map(|typed| Request::UsePath(typed.purpose, typed_path(&typed.text))));
        }
    }
}

/// A path as people paste it: perhaps in quotes, as a `file://` address, or from `~`.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    if let Some(address) = text.strip_prefix("file://") {
        // Windows writes file:///C:/rigs.
        let has_drive = matches!(address.as_bytes(), [b'/', letter, b':', ..] if letter.is_ascii_alphabetic());
        return percent_encoding::percent_decode_str(&address[usize::from(has_drive)..])
            .decode_utf8_lossy()
            .into_owned()
            .into();
    }
    text.strip_prefix("~/").zip(dirs::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_paths_lose_their_quotes_and_their_scheme() {
        for (pasted, path) in [
            (" \"C:\\my rigs\\a.fbx\" ", "C:\\my rigs\\a.fbx"),
            ("file:///C:/my%20rigs/a.fbx", "C:/my rigs/a.fbx"),
            ("file:///rigs/a.glb", "/rigs/a.glb"),
        ] {
            assert_eq!(typed_path(pasted), PathBuf::from(path));
        }
    }
}
