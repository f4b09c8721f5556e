//! The timeline: which clip or still pose the rig is in, at what time, and the pose that results.

mod clip_list;
mod controls;
mod lanes;
mod ruler;

use std::sync::Arc;

use glam::Mat4;

pub(super) use self::lanes::Lane;
pub(super) use self::ruler::WorstMark;
use crate::app::ui::widgets::SearchList;
use crate::rig::travel::{BodyCentre, Travel};
use crate::rig::{Clip, FRAMES_PER_SECOND, HandPose, Pose, Rig};

/// After a stall, playback moves on by no more than this.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

/// What poses the rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motion {
    Rest,
    Bind,
    /// One of the rig's clips.
    Clip(usize),
    /// The Sole view's own clip, which rolls each foot from heel to toe.
    BuiltInStep,
}

impl Motion {
    pub fn clip_index(self) -> Option<usize> {
        match self {
            Self::Clip(index) => Some(index),
            Self::Rest | Self::Bind | Self::BuiltInStep => None,
        }
    }

    /// The clip that this plays, unless it is a still pose.
    pub fn clip<'a>(self, rig: &'a Rig, built_in_step: Option<&'a Clip>) -> Option<&'a Clip> {
        match self {
            Self::Rest | Self::Bind => None,
            Self::Clip(index) => rig.clips.get(index),
            Self::BuiltInStep => built_in_step,
        }
    }

    /// The motion to show when a rig opens: a clip with "walk" in its name, or else the first clip, or else the rest
    /// pose.
    fn first_shown(rig: &Rig) -> Self {
        let walk = rig.clips.iter().position(|clip| clip.name.to_lowercase().contains("walk"));
        match walk {
            Some(walk) => Self::Clip(walk),
            None if rig.clips.is_empty() => Self::Rest,
            None => Self::Clip(0),
        }
    }
}

/// The times that a motion covers, in seconds. Both are zero for a still pose.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    start: f32,
    end: f32,
}

impl Span {
    fn can_play(self) -> bool {
        self.end > self.start
    }
}

/// Something that holds only while the timeline stays on one motion.
#[derive(Clone, Copy)]
struct OfMotion<T> {
    motion: Motion,
    value: T,
}

pub(super) struct Timeline {
    rig: Arc<Rig>,
    pub motion: Motion,
    pub seconds: f32,
    pub is_playing: bool,
    built_in_step: Option<Arc<Clip>>,
    /// Seconds of the clip to each real second.
    speed: f32,
    loops: bool,
    loop_range: Option<OfMotion<Span>>,
    travel: Option<OfMotion<Travel>>,
    /// The list of clips, while it is open.
    clip_list: Option<SearchList>,
    pose: Arc<Pose>,
}

impl Timeline {
    /// Starts paused, on a walk if there is one.
    pub fn new(rig: &Arc<Rig>) -> Self {
        let mut timeline = Self {
            rig: Arc::clone(rig),
            motion: Motion::first_shown(rig),
            seconds: 0.0,
            is_playing: false,
            built_in_step: None,
            speed: 1.0,
            loops: true,
            loop_range: None,
            travel: None,
            clip_list: None,
            pose: Arc::new(rig.rest_pose()),
        };
        timeline.rewind();
        timeline
    }

    /// A timeline for a reloaded rig, at the same time and in the clip of the same name. If that clip is gone, it takes
    /// the motion that the rig would open on.
    pub fn continued_in(&self, rig: &Arc<Rig>) -> Self {
        let mut motion = self.motion;
        let mut loop_range = self.own_loop_range();
        if let Motion::Clip(index) = self.motion {
            let name = &self.rig.clips[index].name;
            motion = match rig.clips.iter().position(|clip| clip.name == *name) {
                Some(same_clip) => Motion::Clip(same_clip),
                None => {
                    loop_range = None;
                    Motion::first_shown(rig)
                }
            };
        }

        Self {
            motion,
            seconds: self.seconds,
            is_playing: self.is_playing,
            speed: self.speed,
            loops: self.loops,
            loop_range: loop_range.map(|value| OfMotion { motion, value }),
            ..Self::new(rig)
        }
    }

    /// Sets the clip that [`Motion::BuiltInStep`] plays.
    pub fn set_built_in_step(&mut self, clip: Arc<Clip>) {
        self.built_in_step = Some(clip);
    }

    fn clip(&self) -> Option<&Clip> {
        self.motion.clip(&self.rig, self.built_in_step.as_deref())
    }

    fn span(&self) -> Span {
        match self.clip() {
            Some(clip) => Span { start: clip.start_seconds(), end: clip.end_seconds() },
            None => Span { start: 0.0, end: 0.0 },
        }
    }

    fn own_loop_range(&self) -> Option<Span> {
        self.loop_range.filter(|range| range.motion == self.motion).map(|range| range.value)
    }

    /// What playback covers: the loop range, or else the whole motion.
    fn played_span(&self) -> Span {
        let whole = self.span();
        let range = self.own_loop_range().unwrap_or(whole);
        let within = Span { start: range.start.max(whole.start), end: range.end.min(whole.end) };
        if within.can_play() { within } else { whole }
    }

    /// A range that holds nothing is ignored.
    fn set_loop_range(&mut self, range: Span) {
        if range.can_play() {
            self.loop_range = Some(OfMotion { motion: self.motion, value: range });
        }
    }

    /// Starts the loop at the present time. An end that is no later goes back to the motion's.
    pub fn loop_from_here(&mut self) {
        let end = self.played_span().end;
        self.set_loop_range(Span { start: self.seconds, end: if end > self.seconds { end } else { self.span().end } });
    }

    /// Ends the loop at the present time. A start that is no earlier goes back to the motion's.
    pub fn loop_to_here(&mut self) {
        let start = self.played_span().start;
        let start = if start < self.seconds { start } else { self.span().start };
        self.set_loop_range(Span { start, end: self.seconds });
    }

    pub fn loop_whole_clip(&mut self) {
        self.loop_range = None;
    }

    /// The clip's own frames a second, or the rate that errors are measured at if it has none.
    fn frame_rate(&self) -> f32 {
        self.clip().and_then(|clip| clip.own_rate).unwrap_or(FRAMES_PER_SECOND)
    }

    /// The time of the clip's own frame that is nearest to `seconds`.
    fn on_frame(&self, seconds: f32) -> f32 {
        (seconds * self.frame_rate()).round() / self.frame_rate()
    }

    /// How the motion moves the body. It is worked out once for each motion that is chosen.
    pub fn travel(&mut self, centre: &BodyCentre) -> Travel {
        let known = self.travel.filter(|travel| travel.motion == self.motion).map(|travel| travel.value);
        let value = known.unwrap_or_else(|| centre.travel(&self.rig, self.clip()));
        self.travel = Some(OfMotion { motion: self.motion, value });
        value
    }

    /// Changes to another motion, from its start. Playback goes on.
    fn change_to(&mut self, motion: Motion) {
        if motion != self.motion {
            self.motion = motion;
            self.seconds = self.span().start;
        }
    }

    /// Changes to the clip that is `offset` places on in the rig's list, round its ends.
    pub fn change_clip_by(&mut self, offset: isize) {
        let clip_count = self.rig.clips.len() as isize;
        if clip_count == 0 {
            return;
        }
        let outside_the_list = if offset > 0 { -1 } else { 0 };
        let present = self.motion.clip_index().map_or(outside_the_list, |clip| clip as isize);
        self.change_to(Motion::Clip((present + offset).rem_euclid(clip_count) as usize));
    }

    /// Pauses at this time, or at the nearest that the motion has.
    pub fn seek(&mut self, seconds: f32) {
        let span = self.span();
        self.seconds = seconds.min(span.end).max(span.start);
        self.is_playing = false;
    }

    /// Pauses at `seconds` in the rig's clip with this index. `None` means the rest pose.
    pub fn go_to(&mut self, clip: Option<usize>, seconds: f32) {
        self.motion = clip.map_or(Motion::Rest, Motion::Clip);
        self.seek(seconds);
    }

    /// Pauses at the start of the rig's clip with this index. `None` means the rest pose.
    pub fn go_to_start_of(&mut self, clip: Option<usize>) {
        self.go_to(clip, 0.0);
        self.rewind();
    }

    /// Pauses at the motion's start, which may be before zero or after it.
    pub fn rewind(&mut self) {
        self.seek(self.span().start);
    }

    pub fn go_to_start_of_loop(&mut self) {
        self.seek(self.played_span().start);
    }

    pub fn go_to_end_of_loop(&mut self) {
        self.seek(self.played_span().end);
    }

    /// Pauses `frame_count` of the clip's own frames after the one nearest the current time. A negative count steps
    /// back.
    pub fn step(&mut self, frame_count: f32) {
        self.seek(self.on_frame(self.seconds + frame_count / self.frame_rate()));
    }

    /// Pauses if playing, and otherwise plays, unless the pose is a still one. At the end of a clip or its loop range it
    /// plays from the start.
    pub fn play_or_pause(&mut self) {
        let span = self.played_span();
        self.is_playing = !self.is_playing && span.can_play();
        if self.is_playing && self.seconds >= span.end {
            self.seconds = span.start;
        }
    }

    /// The pose as of the last [`Self::advance`].
    pub fn pose(&self) -> Arc<Pose> {
        Arc::clone(&self.pose)
    }

    /// Moves time on if playing, and returns the pose: the same `Arc` for as long as the pose is the same. If the new
    /// pose is not finite, the previous pose is kept.
    pub fn advance(&mut self, ctx: &egui::Context, hand_pose: Option<&HandPose>) -> Arc<Pose> {
        if !self.span().can_play() {
            self.is_playing = false;
        }
        if self.is_playing {
            let real_seconds = ctx.input(|input| input.stable_dt).min(LONGEST_FRAME_SECONDS);
            self.play_for(real_seconds);
            ctx.request_repaint();
        }

        let mut pose = self.current_pose();
        if let Some(hand_pose) = hand_pose {
            hand_pose.apply(&self.rig.skeleton, &mut pose);
        }
        if pose != *self.pose && pose.world_from_node.iter().all(Mat4::is_finite) {
            self.pose = Arc::new(pose);
        }
        self.pose()
    }

    /// Moves time on at the playback speed. Past the end, playback loops or stops.
    fn play_for(&mut self, real_seconds: f32) {
        let Span { start, end } = self.played_span();
        self.seconds = self.seconds.max(start) + self.speed * real_seconds;

        let is_past_end = self.seconds > end;
        if is_past_end && self.loops {
            self.seconds = start + (self.seconds - start) % (end - start);
        } else if is_past_end {
            self.seconds = end;
            self.is_playing = false;
        }
    }

    fn current_pose(&self) -> Pose {
        match self.clip() {
            Some(clip) => self.rig.pose(clip, self.seconds),
            None if self.motion == Motion::Bind => self.rig.bind_pose(),
            None => self.rig.rest_pose(),
        }
    }
}
