//! Writes the TypeScript declarations of the types that cross to JavaScript, into the folder named.

use std::any::TypeId;
use std::collections::HashSet;
use std::path::Path;
use std::{env, fs, io};

use gilscope::analysis::Report;
use gilscope::scenario::Scenario;
use gilscope::timeline::Excerpt;
use ts_rs::{Config, TS, TypeVisitor};

/// Gathers a type and all that it names into one text, where ts-rs would write a file for each.
struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    text: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_built_in = T::output_path().is_none();
        if is_built_in || !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        self.text += &format!("{}export {}\n\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        T::visit_dependencies(self);
    }
}

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or_else(|| io::Error::other("name the folder to write in"))?;
    let folder = Path::new(&folder);
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, seen: HashSet::new(), text: String::new() };

    // What `run_scenario` takes and returns.
    declarations.visit::<Scenario>();
    declarations.visit::<Report>();
    declarations.visit::<Excerpt>();
    fs::write(folder.join("public.d.ts"), &declarations.text)?;

    // What the page needs besides. It imports all of these from "#types".
    declarations.visit::<gilscope::scenario::Diagnostic>();
    declarations.visit::<gilscope::story::Sheet>();
    declarations.visit::<gilscope::story::Story>();
    declarations.visit::<gilscope::chart::Tooltip>();
    declarations.visit::<gilscope::chart::ChartTable>();
    declarations.visit::<gilscope::chart::ThreadSpan>();
    declarations.visit::<gilscope::explain::Explanation>();
    declarations.visit::<gilscope::explain::Moment>();
    declarations.visit::<gilscope::plots::Caption>();
    declarations.visit::<gilscope::accuracy::Summary>();
    declarations.visit::<gilscope::accuracy::Entry>();
    declarations.visit::<gilscope::formats::comparison::Comparison>();
    declarations.visit::<gilscope::formats::snippets::Snippet>();
    declarations.visit::<gilscope::lesson::Passage>();
    declarations.visit::<gilscope::lesson::Verdict>();
    declarations.visit::<gilscope::lesson::Pointing>();
    declarations.visit::<gilscope::editor::Form>();
    declarations.visit::<gilscope::editor::Change>();
    declarations.visit::<gilscope::editor::Changed>();
    declarations.visit::<gilscope::explore::advice::Advice>();
    declarations.visit::<gilscope::explore::compare::CompareTable>();
    declarations.visit::<gilscope::explore::sweep::SweepMenus>();
    declarations.visit::<gilscope::explore::sweep::SweepPlan>();
    fs::write(folder.join("types.d.ts"), &declarations.text)
}
