//! Writes a call of each overload. That it compiles checks the overload's Rust signature.

#[path = "../slices/table.rs"]
mod table;

use builtins_core::Type;
use builtins_core::overload::Overload;

fn main() {
    table::write("Call", |overload| vec![call(overload)]);
}

fn call(overload: &Overload) -> String {
    let (name, result) = (overload.builtin.name(), rust_type(overload.result));
    let chosen =
        overload.builtin.signature().chosen_result().map_or(String::new(), |_| format!("::<{result}>"));
    let argument = |(param, &ty): (usize, &Type)| format!("argument::<{}>(x, {param}), ", rust_type(ty));
    let args: String = overload.params.iter().enumerate().map(argument).collect();
    let collect = match overload.further[..] {
        [] => format!("result::<{result}>"),
        [second] => format!("two_results::<{result}, {}>", rust_type(second)),
        _ => panic!("`{overload}` has more results than the suite can compare"),
    };
    format!("(\"{overload}\", |x| {collect}(builtins::{name}{chosen}({args})))")
}

fn rust_type(ty: Type) -> String {
    let name = ty.to_string();
    if ty.is_vector() {
        format!("builtins::{}{}", name[..1].to_uppercase(), &name[1..])
    } else {
        ty.scalar.rust_name().to_owned()
    }
}
