//! Reading within a limit, and writing without losing anything.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// The content of a file of at most `limit` bytes, which is a whole number of MiB.
pub fn read_at_most(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough to refuse a file, even one that never ends.
    (fs::File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)))
        .map_err(|cause| Error::io("read", path, cause))?;
    if bytes.len() > limit {
        return Err(Error::io("read", path, format!("it is larger than {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// New content that has no name yet, so that a killed run leaves nothing behind.
pub(crate) struct Staged {
    path: PathBuf,
    file: AtomicWriteFile,
}

impl Staged {
    pub(crate) fn new(path: PathBuf, bytes: &[u8]) -> Result<Staged, Error> {
        // Through a symbolic link, it is the link's target that is replaced.
        let file = AtomicWriteFile::open(path.canonicalize().as_ref().unwrap_or(&path))
            .and_then(|mut file| file.write_all(bytes).map(|()| file));
        Ok(Staged { file: file.map_err(|cause| Error::io("write", &path, cause))?, path })
    }

    pub(crate) fn commit(self) -> Result<(), Error> {
        self.file.commit().map_err(|cause| Error::io("write", &self.path, cause))
    }
}

/// Replaces one file atomically. On failure it stays as it was.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // A pipe or a device, such as /dev/stdout, has no content to protect and must stay what it is.
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes).map_err(|cause| Error::io("write", path, cause));
    }
    Staged::new(path.to_owned(), bytes)?.commit()
}
