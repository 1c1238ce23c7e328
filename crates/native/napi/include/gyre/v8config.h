// Comes before all of V8's headers: how gyre's V8 was configured, as far as they depend on it.

#ifndef GYRE_V8CONFIG_H
#define GYRE_V8CONFIG_H

#define V8_ARRAY_BUFFER_INTERNAL_FIELD_COUNT 2
#define V8_ARRAY_BUFFER_VIEW_INTERNAL_FIELD_COUNT 2
#define V8_PROMISE_INTERNAL_FIELD_COUNT 1
#define V8_SUPPORT_LA57 1
#define CPPGC_CAGED_HEAP 1
#define CPPGC_ENABLE_LARGER_CAGE 1
#define CPPGC_ENABLE_OBJECT_SECTION_GCINFO 1
#define CPPGC_POINTER_COMPRESSION 1
#define CPPGC_SLIM_WRITE_BARRIER 1
#define CPPGC_SUPPORTS_OBJECT_NAMES 1
#define CPPGC_YOUNG_GENERATION 1

// This V8 is newer than Node's, so sources cannot have heeded its deprecations. GCC 12 would also
// fail to parse some.
#undef V8_DEPRECATION_WARNINGS

#include <cstddef>
#include <type_traits>

#include "abi.h"

// Declares a function of the executable.
#define GYRE_IMPORT extern "C" __attribute__((visibility("default")))

// Gives a member of V8's another symbol, so that a header can define it for the addon's C++ library.
#define GYRE_BRIDGED __attribute__((abi_tag("gyre")))

// `SetNativeDataProperty` for a setter that gives no result. V8 then takes it to have succeeded.
#define GYRE_UNPACK(...) __VA_ARGS__
#define GYRE_FORMER_SETTER(parameters, arguments) \
  template <typename Setter, typename... Rest> \
    requires(!std::is_null_pointer_v<Setter> && \
             std::is_convertible_v<Setter, AccessorNameSetterCallback>) \
  auto SetNativeDataProperty(GYRE_UNPACK parameters AccessorNameGetterCallback getter, \
                             Setter setter, Rest... rest) { \
    auto plain = reinterpret_cast<void (*)()>(AccessorNameSetterCallback(setter)); \
    return SetNativeDataProperty(GYRE_UNPACK arguments getter, \
                                 reinterpret_cast<AccessorNameSetterCallbackV2>(plain), rest...); \
  }

// V8's `operator new` and `operator delete`, which are not the addon's.
GYRE_IMPORT void* gyre_addon_new(std::size_t);
GYRE_IMPORT void gyre_addon_delete(void*);

// Whoever loads the addon sees from this import which V8 it was built for. No linker drops the section.
GYRE_IMPORT void GYRE_ABI_SYMBOL();
__attribute__((used, section(".init_array"))) static void (*gyre_abi_mark)() = GYRE_ABI_SYMBOL;

#endif
