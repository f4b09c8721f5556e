//! A small set of vertices that meets every demand, where a demand is met by any one of its vertices.
//!
//! Set cover by local search: demands that stay unmet grow heavier until a swap is worth it.

pub(super) struct Cover {
    demands: Vec<Vec<u32>>,
    weights: Vec<i64>,
    /// For each demand, how many chosen vertices meet it and the sum of their numbers, which names
    /// the vertex when there is only one.
    met_by: Vec<(u32, u64)>,
    unmet: Vec<u32>,
    demands_of: Vec<Vec<u32>>,
    /// The weight that would be lost by dropping a chosen vertex, or gained by choosing another.
    stakes: Vec<i64>,
    /// When each vertex last changed; the oldest wins a tie.
    changed_at: Vec<u64>,
    clock: u64,
    chosen: Vec<u32>,
}

impl Cover {
    pub fn new(vertex_count: usize) -> Self {
        Self {
            demands: Vec::new(),
            weights: Vec::new(),
            met_by: Vec::new(),
            unmet: Vec::new(),
            demands_of: vec![Vec::new(); vertex_count],
            stakes: vec![0; vertex_count],
            changed_at: vec![0; vertex_count],
            clock: 0,
            chosen: Vec::new(),
        }
    }

    pub fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    pub fn unmet_count(&self) -> usize {
        self.unmet.len()
    }

    /// Adds a demand, unless it is empty or a chosen vertex meets it already.
    pub fn demand(&mut self, vertices: Vec<u32>) {
        if vertices.is_empty() || vertices.iter().any(|vertex| self.chosen.contains(vertex)) {
            return;
        }
        let demand = self.demands.len() as u32;
        for &vertex in &vertices {
            self.demands_of[vertex as usize].push(demand);
            self.stakes[vertex as usize] += 1;
        }
        self.demands.push(vertices);
        self.weights.push(1);
        self.met_by.push((0, 0));
        self.unmet.push(demand);
    }

    fn set(&mut self, vertex: u32, is_chosen: bool) {
        self.clock += 1;
        self.changed_at[vertex as usize] = self.clock;
        if is_chosen {
            self.chosen.push(vertex);
        } else {
            self.chosen.retain(|&other| other != vertex);
        }
        for &demand in &self.demands_of[vertex as usize] {
            let (count, sum) = self.met_by[demand as usize];
            let (others, others_sum) = if is_chosen { (count, sum) } else { (count - 1, sum - u64::from(vertex)) };
            self.met_by[demand as usize] =
                if is_chosen { (others + 1, others_sum + u64::from(vertex)) } else { (others, others_sum) };
            let change = if is_chosen { -self.weights[demand as usize] } else { self.weights[demand as usize] };
            if others == 0 {
                self.demands[demand as usize]
                    .iter()
                    .filter(|&&other| other != vertex)
                    .for_each(|&other| self.stakes[other as usize] += change);
                self.unmet.extend((!is_chosen).then_some(demand));
            } else if others == 1 {
                self.stakes[others_sum as usize] += change;
            }
        }
        self.unmet.retain(|&demand| self.met_by[demand as usize].0 == 0);
    }

    fn best_for(&self, demand: u32, barred: Option<u32>) -> u32 {
        let rank = |&&vertex: &&u32| {
            (Some(vertex) != barred, self.stakes[vertex as usize], std::cmp::Reverse(self.changed_at[vertex as usize]))
        };
        self.demands[demand as usize].iter().max_by_key(rank).copied().unwrap_or(0)
    }

    /// Chooses vertices greedily until every demand is met.
    pub fn complete(&mut self) {
        while let Some(&demand) = self.unmet.first() {
            self.set(self.best_for(demand, None), true);
        }
    }

    /// Completes the cover, then searches for a smaller one for this many swaps.
    pub fn shrink(&mut self, swaps: usize, random: &mut fastrand::Rng) {
        self.complete();
        let (mut best, mut last_added) = (self.chosen.clone(), None);
        for _ in 0..swaps {
            let is_complete = self.unmet.is_empty();
            if is_complete {
                best.clone_from(&self.chosen);
            }
            let rank = |&vertex: &u32| {
                (Some(vertex) == last_added, self.stakes[vertex as usize], self.changed_at[vertex as usize])
            };
            let Some(dropped) = self.chosen.iter().copied().min_by_key(rank) else { break };
            self.set(dropped, false);
            if is_complete {
                continue;
            }
            let added = self.best_for(self.unmet[random.usize(..self.unmet.len())], Some(dropped));
            self.set(added, true);
            last_added = Some(added);
            for &demand in &self.unmet {
                self.weights[demand as usize] += 1;
                self.demands[demand as usize].iter().for_each(|&vertex| self.stakes[vertex as usize] += 1);
            }
        }
        for vertex in self.chosen.clone().into_iter().filter(|vertex| !best.contains(vertex)) {
            self.set(vertex, false);
        }
        for vertex in best {
            if !self.chosen.contains(&vertex) {
                self.set(vertex, true);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edges_of_a_ring_of_twenty_are_met_by_ten_vertices() {
        let mut cover = Cover::new(20);
        (0..20).map(|edge| edge * 7 % 20).for_each(|edge| cover.demand(vec![edge, (edge + 1) % 20]));
        cover.shrink(200, &mut fastrand::Rng::with_seed(1));
        assert_eq!((cover.chosen().len(), cover.unmet_count()), (10, 0));
    }
}
