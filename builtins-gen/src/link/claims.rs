//! Which overload an instruction stands for, by the definitions' `#[native]` and `#[replaces]`.

use std::collections::HashMap;
use std::sync::Arc;

use builtins_core::library::{Builtin, Library};
use builtins_core::overload::Overload;
use builtins_core::syntax::{Access, Bound, InstructionSet, Mapping};
use rspirv::spirv::{FPRoundingMode, Op};

use super::LinkOptions;
use super::catalog::{Catalog, same_but_for_sign};
use super::operands::Types;
use crate::backend::spirv::grammar::{self, Opcode};
use crate::backend::spirv::{Conversion, rounding_named};
use crate::library::USER_FAMILY;
use crate::select::Only;
use crate::{Error, Profile};

/// The instructions that `Convert` stands for, and what each reads its operand and its result as.
const CONVERSIONS: [(Op, Bound, Bound); 9] = [
    (Op::ConvertFToS, Bound::Float, Bound::Signed),
    (Op::ConvertFToU, Bound::Float, Bound::Unsigned),
    (Op::ConvertSToF, Bound::Signed, Bound::Float),
    (Op::ConvertUToF, Bound::Unsigned, Bound::Float),
    (Op::FConvert, Bound::Float, Bound::Float),
    (Op::SConvert, Bound::Signed, Bound::Signed),
    (Op::UConvert, Bound::Unsigned, Bound::Unsigned),
    (Op::SatConvertSToU, Bound::Signed, Bound::Unsigned),
    (Op::SatConvertUToS, Bound::Unsigned, Bound::Signed),
];

/// A definition's claim to an instruction.
struct Claim<'a> {
    builtin: &'a Arc<Builtin>,
    mapping: &'a Mapping,
    /// The decorations of a conversion, or the rounding operand of a store.
    conversion: Conversion,
    /// For a conversion: the kinds of its operand and its result.
    kinds: Option<(Bound, Bound)>,
}

pub(super) struct Claims<'a> {
    /// The strongest first.
    by_opcode: HashMap<Opcode, Vec<Claim<'a>>>,
    only: Option<Only<'a>>,
}

impl<'a> Claims<'a> {
    pub(super) fn new(library: &'a Library, options: &'a LinkOptions) -> Result<Claims<'a>, Error> {
        let only = (!options.only.is_empty()).then(|| Only::new(library, &options.only)).transpose()?;
        let mut claims = Claims { by_opcode: HashMap::new(), only };
        for builtin in library.with_mappings() {
            if claims.only.is_none() && builtin.is_replaced_on_request() {
                continue;
            }
            // A helper's native instruction need only be right for what its callers pass.
            for mapping in builtin.mappings().iter().filter(|it| builtin.is_exported() || !it.native) {
                claims.add(builtin, mapping).map_err(|error| {
                    Error::input(format!("{}: in `{}`: {error}", builtin.source().path, builtin.name()))
                })?;
            }
        }
        // Among equals `#[replaces]` has an instruction's own meaning, while in the native profile an
        // instruction that we would emit ourselves may as well stay.
        let is_native = options.profile == Profile::Native;
        for rivals in claims.by_opcode.values_mut() {
            rivals.sort_by_key(|it| (it.rank(), it.mapping.native != is_native));
        }
        Ok(claims)
    }

    fn add(&mut self, builtin: &'a Arc<Builtin>, mapping: &'a Mapping) -> Result<(), Error> {
        let mut claim = |opcode, conversion, kinds| {
            self.by_opcode.entry(opcode).or_default().push(Claim { builtin, mapping, conversion, kinds });
        };
        if let Some(decorations) = Conversion::named(mapping.set, &mapping.name).transpose()? {
            for (op, from, to) in CONVERSIONS {
                claim(op.into(), decorations, Some((from, to)));
            }
        } else if mapping.set == InstructionSet::Spirv || grammar::import_name(mapping.set).is_some() {
            let rounded = mapping
                .name
                .split_once(' ')
                .and_then(|(name, mode)| Some((name, Some(rounding_named(mode)?))));
            let (name, rounding) = rounded.unwrap_or((&mapping.name, None));
            claim(grammar::named(mapping.set, name)?.opcode, Conversion { saturated: false, rounding }, None);
        }
        Ok(())
    }

    pub(super) fn has(&self, opcode: Opcode) -> bool {
        self.by_opcode.contains_key(&opcode)
    }

    /// How an instruction meets memory, if a definition with `load` or `store` names it.
    pub(super) fn access(&self, opcode: Opcode) -> Option<Access> {
        self.by_opcode.get(&opcode)?.iter().find_map(|claim| claim.builtin.signature().access)
    }

    /// The overload for an instruction on these types.
    ///
    /// `--only` chooses the instructions, by any definition that names them, and not what replaces them.
    pub(super) fn find(
        &self,
        opcode: Opcode,
        conversion: Conversion,
        types: &Types,
        catalog: &mut Catalog<'a>,
    ) -> Option<Overload> {
        let stores = |access: Option<Access>| access.map(|it| it.stores);
        let rivals = self.by_opcode.get(&opcode)?.iter();
        let rivals =
            rivals.filter(|claim| stores(claim.builtin.signature().access) == stores(self.access(opcode)));
        let mut fitting =
            rivals.filter(|claim| claim.has_decorations(opcode, conversion)).filter_map(|claim| {
                let fits = |overload: &&Overload| {
                    same_but_for_sign(overload.params.iter().copied(), &types.params)
                        && same_but_for_sign(overload.results(), &types.results)
                        && claim.covers(overload)
                };
                let fitting = catalog.overloads(claim.builtin).iter().filter(fits);
                // Of those that differ in signedness, the module's own needs no casts.
                fitting.min_by_key(|overload| overload.params != types.params).cloned()
            });
        let strongest = fitting.next()?;
        let is_wanted = |only: &Only| only.names(&strongest) || fitting.any(|other| only.names(&other));
        self.only.as_ref().is_none_or(is_wanted).then_some(strongest)
    }
}

impl Claim<'_> {
    /// The lowest wins. A user's `#[native]` only says what to emit, so it takes no instruction from the
    /// default families; and a family that comes on request takes none from a user.
    fn rank(&self) -> u8 {
        match (self.builtin.source().family == USER_FAMILY, self.mapping.native) {
            (true, false) => 0,
            (false, _) if !self.builtin.is_replaced_on_request() => 1,
            (true, true) => 2,
            (false, _) => 3,
        }
    }

    fn has_decorations(&self, opcode: Opcode, conversion: Conversion) -> bool {
        let claimed = self.conversion;
        let Some((from, to)) = self.kinds else {
            let mode = |of: Conversion| of.rounding.unwrap_or(FPRoundingMode::RTE);
            return mode(claimed) == mode(conversion);
        };
        let saturates = [Op::SatConvertSToU.into(), Op::SatConvertUToS.into()].contains(&opcode);
        let rounds = from == Bound::Float || to == Bound::Float;
        claimed.saturated == (conversion.saturated || saturates)
            && claimed.rounding == conversion.rounding.filter(|_| rounds)
    }

    fn covers(&self, overload: &Overload) -> bool {
        self.mapping.covers(&overload.type_args)
            && self.kinds.is_none_or(|(from, to)| {
                from.contains(overload.params[0].scalar) && to.contains(overload.result.scalar)
            })
    }
}
