//! The Sole view.

pub(in crate::app) mod command_line;
mod overlay;
mod panel;
mod plots;
mod results;
mod stance_panel;
mod subject_panel;
mod table;

use std::sync::Arc;

use egui::Ui;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::results::{Baked, MapImage, Misfit, OpenedSole, Prepared, SlopeTrack};
use super::View;
use crate::app::commands::Command;
use crate::app::context::{Context, Export};
use crate::app::jobs::{Job, Same};
use crate::app::scene::Scene;
use crate::app::timeline::Motion;
use crate::app::viewport::camera;
use crate::formats::SoleFile;
use crate::formats::evaluators::save_evaluators;
use crate::geometry::Bounds;
use crate::rig::{Pose, Rig};
use crate::sole::study::inspect::{Heights, Trial, heights_through, sweep};
use crate::sole::study::slope::{Gauge, Placed};
use crate::sole::study::stance::Stance;
use crate::sole::{Method, SoleSettings, Subject};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app) struct SoleChoices {
    pub subject: Subject,
    pub settings: SoleSettings,
}

/// How the result is looked at. None of it changes the export.
#[derive(Clone, Copy, Default)]
struct Looks {
    foot: usize,
    stance: Stance,
    /// Set while the rig is stood on the slope.
    gauge: Option<Gauge>,
    keeps_camera_still: bool,
    shows_misfit: bool,
    compares_methods: bool,
    maps_reduction_only: bool,
    saves_evaluators: bool,
}

/// A sole file's name and contents.
type NamedSole = (String, SoleFile);
type SweepJob = Job<(Same<Prepared>, usize, SoleSettings), Vec<Trial>>;
type TrackInputs = (Same<Baked>, usize, Motion, Stance);

#[derive(Default)]
pub(in crate::app) struct SoleView {
    pub choices: SoleChoices,
    #[deprecated(note = "use SoleView::open_sole_file")]
    pub opened_file: Option<Arc<NamedSole>>,
    looks: Looks,
    prepared: Job<(Same<Rig>, Subject), Prepared>,
    baked: Job<(Same<Prepared>, SoleSettings), Baked>,
    /// One for each method.
    sweeps: [SweepJob; 3],
    heights: Job<(TrackInputs, Option<Same<OpenedSole>>), Vec<Heights>>,
    slope_track: Job<TrackInputs, SlopeTrack>,
    map: Job<(Same<Baked>, usize, Same<Pose>, bool), MapImage>,
    misfit: Job<Same<Prepared>, Misfit>,
    opened: Job<Same<NamedSole>, OpenedSole>,
    /// The timeline's pose with the hand-set angles and the slope applied.
    pose: Option<Arc<Pose>>,
    placed: Vec<Placed>,
    /// The last of egui's passes in which this view had a bake to show.
    last_pass: Option<u64>,
}

impl SoleView {
    pub fn restarted(&self) -> Self {
        Self {
            choices: self.choices.clone(),
            opened_file: self.opened_file.clone(),
            looks: self.looks,

            ..Self::default()
        }
    }

    /// Shows a stored sole beside the baked one, until it is closed.
    pub fn open_sole_file(&mut self, name: String, file: SoleFile) {
        self.opened_file = Some(Arc::new((name, file)));
    }

    /// The newest bake that has feet.
    fn shown(&self) -> Option<&Arc<Baked>> {
        self.prepared.last().and(self.baked.last()).filter(|baked| !baked.baker().feet.is_empty())
    }

    fn is_current(&self) -> bool {
        let is_of_choices = |baked: &Arc<Baked>| {
            baked.settings == self.choices.settings && baked.prepared.subject == self.choices.subject
        };
        self.prepared.current().and(self.baked.current()).is_some_and(is_of_choices)
    }

    /// The bake, if it is up to date and has points.
    fn exportable(&self) -> Option<&Arc<Baked>> {
        self.shown().filter(|baked| self.is_current() && !baked.bake.sole.feet.is_empty())
    }

    fn opened(&self) -> Option<&Arc<OpenedSole>> {
        self.opened_file.as_ref().and(self.opened.current())
    }

    fn want_sweeps(&mut self, cx: &mut Context, prepared: &Arc<Prepared>) {
        let SoleSettings { min_dominant_weight, max_tilt_degrees, max_ankle_degrees, .. } = self.choices.settings;
        let count = if self.looks.compares_methods { Method::ALL.len() } else { 1 };
        for (job, method) in self.sweeps.iter_mut().zip(Method::ALL).take(count) {
            // Only the settings that shape a method's curve, so that dragging along it starts no work.
            let base = match method {
                Method::Fitted => SoleSettings { max_tilt_degrees, max_ankle_degrees, ..SoleSettings::default() },
                _ => SoleSettings { min_dominant_weight, ..SoleSettings::default() },
            };
            job.want(
                cx.workers,
                "Trying other settings",
                (Same::of(prepared), self.looks.foot, base),
                move |(prepared, foot, base), progress| sweep(&prepared.baker, *foot, base, method, progress),
            );
        }
    }

    fn want_plots(&mut self, cx: &mut Context, baked: &Arc<Baked>, pose: &Arc<Pose>) {
        let track = (Same::of(baked), self.looks.foot, cx.timeline.motion, self.looks.stance);
        self.heights.want(
            cx.workers,
            "Following the clip",
            (track.clone(), self.opened().map(Same::of)),
            |((baked, foot, motion, stance), opened), progress| {
                let (baker, opened) = (baked.baker(), opened.as_ref().and_then(|opened| opened.bound.as_ref()));
                let Some(bake) = &baked.bake.feet[*foot] else { return Ok(Vec::new()) };
                heights_through(
                    baker,
                    &baker.feet[*foot],
                    bake,
                    opened,
                    motion.clip(&baker.rig, Some(&baker.heel_to_toe)),
                    stance,
                    progress,
                )
            },
        );
        if self.looks.gauge.is_some() {
            self.slope_track.want(cx.workers, "Walking the slope", track, |(baked, foot, motion, stance), progress| {
                SlopeTrack::new(baked, *foot, *motion, stance, progress)
            });
        }
        let ctx = cx.workers.ctx.clone();
        let inputs = (Same::of(baked), self.looks.foot, Same::of(pose), self.looks.maps_reduction_only);
        self.map.want(cx.workers, "Mapping the error", inputs, move |(baked, foot, pose, reduction_only), _| {
            Ok(MapImage::new(&ctx, baked, *foot, pose, *reduction_only))
        });
    }
}

impl View for SoleView {
    fn update(&mut self, cx: &mut Context) {
        self.prepared.want(
            cx.workers,
            "Following the feet",
            (Same::of(cx.rig), self.choices.subject.clone()),
            |(rig, subject), progress| Prepared::new(&rig.0, subject, progress),
        );
        if let Some(named) = &self.opened_file {
            let file = Arc::clone(&cx.document.file);
            self.opened.want(cx.workers, "Binding the sole", Same::of(named), move |named, _| {
                Ok(OpenedSole::new(&named.0.0, &named.0.1, &file))
            });
        }
        let Some(prepared) = self.prepared.last().cloned() else { return };
        self.baked.want(
            cx.workers,
            "Baking the soles",
            (Same::of(&prepared), self.choices.settings.clone()),
            |(prepared, settings), progress| Baked::new(&prepared.0, settings, progress),
        );
        let Some(baked) = self.shown().cloned() else { return };
        let baker = baked.baker();
        cx.timeline.heel_to_toe = Some(Arc::clone(&baker.heel_to_toe));
        let pass = cx.workers.ctx.cumulative_pass_nr();
        let has_just_opened = self.last_pass.replace(pass).is_none_or(|last| last + 1 < pass);
        if has_just_opened && baker.clips.len() == cx.rig.clips.len() && baker.feet_hold_still() {
            cx.timeline.motion = Motion::HeelToToe;
        }
        self.looks.foot = self.looks.foot.min(baker.feet.len() - 1);

        let mut pose = Pose::clone(cx.pose);
        baker.apply_stance(&self.looks.stance, &mut pose);
        self.placed = self
            .looks
            .gauge
            .map(|gauge| baked.walker.place(baker, &mut pose, &baker.ground(&self.looks.stance), gauge))
            .unwrap_or_default();
        let is_finite = pose.world_from_node.iter().all(glam::Mat4::is_finite);
        let pose = self
            .pose
            .take()
            .filter(|last| **last == pose || !is_finite)
            .unwrap_or_else(|| if is_finite { Arc::new(pose) } else { Arc::clone(cx.pose) });
        self.want_plots(cx, &baked, &pose);
        self.pose = Some(pose);
        self.want_sweeps(cx, &baked.prepared);
        if self.looks.shows_misfit {
            self.misfit.want(cx.workers, "Measuring the weights", Same::of(&baked.prepared), |prepared, progress| {
                Misfit::new(&prepared.baker, progress)
            });
        }
    }

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_panel(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_footer(ui, cx);
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_plots(ui, cx);
    }

    fn scene(&self, cx: &Context) -> Scene {
        self.build_scene(cx)
    }

    fn subject(&self, cx: &Context) -> Option<camera::Subject> {
        let (Some(baked), Some(pose)) = (self.shown(), &self.pose) else {
            return cx.workers.activities.is_empty().then(|| super::whole_rig(cx));
        };
        let (baker, foot) = (baked.baker(), baked.baker().feet.get(self.looks.foot)?);
        let bounds = Bounds::of(foot.mesh.drawn_positions(&foot.mesh.pose(pose)));
        // Room for the foot to turn in.
        let reach = Vec3::new(0.3, 0.52, 0.3) * bounds.size().length();
        let outward =
            Vec3::Y.cross(baker.forward) * if foot.root.side == crate::sole::Side::Right { -1.0 } else { 1.0 };
        Some(camera::Subject {
            bounds: Bounds { min: bounds.centre() - reach, max: bounds.centre() + reach },
            seen_from: outward + 0.35 * baker.forward,
        })
    }

    fn export(&self, _pose: &Arc<Pose>) -> Option<Export> {
        let baked = Arc::clone(self.exportable()?);
        let saves_evaluators = self.looks.saves_evaluators;
        Some(Export::new("Export the soles", "sole.json", move |file, path| {
            file.export(
                path,
                SoleFile::new(baked.bake.sole.clone(), file, &baked.prepared.subject, &baked.settings)
                    .to_json()
                    .as_bytes(),
            )?;
            if saves_evaluators { save_evaluators(path) } else { Ok(Vec::new()) }
        }))
    }

    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        let Some(baked) = self.shown().cloned() else { return };
        let Some((foot, bake)) = baked.worst_foot() else { return };
        cx.timeline.go_to(bake.error.worst_clip_index, bake.error.worst_time.unwrap_or(0.0));
        let study = &baked.baker().feet[foot];
        if let Some(frame) = study
            .heel_to_toe
            .iter()
            .max_by(|a, b| study.error_mm(&bake.kept, a).total_cmp(&study.error_mm(&bake.kept, b)))
            .filter(|_| bake.error.is_worst_in_built_in_step())
        {
            cx.timeline.motion = Motion::HeelToToe;
            cx.timeline.seek(frame.seconds);
        }
        // The error is that of the clip as it is, on level ground.
        (self.looks.foot, self.looks.stance, self.looks.gauge) = (foot, Stance::default(), None);
        cx.command(Command::FrameSubject);
    }

    fn own_motion(&self) -> Option<Motion> {
        Some(Motion::HeelToToe)
    }

    fn drag_main_slider(&mut self, share: f32) {
        self.choices.settings.directions = (6.0 * (16_384.0_f32 / 6.0).powf(share)).min(16_384.0) as usize;
    }

    fn reset(&mut self) {
        (self.choices, self.looks, self.opened_file) = Default::default();
    }
}
