// The part of Node's C++ interface that addons use: see https://nodejs.org/api/addons.html
// The interface for embedders is left out.

#ifndef GYRE_NODE_H
#define GYRE_NODE_H

#include <signal.h>
#include <sys/types.h>

#include <cassert>
#include <cstring>
#include <functional>
#include <memory>

#include "gyre/runtime.h"
#include "node_version.h"
#include "v8-platform.h"

#define NODE_EXTERN
#define NODE_MODULE_EXPORT __attribute__((visibility("default")))
#define NODE_DEPRECATED(message, declaration) __attribute__((deprecated(message))) declaration
#define NODE_UNIXTIME_V8(seconds) \
  v8::Date::New(v8::Isolate::GetCurrent()->GetCurrentContext(), 1000.0 * (seconds))
#define NODE_V8_UNIXTIME(date) ((date)->ValueOf() / 1000.0)

namespace node {

// Registering

using addon_register_func = void (*)(v8::Local<v8::Object> exports, v8::Local<v8::Value> module,
                                     void* data);
using addon_context_register_func = void (*)(v8::Local<v8::Object> exports,
                                             v8::Local<v8::Value> module, v8::Local<v8::Context>,
                                             void* data);

// An entry point may leave out its last parameters, so it is called through a cast.
#define GYRE_REGISTER(is_context_aware, Type, initialize, ...) \
  __attribute__((constructor)) static void gyre_register_addon() { \
    gyre_addon_register( \
        [](v8::Local<v8::Object> exports, v8::Local<v8::Value> module, \
           [[maybe_unused]] v8::Local<v8::Context> context) { \
          reinterpret_cast<Type>(reinterpret_cast<void (*)()>(initialize))(__VA_ARGS__); \
        }, \
        is_context_aware); \
  }

#define NODE_MODULE_X(name, initialize, data, flags) \
  GYRE_REGISTER(false, node::addon_register_func, initialize, exports, module, data)
#define NODE_MODULE_CONTEXT_AWARE_X(name, initialize, data, flags) \
  GYRE_REGISTER(true, node::addon_context_register_func, initialize, exports, module, context, data)
#define NODE_MODULE(name, initialize) NODE_MODULE_X(name, initialize, nullptr, 0)
#define NODE_MODULE_CONTEXT_AWARE(name, initialize) \
  NODE_MODULE_CONTEXT_AWARE_X(name, initialize, nullptr, 0)

// The body that follows is the addon's entry point, with `exports`, `module` and `context`.
#define NODE_MODULE_INIT(...) \
  extern "C" NODE_MODULE_EXPORT void NODE_MODULE_INITIALIZER( \
      v8::Local<v8::Object> exports, v8::Local<v8::Value> module, v8::Local<v8::Context> context)

// Defining

inline void NODE_SET_METHOD(v8::Local<v8::Template> target, const char* name,
                            v8::FunctionCallback callback) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  v8::HandleScope scope(isolate);
  auto method = v8::FunctionTemplate::New(isolate, callback);
  method->SetClassName(gyre::Name(name));
  target->Set(gyre::Name(name), method);
}

inline void NODE_SET_METHOD(v8::Local<v8::Object> target, const char* name,
                            v8::FunctionCallback callback) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  v8::HandleScope scope(isolate);
  auto context = isolate->GetCurrentContext();
  auto method = v8::FunctionTemplate::New(isolate, callback)->GetFunction(context).ToLocalChecked();
  method->SetName(gyre::Name(name));
  target->Set(context, gyre::Name(name), method).Check();
}

inline void NODE_SET_PROTOTYPE_METHOD(v8::Local<v8::FunctionTemplate> owner, const char* name,
                                      v8::FunctionCallback callback) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  v8::HandleScope scope(isolate);
  auto method =
      v8::FunctionTemplate::New(isolate, callback, {}, v8::Signature::New(isolate, owner));
  method->SetClassName(gyre::Name(name));
  owner->PrototypeTemplate()->Set(gyre::Name(name), method);
}

// They are used with no namespace.
#define NODE_SET_METHOD node::NODE_SET_METHOD
#define NODE_SET_PROTOTYPE_METHOD node::NODE_SET_PROTOTYPE_METHOD

#define GYRE_DEFINE_CONSTANT(target, name, value, attributes) \
  (target) \
      ->DefineOwnProperty(v8::Isolate::GetCurrent()->GetCurrentContext(), gyre::Name(name), \
                          gyre::Number(static_cast<double>(value)), \
                          v8::PropertyAttribute(v8::ReadOnly | v8::DontDelete | attributes)) \
      .Check()
#define NODE_DEFINE_CONSTANT(target, name) GYRE_DEFINE_CONSTANT(target, #name, name, v8::None)
#define NODE_DEFINE_HIDDEN_CONSTANT(target, name) \
  GYRE_DEFINE_CONSTANT(target, #name, name, v8::DontEnum)

// Errors

inline v8::Local<v8::Value> ErrnoException(v8::Isolate*, int number, const char* syscall = nullptr,
                                           const char* message = nullptr,
                                           const char* path = nullptr) {
  if (message == nullptr || *message == '\0') message = std::strerror(number);
  return gyre::CallForValue("errnoError", {gyre::Number(number), gyre::OptionalText(syscall),
                                           gyre::OptionalText(message), gyre::OptionalText(path)});
}

inline v8::Local<v8::Value> UVException(v8::Isolate*, int number, const char* syscall = nullptr,
                                        const char* message = nullptr, const char* path = nullptr,
                                        const char* destination = nullptr) {
  return gyre::CallForValue(
      "uvError", {gyre::Number(number), gyre::OptionalText(syscall), gyre::OptionalText(message),
                  gyre::OptionalText(path), gyre::OptionalText(destination)});
}

inline void FatalException(v8::Isolate* isolate, const v8::TryCatch& caught) {
  // V8 has reported what a verbose one caught.
  if (caught.IsVerbose() || !caught.CanContinue()) return;
  v8::HandleScope scope(isolate);
  napi_fatal_exception(gyre_addon_env(), gyre::FromV8(caught.Exception()));
}

// Text and bytes

enum encoding { ASCII, UTF8, BASE64, UCS2, BINARY, HEX, BUFFER, BASE64URL, LATIN1 = BINARY };

inline encoding ParseEncoding(v8::Isolate* isolate, v8::Local<v8::Value> name,
                              encoding otherwise = LATIN1) {
  v8::HandleScope scope(isolate);
  gyre::Value number = gyre::Call("encodingNumber", {name, gyre::Number(otherwise)});
  return encoding(int(gyre::ToNumber(number, otherwise)));
}

inline v8::MaybeLocal<v8::Value> TryEncode(v8::Isolate* isolate, const char* bytes, size_t length,
                                           encoding how = LATIN1) {
  v8::EscapableHandleScope scope(isolate);
  v8::Local<v8::Object> copy;
  if (!gyre::CopyToBuffer(bytes, length).ToLocal(&copy)) return {};
  return scope.Escape(gyre::CallForValue("textOf", {copy, gyre::Number(how)}));
}

inline v8::MaybeLocal<v8::Value> TryEncode(v8::Isolate* isolate, const uint16_t* units,
                                           size_t length) {
  return TryEncode(isolate, reinterpret_cast<const char*>(units), 2 * length, UCS2);
}

inline v8::Local<v8::Value> Encode(v8::Isolate* isolate, const char* bytes, size_t length,
                                   encoding how = LATIN1) {
  return TryEncode(isolate, bytes, length, how).ToLocalChecked();
}

inline v8::Local<v8::Value> Encode(v8::Isolate* isolate, const uint16_t* units, size_t length) {
  return TryEncode(isolate, units, length).ToLocalChecked();
}

inline ssize_t DecodeBytes(v8::Isolate* isolate, v8::Local<v8::Value> text, encoding how = LATIN1) {
  v8::HandleScope scope(isolate);
  gyre::Value bytes = gyre::Call("bytesOf", {text, gyre::Number(how)});
  return bytes.IsEmpty() ? -1 : ssize_t(bytes.As<v8::ArrayBufferView>()->ByteLength());
}

inline ssize_t DecodeWrite(v8::Isolate* isolate, char* room, size_t capacity,
                           v8::Local<v8::Value> text, encoding how = LATIN1) {
  v8::HandleScope scope(isolate);
  gyre::Value bytes = gyre::Call("bytesOf", {text, gyre::Number(how), gyre::Number(capacity)});
  if (bytes.IsEmpty()) return -1;
  return ssize_t(bytes.As<v8::ArrayBufferView>()->CopyContents(room, capacity));
}

// The loop, and its end

inline uv_loop_s* GetCurrentEventLoop(v8::Isolate*) {
  uv_loop_s* loop = nullptr;
  napi_get_uv_event_loop(gyre_addon_env(), &loop);
  return loop;
}

inline void AddEnvironmentCleanupHook(v8::Isolate*, void (*hook)(void*), void* data) {
  napi_add_env_cleanup_hook(gyre_addon_env(), hook, data);
}

inline void RemoveEnvironmentCleanupHook(v8::Isolate*, void (*hook)(void*), void* data) {
  napi_remove_env_cleanup_hook(gyre_addon_env(), hook, data);
}

class Environment;

inline Environment* GetCurrentEnvironment(v8::Local<v8::Context>) {
  return reinterpret_cast<Environment*>(gyre_addon_env());
}

inline void AtExit(Environment* env, void (*hook)(void*), void* data) {
  napi_add_env_cleanup_hook(reinterpret_cast<napi_env>(env), hook, data);
}

// Callbacks from the loop

using async_id = double;
struct async_context {
  ::node::async_id async_id, trigger_async_id;
};

inline async_id AsyncHooksGetExecutionAsyncId(v8::Isolate* isolate) {
  v8::HandleScope scope(isolate);
  return gyre::ToNumber(gyre::Call("executionAsyncId", {}), -1);
}

// This form is for signal handlers, from which gyre's ids cannot be read. It says "none known".
inline async_id AsyncHooksGetExecutionAsyncId(v8::Local<v8::Context>) { return -1; }

inline async_id AsyncHooksGetTriggerAsyncId(v8::Isolate* isolate) {
  v8::HandleScope scope(isolate);
  return gyre::ToNumber(gyre::Call("triggerAsyncId", {}), -1);
}

inline async_context EmitAsyncInit(v8::Isolate* isolate, v8::Local<v8::Object> resource,
                                   v8::Local<v8::String> type, async_id trigger = -1) {
  v8::HandleScope scope(isolate);
  if (trigger == -1) trigger = gyre::ToNumber(gyre::Call("defaultTriggerId", {}), 0);
  gyre::Value id = gyre::Call("initById", {resource, type, gyre::Number(trigger)});
  return {gyre::ToNumber(id, 0), trigger};
}

inline async_context EmitAsyncInit(v8::Isolate* isolate, v8::Local<v8::Object> resource,
                                   const char* type, async_id trigger = -1) {
  v8::HandleScope scope(isolate);
  return EmitAsyncInit(isolate, resource, gyre::Name(type), trigger);
}

inline void EmitAsyncDestroy(v8::Isolate*, async_context context) {
  gyre_addon_destroy_async(context.async_id);
}

// Ticks and microtasks run when the outermost one ends.
class CallbackScope {
 public:
  CallbackScope(v8::Isolate* isolate, v8::Local<v8::Object> resource, async_context context)
      : caught_(isolate) {
    v8::HandleScope scope(isolate);
    caught_.SetVerbose(true);
    gyre_addon_open_scope();
    gyre::Call("enterById",
               {resource, gyre::Number(context.async_id), gyre::Number(context.trigger_async_id)});
  }
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;

  ~CallbackScope() {
    v8::HandleScope scope(v8::Isolate::GetCurrent());
    bool has_failed = caught_.HasCaught();
    gyre::Call("leave", {});
    gyre_addon_close_scope(has_failed);
  }

 private:
  v8::TryCatch caught_;
};

inline v8::MaybeLocal<v8::Value> MakeCallback(v8::Isolate* isolate, v8::Local<v8::Object> receiver,
                                              v8::Local<v8::Function> callee, int count,
                                              v8::Local<v8::Value>* arguments,
                                              async_context context) {
  v8::EscapableHandleScope scope(isolate);
  gyre_addon_open_scope();
  gyre::Value result = gyre::Call(
      "callById", {receiver, gyre::Number(context.async_id), gyre::Number(context.trigger_async_id),
                   callee, v8::Array::New(isolate, arguments, count)});
  gyre_addon_close_scope(result.IsEmpty());
  return scope.Escape(result);
}

inline v8::MaybeLocal<v8::Value> MakeCallback(v8::Isolate* isolate, v8::Local<v8::Object> receiver,
                                              v8::Local<v8::String> method, int count,
                                              v8::Local<v8::Value>* arguments,
                                              async_context context) {
  gyre::Value callee;
  if (!receiver->Get(isolate->GetCurrentContext(), method).ToLocal(&callee)) return {};
  if (!callee->IsFunction()) return v8::Undefined(isolate);
  return MakeCallback(isolate, receiver, callee.As<v8::Function>(), count, arguments, context);
}

inline v8::MaybeLocal<v8::Value> MakeCallback(v8::Isolate* isolate, v8::Local<v8::Object> receiver,
                                              const char* method, int count,
                                              v8::Local<v8::Value>* arguments,
                                              async_context context) {
  return MakeCallback(isolate, receiver, gyre::Name(method), count, arguments, context);
}

// The deprecated form, with no context. `callee` is a function or a method's name.
template <typename Callee>
v8::Local<v8::Value> MakeCallback(v8::Isolate* isolate, v8::Local<v8::Object> receiver,
                                  Callee callee, int count, v8::Local<v8::Value>* arguments) {
  return MakeCallback(isolate, receiver, callee, count, arguments, {0, 0}).FromMaybe(gyre::Value());
}

class AsyncResource {
 public:
  AsyncResource(v8::Isolate* isolate, v8::Local<v8::Object> resource, const char* type,
                async_id trigger = -1)
      : isolate_(isolate),
        resource_(isolate, resource),
        context_(EmitAsyncInit(isolate, resource, type, trigger)) {}
  virtual ~AsyncResource() { EmitAsyncDestroy(isolate_, context_); }

  v8::Local<v8::Object> get_resource() { return resource_.Get(isolate_); }
  async_id get_async_id() const { return context_.async_id; }
  async_id get_trigger_async_id() const { return context_.trigger_async_id; }

  // `callee` is a function or a method's name.
  template <typename Callee>
  v8::MaybeLocal<v8::Value> MakeCallback(Callee callee, int count,
                                         v8::Local<v8::Value>* arguments) {
    return node::MakeCallback(isolate_, get_resource(), callee, count, arguments, context_);
  }

 protected:
  struct CallbackScope : node::CallbackScope {
    explicit CallbackScope(AsyncResource* it)
        : node::CallbackScope(it->isolate_, it->get_resource(), it->context_) {}
  };

 private:
  v8::Isolate* isolate_;
  v8::Global<v8::Object> resource_;
  async_context context_;
};

}  // namespace node

#endif
