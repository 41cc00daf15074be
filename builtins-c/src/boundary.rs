//! What every function does at the boundary: it checks pointers, and turns errors and panics into a status.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. After any but the first, `builtins_last_error` has a message.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names, reason = "C's enumerators share one namespace")]
pub enum Status {
    /// It succeeded.
    BuiltinsOk = 0,
    /// A module, a file or a definition has a mistake, or no overload has these types.
    BuiltinsBadInput = 1,
    /// A pointer is NULL, text is not UTF-8, or a flag, a type or a count is wrong.
    BuiltinsBadArgument = 2,
    /// A fault of this library's own.
    BuiltinsInternalError = 3,
}

pub struct Failure(Status, String);

impl From<builtins_gen::Error> for Failure {
    fn from(error: builtins_gen::Error) -> Failure {
        const EXIT_FOR_ARGUMENTS: u8 = 2;
        let is_argument = error.report().1 == EXIT_FOR_ARGUMENTS;
        Failure(
            if is_argument { Status::BuiltinsBadArgument } else { Status::BuiltinsBadInput },
            error.to_string(),
        )
    }
}

pub fn bad_argument(message: String) -> Failure {
    Failure(Status::BuiltinsBadArgument, message)
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// Why this thread's last failed call failed, or "". The text lives until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn builtins_last_error() -> *const c_char {
    // It is gone while a thread ends.
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).expect("it has no zero byte")
}

pub fn guarded(call: impl FnOnce() -> Result<(), Failure>) -> Status {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return Status::BuiltinsOk,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Failure(
                Status::BuiltinsInternalError,
                format!("internal error: {}", message.unwrap_or("no message")),
            )
        }
    };
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

/// Stores what `make` gives through `place`, which is null or can be written.
pub unsafe fn creating<T>(place: *mut *mut T, make: impl FnOnce() -> Result<Box<T>, Failure>) -> Status {
    guarded(|| {
        check(place, "the last argument")?;
        // SAFETY: it is not null, so it can be written.
        unsafe {
            place.write(std::ptr::null_mut());
            place.write(Box::into_raw(make()?));
        }
        Ok(())
    })
}

/// `object` is null, or came from [`creating`].
pub unsafe fn free<T>(object: *mut T) {
    if !object.is_null() {
        // SAFETY: it was a box.
        drop(unsafe { Box::from_raw(object) });
    }
}

pub fn check<T>(pointer: *const T, name: &str) -> Result<(), Failure> {
    match (pointer.is_null(), pointer.is_aligned()) {
        (false, true) => Ok(()),
        (true, _) => Err(bad_argument(format!("{name} is NULL"))),
        (_, false) => Err(bad_argument(format!("{name} is not aligned"))),
    }
}

/// `pointer` is null, or points to a `T` that outlives the call.
pub unsafe fn reference<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    // SAFETY: it is not null.
    check(pointer, name).map(|()| unsafe { &*pointer })
}

/// `pointer` is null, or points to a string that outlives the call.
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    check(pointer, name)?;
    // SAFETY: it is not null.
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|cause| bad_argument(format!("{name} is not UTF-8: {cause}")))
}

/// `list` is null, or points to such strings and then to null.
pub unsafe fn texts<'a>(list: *const *const c_char, name: &str) -> Result<Vec<&'a str>, Failure> {
    if list.is_null() {
        return Ok(Vec::new());
    }
    check(list, name)?;
    // SAFETY: nothing past the null is read.
    unsafe { (0..).map(|at| *list.add(at)).take_while(|it| !it.is_null()).map(|it| text(it, name)).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert!(matches!(guarded(|| panic!("in\0side")), Status::BuiltinsInternalError));
        // SAFETY: no other call has failed on this thread.
        assert_eq!(unsafe { CStr::from_ptr(builtins_last_error()) }, c"internal error: in\\0side");
    }
}
