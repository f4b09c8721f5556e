//! The commands and their flags.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::output;
use crate::Result;
use crate::formats::cloth::ClothSettings;
use crate::formats::{LoadSettings, RigFile, Size};
use crate::sections::SectionSettings;
use crate::sole::{FootChoice, Method, SoleSettings, Subject};

/// Inspect a rig's soles, skin sections and cloth, each with its measured error.
#[derive(Parser)]
#[command(
    name = "rigscope",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "\
Examples:
  rigscope                                     open the window on the sample
  rigscope hero.fbx --clips walk.fbx           open a rig, with a clip from another file
  rigscope sole hero.glb -o hero.sole.json     bake its soles
  rigscope sections hero.glb --palette 12      split its skin for a 12-bone palette

Exit status: 0 done, 1 could not be done, 2 wrong usage, 3 over --max-error."
)]
pub(super) struct Arguments {
    /// A glTF, GLB, VRM, FBX or OBJ file to open in the window [default: the built-in sample]
    pub rig: Option<PathBuf>,
    #[command(flatten)]
    pub load: LoadArguments,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// List a rig's meshes, bones, clips, feet, findings and warnings
    #[command(after_help = "Example:\n  rigscope info hero.glb --json")]
    Info(InfoArguments),
    /// Write every drawn triangle in world space, in metres, as OBJ
    #[command(after_help = "Example:\n  rigscope pose hero.glb --clip Walk --time 0.4 -o step.obj")]
    Pose(PoseArguments),
    /// Bake the soles of one or many rigs, and measure their errors
    #[command(after_help = "Examples:
  rigscope sole hero.glb --method fitted -o hero.sole.json
  rigscope sole hero.glb --foot left=foot.l --foot right=foot.r --exclude-mesh '*LOD1'
  rigscope sole characters/ --method fitted --max-error 1 -o soles/")]
    Sole(SoleArguments),
    /// Split each skinned mesh into sections that fit a bone palette
    #[command(after_help = "Example:\n  rigscope sections hero.glb --palette 12 --influences 3 -o hero.12.glb")]
    Sections(SectionsArguments),
    /// Bind a render mesh to a simulated one
    #[command(after_help = "Examples:
  rigscope cloth hero.glb --render Cape --proxy-vertices 200 -o cape.json --proxy-out cape.obj
  rigscope cloth --render skirt.obj --sim coarse.obj -o skirt.bin")]
    Cloth(ClothArguments),
    /// Save a picture of the window; needs a display
    #[command(after_help = "Example:\n  rigscope screenshot hero.glb --view sole --clip Walk --time 0.4 -o sole.png")]
    Screenshot(ScreenshotArguments),
    /// Write the built-in sample, to try the other commands on
    #[command(after_help = "Example:\n  rigscope sample -o mannequin.glb")]
    Sample(SampleArguments),
}

/// A parser of numbers in a range.
fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> std::result::Result<T, String> + Clone
where
    T: std::str::FromStr + PartialOrd + std::fmt::Display + Clone,
{
    move |text| {
        text.parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Loading")]
pub(super) struct LoadArguments {
    /// Add the clips of another file, matched by bone name; may be repeated
    #[arg(long, value_name = "FILE")]
    clips: Vec<PathBuf>,
    /// Metres in one of the file's units, for a rig in the wrong units
    #[arg(long, value_name = "METRES", value_parser = within(1e-9_f32..=1e9))]
    scale: Option<f32>,
    /// The character's real height, in place of --scale
    #[arg(long, value_name = "METRES", conflicts_with = "scale", value_parser = within(1e-6_f32..=1e6))]
    height: Option<f32>,
}

impl LoadArguments {
    pub fn settings(&self) -> LoadSettings {
        LoadSettings {
            clip_files: self.clips.clone(),
            size: self.scale.map(Size::Scale).or(self.height.map(Size::Height)).unwrap_or_default(),
        }
    }

    /// Opens a rig and prints its warnings.
    pub fn open(&self, path: &Path) -> Result<RigFile> {
        let file = RigFile::open(path, &self.settings())?;
        file.warnings().iter().for_each(|warning| output::warn(warning));
        Ok(file)
    }
}

#[derive(Args)]
pub(super) struct InfoArguments {
    /// The rig's file
    pub rig: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub load: LoadArguments,
}

#[derive(Args)]
pub(super) struct MomentArguments {
    /// A clip's name, or its index from 0
    #[arg(long, value_name = "NAME|INDEX")]
    pub clip: Option<String>,
    /// The time in the clip, held at its ends [default: 0]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = within(-1e12_f32..=1e12))]
    pub time: Option<f32>,
}

#[derive(Args)]
pub(super) struct PoseArguments {
    /// The rig's file
    pub rig: PathBuf,
    #[command(flatten)]
    pub moment: MomentArguments,
    /// Where to write the mesh [default: only print its counts and bounds]
    #[arg(short, long, value_name = "OUT.obj")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub load: LoadArguments,
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::name))
        .map(|name| Method::ALL.into_iter().find(|method| method.name() == name).unwrap_or_default())
}

/// `None` is `auto`.
#[derive(Clone)]
struct FootArgument(Option<FootChoice>);

fn parse_foot(text: &str) -> std::result::Result<FootArgument, String> {
    match text.split_once('=') {
        Some((name, bone)) if !name.is_empty() => Ok(FootArgument(Some(FootChoice::new(name, bone)))),
        None if text == "auto" => Ok(FootArgument(None)),
        _ => Err("give NAME=BONE, NAME= or auto".into()),
    }
}

#[derive(Args)]
pub(super) struct SoleArguments {
    /// Rig files, or folders to search for them
    #[arg(required = true, value_name = "RIG")]
    pub rigs: Vec<PathBuf>,
    /// How the points are chosen
    #[arg(long, default_value = "directions", value_parser = method_parser())]
    method: Method,
    /// For directions: how many
    #[arg(long, value_name = "N", default_value_t = SoleSettings::default().directions, value_parser = within(SoleSettings::DIRECTIONS))]
    directions: usize,
    /// For directions and certified: drop vertices whose heaviest weight is under this
    #[arg(long, value_name = "W", default_value_t = SoleSettings::default().min_dominant_weight, value_parser = within(0.0_f32..=1.0))]
    min_weight: f32,
    /// For certified and fitted: the error to stay within
    #[arg(long, value_name = "MM", default_value_t = SoleSettings::default().tolerance_mm, value_parser = within(0.001_f32..=1e6))]
    tolerance: f32,
    /// For certified and fitted: the most points on a foot; it wins over the tolerance
    #[arg(long, value_name = "N", value_parser = within(1_usize..=10_000_000))]
    max_points: Option<usize>,
    /// For fitted: how far the ground may tilt
    #[arg(long, value_name = "DEGREES", default_value_t = SoleSettings::default().max_tilt_degrees, value_parser = within(SoleSettings::ANGLE_DEGREES))]
    max_tilt: f32,
    /// For fitted: how far IK may turn the ankle beyond the clips
    #[arg(long, value_name = "DEGREES", default_value_t = SoleSettings::default().max_ankle_degrees, value_parser = within(SoleSettings::ANGLE_DEGREES))]
    max_ankle: f32,
    /// Use these feet in place of those found; BONE is a name or #INDEX. Add `--foot auto` to keep the found ones too, and use `--foot NAME=` to remove one of them
    #[arg(long, value_name = "NAME=BONE", value_parser = parse_foot)]
    foot: Vec<FootArgument>,
    /// Leave these meshes out; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude_mesh: Vec<String>,
    /// Measure only these clips, by name or #INDEX; may be repeated
    #[arg(long, value_name = "GLOB")]
    only_clip: Vec<String>,
    /// Measure no clip, only the rest pose and the built-in heel-to-toe motion
    #[arg(long, conflicts_with = "only_clip")]
    no_clips: bool,
    /// Exit with status 3 if a foot's skinned error is over this
    #[arg(long, value_name = "MM", value_parser = within(0.0_f32..=1e9))]
    pub max_error: Option<f32>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Where to write: a file for one rig, or a folder
    #[arg(short, long, value_name = "OUT.json|FOLDER")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub load: LoadArguments,
}

impl SoleArguments {
    pub fn settings(&self) -> SoleSettings {
        SoleSettings {
            method: self.method,
            directions: self.directions,
            min_dominant_weight: self.min_weight,
            tolerance_mm: self.tolerance,
            max_points: self.max_points,
            max_tilt_degrees: self.max_tilt,
            max_ankle_degrees: self.max_ankle,
        }
    }

    pub fn subject(&self) -> Subject {
        Subject {
            find_feet: self.foot.is_empty()
                || self.foot.iter().any(|foot| foot.0.as_ref().is_none_or(|choice| choice.bone.is_empty())),
            feet: self.foot.iter().filter_map(|foot| foot.0.clone()).collect(),
            excluded_meshes: self.exclude_mesh.clone(),
            only_clips: (self.no_clips || !self.only_clip.is_empty()).then(|| self.only_clip.clone()),
        }
    }
}

#[derive(Args)]
pub(super) struct SectionsArguments {
    /// The rig's file
    pub rig: PathBuf,
    /// The most bones in one draw call
    #[arg(long, value_name = "N", default_value_t = SectionSettings::default().palette, value_parser = within(1_usize..=65_535))]
    pub palette: usize,
    /// Keep only this many weights on a vertex, and measure what that costs [default: all]
    #[arg(long, value_name = "K", value_parser = within(SectionSettings::INFLUENCES))]
    pub influences: Option<usize>,
    /// Print the table as JSON
    #[arg(long)]
    pub json: bool,
    /// Print the table as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Where to write the sectioned GLB
    #[arg(short, long, value_name = "OUT.glb")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub load: LoadArguments,
}

#[derive(Args)]
pub(super) struct ClothArguments {
    /// The rig's file; not needed when both meshes are files
    pub rig: Option<PathBuf>,
    /// The detailed mesh: one of the rig's, or a file
    #[arg(long, value_name = "MESH|FILE")]
    pub render: String,
    /// The coarse mesh [default: a proxy made from the render mesh]
    #[arg(long, value_name = "MESH|FILE")]
    pub sim: Option<String>,
    /// The proxy's size [default: 300, or the mesh as it is if it has fewer]
    #[arg(long, value_name = "N", conflicts_with = "sim", value_parser = within(ClothSettings::PROXY_VERTICES))]
    pub proxy_vertices: Option<usize>,
    /// Also measure the error through this clip, against direct skinning
    #[arg(long, value_name = "NAME|INDEX")]
    pub clip: Option<String>,
    /// Where to write the map; a name that ends in .bin gets the 48-byte entries alone
    #[arg(short, long, value_name = "OUT.json|OUT.bin")]
    pub output: Option<PathBuf>,
    /// Where to write the simulated mesh, in the order that the map indexes it
    #[arg(long, value_name = "OUT.obj")]
    pub proxy_out: Option<PathBuf>,
    #[command(flatten)]
    pub load: LoadArguments,
}

#[derive(Args)]
pub(super) struct ScreenshotArguments {
    /// The rig's file [default: the built-in sample]
    pub rig: Option<PathBuf>,
    /// The view to show
    #[arg(long, default_value = "sole", value_parser = ["sole", "sections", "cloth", "rig"])]
    pub view: String,
    #[command(flatten)]
    pub moment: MomentArguments,
    /// The window's width and height, in points
    #[arg(long, num_args = 2, value_names = ["WIDTH", "HEIGHT"], default_values_t = [1440, 900], value_parser = within(480_u32..=8192))]
    pub size: Vec<u32>,
    /// Use the light theme
    #[arg(long)]
    pub light: bool,
    /// In the Cloth view, show this render vertex's construction
    #[arg(long, value_name = "INDEX")]
    pub vertex: Option<usize>,
    /// First play this many frames, and print the median time of one
    #[arg(long, value_name = "N", value_parser = within(1_usize..=100_000))]
    pub time_frames: Option<usize>,
    /// While timing, drag the view's main slider in place of playing
    #[arg(long, requires = "time_frames")]
    pub drag: bool,
    /// Where to write the picture [default: only print its size]
    #[arg(short, long, value_name = "OUT.png")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub load: LoadArguments,
}

#[derive(Args)]
pub(super) struct SampleArguments {
    /// Where to write it
    #[arg(short, long, value_name = "OUT.glb")]
    pub output: Option<PathBuf>,
}

#[cfg(all(test, feature = "gui"))]
mod tests {
    use super::*;

    #[test]
    fn the_command_that_the_window_shows_repeats_its_settings() {
        let load = LoadSettings { size: Size::Scale(0.01), ..LoadSettings::default() };
        let settings = SoleSettings {
            method: Method::Fitted,
            tolerance_mm: 0.3,
            max_points: Some(40),
            max_tilt_degrees: 12.0,
            ..SoleSettings::default()
        };
        let subject = Subject {
            find_feet: false,
            feet: vec![FootChoice::new("-paw", "it's a = b")],
            excluded_meshes: vec!["--Skirt".into()],
            only_clips: Some(Vec::new()),
        };
        let words = crate::app::sole_arguments(&RigFile::sample(&load).unwrap(), &subject, &settings);
        let Some(Command::Sole(parsed)) =
            Arguments::parse_from(["rigscope".to_owned()].into_iter().chain(words)).command
        else {
            panic!("not the sole command")
        };
        assert_eq!((parsed.settings(), parsed.subject(), parsed.load.settings()), (settings, subject, load));
    }
}
