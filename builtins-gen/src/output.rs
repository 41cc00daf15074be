//! Generated files, and bringing a folder up to date with them.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use crate::backend::pointers::Memory;
use crate::files::{Staged, read_if_present};
use crate::folder::Folder;
use crate::job::{File, Job};
use crate::used_by::Usage;
use crate::{Error, Library, Options, Target, backend, manifest, select};

/// The files of one run, in memory. The same library and options always give the same bytes.
#[derive(Clone, Debug)]
pub struct Output {
    /// The manifest is last, so that it is replaced last.
    files: Vec<File>,
    sources: Vec<PathBuf>,
    warnings: Vec<String>,
}

/// A way in which a folder is not what [`Output::write`] would leave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Difference {
    /// The file has other content.
    Stale(PathBuf),
    /// The file is not there.
    Missing(PathBuf),
    /// An earlier run wrote the file, and this one does not.
    Orphaned(PathBuf),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Difference::Stale(path) => write!(f, "stale: {}", path.display()),
            Difference::Missing(path) => write!(f, "missing: {}", path.display()),
            Difference::Orphaned(path) => write!(f, "orphaned: {}", path.display()),
        }
    }
}

impl Library {
    /// Generates the device libraries that `options` asks for, and their manifest.
    ///
    /// # Errors
    /// The options name something unknown, select nothing, or cannot be met by a target. Sources that call no
    /// builtin are no error, and get outputs with none.
    pub fn generate(&self, options: &Options) -> Result<Output, Error> {
        let (mut job, targets) = (Job::new(self, options)?, backend::chosen(options)?);
        if !job.overloads.iter().any(|overload| targets.iter().any(|target| target.takes(overload))) {
            return Err(nothing_for(&job, &targets));
        }
        let usage = Usage::of(options)?;
        if !options.used_by.is_empty() {
            job.overloads.retain(|overload| usage.may_call(overload));
            if options.widths.is_empty() {
                job.spare_widths = usage.spare_widths();
            }
        }
        if options.strict_types {
            job.overloads = select::within_types(&job, &targets)?;
        }
        let (mut files, mut exports) = (Vec::new(), Vec::new());
        for target in targets {
            let emitted = target.emit(&job)?;
            files.extend(emitted.files);
            exports.extend(emitted.exports.into_iter().map(|export| (target, export)));
        }
        if exports.is_empty() && options.used_by.is_empty() {
            return Err(Error::arguments("the chosen targets have none of these types and widths")
                .hint("Vulkan and GLSL stop at width 4, and only MLIR has bfloat".to_owned()));
        }
        files.extend(backend::package::files(&job, &files));
        files.push(manifest::write(&job, &files, &exports));
        Ok(Output { files, sources: usage.files, warnings: usage.warnings })
    }
}

fn nothing_for(job: &Job, targets: &[Target]) -> Error {
    let (message, hint) = if job.overloads.iter().all(|overload| Memory::of(overload).is_some()) {
        (
            "only loads and stores are selected, and the chosen targets have none",
            "use `--target opencl,spirv-kernel`, or the command `bitcode`",
        )
    } else if targets.contains(&Target::C) {
        (
            "only functions of vectors are selected, and the target `c` has none",
            "`builtins-gen list --widths 1` shows what it has",
        )
    } else {
        ("the target `mesa` needs all that Mesa may call", "select nothing narrower")
    };
    Error::arguments(message).hint(hint.to_owned())
}

impl Output {
    /// Each file's path under the output folder, such as `opencl/builtins.h`, and its content.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|file| (file.path.as_str(), file.bytes.as_slice()))
    }

    /// The content of the file at `path` under the output folder.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.files().find_map(|(own, bytes)| (own == path).then_some(bytes))
    }

    /// Every file that [`Options::used_by`] led to, for a build script's `cargo::rerun-if-changed`.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The included files that were not found. The command prints these on standard error.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Compares `folder` with these files, and changes nothing.
    ///
    /// # Errors
    /// A file cannot be read, or the folder's `manifest.json` is not one that this release knows.
    pub fn check(&self, folder: impl AsRef<Path>) -> Result<Vec<Difference>, Error> {
        let path = folder.as_ref();
        let folder = Folder::open(path)?;
        let mut differences = Vec::from_iter(self.outdated(path)?.iter().map(Outdated::difference));
        let orphans = folder.orphans(&self.files)?.into_iter().chain(folder.unfinished());
        differences.extend(orphans.map(Difference::Orphaned));
        Ok(differences)
    }

    /// Brings `folder` up to date, and returns what was out of date.
    ///
    /// No file is replaced until all have been written in full, and each is replaced atomically.
    /// Files that are already right keep their timestamps. Only [orphans](Difference::Orphaned) are deleted.
    /// Runs into one folder take turns, and each tidies up after any that was interrupted.
    ///
    /// # Errors
    /// As [`Output::check`]; a file cannot be written; or one is in the way that no manifest lists and that
    /// lacks our banner.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Vec<Difference>, Error> {
        self.update(folder.as_ref(), false)
    }

    /// As [`Output::write`], but it also replaces files that are not ours.
    ///
    /// # Errors
    /// As [`Output::check`], or a file cannot be written.
    pub fn overwrite(&self, folder: impl AsRef<Path>) -> Result<Vec<Difference>, Error> {
        self.update(folder.as_ref(), true)
    }

    fn outdated(&self, folder: &Path) -> Result<Vec<Outdated<'_>>, Error> {
        let mut outdated = Vec::new();
        for file in &self.files {
            let path = folder.join(&file.path);
            let present = read_if_present(&path)?;
            if present.as_ref() != Some(&file.bytes) {
                outdated.push(Outdated { file, path, present });
            }
        }
        Ok(outdated)
    }

    fn update(&self, path: &Path, replaces_any: bool) -> Result<Vec<Difference>, Error> {
        let create = |path: &Path| fs::create_dir_all(path).map_err(|cause| Error::io("create", path, cause));
        let remove = |path: &Path| fs::remove_file(path).map_err(|cause| Error::io("remove", path, cause));
        let mut folder = create(path).and_then(|()| Folder::open(path))?;
        let (outdated, orphans) = (self.outdated(path)?, folder.orphans(&self.files)?);
        if !replaces_any {
            refuse_foreign_files(&outdated, &folder)?;
        }
        let mut staged = Vec::new();
        for Outdated { file, path, .. } in &outdated {
            path.parent().map_or(Ok(()), create)?;
            staged.push(Staged::new(path, &file.bytes)?);
        }
        let was_unfinished = folder.unfinished();
        if !outdated.is_empty() {
            folder.begin(&Vec::from_iter(outdated.iter().map(|it| it.file)))?;
        }
        // Orphans go while the old manifest still lists them, in case this run is killed.
        orphans.iter().try_for_each(|orphan| remove(orphan))?;
        staged.into_iter().try_for_each(|file| file.commit().map(drop))?;
        folder.unfinished().map_or(Ok(()), |record| remove(&record))?;
        for parent in orphans.iter().filter_map(|orphan| orphan.parent()).filter(|&parent| parent != path) {
            // This fails, as it should, unless the orphan was the last file of its folder.
            _ = fs::remove_dir(parent);
        }
        let removed = orphans.into_iter().chain(was_unfinished).map(Difference::Orphaned);
        Ok(outdated.iter().map(Outdated::difference).chain(removed).collect())
    }
}

/// A file that a folder does not have as it should be.
struct Outdated<'a> {
    file: &'a File,
    path: PathBuf,
    /// What is there instead.
    present: Option<Vec<u8>>,
}

impl Outdated<'_> {
    fn difference(&self) -> Difference {
        let kind = if self.present.is_some() { Difference::Stale } else { Difference::Missing };
        kind(self.path.clone())
    }
}

fn refuse_foreign_files(outdated: &[Outdated], folder: &Folder) -> Result<(), Error> {
    let mut foreign = Vec::new();
    for Outdated { file, path, present } in outdated {
        if !folder.may_replace(&file.path, present.as_deref().unwrap_or_default())? {
            foreign.push(path.display().to_string());
        }
    }
    if foreign.is_empty() {
        return Ok(());
    }
    Err(Error::input(format!("this would replace what builtins-gen did not write: {}", foreign.join(", ")))
        .hint("choose another folder, or go ahead with `--force` (in Rust, `Output::overwrite`)".to_owned()))
}
