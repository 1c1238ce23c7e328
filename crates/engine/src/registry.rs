//! The bindings that are linked in, as native modules, snapshot references and typings.

use std::collections::BTreeMap;

use v8::ExternalReference;

use crate::glue::{BINDINGS, Binding, CONSTANTS, FastCall};
use crate::key::internalize;
use crate::{Error, Result, Scope, Value};

/// The one crate whose bindings are linked into the snapshot's builder too.
const CORE_CRATE: &str = "gyre_runtime";

/// Each lists callbacks that are no bindings, and that objects in a program's snapshot may have.
#[linkme::distributed_slice]
pub static CALLBACKS: [fn() -> Vec<ExternalReference>];

/// `fs` for `gyre_runtime::fs::stat`, and `zlib` for anything in `gyre_native_zlib`.
pub fn module_of(rust_module: &'static str) -> &'static str {
    let path =
        rust_module.strip_prefix("gyre_runtime::").or(rust_module.strip_prefix("gyre_native_"));
    let path = path.unwrap_or(rust_module);
    &path[..path.bytes().position(|byte| byte == b':').unwrap_or(path.len())]
}

/// A new object with the functions and constants of one native module.
pub fn instantiate<'s>(
    scope: &mut Scope<'s, '_>,
    module: &str,
) -> Result<v8::Local<'s, v8::Object>> {
    let exports = v8::Object::new(scope);
    let mut bindings = BINDINGS.iter().filter(|it| module_of(it.rust_module) == module).peekable();
    if bindings.peek().is_none() {
        return Err(Error::plain("ERR_NOT_BUILT", format!("No such native module: {module}")));
    }
    for binding in bindings {
        let function = v8::FunctionTemplate::builder_raw(binding.slow.0)
            .build_fast(scope, FastCall::overloads(binding.fast))
            .get_function(scope)
            .ok_or(Error::Thrown)?;
        let name = internalize(scope, binding.name);
        function.set_name(name);
        exports.create_data_property(scope, name.into(), function.into()).ok_or(Error::Thrown)?;
    }
    for group in CONSTANTS.iter().filter(|it| module_of(it.rust_module) == module) {
        let members = v8::Object::new(scope);
        for &(name, number) in group.members {
            define(scope, members, name, v8::Integer::new(scope, number).into())?;
        }
        define(scope, exports, group.name, members.into())?;
    }
    Ok(exports)
}

fn define(scope: &Scope, object: v8::Local<v8::Object>, name: &str, value: Value) -> Result<()> {
    let name = internalize(scope, name);
    object.create_data_property(scope, name.into(), value).map(drop).ok_or(Error::Thrown)
}

/// The body of a function that does nothing, which a snapshot may hold.
#[inline(never)] // A copy would have another address.
pub fn do_nothing() -> v8::FunctionCallback {
    extern "C" fn nothing(_: *const v8::FunctionCallbackInfo) {}
    nothing
}

fn is_core(binding: &&Binding) -> bool {
    binding.rust_module.starts_with(CORE_CRATE)
}

fn references_of(binding: &Binding) -> impl Iterator<Item = ExternalReference> {
    let fast = ExternalReference { pointer: binding.fast.as_ptr() as _ };
    let slow = ExternalReference { function: binding.slow.0 };
    [slow].into_iter().chain((!binding.fast.is_empty()).then_some(fast))
}

/// The addresses that the library's snapshot refers to by index.
pub(crate) fn core_references() -> Vec<ExternalReference> {
    // The linker's order differs between the snapshot's builder and the executable.
    let mut bindings: Vec<_> = BINDINGS.iter().filter(is_core).collect();
    bindings.sort_unstable_by_key(|binding| (binding.name, binding.rust_module));
    let mut references = Vec::with_capacity(bindings.len() * 2);
    references.extend(crate::computed::external_references());
    references.extend(crate::script::external_references());
    references.extend(bindings.into_iter().flat_map(references_of));
    references
}

/// Those of a program's snapshot, which one executable both makes and reads.
pub(crate) fn all_references() -> Vec<ExternalReference> {
    let mut references = core_references();
    references.push(ExternalReference { function: do_nothing() });
    references.extend(BINDINGS.iter().filter(|it| !is_core(it)).flat_map(references_of));
    references.extend(CALLBACKS.iter().flat_map(|list| list()));
    references
}

/// TypeScript declarations of every `native:*` module.
pub fn typings() -> String {
    let mut modules = BTreeMap::<_, Vec<_>>::new();
    for binding in BINDINGS {
        let line = format!("    {}{};\n", binding.name, binding.types);
        modules.entry(module_of(binding.rust_module)).or_default().push(line);
    }
    for group in CONSTANTS {
        let names: Vec<_> = group.members.iter().map(|(name, _)| format!("'{name}'")).collect();
        let line =
            format!("    {}: Readonly<Record<{}, number>>;\n", group.name, names.join(" | "));
        modules.entry(module_of(group.rust_module)).or_default().push(line);
    }
    let declare = |(module, mut lines): (&str, Vec<String>)| {
        lines.sort();
        let members = lines.concat();
        format!(
            "declare module 'native:{module}' {{\n  const it: {{\n{members}  }};\n  export = it;\n}}\n"
        )
    };
    modules.into_iter().map(declare).collect()
}
