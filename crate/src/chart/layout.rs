//! Which lanes are shown, and where. Long lists of lanes are shown a page at a time, so that the
//! chart's height and cost stay bounded and the wheel can keep scrolling the page.

use std::collections::BTreeMap;
use std::ops::Range;

use super::surface::Rect;
use crate::events::Cast;
use crate::timeline::LaneId;

const GILS_A_PAGE: usize = 4;
const CORES_A_PAGE: usize = 8;
const THREADS_A_PAGE: usize = 24;
/// With more groups than this, all threads form one list.
const MOST_SEPARATE_GROUPS: usize = 8;
/// Lanes get thinner when there are more than this many.
const MOST_ROOMY_LANES: usize = 8;
const NARROW: f64 = 560.0;

/// How many times each list has been turned to its next page.
pub type Pages = BTreeMap<usize, isize>;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Heading(&'static str),
    Lane(LaneId),
    Pager { list: usize, shown: Range<usize>, of: usize },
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
    /// The space between two threads' lanes.
    pub thread_gap: f64,
    /// For each GIL, whether more than one thread needs it.
    pub shared: Vec<bool>,
    /// Spans are labelled with their lengths, and the axis with the times at which they change.
    pub exact_times: bool,
    lists: usize,
}

impl Layout {
    pub fn new(cast: &Cast, width: f64, pages: &Pages) -> Self {
        let left = if width < NARROW { 72.0 } else { 108.0 };
        let overview = Rect::new(left, 4.0, (width - left - 2.0).max(1.0), 20.0);
        let plot = Rect { top: 52.0, bottom: 54.0, ..overview };
        let (lists, per_page) = thread_lists(cast);
        let shown: usize = lists.iter().map(|list| list.len().min(per_page)).sum();
        let (height, thread_gap) = if shown <= MOST_ROOMY_LANES { (30.0, 14.0) } else { (17.0, 6.0) };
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
            thread_gap,
            shared,
            exact_times: false,
            lists: 0,
        };

        let gil_size = if gils.len() <= 2 { (30.0, 6.0) } else { (22.0, 5.0) };
        layout.add_list(gils, GILS_A_PAGE, pages, gil_size);
        layout.annotation = layout.add(Content::Heading("THREADS"), (34.0, 2.0));
        for list in lists {
            layout.add_list(list.map(LaneId::Thread).collect(), per_page, pages, (height, thread_gap));
        }
        layout.add(Content::Heading("CORES"), (18.0, 2.0));
        let core_size = if cast.cores <= 4 { (22.0, 7.0) } else { (16.0, 4.0) };
        layout.add_list((0..cast.cores).map(LaneId::Core).collect(), CORES_A_PAGE, pages, core_size);
        layout
    }

    pub fn with_exact_times(self, exact_times: bool) -> Self {
        Self { exact_times, ..self }
    }

    pub fn is_narrow(&self) -> bool {
        self.width < NARROW
    }

    fn add(&mut self, content: Content, (height, gap): (f64, f64)) -> Rect {
        let rect = Rect { top: self.plot.bottom, bottom: self.plot.bottom + height, ..self.plot };
        self.rows.push(Row { content, rect });
        self.plot.bottom = rect.bottom + gap;
        rect
    }

    fn add_list(&mut self, all: Vec<LaneId>, per_page: usize, pages: &Pages, size: (f64, f64)) {
        let (list, of) = (self.lists, all.len());
        self.lists += 1;
        let page = pages.get(&list).unwrap_or(&0).rem_euclid(of.div_ceil(per_page).max(1) as isize) as usize;
        let shown = page * per_page..of.min((page + 1) * per_page);
        for &id in &all[shown.clone()] {
            self.add(Content::Lane(id), size);
        }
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

    pub fn rect_of(&self, lane: LaneId) -> Option<Rect> {
        self.lanes().find_map(|(id, rect)| (id == lane).then_some(rect))
    }

    pub fn row_at(&self, y: f64) -> Option<&Row> {
        self.rows.iter().find(|row| (row.rect.top - 3.0..row.rect.bottom + 3.0).contains(&y))
    }

    /// The lists that have more than one page.
    pub fn paged_lists(&self) -> impl Iterator<Item = usize> + '_ {
        self.rows
            .iter()
            .filter_map(|row| if let Content::Pager { list, .. } = row.content { Some(list) } else { None })
    }
}

/// Each group is its own list where they are few, so that a large pool hides no other thread.
fn thread_lists(cast: &Cast) -> (Vec<Range<usize>>, usize) {
    let mut end = 0;
    let groups = cast.threads.chunk_by(|a, b| a.role == b.role).map(|group| {
        end += group.len();
        end - group.len()..end
    });
    let groups: Vec<_> = groups.collect();
    if cast.threads.len() <= THREADS_A_PAGE || groups.len() > MOST_SEPARATE_GROUPS {
        return (std::iter::once(0..cast.threads.len()).collect(), THREADS_A_PAGE);
    }
    let pools = groups.iter().filter(|group| group.len() > 1).count();
    (groups, (THREADS_A_PAGE / pools.max(2)).max(3))
}
