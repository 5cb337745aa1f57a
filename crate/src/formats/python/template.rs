//! Cuts the template down to what a scenario needs.
//!
//! A line that ends in `#: a b`, and lines between `#: if a b` and `#: end`, are kept if `a` or `b` is needed.
//! `!a` means that `a` is not. `#: put workload` and `#: put imports` stand for generated text.

use std::collections::BTreeSet;

pub type Needs = BTreeSet<&'static str>;

const TEMPLATE: &str = concat!(
    include_str!("template/1-workload.py"),
    include_str!("template/2-messages.py"),
    include_str!("template/3-threads.py"),
    include_str!("template/4-recording.py"),
    include_str!("template/5-main.py"),
);

/// Each is imported if the script uses it.
const MODULES: &str = "argparse collections ctypes errno hashlib heapq itertools json mmap multiprocessing os \
    platform random select signal socket struct sys tempfile threading time timeit traceback";

pub fn fill(needs: &Needs, workload: &str) -> String {
    let holds = |condition: &str| {
        condition.split(' ').any(|word| needs.contains(word.trim_start_matches('!')) != word.starts_with('!'))
    };
    let (mut kept, mut skipping) = (String::new(), false);
    for line in TEMPLATE.lines() {
        if let Some(condition) = line.strip_prefix("#: if ") {
            skipping = !holds(condition);
        } else if line == "#: end" {
            skipping = false;
        } else if !skipping {
            match line.split_once("  #: ") {
                Some((code, condition)) if holds(condition) => kept.extend([code, "\n"]),
                Some(_) => {}
                None => kept.extend([line, "\n"]),
            }
        }
    }
    let is_used = |module: &&str| match *module {
        "ctypes" => needs.contains("io_held"),
        _ => [" ", "(", "["].iter().any(|before| kept.contains(&format!("{before}{module}."))),
    };
    let mut imports = format!("import {}", MODULES.split(' ').filter(is_used).collect::<Vec<_>>().join(", "));
    imports = imports.replacen(", select,", "\nimport select,", 1);
    if needs.contains("local_queues") {
        imports += "\nQueue = __import__(\"Queue\" if sys.version_info < (3,) else \"queue\").Queue";
    }
    // The workload goes in last, so that nothing in it is ever taken for a marker.
    kept.replacen("#: put imports", &imports, 1).replacen("#: put workload", workload, 1)
}
