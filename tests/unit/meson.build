foreach name : ['argv_properties', 'assess', 'config', 'names', 'response_file', 'x86_lengths']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [wrappers, cmocka]))
endforeach

# With each library that can decode gzip here, also the one that fpcheck does not use.
foreach library : isal.found() ? ['isal', 'zlib'] : ['zlib']
  test(
    'inflater_' + library,
    executable(
      'test_inflater_' + library,
      ['test_inflater.c', '../../tools/fpcheck/scan/deflate_' + library + '.c'],
      dependencies: [fpcheck_parts, cmocka],
    ),
  )
endforeach
