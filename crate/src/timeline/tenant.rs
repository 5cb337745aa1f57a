//! Who occupies a GIL or a core, in few enough classes to be added up.

use crate::events::{Cast, Role};

/// Python threads are dealt into this many teams. The chart gives each team a colour.
pub const TEAMS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tenant {
    Team(usize),
    Client,
    /// The GIL's holder, while it has no core.
    Stalled,
    Nobody,
}

impl Tenant {
    pub const fn class(self) -> usize {
        match self {
            Self::Team(team) => team,
            Self::Client => TEAMS,
            Self::Stalled => TEAMS + 1,
            Self::Nobody => TEAMS + 2,
        }
    }

    pub fn from_class(class: usize) -> Self {
        [Self::Client, Self::Stalled, Self::Nobody]
            .into_iter()
            .find(|tenant| tenant.class() == class)
            .unwrap_or(Self::Team(class))
    }

    /// The team of a group's first thread, which stays the same as groups grow and shrink.
    pub fn leading(group: usize) -> Self {
        Self::Team(group % TEAMS)
    }
}

/// Further threads of a group take turns through the teams that lead no other group.
pub fn deal(cast: &Cast) -> Vec<Tenant> {
    let group_of = |role| if let Role::Group(group) = role { Some(group) } else { None };
    let groups =
        cast.threads.iter().filter_map(|thread| group_of(thread.role)).max().map_or(0, |last| last + 1);
    let spare = TEAMS.saturating_sub(groups);
    let (mut previous, mut turn) = (None, 0);
    let tenants = cast.threads.iter().map(|thread| {
        let Some(group) = group_of(thread.role) else { return Tenant::Client };
        if previous.replace(group) != Some(group) {
            return Tenant::leading(group);
        }
        let seat = turn % (spare + 1);
        turn += 1;
        if seat < spare { Tenant::Team(groups + seat) } else { Tenant::leading(group) }
    });
    tenants.collect()
}
