cmocka = dependency('cmocka')

subdir('fuzz')
subdir('verify')
subdir('unit')
subdir('cases')
