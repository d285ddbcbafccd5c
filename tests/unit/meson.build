foreach name : ['argv_properties', 'assess', 'config', 'names', 'response_file', 'x86_lengths']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [wrappers, cmocka]))
endforeach
