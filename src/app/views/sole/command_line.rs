//! The command that repeats the view's settings.

use crate::formats::{RigFile, Size};
use crate::sole::{Method, SoleSettings, Subject};

/// The arguments after `rigscope`, without `-o`.
pub(crate) fn sole_arguments(file: &RigFile, subject: &Subject, settings: &SoleSettings) -> Vec<String> {
    let mut words = vec!["sole".to_owned(), file.path().display().to_string()];
    // A value that starts with a dash must be joined to its flag.
    let mut flag = |name: &str, value: &dyn std::fmt::Display| match value.to_string() {
        value if value.starts_with('-') => words.push(format!("--{name}={value}")),
        value => words.extend([format!("--{name}"), value]),
    };
    flag("method", &settings.method.name());
    match settings.method {
        Method::Directions => flag("directions", &settings.directions),
        _ => {
            flag("tolerance", &settings.tolerance_mm);
            settings.max_points.iter().for_each(|budget| flag("max-points", budget));
        }
    }
    if settings.method == Method::Fitted {
        flag("max-tilt", &settings.max_tilt_degrees);
        flag("max-ankle", &settings.max_ankle_degrees);
    } else {
        flag("min-weight", &settings.min_dominant_weight);
    }
    if subject.find_feet && !subject.feet.is_empty() {
        flag("foot", &"auto");
    }
    subject.feet.iter().for_each(|foot| flag("foot", &format!("{}={}", foot.name, foot.bone)));
    subject.excluded_meshes.iter().for_each(|mesh| flag("exclude-mesh", mesh));
    subject.only_clips.iter().flatten().for_each(|clip| flag("only-clip", clip));
    file.settings().clip_files.iter().for_each(|path| flag("clips", &path.display()));
    match file.settings().size {
        Size::Scale(scale) => flag("scale", &scale),
        Size::Height(metres) => flag("height", &metres),
        Size::AsInFile => {}
    }
    words.extend(subject.only_clips.as_ref().is_some_and(Vec::is_empty).then(|| "--no-clips".into()));
    words
}

/// Quoted for a POSIX shell or, on Windows, for PowerShell, so that a name stays text.
pub(super) fn command_line(arguments: &[String]) -> String {
    let quoted = |word: &String| match word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=:".contains(c))
        && !word.is_empty()
    {
        true => word.clone(),
        false => format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { "'\\''" })),
    };
    format!("rigscope {} -o out.sole.json", arguments.iter().map(quoted).collect::<Vec<_>>().join(" "))
}
