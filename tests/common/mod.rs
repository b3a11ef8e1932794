//! What the runners of file tests share.

use dagsel_harness::{Recipe, Tool};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The `.ll` files under a folder, at any depth, each with its name as a test and its text.
pub fn cases(folder: &str) -> Vec<(PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let files = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let case = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().with_extension("").display().to_string();
        let text = fs::read_to_string(&path).unwrap();
        (path, name, text)
    };
    files.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).map(case).collect()
}

/// Each comment such as `; NAME: value`, as its line, name and value.
pub fn directives(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    text.lines().zip(1..).filter_map(|(line, number)| {
        let (name, value) = line.trim_start().strip_prefix("; ")?.split_once(':')?;
        let is_directive = name.len() > 3 && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-');
        is_directive.then_some((number, name, value.trim()))
    })
}

pub fn values<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    directives(text).filter(move |directive| directive.1 == name).map(|directive| directive.2)
}

/// The built targets that a file is for. In `TARGETS` and `EXCEPT`, a reason may follow the names in brackets.
pub fn targets(text: &str) -> Vec<&'static Recipe> {
    let names = |directive| {
        let words = values(text, directive).flat_map(|it| it.split(' ').take_while(|word| !word.starts_with('(')));
        words.collect::<Vec<_>>()
    };
    let (only, except) = (names("TARGETS"), names("EXCEPT"));
    let known = dagsel_harness::recipes();
    assert!(only.is_empty() || known.iter().any(|it| only.contains(&&*it.name)), "no recipe for any of {only:?}");
    let is_wanted = |name| (only.is_empty() || only.contains(&name)) && !except.contains(&name);
    known.iter().filter(|recipe| is_wanted(&recipe.name) && dagsel::description(&recipe.triple).is_ok()).collect()
}

/// The compiler, with the flags of the target and then those of the file.
pub fn compiler(recipe: &Recipe, flags: &str, text: &str) -> Tool {
    let program = env::var_os("DAGSEL").unwrap_or_else(|| env!("CARGO_BIN_EXE_dagsel").into());
    let tool = Tool::new(program, "what $DAGSEL names").words(&recipe.target_flags()).arg("-verify-machineinstrs");
    values(text, "FLAGS").fold(tool.words(flags), Tool::words)
}
