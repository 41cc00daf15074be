//! The values that an instruction works on, whether it has them as operands, behind pointers or in a structure.

use builtins_core::Type;
use builtins_core::syntax::Access;
use rspirv::spirv::{FPRoundingMode, Word};

use super::module::Module;

/// The operands that are ids, and a store's rounding mode. A load's literal only repeats its result's width.
pub(super) fn split(operands: &[Word], access: Option<Access>) -> Option<(&[Word], Option<FPRoundingMode>)> {
    match (access, operands) {
        (None, _) | (Some(Access { stores: true, .. }), [_, _, _]) => Some((operands, None)),
        (Some(Access { stores: true, .. }), [_, _, _, mode]) => {
            Some((&operands[..3], Some(FPRoundingMode::from_u32(*mode)?)))
        }
        (Some(Access { stores: false, .. }), [_, _] | [_, _, _]) => Some((&operands[..2], None)),
        _ => None,
    }
}

/// An instruction's types, as a definition would have them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Types {
    pub(super) params: Vec<Type>,
    /// At least one.
    pub(super) results: Vec<Type>,
}

impl Types {
    /// From the ids of its operands' types and its result's. `None` if no definition could have them.
    pub(super) fn of(
        module: &Module,
        operands: &[Word],
        result: Word,
        access: Option<Access>,
    ) -> Option<Types> {
        let values = |ids: &[Word]| ids.iter().map(|&id| module.value_type(id)).collect::<Option<Vec<_>>>();
        let pointee = |id: Word| module.value_type(module.pointer_type(id)?.1);
        if let Some(Access { stores, .. }) = access {
            let &[ref data @ .., offset, pointer] = operands else { return None };
            let value = module.value_type(*data.first().unwrap_or(&result))?;
            let in_memory = value.with_scalar(pointee(pointer)?.scalar);
            let (param, given) = if stores { (value, in_memory) } else { (in_memory, value) };
            let is_sound = module.is_size(offset) && module.is_void(result) == stores;
            return is_sound.then(|| Types { params: vec![param], results: vec![given] });
        }
        if let Some(members @ [_, _, ..]) = module.members(result) {
            return Some(Types { params: values(operands)?, results: values(members)? });
        }
        let count = operands.iter().take_while(|&&id| module.pointer_type(id).is_none()).count();
        let further = operands[count..].iter().map(|&id| pointee(id));
        let results = [module.value_type(result)].into_iter().chain(further).collect::<Option<_>>()?;
        Some(Types { params: values(&operands[..count])?, results })
    }
}
