//! The OpenCL kernel that calls any one of many overloads. Drivers charge by the program and by the
//! kernel, so a batch is one kernel with a `switch`.
//!
//! Its first buffer has the case, the address space, and the guarded part of a `Room`; and for a load from
//! constant memory, the rooms. The others have the arguments and the rooms.

use builtins_core::expand::Lowering;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};

use super::opencl::{Device, Program};
use super::room::{OFFSET, Room};
use super::watchdog::watched;
use super::{Launch, Layout, Tally, Tolerance, Trial};
use crate::backend::opencl::OPTIONAL_TYPES;
use crate::backend::pointers::{self, Form, Memory, Parameter, Space};
use crate::job::Job;
use crate::{Error, Options};

/// That of OpenCL's largest type, and so of every buffer.
const ALIGNMENT: usize = 128;
/// clang 22 writes a greater one into SPIR-V as a negative number. No processor needs more.
const PRIVATE_ALIGNMENT: usize = 64;

/// Those of `overloads` that the libraries for OpenCL export.
pub fn exported(overloads: Vec<Overload>) -> Vec<Overload> {
    let options = Options::default();
    let job = Job::of(&options, overloads);
    job.opencl_overloads().into_iter().map(|(_, overload)| overload.clone()).collect()
}

/// The build options that bring `device` nearest to IEEE 754.
pub fn flags(device: &Device) -> &'static str {
    if device.exact_division { "-cl-fp32-correctly-rounded-divide-sqrt" } else { "" }
}

/// The extension that `device` lacks for `scalar`, if any.
pub(super) fn lacks(device: &Device, scalar: Scalar) -> Option<&'static str> {
    OPTIONAL_TYPES
        .into_iter()
        .find(|&(own, extension)| own == scalar && !device.has(extension))
        .map(|(_, it)| it)
}

/// The types of an overload's values. Memory may hold halves without the device having that type.
pub fn value_types(overload: &Overload) -> impl Iterator<Item = Type> {
    let has_bits = Memory::of(overload).is_some_and(|memory| memory.is_half_as_bits);
    overload.types().filter(move |ty| !has_bits || ty.scalar != Scalar::F16)
}

/// Whether OpenCL C passes it a pointer.
pub fn has_pointers(overload: &Overload) -> bool {
    Form::new(overload, Space::Global).space.is_some()
}

/// `header`, and after it a kernel that calls each overload by its entry in `names`.
pub fn source(header: &str, overloads: &[Overload], names: &[String]) -> String {
    source_by_form(header, overloads, &|index, _| names[index].clone())
}

/// As [`source`], where `name` gives the name of one form of the overload at an index.
pub fn source_by_form(header: &str, overloads: &[Overload], name: &dyn Fn(usize, &Form) -> String) -> String {
    let mut text = format!("{header}\n");
    for (scalar, extension) in OPTIONAL_TYPES {
        if overloads.iter().flat_map(value_types).any(|ty| ty.scalar == scalar) {
            text += &format!("#pragma OPENCL EXTENSION {extension} : enable\n");
        }
    }
    // The hint keeps Intel's runtime from also compiling a version that is vectorised across work-items.
    text += "\
kernel __attribute__((vec_type_hint(float4)))
void trial(constant uint *which, global const uchar *input, global uchar *output) {
    size_t item = get_global_id(0);\n";
    let rooms = overloads.iter().map(Room::of).filter(|room| !room.windows.is_empty());
    let largest = rooms.map(|room| room.size()).max();
    // A group is one work-item. These copies are shared by the batch, since drivers compile them slowly.
    let each_guarded_byte = "for (uint at = which[2]; at < which[3]; at++)";
    if let Some(size) = largest {
        // `which[4]` is 0. PoCL 3 crashes on some constant addresses in local memory.
        text += &format!(
            "    local uchar local_bytes[{size}] __attribute__((aligned({ALIGNMENT})));
    local uchar *local_room = local_bytes + which[4];
    uchar private_room[{size}] __attribute__((aligned({PRIVATE_ALIGNMENT})));
    global uchar *global_room = output + item * which[3];
    constant uchar *constant_room = (constant uchar *)which + {ALIGNMENT} + item * which[3];
    {each_guarded_byte} local_room[at] = private_room[at] = ((volatile global uchar *)global_room)[at];\n"
        );
    }
    text += "    switch (*which) {\n";
    for (index, overload) in overloads.iter().enumerate() {
        for (position, form) in called_forms(overload).iter().enumerate() {
            let label = label(index as u32, position);
            text += &format!("    case {label}: {}; break;\n", call(overload, form, &name(index, form)));
        }
    }
    text += "    }\n";
    for space in [Space::Local, Space::Private].into_iter().filter(|_| largest.is_some()) {
        let (number, name) = (space as u32, space.name());
        text += &format!(
            "    if (which[1] == {number})
        {each_guarded_byte} ((volatile global uchar *)global_room)[at] = {name}_room[at];\n"
        );
    }
    text + "}\n"
}

/// A pointer to private memory is written with no space, so it is generic where the version has those.
fn called_forms(overload: &Overload) -> Vec<Form> {
    let mut forms = pointers::forms(overload);
    forms.retain(|form| form.space != Some(Space::Generic));
    forms
}

/// The kernel's case for one of an overload's [`called_forms`].
fn label(index: u32, form: usize) -> u32 {
    index | (form as u32) << 16
}

fn call(overload: &Overload, form: &Form, name: &str) -> String {
    let (slot, room) = (Layout::OpenCl.slot(overload), Room::of(overload));
    let (row, mut windows) = (slot * overload.params.len(), room.windows.iter());
    let argument = |(position, param): (usize, &Parameter)| match *param {
        Parameter::Value(ty) => {
            let cast = if ty == Scalar::Bool.into() { "(bool)" } else { "" };
            format!("{cast}*(global const {} *)(input + item * {row} + {})", stored(ty), position * slot)
        }
        Parameter::Offset => format!("(size_t){OFFSET}"),
        Parameter::Pointer { space, to, is_const } => {
            let qualifier = if space == Space::Private { "" } else { space.name() };
            let (constness, to) = (if is_const { "const" } else { "" }, passed(to));
            let at = windows.next().expect("a pointer has a window").pointer;
            format!("({qualifier} {constness} {to} *)({}_room + {at})", space.name())
        }
    };
    let call = format!("{name}({})", Vec::from_iter(form.params.iter().enumerate().map(argument)).join(", "));
    match form.result {
        Some(ty) => format!("*(global {} *)(output + item * {}) = {call}", stored(ty), room.size()),
        None => call,
    }
}

fn passed(ty: Type) -> Type {
    Lowering { char_bool_vectors: true, ..Lowering::default() }.passed_as(ty)
}

fn stored(ty: Type) -> Type {
    if ty == Scalar::Bool.into() { Scalar::I8.into() } else { passed(ty) }
}

/// Runs and judges `trials`, which are of the overloads given to [`source`], in that order.
pub fn check(
    program: &Program<'_>,
    trials: &[&Trial],
    tolerance: &Tolerance<'_>,
) -> Result<Vec<Tally>, Error> {
    let judge = |(index, trial): (u32, &&Trial)| {
        let doing = format!("running `{}`", trial.overload);
        tally(index, trial, tolerance, |launch| watched(&doing, || run(program, launch)))
    };
    (0..).zip(trials).map(judge).collect()
}

/// Has `run` launch the overload at `index` in the kernel, once for each address space, and judges it.
pub(super) fn tally<E>(
    index: u32,
    trial: &Trial,
    tolerance: &Tolerance<'_>,
    mut run: impl FnMut(Launch) -> Result<Vec<u8>, E>,
) -> Result<Tally, E> {
    let (room, mut tally) = (Room::of(&trial.overload), Tally::default());
    let (rooms, guarded) = (room.filled(trial), room.guarded());
    for (position, Form { space, .. }) in called_forms(&trial.overload).into_iter().enumerate() {
        let number = space.unwrap_or(Space::Global) as u32;
        let header = [label(index, position), number, guarded.start as u32, guarded.end as u32];
        let mut which = header.map(u32::to_le_bytes).concat();
        which.resize(ALIGNMENT, 0);
        if space == Some(Space::Constant) {
            which.extend(&rooms);
        }
        let output =
            run(Launch { count: trial.cases(), buffers: [which, trial.input.clone(), rooms.clone()] })?;
        tally.add(room.judge(trial, tolerance, space, [&rooms, &output]));
    }
    Ok(tally)
}

/// The output buffer after the launch.
pub(super) fn run(program: &Program<'_>, Launch { count, buffers }: Launch) -> Result<Vec<u8>, Error> {
    let [which, input, output] = buffers.map(|bytes| program.context.buffer(&bytes));
    let output = output?;
    // PoCL compiles again for each size of group, and compiles least for groups of one.
    program.launch("trial", count, Some(1), &[&which?, &input?, &output])?;
    output.read()
}
