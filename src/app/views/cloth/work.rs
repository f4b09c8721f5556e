//! The Cloth view's background jobs, and the inputs that each follows.
//!
//! Each `want_` method is called at every repaint, and starts its job only when the inputs have changed. The
//! **binding** is the garment with its cloth map. A **recording** is the cloth's physics through one clip. The **clip
//! measures** are the garment's errors at every frame of a clip.

use std::sync::Arc;

use super::display::Display;
use super::results::{Binding, ShownFrame};
use crate::app::context::Context;
use crate::app::jobs::{ByIdentity, Job};
use crate::cloth::study::clip_measures::ClipMeasures;
use crate::cloth::study::frame::{ActorScaling, ClothFrame, Driver};
use crate::cloth::study::heat::HeatMap;
use crate::cloth::study::simulate::Recording;
use crate::cloth::study::sizes::{SizePoint, size_curve};
use crate::cloth::{ClothSettings, ClothStudy, SimSettings};
use crate::project::cloth::study_on_rig;
use crate::rig::{Clip, Pose, Rig};
use crate::{Progress, Result};

#[derive(Default)]
pub(super) struct Jobs {
    pub binding: Job<ClothSettings, Binding>,
    pub recording: Job<RecordingInputs, Recording>,
    pub frame: Job<FrameInputs, ShownFrame>,
    pub clip_measures: Job<ClipMeasuresInputs, ClipMeasures>,
    pub size_curve: Job<SizeCurveInputs, Vec<SizePoint>>,
}

impl Jobs {
    /// Asks for the meshes that `settings` names to be found and bound.
    pub fn want_binding(&mut self, cx: &mut Context, settings: ClothSettings) {
        let file = Arc::clone(&cx.document.file);
        self.binding.want(cx.workers, "Binding the cloth", settings, move |settings, progress| {
            study_on_rig(&file, settings, progress).map(Binding::new)
        });
    }

    /// Asks for the garment to be simulated through the timeline's clip. Returns the newest recording if it is of
    /// this garment and this clip, even if it was made with older settings.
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

    /// Asks for two jobs: rebuilding the garment at the timeline's time, to draw it, and measuring it through the
    /// whole clip, for the cards and plots. `recording` moves the garment; if it is `None`, the skeleton does.
    pub fn want_frame_and_clip_measures(
        &mut self,
        cx: &mut Context,
        binding: &Arc<Binding>,
        recording: Option<ByIdentity<Recording>>,
        display: &Display,
    ) {
        let garment =
            MovingGarment { binding: ByIdentity::of(binding), recording, actor_scaling: display.actor_scaling() };

        let frame_inputs = FrameInputs {
            garment: garment.clone(),
            pose: ByIdentity::of(cx.pose),
            seconds: cx.timeline.seconds,
            heat_map: display.heat_map,
        };
        self.frame.want(cx.workers, "Rebuilding", frame_inputs, |inputs, _| inputs.run());

        let clip_inputs = ClipMeasuresInputs { garment, clip: cx.timeline.motion.clip_index() };
        self.clip_measures.want(cx.workers, "Following the clip", clip_inputs, ClipMeasuresInputs::run);
    }

    /// Asks for the render mesh's position error through the timeline's clip, on proxies of several sizes.
    pub fn want_size_curve(&mut self, cx: &mut Context, binding: &Arc<Binding>) {
        let rig = Arc::clone(cx.rig);
        let binding = Arc::clone(binding);
        let render_name = binding.study.settings().render.clone();
        let inputs = SizeCurveInputs { render_name, clip: cx.timeline.motion.clip_index() };
        self.size_curve.want(cx.workers, "Trying other proxies", inputs, move |inputs, progress| {
            size_curve(&rig, &binding.study.garment().render, clip_at(&rig, inputs.clip), progress)
        });
    }

    /// The study of the newest binding, which may be of older settings.
    pub fn last_study(&self) -> Option<&ClothStudy> {
        self.binding.last().map(|binding| &binding.study)
    }

    /// The newest rebuilt frame. `None` if binding has failed.
    pub fn last_frame(&self) -> Option<&Arc<ShownFrame>> {
        self.binding.last()?;
        self.frame.last()
    }

    /// The newest clip measures. `None` if binding has failed.
    pub fn last_clip_measures(&self) -> Option<&Arc<ClipMeasures>> {
        self.binding.last()?;
        self.clip_measures.last()
    }
}

/// The rig's clip at `index`. `None`, in and out, means the rest pose.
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

/// A garment, the recording that moves it if any, and the scale of the character that wears it.
#[derive(Clone, PartialEq)]
struct MovingGarment {
    binding: ByIdentity<Binding>,
    recording: Option<ByIdentity<Recording>>,
    actor_scaling: ActorScaling,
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
        let MovingGarment { binding, recording, actor_scaling } = &self.garment;
        let pose = Pose::clone(&self.pose);
        let frame =
            ClothFrame::new(binding.study.garment(), pose, self.seconds, self.garment.driver(), *actor_scaling)?;

        let recording = recording.as_ref().map(|recording| Arc::clone(recording.shared()));
        Ok(ShownFrame::new(Arc::clone(binding.shared()), recording, frame, self.heat_map))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct ClipMeasuresInputs {
    garment: MovingGarment,
    clip: Option<usize>,
}

impl ClipMeasuresInputs {
    fn run(&self, progress: &Progress) -> Result<ClipMeasures> {
        let study = &self.garment.binding.study;
        let clip = clip_at(study.rig(), self.clip);
        ClipMeasures::new(study.garment(), clip, self.garment.driver(), self.garment.actor_scaling, progress)
    }
}

/// The inputs leave out the proxy's size, so moving its slider does not redo the curve.
#[derive(Clone, PartialEq)]
pub(super) struct SizeCurveInputs {
    render_name: String,
    clip: Option<usize>,
}
