//! Not written yet.

use crate::Error;
use crate::job::{Emitted, Job};

pub(crate) fn emit(_: &Job) -> Result<Emitted, Error> {
    Err(Error::input("this back end is not written yet"))
}
