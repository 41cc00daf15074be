//! "Did you mean" hints.

/// The candidate that takes the fewest edits to reach from `name`.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and no candidate is anywhere near this long.
    let name: String = name.chars().take(64).collect();
    candidates.into_iter().min_by_key(|candidate| {
        (strsim::osa_distance(&name, candidate), candidate.len().abs_diff(name.len()))
    })
}

/// A hint that names the [`nearest`] candidate.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}
