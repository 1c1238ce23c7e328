//! The parts of V8's inspector that the `v8` crate does not wrap.

use std::ffi::c_void;

use runtime::with_scope;
use v8::inspector::StringView;

/// `v8_inspector::V8ContextInfo`. The crate's `StringView` has the layout of V8's.
#[repr(C)]
pub struct ContextInfo<'a> {
    pub context: v8::Local<'a, v8::Context>,
    pub group: i32,
    pub name: StringView<'a>,
    pub origin: StringView<'a>,
    pub details: StringView<'a>,
    pub has_memory_on_console: bool,
}

unsafe extern "C" {
    #[link_name = "_ZN2v85debug12GetInspectorEPNS_7IsolateE"]
    fn inspector_of(isolate: v8::UnsafeRawIsolatePtr) -> *mut c_void;
    #[link_name = "_ZN12v8_inspector15V8InspectorImpl14contextCreatedERKNS_13V8ContextInfoE"]
    fn context_created(inspector: *mut c_void, info: *const c_void);
}

impl ContextInfo<'_> {
    /// Shows the context to this thread's inspector, if it has one.
    pub fn announce(&self) {
        // SAFETY: the isolate is this thread's. V8 has one class of inspector, and copies the info.
        with_scope(|scope| unsafe {
            let inspector = inspector_of(scope.as_raw_isolate_ptr());
            if !inspector.is_null() {
                context_created(inspector, std::ptr::from_ref(self).cast());
            }
        });
    }
}

/// `V8InspectorClient::installAdditionalCommandLineAPI`, which the crate's client inherits.
// SAFETY: V8's empty definition is weak, so the linker takes this one. The parameters are its own.
#[unsafe(export_name = "_ZN12v8_inspector17V8InspectorClient31installAdditionalCommandLineAPIEN2v85LocalINS1_7ContextEEENS2_INS1_6ObjectEEE")]
extern "C" fn extend_command_line(
    _client: *mut c_void,
    context: v8::Local<v8::Context>,
    commands: v8::Local<v8::Object>,
) {
    // Other contexts are not to get the powers of the main one.
    if context == engine::main_context() {
        let commands = with_scope(|scope| v8::Global::new(scope, commands));
        crate::agent::tell_library_of("commandLine", &commands);
    }
}
