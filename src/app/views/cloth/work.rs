//! The Cloth view's background jobs, and the inputs that each follows.
//!
//! Each `want_` method is called at every repaint, and starts its job only when the inputs have changed. The
//! **binding** is the garment with its cloth map. A **recording** is the cloth's physics through one clip. The **clip
//! measures** are the garment's errors at every frame of a clip.

use std::sync::Arc;

use super::display::Display;
use super::results::{Binding, HeatScale, RegionColours, ShownFrame};
use crate::app::context::Context;
use crate::app::jobs::{ByIdentity, Job};
use crate::cloth::bake::candidates::{Candidate, likeliest_first};
use crate::cloth::study::clip_measures::ClipMeasures;
use crate::cloth::study::frame::{ActorScaling, ClothFrame, Driver};
use crate::cloth::study::heat::HeatMap;
use crate::cloth::study::measure::Mode;
use crate::cloth::study::simulation::Recording;
use crate::cloth::study::sizes::{SizePoint, size_curve};
use crate::cloth::{ClothSettings, ClothStudy, MovingError, SimSettings};
use crate::project::cloth::study_on_rig;
use crate::rig::{Clip, Pose, Rig};
use crate::{Progress, Result};

#[derive(Default)]
pub(super) struct Jobs {
    /// The rig's meshes, the likeliest garment first.
    pub candidates: Job<(), Vec<Candidate>>,
    pub binding: Job<ClothSettings, Binding>,
    pub moving_error: Job<ByIdentity<Binding>, Option<MovingError>>,
    pub recording: Job<RecordingInputs, Recording>,
    pub frame: Job<FrameInputs, ShownFrame>,
    pub clip_measures: Job<ClipMeasuresInputs, ClipMeasures>,
    pub size_curve: Job<SizeCurveInputs, Vec<SizePoint>>,
}

impl Jobs {
    pub fn want_candidates(&mut self, cx: &mut Context) {
        let rig = Arc::clone(cx.rig);
        self.candidates.want(cx.workers, "Looking for garments", (), move |(), _| Ok(likeliest_first(&rig)));
    }

    /// Asks for the position error in all the chosen clips.
    pub fn want_moving_error(&mut self, cx: &mut Context, binding: &Arc<Binding>) {
        self.moving_error.want(cx.workers, "Following every clip", ByIdentity::of(binding), |binding, progress| {
            binding.study().moving_error(progress)
        });
    }

    /// Asks for the meshes that `settings` names to be found and bound.
    pub fn want_binding(&mut self, cx: &mut Context, settings: ClothSettings) {
        let file = Arc::clone(&cx.document.file);
        let forward = cx.document.forward;
        self.binding.want(cx.workers, "Binding the cloth", settings, move |settings, progress| {
            study_on_rig(&file, settings, progress).map(|cloth| Binding::new(cloth, forward))
        });
    }

    /// Asks for the garment to be simulated through the timeline's clip. Returns the newest recording if it is of this
    /// clip, with the garment that it moves. Both may be of older settings.
    pub fn want_recording(
        &mut self,
        cx: &mut Context,
        binding: &Arc<Binding>,
        settings: SimSettings,
    ) -> Option<MovingGarment> {
        let clip = cx.timeline.motion.clip_index();
        let inputs = RecordingInputs { binding: ByIdentity::of(binding), clip, settings };
        self.recording.want(cx.workers, "Simulating", inputs, RecordingInputs::run);

        let newest = self.recording.last_finished().filter(|newest| newest.inputs.clip == clip)?;
        Some(MovingGarment { binding: newest.inputs.binding.clone(), recording: Some(ByIdentity::of(&newest.result)) })
    }

    /// Asks for the garment to be rebuilt at the timeline's time, to draw it.
    pub fn want_frame(&mut self, cx: &mut Context, garment: MovingGarment, display: &Display) {
        let heat_scale = display.heat_map.map(|heat_map| self.heat_scale(cx, &garment, heat_map)).unwrap_or_default();
        let inputs = FrameInputs {
            heat_scale,
            garment,
            actor_scaling: display.actor_scaling(),
            pose: ByIdentity::of(cx.pose),
            seconds: cx.timeline.seconds,
            heat_map: display.heat_map,
            region_colours: RegionColours { tight: cx.colours.tight, cloth: cx.colours.cloth },
        };
        self.frame.want(cx.workers, "Rebuilding", inputs, |inputs, _| inputs.run());
    }

    /// Each garment holds its own scales. Max distances and cloth weights have steady ramps without that.
    fn heat_scale(&self, cx: &mut Context, garment: &MovingGarment, heat_map: HeatMap) -> HeatScale {
        let heat_map = heat_map.in_mode(if garment.recording.is_some() { Mode::Simulated } else { Mode::Skinned });
        let render = &garment.binding.study().settings().render;
        let is_this_garment = |other: &MovingGarment| other.binding.study().settings().render == *render;
        let name = format!("{heat_map:?} of {render}");

        match heat_map {
            HeatMap::MaxDistance | HeatMap::ClothWeight => HeatScale::default(),
            HeatMap::Measure(measure) => {
                let last = self.clip_measures.last_finished().filter(|last| is_this_garment(&last.inputs.garment));
                let worst_in_clip = last.and_then(|last| last.result.error(measure)).map(|error| error.worst);
                HeatScale { held_top: cx.heat_scales.held_top(&name, worst_in_clip), worst_in_clip }
            }
            HeatMap::Height | HeatMap::Extrapolation => {
                let last = self.frame.last_finished().filter(|last| is_this_garment(&last.inputs.garment));
                let heat = last.and_then(|last| last.result.heat.as_ref()).filter(|heat| heat.heat_map == heat_map);
                let held_top = cx.heat_scales.held_top(&name, heat.map(|heat| heat.range.worst));
                HeatScale { held_top, worst_in_clip: None }
            }
        }
    }

    /// Asks for the garment to be measured through the timeline's clip, for the cards and plots.
    pub fn want_clip_measures(&mut self, cx: &mut Context, garment: MovingGarment, actor_scaling: ActorScaling) {
        let inputs = ClipMeasuresInputs { garment, actor_scaling, clip: cx.timeline.motion.clip_index() };
        self.clip_measures.want(cx.workers, "Following the clip", inputs, ClipMeasuresInputs::run);
    }

    /// Asks for the render mesh's position error through the timeline's clip, on proxies of several sizes.
    pub fn want_size_curve(&mut self, cx: &mut Context, binding: &Arc<Binding>) {
        let rig = Arc::clone(cx.rig);
        let binding = Arc::clone(binding);
        let settings = ClothSettings { sim: None, proxy_vertices: None, ..binding.study().settings().clone() };
        let inputs = SizeCurveInputs { settings, clip: cx.timeline.motion.clip_index() };
        self.size_curve.want(cx.workers, "Trying other proxies", inputs, move |inputs, progress| {
            size_curve(&binding.study().garment().prepared, clip_at(&rig, inputs.clip), progress)
        });
    }

    /// The study of the newest binding, which may be of older settings.
    pub fn last_study(&self) -> Option<&ClothStudy> {
        self.binding.last().map(|binding| binding.study())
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
        let study = self.binding.study();
        study.simulate(clip_at(study.rig(), self.clip), &self.settings, progress)
    }
}

/// A garment, and the recording that moves it. With none, the skeleton does.
#[derive(Clone, PartialEq)]
pub(super) struct MovingGarment {
    binding: ByIdentity<Binding>,
    recording: Option<ByIdentity<Recording>>,
}

impl MovingGarment {
    pub fn skinned(binding: &Arc<Binding>) -> Self {
        Self { binding: ByIdentity::of(binding), recording: None }
    }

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
    actor_scaling: ActorScaling,
    pose: ByIdentity<Pose>,
    seconds: f32,
    heat_map: Option<HeatMap>,
    heat_scale: HeatScale,
    region_colours: RegionColours,
}

impl FrameInputs {
    fn run(&self) -> Result<ShownFrame> {
        let binding = &self.garment.binding;
        let pose = Pose::clone(&self.pose);
        let frame =
            ClothFrame::new(binding.study().garment(), pose, self.seconds, self.garment.driver(), self.actor_scaling)?;
        Ok(ShownFrame::new(Arc::clone(binding.shared()), frame, self.heat_map, self.heat_scale, self.region_colours))
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct ClipMeasuresInputs {
    garment: MovingGarment,
    actor_scaling: ActorScaling,
    clip: Option<usize>,
}

impl ClipMeasuresInputs {
    fn run(&self, progress: &Progress) -> Result<ClipMeasures> {
        let study = self.garment.binding.study();
        let clip = clip_at(study.rig(), self.clip);
        ClipMeasures::new(study.garment(), clip, self.garment.driver(), self.actor_scaling, progress)
    }
}

/// The inputs leave out the proxy's size, so moving its slider does not redo the curve.
#[derive(Clone, PartialEq)]
pub(super) struct SizeCurveInputs {
    settings: ClothSettings,
    clip: Option<usize>,
}
