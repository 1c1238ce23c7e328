// What node.h and its kin are built on: Node-API, and the methods of `lib/node/process/addons`.

#ifndef GYRE_RUNTIME_H
#define GYRE_RUNTIME_H

#include <bit>
#include <initializer_list>

#include "../node_api.h"
#include "../v8.h"

// See `crates/native/napi/src/cpp.rs`.
GYRE_IMPORT napi_env gyre_addon_env();
GYRE_IMPORT napi_value gyre_addon_call(const char* method, size_t, const v8::Local<v8::Value>*);
GYRE_IMPORT void gyre_addon_open_scope();
GYRE_IMPORT void gyre_addon_close_scope(bool has_failed);
GYRE_IMPORT void gyre_addon_destroy_async(double id);

namespace gyre {

using Value = v8::Local<v8::Value>;
using Entry = void (*)(v8::Local<v8::Object> exports, Value module, v8::Local<v8::Context>);

inline Value ToV8(napi_value value) { return std::bit_cast<Value>(value); }
inline napi_value FromV8(Value value) { return std::bit_cast<napi_value>(value); }

// Empty if it throws, or if JavaScript has stopped.
inline Value Call(const char* method, std::initializer_list<Value> arguments) {
  return ToV8(gyre_addon_call(method, arguments.size(), arguments.begin()));
}

inline double ToNumber(Value value, double otherwise) {
  return value.IsEmpty() ? otherwise : value.As<v8::Number>()->Value();
}

inline Value Number(double number) { return v8::Number::New(v8::Isolate::GetCurrent(), number); }

inline v8::Local<v8::String> Name(const char* text) {
  return v8::String::NewFromUtf8(v8::Isolate::GetCurrent(), text, v8::NewStringType::kInternalized)
      .ToLocalChecked();
}

inline Value OptionalText(const char* text) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  if (text == nullptr || *text == '\0') return v8::Undefined(isolate);
  return v8::String::NewFromUtf8(isolate, text).ToLocalChecked();
}

// Calls a function of Node-API that makes an object, and throws in V8 what that leaves pending.
template <typename Function, typename... Arguments>
v8::MaybeLocal<v8::Object> MakeObject(Function function, Arguments... arguments) {
  napi_env env = gyre_addon_env();
  napi_value result;
  if (function(env, arguments..., &result) == napi_ok) return ToV8(result).As<v8::Object>();
  bool has_thrown = false;
  napi_is_exception_pending(env, &has_thrown);
  if (has_thrown && napi_get_and_clear_last_exception(env, &result) == napi_ok) {
    v8::Isolate::GetCurrent()->ThrowException(ToV8(result));
  }
  return {};
}

}  // namespace gyre

GYRE_IMPORT void gyre_addon_register(gyre::Entry, bool is_context_aware);

#endif
