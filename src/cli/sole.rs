//! `rigscope sole`.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;

use super::Outcome;
use super::arguments::SoleArguments;
use super::output::{self, Table};
use super::sole_batch::{Task, plan};
use crate::formats::{RigFile, SoleFile};
use crate::sole::{Baker, FootError, Method, Side};
use crate::text::grouped;
use crate::{Error, Progress, Result};

/// What became of one rig.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    over_max_error: bool,
    feet: Vec<FootReport>,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FootReport {
    name: String,
    side: Side,
    root: String,
    vertex_count: usize,
    points: usize,
    bytes: usize,
    error: FootError,
}

pub(super) fn run(arguments: &SoleArguments) -> Result<Outcome> {
    let tasks = plan(&arguments.rigs, arguments.output.as_deref())?;
    let progress: Vec<Progress> = tasks.iter().map(|_| Progress::default()).collect();
    let reports: Vec<Report> = with_progress_bar(&progress, || {
        tasks
            .par_iter()
            .zip(&progress)
            .with_max_len(1)
            .map(|(task, progress)| report(task, arguments, progress))
            .collect()
    });

    for report in &reports {
        let about = |text: &str| if reports.len() > 1 { format!("{}: {text}", report.file) } else { text.to_owned() };
        report.warnings.iter().for_each(|warning| output::warn(&about(warning)));
        report.advice.iter().for_each(|advice| output::remark("note", &about(advice)));
        report.error.iter().for_each(|error| output::remark("error", error));
        for foot in report.feet.iter().filter(|foot| is_over(foot, arguments)) {
            output::remark(
                "error",
                &about(&format!(
                    "foot \"{}\" is {:.3} mm off the drawn mesh, which is over --max-error",
                    foot.name, foot.error.skinned_mm
                )),
            );
        }
    }
    if arguments.json {
        output::say_json(&serde_json::json!({ "format": "rigscope.sole-report", "version": 1, "rigs": reports }));
    } else {
        print_table(&reports, arguments.settings().method);
    }
    Ok(match () {
        () if reports.iter().any(|report| report.error.is_some()) => Outcome::Failed,
        () if reports.iter().any(|report| report.over_max_error) => Outcome::OverMaxError,
        () => Outcome::Done,
    })
}

fn is_over(foot: &FootReport, arguments: &SoleArguments) -> bool {
    arguments.max_error.is_some_and(|most| foot.error.skinned_mm > most)
}

/// The bar shows only when standard error is a terminal.
fn with_progress_bar<T>(parts: &[Progress], work: impl FnOnce() -> T) -> T {
    let bar = ProgressBar::new(100 * parts.len() as u64).with_style(
        ProgressStyle::with_template("baking {wide_bar} {percent}%").unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    let finished = AtomicBool::new(bar.is_hidden());
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            while !finished.load(Relaxed) {
                bar.set_position(
                    parts.iter().map(|part| (100.0 * part.fraction()) as u64).sum::<u64>().max(bar.position()),
                );
                std::thread::park_timeout(Duration::from_millis(80));
            }
        });
        let result = work();
        finished.store(true, Relaxed);
        watcher.thread().unpark();
        bar.finish_and_clear();
        result
    })
}

fn report(task: &Task, arguments: &SoleArguments, progress: &Progress) -> Report {
    let mut report = Report { file: task.rig.display().to_string(), ..Report::default() };
    // A fault on one rig must not lose the others' results.
    let outcome =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| bake(task, arguments, progress, &mut report)));
    let outcome = outcome.unwrap_or_else(|_| {
        Err(Error::setting("baking stopped on an internal fault", "Please report it, with the file."))
    });
    report.error = outcome.and_then(|()| progress.report(1, 1)).err().map(|error| error.in_file(&task.rig).to_string());
    report.over_max_error = report.feet.iter().any(|foot| is_over(foot, arguments));
    report
}

fn bake(task: &Task, arguments: &SoleArguments, progress: &Progress, report: &mut Report) -> Result<()> {
    let (subject, settings) = (arguments.subject(), arguments.settings());
    let file = RigFile::open(&task.rig, &arguments.load.settings())?;
    report.warnings.extend_from_slice(file.warnings());
    let baker = Baker::new(file.rig(), &subject, &Progress::default())?;
    report.warnings.extend_from_slice(baker.warnings());
    if baker.feet.is_empty() {
        return Err(Error::setting(
            "no feet were found",
            "Pick one with --foot NAME=BONE; `rigscope info` lists the bones.",
        ));
    }
    let bake = baker.bake_in_full(&settings, progress)?;
    report.warnings.extend(bake.warnings);
    if bake.sole.feet.is_empty() {
        return Err(Error::setting(
            "there is nothing to measure: every vertex is under the minimum weight",
            "Lower --min-weight, or use --method fitted.",
        ));
    }
    report.advice = bake.weights_advice.map(|advice| format!("{advice} Use --method fitted to follow the drawn foot."));
    report.feet.extend(bake.sole.feet.iter().map(|foot| FootReport {
        name: foot.name.clone(),
        side: foot.side,
        root: foot.root.clone(),
        vertex_count: foot.vertex_count,
        points: foot.point_count(),
        bytes: foot.packed_bytes(),
        error: foot.error.clone(),
    }));
    for foot in report.feet.iter().filter(|foot| !is_over(foot, arguments)) {
        if let Some(mm) = foot.error.heel_to_toe_mm.filter(|&mm| arguments.max_error.is_some_and(|most| mm > most)) {
            report.warnings.push(format!("foot \"{}\" is within --max-error only because no clip moves it: it is {mm:.3} mm off in the built-in step. Add clips with --clips", foot.name));
        }
    }
    if let Some(target) = &task.output {
        task.make_folder();
        file.export(target, SoleFile::new(bake.sole, &file, &subject, &settings).to_json().as_bytes())?;
        report.output = Some(target.display().to_string());
    }
    Ok(())
}

fn print_table(reports: &[Report], method: Method) {
    let own_error = if method == Method::Fitted { "held-out mm" } else { "reduction mm" };
    let mut table = Table::new(&[
        "rig",
        "foot",
        "root",
        "vertices",
        "points",
        "bytes",
        own_error,
        "skinned mm",
        "near ground mm",
        "worst frame",
    ]);
    for (report, foot) in reports.iter().flat_map(|report| report.feet.iter().map(move |foot| (report, foot))) {
        let error = &foot.error;
        let worst = match (error.worst_clip.as_ref().zip(error.worst_time), error.heel_to_toe_mm) {
            (_, Some(mm)) => format!("no clip moves it; {mm:.3} mm in the built-in step"),
            (Some((clip, seconds)), None) => format!("{clip} at {seconds:.3} s"),
            (None, None) => "rest pose".into(),
        };
        let names = [report.file.clone(), foot.name.clone(), foot.root.clone()]
            .into_iter()
            .chain([foot.vertex_count, foot.points, foot.bytes].map(grouped));
        let errors = [
            error.reduction_mm.or(error.held_out_mm).unwrap_or_default(),
            error.skinned_mm,
            error.skinned_near_ground_mm,
        ]
        .map(|mm| format!("{mm:.3}"));
        table.row(names.chain(errors).chain([worst]));
    }
    table.print();
    if method == Method::Fitted && reports.iter().any(|report| !report.feet.is_empty()) {
        output::say(
            "The held-out error is measured on poses and slopes that did not choose the points; it is not proven.",
        );
    }
}
