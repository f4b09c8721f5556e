//! Colour numbers that tell neighbouring sections apart, and stay steady from one split to the next.

use std::cmp::Reverse;

use super::seams::Seams;
use crate::sections::runtime::SectionedSkin;

/// A colour number for each section. Sections are numbered through the whole skin, mesh after mesh.
pub(crate) struct Colouring {
    pub colour_of_section: Vec<usize>,
    /// The colour number of every skinned triangle, for the next colouring to follow.
    colour_of_triangle: Vec<u32>,
}

/// How well a colour suits a section. The least is best, and each field outranks those after it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    neighbours_with_colour: usize,
    /// Whether the colour is on as many sections as an even spread of the colours would give it.
    is_used_up: bool,
    /// The section's triangles that had this colour in the earlier colouring. More is better.
    triangles_that_keep_colour: Reverse<usize>,
    /// How many sections have the colour so far.
    uses: usize,
}

impl Colouring {
    /// Each section takes the colour that most of its triangles had in `earlier`, where it can.
    /// Colours repeat only when more than `colour_count` sections need them, and on neighbours only when a
    /// section's neighbours have taken every colour.
    pub fn new(skin: &SectionedSkin, seams: &Seams, earlier: Option<&Self>, colour_count: usize) -> Self {
        debug_assert!(colour_count > 0);
        let section_of_triangle = section_of_every_triangle(skin);

        let mut earlier_counts = vec![vec![0; colour_count]; skin.section_count()];
        if let Some(earlier) = earlier {
            for (&section, &colour) in section_of_triangle.iter().zip(&earlier.colour_of_triangle) {
                earlier_counts[section][colour as usize % colour_count] += 1;
            }
        }

        let colour_of_section = choose_colours(seams, &earlier_counts, colour_count);
        let colour_of_triangle = section_of_triangle.iter().map(|&section| colour_of_section[section] as u32).collect();
        Self { colour_of_section, colour_of_triangle }
    }
}

/// The section of each source triangle, mesh after mesh.
fn section_of_every_triangle(skin: &SectionedSkin) -> Vec<usize> {
    let mut sections = Vec::new();
    let mut first_section = 0;
    for mesh in skin.meshes() {
        sections.extend(mesh.section_of_triangle.iter().map(|&section| first_section + section as usize));
        first_section += mesh.sections().len();
    }
    sections
}

/// Gives each section in turn the colour with the best [`Rank`].
///
/// `earlier_counts[section][colour]` is how many of the section's triangles had that colour before.
/// The sections with the most triangles of one earlier colour choose first.
fn choose_colours(seams: &Seams, earlier_counts: &[Vec<usize>], colour_count: usize) -> Vec<usize> {
    let section_count = earlier_counts.len();
    let mut choosing_order: Vec<usize> = (0..section_count).collect();
    choosing_order.sort_by_key(|&section| Reverse(earlier_counts[section].iter().max()));

    let even_use_count = section_count.div_ceil(colour_count);
    let mut colours: Vec<Option<usize>> = vec![None; section_count];
    let mut uses = vec![0; colour_count];
    for section in choosing_order {
        let neighbours = &seams.neighbours[section];
        let rank = |colour: usize| Rank {
            neighbours_with_colour: neighbours.iter().filter(|&&other| colours[other] == Some(colour)).count(),
            is_used_up: uses[colour] >= even_use_count,
            triangles_that_keep_colour: Reverse(earlier_counts[section][colour]),
            uses: uses[colour],
        };
        let best_colour = (0..colour_count).min_by_key(|&colour| rank(colour)).unwrap_or(0);

        colours[section] = Some(best_colour);
        uses[best_colour] += 1;
    }
    colours.into_iter().flatten().collect()
}
