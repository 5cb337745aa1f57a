//! Stable sorting by a number. Each use of `sort_by_key` adds kilobytes of its own to the wasm module,
//! whereas cached keys of one type share a single sort.

pub fn least_first<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    items.sort_by_cached_key(key);
}

pub fn greatest_first<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    least_first(items, |item| !key(item));
}
