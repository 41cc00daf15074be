//! The words that GLSL and its extensions keep for themselves, as far as they are in lower case.

use std::collections::HashSet;
use std::sync::LazyLock;

const KEYWORDS: &str = "\
    active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue \
    default defined demote devicecoherent discard do double else enum extern external false filter fixed flat \
    float for goto half highp if in inline inout input int interface invariant layout long lowp main mediump \
    namespace noinline nonprivate nontemporal noperspective out output packed partition patch precise \
    precision public queuefamilycoherent readonly resource restrict return sample sampler shadercallcoherent \
    shared short sizeof smooth static struct subgroupcoherent subroutine superp switch template this true \
    typedef uint uniform union unsigned using varying void volatile while workgroupcoherent writeonly";

static KEYWORD_SET: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());

/// Functions that the dialect calls, which a variable would hide.
const CALLED: [&str; 4] = ["any", "equal", "mix", "not"];

/// Whether a function of this name cannot be declared.
pub(super) fn is_keyword(name: &str) -> bool {
    // `vec4`, `u16vec2`, `dmat2x3`.
    let stem = name.trim_end_matches(['2', '3', '4', 'x']);
    let lanes = stem.strip_suffix("vec").or(stem.strip_suffix("mat")).filter(|_| stem != name);
    let is_shaped =
        lanes.is_some_and(|lanes| lanes.trim_end_matches(|c: char| c.is_ascii_digit()).len() <= 1);
    is_shaped
        || KEYWORD_SET.contains(name)
        || CALLED.contains(&name)
        || name.starts_with("gl_")
        || name.starts_with("GL_")
}

/// Whether a variable of this name could clash with the language's own.
pub(super) fn is_reserved(name: &str) -> bool {
    is_keyword(name) || name.ends_with("_t") || name.starts_with("spirv_")
}
