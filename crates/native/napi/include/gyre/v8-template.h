#ifndef GYRE_V8_TEMPLATE_H
#define GYRE_V8_TEMPLATE_H

#include <vector>

namespace gyre {

// V8's `string_view` is laid out as a span. libstdc++'s has its length first.
V8_EXPORT v8::Local<v8::DictionaryTemplate> NewDictionaryTemplate(
    v8::Isolate*, std::span<const std::span<const char>> names)
    __asm__("_ZN2v818DictionaryTemplate3NewEPNS_7IsolateENSt4__Cr4spanIKNS3_17basic_string_viewIc"
            "NS3_11char_traitsIcEEEELm18446744073709551615EEE");

}  // namespace gyre

inline v8::Local<v8::DictionaryTemplate> v8::DictionaryTemplate::New(
    Isolate* isolate, std::span<const std::string_view> names) {
  std::vector<std::span<const char>> spans(names.begin(), names.end());
  return gyre::NewDictionaryTemplate(isolate, spans);
}

#endif
