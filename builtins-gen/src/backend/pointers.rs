//! The functions that an overload becomes where it has pointers: for its further results, or for the
//! value that it loads or stores. The IR has no pointers, so every back end wraps a body in these.

use builtins_core::expand::Lowering;
use builtins_core::ir::{Builder, Function, Id, Op};
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};

use crate::symbol;

/// One of OpenCL's address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// SPIR-V's `CrossWorkgroup`.
    Global,
    /// `Workgroup`.
    Local,
    /// `Function`.
    Private,
    /// Any of those three, in OpenCL C 2.0 and as a feature of 3.0.
    Generic,
    /// `UniformConstant`. It is only read.
    Constant,
}

impl Space {
    /// Every one, and last the one that cannot be written.
    pub const ALL: [Space; 5] =
        [Space::Global, Space::Local, Space::Private, Space::Generic, Space::Constant];

    /// Its keyword in OpenCL C.
    pub fn name(self) -> &'static str {
        match self {
            Space::Global => "global",
            Space::Local => "local",
            Space::Private => "private",
            Space::Generic => "generic",
            Space::Constant => "constant",
        }
    }
}

/// What a function takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// One of the overload's own parameters.
    Value(Type),
    /// A `size_t` that counts [strides](Memory::stride).
    Offset,
    /// Where a further result goes, or the elements that are loaded or stored.
    Pointer {
        /// Where it points.
        space: Space,
        /// What it points to.
        to: Type,
        /// Whether it is only read.
        is_const: bool,
    },
}

/// One function of an overload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    /// That of all its pointers. `None` if it has none.
    pub space: Option<Space>,
    /// The values, then the offset, then the pointers.
    pub params: Vec<Parameter>,
    /// `None` for a store.
    pub result: Option<Type>,
}

/// Every function that `overload` becomes in OpenCL.
pub fn forms(overload: &Overload) -> Vec<Form> {
    let spaces = Space::ALL;
    let count = match Memory::of(overload) {
        Some(Memory { stores: false, .. }) => spaces.len(),
        None if overload.further.is_empty() => 1,
        _ => spaces.len() - 1,
    };
    spaces[..count].iter().map(|&space| Form::new(overload, space)).collect()
}

impl Form {
    /// The function of `overload` whose pointers, if it has any, are into `space`.
    pub fn new(overload: &Overload, space: Space) -> Form {
        let memory = Memory::of(overload);
        let pointer = |to, is_const| Parameter::Pointer { space, to, is_const };
        let values = overload.params.iter().copied().map(Parameter::Value);
        let params = match memory {
            Some(Memory { stores, element, .. }) => values
                .filter(|_| stores)
                .chain([Parameter::Offset, pointer(element.into(), !stores)])
                .collect(),
            None => values.chain(overload.further.iter().map(|&ty| pointer(ty, false))).collect(),
        };
        Form {
            space: (memory.is_some() || !overload.further.is_empty()).then_some(space),
            params,
            result: memory.is_none_or(|it| !it.stores).then_some(overload.result),
        }
    }

    /// What clang for SPIR calls it. `size_t` is `U64` or `U32`.
    pub fn mangled(&self, name: &str, lowering: &Lowering, size_t: Scalar) -> String {
        let passed = |&param: &Parameter| match param {
            Parameter::Value(ty) => Parameter::Value(lowering.passed_as(ty)),
            Parameter::Offset => Parameter::Offset,
            Parameter::Pointer { space, to, is_const } => {
                Parameter::Pointer { space, to: lowering.passed_as(to), is_const }
            }
        };
        symbol::mangled_with_pointers(name, self.params.iter().map(passed), size_t)
    }

    /// Its flat symbol: `bi_frexp_4f32_global_4i32`, `bi_vload4_size_constant_f32`.
    pub fn flat(&self, name: &str) -> String {
        self.params.iter().fold(name.to_owned(), |symbol, param| match *param {
            Parameter::Value(ty) => symbol::flat(&symbol, [ty]),
            Parameter::Offset => symbol + "_size",
            Parameter::Pointer { space, to, .. } => symbol::flat(&format!("{symbol}_{}", space.name()), [to]),
        })
    }
}

/// How a `load` or a `store` meets memory. It touches its lanes at `p + offset * stride`, and no other byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// Whether the result is stored. If not, the parameter is loaded.
    pub stores: bool,
    /// What `p` points to.
    pub element: Scalar,
    /// How many elements are read or written.
    pub lanes: u8,
    /// In elements.
    pub stride: u8,
    /// What the address is a multiple of, in bytes.
    pub alignment: u32,
    /// Whether only memory holds a half, so that the function must do without that type. See [`half_as_bits`].
    pub is_half_as_bits: bool,
}

impl Memory {
    /// `None` unless the definition says `load` or `store`.
    pub fn of(overload: &Overload) -> Option<Memory> {
        let access = overload.builtin.signature().access?;
        let (param, result) = (overload.params[0], overload.result);
        let (Type { scalar: element, lanes }, value) =
            if access.stores { (result, param) } else { (param, result) };
        let stride = if access.is_aligned { lanes.next_power_of_two() } else { lanes };
        Some(Memory {
            stores: access.stores,
            element,
            lanes,
            stride,
            alignment: element.bits().div_ceil(8) * if access.is_aligned { stride.into() } else { 1 },
            is_half_as_bits: element == Scalar::F16 && value.scalar != Scalar::F16,
        })
    }
}

/// The body of a load or a store with `u16` in place of the half in memory, if [that is all it is](Memory::is_half_as_bits).
pub fn half_as_bits(function: Function, memory: &Memory) -> Function {
    if !memory.is_half_as_bits {
        return function;
    }
    let (mut ir, mut moved) = (Builder::default(), Vec::<Id>::new());
    for node in &function.nodes {
        let name = node.name.as_deref().unwrap_or_default();
        let id = match node.op.map(|id| moved[id.index()]) {
            Op::Param(_) if memory.stores => ir.param(node.ty, name),
            Op::Param(_) => {
                let bits = ir.param(node.ty.with_scalar(Scalar::U16), name);
                ir.bitcast(bits, Scalar::F16)
            }
            op => ir.add(node.ty, op),
        };
        node.name.iter().for_each(|name| ir.name(id, name));
        moved.push(id);
    }
    let result = moved[function.result().index()];
    let result = if memory.stores { ir.bitcast(result, Scalar::U16) } else { result };
    ir.finish(&[result])
}
