scdoc = find_program('scdoc', native: true, required: get_option('man'))
if not scdoc.found()
  subdir_done()
endif

foreach page : ['fpcc.1', 'fpcheck.1', 'fpenv.1', 'fpcc.ini.5']
  custom_target(
    input: page + '.scd',
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
  )
endforeach

foreach name : ['fpc++', 'fpld', 'fprustc']
  install_symlink(name + '.1', pointing_to: 'fpcc.1', install_dir: get_option('mandir') / 'man1')
endforeach
