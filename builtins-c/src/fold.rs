//! Constant folding: an overload is looked up once, and then run on bits.

use std::ffi::{CString, c_char};

use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Interpreter};
use builtins_gen::internal;

use crate::Library;
use crate::boundary::{
    Failure, Status, bad_argument, c_string, check, creating, free, guarded, reference, text, texts,
};

/// One builtin at one list of types, ready to run.
pub struct Overload {
    function: Function,
    result_types: Vec<CString>,
}

/// A scalar or a vector.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Value {
    /// The bits of each lane, zero-extended. Those past the type's width are not read, and are written as 0.
    pub lanes: [u64; 16],
}

/// The overload of the builtin `name`, such as "fmin", whose parameters have the list of `types`, such as "float4".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_overload_find(
    library: *const Library,
    name: *const c_char,
    types: *const *const c_char,
    overload: *mut *mut Overload,
) -> Status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        creating(overload, || {
            let library = &reference(library, "library")?.builtins;
            let found = internal::overload(library, text(name, "name")?, &texts(types, "types")?)?;
            let result_types = found.results().map(|ty| c_string(&ty.to_string())).collect();
            Ok(Box::new(Overload { function: found.expand(&Lowering::default()), result_types }))
        })
    }
}

/// The type of the result at `index`, or NULL past the last. The text lives as long as the overload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_overload_result_type(
    overload: *const Overload,
    index: usize,
) -> *const c_char {
    // SAFETY: the caller follows the header's rules for pointers.
    let overload = unsafe { overload.as_ref() };
    overload.and_then(|it| it.result_types.get(index)).map_or(std::ptr::null(), |ty| ty.as_ptr())
}

/// Computes the exact profile's results. The counts must be the overload's, and the two arrays may be one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_fold(
    overload: *const Overload,
    arguments: *const Value,
    argument_count: usize,
    results: *mut Value,
    result_count: usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller follows the header's rules for pointers.
        let function = &unsafe { reference(overload, "overload") }?.function;
        let counts = (function.param_count, function.results.len());
        if (argument_count, result_count) != counts {
            return Err(bad_argument(format!(
                "the overload has {} arguments and {} results",
                counts.0, counts.1
            )));
        }
        check(arguments, "arguments").and(check(results, "results"))?;
        let typed = |(at, param): (usize, &builtins_core::ir::Node)| -> Result<_, Failure> {
            // SAFETY: the array has this many values. Lanes past the type's need not have been set.
            let lane = |lane: usize| unsafe { (*arguments.add(at)).lanes[lane] };
            match (0..param.ty.lanes.into()).map(lane).find(|&bits| bits > param.ty.scalar.mask()) {
                Some(bits) => {
                    Err(bad_argument(format!("{bits:#x} has more bits than a lane of `{}`", param.ty)))
                }
                None => Ok(builtins_core::Value::from_fn(param.ty, lane)),
            }
        };
        let arguments = function.params().iter().enumerate().map(typed).collect::<Result<Vec<_>, _>>()?;
        for (at, result) in Interpreter::new(function).run_all(&arguments).iter().enumerate() {
            let mut lanes = [0; 16];
            lanes[..result.lanes().len()].copy_from_slice(result.lanes());
            // SAFETY: the array has this many values.
            unsafe { results.add(at).write(Value { lanes }) };
        }
        Ok(())
    })
}

/// Frees an overload. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_overload_free(overload: *mut Overload) {
    // SAFETY: it is null, or was found above.
    unsafe { free(overload) }
}
