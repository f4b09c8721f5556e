//! The commands and their flags.

mod cloth;
mod common;
mod idle_flags;
mod sections;
mod sole;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

pub(super) use self::cloth::ClothArguments;
use self::common::within;
pub(super) use self::common::{FrameArguments, LoadArguments};
pub(super) use self::idle_flags::idle_flag_warnings;
pub(super) use self::sections::SectionsArguments;
pub(super) use self::sole::SoleArguments;
use super::destination::is_standard_output;
use crate::sections::SectionSettings;
use crate::sole::SoleSettings;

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

-o - writes a file to standard output.
Exit status: 0 done, 1 could not be done, 2 wrong usage, 3 over --max-error or a budget."
)]
pub(super) struct Arguments {
    /// A project, or a glTF, GLB, VRM, FBX or OBJ file, to open in the window [default: the built-in sample]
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
    #[command(after_help = "Examples:
  rigscope sections hero.glb --palette 12 --influences 3 -o hero.12.glb
  rigscope sections hero.glb --target unreal-mobile --why
  rigscope sections hero.glb --merge --fold-bones 10 --keep-bone '*Eye*' -o hero.folded.glb
  rigscope sections hero.glb --merge --palette 32 --draws 1")]
    Sections(SectionsArguments),
    /// Bind a garment to a coarse simulated mesh, and measure or simulate it
    #[command(after_help = "Examples:
  rigscope cloth hero.glb --render Cape --proxy-vertices 200 -o cape.json --proxy-out cape.obj
  rigscope cloth hero.glb --render Outfit --region auto --simulate --clip Walk --time 0.4 --pose-out step.obj
  rigscope cloth --render skirt.obj --sim coarse.obj -o skirt.bin")]
    Cloth(ClothArguments),
    /// Hold projects to their budgets, and their exports to their rigs
    #[command(after_help = "Examples:
  rigscope check characters/ --report report.html
  rigscope check hero.rigscope.json --write

Exit status: 0 all passed, 3 a budget is broken or an export is stale, 1 a project could not be checked.")]
    Check(CheckArguments),
    /// Print the JSON Schema of a project file
    Schema,
    /// Write a three.js page that walks the character over uneven ground, with its sole and its cloth
    #[command(after_help = "Example:\n  rigscope demo hero.glb --render Cape -o hero.html")]
    Demo(DemoArguments),
    /// Save a picture of the window; needs a display
    #[command(after_help = "Example:\n  rigscope screenshot hero.glb --view sole --clip Walk --time 0.4 -o sole.png")]
    Screenshot(ScreenshotArguments),
    /// Write the built-in sample, to try the other commands on
    #[command(after_help = "Example:\n  rigscope sample -o mannequin.glb")]
    Sample(SampleArguments),
}

impl Command {
    /// Whether an output is standard output. Fails if anything else would be sent there too.
    pub fn sends_a_file_to_standard_output(&self) -> Result<bool, clap::Error> {
        let mut prints_a_table_as_data = false;
        let outputs = match self {
            Self::Info(_) | Self::Schema => vec![],
            Self::Check(arguments) => {
                prints_a_table_as_data = arguments.json;
                vec![&arguments.report]
            }
            Self::Pose(arguments) => vec![&arguments.output],
            Self::Sole(arguments) => {
                prints_a_table_as_data = arguments.json || arguments.csv;
                vec![&arguments.output]
            }
            Self::Sections(arguments) => {
                prints_a_table_as_data = arguments.json || arguments.csv;
                vec![&arguments.output]
            }
            Self::Cloth(arguments) => {
                prints_a_table_as_data = arguments.json;
                vec![&arguments.output, &arguments.proxy_out, &arguments.pose_out]
            }
            Self::Demo(arguments) => vec![&arguments.output],
            Self::Screenshot(arguments) => vec![&arguments.output],
            Self::Sample(arguments) => vec![&arguments.output],
        };

        let file_count = outputs.into_iter().flatten().filter(|path| is_standard_output(path)).count();
        if file_count + usize::from(prints_a_table_as_data) > 1 {
            let message = "two results cannot share standard output; give an output a file's name, \
                           or leave out --json and --csv\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message));
        }
        Ok(file_count == 1)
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
pub(super) struct PoseArguments {
    /// The rig's file
    pub rig: PathBuf,
    #[command(flatten)]
    pub frame: FrameArguments,
    /// Where to write the mesh [default: only print its counts and bounds]
    #[arg(short, long, value_name = "OUT.obj")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub load: LoadArguments,
}

#[derive(Args)]
pub(super) struct CheckArguments {
    /// Project files, or folders to search for *.rigscope.json
    #[arg(required = true, value_name = "PROJECT|FOLDER")]
    pub projects: Vec<PathBuf>,
    /// First remake each export that is stale or missing
    #[arg(long)]
    pub write: bool,
    /// Let an export lie outside its project's folder; only for projects that you trust
    #[arg(long)]
    pub allow_outside: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a report, whatever the verdicts
    #[arg(long, value_name = "OUT.html")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct DemoArguments {
    /// The rig's file
    pub rig: PathBuf,
    /// The garment [default: the mesh that looks most like one, if any does]
    #[arg(long, value_name = "MESH")]
    pub render: Option<String>,
    /// Leave every mesh on its bones
    #[arg(long, conflicts_with = "render")]
    pub no_cloth: bool,
    /// Where to write the page [default: only print its size]
    #[arg(short, long, value_name = "OUT.html")]
    pub output: Option<PathBuf>,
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
    pub frame: FrameArguments,
    /// The window's width and height, in points
    #[arg(long, num_args = 2, value_names = ["WIDTH", "HEIGHT"], default_values_t = [1440, 900])]
    #[arg(value_parser = within(480_u32..=8192))]
    pub size: Vec<u32>,
    /// Use the light theme
    #[arg(long)]
    pub light: bool,
    /// In the Cloth view, show this render vertex's construction
    #[arg(long, value_name = "INDEX")]
    pub vertex: Option<usize>,
    /// In the Sections view, split at this many bones [default: automatic]
    #[arg(long, value_name = "N", value_parser = within(SectionSettings::PALETTES))]
    pub palette: Option<usize>,
    /// In the Sole view, reduce along this many directions [default: 2048]
    #[arg(long, value_name = "N", value_parser = within(SoleSettings::DIRECTIONS))]
    pub directions: Option<usize>,
    /// Draw no shadow and no smooth edges
    #[arg(long)]
    pub plain: bool,
    /// Show only the 3D view, with no panels or legend
    #[arg(long)]
    pub bare: bool,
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
