//! What is true of a whole family, and of a builtin's name in OpenCL C.

/// `family!(on_request, opencl = "1.2");`, in one of a standard family's files.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Family {
    /// Whether it is left out unless `--only` names it.
    pub on_request: bool,
    /// Whether `link --replace-builtins` covers it all the same.
    pub always_replaced: bool,
    /// Whether it is what methods and operators call. Nothing of it is exported.
    pub is_language: bool,
    /// For the builtins that do not say so themselves.
    pub in_opencl: InOpenCl,
}

/// Where OpenCL C has a function of a builtin's name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum InOpenCl {
    /// `"2.0"`: from this version on, as `__OPENCL_C_VERSION__` counts. No target is older than 120.
    Version(u32),
    /// `"cl_khr_extended_bit_ops"`: with this extension.
    Extension(String),
    /// `"none"`.
    #[default]
    No,
}
