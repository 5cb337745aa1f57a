//! Which lanes are shown, and where. A pool is one lane until it is opened. Lists that are still long
//! are shown a page at a time, so that the chart's height and cost stay bounded.

use std::ops::Range;

use super::roster::{Entry, Pool, roster};
use super::surface::Rect;
use crate::events::Cast;
use crate::order::SmallMap;
use crate::scenario::limits;
use crate::timeline::LaneId;

const GILS_A_PAGE: usize = 4;
const CORES_A_PAGE: usize = 8;
const THREADS_A_PAGE: usize = 32;
/// Lanes get thinner when there are more than this many.
const MOST_ROOMY_LANES: usize = 8;
const NARROW: f64 = 560.0;

/// A row's height, and the gap below it.
type Size = (f64, f64);
const ROOMY: Size = (30.0, 14.0);
const THIN: Size = (17.0, 6.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Gils,
    Threads,
    /// The threads of this group's pool.
    Pool(usize),
    Cores,
}

/// What the reader has opened and turned to.
#[derive(Clone, Debug, Default)]
pub struct Pages {
    /// By group.
    open: SmallMap<usize, bool>,
    turns: SmallMap<List, isize>,
}

impl Pages {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn turn(&mut self, list: List, by: isize) {
        *self.turns.entry(list) += by;
    }

    pub fn set_open(&mut self, pool: &Pool, open: bool) {
        *self.open.entry(pool.group) = open;
    }

    fn open_groups(&self) -> impl Iterator<Item = usize> {
        self.open.iter().filter_map(|&(group, open)| open.then_some(group))
    }

    /// Opens and turns whatever hides a thread's lane.
    pub fn reveal(&mut self, cast: &Cast, thread: usize) {
        let roster = roster(cast);
        let Some(place) = roster.iter().position(|entry| entry.threads().contains(&thread)) else { return };
        *self.turns.entry(List::Threads) = (place / THREADS_A_PAGE) as isize;
        if let Entry::Pool(pool) = &roster[place] {
            self.set_open(pool, true);
            let page = (thread - pool.threads.start) / self.members_a_page();
            *self.turns.entry(List::Pool(pool.group)) = page as isize;
        }
    }

    /// The form that links use, such as `0,0:2,cores:1`: group 0's pool is open, and two lists are turned.
    pub fn to_setting(&self) -> String {
        let mut items: Vec<_> = self.open_groups().map(|group| group.to_string()).collect();
        for (list, turns) in self.turns.iter().filter(|(_, turns)| *turns != 0) {
            let list = match list {
                List::Gils => "gils",
                List::Threads => "threads",
                List::Cores => "cores",
                List::Pool(group) => &group.to_string(),
            };
            items.push(format!("{list}:{turns}"));
        }
        items.join(",")
    }

    pub fn from_setting(text: &str) -> Self {
        let group_in = |text: &str| text.parse().ok().filter(|&group| group < limits::THREADS as usize);
        let turned = |item: &str| {
            let (list, turns) = item.split_once(':')?;
            let list = match list {
                "gils" => List::Gils,
                "threads" => List::Threads,
                "cores" => List::Cores,
                group => List::Pool(group_in(group)?),
            };
            Some((list, turns.parse::<i16>().ok()?.into()))
        };
        let mut pages = Self::new();
        for item in text.split(',') {
            if let Some(group) = group_in(item) {
                *pages.open.entry(group) = true;
            } else if let Some((list, turns)) = turned(item) {
                *pages.turns.entry(list) = turns;
            }
        }
        pages
    }

    /// Open pools share one page's worth of lanes.
    fn members_a_page(&self) -> usize {
        (THREADS_A_PAGE / self.open_groups().count().max(1)).max(4)
    }

    fn shown(&self, list: List, of: usize, per_page: usize) -> Range<usize> {
        let pages = of.div_ceil(per_page).max(1) as isize;
        let page = self.turns.get(&list).unwrap_or(&0).rem_euclid(pages) as usize;
        page * per_page..of.min((page + 1) * per_page)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Heading(&'static str),
    Process(String),
    Lane(LaneId),
    Pool { pool: Pool, open: bool },
    Pager { list: List, shown: Range<usize>, of: usize },
}

#[derive(Clone, Debug)]
pub struct Row {
    pub content: Content,
    pub rect: Rect,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub width: f64,
    pub overview: Rect,
    /// The area under the axis that rows fill, without their names.
    pub plot: Rect,
    pub rows: Vec<Row>,
    /// The row above the threads that is kept for an annotation, so that none moves the lanes.
    pub annotation: Rect,
    /// For each GIL, whether more than one thread needs it.
    pub shared: Vec<bool>,
    /// Spans are labelled with their lengths, and the axis with the times at which they change.
    pub exact_times: bool,
    /// It is a picture, in which nothing can be pressed.
    pub still: bool,
}

impl Layout {
    pub fn new(cast: &Cast, width: f64, pages: &Pages) -> Self {
        let left = if width < NARROW { 72.0 } else { 108.0 };
        let overview = Rect::new(left, 4.0, (width - left - 2.0).max(1.0), 20.0);
        let plot = Rect { top: 52.0, bottom: 54.0, ..overview };
        let mut users = vec![0; cast.gils.len()];
        cast.threads.iter().filter_map(|thread| thread.gil).for_each(|gil| users[usize::from(gil)] += 1);
        let shared: Vec<_> = users.into_iter().map(|users| users > 1).collect();
        // A GIL with one thread repeats that thread's lane, so it gives way to those that are fought over.
        let any_shared = shared.contains(&true);
        let gils: Vec<_> =
            (0..shared.len()).filter(|&gil| shared[gil] || !any_shared).map(LaneId::Gil).collect();
        let mut layout = Self {
            width,
            overview,
            plot,
            rows: Vec::new(),
            annotation: plot,
            shared,
            exact_times: false,
            still: false,
        };

        let gil_size = if gils.len() <= 2 { (30.0, 6.0) } else { (22.0, 5.0) };
        layout.add_list(List::Gils, gils, GILS_A_PAGE, pages, gil_size);
        layout.annotation = layout.add(Content::Heading("THREADS"), (34.0, 2.0));
        layout.add_threads(&roster(cast), pages);
        layout.add(Content::Heading("CORES"), (18.0, 2.0));
        let core_size = if cast.cores <= 4 { (22.0, 7.0) } else { (16.0, 4.0) };
        let cores = (0..cast.cores).map(LaneId::Core).collect();
        layout.add_list(List::Cores, cores, CORES_A_PAGE, pages, core_size);
        layout
    }

    pub fn with_exact_times(self, exact_times: bool) -> Self {
        Self { exact_times, ..self }
    }

    pub fn is_narrow(&self) -> bool {
        self.width < NARROW
    }

    /// The space between a thread's lane and the next.
    pub fn gap_beside(lane: Rect) -> f64 {
        if lane.height() < ROOMY.0 { THIN.1 } else { ROOMY.1 }
    }

    fn add(&mut self, content: Content, (height, gap): Size) -> Rect {
        let rect = Rect { top: self.plot.bottom, bottom: self.plot.bottom + height, ..self.plot };
        self.rows.push(Row { content, rect });
        self.plot.bottom = rect.bottom + gap;
        rect
    }

    fn add_threads(&mut self, roster: &[Entry], pages: &Pages) {
        let lanes = roster.iter().filter(|entry| !matches!(entry, Entry::Process(_))).count();
        let size = if lanes <= MOST_ROOMY_LANES { ROOMY } else { THIN };
        let shown = pages.shown(List::Threads, roster.len(), THREADS_A_PAGE);
        for entry in &roster[shown.clone()] {
            match entry {
                Entry::Process(name) => _ = self.add(Content::Process(name.clone()), (14.0, 6.0)),
                &Entry::Thread(thread) => _ = self.add(Content::Lane(LaneId::Thread(thread)), size),
                Entry::Pool(pool) => {
                    let open = pages.open.get(&pool.group) == Some(&true);
                    self.add(Content::Pool { pool: pool.clone(), open }, (ROOMY.0, size.1));
                    if open {
                        let members = pool.threads.clone().map(LaneId::Thread).collect();
                        self.add_list(List::Pool(pool.group), members, pages.members_a_page(), pages, THIN);
                        self.plot.bottom += size.1 - THIN.1;
                    }
                }
            }
        }
        self.add_pager(List::Threads, shown, roster.len(), THREADS_A_PAGE, size);
    }

    fn add_list(&mut self, list: List, all: Vec<LaneId>, per_page: usize, pages: &Pages, size: Size) {
        let shown = pages.shown(list, all.len(), per_page);
        for &id in &all[shown.clone()] {
            self.add(Content::Lane(id), size);
        }
        self.add_pager(list, shown, all.len(), per_page, size);
    }

    fn add_pager(&mut self, list: List, shown: Range<usize>, of: usize, per_page: usize, size: Size) {
        if of > per_page {
            // A short last page takes as much room as the others, so that the pager stays under the pointer.
            self.plot.bottom += (per_page - shown.len()) as f64 * (size.0 + size.1);
            self.add(Content::Pager { list, shown, of }, (18.0, 6.0));
        }
    }

    pub fn lanes(&self) -> impl Iterator<Item = (LaneId, Rect)> + '_ {
        self.rows
            .iter()
            .filter_map(|row| if let Content::Lane(id) = row.content { Some((id, row.rect)) } else { None })
    }

    /// Each pool, whether it is open, and its own lane.
    pub fn pools(&self) -> impl Iterator<Item = (&Pool, bool, Rect)> {
        self.rows.iter().filter_map(|row| match &row.content {
            Content::Pool { pool, open } => Some((pool, *open, row.rect)),
            _ => None,
        })
    }

    pub fn rect_of(&self, lane: LaneId) -> Option<Rect> {
        self.lanes().find_map(|(id, rect)| (id == lane).then_some(rect))
    }

    /// A thread's own lane if that is shown, and otherwise its pool's.
    pub fn home_of(&self, thread: usize) -> Option<Rect> {
        let pooled = || self.pools().find(|(pool, ..)| pool.threads.contains(&thread)).map(|(.., rect)| rect);
        self.rect_of(LaneId::Thread(thread)).or_else(pooled)
    }

    pub fn row_at(&self, y: f64) -> Option<&Row> {
        self.rows.iter().find(|row| (row.rect.top - 3.0..row.rect.bottom + 3.0).contains(&y))
    }

    /// The lists that have more than one page.
    pub fn paged_lists(&self) -> impl Iterator<Item = List> + '_ {
        self.rows
            .iter()
            .filter_map(|row| if let Content::Pager { list, .. } = row.content { Some(list) } else { None })
    }
}
