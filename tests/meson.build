cmocka = dependency('cmocka')

subdir('bench')
subdir('audit')
subdir('fuzz')
subdir('verify')
subdir('unwind')
subdir('unit')
subdir('cases')
