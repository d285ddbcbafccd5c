cmocka = dependency('cmocka')

subdir('bench')
subdir('fuzz')
subdir('verify')
subdir('unit')
subdir('cases')
