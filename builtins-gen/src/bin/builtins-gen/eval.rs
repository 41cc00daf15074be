//! `builtins-gen eval`.

use std::process::ExitCode;

use builtins_gen::{Error, Value};

use crate::shared::{Definitions, print};

#[derive(clap::Args)]
pub struct Args {
    /// The builtin: fmin, op_is_nan, convert_int4_sat, vstore_half_rtz
    name: String,
    /// Its arguments: float:1.5, f32:-nan, float:0x1p3, int:0xff (bits), uchar4:1,2,3,4
    #[arg(value_name = "TYPE:VALUE")]
    args: Vec<Value>,
    #[command(flatten)]
    definitions: Definitions,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let results = args.definitions.library()?.eval_all(&args.name, &args.args)?;
    Ok(print(&Vec::from_iter(results.iter().map(Value::to_string)).join("\n")))
}
