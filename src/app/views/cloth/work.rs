//! The Cloth view's background jobs, and the inputs that each follows.

use std::sync::Arc;

use super::display::Display;
use super::results::{Binding, ShownFrame};
use crate::app::context::Context;
use crate::app::jobs::{ByIdentity, Job};
use crate::cloth::study::frame::{ClothFrame, Driver, Scales};
use crate::cloth::study::heat::HeatMap;
use crate::cloth::study::simulate::Recording;
use crate::cloth::study::sizes::{SizePoint, size_curve};
use crate::cloth::study::track::Track;
use crate::cloth::{ClothSettings, ClothStudy, SimSettings};
use crate::project::cloth::{self, MeshSource};
use crate::rig::{Clip, Pose, Rig};
use crate::{Progress, Result};

#[derive(Default)]
pub(super) struct Jobs {
    pub binding: Job<ClothSettings, Binding>,
    pub recording: Job<RecordingInputs, Recording>,
    pub frame: Job<FrameInputs, ShownFrame>,
    pub track: Job<TrackInputs, Track>,
    pub size_curve: Job<SizeCurveInputs, Vec<SizePoint>>,
}

impl Jobs {
    pub fn want_binding(&mut self, cx: &mut Context, settings: ClothSettings) {
        let file = Arc::clone(&cx.document.file);
        self.binding.want(cx.workers, "Binding the cloth", settings, move |settings, progress| {
            cloth::study(MeshSource::RigOrFiles(&file), settings, progress).map(Binding::new)
        });
    }

    /// Gives the newest recording, if it is of this garment in the timeline's clip. Its settings may be older.
    pub fn want_recording(
        &mut self,
        cx: &mut Context,
        binding: &Arc<Binding>,
        settings: SimSettings,
    ) -> Option<ByIdentity<Recording>> {
        let binding = ByIdentity::of(binding);
        let clip = cx.timeline.motion.clip_index();
        let inputs = RecordingInputs { binding: binding.clone(), clip, settings };
        self.recording.want(cx.workers, "Simulating", inputs, RecordingInputs::run);

        let newest = self.recording.last_finished()?;
        if newest.inputs.binding != binding || newest.inputs.clip != clip {
            return None;
        }
        Some(ByIdentity::of(&newest.result))
    }

    /// With no recording, the skeleton moves the garment.
    pub fn want_frame_and_track(
        &mut self,
        cx: &mut Context,
        binding: &Arc<Binding>,
        recording: Option<ByIdentity<Recording>>,
        display: &Display,
    ) {
        let garment = MovingGarment { binding: ByIdentity::of(binding), recording, scales: display.scales() };

        let frame_inputs = FrameInputs {
            garment: garment.clone(),
            pose: ByIdentity::of(cx.pose),
            seconds: cx.timeline.seconds,
            heat_map: display.heat_map,
        };
        self.frame.want(cx.workers, "Rebuilding", frame_inputs, |inputs, _| inputs.run());

        let track_inputs = TrackInputs { garment, clip: cx.timeline.motion.clip_index() };
        self.track.want(cx.workers, "Following the clip", track_inputs, TrackInputs::run);
    }

    pub fn want_size_curve(&mut self, cx: &mut Context, binding: &Binding) {
        let rig = Arc::clone(cx.rig);
        let render_name = binding.study.settings().render.clone();
        let inputs = SizeCurveInputs { render_name, clip: cx.timeline.motion.clip_index() };
        self.size_curve.want(cx.workers, "Trying other proxies", inputs, move |inputs, progress| {
            size_curve(&rig, &inputs.render_name, clip_at(&rig, inputs.clip), progress)
        });
    }

    pub fn last_study(&self) -> Option<&ClothStudy> {
        self.binding.last().map(|binding| &binding.study)
    }

    /// The newest frame. A failure to bind hides it.
    pub fn last_frame(&self) -> Option<&Arc<ShownFrame>> {
        self.binding.last()?;
        self.frame.last()
    }

    /// The newest track. A failure to bind hides it.
    pub fn last_track(&self) -> Option<&Arc<Track>> {
        self.binding.last()?;
        self.track.last()
    }
}

/// No index stands for the rest pose.
fn clip_at(rig: &Rig, index: Option<usize>) -> Option<&Clip> {
    index.map(|index| &rig.clips[index])
}

#[derive(Clone, PartialEq)]
pub(super) struct RecordingInputs {
    binding: ByIdentity<Binding>,
    clip: Option<usize>,
    settings: SimSettings,
}

impl RecordingInputs {
    fn run(&self, progress: &Progress) -> Result<Recording> {
        let study = &self.binding.study;
        study.simulate(clip_at(study.rig(), self.clip), &self.settings, progress)
    }
}

/// A garment, what moves it, and its scale.
#[derive(Clone, PartialEq)]
struct MovingGarment {
    binding: ByIdentity<Binding>,
    recording: Option<ByIdentity<Recording>>,
    scales: Scales,
}

impl MovingGarment {
    fn driver(&self) -> Driver<'_> {
        match &self.recording {
            Some(recording) => Driver::Simulation(recording),
            None => Driver::Skeleton,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct FrameInputs {
    garment: MovingGarment,
    pose: ByIdentity<Pose>,
    seconds: f32,
    heat_map: Option<HeatMap>,
}

impl FrameInputs {
    fn run(&self) -> Result<ShownFrame> {
        let MovingGarment { binding, recording, scales } = &self.garment;
        let pose = Pose::clone(&self.pose);
        let frame = ClothFrame::new(binding.study.garment(), pose, self.seconds, self.garment.driver(), *scales)?;

        let recording = recording.as_ref().map(|recording| Arc::clone(recording.shared()));
        Ok(ShownFrame::new(Arc::clone(binding.shared()), recording, frame, self.heat_map))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct TrackInputs {
    garment: MovingGarment,
    clip: Option<usize>,
}

impl TrackInputs {
    fn run(&self, progress: &Progress) -> Result<Track> {
        let study = &self.garment.binding.study;
        let clip = clip_at(study.rig(), self.clip);
        Track::new(study.garment(), clip, self.garment.driver(), self.garment.scales, progress)
    }
}

/// The proxy's size is not among them, so moving its slider does not redo the curve.
#[derive(Clone, PartialEq)]
pub(super) struct SizeCurveInputs {
    render_name: String,
    clip: Option<usize>,
}
