# What node-gyp adds to every binding.gyp. Packages remove flags by their exact spelling.
{
  'variables': {
    'component%': 'static_library',
    'library%': 'static_library',
    'openssl_fips%': '',
    'openssl_no_asm%': 0,
    'visibility%': 'hidden',
  },
  'target_defaults': {
    'default_configuration': 'Release',
    'configurations': {
      'Debug': {'defines': ['DEBUG', '_DEBUG'], 'cflags': ['-g', '-O0']},
      'Release': {'cflags': ['-O3', '-fno-omit-frame-pointer']},
    },
    'defines': [
      '_FILE_OFFSET_BITS=64',
      '_GLIBCXX_USE_CXX11_ABI=1',
      '_LARGEFILE_SOURCE',
      '__STDC_FORMAT_MACROS',
    ],
    'cflags': ['-fPIC', '-pthread', '-Wall', '-Wextra', '-Wno-unused-parameter'],
    'cflags_cc': ['-std=gnu++20', '-fno-exceptions', '-fno-rtti', '-fno-strict-aliasing'],
    'ldflags': ['-pthread', '-rdynamic'],
  },
}
