//! V8's headers, from the source in the `v8` crate, fitted to addons that use another C++ library.
//!
//! V8 is built on its own libc++. A function with a parameter of `std::` has another symbol in the
//! addon, which is then refused as it loads. But a result or a field of `std::` would be misread
//! in silence, so each of those is listed here.
//!
//! Sources that see Node 26 also count on its V8, which is older. What has been renamed since then
//! gets its former name too.

use std::path::PathBuf;
use std::{fs, io};

use crate::Files;

enum Change {
    /// The header of the same name in `include/gyre` defines the function.
    Bridged,
    /// Its types are laid out and passed alike in both libraries. Only the symbol differs.
    Symbol(&'static str),
    /// An addon that calls it does not compile.
    Deleted,
    /// Its vector is read through `gyre::Vector`.
    Vector,
    Replace(&'static str),
    /// Adds a member after it.
    Also(&'static str),
}
use Change::{Also, Bridged, Deleted, Replace, Symbol, Vector};

/// By header, a text that only the declarations to change have.
#[rustfmt::skip]
const CHANGES: &[(&str, &[(&str, Change)])] = &[
    ("v8-array-buffer.h", &[
        ("{ ::operator delete(ptr); }", Replace("{ gyre_addon_delete(ptr); }")),
        ("std::shared_ptr<BackingStore> GetBackingStore(", Bridged),
        ("std::unique_ptr<BackingStore> NewBackingStore(", Bridged),
        ("std::unique_ptr<BackingStore> NewResizableBackingStore(", Deleted),
        ("std::span<uint8_t> GetContents(", Symbol("_ZN2v815ArrayBufferView11GetContentsENSt4__Cr4spanIhLm18446744073709551615EEE")),
    ]),
    ("v8-cppgc.h", &[
        ("std::unique_ptr<CppHeap> Create(", Deleted),
        ("cppgc::HeapStatistics CollectStatistics(", Deleted),
    ]),
    ("v8-function-callback.h", &[
        ("V8_INLINE Local<Object> Holder() const", Also("Local<Object> HolderV2() const { return Holder(); }")),
    ]),
    ("v8-isolate.h", &[
        // gyre keeps only values there.
        ("Local<Data> GetContinuationPreservedEmbedderData(", Replace("Local<Value> GetContinuationPreservedEmbedderData(")),
    ]),
    ("v8-json.h", &[
        ("MaybeLocal<Value> Parse(", Symbol("_ZN2v84JSON5ParseENS_5LocalINS_7ContextEEENS1_INS_6StringEEENSt4__Cr8optionalINS_12ScriptOriginEEE")),
    ]),
    ("v8-object.h", &[
        ("Local<Value> GetPrototype(", Also("Local<Value> GetPrototypeV2() { return GetPrototype(); }")),
        ("Maybe<bool> SetPrototype(", Also("Maybe<bool> SetPrototypeV2(Local<Context> context, Local<Value> to) { return SetPrototype(context, to); }")),
        ("Maybe<bool> SetNativeDataProperty(", Also("GYRE_FORMER_SETTER((Local<Context> context, Local<Name> name,), (context, name,))")),
    ]),
    ("v8-profiler.h", &[
        ("static void CollectSample(", Symbol("_ZN2v811CpuProfiler13CollectSampleEPNS_7IsolateENSt4__Cr8optionalImEE")),
        ("std::vector<CpuProfileDeoptFrame> stack;", Vector),
        ("std::vector<CpuProfileDeoptInfo>& GetDeoptInfos(", Vector),
        ("std::vector<Node*> children;", Vector),
        ("std::vector<Allocation> allocations;", Vector),
        ("std::vector<Sample>& GetSamples(", Vector),
        ("> GetDetachedJSWrapperObjects(", Deleted),
        ("> GetSamplingHeapProfilerSamples(", Deleted),
    ]),
    ("v8-script.h", &[
        ("struct V8_EXPORT CachedData {", Replace("struct V8_EXPORT CachedData {
    static void* operator new(size_t size) { return gyre_addon_new(size); }
    static void operator delete(void* block) { gyre_addon_delete(block); }")),
        ("CachedData(const uint8_t* data, int length,", Bridged),
        ("GetStalledTopLevelAwaitMessages(Isolate*", Deleted),
        ("std::vector<int> GetCompileHints(", Deleted),
        ("std::vector<int> GetProducedCompileHints(", Deleted),
    ]),
    ("v8-statistics.h", &[("std::unique_ptr<MeasureMemoryDelegate> Default(", Deleted)]),
    ("v8-template.h", &[
        ("Local<FunctionTemplate> NewWithCFunctionOverloads(", Symbol("_ZN2v816FunctionTemplate25NewWithCFunctionOverloadsEPNS_7IsolateEPFvRKNS_20FunctionCallbackInfoINS_5ValueEEEENS_5LocalIS4_EENSA_INS_9SignatureEEEiNS_19ConstructorBehaviorENS_14SideEffectTypeERKNSt4__Cr4spanIKNS_9CFunctionELm18446744073709551615EEE")),
        ("void SetNativeDataProperty(", Also("GYRE_FORMER_SETTER((Local<Name> name,), (name,))")),
        ("void SetCallHandler(", Symbol("_ZN2v816FunctionTemplate14SetCallHandlerEPFvRKNS_20FunctionCallbackInfoINS_5ValueEEEENS_5LocalINS_4DataEEENS_14SideEffectTypeERKNSt4__Cr4spanIKNS_9CFunctionELm18446744073709551615EEE")),
        ("std::span<MaybeLocal<Value>> property_values", Symbol("_ZN2v818DictionaryTemplate11NewInstanceENS_5LocalINS_7ContextEEENSt4__Cr4spanINS_10MaybeLocalINS_5ValueEEELm18446744073709551615EEE")),
    ]),
    ("v8-value-serializer.h", &[("  ReleaseSharedImmutableBackingStores(", Deleted)]),
    ("v8-wasm.h", &[
        // Before C++23, GCC refuses it.
        ("constexpr std::span<const uint8_t> as_span(", Replace("std::span<const uint8_t> as_span(")),
        ("CompiledWasmModule GetCompiledModule(", Deleted),
        ("std::shared_ptr<WasmStreaming> Unpack(", Deleted),
    ]),
];

/// Adds them to our own headers.
pub fn add_to(files: &mut Files) -> io::Result<()> {
    let source = source_folder()?;
    let mut headers = Files::new();
    crate::collect(&source.join("include"), "", &mut headers)?;
    // It is all strings and smart pointers.
    headers.retain(|name, _| !name.starts_with("v8-inspector"));

    for (name, changes) in CHANGES {
        let text = headers.entry(name.to_string()).or_default();
        for (sought, change) in *changes {
            let missing = || io::Error::other(format!("V8's {name} no longer has `{sought}`"));
            *text = change.applied(text, sought).ok_or_else(missing)?;
        }
    }
    for (name, mut text) in headers {
        if text.contains("gyre::Vector") {
            text.insert_str(0, "#include \"gyre/vector.h\"\n");
        }
        if files.contains_key(&format!("gyre/{name}")) {
            let place = if name == "v8config.h" { 0 } else { text.len() };
            text.insert_str(place, &format!("#include \"gyre/{name}\"\n"));
        }
        files.insert(name, text);
    }
    Ok(())
}

impl Change {
    fn applied(&self, text: &str, sought: &str) -> Option<String> {
        text.find(sought)?;
        let ending = match self {
            Replace(other) => return Some(text.replace(sought, other)),
            Vector => return Some(text.replace(sought, &sought.replace("std::v", "gyre::V"))),
            Bridged => " GYRE_BRIDGED".into(),
            Symbol(symbol) => format!(" __asm__(\"{symbol}\")"),
            Deleted => " = delete".into(),
            Also(member) => format!(";\n  {member}"),
        };
        let mut changed = text.to_owned();
        for (start, _) in text.rmatch_indices(sought) {
            changed.insert_str(start + text[start..].find(';')?, &ending);
        }
        Some(changed)
    }
}

/// Cargo does not say where a dependency is, but unpacks all before it builds any.
fn source_folder() -> io::Result<PathBuf> {
    let registries = v8_library::cargo_home()?.join("registry/src");
    let below = format!("v8-{}/v8", v8_library::VERSION);
    fs::read_dir(&registries)?
        .filter_map(|registry| Some(registry.ok()?.path().join(&below)))
        .find(|folder| folder.exists())
        .ok_or_else(|| io::Error::other(format!("no {below} in {}", registries.display())))
}
