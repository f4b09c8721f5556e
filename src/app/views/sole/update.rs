//! The start of each frame: asks for the results that the Sole view's settings need, and poses the rig.
//!
//! Each `want_` function is called every frame, and starts its background job only when the job's inputs have changed.
//! The subject is the choice of feet, meshes and clips. The stance is the ground's tilt, with angles that are added to
//! the ankles and toes.

use std::sync::Arc;

use glam::Mat4;

use super::results::{Baked, HeatMap, Prepared};
use super::state::{SoleView, SweepPlot};
use super::work::{
    BakeInputs, ClipInputs, FootInputs, HeatMapInputs, HeightsInputs, PrepareInputs, StoredErrorInputs, SweepInputs,
    TiltInputs,
};
use crate::app::context::Context;
use crate::app::jobs::ByIdentity;
use crate::app::timeline::Motion;
use crate::project::sole::StoredSole;
use crate::rig::Pose;
use crate::sole::study::rigid_error::RigidError;
use crate::sole::study::sweep::Sweep;
use crate::sole::study::tilt_map::Reference;
use crate::sole::{Baker, Method};

impl SoleView {
    /// Asks for everything that the view shows: the prepared feet, then their bake, then the plots' data. Each job
    /// starts from the newest result of the job before, even an outdated result, so the view is never blank during a
    /// drag.
    pub(super) fn want_results(&mut self, cx: &mut Context) {
        self.want_prepared(cx);
        self.want_stored_sole(cx);

        let Some(prepared) = self.jobs.prepare.last().cloned() else { return };
        self.want_bake(cx, &prepared);
        if let Some(stored) = self.stored_sole() {
            let inputs = StoredErrorInputs { prepared: ByIdentity::of(&prepared), stored: ByIdentity::of(stored) };
            self.jobs.stored_error_mm.want(cx.workers, "Measuring the sole file", inputs, StoredErrorInputs::error_mm);
        }

        let Some(baked) = self.shown_bake().cloned() else { return };
        let baker = baked.study.baker();
        self.offer_built_in_step(cx, baker);
        self.display.chosen_foot = self.display.chosen_foot.min(baker.feet.len() - 1);
        let pose = self.update_pose(cx.pose, &baked);

        self.want_clip_curves(cx, &baked);
        self.want_tilt_picture(cx, &baked, &pose);
        self.want_sweeps(cx, &baked);
        if self.display.shows_heat_map {
            self.want_heat_map(cx, &baked.prepared);
        }
    }

    /// Asks for the subject's feet to be found and followed through its clips. This is the slow step that every bake
    /// shares.
    fn want_prepared(&mut self, cx: &mut Context) {
        let inputs = PrepareInputs { rig: ByIdentity::of(cx.rig), subject: self.choices.subject.clone() };
        let early_rows = Arc::clone(&self.early_rows);
        self.jobs.prepare.want(cx.workers, "Following the feet", inputs, move |inputs, progress| {
            inputs.prepare(&early_rows, progress)
        });
    }

    /// Asks for the opened sole file, if there is one, to be bound to the rig's bones.
    fn want_stored_sole(&mut self, cx: &mut Context) {
        let Some(opened) = &self.opened_file else { return };
        let rig_file = Arc::clone(&cx.document.file);
        self.jobs.stored_sole.want(cx.workers, "Binding the sole", ByIdentity::of(opened), move |opened, _| {
            Ok(StoredSole::bind(&opened.file, &rig_file))
        });
    }

    /// Asks for the prepared feet to be baked and measured with the present settings.
    fn want_bake(&mut self, cx: &mut Context, prepared: &Arc<Prepared>) {
        let inputs = BakeInputs { prepared: ByIdentity::of(prepared), settings: self.choices.settings.clone() };
        self.jobs.bake.want(cx.workers, "Baking the soles", inputs, BakeInputs::bake);
    }

    /// Gives the built-in step to the timeline. If the view has just opened, and every clip is measured but no clip
    /// bends a foot, the timeline also switches to that step.
    fn offer_built_in_step(&mut self, cx: &mut Context, baker: &Baker) {
        cx.timeline.set_built_in_step(Arc::clone(&baker.built_in_step));

        // egui numbers its passes in sequence, so a skipped number means that this view was not showing a bake.
        let pass = cx.workers.ctx.cumulative_pass_nr();
        let has_just_opened = self.last_shown_pass.is_none_or(|last_pass| last_pass + 1 < pass);
        self.last_shown_pass = Some(pass);

        let measures_every_clip = baker.clips.len() == cx.rig.clips.len();
        if has_just_opened && measures_every_clip && baker.feet_hold_still() {
            cx.timeline.motion = Motion::BuiltInStep;
        }
    }

    /// Applies the stance and any foot IK to the timeline's pose, and stores and returns the result as the pose to
    /// show.
    ///
    /// An unchanged pose keeps the same `Arc`, so that the tilt map is not made again. If the result is not finite, the
    /// previous pose is shown instead.
    fn update_pose(&mut self, timeline_pose: &Arc<Pose>, baked: &Baked) -> Arc<Pose> {
        let baker = baked.study.baker();
        let stance = &self.display.stance;
        let mut pose = Pose::clone(timeline_pose);
        baker.apply_stance(stance, &mut pose);
        self.placed_feet = match self.display.place_by {
            Some(place_by) => baked.placer.place(baker, &mut pose, stance, place_by),
            None => Vec::new(),
        };

        let is_finite = pose.world_from_node.iter().all(Mat4::is_finite);
        let has_changed = self.pose.as_deref() != Some(&pose);
        if is_finite && has_changed {
            self.pose = Some(Arc::new(pose));
        }
        let shown_pose = self.pose.get_or_insert_with(|| Arc::clone(timeline_pose));
        Arc::clone(shown_pose)
    }

    /// Asks for the chosen foot's heights in each frame of the timeline's motion and, if foot IK is on, for the gaps
    /// that it leaves on the slope.
    fn want_clip_curves(&mut self, cx: &mut Context, baked: &Arc<Baked>) {
        let followed = ClipInputs {
            baked: ByIdentity::of(baked),
            foot: self.display.chosen_foot,
            motion: cx.timeline.motion,
            stance: self.display.stance,
        };

        let inputs = HeightsInputs { followed: followed.clone(), stored: self.stored_sole().map(ByIdentity::of) };
        self.jobs.heights.want(cx.workers, "Following the clip", inputs, HeightsInputs::heights);

        if self.display.place_by.is_some() {
            self.jobs.slope_gaps.want(cx.workers, "Walking the slope", followed, ClipInputs::slope_gaps);
        }
    }

    /// Asks for the map of the chosen foot's error in this pose, over every tilt of the ground.
    fn want_tilt_picture(&mut self, cx: &mut Context, baked: &Arc<Baked>, pose: &Arc<Pose>) {
        let (reference, scale_name) = if self.display.maps_reduction_only {
            (Reference::UnreducedPoints, "reduction by tilt")
        } else {
            (Reference::DrawnFoot, "error by tilt")
        };
        let last = self.jobs.tilt_picture.last_finished().filter(|last| last.inputs.reference == reference);
        let worst_mm = last.and_then(|last| Option::as_ref(&last.result)).map(|picture| picture.map.worst_mm);

        let inputs = TiltInputs {
            baked: ByIdentity::of(baked),
            foot: self.display.chosen_foot,
            pose: ByIdentity::of(pose),
            reference,
            held_top_mm: cx.heat_scales.held_top(scale_name, worst_mm),
        };
        let ctx = cx.workers.ctx.clone();
        self.jobs.tilt_picture.want(cx.workers, "Mapping the error", inputs, move |inputs, _| Ok(inputs.picture(&ctx)));
    }

    /// Asks for the chosen foot to be baked at a range of settings, for each method that the first plot shows.
    fn want_sweeps(&mut self, cx: &mut Context, baked: &Arc<Baked>) {
        let foot = self.display.chosen_foot;
        let sweep_of = |method: Method| Sweep::new(method, &self.choices.settings);
        let mut want = |method: Method, sweep: Sweep| {
            let inputs = SweepInputs { prepared: ByIdentity::of(&baked.prepared), foot, sweep };
            self.jobs.sweeps.job_mut(method).want(cx.workers, "Trying other settings", inputs, SweepInputs::trials);
        };

        if self.display.sweep_plot == SweepPlot::DirectionCurve {
            want(Method::Directions, sweep_of(Method::Directions).unscored());
            return;
        }
        for method in Method::ALL {
            want(method, sweep_of(method));
        }
        let inputs = FootInputs { baked: ByIdentity::of(baked), foot };
        self.jobs.own_trial.want(cx.workers, "Trying unseen poses", inputs, FootInputs::trial);
    }

    /// Asks for the feet's vertices to be coloured by how far following their dominant bones alone misplaces them.
    fn want_heat_map(&mut self, cx: &mut Context, prepared: &Arc<Prepared>) {
        self.jobs.rigid_error.want(
            cx.workers,
            "Measuring the weights",
            ByIdentity::of(prepared),
            |prepared, progress| RigidError::measure(&prepared.baker, progress),
        );
        let Some(error) = self.jobs.rigid_error.last() else { return };

        let held_top_mm = cx.heat_scales.held_top("rigid error", Some(error.worst_mm));
        let inputs = HeatMapInputs { error: ByIdentity::of(error), held_top_mm };
        self.jobs
            .heat_map
            .want(cx.workers, "Painting", inputs, |inputs, _| Ok(HeatMap::new(&inputs.error, inputs.held_top_mm)));
    }
}
