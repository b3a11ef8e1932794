//! The actions that write `.td` files.

use dagsel::command::shared::{Outcome, is_standard, write_file};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Writes nothing unless all files can be formatted.
pub fn format<'a>(files: impl Iterator<Item = &'a PathBuf>, only_checks: bool) -> Outcome {
    let mut changed = Vec::new();
    for file in files {
        let shown = file.display();
        let read = || fs::read_to_string(file).map_err(|cause| format!("cannot read `{shown}`: {cause}"));
        let old = if is_standard(file) { crate::read_standard_input() } else { read() }?;
        let new = dagsel_dsl::format(&old)
            .map_err(|line| format!("{shown}:{line}: a bracket, string or comment does not pair up"))?;
        if old != new || is_standard(file) && !only_checks {
            let same = old.split_inclusive('\n').zip(new.split_inclusive('\n')).take_while(|(old, new)| old == new);
            changed.push((format!("\n  {shown}:{}", same.count() + 1), file, new));
        }
    }
    if only_checks && !changed.is_empty() {
        let places: String = changed.into_iter().map(|(place, ..)| place).collect();
        return Err(format!("`dagsel-tblgen --format` would change these, from the line given:{places}").into());
    }
    changed.iter().try_for_each(|(_, file, new)| write_file(file, false, |out| out.write_all(new.as_bytes())))
}

pub fn new_target(name: &str, folder: &Path) -> Outcome {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    if !name.starts_with(|first: char| first.is_ascii_lowercase()) || !name.bytes().all(is_plain) {
        return Err("a target's name is a small letter, and then small letters, digits and `_`".into());
    }
    let all = Path::new("target-descriptions");
    if is_standard(folder) && !all.is_dir() {
        return Err(
            "there is no `target-descriptions/` here; run this at the top of dagsel, or name a folder with -o".into()
        );
    }
    let folder = if is_standard(folder) { all.join(name) } else { folder.into() };
    let file = folder.join(name).with_extension("td");
    if file.exists() {
        return Err(format!("`{}` exists already", file.display()).into());
    }
    fs::create_dir_all(&folder).map_err(|cause| format!("cannot make `{}`: {cause}", folder.display()))?;
    write_file(&file, false, |out| out.write_all(include_str!("template.td").replace("TARGET_NAME", name).as_bytes()))?;
    Ok(writeln!(std::io::stdout(), "wrote {}", file.display())?)
}
