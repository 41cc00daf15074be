//! "Did you mean" hints.

use std::cmp::Reverse;

/// The candidate that takes the fewest edits to reach from `name`; of several, the one that starts most like it.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and no candidate is anywhere near this long.
    let name: String = name.chars().take(64).collect();
    let common_start =
        |candidate: &str| name.chars().zip(candidate.chars()).take_while(|(a, b)| a == b).count();
    candidates
        .into_iter()
        .min_by_key(|candidate| (strsim::osa_distance(&name, candidate), Reverse(common_start(candidate))))
}

/// A hint that names the [`nearest`] candidate.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}
