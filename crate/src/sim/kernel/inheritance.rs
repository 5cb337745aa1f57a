//! Priority inheritance: the owner of something runs at the highest priority of those who wait for it.

use std::cell::OnceCell;

use super::ranked::{FAIR, rank};
use super::{Kernel, NEVER, Os, Priority, Status};
use crate::events::ThreadId;

/// Goes beside a lock, and is told who waits for it and who has it.
#[derive(Default)]
pub struct Inheritance {
    loan: OnceCell<usize>,
}

#[derive(Default)]
pub(super) struct Loan {
    borrower: Option<ThreadId>,
    lenders: Vec<ThreadId>,
}

impl Inheritance {
    pub fn wait_begins(&self, os: &Os) {
        self.change(os, |kernel, loan| {
            kernel.loans[loan].lenders.push(os.thread);
            kernel.threads[os.thread as usize].lends_through = Some(loan);
            kernel.loans[loan].borrower
        });
    }

    pub fn acquired(&self, os: &Os) {
        self.change(os, |kernel, loan| {
            kernel.loans[loan].lenders.retain(|&lender| lender != os.thread);
            kernel.loans[loan].borrower = Some(os.thread);
            let thread = &mut kernel.threads[os.thread as usize];
            thread.lends_through = None;
            thread.borrows_through.push(loan);
            Some(os.thread)
        });
    }

    pub fn released(&self, os: &Os) {
        self.change(os, |kernel, loan| {
            kernel.loans[loan].borrower.take_if(|borrower| *borrower == os.thread);
            kernel.threads[os.thread as usize].borrows_through.retain(|&other| other != loan);
            Some(os.thread)
        });
    }

    /// `edit` returns the thread whose priority may have changed. That passes on down a chain of waits.
    fn change(&self, os: &Os, edit: impl FnOnce(&mut Kernel, usize) -> Option<ThreadId>) {
        let kernel = &mut *os.kernel();
        let loan = *self.loan.get_or_init(|| {
            kernel.loans.push(Loan::default());
            kernel.loans.len() - 1
        });
        let mut affected = edit(kernel, loan);
        while let Some(thread) = affected {
            let task = &kernel.threads[thread as usize];
            let lenders = task.borrows_through.iter().flat_map(|&loan| &kernel.loans[loan].lenders);
            let priority = lenders
                .map(|&lender| kernel.threads[lender as usize].priority)
                .fold(task.spec.priority, Ord::max);
            if priority == task.priority {
                return;
            }
            affected = task.lends_through.and_then(|loan| kernel.loans[loan].borrower);
            kernel.set_priority(thread, priority);
        }
    }
}

impl Kernel {
    fn set_priority(&mut self, thread: ThreadId, priority: Priority) {
        let task = &self.threads[thread as usize];
        let (core, was_fair) = (task.core, task.rank == FAIR);
        let running = self.cores[core].running == Some(thread);
        let queued = !running && task.status == Status::Awake;
        self.fair.account(core, self.now);
        match (running, queued, was_fair) {
            (true, _, _) => self.fair.stop_running(core, self.now, true),
            (_, true, true) => self.withdraw(core, thread),
            (_, true, false) => self.ranked.retain(|&other| other != thread),
            _ if self.fair.lingers(thread) => self.fair.withdraw(core, thread),
            _ => {}
        }
        let task = &mut self.threads[thread as usize];
        (task.priority, task.rank) = (priority, rank(priority, self.scheduler));
        self.fair.set_nice(thread, -priority.favour);
        if queued {
            self.admit(core, thread, core);
        } else if running {
            if self.rank_of(thread) == FAIR {
                self.fair.adopt(core, thread);
            }
            let slice_ends = self.end_of_slice(thread);
            let own = &mut self.cores[core].slice_ends;
            *own = if slice_ends == NEVER { NEVER } else { slice_ends.min(*own) };
            self.request_reschedule(core, 0);
        }
    }
}
