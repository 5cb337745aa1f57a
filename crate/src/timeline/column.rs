//! A growing list kept in fixed chunks. Wasm memory never shrinks, so one vector that doubled
//! would leave as much behind as it holds.

/// Small, because each of a thousand lanes leaves part of one unused.
const CHUNK: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Column<T> {
    full: Vec<Vec<T>>,
    /// Starts small, so that thousands of short lanes stay cheap.
    tail: Vec<T>,
}

impl<T: Copy> Column<T> {
    pub fn len(&self) -> usize {
        self.full.len() * CHUNK + self.tail.len()
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.tail.len() == self.tail.capacity() {
            return self.grow_and_push(item);
        }
        self.tail.push(item);
    }

    #[cold]
    fn grow_and_push(&mut self, item: T) {
        match self.tail.len() {
            CHUNK => self.full.push(std::mem::replace(&mut self.tail, Vec::with_capacity(CHUNK))),
            len => self.tail.reserve_exact(len.max(1).min(CHUNK - len)),
        }
        self.tail.push(item);
    }

    /// Takes back the latest push.
    #[inline]
    pub fn pop(&mut self) {
        self.tail.pop();
        if self.tail.is_empty()
            && let Some(chunk) = self.full.pop()
        {
            self.tail = chunk;
        }
    }

    #[inline]
    pub fn last(&self) -> Option<T> {
        self.tail.last().copied()
    }

    #[inline]
    pub fn at(&self, index: usize) -> T {
        self.full.get(index / CHUNK).unwrap_or(&self.tail)[index % CHUNK]
    }

    /// How many items pass `test`, given that those come first.
    pub fn partition_point(&self, test: impl Fn(T) -> bool) -> usize {
        let chunk = self.full.partition_point(|chunk| test(chunk[CHUNK - 1]));
        chunk * CHUNK + self.full.get(chunk).unwrap_or(&self.tail).partition_point(|&item| test(item))
    }

    pub fn bytes(&self) -> usize {
        (self.full.len() * CHUNK + self.tail.capacity()) * size_of::<T>()
    }
}
