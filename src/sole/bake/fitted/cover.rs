//! A small set of vertices that meets every demand, where a demand is met by any one of its vertices.
//!
//! This is set cover by local search. Each demand has a priority, and each vertex a **score**. A chosen
//! vertex's score is the summed priority of the demands that only it meets. Any other vertex's score is the summed
//! priority of the unmet demands that it would meet.
//!
//! Whenever every demand is met, the search notes the cover and removes a vertex. It then tries to meet them
//! all again by swaps: out goes the chosen vertex with the least score, and in comes the best for a random
//! unmet demand. Demands that stay unmet rise in priority, until a swap that meets them is worth it.

use std::cmp::Reverse;

pub(super) struct Cover {
    chosen: Vec<u32>,
    demands: Vec<Demand>,
    /// The indices of the demands that no chosen vertex meets.
    unmet: Vec<u32>,
    /// For each vertex, the indices of the demands that it would meet.
    demands_of_vertex: Vec<Vec<u32>>,
    /// For each vertex, its score.
    scores: Vec<i64>,
    /// For each vertex, the `change_count` when it was last chosen or removed. Of vertices with equal scores, the
    /// one that has gone longest unchanged is picked.
    changed_at: Vec<u64>,
    change_count: u64,
}

struct Demand {
    /// Any one of these meets it.
    vertices: Vec<u32>,
    priority: i64,
    /// How many of `vertices` are chosen.
    chosen_count: u32,
    /// The sum of the chosen vertices' numbers. When only one is chosen this is its number, found without a search.
    chosen_sum: u64,
}

impl Demand {
    /// Adds `change` to the score of each other vertex that this demand stops or starts counting for, when
    /// `vertex` is chosen or removed. `chosen_count` and `chosen_sum` must not include `vertex`.
    fn change_other_scores(&self, vertex: u32, change: i64, scores: &mut [i64]) {
        match self.chosen_count {
            // Without `vertex` the demand is unmet, and counts for every vertex that would meet it.
            0 => {
                for &other in &self.vertices {
                    if other != vertex {
                        scores[other as usize] += change;
                    }
                }
            }
            // Without `vertex` exactly one chosen vertex meets the demand, and it counts for that vertex.
            1 => scores[self.chosen_sum as usize] += change,
            // Two or more others meet the demand, so it counts for no vertex either way.
            _ => {}
        }
    }
}

impl Cover {
    /// No demands, and none of the vertices chosen.
    pub fn new(vertex_count: usize) -> Self {
        Self {
            chosen: Vec::new(),
            demands: Vec::new(),
            unmet: Vec::new(),
            demands_of_vertex: vec![Vec::new(); vertex_count],
            scores: vec![0; vertex_count],
            changed_at: vec![0; vertex_count],
            change_count: 0,
        }
    }

    pub fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    pub fn unmet_count(&self) -> usize {
        self.unmet.len()
    }

    /// Adds a demand that any of these distinct vertices would meet. Does nothing if the list is empty, or if one
    /// of the vertices is chosen already.
    pub fn add_demand(&mut self, vertices: Vec<u32>) {
        let is_met = vertices.iter().any(|vertex| self.chosen.contains(vertex));
        if vertices.is_empty() || is_met {
            return;
        }

        let index = self.demands.len() as u32;
        let demand = Demand { vertices, priority: 1, chosen_count: 0, chosen_sum: 0 };
        for &vertex in &demand.vertices {
            self.demands_of_vertex[vertex as usize].push(index);
            self.scores[vertex as usize] += demand.priority;
        }
        self.demands.push(demand);
        self.unmet.push(index);
    }

    /// Chooses vertices greedily until every demand is met.
    pub fn complete(&mut self) {
        while let Some(&demand) = self.unmet.first() {
            let vertex = self.best_to_choose(demand, None);
            self.choose(vertex);
        }
    }

    /// Meets every demand, then searches for a smaller cover for `swap_count` steps. Every demand is met at the end.
    pub fn shrink(&mut self, swap_count: usize, random: &mut fastrand::Rng) {
        self.complete();
        let mut smallest = self.chosen.clone();
        let mut last_added = None;

        for _ in 0..swap_count {
            let was_complete = self.unmet.is_empty();
            if was_complete {
                smallest.clone_from(&self.chosen);
            }

            let Some(removed) = self.best_to_remove(last_added) else {
                break;
            };
            self.remove(removed);
            if was_complete {
                // Nothing takes its place: the search goes on with one vertex fewer.
                continue;
            }

            let demand = self.unmet[random.usize(..self.unmet.len())];
            let added = self.best_to_choose(demand, Some(removed));
            self.choose(added);
            last_added = Some(added);
            self.raise_unmet_priorities();
        }

        self.choose_exactly(&smallest);
        debug_assert!(self.unmet.is_empty());
    }

    /// The demand's vertex with the greatest score. `avoided` is taken only if there is no other, so that
    /// a swap does not undo itself.
    fn best_to_choose(&self, demand: u32, avoided: Option<u32>) -> u32 {
        let rank = |&vertex: &u32| {
            let is_allowed = Some(vertex) != avoided;
            let age = Reverse(self.changed_at[vertex as usize]);
            (is_allowed, self.scores[vertex as usize], age)
        };
        let vertices = &self.demands[demand as usize].vertices;
        vertices.iter().copied().max_by_key(rank).expect("no demand is empty")
    }

    /// The chosen vertex with the least score. `spared` is taken only if there is no other, so that a swap
    /// does not undo the one before it.
    fn best_to_remove(&self, spared: Option<u32>) -> Option<u32> {
        let rank = |&vertex: &u32| {
            let is_spared = Some(vertex) == spared;
            (is_spared, self.scores[vertex as usize], self.changed_at[vertex as usize])
        };
        self.chosen.iter().copied().min_by_key(rank)
    }

    fn choose(&mut self, vertex: u32) {
        debug_assert!(!self.chosen.contains(&vertex));
        self.chosen.push(vertex);
        self.note_change(vertex);

        for &index in &self.demands_of_vertex[vertex as usize] {
            let demand = &mut self.demands[index as usize];
            demand.change_other_scores(vertex, -demand.priority, &mut self.scores);
            demand.chosen_count += 1;
            demand.chosen_sum += u64::from(vertex);
        }
        self.unmet.retain(|&index| self.demands[index as usize].chosen_count == 0);
    }

    fn remove(&mut self, vertex: u32) {
        debug_assert!(self.chosen.contains(&vertex));
        self.chosen.retain(|&other| other != vertex);
        self.note_change(vertex);

        for &index in &self.demands_of_vertex[vertex as usize] {
            let demand = &mut self.demands[index as usize];
            demand.chosen_count -= 1;
            demand.chosen_sum -= u64::from(vertex);
            demand.change_other_scores(vertex, demand.priority, &mut self.scores);
            if demand.chosen_count == 0 {
                self.unmet.push(index);
            }
        }
    }

    fn note_change(&mut self, vertex: u32) {
        self.change_count += 1;
        self.changed_at[vertex as usize] = self.change_count;
    }

    fn raise_unmet_priorities(&mut self) {
        for &index in &self.unmet {
            let demand = &mut self.demands[index as usize];
            demand.priority += 1;
            for &vertex in &demand.vertices {
                self.scores[vertex as usize] += 1;
            }
        }
    }

    /// Removes and chooses vertices until the chosen ones are `wanted`.
    fn choose_exactly(&mut self, wanted: &[u32]) {
        for vertex in self.chosen.clone() {
            if !wanted.contains(&vertex) {
                self.remove(vertex);
            }
        }
        for &vertex in wanted {
            if !self.chosen.contains(&vertex) {
                self.choose(vertex);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edges_of_a_ring_of_twenty_are_met_by_ten_vertices() {
        // Each edge is a demand for one of its two ends. A vertex meets two edges, so ten is the fewest.
        let mut cover = Cover::new(20);
        for step in 0..20 {
            // Steps of seven reach every edge, but not in the ring's order.
            let start = step * 7 % 20;
            let end = (start + 1) % 20;
            cover.add_demand(vec![start, end]);
        }

        cover.shrink(200, &mut fastrand::Rng::with_seed(1));

        assert_eq!(cover.chosen().len(), 10);
        assert_eq!(cover.unmet_count(), 0);
    }
}
