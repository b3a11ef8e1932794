//! The attributes, by their keywords. Those that only optimisers use are recognised and dropped.

use crate::ir::{FunctionFlags, ParamFlags};

#[rustfmt::skip]
pub fn param_flag(word: &[u8]) -> Option<ParamFlags> {
    Some(match word {
        b"noundef" | b"nonnull" | b"noalias" | b"nocapture" | b"nofree" | b"readnone" | b"readonly" | b"writeonly"
        | b"writable" | b"allocalign" | b"allocptr" | b"dead_on_unwind" | b"dead_on_return" | b"captures"
        | b"dereferenceable" | b"dereferenceable_or_null" | b"initializes" | b"nofpclass" | b"range"
        | b"align" | b"alignstack" | b"elementtype" => ParamFlags::empty(),
        b"zeroext" => ParamFlags::ZEROEXT,
        b"signext" => ParamFlags::SIGNEXT,
        b"inreg" => ParamFlags::INREG,
        b"sret" => ParamFlags::SRET,
        b"nest" => ParamFlags::NEST,
        b"byval" => ParamFlags::BYVAL,
        b"byref" => ParamFlags::BYREF,
        b"returned" => ParamFlags::RETURNED,
        b"noext" => ParamFlags::NOEXT,
        b"swiftself" => ParamFlags::SWIFTSELF,
        b"swiftasync" => ParamFlags::SWIFTASYNC,
        b"swifterror" => ParamFlags::SWIFTERROR,
        b"inalloca" => ParamFlags::INALLOCA,
        b"preallocated" => ParamFlags::PREALLOCATED,
        b"immarg" => ParamFlags::IMMARG,
        _ => return None,
    })
}

#[rustfmt::skip]
pub fn function_flag(word: &[u8]) -> Option<FunctionFlags> {
    Some(match word {
        b"align" | b"alignstack" | b"memory" | b"allockind" | b"allocsize" | b"alwaysinline" | b"argmemonly"
        | b"coro_elide_safe" | b"coro_only_destroy_when_complete" | b"disable_sanitizer_instrumentation"
        | b"hybrid_patchable" | b"inaccessiblemem_or_argmemonly" | b"inaccessiblememonly" | b"inlinehint"
        | b"jumptable" | b"mustprogress" | b"nocallback" | b"nocreateundeforpoison" | b"nodivergencesource"
        | b"nofree" | b"noinline" | b"nooutline" | b"noprofile" | b"norecurse" | b"nosanitize_bounds"
        | b"nosanitize_coverage" | b"nosync" | b"optdebug" | b"optforfuzzing" | b"preallocated"
        | b"presplitcoroutine" | b"sanitize_address" | b"sanitize_alloc_token" | b"sanitize_hwaddress"
        | b"sanitize_memory" | b"sanitize_memtag" | b"sanitize_numerical_stability" | b"sanitize_realtime"
        | b"sanitize_realtime_blocking" | b"sanitize_thread" | b"sanitize_type" | b"skipprofile" | b"speculatable"
        | b"vscale_range" => FunctionFlags::empty(),
        b"noreturn" => FunctionFlags::NORETURN,
        b"nounwind" => FunctionFlags::NOUNWIND,
        b"returns_twice" => FunctionFlags::RETURNS_TWICE,
        b"cold" => FunctionFlags::COLD,
        b"hot" => FunctionFlags::HOT,
        b"optnone" => FunctionFlags::OPTNONE,
        b"optsize" => FunctionFlags::OPTSIZE,
        b"minsize" => FunctionFlags::MINSIZE,
        b"naked" => FunctionFlags::NAKED,
        b"noredzone" => FunctionFlags::NOREDZONE,
        b"uwtable" => FunctionFlags::UWTABLE,
        b"ssp" => FunctionFlags::SSP,
        b"sspstrong" => FunctionFlags::SSPSTRONG,
        b"sspreq" => FunctionFlags::SSPREQ,
        b"strictfp" => FunctionFlags::STRICTFP,
        b"nobuiltin" => FunctionFlags::NOBUILTIN,
        b"builtin" => FunctionFlags::BUILTIN,
        b"noimplicitfloat" => FunctionFlags::NOIMPLICITFLOAT,
        b"nonlazybind" => FunctionFlags::NONLAZYBIND,
        b"nocf_check" => FunctionFlags::NOCF_CHECK,
        b"convergent" => FunctionFlags::CONVERGENT,
        b"noduplicate" => FunctionFlags::NODUPLICATE,
        b"nomerge" => FunctionFlags::NOMERGE,
        b"willreturn" => FunctionFlags::WILLRETURN,
        b"safestack" => FunctionFlags::SAFESTACK,
        b"shadowcallstack" => FunctionFlags::SHADOWCALLSTACK,
        b"speculative_load_hardening" => FunctionFlags::SPECULATIVE_LOAD_HARDENING,
        b"fn_ret_thunk_extern" => FunctionFlags::FN_RET_THUNK_EXTERN,
        b"null_pointer_is_valid" => FunctionFlags::NULL_POINTER_IS_VALID,
        b"readnone" => FunctionFlags::NO_READS | FunctionFlags::NO_WRITES,
        b"readonly" => FunctionFlags::NO_WRITES,
        b"writeonly" => FunctionFlags::NO_READS,
        _ => return None,
    })
}
