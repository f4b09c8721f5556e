//! `rigscope sections`: runs the section study, and prints or exports it.

use super::Outcome;
use super::arguments::SectionsArguments;
use super::destination::{self, deliver};
use super::output::{say, say_csv, say_json, warn};
use super::progress_bar::with_bar;
use super::table::Table;
use crate::formats::output::Content;
use crate::formats::tables::SectionTable;
use crate::rig::Rig;
use crate::sections::edit::{Recipe, reasons_apart};
use crate::sections::study::{Change, Fit, Saving, SectionReasons, Trial};
use crate::sections::{InfluenceCost, SectionStudy, SectionedSkin};
use crate::text::{counted, grouped, listed, shell_word};
use crate::{Progress, Result};

/// What the flags asked to be worked out.
struct Results {
    fit: Option<Fit>,
    study: SectionStudy,
    savings: Option<Vec<Saving>>,
}

pub(super) fn run(arguments: &SectionsArguments) -> Result<Outcome> {
    let file = arguments.load.open(&arguments.rig)?;
    let rig = file.rig();

    if let Some(target) = &arguments.output {
        destination::check(target, Content::Glb, file.source_paths())?;
    }

    let Results { fit, study, savings } = with_bar("splitting", |progress| work_out(rig, arguments, progress))
        .map_err(|error| error.in_file(file.path()))?;
    let mut warnings = study.warnings().to_vec();
    if let Some(target) = arguments.target {
        warnings.extend(target.skeleton_warning(rig));
        warnings.extend(target.draws_warning(study.skin().draw_count()));
    }
    for warning in &warnings {
        warn(warning);
    }

    if let Some(target) = &arguments.output {
        let (glb, export_warnings) = with_bar("exporting", |_| file.sectioned_glb_with_typed_warnings(study.skin()))?;
        for warning in &export_warnings {
            warn(warning);
        }
        deliver(target, Content::Glb, file.source_paths(), &glb)?;
    }

    let mut table = SectionTable::new(rig, study.skin(), &study.recipe, &study.costs);
    if let Some(savings) = &savings {
        table.add_reasons(study.skin(), savings);
    }
    if arguments.json {
        say_json(&table);
    } else if arguments.csv {
        say_csv(&table.to_csv());
    } else {
        print_counts(study.skin());
        print_fit(fit);
        print_edits(rig, &study.recipe, study.skin());
        print_costs(rig, &study);
        print_sections(&table);
        if let Some(savings) = &savings {
            print_savings(savings);
            print_reasons(rig, study.skin());
        }
    }
    Ok(Outcome::Done)
}

fn work_out(rig: &Rig, arguments: &SectionsArguments, progress: &Progress) -> Result<Results> {
    let mut settings = arguments.settings();
    let mut edits = arguments.edits();

    let mut fit = None;
    if let Some(most_draws) = arguments.draws {
        let found = Fit::find(&Trial::new(rig, settings, &edits)?, most_draws, progress)?;
        settings.influences = found.influences;
        edits.fold_mm = found.fold_mm;
        fit = Some(found);
    }

    let study = SectionStudy::run_edited(rig, &settings, &edits, progress)?;
    let savings = if arguments.why { Some(study.savings(rig, &edits, progress)?) } else { None };
    Ok(Results { fit, study, savings })
}

fn print_counts(skin: &SectionedSkin) {
    let sections = counted(skin.section_count(), "section");
    let duplicates = counted(skin.duplicated_vertex_count(), "duplicated vertex");
    say(&format!("{sections}, at least {} needed; {duplicates}", skin.least_section_count()));

    let rigid_count = skin.draw_count() - skin.section_count();
    if rigid_count > 0 {
        say(&format!(
            "With {}, that is {}.",
            counted(rigid_count, "unskinned mesh"),
            counted(skin.draw_count(), "draw")
        ));
    }
}

fn print_fit(fit: Option<Fit>) {
    let Some(fit) = fit else { return };
    let mut flags = Vec::new();
    flags.extend(fit.influences.map(|limit| format!("--influences {limit}")));
    flags.extend(fit.fold_mm.map(|mm| format!("--fold-bones {mm}")));
    if flags.is_empty() {
        say("It fits as it is.");
    } else {
        say(&format!("The cheapest fit is {}.", flags.join(" ")));
    }
}

fn print_edits(rig: &Rig, recipe: &Recipe, skin: &SectionedSkin) {
    let batches = &recipe.scope.batches;
    if !skin.dropped_meshes.is_empty() {
        let labels = skin.dropped_meshes.iter().map(|&mesh| rig.meshes[mesh].label());
        say(&format!("Dropped: {}.", listed(labels)));
    }
    if recipe.scope.is_merged {
        let primitives = counted(rig.meshes.len() - skin.dropped_meshes.len(), "primitive");
        say(&format!("Merging leaves {} of {primitives}.", batches.len()));
        for (batch, apart) in batches.iter().zip(reasons_apart(rig, batches)) {
            if let Some(apart) = apart {
                say(&format!("- {} stays apart: {apart}", rig.meshes[batch.host].label));
            }
        }
    }

    if !recipe.folds.is_empty() {
        let folded = listed(recipe.folds.iter().map(|fold| rig.skeleton.label(fold.bone)));
        let weighted = counted(skin.weighted_bone_count(), "weighted bone");
        say(&format!("Folding {} leaves {weighted}. Folded: {folded}", counted(recipe.folds.len(), "bone")));
    }
}

fn print_costs(rig: &Rig, study: &SectionStudy) {
    let print_cost = |subject: &str, cost: &InfluenceCost| {
        let vertices = counted(cost.changed_vertex_count(), "vertex");
        let worst = cost.worst();
        let frame = rig.frame_name(worst.clip, worst.seconds);
        say(&format!("{subject} {vertices}, by at most {:.3} mm, in {frame}.", worst.mm));
    };

    if let Some(cost) = study.influence_cost() {
        print_cost("The influence limit changes", cost);
    }
    if !study.recipe.folds.is_empty() {
        let has_limit = study.influence_cost().is_some();
        print_cost(if has_limit { "With the folds, it changes" } else { "The folds change" }, study.cost());
    }
    if let Some(worst) = study.costs.left_out {
        let frame = rig.frame_name(worst.clip, worst.seconds);
        say(&format!("In the clips that were left out the most is {:.3} mm, in {frame}.", worst.mm));
    }
}

fn print_sections(table: &SectionTable) {
    let header = ["section", "mesh", "first vertex", "vertices", "first index", "triangles", "bones", "palette"];
    let mut columns = Table::new(&header);
    for (number, row) in table.sections.iter().enumerate() {
        let triangle_count = row.index_count / 3;
        columns.row([
            number.to_string(),
            row.mesh.to_owned(),
            grouped(row.vertex_start),
            grouped(row.vertex_count),
            grouped(row.index_start),
            grouped(triangle_count),
            grouped(row.bones.len()),
            listed(&row.bones),
        ]);
    }
    columns.print();
}

fn print_savings(savings: &[Saving]) {
    say("");
    if savings.is_empty() {
        say("No one change saves a draw.");
        return;
    }

    say("Each of these saves a draw, cheapest first:");
    let mut columns = Table::new(&["draws", "cost (mm)", "change", "flags"]);
    for saving in savings {
        let cost = format!("{:.1}", saving.cost_mm);
        columns.row([saving.draws.to_string(), cost, saving.change.to_string(), flags_for(&saving.change)]);
    }
    columns.print();
}

fn flags_for(change: &Change) -> String {
    match change {
        Change::Merge => "--merge".to_owned(),
        Change::Palette(palette) => format!("--palette {palette}"),
        Change::InfluenceLimit(limit) => format!("--influences {limit}"),
        Change::FoldWithinMm(mm) => format!("--fold-bones {mm}"),
        Change::FoldBones(bones) => {
            let flags: Vec<String> = bones.iter().map(|bone| format!("--always-fold={}", shell_word(bone))).collect();
            flags.join(" ")
        }
    }
}

fn print_reasons(rig: &Rig, skin: &SectionedSkin) {
    /// Of the sections that share bones with one, only so many are named.
    const MOST_SHARERS_NAMED: usize = 4;

    for (number, reasons) in SectionReasons::of_each(skin).enumerate() {
        if reasons.shared.is_empty() && reasons.thin_bones.is_empty() {
            continue;
        }
        say("");
        say(&format!("Section {number}"));
        for shared in reasons.shared.iter().take(MOST_SHARERS_NAMED) {
            let bones = listed(shared.nodes.iter().map(|&node| rig.skeleton.label(node)));
            say(&format!("- shares with section {}: {bones}", shared.section));
        }
        for bone in &reasons.thin_bones {
            let vertices = listed(bone.vertices.iter().map(|source| source.vertex.to_string()));
            let mesh = &rig.meshes[bone.vertices[0].mesh].label;
            say(&format!("- {}: {vertices} of {mesh}", bone.summary(rig)));
        }
    }
}
