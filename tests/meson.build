cmocka = dependency('cmocka')

subdir('fuzz')
subdir('verify')
