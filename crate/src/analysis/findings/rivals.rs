//! Which of a thread's rivals for the GIL does something most. It may be asked of thousands of threads.

use super::Case;

/// For each GIL, and last for the threads that have none: the two threads that measure most, if anything.
pub struct TopRivals(Vec<[Option<(usize, f64)>; 2]>);

impl TopRivals {
    pub fn by(run: Case, measure: &dyn Fn(usize) -> f64) -> Self {
        let mut leaders = vec![[None; 2]; run.cast.gils.len() + 1];
        for thread in run.python_threads() {
            let (amount, [first, second]) = (measure(thread), &mut leaders[place(run, thread)]);
            let beats = |leader: Option<(usize, f64)>| amount > leader.map_or(0.0, |(_, most)| most);
            if beats(*first) {
                *second = first.replace((thread, amount));
            } else if beats(*second) {
                *second = Some((thread, amount));
            }
        }
        Self(leaders)
    }

    pub fn of(&self, run: Case, thread: usize) -> Option<usize> {
        self.0[place(run, thread)].iter().flatten().map(|&(leader, _)| leader).find(|&other| other != thread)
    }
}

fn place(run: Case, thread: usize) -> usize {
    run.gil_of(thread).unwrap_or(run.cast.gils.len())
}
