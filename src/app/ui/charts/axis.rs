//! An axis of a plot: its scale, its ticks and their labels.
//!
//! A *value* is in the axis's own unit. A *position* is where the plot draws it, which on a
//! logarithmic axis is the value's logarithm.

use egui_plot::{GridInput, GridMark};

use crate::text::{decimals_to_show, round_step};

/// A logarithmic axis shows smaller values, zero among them, at this floor.
const LOG_FLOOR: f64 = 0.001;
/// A logarithmic axis also gets ticks at 3, 30, 300 and so on when the wanted gap between ticks is under this many
/// decades (powers of ten).
const DECADES_FOR_TICKS_AT_THREES: f64 = 0.55;
/// Under this many, it gets them at 2, 5, 20, 50 and so on.
const DECADES_FOR_TICKS_AT_TWOS: f64 = 0.36;
/// A logarithmic axis that is zoomed to under this many decades gets evenly spaced values as ticks.
const DECADES_FOR_EVEN_TICKS: f64 = 0.8;
/// The most multiples of a step that are listed, which bounds the work on an absurd range.
const MOST_STEPS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Count,
    /// Linear, with no tick farther from zero than `most_degrees`.
    Angle {
        most_degrees: f64,
    },
    Logarithmic,
}

#[derive(Clone, Copy)]
pub(crate) struct Axis {
    /// The quantity and its unit.
    pub(super) label: &'static str,
    scale: Scale,
}

impl Axis {
    pub const SECONDS: Self = Self::linear("time (s)");

    pub const fn linear(label: &'static str) -> Self {
        Self { label, scale: Scale::Linear }
    }

    /// For whole numbers.
    pub const fn count(label: &'static str) -> Self {
        Self { label, scale: Scale::Count }
    }

    /// For angles from minus `most_degrees` to `most_degrees`.
    pub const fn angle(label: &'static str, most_degrees: f64) -> Self {
        Self { label, scale: Scale::Angle { most_degrees } }
    }

    pub const fn log(label: &'static str) -> Self {
        Self { label, scale: Scale::Logarithmic }
    }

    /// What follows a value: the label, unless that lists several units, which the series' names then give.
    pub(super) fn unit(self) -> &'static str {
        if self.is_count() || self.label.contains(',') { "" } else { self.label }
    }

    pub(super) fn is_log(self) -> bool {
        self.scale == Scale::Logarithmic
    }

    pub(super) fn is_count(self) -> bool {
        self.scale == Scale::Count
    }

    pub(super) fn position_of(self, value: f64) -> f64 {
        if self.is_log() { value.max(LOG_FLOOR).log10() } else { value }
    }

    pub(super) fn value_at(self, position: f64) -> f64 {
        if self.is_log() { 10_f64.powf(position) } else { position }
    }

    /// A tick's value, with just enough decimals. The floor of a logarithmic axis gets "≤", since it also stands for
    /// all smaller values.
    pub(super) fn tick_label(self, tick: GridMark) -> String {
        let value = self.value_at(tick.value);
        if !self.is_log() {
            let decimals = decimals_to_show(tick.step_size);
            return format!("{value:.decimals$}");
        }

        let decimals = decimals_to_show(value * tick.step_size.min(1.0));
        // The factor allows for rounding.
        let is_floor = value < 1.0001 * LOG_FLOOR;
        let sign = if is_floor { "≤" } else { "" };
        format!("{sign}{value:.decimals$}")
    }

    /// Roughly `wanted_count` ticks at round values, among the positions in sight.
    pub(super) fn ticks(self, in_sight: &GridInput, wanted_count: f64) -> Vec<GridMark> {
        let (mut low, mut high) = in_sight.bounds;
        let width_in_sight = high - low;
        if let Scale::Angle { most_degrees } = self.scale {
            low = low.max(-most_degrees);
            high = high.min(most_degrees);
        }

        let rough_step = (high - low) / wanted_count;
        if self.is_log() && high - low < DECADES_FOR_EVEN_TICKS {
            return self.even_ticks(low, high, wanted_count);
        }
        let step = match self.scale {
            Scale::Linear => round_step(rough_step),
            Scale::Count => round_step(rough_step).max(1.0),
            Scale::Angle { most_degrees } if width_in_sight < most_degrees => round_step(rough_step),
            // Ticks at half the greatest angle have room only while the angles fill over two thirds of the plot.
            Scale::Angle { most_degrees } if width_in_sight < 3.0 * most_degrees => most_degrees / 2.0,
            Scale::Angle { most_degrees } => most_degrees,
            Scale::Logarithmic => rough_step.ceil(),
        };

        let mut positions = multiples_spanning(step, low, high);
        if self.is_log() {
            let between_decades: &[f64] = if rough_step < DECADES_FOR_TICKS_AT_TWOS {
                &[2.0, 5.0]
            } else if rough_step < DECADES_FOR_TICKS_AT_THREES {
                &[3.0]
            } else {
                &[]
            };
            for decade in positions.clone() {
                positions.extend(between_decades.iter().map(|factor| decade + factor.log10()));
            }
            // No tick goes under the floor. The factor keeps the floor's own tick, however it is rounded.
            positions.retain(|&position| self.value_at(position) >= 0.9 * LOG_FLOOR);
        }
        positions.retain(|position| (low..=high).contains(position));

        positions.into_iter().map(|position| GridMark { value: position, step_size: step }).collect()
    }

    /// Ticks at evenly spaced values, between two positions on a logarithmic axis.
    fn even_ticks(self, low: f64, high: f64, wanted_count: f64) -> Vec<GridMark> {
        let [least, most] = [low, high].map(|position| self.value_at(position));
        let step = round_step((most - least) / wanted_count);
        let mut ticks = Vec::new();
        for value in multiples_spanning(step, least, most) {
            if (least.max(LOG_FLOOR)..=most).contains(&value) {
                ticks.push(GridMark { value: self.position_of(value), step_size: step / value });
            }
        }
        ticks
    }
}

/// The multiples of `step`, from the last that is not over `low` to the first that is not under `high`.
fn multiples_spanning(step: f64, low: f64, high: f64) -> Vec<f64> {
    let first = (low / step).floor() as i64;
    let last = (high / step).ceil() as i64;
    (first..=last).take(MOST_STEPS).map(|multiple| multiple as f64 * step).collect()
}
