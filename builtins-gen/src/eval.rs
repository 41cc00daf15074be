//! Constant folding: a builtin by name, on typed bits.

use std::collections::BTreeSet;
use std::sync::Arc;

use builtins_core::Type;
use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::library::Builtin;
use builtins_core::overload::Overload;
use builtins_core::suggest::did_you_mean;

use crate::select::unexported;
use crate::{Error, Library, Value};

impl Library {
    /// The result of a builtin in the exact profile: the bits that the host and the devices give.
    ///
    /// `name` is the name on devices, without a prefix: `fmin`, `op_is_nan`, `convert_int4_sat`. The
    /// arguments must have the types of one overload exactly.
    ///
    /// ```
    /// use builtins_gen::{Library, ScalarType, Value};
    ///
    /// let zeros = Value::new(ScalarType::F32, &[0x0000_0000, 0x8000_0000])?;
    /// let lower = Library::standard().eval("fmin", &[zeros, "float:-0".parse()?])?;
    /// assert_eq!(lower.lanes(), [0x8000_0000, 0x8000_0000]);
    /// # Ok::<(), builtins_gen::Error>(())
    /// ```
    ///
    /// # Errors
    /// No builtin has this name, or no overload these types. The error lists those that exist. Or the
    /// builtin has several results, which [`Library::eval_all`] gives.
    pub fn eval(&self, name: &str, args: &[Value]) -> Result<Value, Error> {
        match self.eval_all(name, args)?[..] {
            [result] => Ok(result),
            ref several => Err(Error::input(format!("`{name}` has {} results", several.len()))
                .hint("`Library::eval_all` gives them all".to_owned())),
        }
    }

    /// As [`Library::eval`], with every result in order.
    ///
    /// No pointer is passed. What OpenCL C stores through one is a result, and what it loads is an argument.
    ///
    /// ```
    /// use builtins_gen::Library;
    ///
    /// let parts = Library::standard().eval_all("frexp", &["float:12".parse()?])?;
    /// assert_eq!(parts, ["float:0.75".parse()?, "int:4".parse()?]);
    /// # Ok::<(), builtins_gen::Error>(())
    /// ```
    ///
    /// # Errors
    /// No builtin has this name, or no overload these types. The error lists those that exist.
    pub fn eval_all(&self, name: &str, args: &[Value]) -> Result<Vec<Value>, Error> {
        let overload = self.overload(name, &Vec::from_iter(args.iter().map(|arg| arg.0.ty())))?;
        let args: Vec<_> = args.iter().map(|arg| arg.0).collect();
        let results = Interpreter::new(&overload.expand(&Lowering::default())).run_all(&args);
        Ok(results.into_iter().map(Value).collect())
    }

    pub(crate) fn overload(&self, name: &str, types: &[Type]) -> Result<Overload, Error> {
        let builtin = self.definitions.get(name).ok_or_else(|| {
            let hint =
                unexported(&self.definitions, name).or_else(|| did_you_mean(name, self.definitions.names()));
            Error::input(format!("no builtin is named `{name}`")).hint(hint)
        })?;
        builtin.overload_for(name, types).ok_or_else(|| no_overload(builtin, name, types))
    }
}

fn no_overload(builtin: &Arc<Builtin>, name: &str, types: &[Type]) -> Error {
    let types: Vec<String> = types.iter().map(Type::to_string).collect();
    let error = Error::input(format!("no overload matches `{name}({})`", types.join(", ")));
    let mut overloads = builtin.overloads();
    overloads.retain(|overload| overload.is_named(name));
    if overloads.is_empty() {
        let names: BTreeSet<String> = builtin.device_names().into_iter().collect();
        let reason = match builtin.signature().chosen_result() {
            Some(_) => "the name includes the result type",
            None if names.len() > 1 => "the name includes the width",
            None => "outside Rust it has another name",
        };
        return error.hint(format!("{reason}: {}", Vec::from_iter(names).join(", ")));
    }
    let listed: String = overloads.iter().map(|overload| format!("\n    {overload}")).collect();
    error.hint(format!("these exist:{listed}"))
}
