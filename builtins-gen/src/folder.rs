//! Which of an output folder's files are ours, after whole runs and after interrupted ones.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::files::{read_if_present, replace_file};
use crate::job::{BANNER_START, File};
use crate::manifest::{self, Written};

/// Lists what a run is about to put in place. It is there only until the manifest says the same.
const PENDING: &str = ".builtins-gen-pending.json";

/// An output folder that no other run is changing.
pub(crate) struct Folder<'a> {
    path: &'a Path,
    /// By the manifest.
    written: Vec<Written>,
    /// By runs that did not finish.
    pending: Vec<Written>,
    _lock: Option<fs::File>,
}

impl<'a> Folder<'a> {
    /// Waits for any other run.
    pub(crate) fn open(path: &'a Path) -> Result<Folder<'a>, Error> {
        // A folder that is missing, or on a file system without such locks, goes unlocked.
        let lock = fs::File::open(path.join(".")).ok().filter(|folder| folder.lock().is_ok());
        let pending = read_if_present(&path.join(PENDING))?;
        let mut pending: Vec<Written> =
            pending.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
        pending.retain(Written::is_inside);
        Ok(Folder { path, written: manifest::written_before(path)?, pending, _lock: lock })
    }

    fn known(&self) -> impl Iterator<Item = &Written> {
        self.written.iter().chain(&self.pending)
    }

    /// Whether nothing of the user's is lost by replacing this file, which has this content.
    pub(crate) fn may_replace(&self, file: &str, content: &[u8]) -> Result<bool, Error> {
        let has = |text: &[u8], part: &[u8]| text.windows(part.len()).any(|window| window == part);
        let first_line = content.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if content.is_empty()
            || has(first_line, BANNER_START.as_bytes())
            || self.known().any(|known| known.path == file)
        {
            return Ok(true);
        }
        // The manifest is ours or `open` would have failed, but it may be too damaged to parse.
        let manifest = read_if_present(&self.path.join(manifest::PATH))?.unwrap_or_default();
        Ok(file == manifest::PATH || has(&manifest, format!("\"{file}\"").as_bytes()))
    }

    /// What earlier runs have left that is not among `files`.
    pub(crate) fn orphans(&self, files: &[File]) -> Result<Vec<PathBuf>, Error> {
        let mut orphans = Vec::new();
        for known in self.known().filter(|known| files.iter().all(|file| file.path != known.path)) {
            let path = self.path.join(&known.path);
            // A file that has been changed since is the user's now.
            if !orphans.contains(&path) && read_if_present(&path)?.is_some_and(|bytes| known.is(&bytes)) {
                orphans.push(path);
            }
        }
        let names = files.iter().map(|file| &*file.path).chain(self.known().map(|known| &*known.path));
        for name in BTreeSet::from_iter(names.chain([PENDING])) {
            orphans.extend(self.temporary_files(name));
        }
        Ok(orphans)
    }

    /// `.NAME.` and six random letters and digits. A user's `.NAME.backup` has that form too, so the letters
    /// must look random, or the content be what an interrupted run was writing.
    fn temporary_files(&self, name: &str) -> Vec<PathBuf> {
        let path = self.path.join(name);
        let (Some(parent), Some(file_name)) = (path.parent(), path.file_name()) else { return Vec::new() };
        let start = format!(".{}.", file_name.display());
        let is_temporary = |sibling: &PathBuf| {
            let ending = sibling.file_name().and_then(|name| name.to_str()?.strip_prefix(&start));
            let ending = ending.map_or(&[][..], str::as_bytes);
            let looks_random = ending.iter().skip(1).any(u8::is_ascii_uppercase)
                && ending.iter().any(u8::is_ascii_lowercase);
            let is_pending = |bytes: Vec<u8>| self.pending.iter().any(|it| it.path == name && it.is(&bytes));
            ending.len() == 6
                && ending.iter().all(u8::is_ascii_alphanumeric)
                && sibling.is_file()
                && (looks_random || name == PENDING || fs::read(sibling).is_ok_and(is_pending))
        };
        let siblings = fs::read_dir(parent.join(".")).into_iter().flatten();
        let mut found =
            Vec::from_iter(siblings.flatten().map(|it| parent.join(it.file_name())).filter(is_temporary));
        found.sort();
        found
    }

    /// The record of an unfinished run, if there is one.
    pub(crate) fn unfinished(&self) -> Option<PathBuf> {
        Some(self.path.join(PENDING)).filter(|path| path.exists())
    }

    /// Records that these files are about to be put in place.
    pub(crate) fn begin(&mut self, files: &[&File]) -> Result<(), Error> {
        self.pending.extend(files.iter().copied().map(Written::of));
        let text = serde_json::to_vec(&self.pending).expect("plain data");
        replace_file(&self.path.join(PENDING), &text).map(drop)
    }
}
