//! A number for each name that steps use.
//!
//! Hundreds of groups may serve one client, whose steps may list thousands of objects. So each list is looked up once.

use std::rc::Rc;

use super::{Scenario, Step, all_steps};
use crate::order::{Numbering, least_first};

pub struct NameNumbers<'a> {
    pub names: Numbering<&'a str>,
    /// Each step that names anything, by its address.
    lists: Vec<(usize, Rc<[usize]>)>,
    seen: Vec<bool>,
}

fn address(step: &Step) -> usize {
    std::ptr::from_ref(step).addr()
}

fn has_names(step: &&Step) -> bool {
    !step.action.names().is_empty()
}

impl<'a> NameNumbers<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let (mut names, mut lists) = (Numbering::default(), Vec::new());
        for step in scenario.programs().flat_map(all_steps).filter(has_names) {
            let numbers = step.action.names().iter().map(|name| names.index(name.as_str()));
            lists.push((address(step), numbers.collect()));
        }
        least_first(&mut lists, |&(address, _)| address as u64);
        Self { seen: vec![false; names.len()], names, lists }
    }

    /// For a step of this scenario's own that has names.
    pub fn in_step(&self, step: &Step) -> Rc<[usize]> {
        let found = self.lists.binary_search_by_key(&address(step), |&(address, _)| address);
        self.lists[found.expect("every step with names is listed")].1.clone()
    }

    /// Each once, in order of first use.
    pub fn in_steps(&mut self, steps: &mut dyn Iterator<Item = &Step>) -> Vec<usize> {
        let mut numbers = Vec::new();
        for step in steps.filter(has_names) {
            for &number in self.in_step(step).iter() {
                if !std::mem::replace(&mut self.seen[number], true) {
                    numbers.push(number);
                }
            }
        }
        numbers.iter().for_each(|&number| self.seen[number] = false);
        numbers
    }
}
