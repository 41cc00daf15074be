//! Writes what comes before the functions: the module's own, less what no longer holds, plus ours.

use super::LinkOptions;
use super::binary::{BOUND_AT, HEADER_WORDS};
use super::filter::Filter;
use super::functions::{Changes, check_bound};
use super::module::{Module, Part};
use crate::Error;
use crate::backend::spirv::{Needs, Section};

/// The header and the preamble with these further execution `modes`, and what they newly require.
pub(super) fn write(
    module: &Module,
    changes: &Changes,
    modes: &Section,
    options: &LinkOptions,
) -> Result<(Section, Needs), Error> {
    let (declared, writer) = (&module.declared, &changes.writer);
    let missing = writer.needs.capabilities.iter().copied().filter(|&needed| !declared.has(needed));
    let added = Needs {
        capabilities: missing.collect(),
        amd_trinary: writer.needs.amd_trinary && !declared.amd_trinary,
    };
    let (capabilities, extensions) = added.sections();
    let additions = [
        (declared.end_of(Part::Capabilities), &capabilities),
        (declared.end_of(Part::Extensions), &extensions),
        (declared.end_of(Part::Imports), &writer.imports),
        (declared.end_of(Part::ExecutionModes), modes),
        (declared.end_of(Part::Names), &writer.names),
        (declared.end_of(Part::Annotations), &writer.annotations),
        (module.preamble.end, &writer.declarations),
    ];

    let mut filter = Filter::new(module, changes, options);
    let mut preamble = Section { words: module.words[..HEADER_WORDS].to_vec() };
    let mut done = HEADER_WORDS;
    for (offset, addition) in additions {
        module
            .instructions(done..offset)
            .try_for_each(|instruction| filter.copy(instruction, &mut preamble))?;
        preamble.words.extend_from_slice(&addition.words);
        done = offset;
    }
    preamble.words[BOUND_AT] = filter.bound;
    check_bound(filter.bound).map(|()| (preamble, added))
}
