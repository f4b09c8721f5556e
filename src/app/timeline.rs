//! What is playing, and where.

use std::sync::Arc;

use egui::Ui;

use super::ui::widgets::{self, Choice, with_accessible_name};
use crate::rig::{Clip, FRAMES_PER_SECOND, Pose, Rig};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motion {
    Rest,
    Bind,
    Clip(usize),
    /// The Sole view's built-in step.
    BuiltInStep,
}

impl Motion {
    #[deprecated(note = "use Motion::BuiltInStep")]
    #[allow(non_upper_case_globals)]
    pub const HeelToToe: Self = Self::BuiltInStep;

    pub fn clip_index(self) -> Option<usize> {
        if let Self::Clip(index) = self { Some(index) } else { None }
    }

    pub fn clip<'a>(self, rig: &'a Rig, heel_to_toe: Option<&'a Clip>) -> Option<&'a Clip> {
        if self == Self::BuiltInStep { heel_to_toe } else { rig.clips.get(self.clip_index()?) }
    }
}

pub(super) struct Timeline {
    rig: Arc<Rig>,
    pub motion: Motion,
    pub seconds: f32,
    pub is_playing: bool,
    #[deprecated(note = "use timeline.set_built_in_step(clip)")]
    pub heel_to_toe: Option<Arc<Clip>>,
    speed: f32,
    loops: bool,
    pose: Arc<Pose>,
}

#[allow(deprecated)]
impl Timeline {
    pub fn set_built_in_step(&mut self, clip: Arc<Clip>) {
        self.heel_to_toe = Some(clip);
    }

    /// Starts paused, on a walk if there is one.
    pub fn new(rig: &Arc<Rig>) -> Self {
        let walk = rig.clips.iter().position(|clip| clip.name.to_lowercase().contains("walk"));
        let motion = walk.or((!rig.clips.is_empty()).then_some(0)).map_or(Motion::Rest, Motion::Clip);
        let mut timeline = Self {
            rig: Arc::clone(rig),
            motion,
            seconds: 0.0,
            is_playing: false,
            heel_to_toe: None,
            speed: 1.0,
            loops: true,
            pose: Arc::new(rig.rest_pose()),
        };
        timeline.seek(0.0);
        timeline
    }

    /// Carries on with the same clip, by name, in a rig that was read again.
    pub fn continued_in(&self, rig: &Arc<Rig>) -> Self {
        let fresh = Self::new(rig);
        let same_clip =
            |index: usize| rig.clips.iter().position(|clip| clip.name == self.rig.clips[index].name).map(Motion::Clip);
        let motion = self.motion.clip_index().map_or(Some(self.motion), same_clip).unwrap_or(fresh.motion);
        Self {
            motion,
            seconds: self.seconds,
            is_playing: self.is_playing,
            speed: self.speed,
            loops: self.loops,
            ..fresh
        }
    }

    fn clip(&self) -> Option<&Clip> {
        self.motion.clip(&self.rig, self.heel_to_toe.as_deref())
    }

    fn span(&self) -> (f32, f32) {
        self.clip().map_or((0.0, 0.0), |clip| (clip.start_seconds(), clip.end_seconds()))
    }

    /// Pauses at this time.
    pub fn seek(&mut self, seconds: f32) {
        let (start, end) = self.span();
        (self.seconds, self.is_playing) = (seconds.min(end).max(start), false);
    }

    /// Pauses in this clip; `None` is the rest pose.
    pub fn go_to(&mut self, clip: Option<usize>, seconds: f32) {
        self.motion = clip.map_or(Motion::Rest, Motion::Clip);
        self.seek(seconds);
    }

    pub fn step(&mut self, frames: f32) {
        self.seek(((self.seconds * FRAMES_PER_SECOND).round() + frames) / FRAMES_PER_SECOND);
    }

    pub fn play_or_pause(&mut self) {
        let (start, end) = self.span();
        self.is_playing = !self.is_playing && end > start;
        if self.is_playing && self.seconds >= end {
            self.seconds = start;
        }
    }

    /// The pose as of the last [`Self::advance`].
    pub fn pose(&self) -> Arc<Pose> {
        Arc::clone(&self.pose)
    }

    /// Moves time on, and returns the pose: the same `Arc` for as long as the pose is the same.
    pub fn advance(&mut self, ctx: &egui::Context) -> Arc<Pose> {
        let (start, end) = self.span();
        self.is_playing &= end > start;
        if self.is_playing {
            self.seconds += self.speed * ctx.input(|input| input.stable_dt).min(0.25);
            if self.seconds > end {
                (self.seconds, self.is_playing) =
                    if self.loops { (start + (self.seconds - start) % (end - start), true) } else { (end, false) };
            }
            ctx.request_repaint();
        }
        let pose = match self.clip() {
            Some(clip) => self.rig.pose(clip, self.seconds),
            None if self.motion == Motion::Bind => self.rig.bind_pose(),
            None => self.rig.rest_pose(),
        };
        if pose != *self.pose && pose.world_from_node.iter().all(glam::Mat4::is_finite) {
            self.pose = Arc::new(pose);
        }
        self.pose()
    }

    /// `extra` is the active view's own motion, if it has one.
    pub fn show(&mut self, ui: &mut Ui, extra: Option<Motion>) {
        let label = |motion: Motion| match motion {
            Motion::Rest => "Rest pose".to_owned(),
            Motion::Bind => "Bind pose".to_owned(),
            Motion::BuiltInStep => "Heel to toe (built in)".to_owned(),
            Motion::Clip(index) => self.rig.clips[index].name.clone(),
        };
        let motions: Vec<Choice<Motion>> = [Motion::Rest]
            .into_iter()
            .chain(extra)
            .chain((0..self.rig.clips.len()).map(Motion::Clip))
            .map(|motion| Choice::new(motion, label(motion)))
            .collect();
        ui.horizontal(|ui| {
            let before = self.motion;
            with_accessible_name(widgets::drop_down(ui, "clip", 190.0, &mut self.motion, &motions), "Clip");
            let (start, end) = self.span();
            if self.motion != before {
                self.seconds = start;
            }
            ui.add_enabled_ui(end > start, |ui| self.transport(ui, start, end));
        });
    }

    fn transport(&mut self, ui: &mut Ui, start: f32, end: f32) {
        const RIGHT_OF_SCRUBBER: f32 = 305.0;
        let mut sign = |sign: &str, name: &str| {
            with_accessible_name(ui.add_sized([30.0, 20.0], egui::Button::new(sign)), name).clicked()
        };
        if sign("⏮", "Previous frame") {
            self.step(-1.0);
        }
        let (play_sign, play_name) = if self.is_playing { ("⏸", "Pause") } else { ("▶", "Play") };
        if sign(play_sign, play_name) {
            self.play_or_pause();
        }
        if sign("⏭", "Next frame") {
            self.step(1.0);
        }
        ui.spacing_mut().slider_width = (ui.available_width() - RIGHT_OF_SCRUBBER).max(60.0);
        let mut seconds = self.seconds;
        if with_accessible_name(
            ui.add(
                egui::Slider::new(&mut seconds, start..=end.max(start + 1e-3))
                    .clamping(egui::SliderClamping::Edits)
                    .smart_aim(false)
                    .show_value(false),
            ),
            "Time",
        )
        .changed()
        {
            self.seek(seconds);
        }
        let frame = (self.seconds * FRAMES_PER_SECOND + 1e-3) as usize;
        ui.add_sized(
            [170.0, 20.0],
            egui::Label::new(format!("{:.3} / {end:.3} s, frame {frame}", self.seconds)).truncate(),
        );
        with_accessible_name(
            ui.add_sized(
                [52.0, 20.0],
                egui::DragValue::new(&mut self.speed).range(0.05..=4.0).speed(0.01).fixed_decimals(2).suffix("×"),
            ),
            "Playback speed",
        );
        widgets::toggle(ui, &mut self.loops, "Loop", "Start again at the end of the clip");
    }
}
