cmocka = dependency('cmocka')

subdir('bench')
subdir('audit')
subdir('fuzz')
subdir('verify')
subdir('unit')
subdir('cases')
