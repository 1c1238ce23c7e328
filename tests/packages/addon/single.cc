// An addon for node-gyp.test.js that is not context-aware, and replaces `module.exports`.

#include <node.h>

static void Initialize(v8::Local<v8::Object> exports, v8::Local<v8::Object> module) {
  NODE_SET_METHOD(module, "exports", [](const v8::FunctionCallbackInfo<v8::Value>& info) {
    info.GetReturnValue().Set(NODE_MAJOR_VERSION);
  });
}

NODE_MODULE(NODE_GYP_MODULE_NAME, Initialize)
