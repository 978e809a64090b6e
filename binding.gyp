{
  # Builds the planar caster. The paths are relative, as make cannot take one with spaces.
  'target_defaults': {
    'include_dirs': ['native', 'node_modules/node-addon-api', '../node-addon-api'],
    'cflags_cc!': ['-fno-exceptions'],
    # Without fused multiply-adds, every build gives the same ranges, bit for bit.
    'cflags_cc': ['-std=c++17', '-O3', '-ffp-contract=off', '-fvisibility=hidden'],
    'xcode_settings': {
      'GCC_ENABLE_CPP_EXCEPTIONS': 'YES',
      'GCC_SYMBOLS_PRIVATE_EXTERN': 'YES',
      'OTHER_CFLAGS': ['-O3', '-ffp-contract=off'],
    },
  },
  'targets': [
    {
      'target_name': 'planar',
      'sources': [
        'native/common/bvh.cc',
        'native/common/tree_cache.cc',
        'native/planar/addon.cc',
        'native/planar/fan.cc',
        'native/planar/level_scene.cc',
        'native/planar/sector.cc',
        'native/planar/wall_tree.cc',
      ],
      'defines': ['NAPI_VERSION=8', 'NAPI_CPP_EXCEPTIONS', 'NODE_ADDON_API_CPP_EXCEPTIONS_ALL'],
      'conditions': [
        ['target_arch=="x64"', {'dependencies': ['avx2'], 'defines': ['RAYROVER_HAS_AVX2']}],
      ],
    },
  ],
  'conditions': [
    ['target_arch=="x64"', {
      'targets': [
        {
          'target_name': 'avx2',
          'type': 'static_library',
          'sources': ['native/planar/sector.cc'],
          'defines': ['RAYROVER_AVX2'],
          'cflags_cc': ['-mavx2'],
          'xcode_settings': {'OTHER_CFLAGS': ['-mavx2']},
        },
      ],
    }],
  ],
}
